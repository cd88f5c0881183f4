//! A network, and the processor's kernels that run it.

use super::network::Evaluator;
use crate::cpu::Backend;

/// What a search evaluates positions with.
#[derive(Clone, Copy)]
pub struct Nnue<'a> {
    pub evaluator: &'a Evaluator,
    pub backend: Backend,
}

#[cfg(test)]
impl Nnue<'_> {
    pub fn built_in() -> Self {
        Nnue { evaluator: Evaluator::built_in(), backend: Backend::detect() }
    }
}
