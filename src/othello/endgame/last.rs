//! The solver's last five squares: no table and no move list.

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

/// The squares to try first, by three tests of falling weight. No empty square touches those that pass the
/// first, so they win the last move of their region. The second keeps a corner from the opponent.
#[inline(always)]
fn preferred<K: BoardKind>(kind: K, empty: K::Bitboard) -> [K::Bitboard; 3] {
    [!empty.neighbours(), !(empty & kind.masks().corners).neighbours(), kind.masks().edges]
}

/// Takes the next square to try out of `squares`.
#[inline(always)]
fn take_next<B: Bitboard>(squares: &mut B, preferred: [B; 3]) -> Square {
    let mut pool = *squares;
    for better in preferred {
        pool = select_unpredictable((pool & better).any(), pool & better, pool);
    }
    let square = pool.first();
    *squares = *squares ^ Bitboard::of(square);
    square
}

/// `squares` without the one at `place`, in the same order.
#[inline(always)]
fn without<const N: usize, const REST: usize>(squares: &[Square; N], place: usize) -> [Square; REST] {
    std::array::from_fn(|index| squares[index + usize::from(index >= place)])
}

impl<K: BoardKind> LastSolver<K> {
    /// A bound on the margin of `board`, whose legal moves are `moves`.
    #[inline(always)]
    pub fn solve(&mut self, board: Board<K::Bitboard>, moves: K::Bitboard, alpha: Discs) -> Discs {
        self.kind.enter(
            #[inline(always)]
            move || self.solve_node(board, moves, alpha),
        )
    }

    #[inline(always)]
    fn solve_node(&mut self, board: Board<K::Bitboard>, mut moves: K::Bitboard, alpha: Discs) -> Discs {
        self.nodes += 1;
        if moves.is_empty() {
            return match self.kind.moves(board.passed()) {
                replies if replies.is_empty() => self.kind.final_margin(board),
                replies => -self.solve(board.passed(), replies, -alpha - 1),
            };
        }
        if let Some(ceiling) = self.kind.stability_cutoff(board, alpha) {
            return ceiling;
        }
        let four_follow = self.kind.empties(board) == 5;
        let preferred = preferred(self.kind, self.kind.empty(board));
        let mut best = NO_MOVE;
        while moves.any() && best <= alpha {
            let square = take_next(&mut moves, preferred);
            let child = self.kind.play(board, square);
            let reply = if four_follow {
                self.last_four(child, -alpha - 1)
            } else {
                self.solve(child, self.kind.moves(child), -alpha - 1)
            };
            best = best.max(-reply);
        }
        best
    }

    /// The squares are put in order once, and handed down.
    #[inline(always)]
    fn last_four(&mut self, board: Board<K::Bitboard>, alpha: Discs) -> Discs {
        let kind = self.kind;
        if let Some(ceiling) = kind.stability_cutoff(board, alpha) {
            self.nodes += 1;
            return ceiling;
        }
        let mut empty = kind.empty(board);
        let preferred = preferred(kind, empty);
        let [first, second] = [take_next(&mut empty, preferred), take_next(&mut empty, preferred)];
        let squares = [first, second, take_next(&mut empty, preferred), empty.first()];
        self.by_trial(
            board,
            alpha,
            &squares,
            #[inline(always)]
            |solver, child, alpha, played| solver.last_three(child, alpha, without(&squares, played)),
        )
    }

    #[inline(always)]
    fn last_three(&mut self, board: Board<K::Bitboard>, alpha: Discs, squares: [Square; 3]) -> Discs {
        self.by_trial(
            board,
            alpha,
            &squares,
            #[inline(always)]
            |solver, child, alpha, played| solver.last_two(child, alpha, without(&squares, played)),
        )
    }

    /// Trying every square is quicker here than generating the moves. Their flips are found together, since
    /// none waits for another. `solve_child` also gets the place of the square that was played.
    #[inline(always)]
    fn by_trial<const N: usize>(
        &mut self,
        board: Board<K::Bitboard>,
        alpha: Discs,
        squares: &[Square; N],
        solve_child: impl Fn(&mut Self, Board<K::Bitboard>, Discs, usize) -> Discs,
    ) -> Discs {
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |solver, board, alpha| {
                let (mut flips, mut legal) = ([K::Bitboard::EMPTY; 4], 0u32);
                for (place, &square) in squares.iter().enumerate() {
                    flips[place] = solver.kind.flips(board, square);
                    legal |= u32::from(flips[place].any()) << place;
                }
                let mut best = NO_MOVE;
                while legal != 0 && best <= alpha {
                    let place = (legal.trailing_zeros() as usize).min(N - 1);
                    legal &= legal - 1;
                    let child = board.after(squares[place], flips[place]);
                    best = best.max(-solve_child(solver, child, -alpha - 1, place));
                }
                best
            },
        )
    }

    #[inline(always)]
    fn last_two(&mut self, board: Board<K::Bitboard>, alpha: Discs, [first, second]: [Square; 2]) -> Discs {
        let kind = self.kind;
        self.with_pass(
            board,
            alpha,
            #[inline(always)]
            |_, board, alpha| {
                let (first_flips, second_flips) = (kind.flips(board, first), kind.flips(board, second));
                let mut best = NO_MOVE;
                if first_flips.any() {
                    best = -last_one(kind, board.opponent ^ first_flips, second, -alpha - 1);
                }
                if second_flips.any() && best <= alpha {
                    best = best.max(-last_one(kind, board.opponent ^ second_flips, first, -alpha - 1));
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

/// A bound on the final margin of the mover, who owns `player`, when only `square` is empty.
#[inline(always)]
fn last_one<K: BoardKind>(kind: K, player: K::Bitboard, square: Square, alpha: Discs) -> Discs {
    let lead = 2 * player.count() - (kind.squares() - 1);
    let won = kind.last_flip_count(player, square);
    // With no move, this is still a ceiling, and the opponent's move matters only if it is too high.
    let with_the_square = Discs::new(lead + 2 * won + 1);
    if won > 0 || with_the_square <= alpha {
        return with_the_square;
    }
    let lost = kind.last_flip_count(kind.masks().playable ^ player ^ Bitboard::of(square), square);
    Discs::new(select_unpredictable(lost > 0, lead - 2 * lost - 1, lead + lead.signum()))
}
