//! The Gomocup (Piskvork) protocol, with Yixin-Board's extensions.

mod command;
mod info;
mod stones;

pub use command::{numbers, recognises};
pub use info::rule_code;
pub use stones::coordinates;

use std::io;
use std::ops::ControlFlow;
use std::time::Instant;

use super::{NAME, Options, Output, Request, Session, VERSION, proving};
use crate::base::{Move, Point, excerpt};
use crate::engine::{Engine, MOST_HASH_MEGABYTES, MOST_THREADS, Swap2Choice};
use crate::game::{Game, Position, Variant};
use crate::search::{Query, Report, StopSignal};
use command::{Command, Owner, Parser};
use info::Info;
use stones::Stones;

/// The lines to send, or the cause for an `ERROR`.
type Reply = Result<Vec<String>, String>;

pub(super) struct Gomocup {
    engine: Engine,
    parser: Parser,
    info: Info,
    /// `None` before `START`. Replaced only by a command that succeeds.
    stones: Option<Stones>,
    /// Points that the engine should not choose.
    blocked: Vec<Point>,
    /// The client is Yixin-Board, which counts rows first and from the top.
    yixin: bool,
    /// The position after the engine's move, until the next command other than `INFO` or `ABOUT`.
    answered: Option<Position>,
}

impl Session for Gomocup {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let commands = match &request.line {
            Ok(line) => self.parser.feed(line),
            Err(error) => self.parser.reject(error.to_string()),
        };
        for command in commands {
            if command == Ok(Command::End) {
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
            engine,
            parser: Parser::default(),
            info: Info::new(options),
            stones: None,
            blocked: Vec::new(),
            yixin: false,
            answered: None,
        }
    }

    fn stones(&self) -> Result<Stones, String> {
        self.stones.clone().ok_or_else(|| "START must come first".into())
    }

    fn empty_board(&self) -> Result<Stones, String> {
        Ok(Stones::new(self.stones()?.size()))
    }

