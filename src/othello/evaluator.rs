//! Weights made ready for searching.

use std::sync::OnceLock;

use super::eval::Weights;
use super::eval::network::Network;
use super::geometry::Family;
use super::kind::with_kind;
use super::node::Node;
use super::position::Position;
use super::probcut::Probes;
use crate::base::Score;
use crate::cpu::Backend;

pub struct Evaluator {
    pub(super) network: Network,
    pub(super) probes: Box<Probes>,
}

impl Evaluator {
    pub fn new(weights: Weights) -> Evaluator {
        Evaluator { probes: Probes::new(&weights), network: weights.network }
    }

    /// Unpacked at the first call.
    pub fn built_in(family: Family) -> &'static Evaluator {
        static BUILT_IN: [OnceLock<Evaluator>; Family::ALL.len()] = [const { OnceLock::new() }; _];
        BUILT_IN[family as usize].get_or_init(|| Evaluator::new(Weights::built_in(family)))
    }

    /// The static evaluation of `position`, which must be of these weights' family.
    pub fn evaluate(&self, position: &Position) -> Score {
        with_kind!(Backend::PORTABLE, position.geometry(), |kind| {
            Node::new(kind, &self.network, position.board()).static_eval
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Symmetry;
    use crate::cpu::{Backend, Portable, with_widest_token};
    use crate::othello::eval::network::Architecture;
    use crate::othello::eval::patterns::Inputs;
    use crate::othello::kernel::Kernel;
    use crate::othello::model;

    /// Weights over their whole range, so that sums overflow.
    fn noise(rng: &mut fastrand::Rng, mirrored: bool) -> Network {
        let mut network = Network::zeroed(Architecture { stages: 2, mirrored });
        network
            .rows
            .iter_mut()
            .flat_map(|rows| rows.iter_mut())
            .for_each(|row| row.0.fill_with(|| rng.i8(..)));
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
        for network in
            [&noise(&mut rng, false), &noise(&mut rng, true), &Weights::built_in(Family::Plain).network]
        {
            for _ in 0..3000 {
                let inputs = Inputs::of(&model::scattered_position(&mut rng));
                for backend in Backend::available() {
                    let output = with_widest_token!(backend, |kernel| kernel.output(network, &inputs));
                    assert_eq!(output, Portable.output(network, &inputs));
                }
            }
        }
    }

    #[test]
    fn turning_or_reflecting_the_board_keeps_its_evaluation() {
        let mut rng = fastrand::Rng::with_seed(23);
        for _ in 0..500 {
            let position = model::scattered_position(&mut rng);
            let evaluator = Evaluator::built_in(position.geometry().family());
            for symmetry in Symmetry::ALL {
                assert_eq!(
                    evaluator.evaluate(&position.transformed(symmetry)),
                    evaluator.evaluate(&position)
                );
            }
        }
    }
}
