//! The evaluation: a small quantised network over patterns of discs, made by `monoku train`.

pub mod network;
pub mod patterns;
pub mod shapes;
pub mod spread;
mod weights;

pub use weights::Weights;

use super::board::Board;
use super::field::Field;
use super::set::{Set, Square};
use crate::base::tunable;
use network::{ACTIVATION_BITS, Network, OUTPUT_DISCS, WEIGHT_BITS};
use patterns::Patterns;

/// Midgame scores are in hundredths of a disc.
pub const DISC: i32 = 100;
/// The network is trained on no position with fewer empty squares; a search that would reach one solves.
pub const FEWEST_EMPTIES: i32 = 5;

tunable! {
    /// A yardstick for the networks. Above 0, the evaluation only counts: each move is worth so many discs.
    COUNTED_MOBILITY = 0, 1;
}

/// A board with what the midgame search needs to know of it.
#[derive(Clone, Copy)]
pub struct Node<S> {
    pub patterns: Patterns,
    pub board: Board<S>,
    pub moves: S,
    /// The expected final margin for the side to move; exact if the game is over.
    pub estimate: i32,
}

impl Network {
    #[inline(always)]
    pub fn node<F: Field>(&self, field: F, board: Board<F::Set>) -> Node<F::Set> {
        self.judge(field, board, field.moves(board), field.terrain().reader.read(board))
    }

    #[inline(always)]
    pub fn child<F: Field>(&self, field: F, parent: &Node<F::Set>, square: Square) -> Node<F::Set> {
        let flips = field.flips(parent.board, square);
        let board = parent.board.after(square, flips);
        self.judge(
            field,
            board,
            field.moves(board),
            field.terrain().reader.after(parent.patterns, square, flips),
        )
    }

    /// The node after a pass; none if the game is over.
    #[inline(always)]
    pub fn passed<F: Field>(&self, field: F, parent: &Node<F::Set>) -> Option<Node<F::Set>> {
        let board = parent.board.passed();
        let moves = field.moves(board);
        if moves.is_empty() {
            return None;
        }
        Some(self.judge(field, board, moves, field.terrain().reader.passed(parent.patterns)))
    }

    /// `moves` and `patterns` must be those of `board`.
    #[inline(always)]
    pub fn judge<F: Field>(
        &self,
        field: F,
        board: Board<F::Set>,
        moves: F::Set,
        patterns: Patterns,
    ) -> Node<F::Set> {
        let estimate = field.enter(
            #[inline(always)]
            || self.estimate(field, board, moves, &patterns),
        );
        Node { patterns, board, moves, estimate }
    }

    #[inline(always)]
    fn estimate<F: Field>(&self, field: F, board: Board<F::Set>, moves: F::Set, patterns: &Patterns) -> i32 {
        let mobility = [moves.count(), field.moves(board.passed()).count()];
        if mobility == [0, 0] {
            return field.final_margin(board) * DISC;
        }
        let estimate = if *COUNTED_MOBILITY > 0 {
            (board.final_margin(0) + *COUNTED_MOBILITY * (mobility[0] - mobility[1])) * DISC / 4
        } else {
            let output =
                field.infer(self, &field.terrain().reader.inputs(*patterns, field.empties(board), mobility));
            ((i64::from(output) * i64::from(OUTPUT_DISCS * DISC)) >> (ACTIVATION_BITS + WEIGHT_BITS)) as i32
        };
        // Only a finished game scores the full margin.
        let largest = (field.squares() - 1) * DISC;
        estimate.min(largest).max(-largest)
    }
}

#[cfg(test)]
mod tests {
    use super::patterns::Inputs;
    use super::*;
    use crate::base::Symmetry;
    use crate::cpu::{Backend, Portable, with_token};
    use crate::othello::{Evaluator, Family, model};

    /// Weights over their whole range, so that sums overflow.
    fn noise(rng: &mut fastrand::Rng) -> Network {
        let mut network = Network::zeroed();
        network.rows.iter_mut().for_each(|row| row.0.fill_with(|| rng.i8(..)));
        for head in network.heads.iter_mut() {
            let shift = rng.u32(..16);
            head.weights.as_flattened_mut().fill_with(|| rng.i16(..) >> shift);
            head.bias = rng.i32(..);
        }
        network
    }

    #[test]
    fn every_backend_gives_the_same_output_for_any_weights() {
        let mut rng = fastrand::Rng::with_seed(22);
        for network in [&noise(&mut rng), &Weights::built_in(Family::Plain).network] {
            for _ in 0..3000 {
                let inputs = Inputs::of(&model::scattered_position(&mut rng));
                let fastest = with_token!(Backend::detect(), |kernel| network.output(kernel, &inputs));
                assert_eq!(fastest, network.output(Portable, &inputs));
            }
        }
    }

    #[test]
    fn turning_the_board_keeps_its_estimate() {
        let mut rng = fastrand::Rng::with_seed(23);
        for _ in 0..500 {
            let position = model::scattered_position(&mut rng);
            let evaluator = Evaluator::built_in(position.geometry().family());
            assert_eq!(
                evaluator.estimate(&position.transformed(Symmetry::QUARTER_TURN)),
                evaluator.estimate(&position)
            );
        }
    }
}
