//! The root's moves, their iterations, and when to stop.

use std::collections::VecDeque;

use super::node::{DECIDED, INFINITE, PLY, Searcher, Window};
use super::picker::{Pick, Picker};
use super::proving::Proving;
use super::team::Standing;
use crate::base::{Evaluation, Move, Outcome, Point, Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::renju::position::Position;
use crate::renju::table::Table;
use crate::search::{Control, Line, Progress, Proof, Query, Report, Stopped};

tunable! {
    ASPIRATION = 40, 12;
    /// The percentage of a reduction that applies at the root.
    ROOT_PERCENT = 100, 20;
    /// No iteration starts after this percentage of a move's time: less for each iteration with the same
    /// best move, and more by so many sixteenths for each point that the score has fallen.
    LAST_START_PERCENT = 110, 15;
    STEADY_PERCENT = 10, 3;
    FALLING_WEIGHT = 10, 5;
}

#[derive(Clone, Copy)]
pub struct RootMove {
    pick: Pick,
    score: i32,
    /// The score, if the move itself ends the game.
    ending: Option<i32>,
    /// The score of its proven loss, or else `INFINITE`.
    ceiling: i32,
}

pub struct Root<'a> {
    searcher: Searcher<'a>,
    control: &'a Control,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    moves: Vec<RootMove>,
    /// How many of `moves` are reported, after `proven`.
    lines: usize,
    proven: Option<Line>,
    depth: u32,
}

/// The narrowest choice of legal points that gives enough lines.
fn choices(board: &Board, query: &Query) -> CellSet {
    if !query.only.is_empty() {
        return query.only.iter().filter_map(|mv| mv.point()).map(Cell::at).collect();
    }
    let legal = |cells: CellSet| cells.iter().filter(|&cell| board.is_legal(cell)).collect::<CellSet>();
    let middle = board.lines().size / 2;
    let urgent = match board.has(!board.turn(), Threat::Five) {
        _ if board.stones().iter().next().is_none() => {
            [Cell::at(Point::new(middle, middle))].into_iter().collect()
        }
        true => movegen::five_blocks(board).into_iter().collect(),
        false => movegen::candidates(board),
    };
    let mut narrow = [urgent, movegen::nearby_points(board)].into_iter().map(legal);
    narrow
        .find(|cells| cells.iter().count() >= query.lines.max(1))
        .unwrap_or_else(|| legal(*board.empty_cells()))
}

