//! A network, and the processor's kernels that run it.

use super::network::Evaluator;
use crate::cpu::Backend;

/// What a search evaluates positions with.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub evaluator: &'a Evaluator,
    pub backend: Backend,
}

#[cfg(test)]
impl Player<'_> {
    pub fn built_in() -> Self {
        Player { evaluator: Evaluator::built_in(), backend: Backend::detect() }
    }
}
