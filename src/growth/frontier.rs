//! Which searches come next, by drop-out expansion (Lincke 2000).
//!
//! A line costs its plies, and what its moves lose against the best ones. So the book goes deep where both sides
//! play well, and an opponent can leave it early only by paying for it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::job::Job;
use crate::base::{Score, Shard, scramble};
use crate::book::{Book, BookError, Key, Node};
use crate::game::{Game, Position};

/// The cost of a ply.
const PLY: i64 = 1000;
/// The book's own side makes no mistakes, so a line in which both sides make some is seldom met.
const SECOND_SIDE_FACTOR: i64 = 4;
/// A search scores at least so many moves: the best, and what leaving it would cost.
const LINES: usize = 2;

#[derive(Clone)]
pub struct Plan {
    pub roots: Vec<Position>,
    /// For the first plies from a root: so many moves are scored and followed, whatever they lose.
    pub breadths: Vec<usize>,
    /// The loss, in discs or points, that costs as much as a ply.
    pub width: Option<f64>,
    pub shard: Shard,
}

/// How a position was reached.
#[derive(Clone, Copy, Default)]
struct Path {
    plies: usize,
    /// In points, by the side to move at the root and by the other.
    losses: [i64; 2],
}

enum Step {
    Visit(Position, Path),
    Search(Job),
}

/// What the frontier finds.
#[derive(Default)]
pub struct Jobs {
    /// Cheapest first.
    pub wanted: Vec<Job>,
    /// For positions whose best move may by now be outside the book.
    pub repairs: Vec<Job>,
    pub visited: usize,
}

struct Frontier<'a> {
    plan: &'a Plan,
    /// The cost of each step, and its place in `steps`.
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    steps: Vec<Option<Step>>,
    jobs: Jobs,
}

impl Plan {
    /// Finds up to `most` wanted searches, and the repairs on the way to them.
    pub fn next_jobs(&self, book: &Book, most: usize) -> Result<Jobs, BookError> {
        let mut frontier =
            Frontier { plan: self, queue: BinaryHeap::new(), steps: Vec::new(), jobs: Jobs::default() };
        for root in &self.roots {
            frontier.push(0, Step::Visit(root.clone(), Path::default()));
        }
        let mut seen = HashSet::new();
        while let Some(Reverse((_, place))) =
            frontier.queue.pop().filter(|_| frontier.jobs.wanted.len() < most)
        {
            match frontier.steps[place].take() {
                Some(Step::Search(job)) => frontier.jobs.wanted.push(job),
                Some(Step::Visit(position, path)) => {
                    let key = Key::of(&position);
                    if self.is_in_shard(&key, path) && seen.insert(key) {
                        frontier.visit(&book.node(&position)?, path);
                    }
                }
                None => {}
            }
        }
        Ok(Jobs { visited: seen.len(), ..frontier.jobs })
    }

    /// Every shard grows the first plies, and they part where there are a few positions for each.
    fn is_in_shard(&self, key: &Key, path: Path) -> bool {
        let parting_ply = (4 * self.shard.count()).div_ceil(self.roots.len()).next_power_of_two().ilog2();
        let hash = key.0.iter().fold(0, |hash, &byte| scramble(hash ^ u64::from(byte)));
        path.plies != parting_ply as usize || self.shard.holds(hash as u32 as usize)
    }

    /// In points.
    fn width_in(&self, game: Game) -> i64 {
        let (usual, unit) = if game == Game::Othello { (1.0, 100.0) } else { (25.0, 1.0) };
        ((self.width.unwrap_or(usual) * unit) as i64).max(1)
    }

    fn cost(&self, game: Game, path: Path) -> i64 {
        let [first, second] = path.losses;
        let loss = first.max(second) + SECOND_SIDE_FACTOR * first.min(second);
        PLY * path.plies as i64 + PLY * loss / self.width_in(game)
    }
}

impl Path {
    /// With the loss of a move that is made here.
    fn losing(mut self, points: i32) -> Path {
        self.losses[self.plies % 2] += i64::from(points.max(0));
        self
    }
}

impl Frontier<'_> {
    fn push(&mut self, cost: i64, step: Step) {
        self.queue.push(Reverse((cost, self.steps.len())));
        self.steps.push(Some(step));
    }

    fn push_search(&mut self, node: &Node, path: Path, lines: usize) {
        let job = Job::new(node, lines);
        // Beyond the breadths, a position that is far from even needs less care.
        let score = node
            .entry
            .value
            .filter(|_| path.plies > self.plan.breadths.len())
            .map_or(0, |value| value.score.points());
        let lopsidedness = PLY * i64::from(score.abs()) / (2 * self.plan.width_in(node.game()));
        if !job.is_empty() {
            self.push(self.plan.cost(node.game(), path) + lopsidedness, Step::Search(job));
        }
    }

    fn visit(&mut self, node: &Node, path: Path) {
        let breadth = self.plan.breadths.get(path.plies).copied().unwrap_or(0);
        let is_settled =
            node.entry.value.is_some_and(|value| value.is_final()) && breadth == 0 && path.plies > 0;
        if is_settled || node.position.outcome().is_some() {
            return;
        }
        let Some(rest) = node.entry.rest else { return self.push_search(node, path, breadth.max(LINES)) };

        let moves: Vec<_> =
            node.distinct_moves().filter_map(|book_move| Some((book_move.mv, book_move.verdict?))).collect();
        let best = moves.first().map_or(-Score::INFINITE, |(_, verdict)| verdict.score);
        if node.trusted().next().is_none() {
            self.jobs.repairs.extend(Some(Job::new(node, LINES)).filter(|job| !job.is_empty()));
        } else if moves.len() < breadth {
            self.push_search(node, path, breadth - moves.len());
        } else if !rest.ceiling.is_loss() && !best.is_win() {
            let next = Path { plies: path.plies + 1, ..path.losing(best - rest.ceiling) };
            self.push_search(node, next, LINES);
        }
        for (rank, (mv, verdict)) in moves.into_iter().enumerate() {
            let Ok(position) = node.position.after(mv) else { continue };
            let loss = if rank < breadth { 0 } else { best - verdict.score };
            let next = Path { plies: path.plies + 1, ..path.losing(loss) };
            self.push(self.plan.cost(node.game(), next), Step::Visit(position, next));
        }
    }
}
