//! The Gomocup commands that make the engine think.

use std::time::Instant;

use super::board::{ClientBoard, Owner};
use super::command::{MultiPv, ONE_MOVE};
use super::display::ReportStyle;
use super::error::{CommandError, Reply};
use super::notation::{coordinate_list, coordinates, move_name, parse_point};
use super::opening::Negotiator;
use super::session::Gomocup;
use crate::base::{Move, Point};
use crate::engine::{Balance, Goal, Level, Query, play_from_book};
use crate::game::Position;
use crate::protocol::proving;
use crate::protocol::session::{Output, Request};
use crate::renju::{self, Board, candidates};
use crate::search::{Progress, Report, StopSignal};

impl Gomocup {
    /// Runs `think` with the client's latest settings, and takes its time from the engine's clock.
    fn on_the_clock<T>(
        &mut self,
        think: impl FnOnce(&mut Gomocup) -> Result<T, CommandError>,
    ) -> Result<T, CommandError> {
        let began = Instant::now();
        self.engine.configure(self.info.settings());
        let answer = think(self)?;
        self.info.spend(began.elapsed());
        Ok(answer)
    }

    /// Makes the engine's move on `board`, which then becomes the session's board.
    pub(super) fn play(
        &mut self,
        board: ClientBoard,
        multi_pv: MultiPv,
        request: &Request,
        output: &mut Output,
    ) -> Reply {
        let any_point = board.empty_points().next().ok_or(CommandError::BoardFull)?;
        let position = board.position(self.info.rule()?);
        let show_detail = self.info.show_detail;
        let style = ReportStyle { size: board.size(), is_yixin_board: self.is_yixin_board, show_detail };
        let mut progress = |report: &Report| {
            if (show_detail || multi_pv != ONE_MOVE) && !request.ended.is_raised() {
                // A failed write shows again when the move is sent.
                let _ = style.lines(report).iter().try_for_each(|line| output.line(line));
            }
        };
        let report =
            self.on_the_clock(|session| session.search(&position, multi_pv, &request.stop, &mut progress))?;

        // Managers take no pass, so even a finished game or a board of fouls gets an empty point.
        let point = report.best_move().and_then(Move::point).unwrap_or(any_point);
        self.board = Some(board.with(point, Owner::Engine)?);
        self.ponder_position = position.after(Move::Place(point)).ok();

        let mut reply = Vec::from_iter(self.info.complaint.take().map(|text| format!("MESSAGE {text}")));
        reply.extend(style.lines(&report));
        reply.push(coordinates(point));
        Ok(reply)
    }

    /// At full strength the database is asked before the engine's own book, and keeps what a search finds.
    fn search(
        &mut self,
        board: &renju::Position,
        multi_pv: MultiPv,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, CommandError> {
        let position = Position::FiveInARow(board.clone());
        let mut query = self.query(board, multi_pv);
        let uses_database = self.info.skill().level == Level::FULL;
        if uses_database
            && let Goal::BestMove(skill) = query.goal
            && let Some(book) = self.database.book_at(board)
            && let Some(report) = play_from_book(&book, &position, skill, &mut query)
        {
            return Ok(report);
        }
        let report = self.engine.search(&position, &query, stop, progress)?;
        if uses_database {
            self.database.remember(board, &report, query.only.is_empty());
        }
        Ok(report)
    }

    fn query(&self, board: &renju::Position, multi_pv: MultiPv) -> Query {
        let position = Position::FiveInARow(board.clone());
        let (lines, mut only) = match multi_pv {
            MultiPv::Best(lines) => (lines, Vec::new()),
            MultiPv::EveryDefence => {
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

    fn unblocked(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.retain(|mv| mv.point().is_some_and(|point| !self.blocked.contains(&point)));
        moves
    }

    /// Yixin-Board plays the answer, so it goes on the engine's board too.
    pub(super) fn balance(&mut self, balance: Balance, stop: &StopSignal) -> Reply {
        let position = self.position()?;
        let points = self.unblocked(position.legal_moves()).into_iter().filter_map(Move::point).collect();
        let limits = self.info.limits(Position::FiveInARow(position.clone()).moves_ahead());
        let found: Vec<Point> = self.on_the_clock(|session| {
            Ok(session.engine.balance(&position, points, balance, limits, stop)?)
        })?;
        if found.is_empty() {
            return Err(CommandError::NoMove);
        }
        let played = found.iter().copied().zip([Owner::Engine, Owner::Opponent]);
        self.board = Some(self.board()?.with_all(played)?.with_open_sides());
        Ok(vec![coordinate_list(&found)])
    }

    /// Answers a request of an opening rule.
    pub(super) fn negotiate<T>(
        &mut self,
        stop: &StopSignal,
        answer: impl FnOnce(&mut Negotiator) -> Result<T, CommandError>,
    ) -> Result<T, CommandError> {
        let size = self.board()?.size();
        self.on_the_clock(|Gomocup { engine, info, .. }| answer(&mut Negotiator { engine, info, size, stop }))
    }

    /// `YXSOLVE` is only a question, so it takes no time from the clock.
    pub(super) fn solve(&mut self, arguments: &str, stop: &StopSignal) -> Reply {
        let position = Position::FiveInARow(self.position()?);
        let read_move = |text: &str| parse_point(text).map(Move::Place);
        let (mut question, others) = proving::parse_question(arguments, &position, read_move)?;
        if !others.is_empty() {
            return Err(CommandError::UnknownOption(others));
        }
        self.engine.configure(self.info.settings());
        question.limits = self.info.limits(1);
        let lines = proving::answer(&mut self.engine, &position, &question, stop, move_name)?;
        let mut reply: Vec<String> = lines[1..].iter().map(|line| format!("MESSAGE MOVE {line}")).collect();
        reply.push(format!("MESSAGE SOLVED {}", lines[0]));
        Ok(reply)
    }
}
