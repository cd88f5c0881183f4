//! Carrying out Gomocup's commands.

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::command::Command;
use super::database::DatabaseSession;
use super::display::ReportStyle;
use super::error::{CommandError, Reply};
use super::info::{Info, rule_code};
use super::notation::{coordinate_list, coordinates, move_name, parse_point};
use super::opening::Negotiator;
use super::parser::Parser;
use super::stones::{Owner, Stones};
use super::yixin_opening;
use crate::base::{Move, Point, excerpt};
use crate::engine::{Balance, Engine, Goal, Level, MOST_HASH_MEGABYTES, MOST_THREADS, Query};
use crate::game::{Game, Position, Variant};
use crate::protocol::options::Options;
use crate::protocol::proving;
use crate::protocol::session::{NAME, Output, Request, Session, VERSION};
use crate::renju::{self, Board, candidates};
use crate::search::{Line, Progress, Report, StopSignal};

/// Which moves a request wants to see analysed before the engine plays the best.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breadth {
    Best(usize),
    /// Every move that answers the threat, or with none every move near the stones.
    EveryDefence,
}

const ONE_MOVE: Breadth = Breadth::Best(1);

pub struct Gomocup {
    engine: Engine,
    parser: Parser,
    info: Info,
    database: DatabaseSession,
    /// `None` before `START`. Replaced only by a command that succeeds.
    stones: Option<Stones>,
    /// Points that the engine should not choose.
    blocked: Vec<Point>,
    /// The client has shown itself to be Yixin-Board.
    yixin: bool,
    /// The position after the engine's move, until the next command other than `INFO` or `ABOUT`.
    answered: Option<Position>,
}

