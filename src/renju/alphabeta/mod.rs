//! The playing search: iterative deepening on every thread over one table (Lazy SMP).
//!
//! It prunes, so even its winning scores are estimates. Only the prover's wins are reported as proven.

mod node;
mod picker;
mod proving;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::cell::Cell;
use super::eval::Threat;
use super::movegen;
use super::position::Position;
use super::table::Table;
use super::threat::{Memory, Scope, Start, Vcf};
use crate::base::{Move, Outcome, Point};
use crate::search::{Control, Line, Meter, Progress, Proof, Query, Report, Score, Shared, Stopped};
use node::{DECIDED, INFINITE, PLY, Searcher};
use proving::Proving;

const MAX_DEPTH: u32 = 60;
const ROOT_VCF_NODES: u64 = 20_000;
const ASPIRATION: i32 = 30;

#[derive(Clone)]
struct RootMove {
    cell: Cell,
    score: i32,
    /// The score, if the move itself ends the game.
    ending: Option<i32>,
    /// The score of its proven loss, or else `INFINITE`.
    ceiling: i32,
}

/// Searches on the current thread pool.
pub fn search(shared: Shared, position: &Position, query: &Query, progress: Progress) -> Report {
    let control = shared.control;
    if let Some(outcome) = position.outcome() {
        let score = match outcome {
            Outcome::Draw => Score::Points(0),
            Outcome::Win(color) if color == position.turn() => Score::WinIn(0),
            Outcome::Win(_) => Score::LossIn(0),
        };
        return Report::finished_game(score, control);
    }
    let mut board = Board::new(position);
    let memory = Memory::new(shared.storage.eighths(6..7), shared.storage.eighths(7..8), 1);
    let mut proving = Proving::new(board.clone(), &memory, control);
    let nodes = query.limits.nodes.map_or(ROOT_VCF_NODES, |nodes| (nodes / 8).clamp(64, ROOT_VCF_NODES));
    let nodes = query.limits.time.map_or(nodes, |time| nodes.min(512 + time.deadline.as_micros() as u64 / 8));
    let by_fours = win_by_fours(&mut board, shared, nodes);
    let wins = [by_fours, proving.quick_win(nodes)].into_iter().flatten();
    let proven = wins.filter(|line| is_allowed(line, query)).max_by_key(|line| line.score.number() as i32);
    let moves = root_moves(&board, position, query);
    let lines = query.lines.clamp(1, moves.len());
    let new_root = || Root {
        searcher: Searcher::new(board.clone(), shared),
        control,
        moves: moves.clone(),
        lines,
        proven: None,
        depth: 0,
    };

    let mut root = new_root();
    proven.into_iter().for_each(|line| root.adopt(line));
    if root.lines > 0 {
        let depth_limit = query.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        rayon::in_place_scope(|scope| {
            for helper in 1..shared.threads() as u32 {
                // Half the helpers start a ply ahead, so that the threads do not walk in step.
                scope.spawn(move |_| {
                    let mut root = new_root();
                    let _ = (1 + helper % 2..=MAX_DEPTH).try_for_each(|depth| root.deepen(depth));
                });
            }
            // Being stopped is no failure here: the moves hold whatever was finished.
            let _ = root.run(depth_limit, query, &mut proving, progress);
            control.halt();
        });
    }
    root.report()
}

fn is_allowed(line: &Line, query: &Query) -> bool {
    line.pv.first().is_some_and(|&mv| query.allows(mv))
}

fn win_by_fours(board: &mut Board, shared: Shared, nodes: u64) -> Option<Line> {
    let mut vcf = Vcf::new(shared.storage.eighths(7..8), Scope::Exhaustive);
    // The first batch of nodes is never interrupted, so even an instant move sees the short wins.
    let mut meter = Meter::new(shared.control, 512);
    let plies = vcf.deepen(board, &mut meter, Start::Mover, (u32::MAX, nodes), None).plies()?;
    Some(Line {
        score: Score::WinIn(plies),
        proof: Proof::Outcome,
        pv: vcf.line().map(Cell::to_move).collect(),
    })
}

/// The moves to choose from, likeliest first. Never empty.
fn root_moves(board: &Board, position: &Position, query: &Query) -> Vec<RootMove> {
    let enemy = !board.turn();
    let centre = Cell::at(Point::new(position.size() / 2, position.size() / 2));
    let defences = match board.first_with(enemy, Threat::OpenFour) {
        _ if board.has(enemy, Threat::Five) => movegen::five_blocks(board).to_vec(),
        Some(threat) => movegen::three_defences(board, threat).iter().collect(),
        None => Vec::new(),
    };
    let mut nearby = movegen::nearby_points(board);
    nearby.insert(centre);
    // The narrowest choice that gives enough lines.
    let mut cells: Vec<Cell> = query.only.iter().map(|&mv| Cell::from_move(mv)).collect();
    for choice in [defences, nearby.iter().collect(), board.empty_cells().iter().collect()] {
        if query.only.is_empty() && cells.len() < query.lines.max(1) {
            cells = choice.into_iter().filter(|&cell| board.is_legal(cell)).collect();
        }
    }
    if cells.is_empty() {
        cells.push(Cell::PASS);
    }
    cells.sort_by_key(|&cell| (-picker::urgency(board, cell), cell.index()));
    cells.dedup();
    let ending = |cell: Cell| match position.after(cell.to_move()).ok()?.outcome()? {
        Outcome::Win(_) => Some(Score::WIN - 1),
        Outcome::Draw => Some(0),
    };
    cells
        .into_iter()
        .map(|cell| RootMove { cell, score: 0, ending: ending(cell), ceiling: INFINITE })
        .collect()
}

