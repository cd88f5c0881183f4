//! Carrying out Gomocup's commands.

use std::io;
use std::ops::ControlFlow;
use std::time::Instant;

use super::command::{Command, SoosorvStep, Swap2Step};
use super::database::{DatabaseCommand, DatabaseSession};
use super::display::ReportStyle;
use super::error::{CommandError, Reply};
use super::info::{Info, rule_code};
use super::notation::{coordinate_list, coordinates, move_name, parse_point};
use super::opening::Negotiator;
use super::parser::Parser;
use super::stones::{Owner, Stones};
use super::yixin_opening;
use crate::base::{Move, Point, excerpt};
use crate::book::yixin;
use crate::engine::{Balance, Engine, Goal, Level, MOST_HASH_MEGABYTES, MOST_THREADS, Query, play_from_book};
use crate::game::{Game, Position, Variant};
use crate::protocol::options::Options;
use crate::protocol::proving;
use crate::protocol::session::{NAME, Output, Request, Session, VERSION};
use crate::renju::{self, Board, candidates};
use crate::search::{Progress, Report, StopSignal};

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
    /// The board was set up for a question, which says nothing of the side that the engine plays.
    sides_are_open: bool,
    /// Points that the engine should not choose.
    blocked: Vec<Point>,
    /// The client has shown itself to be Yixin-Board.
    yixin: bool,
    /// The position after the engine's last move, which it ponders on as long as that is the board.
    answered: Option<renju::Position>,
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
            // Edits that arrive together are saved together, before anything else is done.
            let is_edit = matches!(command, Ok(Command::Database(Ok(DatabaseCommand::Edit(_)), _)));
            if !is_edit {
                self.save_edits(output)?;
            }
            // A script that ends in END still wants its answers; a manager that breaks in with it does not.
            let scripted = request.ended.is_raised();
            let mut reply = command.and_then(|command| self.execute(command, request, output));
            if !request.followed.is_raised() {
                reply = self.database.save_edits().and(reply);
            }
            if request.ended.is_raised() && !scripted {
                return Ok(ControlFlow::Break(()));
            }
            for line in reply.unwrap_or_else(|cause| vec![format!("ERROR {cause}")]) {
                output.line(line)?;
            }
            self.save_search(output)?;
        }
        if !request.followed.is_raised() {
            self.save_edits(output)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn ponder(&mut self, stop: &StopSignal) {
        let (Some(answered), Ok(board)) = (&self.answered, self.position()) else { return };
        let is_the_board = answered.rule() == board.rule() && answered.stones().eq(board.stones());
        if self.info.ponders() && is_the_board {
            self.engine.ponder(&Position::FiveInARow(answered.clone()), stop);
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
            sides_are_open: false,
            blocked: Vec::new(),
            yixin: false,
            answered: None,
        }
    }

    fn save_edits(&mut self, output: &mut Output) -> io::Result<()> {
        self.database.save_edits().or_else(|cause| output.line(format_args!("ERROR {cause}")))
    }

    /// A failure is only a `MESSAGE`, because a manager would take an `ERROR` for its next reply.
    fn save_search(&mut self, output: &mut Output) -> io::Result<()> {
        self.database.save_search().or_else(|cause| output.line(format_args!("MESSAGE {cause}")))
    }

    fn set_stones(&mut self, stones: Stones) {
        self.stones = Some(stones);
        self.sides_are_open = false;
    }

    fn stones(&self) -> Result<Stones, CommandError> {
        self.stones.clone().ok_or(CommandError::NotStarted)
    }

    fn position(&self) -> Result<renju::Position, CommandError> {
        Ok(self.stones()?.position(self.info.rule()?))
    }

    fn execute(&mut self, command: Command, request: &Request, output: &mut Output) -> Reply {
        // Yixin-Board begins a game with these, and sends no `START`.
        if matches!(command, Command::Swap2Step(Swap2Step::Open) | Command::SoosorvStep(SoosorvStep::Open, _))
        {
            self.info.reseed();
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
                let mut stones = self.stones()?;
                if self.sides_are_open {
                    stones = stones.with_turn_of(Owner::Opponent);
                }
                self.play(stones.with(point, Owner::Opponent)?, ONE_MOVE, request, output)
            }
            Command::Board { stones, then_move } => {
                let stones = Stones::new(self.stones()?.size()).with_all(stones)?;
                if then_move {
                    return self.play(stones, ONE_MOVE, request, output);
                }
                self.stones = Some(stones);
                self.sides_are_open = true;
                Ok(no_reply)
            }
            Command::NBest(lines) => self.play(self.stones()?, Breadth::Best(lines), request, output),
            Command::SearchDefences => self.play(self.stones()?, Breadth::EveryDefence, request, output),
            Command::Balance(balance) => self.balance(balance, &request.stop),
            Command::Play(point) => {
                self.set_stones(self.stones()?.with(point, Owner::Engine)?);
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
                self.set_stones(stones);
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
            Command::Stop => {
                self.answered = None;
                Ok(no_reply)
            }
            Command::SetDatabase(name) => self.database.switch_to(name),
            Command::Database(..) | Command::DatabaseFile(..) if !self.database.is_on() => Ok(no_reply),
            Command::Database(command, moves) => {
                let stones = self.database_position(&moves)?;
                self.database.execute(command?, stones.as_ref())
            }
            Command::DatabaseFile(command, name) => {
                let board = self.stones()?.with_turn_of(Owner::Engine).position(self.info.rule()?);
                self.database.execute_on_file(command, &name, &board)
            }
            Command::SaveDatabase => self.database.save_all(),
            Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {}", excerpt(&word))]),
            Command::Nothing | Command::End => Ok(no_reply),
        }
    }

    /// Cheap, and keeps the table: Yixin-Board sends it before every position.
    fn start(&mut self, size: u32) -> Reply {
        let variant = Variant::new(Game::RENJU, Some(size))?;
        self.set_stones(Stones::new(variant.size()));
        self.info.reset_clock();
        self.info.reseed();
        Ok(vec!["OK".into()])
    }

    /// The position that a database command names, if the database can hold it. The board stays as it is.
    fn database_position(&self, moves: &[Option<Point>]) -> Result<Option<yixin::Stones>, CommandError> {
        let points: Vec<Point> = moves.iter().flatten().copied().collect();
        let position = Stones::of_game(self.stones()?.size(), &points)?.position(self.info.rule()?);
        let has_pass = points.len() < moves.len();
        Ok(if has_pass { None } else { yixin::Stones::of(&position) })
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
        if let Goal::BestMove(skill) = query.goal
            && skill.level == Level::FULL
            && let Some(book) = self.database.book_at(board)
            && let Some(report) = play_from_book(&book, &position, skill, &mut query)
        {
            return Ok(report);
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
        self.set_stones(stones.with(point, Owner::Engine)?);
        self.answered = board.after(Move::Place(point)).ok();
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
        self.sides_are_open = true;
        self.info.spend(began.elapsed());
        Ok(vec![coordinate_list(&found)])
    }

    fn unblocked(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.retain(|mv| mv.point().is_some_and(|point| !self.blocked.contains(&point)));
        moves
    }
}
