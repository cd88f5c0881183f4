//! The solver's last squares: no table and no move list.
//!
//! `odd` is the union of the quadrants that have an odd number of empty squares. Moves there come first,
//! since they tend to win the last move of their region.

use std::hint::select_unpredictable;

use crate::othello::bitboard::{Bitboard, Square};
use crate::othello::board::Board;
use crate::othello::kind::BoardKind;
use crate::othello::score::Discs;

/// Below every margin: no move has been tried.
const NO_MOVE: Discs = Discs::new(Discs::MIN.count() - 1);

pub struct LastSolver<K> {
    pub kind: K,
    pub nodes: u64,
}

#[inline(always)]
pub fn odd_quadrants<K: BoardKind>(kind: K, board: Board<K::Bitboard>) -> K::Bitboard {
    let mut odd = K::Bitboard::EMPTY;
    for quadrant in kind.masks().quadrants {
        let is_odd = (kind.empty(board) & quadrant).count() % 2 == 1;
        odd = odd | select_unpredictable(is_odd, quadrant, Bitboard::EMPTY);
    }
    odd
}

/// Takes the next square to try out of `moves`.
#[inline(always)]
fn take_next<K: BoardKind>(kind: K, moves: &mut K::Bitboard, odd: K::Bitboard) -> Square {
    let pool = select_unpredictable((*moves & odd).any(), *moves & odd, *moves);
    let corners = pool & kind.masks().corners;
    let square = select_unpredictable(corners.any(), corners, pool).first();
    *moves = *moves ^ Bitboard::of(square);
    square
}

impl<K: BoardKind> LastSolver<K> {
    /// A bound on the margin of `board`, whose legal moves are `moves`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        board: Board<K::Bitboard>,
        moves: K::Bitboard,
        alpha: Discs,
        odd: K::Bitboard,
    ) -> Discs {
        self.kind.enter(
            #[inline(always)]
            move || self.solve_node(board, moves, alpha, odd),
        )
    }

    #[inline(always)]
    fn solve_node(
        &mut self,
        board: Board<K::Bitboard>,
        mut moves: K::Bitboard,
        alpha: Discs,
        odd: K::Bitboard,
    ) -> Discs {
        self.nodes += 1;
        if moves.is_empty() {
            return match self.kind.moves(board.passed()) {
                replies if replies.is_empty() => self.kind.final_margin(board),
                replies => -self.solve(board.passed(), replies, -alpha - 1, odd),
            };
        }
        if let Some(ceiling) = self.kind.stability_cutoff(board, alpha) {
            return ceiling;
        }
        let four_follow = self.kind.empties(board) == 5;
        let mut best = NO_MOVE;
        while moves.any() && best <= alpha {
            let square = take_next(self.kind, &mut moves, odd);
            let child = self.kind.play(board, square);
            let odd = odd ^ self.kind.quadrant(square);
            let reply = if four_follow {
                self.last_four(child, -alpha - 1, odd)
            } else {
                self.solve(child, self.kind.moves(child), -alpha - 1, odd)
            };
            best = best.max(-reply);
        }
        best
    }

    #[inline(always)]
    fn last_four(&mut self, board: Board<K::Bitboard>, alpha: Discs, odd: K::Bitboard) -> Discs {
        if let Some(ceiling) = self.kind.stability_cutoff(board, alpha) {
            self.nodes += 1;
            return ceiling;
        }
        self.kind.enter(
            #[inline(always)]
            move || self.by_trial::<4>(board, alpha, odd),
        )
    }

    /// With three or four squares left, trying each is quicker than generating the moves.
    #[inline(always)]
    fn by_trial<const EMPTIES: u32>(
        &mut self,
        board: Board<K::Bitboard>,
        alpha: Discs,
        odd: K::Bitboard,
    ) -> Discs {
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |solver, board, alpha| {
                let mut best = NO_MOVE;
                let mut candidates = solver.kind.empty(board) & board.opponent.dilated();
                while candidates.any() && best <= alpha {
                    let square = take_next(solver.kind, &mut candidates, odd);
                    let flips = solver.kind.flips(board, square);
                    if flips.any() {
                        let child = board.after(square, flips);
                        let reply = if EMPTIES == 4 {
                            solver.by_trial::<3>(child, -alpha - 1, odd ^ solver.kind.quadrant(square))
                        } else {
                            solver.last_two(child, -alpha - 1)
                        };
                        best = best.max(-reply);
                    }
                }
                best
            },
        )
    }

    #[inline(always)]
    fn last_two(&mut self, board: Board<K::Bitboard>, alpha: Discs) -> Discs {
        let empty = self.kind.empty(board);
        let (first, second) = (empty.first(), empty.without_first().first());
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |solver, board, alpha| {
                let mut best = NO_MOVE;
                for (square, last) in [(first, second), (second, first)] {
                    let flips = solver.kind.flips(board, square);
                    if flips.any() {
                        best = best.max(-last_one(solver.kind, board.opponent ^ flips, last));
                        if best > alpha {
                            break;
                        }
                    }
                }
                best
            },
        )
    }

    /// Runs `try_moves` for the mover and, if it finds no move, for the opponent.
    #[inline(always)]
    fn with_pass(
        &mut self,
        board: Board<K::Bitboard>,
        alpha: Discs,
        try_moves: impl Fn(&mut Self, Board<K::Bitboard>, Discs) -> Discs,
    ) -> Discs {
        self.nodes += 1;
        match try_moves(self, board, alpha) {
            NO_MOVE => match try_moves(self, board.passed(), -alpha - 1) {
                NO_MOVE => self.kind.final_margin(board),
                score => -score,
            },
            score => score,
        }
    }
}

/// The final margin of the mover, who owns `player`, when only `square` is empty.
#[inline(always)]
fn last_one<K: BoardKind>(kind: K, player: K::Bitboard, square: Square) -> Discs {
    let lead = 2 * player.count() - (kind.squares() - 1);
    let opponent = kind.masks().playable ^ player ^ Bitboard::of(square);
    let (won, lost) = (kind.last_flip_count(player, square), kind.last_flip_count(opponent, square));
    let after_pass = select_unpredictable(lost > 0, lead - 2 * lost - 1, lead + lead.signum());
    Discs::new(select_unpredictable(won > 0, lead + 2 * won + 1, after_pass))
}