struct Root<'a> {
    searcher: Searcher<'a>,
    control: &'a Control,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    moves: Vec<RootMove>,
    /// How many of `moves` are reported, after `proven`.
    lines: usize,
    proven: Option<Line>,
    depth: u32,
}

impl Root<'_> {
    /// Puts a proven win first, in place of one of the searched lines.
    fn adopt(&mut self, win: Line) {
        self.moves.retain(|root| root.cell.to_move() != win.pv[0]);
        self.lines -= 1;
        self.proven = Some(win);
    }

    /// An iteration whose best move the prover cannot refute, unless it has refuted the others too.
    fn deepen_safely(&mut self, depth: u32, query: &Query, proving: &mut Proving) -> Result<(), Stopped> {
        let began = self.control.nodes();
        self.deepen(depth)?;
        let nodes = self.control.nodes() - began;
        if self.proven.is_none()
            && let Some(win) = proving.win(nodes).filter(|line| is_allowed(line, query))
        {
            self.adopt(win);
            return Ok(());
        }
        while let RootMove { cell, ending: None, ceiling: INFINITE, .. } = self.moves[0]
            && let Some(plies) = proving.refute(cell, nodes)
        {
            let ceiling = plies as i32 - Score::WIN;
            (self.moves[0].ceiling, self.moves[0].score) = (ceiling, ceiling.min(self.moves[0].score));
            self.moves.sort_by_key(|root| -root.ceiling);
            self.deepen(depth)?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        depth_limit: u32,
        query: &Query,
        proving: &mut Proving,
        progress: Progress,
    ) -> Result<(), Stopped> {
        let (mut steady_iterations, mut decided_iterations) = (0, 0);
        for depth in 1..=depth_limit {
            let previous = self.moves[0].clone();
            self.deepen_safely(depth, query, proving)?;
            progress(&self.report());
            if self.lines == 0 {
                break;
            }
            let best = &self.moves[0];
            steady_iterations = if best.cell == previous.cell { steady_iterations + 1 } else { 0 };
            let decided = self.moves[..self.lines].iter().all(|root| root.score.abs() >= DECIDED);
            decided_iterations = if decided { decided_iterations + 1 } else { 0 };
            // A new best move or a falling score deserves more time than a settled one.
            let share =
                110 - 12 * steady_iterations.min(5) + (previous.score - best.score).clamp(0, 60) as u32;
            if (query.in_game && self.moves.len() == 1)
                || decided_iterations > 5
                || !self.control.has_time(share)
            {
                break;
            }
        }
        Ok(())
    }

    fn deepen(&mut self, depth: u32) -> Result<(), Stopped> {
        for line in 0..self.lines {
            let centre = self.moves[line].score;
            let mut reach = if depth > 4 && centre.abs() < DECIDED { ASPIRATION } else { 2 * INFINITE };
            let (mut alpha, mut beta) = ((centre - reach).max(-INFINITE), (centre + reach).min(INFINITE));
            loop {
                let score = self.find_best(line, depth as i32 * PLY, alpha, beta)?;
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

    /// Brings the best of the moves from `line` on to that place, if it beats `alpha`.
    fn find_best(&mut self, line: usize, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut best = -INFINITE;
        for index in line..self.moves.len() {
            let RootMove { cell, ending, ceiling, .. } = self.moves[index];
            let floor = alpha.max(best);
            let reduction =
                if best > -DECIDED { node::late_move_reduction(depth, index - line) / 2 } else { 0 };
            let score = match ending {
                Some(score) => score,
                None if ceiling <= floor => ceiling,
                None => self
                    .searcher
                    .score_move(cell, depth - PLY, reduction, floor, beta, index == line)?
                    .min(ceiling),
            };
            best = best.max(score);
            if score > floor {
                self.moves[index].score = score;
                self.moves[line..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    fn report(&mut self) -> Report {
        self.searcher.meter.flush();
        let (board, table) = (&mut self.searcher.board, self.searcher.table);
        let searched = self.moves[..self.lines].iter().map(|root| {
            let plies = (Score::WIN - root.score.abs()) as u32;
            let score = match root.score {
                DECIDED.. => Score::WinIn(plies),
                points if points > -DECIDED => Score::Points(points),
                _ => Score::LossIn(plies),
            };
            let longest = if root.ending.is_some() { 1 } else { self.depth as usize + 4 };
            Line { score, proof: Proof::Estimate, pv: expected_line(board, table, root.cell, longest) }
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
