//! The root: iterative deepening with aspiration windows, for one line or several (multi-PV).

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::abdada::RootSnapshot;
use super::move_loop::Child;
use super::move_picker::{Candidates, MovePicker, RankedMove};
use super::reduction::{Node, NodeKind};
use super::root_move::RootMove;
use super::root_prover::RootProver;
use super::searcher::{Defences, Searcher};
use super::table::TranspositionTable;
use super::time_manager::{TimeManager, is_forced};
use crate::base::{Evaluation, Move, Outcome, Point, Score, tunable};
use crate::renju::board::Board;
use crate::renju::cell::{Cell, CellSet};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::renju::position::Position;
use crate::search::{Certainty, Control, Depth, Line, Progress, Report, RootQuery, Stopped, Window};

tunable! {
    /// The first aspiration window reaches so many points to either side of the last score.
    ASPIRATION_DELTA = 21, 12;
    /// The eighths of a ply that the root loses each time that it fails high.
    ASPIRATION_FAIL_HIGH_REDUCTION = 9, 3;
}

/// Once every line is a win or a loss, so many more iterations look for a better one.
const DECIDED_ITERATIONS: u32 = 5;

pub struct Root<'a> {
    searcher: Searcher<'a>,
    control: &'a Control,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    moves: Vec<RootMove>,
    /// How many of `moves` are reported, after `proven`.
    lines: usize,
    proven: Option<Line>,
    /// Against the enemy's win by fours, if one is threatened.
    defences: Option<Defences>,
    depth: u32,
}

/// The narrowest choice of legal points that gives enough lines.
fn root_candidates(board: &Board, query: &RootQuery) -> CellSet {
    if !query.only.is_empty() {
        return query.only.iter().filter_map(|mv| mv.point()).map(Cell::at).collect();
    }
    let legal = |cells: CellSet| cells.iter().filter(|&cell| board.is_legal(cell)).collect::<CellSet>();
    let urgent: CellSet = if board.stones().iter().next().is_none() {
        let middle = board.lines().size / 2;
        [Cell::at(Point::new(middle, middle))].into_iter().collect()
    } else if board.has(!board.turn(), Threat::Five) {
        movegen::five_blocks(board).into_iter().collect()
    } else {
        movegen::candidates(board)
    };
    for cells in [urgent, movegen::nearby_points(board)] {
        let cells = legal(cells);
        if cells.iter().count() >= query.lines.max(1) {
            return cells;
        }
    }
    legal(*board.empty_cells())
}

/// The score of a move that ends the game by itself: a five, the last point, or a second pass.
fn ending(position: &Position, board: &Board, cell: Cell) -> Option<Score> {
    let may_end = cell == Cell::PASS
        || position.empty_points() == 1
        || board.threat(cell, board.turn()) == Threat::Five;
    if !may_end {
        return None;
    }
    match position.after(cell.to_move()).ok()?.outcome()? {
        Outcome::Win(_) => Some(Score::win_in(1)),
        Outcome::Draw => Some(Score::DRAW),
    }
}

