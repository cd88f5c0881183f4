//! Which leaves to expand next, by drop-out expansion (Lincke 2000).
//!
//! A line costs its plies, and what its moves lose against the best ones. So the book goes deep where both sides
//! play well, and an opponent can leave it early only by paying for it.

use std::collections::{BTreeMap, HashSet};

use super::leaf::{LINES, Leaf};
use super::rule::RuleStep;
use crate::base::{Score, Shard, scramble};
use crate::book::{Book, BookError, Key, Node};
use crate::game::{Game, Position};
use crate::renju::{Opening, OpeningRule};

/// The cost of a ply.
const PLY: i64 = 1000;
/// The book's own side makes no mistakes, so a line in which both sides make some is seldom met.
const SECOND_SIDE_FACTOR: i64 = 4;

/// The shape that the book is to grow into.
#[derive(Clone)]
pub struct DropOut {
    /// For the first plies from a root: so many moves are scored and followed, whatever they lose.
    pub breadths: Vec<usize>,
    /// The loss, in discs or points, that costs as much as a ply.
    pub width: Option<f64>,
    /// Lines end after so many plies, and the likeliest come first, however short they are.
    pub plies: Option<usize>,
    pub shard: Shard,
    /// The first five moves are those that this rule lets be played, not the strongest.
    pub opening_rule: Option<OpeningRule>,
}

/// A position to grow from.
#[derive(Clone)]
pub struct Root {
    pub position: Position,
    /// Until the fifth move is played under an opening rule.
    pub opening: Option<Opening>,
}

/// How a position was reached.
#[derive(Clone, Copy)]
struct Path {
    plies: usize,
    /// In points, by the side to move at the root and by the other.
    losses: [i64; 2],
    /// That people would play its moves.
    chance: f64,
}

impl Path {
    const ROOT: Path = Path { plies: 0, losses: [0; 2], chance: 1.0 };

    /// After a move that loses so many points.
    fn after(mut self, loss: i32) -> Path {
        self.losses[self.plies % 2] += i64::from(loss.max(0));
        Path { plies: self.plies + 1, ..self }
    }
}

enum Candidate {
    Visit(Root, Path),
    Expand(Leaf),
}

/// The edge of a book, as far as it has been walked.
#[derive(Default)]
pub struct Frontier {
    /// Cheapest first.
    pub leaves: Vec<Leaf>,
    /// Positions whose best move may by now be outside the book.
    pub repairs: Vec<Leaf>,
    pub visited: HashSet<Key>,
    /// By cost, and then by order of arrival.
    queue: BTreeMap<(i64, usize), Candidate>,
    arrivals: usize,
}

impl Frontier {
    fn push(&mut self, cost: i64, candidate: Candidate) {
        self.arrivals += 1;
        self.queue.insert((cost, self.arrivals), candidate);
    }
}

impl DropOut {
    /// Walks the book from `roots`, cheapest line first, until it has found so many leaves.
    pub fn frontier(&self, book: &Book, roots: &[Root], count: usize) -> Result<Frontier, BookError> {
        // Every shard grows the first plies. They part where there are about four positions for each.
        let parting_ply = (4 * self.shard.count()).div_ceil(roots.len().max(1)).next_power_of_two().ilog2();
        let mut frontier = Frontier::default();
        for root in roots {
            frontier.push(0, Candidate::Visit(root.clone(), Path::ROOT));
        }
        while frontier.leaves.len() < count
            && let Some((_, candidate)) = frontier.queue.pop_first()
        {
            match candidate {
                Candidate::Expand(leaf) => frontier.leaves.push(leaf),
                Candidate::Visit(Root { position, opening }, path) => {
                    let key = Key::of(&position);
                    let is_ours = path.plies != parting_ply as usize || self.is_in_shard(&key);
                    let is_within_reach = self.plies.is_none_or(|plies| path.plies < plies);
                    if is_ours && is_within_reach && frontier.visited.insert(key) {
                        let node = book.node(&position)?;
                        match opening {
                            None => self.visit(&mut frontier, &node, path),
                            Some(opening) => {
                                let step = RuleStep::new(book, &node, &opening)?;
                                self.visit_under_rule(&mut frontier, &node, step, path);
                            }
                        }
                    }
                }
            }
        }
        Ok(frontier)
    }

    fn is_in_shard(&self, key: &Key) -> bool {
        let hash = key.0.iter().fold(0, |hash, &byte| scramble(hash ^ u64::from(byte)));
        self.shard.holds(hash as u32 as usize)
    }

