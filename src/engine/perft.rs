//! Counting lines of play.

use crate::cpu::Backend;
use crate::game::Position;
use crate::othello::{self, PerftMethod};
use crate::search::threads;

/// Counts on the current thread pool.
pub fn count_lines(backend: Backend, position: &Position, depth: u32, method: PerftMethod) -> u128 {
    match position {
        Position::Othello(board) => othello::perft(backend, board, depth, method),
        Position::FiveInARow(_) => walk(position, depth),
    }
}

fn walk(position: &Position, depth: u32) -> u128 {
    let moves = if depth == 0 { Vec::new() } else { position.legal_moves() };
    if depth == 1 || moves.is_empty() {
        return moves.len().max(1) as u128;
    }
    threads::map(&moves, |&mv| position.after(mv).map_or(0, |child| walk(&child, depth - 1))).iter().sum()
}
