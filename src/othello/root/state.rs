//! The root's moves, and what is known of each.

use crate::base::{Move, Score};
use crate::othello::bitboard::{Bitboard, Square};
use crate::othello::board::Board;
use crate::othello::kind::BoardKind;
use crate::othello::node::Node;
use crate::othello::ordering::Candidate;
use crate::othello::score::Discs;
use crate::othello::selectivity::Selectivity;
use crate::othello::worker::Worker;
use crate::search::{Control, Depth};

/// No iteration starts once this percentage of a move's time has gone.
const LAST_START_PERCENT: u32 = 55;

/// What the solver is to find, once the end is in reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveMode {
    /// The best move that the limits allow: the outcome is proven first, then the margin.
    Play,
    /// The exact margin by the quickest way.
    Exact,
    /// Win, draw or loss.
    Outcome,
}

/// Bounds on a margin.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub lower: Discs,
    pub upper: Discs,
}

impl Bounds {
    /// The nearest score that is within them.
    pub fn clamp(self, score: Score) -> Score {
        score.clamp(self.lower.to_score(), self.upper.to_score())
    }
}

pub struct RootMove<B> {
    pub mv: Move,
    pub child: Node<B>,
    /// The best guess; reliable only for the moves that are reported.
    pub score: Score,
    /// Set while `score` is the result of a solve.
    pub selectivity: Option<Selectivity>,
    pub proven: Bounds,
    /// What the solves at the current level of selectivity have found.
    pub likely: Bounds,
    /// Perfect replies, once the margin is exact.
    pub continuation: Vec<Move>,
}

impl<B: Bitboard> RootMove<B> {
    /// For other threads to search. None for a pass, which is never one of several moves.
    pub fn candidate(&self) -> Option<Candidate<B>> {
        let mut candidate = Candidate::new(B::square(self.mv.point()?), self.child.board, self.child.moves);
        candidate.set_static_eval(self.child.static_eval);
        Some(candidate)
    }
}

pub struct Root<'a, K: BoardKind> {
    pub worker: Worker<'a, K>,
    pub control: &'a Control,
    pub node: Node<K::Bitboard>,
    /// Best first at all times, so that a stop anywhere leaves an answer.
    pub moves: Vec<RootMove<K::Bitboard>>,
    /// How many of the best moves get a score of their own.
    pub lines: usize,
    pub mode: SolveMode,
    pub empties: i32,
    /// Of the last midgame iteration that finished.
    pub depth: Depth,
}

pub fn play<K: BoardKind>(kind: K, board: Board<K::Bitboard>, mv: Move) -> Board<K::Bitboard> {
    match mv {
        Move::Place(point) => kind.play(board, K::Bitboard::square(point)),
        Move::Pass => board.passed(),
    }
}

impl<'a, K: BoardKind> Root<'a, K> {
    /// With `moves` in the order of their static evaluations; none if there is no move.
    pub fn new(
        mut worker: Worker<'a, K>,
        control: &'a Control,
        board: Board<K::Bitboard>,
        moves: Vec<Move>,
        lines: usize,
        mode: SolveMode,
    ) -> Option<Self> {
        if moves.is_empty() {
            return None;
        }
        let (kind, network) = (worker.kind, worker.network);
        let wipe_out = Discs::new(kind.squares());
        let unknown = Bounds { lower: -wipe_out, upper: wipe_out };
        let mut root_moves = Vec::with_capacity(moves.len());
        for mv in moves {
            let child = kind.enter(
                #[inline(always)]
                || Node::new(kind, network, play(kind, board, mv)),
            );
            root_moves.push(RootMove {
                mv,
                child,
                score: -child.static_eval,
                selectivity: None,
                proven: unknown,
                likely: unknown,
                continuation: Vec::new(),
            });
        }
        root_moves.sort_by_key(|root_move| -root_move.score);

        worker.counter.count(root_moves.len() as u64);
        Some(Root {
            worker,
            control,
            node: Node::new(kind, network, board),
            lines: lines.clamp(1, root_moves.len()),
            moves: root_moves,
            mode,
            empties: kind.empties(board),
            depth: Depth::PLY,
        })
    }

    pub fn has_time_to_go_on(&self) -> bool {
        self.control.has_time(LAST_START_PERCENT)
    }

    /// The place of the move on `square`.
    pub fn index_of(&self, square: Square) -> usize {
        let mv = Move::Place(K::Bitboard::point(square));
        self.moves.iter().position(|root_move| root_move.mv == mv).expect("a split returns one of its moves")
    }

    /// Moves the move at `index` up to the place of `line`.
    pub fn promote(&mut self, index: usize, line: usize) {
        self.moves[line..=index].rotate_right(1);
    }

    /// Bounds on the score of `line`: at least its own move's, and at most that of any move from there on.
    pub fn line_bounds(&self, line: usize, bounds: impl Fn(&RootMove<K::Bitboard>) -> Bounds) -> Bounds {
        let lower = bounds(&self.moves[line]).lower;
        let upper = self.moves[line..].iter().map(|later| bounds(later).upper).fold(lower, Discs::max);
        Bounds { lower, upper }
    }
}
