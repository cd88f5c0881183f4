//! Other engines' Othello books. Their scores are kept as their claims, never as proofs.

mod board;
pub mod edax;
pub mod egaroucid;