impl<'a> Root<'a> {
    pub fn new(
        mut searcher: Searcher<'a>,
        control: &'a Control,
        position: &Position,
        query: &Query,
    ) -> Root<'a> {
        let Searcher { board, accumulator, .. } = &mut searcher;
        let mut picker = Picker::new(None, Some(choices(board, query)));
        let mut picks: Vec<Pick> = std::iter::from_fn(|| picker.next(board, accumulator)).collect();
        if picks.is_empty() || query.only.contains(&Move::Pass) {
            picks.push(Pick { cell: Cell::PASS, surprise: 0 });
        }
        let ending = |cell: Cell| {
            let may_end = cell == Cell::PASS
                || position.empty_points() == 1
                || board.threat(cell, board.turn()) == Threat::Five;
            match may_end.then(|| position.after(cell.to_move()))?.ok()?.outcome()? {
                Outcome::Win(_) => Some(Score::WIN.points() - 1),
                Outcome::Draw => Some(0),
            }
        };
        let score = accumulator.evaluate(board);
        let moves: Vec<RootMove> = picks
            .into_iter()
            .map(|pick| RootMove { pick, score, ending: ending(pick.cell), ceiling: INFINITE })
            .collect();
        Root { searcher, control, lines: query.lines.clamp(1, moves.len()), moves, proven: None, depth: 0 }
    }

    /// Puts a proven win first, in place of one of the searched lines.
    pub fn adopt(&mut self, win: Line) {
        self.moves.retain(|root| root.pick.cell.to_move() != win.pv[0]);
        self.lines -= 1;
        self.proven = Some(win);
    }

    /// Whether a proven win is all that was asked for.
    pub fn is_settled(&self) -> bool {
        self.lines == 0
    }

    pub fn run(
        &mut self,
        depth_limit: u32,
        in_game: bool,
        proving: &mut Proving,
        progress: Progress,
    ) -> Result<(), Stopped> {
        let (mut steady_iterations, mut decided_iterations) = (0, 0);
        for depth in 1..=depth_limit {
            let previous = self.moves[0];
            self.deepen_and_prove(depth, proving)?;
            self.searcher.team.publish(Standing { moves: self.moves.clone(), lines: self.lines, depth });
            progress(&self.report());
            if self.is_settled() || (in_game && self.moves.len() == 1) {
                break;
            }
            let best = &self.moves[0];
            steady_iterations = if best.pick.cell == previous.pick.cell { steady_iterations + 1 } else { 0 };
            let decided = self.moves[..self.lines].iter().all(|root| root.score.abs() >= DECIDED);
            decided_iterations = if decided { decided_iterations + 1 } else { 0 };
            let share = *LAST_START_PERCENT - *STEADY_PERCENT * steady_iterations.min(5)
                + *FALLING_WEIGHT * (previous.score - best.score).clamp(0, 150) / 16;
            if decided_iterations > 5 || !self.control.has_time(share.max(0) as u32) {
                break;
            }
        }
        Ok(())
    }

    /// A helper's iterations, each from where the main thread stands unless the helper is ahead.
    pub fn help(&mut self, depth_limit: u32) -> Result<(), Stopped> {
        while self.depth < depth_limit {
            self.deepen(self.depth + 1)?;
            if let Some(Standing { moves, lines, depth }) = self.searcher.team.lead(self.depth) {
                (self.moves, self.lines, self.depth) = (moves, lines, depth);
            }
        }
        Ok(())
    }

    /// An iteration whose best move the prover cannot refute, unless it has refuted the others too.
    fn deepen_and_prove(&mut self, depth: u32, proving: &mut Proving) -> Result<(), Stopped> {
        let began = self.searcher.counter.total();
        self.deepen(depth)?;
        let nodes = self.searcher.counter.total() - began;
        if self.proven.is_none()
            && let Some(win) = proving.win(nodes)
        {
            self.adopt(win);
            return Ok(());
        }
        while let RootMove { pick, ending: None, ceiling: INFINITE, score } = self.moves[0]
            && score > -DECIDED
            && let Some(plies) = proving.refute(pick.cell, nodes)
        {
            let ceiling = plies as i32 - Score::WIN.points();
            (self.moves[0].ceiling, self.moves[0].score) = (ceiling, ceiling);
            self.moves.sort_by_key(|root| -root.ceiling);
            self.deepen(depth)?;
        }
        Ok(())
    }

    fn deepen(&mut self, depth: u32) -> Result<(), Stopped> {
        for line in 0..self.lines {
            let centre = self.moves[line].score;
            let mut reach =
                if depth > 3 && centre.abs() < DECIDED { (*ASPIRATION).max(1) } else { 2 * INFINITE };
            let (mut alpha, mut beta) = ((centre - reach).max(-INFINITE), (centre + reach).min(INFINITE));
            loop {
                let score = self.find_best(line, depth as i32 * PLY, Window { alpha, beta })?;
                reach *= 2;
                if score <= alpha {
                    alpha = (score - reach).max(-INFINITE);
                } else if score >= beta {
                    beta = (score + reach).min(INFINITE);
                } else {
                    break;
                }
            }
            self.moves[..=line].sort_by_key(|root| -root.score);
        }
        self.depth = depth;
        Ok(())
    }

    /// Brings the best of the moves from `line` on to that place, if it beats the window's floor.
    fn find_best(&mut self, line: usize, depth: i32, window: Window) -> Result<i32, Stopped> {
        let mut best = -INFINITE;
        let mut queue: VecDeque<_> =
            self.moves[line..].iter().enumerate().map(|(rank, &root)| (root, rank, rank > 0)).collect();
        while let Some((root @ RootMove { pick, ending, ceiling, .. }, rank, may_wait)) = queue.pop_front() {
            if may_wait && self.searcher.team.is_taken(&self.searcher.board, pick.cell, depth - PLY) {
                queue.push_back((root, rank, false));
                continue;
            }
            let rest = Window { alpha: window.alpha.max(best), ..window };
            let score = match ending {
                Some(score) => score,
                None if ceiling <= rest.alpha => ceiling,
                None => {
                    let reduction =
                        || self.searcher.reduction(pick, depth, rank, window, false) * *ROOT_PERCENT / 100;
                    let reduction = (rank > 0).then(reduction);
                    self.searcher.score_move(pick.cell, depth - PLY, reduction, rest)?.min(ceiling)
                }
            };
            best = best.max(score);
            if score > rest.alpha {
                self.moves.retain(|other| other.pick.cell != pick.cell);
                self.moves.insert(line, RootMove { score, ..root });
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    pub fn report(&mut self) -> Report {
        self.searcher.counter.flush();
        let (board, table) = (&mut self.searcher.board, self.searcher.table);
        let searched = self.moves[..self.lines].iter().map(|root| {
            let score = Evaluation::of_points(Score::new(root.score));
            let longest = if root.ending.is_some() { 1 } else { self.depth as usize + 4 };
            Line { score, proof: Proof::Estimate, pv: expected_line(board, table, root.pick.cell, longest) }
        });
        let lines = self.proven.iter().cloned().chain(searched).collect();
        Report::new(lines, self.depth.max(1), self.control)
    }
}

/// `first`, and then the forced or stored moves for as long as they are legal.
fn expected_line(board: &mut Board, table: Table, first: Cell, longest: usize) -> Vec<Move> {
    let mut line = vec![first];
    board.play(first);
    while line.len() < longest && !board.has(board.turn(), Threat::Five) {
        let stored = table.probe(board.hash()).map(|entry| entry.best);
        let forced = movegen::five_blocks(board).first().copied();
        let Some(next) = forced.or(stored).filter(|&cell| board.is_legal(cell)) else { break };
        line.push(next);
        board.play(next);
    }
    line.iter().for_each(|_| board.undo());
    line.into_iter().map(Cell::to_move).collect()
}