    fn execute(&mut self, command: Command, request: &Request, output: &mut Output) -> Reply {
        self.answered
            .take_if(|_| !matches!(command, Command::About | Command::Info { .. } | Command::Nothing));
        match command {
            Command::About => {
                return Ok(vec![format!(
                    r#"name="{NAME}", version="{VERSION}", author="The monoku developers""#
                )]);
            }
            Command::Start(size) => return self.start(size),
            Command::Restart => return self.start(self.stones()?.size().into()),
            Command::Info { key, value } => self.info.set(&key, &value),
            Command::Begin | Command::Turn(None) => {
                return self.reply_with_move(self.stones()?, 1, request, output);
            }
            Command::Turn(Some(point)) => {
                return self.reply_with_move(
                    self.stones()?.with(point, Owner::Opponent)?,
                    1,
                    request,
                    output,
                );
            }
            Command::NBest(lines) => return self.reply_with_move(self.stones()?, lines, request, output),
            Command::Board { stones, then_move: true } => {
                return self.reply_with_move(self.empty_board()?.with_all(stones)?, 1, request, output);
            }
            Command::Board { stones, then_move: false } => {
                self.stones = Some(self.empty_board()?.with_all(stones)?)
            }
            Command::Swap2Board(points) => return self.swap2(&points, request),
            Command::Play(point) => {
                self.stones = Some(self.stones()?.with(point, Owner::Engine)?);
                return Ok(vec![coordinates(point)]);
            }
            Command::Takeback(point) => {
                self.stones = Some(self.stones()?.without(point)?);
                return Ok(vec!["OK".into()]);
            }
            Command::Solve(arguments) => return self.solve(&arguments, request),
            Command::ShowForbid => return self.show_forbid(),
            Command::ShowInfo => {
                self.yixin = true;
                return Ok(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {MOST_THREADS}"),
                    format!("MESSAGE INFO MAX_HASH_SIZE {}", (MOST_HASH_MEGABYTES << 10).ilog2()),
                ]);
            }
            Command::Block(points) => {
                self.blocked.retain(|point| !points.contains(point));
                self.blocked.extend(points);
            }
            Command::Unblock(points) => self.blocked.retain(|point| !points.contains(point)),
            Command::UnblockAll => self.blocked.clear(),
            Command::ClearHash => self.engine.forget(),
            Command::Unknown(word) => return Ok(vec![format!("UNKNOWN command {}", excerpt(&word))]),
            Command::Nothing | Command::End => {}
        }
        Ok(Vec::new())
    }

    /// Cheap, and keeps the table: Yixin-Board sends it before every position.
    fn start(&mut self, size: u32) -> Reply {
        let variant = Variant::new(Game::RENJU, Some(size)).map_err(|error| error.to_string())?;
        self.stones = Some(Stones::new(variant.size()));
        self.info.start_game();
        Ok(vec!["OK".into()])
    }

    fn show_forbid(&self) -> Reply {
        let fouls = self.stones()?.position(self.info.rule()?).fouls();
        let points: String = fouls.iter().map(|(point, _)| format!("{:02}{:02}", point.x, point.y)).collect();
        Ok(vec![format!("FORBID {points}.")])
    }

    fn solve(&mut self, arguments: &str, request: &Request) -> Reply {
        let position = self.stones()?.position(self.info.rule()?);
        let read_move = |text: &str| command::parse_point(text).map(Move::Place);
        let (question, others) = proving::parse_question(arguments, &position, read_move)?;
        if !others.is_empty() {
            return Err(format!("unknown option {}", excerpt(&others)));
        }
        self.engine.configure(self.info.settings());
        let solution = self.engine.prove(&position, question, self.info.limits(1), &request.stop);
        let name = |mv: Move| mv.point().map_or("-1,-1".into(), coordinates);
        let lines = proving::describe(&solution.map_err(|error| error.to_string())?, question, name);
        let moves = lines[1..].iter().map(|line| format!("MESSAGE MOVE {line}"));
        Ok(moves.chain([format!("MESSAGE SOLVED {}", lines[0])]).collect())
    }

    fn reply_with_move(
        &mut self,
        stones: Stones,
        lines: usize,
        request: &Request,
        output: &mut Output,
    ) -> Reply {
        let began = Instant::now();
        let fallback = stones.empty_points().next().ok_or("the board is full")?;
        let position = Position::FiveInARow(stones.position(self.info.rule()?));
        let mut query = Query { lines, ..Query::game_move(self.info.limits(position.moves_ahead())) };
        if !self.blocked.is_empty() {
            query.only = position.legal_moves();
            query.only.retain(|mv| mv.point().is_some_and(|point| !self.blocked.contains(&point)));
        }

        let (live, flipped) = (self.info.show_detail || lines > 1, self.yixin.then_some(stones.size()));
        let mut progress = |report: &Report| {
            if live && !request.ended.is_raised() {
                // A failed write shows again when the move is sent.
                let _ = analysis_lines(report, flipped).iter().try_for_each(|line| output.line(line));
            }
        };
        self.engine.configure(self.info.settings());
        let report = self.engine.analyze(&position, &query, &request.stop, &mut progress);
        let report = report.map_err(|error| error.to_string())?;

        // Managers take no pass, so even a finished game or a board of fouls gets an empty point.
        let point = report.best_move().and_then(Move::point).unwrap_or(fallback);
        self.stones = Some(stones.with(point, Owner::Engine)?);
        self.answered = position.after(Move::Place(point)).ok().filter(|_| !request.stop.is_raised());
        self.info.spend(began.elapsed());
        let complaint = self.info.complaint.take().map(|complaint| format!("MESSAGE {complaint}"));
        Ok(complaint
            .into_iter()
            .chain(analysis_lines(&report, flipped))
            .chain([coordinates(point)])
            .collect())
    }

    fn swap2(&mut self, points: &[Point], request: &Request) -> Reply {
        if ![0, 3, 5].contains(&points.len()) {
            return Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {}", points.len()));
        }
        let began = Instant::now();
        let alternating = |points: &[Point], black, white| {
            self.empty_board()?.with_all(points.iter().copied().zip([black, white].into_iter().cycle()))
        };
        let (as_black, as_white) = (
            alternating(points, Owner::Engine, Owner::Opponent)?,
            alternating(points, Owner::Opponent, Owner::Engine)?,
        );
        let position = Position::FiveInARow(as_white.position(self.info.rule()?));
        let limits = self.info.limits(position.moves_ahead());
        self.engine.configure(self.info.settings());

        let (stones, reply) = if points.is_empty() {
            let opening = self
                .engine
                .swap2_opening(&position, limits, &request.stop)
                .map_err(|error| error.to_string())?;
            let owners = [Owner::Engine, Owner::Opponent, Owner::Engine];
            (as_black.with_all(opening.into_iter().zip(owners))?, opening.map(coordinates).join(" "))
        } else {
            match self
                .engine
                .swap2_choice(&position, limits, &request.stop)
                .map_err(|error| error.to_string())?
            {
                Swap2Choice::TakeWhite(Move::Place(point)) => {
                    (as_white.with(point, Owner::Engine)?, coordinates(point))
                }
                _ => (as_black, "SWAP".into()),
            }
        };
        self.stones = Some(stones);
        self.info.spend(began.elapsed());
        Ok(vec![reply])
    }
}

/// One `MESSAGE` for each line of a report. `flipped` is the board size when points are row, column.
fn analysis_lines(report: &Report, flipped: Option<u8>) -> Vec<String> {
    let millis = report.elapsed.as_millis();
    let name = |mv: &Move| match (mv.point(), flipped) {
        (Some(point), Some(size)) => Point::new(point.y, size - 1 - point.x).to_string(),
        _ => mv.to_string(),
    };
    let lines = report.lines.iter().filter(|line| !line.pv.is_empty()).enumerate().map(|(index, line)| {
        let rank = if report.lines.len() > 1 { format!(" multipv {}", index + 1) } else { String::new() };
        format!(
            "MESSAGE depth {}-{}{rank} ev {} n {} n/ms {} tm {millis} pv {}",
            report.depth,
            line.pv.len().max(report.depth as usize),
            line.score,
            report.nodes,
            u128::from(report.nodes) / millis.max(1),
            line.pv.iter().map(name).collect::<Vec<_>>().join(" "),
        )
    });
    lines.collect()
}
