//! Carrying out Gomocup's commands.

use std::io;
use std::ops::ControlFlow;

use super::board::{ClientBoard, Owner};
use super::command::{Command, ONE_MOVE, SoosorvStep, Swap2Step};
use super::database::{DatabaseCommand, DatabaseSession};
use super::error::{CommandError, Reply};
use super::info::{Info, rule_code};
use super::notation::coordinates;
use super::parser::Parser;
use super::yixin_opening;
use crate::base::{Point, excerpt};
use crate::book::yixin::Stones;
use crate::engine::{Engine, MAX_HASH_MEGABYTES, MAX_THREADS};
use crate::game::{Game, Position, Variant};
use crate::protocol::options::Options;
use crate::protocol::session::{NAME, Output, Request, Session, VERSION};
use crate::renju;
use crate::search::StopSignal;

pub struct Gomocup {
    parser: Parser,
    pub(super) engine: Engine,
    pub(super) info: Info,
    pub(super) database: DatabaseSession,
    /// `None` before `START`. Only a command that succeeds replaces it.
    pub(super) board: Option<ClientBoard>,
    /// Points that the engine should not choose.
    pub(super) blocked: Vec<Point>,
    pub(super) is_yixin_board: bool,
    /// The position after the engine's last move. The engine ponders while that is still on the board.
    pub(super) ponder_position: Option<renju::Position>,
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
            // A script that ends in END still wants its answers. A manager that sends it during a search does not.
            let is_script = request.ended.is_raised();
            let mut reply = command.and_then(|command| self.execute(command, request, output));
            if !request.followed.is_raised() {
                reply = self.database.save_edits().and(reply);
            }
            if request.ended.is_raised() && !is_script {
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
        let (Some(position), Ok(current)) = (&self.ponder_position, self.position()) else { return };
        let is_on_the_board = position.rule() == current.rule() && position.stones().eq(current.stones());
        if self.info.ponders() && is_on_the_board {
            self.engine.ponder(&Position::FiveInARow(position.clone()), stop);
        }
    }
}

impl Gomocup {
    pub fn new(options: Options, engine: Engine) -> Gomocup {
        let book_file = engine.book().and_then(|book| book.file());
        Gomocup {
            database: DatabaseSession::new(book_file, options.writes_nothing),
            engine,
            parser: Parser::default(),
            info: Info::new(options),
            board: None,
            blocked: Vec::new(),
            is_yixin_board: false,
            ponder_position: None,
        }
    }

    fn save_edits(&mut self, output: &mut Output) -> io::Result<()> {
        self.database.save_edits().or_else(|cause| output.line(format_args!("ERROR {cause}")))
    }

    /// A failure is only a `MESSAGE`, because a manager would take an `ERROR` for its next reply.
    fn save_search(&mut self, output: &mut Output) -> io::Result<()> {
        self.database.save_search().or_else(|cause| output.line(format_args!("MESSAGE {cause}")))
    }

    pub(super) fn board(&self) -> Result<ClientBoard, CommandError> {
        self.board.clone().ok_or(CommandError::NotStarted)
    }

    pub(super) fn position(&self) -> Result<renju::Position, CommandError> {
        Ok(self.board()?.position(self.info.rule()?))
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
            Command::Restart => self.start(self.board()?.size().into()),
            Command::Info { key, value } => {
                self.info.set(&key, &value);
                // `INFO` may not be answered.
                if let Err(cause) = self.database.set(&key, &value) {
                    self.info.complaint = Some(cause.to_string());
                }
                Ok(no_reply)
            }

            Command::Search(multi_pv) => self.play(self.board()?, multi_pv, request, output),
            Command::Turn(point) => {
                self.play(self.board()?.with_opponents_move(point)?, ONE_MOVE, request, output)
            }
            Command::Board { stones, then_move } => {
                let board = ClientBoard::new(self.board()?.size()).with_all(stones)?;
                if then_move {
                    // A client may begin a new game with no `START` or `RESTART`.
                    self.info.reseed();
                    return self.play(board, ONE_MOVE, request, output);
                }
                self.board = Some(board.with_open_sides());
                Ok(no_reply)
            }
            Command::Balance(balance) => self.balance(balance, &request.stop),
            Command::Play(point) => {
                self.board = Some(self.board()?.with(point, Owner::Engine)?);
                Ok(vec![coordinates(point)])
            }
            Command::Takeback(point) => {
                self.board = Some(self.board()?.without(point)?);
                Ok(vec!["OK".into()])
            }

            Command::Opening(arguments) => {
                self.negotiate(&request.stop, |negotiator| negotiator.next_decision(&arguments))
            }
            Command::Swap2Board(points) => {
                let (reply, board) =
                    self.negotiate(&request.stop, |negotiator| negotiator.swap2_board(&points))?;
                self.board = Some(board);
                Ok(vec![reply])
            }
            Command::Swap2Step(step) => {
                let points = self.board()?.points();
                self.negotiate(&request.stop, |negotiator| yixin_opening::swap2(negotiator, step, &points))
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
                self.is_yixin_board = true;
                Ok(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}"),
                    format!("MESSAGE INFO MAX_HASH_SIZE {}", (MAX_HASH_MEGABYTES << 10).ilog2()),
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
                self.ponder_position = None;
                Ok(no_reply)
            }
            Command::SetDatabase(name) => self.database.switch_to(name),
            Command::Database(..) | Command::DatabaseFile(..) if !self.database.is_on() => Ok(no_reply),
            Command::Database(command, moves) => {
                let stones = self.database_position(&moves)?;
                self.database.execute(command?, stones.as_ref())
            }
            Command::DatabaseFile(command, name) => {
                let position = self.board()?.with_turn_of(Owner::Engine).position(self.info.rule()?);
                self.database.execute_on_file(command, &name, &position)
            }
            Command::SaveDatabase => self.database.save_all(),
            Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {}", excerpt(&word))]),
            Command::Nothing | Command::End => Ok(no_reply),
        }
    }

    /// Yixin-Board sends `START` before every position of a game, so the table and the histories are kept.
    fn start(&mut self, size: u32) -> Reply {
        let variant = Variant::new(Game::RENJU, Some(size))?;
        self.board = Some(ClientBoard::new(variant.size()));
        self.info.reset_clock();
        self.info.reseed();
        Ok(vec!["OK".into()])
    }

    /// The position that a database command names, if the database can hold it. The board stays as it is.
    fn database_position(&self, moves: &[Option<Point>]) -> Result<Option<Stones>, CommandError> {
        let points: Vec<Point> = moves.iter().flatten().copied().collect();
        let position = ClientBoard::of_game(self.board()?.size(), &points)?.position(self.info.rule()?);
        let has_pass = points.len() < moves.len();
        Ok(if has_pass { None } else { Stones::of(&position) })
    }

    fn show_forbid(&self) -> Reply {
        let fouls = self.position()?.fouls();
        let points: String = fouls.iter().map(|(point, _)| format!("{:02}{:02}", point.x, point.y)).collect();
        Ok(vec![format!("FORBID {points}.")])
    }
}