impl Session for Gomocup {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let commands = match &request.line {
            Ok(line) => self.parser.feed(line),
            &Err(error) => self.parser.reject(error.into()),
        };
        for command in commands {
            if matches!(command, Ok(Command::End)) {
                return Ok(ControlFlow::Break(()));
            }
            // A script that ends in END still wants its answers; a manager that breaks in with it does not.
            let scripted = request.ended.is_raised();
            let reply = command.and_then(|command| self.execute(command, request, output));
            if request.ended.is_raised() && !scripted {
                return Ok(ControlFlow::Break(()));
            }
            for line in reply.unwrap_or_else(|cause| vec![format!("ERROR {cause}")]) {
                output.line(line)?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn ponder(&mut self, stop: &StopSignal) {
        if let Some(position) = self.answered.as_ref().filter(|_| self.info.ponders()) {
            self.engine.ponder(position, stop);
        }
    }
}

impl Gomocup {
    pub fn new(options: Options, engine: Engine) -> Gomocup {
        Gomocup {
            database: DatabaseSession::new(
                engine.book().and_then(|book| book.file()),
                options.writes_nothing,
            ),
            engine,
            parser: Parser::default(),
            info: Info::new(options),
            stones: None,
            blocked: Vec::new(),
            yixin: false,
            answered: None,
        }
    }

    fn stones(&self) -> Result<Stones, CommandError> {
        self.stones.clone().ok_or(CommandError::NotStarted)
    }

    fn position(&self) -> Result<renju::Position, CommandError> {
        Ok(self.stones()?.position(self.info.rule()?))
    }

    fn execute(&mut self, command: Command, request: &Request, output: &mut Output) -> Reply {
        if !matches!(command, Command::About | Command::Info { .. } | Command::Nothing) {
            self.answered = None;
        }
        let no_reply = Vec::new();
        match command {
            Command::About => {
                Ok(vec![format!(r#"name="{NAME}", version="{VERSION}", author="The monoku developers""#)])
            }
            Command::Start(size) => self.start(size),
            Command::Restart => self.start(self.stones()?.size().into()),
            Command::Info { key, value } => {
                self.info.set(&key, &value);
                // `INFO` may not be answered.
                if let Err(cause) = self.database.set(&key, &value) {
                    self.info.complaint = Some(cause.to_string());
                }
                Ok(no_reply)
            }

            Command::Begin | Command::Turn(None) => self.play(self.stones()?, ONE_MOVE, request, output),
            Command::Turn(Some(point)) => {
                let stones = self.stones()?.with(point, Owner::Opponent)?;
                self.play(stones, ONE_MOVE, request, output)
            }
            Command::Board { stones, then_move } => {
                let stones = Stones::new(self.stones()?.size()).with_all(stones)?;
                if then_move {
                    return self.play(stones, ONE_MOVE, request, output);
                }
                self.stones = Some(stones);
                Ok(no_reply)
            }
            Command::NBest(lines) => self.play(self.stones()?, Breadth::Best(lines), request, output),
            Command::SearchDefences => self.play(self.stones()?, Breadth::EveryDefence, request, output),
            Command::Balance(balance) => self.balance(balance, &request.stop),
            Command::Play(point) => {
                self.stones = Some(self.stones()?.with(point, Owner::Engine)?);
                Ok(vec![coordinates(point)])
            }
            Command::Takeback(point) => {
                self.stones = Some(self.stones()?.without(point)?);
                Ok(vec!["OK".into()])
            }

            Command::Opening(arguments) => {
                self.negotiate(&request.stop, |negotiator| negotiator.next_decision(&arguments))
            }
            Command::Swap2Board(points) => {
                let (reply, stones) =
                    self.negotiate(&request.stop, |negotiator| negotiator.swap2_board(&points))?;
                self.stones = Some(stones);
                Ok(vec![reply])
            }
            Command::Swap2Step(step) => {
                let board = self.stones()?.points();
                self.negotiate(&request.stop, |negotiator| yixin_opening::swap2(negotiator, step, &board))
            }
            Command::SoosorvStep(step, points) => {
                self.negotiate(&request.stop, |negotiator| yixin_opening::soosorv(negotiator, step, &points))
            }

            Command::Solve(arguments) => self.solve(&arguments, &request.stop),
            Command::ShowForbid => self.show_forbid(),
            Command::ShowRule => {
                let rule = self.info.rule()?;
                Ok(vec![format!("MESSAGE RULE {} {}", rule_code(rule), Game::FiveInARow(rule).name())])
            }
            Command::ShowInfo => {
                self.yixin = true;
                Ok(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {MOST_THREADS}"),
                    format!("MESSAGE INFO MAX_HASH_SIZE {}", (MOST_HASH_MEGABYTES << 10).ilog2()),
                ])
            }
            Command::Block(points) => {
                self.blocked.retain(|point| !points.contains(point));
                self.blocked.extend(points);
                Ok(no_reply)
            }
            Command::Unblock(points) => {
                self.blocked.retain(|point| !points.contains(point));
                Ok(no_reply)
            }
            Command::UnblockAll => {
                self.blocked.clear();
                Ok(no_reply)
            }
            Command::ClearHash => {
                self.engine.clear_tables();
                Ok(no_reply)
            }
            Command::Database(..) if !self.database.is_on() => Ok(no_reply),
            Command::Database(command, moves) => {
                let position = self.take_moves(&moves)?;
                self.database.execute(command?, position.as_ref())
            }
            Command::DatabaseFile(command, name) => {
                self.database.execute_on_file(command, &name, self.position().ok().as_ref())
            }
            Command::SaveDatabase => self.database.save(),
            Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {}", excerpt(&word))]),
            Command::Nothing | Command::End => Ok(no_reply),
        }
    }

    /// Cheap, and keeps the table: Yixin-Board sends it before every position.
    fn start(&mut self, size: u32) -> Reply {
        let variant = Variant::new(Game::RENJU, Some(size))?;
        self.stones = Some(Stones::new(variant.size()));
        self.info.start_game();
        Ok(vec!["OK".into()])
    }

    /// Makes a database command's position the board. None if it has a pass.
    fn take_moves(&mut self, moves: &[Option<Point>]) -> Result<Option<renju::Position>, CommandError> {
        // The engine is to move.
        let owners = [Owner::Opponent, Owner::Engine].into_iter().cycle();
        let mut placed: Vec<_> =
            moves.iter().rev().zip(owners).filter_map(|(point, owner)| Some(((*point)?, owner))).collect();
        placed.reverse();
        self.stones = Some(Stones::new(self.stones()?.size()).with_all(placed)?);
        Ok(Some(self.position()?).filter(|_| !moves.contains(&None)))
    }

    /// The database's own move, or else a search without the moves that it bans.
    fn choose(
        &mut self,
        board: &renju::Position,
        mut query: Query,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, CommandError> {
        let position = Position::FiveInARow(board.clone());
        if matches!(query.goal, Goal::BestMove(skill) if skill.level == Level::FULL) {
            let (known, banned) = self.database.advice(board);
            if let Some((mv, verdict)) =
                known.filter(|(mv, _)| query.only.is_empty() || query.only.contains(mv))
            {
                let line = Line {
                    score: verdict.evaluation(position.variant().game()),
                    proof: verdict.proof,
                    pv: vec![mv],
                };
                return Ok(Report {
                    lines: vec![line],
                    depth: verdict.depth,
                    nodes: 0,
                    elapsed: Duration::ZERO,
                    is_from_book: true,
                });
            }
            if !banned.is_empty() {
                query.only = self.unblocked(position.legal_moves());
                query.only.retain(|mv| !banned.contains(mv));
            }
        }
        let report = self.engine.search(&position, &query, stop, progress)?.report;
        if self.info.skill().level == Level::FULL {
            self.database.remember(board, &report, query.only.is_empty());
        }
        Ok(report)
    }

    fn show_forbid(&self) -> Reply {
        let fouls = self.position()?.fouls();
        let points: String = fouls.iter().map(|(point, _)| format!("{:02}{:02}", point.x, point.y)).collect();
        Ok(vec![format!("FORBID {points}.")])
    }

    fn solve(&mut self, arguments: &str, stop: &StopSignal) -> Reply {
        let position = self.position()?;
        let read_move = |text: &str| parse_point(text).map(Move::Place);
        let (question, others) = proving::parse_question(arguments, &position, read_move)?;
        if !others.is_empty() {
            return Err(CommandError::UnknownOption(others));
        }
        self.engine.configure(self.info.settings());
        let limits = self.info.limits(1);
        let lines = proving::answer(&mut self.engine, &position, question, limits, stop, move_name)?;
        let mut reply: Vec<String> = lines[1..].iter().map(|line| format!("MESSAGE MOVE {line}")).collect();
        reply.push(format!("MESSAGE SOLVED {}", lines[0]));
        Ok(reply)
    }

    /// Runs `answer` on the engine's clock.
    fn negotiate<T>(
        &mut self,
        stop: &StopSignal,
        answer: impl FnOnce(&mut Negotiator) -> Result<T, CommandError>,
    ) -> Result<T, CommandError> {
        let began = Instant::now();
        let size = self.stones()?.size();
        self.engine.configure(self.info.settings());
        let reply = answer(&mut Negotiator { engine: &mut self.engine, info: &self.info, size, stop })?;
        self.info.spend(began.elapsed());
        Ok(reply)
    }

    fn move_query(&self, board: &renju::Position, breadth: Breadth) -> Query {
        let position = Position::FiveInARow(board.clone());
        let (lines, mut only) = match breadth {
            Breadth::Best(lines) => (lines, Vec::new()),
            Breadth::EveryDefence => {
                let cells = candidates(&Board::new(board));
                let mut defences = self.unblocked(cells.iter().map(|cell| cell.to_move()).collect());
                defences.retain(|&mv| position.after(mv).is_ok());
                (defences.len(), defences)
            }
        };
        if only.is_empty() && !self.blocked.is_empty() {
            only = self.unblocked(position.legal_moves());
        }
        let goal = if lines > 1 { Goal::Lines(lines) } else { Goal::BestMove(self.info.skill()) };
        Query { only, ..Query::new(goal, self.info.limits(position.moves_ahead())) }
    }

    /// Makes the engine's move among `stones`, which then are the board.
    fn play(&mut self, stones: Stones, breadth: Breadth, request: &Request, output: &mut Output) -> Reply {
        let began = Instant::now();
        let any_point = stones.empty_points().next().ok_or(CommandError::BoardFull)?;
        let board = stones.position(self.info.rule()?);
        let query = self.move_query(&board, breadth);

        let style =
            ReportStyle { size: stones.size(), yixin: self.yixin, show_detail: self.info.show_detail };
        let shows_iterations = self.info.show_detail || breadth != ONE_MOVE;
        let mut progress = |report: &Report| {
            if shows_iterations && !request.ended.is_raised() {
                // A failed write shows again when the move is sent.
                let _ = style.lines(report).iter().try_for_each(|line| output.line(line));
            }
        };
        self.engine.configure(self.info.settings());
        let report = self.choose(&board, query, &request.stop, &mut progress)?;

        // Managers take no pass, so even a finished game or a board of fouls gets an empty point.
        let point = report.best_move().and_then(Move::point).unwrap_or(any_point);
        self.stones = Some(stones.with(point, Owner::Engine)?);
        if !request.stop.is_raised() {
            self.answered = board.after(Move::Place(point)).ok().map(Position::FiveInARow);
        }
        self.info.spend(began.elapsed());

        let mut reply = Vec::new();
        if let Some(complaint) = self.info.complaint.take() {
            reply.push(format!("MESSAGE {complaint}"));
        }
        reply.extend(style.lines(&report));
        reply.push(coordinates(point));
        Ok(reply)
    }

    /// Yixin-Board plays the answer, so the board takes it too.
    fn balance(&mut self, balance: Balance, stop: &StopSignal) -> Reply {
        let began = Instant::now();
        let position = self.position()?;
        let points = self.unblocked(position.legal_moves()).into_iter().filter_map(Move::point).collect();
        let limits = self.info.limits(Position::FiveInARow(position.clone()).moves_ahead());
        self.engine.configure(self.info.settings());
        let found = self.engine.balance(&position, points, balance, limits, stop)?;
        if found.is_empty() {
            return Err(CommandError::NoMove);
        }
        let played = found.iter().copied().zip([Owner::Engine, Owner::Opponent]);
        self.stones = Some(self.stones()?.with_all(played)?);
        self.info.spend(began.elapsed());
        Ok(vec![coordinate_list(&found)])
    }

    fn unblocked(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.retain(|mv| mv.point().is_some_and(|point| !self.blocked.contains(&point)));
        moves
    }
}
