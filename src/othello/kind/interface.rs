//! What the search asks of a board.

use crate::cpu::Cpu;
use crate::othello::bitboard::{Bitboard, Square};
use crate::othello::board::Board;
use crate::othello::eval::network::Network;
use crate::othello::eval::patterns::Inputs;
use crate::othello::masks::Masks;
use crate::othello::score::Discs;
use crate::othello::stability;

pub trait BoardKind: Cpu {
    type Bitboard: Bitboard;

    fn masks(&self) -> &Masks<Self::Bitboard>;

    /// The squares where the side to move may play.
    fn moves(self, board: Board<Self::Bitboard>) -> Self::Bitboard;

    /// The discs that a move on the empty `square` turns; none if it is illegal.
    fn flips(self, board: Board<Self::Bitboard>, square: Square) -> Self::Bitboard;

    /// The network's raw output.
    fn infer(self, network: &Network, inputs: &Inputs) -> i32;

    /// How many discs the owner of `player` turns on `square`, the last empty one.
    #[inline(always)]
    fn last_flip_count(self, player: Self::Bitboard, square: Square) -> i32 {
        let opponent = self.masks().playable ^ player ^ Bitboard::of(square);
        self.flips(Board { player, opponent }, square).count()
    }

    /// Some of the opponent's discs that can never be turned.
    #[inline(always)]
    fn stable_opponent_discs(self, board: Board<Self::Bitboard>) -> Self::Bitboard {
        stability::stable_among_walls(self.masks(), board)
    }

    #[inline(always)]
    fn play(self, board: Board<Self::Bitboard>, square: Square) -> Board<Self::Bitboard> {
        board.after(square, self.flips(board, square))
    }

    #[inline(always)]
    fn empty(self, board: Board<Self::Bitboard>) -> Self::Bitboard {
        self.masks().playable & !(board.player | board.opponent)
    }

    #[inline(always)]
    fn empties(self, board: Board<Self::Bitboard>) -> i32 {
        self.empty(board).count()
    }

    /// The margin of a wipe-out.
    #[inline(always)]
    fn squares(self) -> i32 {
        self.masks().squares
    }

    #[inline(always)]
    fn final_margin(self, board: Board<Self::Bitboard>) -> Discs {
        Discs::new(board.final_margin(self.empties(board)))
    }

    /// A margin that the mover cannot beat, if the opponent's stable discs hold it to `alpha` or less.
    #[inline(always)]
    fn stability_cutoff(self, board: Board<Self::Bitboard>, alpha: Discs) -> Option<Discs> {
        // The count is worth making only if it could cut with some of the opponent's discs still loose.
        let spare_discs = board.opponent.count() - (self.squares() - alpha.count()) / 2;
        let empties = self.empties(board);
        if spare_discs < 4 + 3 * empties / 4 || alpha.count() < 2 * empties - 12 {
            return None;
        }
        let ceiling = Discs::new(self.squares() - 2 * self.stable_opponent_discs(board).count());
        (ceiling <= alpha).then_some(ceiling)
    }
}
