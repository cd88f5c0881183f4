//! The network's opinion of a position, with no search.

use super::engine::Engine;
use super::position::Position;
use crate::base::{Evaluation, Move, Outcome};
use crate::cpu::Backend;
use crate::engine::Assets;
use crate::renju::eval::Accumulator;
use crate::{game, othello, renju};

impl Engine {
    /// The static evaluation, for the side to move: the network's score, with no search. It is only an estimate,
    /// even where a win is one move away. A finished game has its true score.
    ///
    /// ```
    /// let engine = monoku::Engine::builder().build()?;
    /// assert!(engine.evaluate(&"f5 d6".parse()?).number().abs() < 4.0);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn evaluate(&self, position: &Position) -> Evaluation {
        match &position.0 {
            game::Position::Othello(position) => of_othello(position, &self.assets),
            game::Position::FiveInARow(position) => of_five_in_a_row(position, &self.assets),
        }
    }
}

fn of_othello(position: &othello::Position, assets: &Assets) -> Evaluation {
    if position.outcome().is_some() {
        return Evaluation::Discs(position.margin().into());
    }
    // The network has learnt only from positions in which the mover has a move.
    if let Ok(passed) = position.after(Move::Pass) {
        return -of_othello(&passed, assets);
    }
    let score = assets.othello(position.geometry().family()).evaluate(position);
    Evaluation::Discs(f64::from(score.points()) / f64::from(othello::DISC))
}

fn of_five_in_a_row(position: &renju::Position, assets: &Assets) -> Evaluation {
    match position.outcome() {
        Some(Outcome::Draw) => Evaluation::Points(0),
        Some(Outcome::Win(winner)) if winner == position.turn() => Evaluation::WinIn(0),
        Some(Outcome::Win(_)) => Evaluation::LossIn(0),
        None => {
            let board = renju::Board::new(position);
            Evaluation::of_points(
                Accumulator::new(assets.renju(), Backend::detect(), &board).evaluate(&board),
            )
        }
    }
}