impl<'a> Root<'a> {
    pub fn new(
        mut searcher: Searcher<'a>,
        control: &'a Control,
        position: &Position,
        query: &RootQuery,
    ) -> Root<'a> {
        let is_quiet = movegen::is_quiet(&searcher.board);
        let defences = if is_quiet { searcher.defences() } else { None };
        let score = searcher.static_evals[0];
        let Searcher { board, accumulator, histories, .. } = &mut searcher;
        let mut picker = MovePicker::new(None, Candidates::Among(root_candidates(board, query)));
        let mut ranked: Vec<RankedMove> =
            std::iter::from_fn(|| picker.next(board, accumulator, &histories.moves)).collect();
        if ranked.is_empty() || query.only.contains(&Move::Pass) {
            ranked.push(RankedMove::unranked(Cell::PASS));
        }
        let moves: Vec<RootMove> = ranked
            .into_iter()
            .map(|mv| RootMove {
                mv,
                score,
                ending: ending(position, board, mv.cell),
                ceiling: Score::INFINITE,
                is_lost: false,
                nodes: 0,
            })
            .collect();
        Root {
            searcher,
            control,
            lines: query.lines.clamp(1, moves.len()),
            moves,
            proven: None,
            defences,
            depth: 0,
        }
    }

    /// Puts a proven win first, in place of one of the searched lines.
    pub fn adopt(&mut self, win: Line) {
        self.moves.retain(|root| root.mv.cell.to_move() != win.pv[0]);
        self.lines -= 1;
        self.proven = Some(win);
    }

    /// Whether a proven win is all that was asked for.
    pub fn is_settled(&self) -> bool {
        self.lines == 0
    }

    /// The main thread's iterative deepening.
    pub fn run(
        &mut self,
        depth_limit: u32,
        stops_if_forced: bool,
        prover: &mut RootProver,
        progress: Progress,
    ) -> Result<(), Stopped> {
        let mut time_manager = TimeManager::default();
        let mut decided_iterations = 0;
        for depth in 1..=depth_limit {
            let previous = self.moves[0];
            self.deepen_and_prove(depth, prover)?;
            self.searcher.abdada.publish(RootSnapshot {
                moves: self.moves.clone(),
                lines: self.lines,
                depth,
            });
            progress(&self.report());
            if self.is_settled() || (stops_if_forced && is_forced(&self.moves, depth)) {
                break;
            }
            let decided = self.moves[..self.lines].iter().all(|root| root.score.is_decided());
            decided_iterations = if decided { decided_iterations + 1 } else { 0 };
            let soft_limit = time_manager.soft_limit(previous, &self.moves);
            if decided_iterations > DECIDED_ITERATIONS || !self.control.has_time(soft_limit) {
                break;
            }
        }
        Ok(())
    }

    /// A helper's iterations, each from where the main thread stands unless the helper is ahead.
    pub fn help(&mut self, depth_limit: u32) -> Result<(), Stopped> {
        while self.depth < depth_limit {
            self.deepen(self.depth + 1)?;
            if let Some(RootSnapshot { moves, lines, depth }) = self.searcher.abdada.main_root(self.depth) {
                (self.moves, self.lines, self.depth) = (moves, lines, depth);
            }
        }
        Ok(())
    }

    /// One iteration, checked by the prover. While the prover refutes the best move, the iteration is repeated.
    fn deepen_and_prove(&mut self, depth: u32, prover: &mut RootProver) -> Result<(), Stopped> {
        let began = self.searcher.counter.total();
        self.deepen(depth)?;
        let nodes = self.searcher.counter.total() - began;
        if self.proven.is_none()
            && let Some(win) = prover.win(nodes)
        {
            self.adopt(win);
            return Ok(());
        }
        while let RootMove { mv, ending: None, ceiling: Score::INFINITE, score, .. } = self.moves[0]
            && !score.is_loss()
            && let Some(plies) = prover.refute(mv.cell, nodes)
        {
            let ceiling = Score::loss_in(plies);
            (self.moves[0].ceiling, self.moves[0].score) = (ceiling, ceiling);
            self.moves.sort_by_key(|root| -root.ceiling);
            self.deepen(depth)?;
        }
        Ok(())
    }

    fn deepen(&mut self, plies: u32) -> Result<(), Stopped> {
        for line in 0..self.lines {
            self.aspiration_search(line, plies)?;
            self.moves[..=line].sort_by_key(|root| -root.score);
        }
        // A move that was hard to refute is the likeliest to be best next.
        self.moves[self.lines..].sort_by_key(|root| Reverse((root.ceiling, !root.is_lost, root.nodes)));
        self.depth = plies;
        Ok(())
    }

    /// Aspiration windows (+67 Elo). Finds the move for `line` in a window around its last score. The window is
    /// doubled until the new score is inside.
    fn aspiration_search(&mut self, line: usize, plies: u32) -> Result<(), Stopped> {
        let centre = self.moves[line].score;
        let is_steady = plies > 3 && !centre.is_decided();
        let full_width = 2 * Score::INFINITE.points();
        let mut delta = if is_steady { (*ASPIRATION_DELTA).max(1) } else { full_width };
        let below = |score: Score, delta: i32| (score - delta).max(-Score::INFINITE);
        let above = |score: Score, delta: i32| (score + delta).min(Score::INFINITE);
        let mut window = Window { alpha: below(centre, delta), beta: above(centre, delta) };
        let full_depth = Depth::from_plies(plies as i32);
        let mut depth = full_depth;
        loop {
            let score = self.search_root_moves(line, depth, window)?;
            delta *= 2;
            if score <= window.alpha {
                window.alpha = below(score, delta);
                depth = full_depth;
            } else if score >= window.beta {
                window.beta = above(score, delta);
                depth = (depth - Depth::from_eighths(*ASPIRATION_FAIL_HIGH_REDUCTION)).max(Depth::PLY);
            } else {
                return Ok(());
            }
        }
    }

    /// Brings the best of the moves from `line` on to that place, if it beats alpha.
    fn search_root_moves(&mut self, line: usize, depth: Depth, window: Window) -> Result<Score, Stopped> {
        let is_defending = self.defences.is_some();
        let node = Node {
            kind: NodeKind::Pv,
            depth,
            is_defending,
            is_improving: true,
            first_extension: Depth::ZERO,
            has_table_move: false,
        };
        let mut best = -Score::INFINITE;
        let mut move_count = 0;
        // ABDADA: a move that another thread is searching goes to the back, once.
        let mut queue: VecDeque<_> = self.moves[line..].iter().map(|&root| (root, None)).collect();
        while let Some((root, deferred_rank)) = queue.pop_front() {
            let rank = deferred_rank.unwrap_or(move_count);
            let rest = window.raised_to(best);
            let score = match self.known_score(root, rest) {
                Some(score) => score,
                None => {
                    // The root prunes by move count alone, since the policy's first guess may be long out of date.
                    let mv = RankedMove::unranked(root.mv.cell);
                    if deferred_rank.is_none() {
                        if !best.is_loss() && node.is_late_move_pruned(mv, rank) {
                            continue;
                        }
                        move_count += 1;
                        if rank > 0 && self.searcher.abdada.is_busy(&self.searcher.board, root.mv.cell, depth)
                        {
                            queue.push_back((root, Some(rank)));
                            continue;
                        }
                    }
                    self.search_move(root.mv, rank, node, rest)?.min(root.ceiling)
                }
            };
            let place = self.place_of(root.mv.cell);
            self.moves[place].is_lost = score.is_loss();
            best = best.max(score);
            if score > rest.alpha {
                self.promote(root.mv.cell, line, score);
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The score of a move that needs no search in `window`.
    fn known_score(&self, root: RootMove, window: Window) -> Option<Score> {
        let ceiling = match &self.defences {
            Some(defences) if !defences.moves.contains(root.mv.cell) => root.ceiling.min(defences.loss),
            _ => root.ceiling,
        };
        root.ending.or((ceiling <= window.alpha).then_some(ceiling))
    }

    fn search_move(
        &mut self,
        mv: RankedMove,
        rank: usize,
        node: Node,
        window: Window,
    ) -> Result<Score, Stopped> {
        let reduction = node.late_move_reduction(&self.searcher.board, mv, rank);
        let child =
            Child { cell: mv.cell, depth: node.child_depth(), reduction: (rank > 0).then_some(reduction) };
        let began = self.searcher.counter.total();
        let score = self.searcher.search_child(NodeKind::Pv, child, window)?;
        let place = self.place_of(mv.cell);
        self.moves[place].nodes += self.searcher.counter.total() - began;
        Ok(score)
    }

    fn place_of(&self, cell: Cell) -> usize {
        self.moves.iter().position(|root| root.mv.cell == cell).expect("only the root's moves are searched")
    }

    /// Makes `cell` the move of `line`.
    fn promote(&mut self, cell: Cell, line: usize, score: Score) {
        let place = self.place_of(cell);
        self.moves[line..=place].rotate_right(1);
        self.moves[line].score = score;
    }

    pub fn report(&mut self) -> Report {
        self.searcher.counter.flush();
        let (board, table) = (&mut self.searcher.board, self.searcher.table);
        let searched = self.moves[..self.lines].iter().map(|root| {
            let score = Evaluation::of_points(root.score);
            let longest = if root.ending.is_some() { 1 } else { self.depth as usize + 4 };
            Line { score, proof: Certainty::Estimate, pv: expected_line(board, table, root.mv.cell, longest) }
        });
        let lines = self.proven.iter().cloned().chain(searched).collect();
        Report::new(lines, self.depth.max(1), self.control)
    }
}

/// `first`, and then the forced or stored moves for as long as they are legal.
fn expected_line(board: &mut Board, table: TranspositionTable, first: Cell, longest: usize) -> Vec<Move> {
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