    /// In points.
    fn width_in(&self, game: Game) -> i64 {
        let (usual, unit) = if game == Game::Othello { (1.0, 100.0) } else { (25.0, 1.0) };
        ((self.width.unwrap_or(usual) * unit) as i64).max(1)
    }

    fn cost(&self, game: Game, path: Path) -> i64 {
        if self.plies.is_some() {
            // The bits of a positive number rise with it, and are the same on every processor.
            return -(path.chance.to_bits() as i64);
        }
        let [first, second] = path.losses;
        let loss = first.max(second) + SECOND_SIDE_FACTOR * first.min(second);
        PLY * path.plies as i64 + PLY * loss / self.width_in(game)
    }

    /// How likely people are to play a move that loses so many points, against 1 for the best move.
    fn odds(&self, game: Game, loss: i32) -> f64 {
        let base = 1.0 + f64::from(loss.max(0)) / (4 * self.width_in(game)) as f64;
        1.0 / (base * base * base * base)
    }

    fn push_leaf(&self, frontier: &mut Frontier, node: &Node, path: Path, lines: usize) {
        let Some(leaf) = Leaf::new(node, lines) else { return };
        // Beyond the breadths, a position that is far from even needs less care.
        // A claimed five is no such lead, since it has yet to be checked.
        let value =
            node.entry.value.filter(|value| path.plies > self.breadths.len() && !value.score.is_decided());
        let lead = value.map_or(0, |value| i64::from(value.score.points().abs()));
        let cost = self.cost(node.game(), path) + PLY * lead / (2 * self.width_in(node.game()));
        frontier.push(cost, Candidate::Expand(leaf));
    }

    fn visit(&self, frontier: &mut Frontier, node: &Node, path: Path) {
        let breadth = self.breadths.get(path.plies).copied().unwrap_or(0);
        let is_settled =
            node.entry.value.is_some_and(|value| value.is_final()) && breadth == 0 && path.plies > 0;
        if is_settled || node.position.outcome().is_some() {
            return;
        }
        let Some(rest) = node.entry.rest else {
            return self.push_leaf(frontier, node, path, breadth.max(LINES));
        };

        let moves: Vec<_> =
            node.distinct_moves().filter_map(|child| Some((child.mv, child.value?.score))).collect();
        let best = moves.first().map_or(-Score::INFINITE, |&(_, score)| score);
        let odds = |loss: i32| self.odds(node.game(), loss);
        let all_odds =
            moves.iter().map(|&(_, score)| odds(best - score)).sum::<f64>() + odds(best - rest.ceiling);
        let after = |loss: i32| Path { chance: path.chance * odds(loss) / all_odds, ..path.after(loss) };
        if node.trusted().next().is_none() {
            frontier.repairs.extend(Leaf::new(node, LINES));
        } else if moves.len() < breadth {
            self.push_leaf(frontier, node, path, breadth - moves.len());
        } else if !rest.ceiling.is_loss() && !best.is_win() {
            self.push_leaf(frontier, node, after(best - rest.ceiling), LINES);
        }
        for (rank, (mv, score)) in moves.into_iter().enumerate() {
            let Ok(position) = node.position.after(mv) else { continue };
            let next = after(if rank < breadth { 0 } else { best - score });
            frontier
                .push(self.cost(node.game(), next), Candidate::Visit(Root { position, opening: None }, next));
        }
    }

    fn visit_under_rule(&self, frontier: &mut Frontier, node: &Node, step: RuleStep, path: Path) {
        if node.entry.rest.is_some() && node.trusted().next().is_none() {
            // In a position that is known to be lost, no move will ever be trusted.
            if !node.entry.value.is_some_and(|value| value.is_final()) {
                frontier.repairs.extend(Leaf::new(node, LINES));
            }
        } else if let Some((lines, loss)) = step.search
            && let Some(leaf) = Leaf::new(node, lines)
        {
            let path = if loss > 0 { path.after(loss) } else { path };
            frontier.push(self.cost(node.game(), path), Candidate::Expand(leaf));
        }
        for (mv, loss, opening) in step.moves {
            let Ok(position) = node.position.after(mv) else { continue };
            let next = path.after(loss);
            frontier.push(self.cost(node.game(), next), Candidate::Visit(Root { position, opening }, next));
        }
    }
}
