//! GTP's read-only questions about a position, including GoGui's `gogui-rules_*`.

use super::error::{Answer, CommandError};
use super::wire::{column_name, vertex_name};
use crate::base::{Color, Move, Outcome, Point};
use crate::game::{Fouls, Game, Position};
use crate::othello::BLOCKED;

/// GoGui's sign for a point that is not part of the board. At a `#` it would lose its place in the row.
const GOGUI_BLOCKED: &str = "?";

/// The name as one capitalised word.
pub fn game_id(game: Game) -> String {
    game.name().split('-').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

fn row(position: &Position, y: u8) -> String {
    let symbol = |x| position.symbol(Point::new(x, y)).to_string();
    (0..position.variant().size()).map(symbol).collect::<Vec<_>>().join(" ")
}

/// Highest row first and with no headings, since GoGui would read a column O as a stone.
pub fn gogui_board(position: &Position) -> String {
    let rows: Vec<String> = (0..position.variant().size()).rev().map(|y| row(position, y)).collect();
    rows.join("\n").replace(BLOCKED, GOGUI_BLOCKED)
}

/// The board the way its players draw it: row 1 on top in Othello, at the bottom otherwise.
pub fn diagram(position: &Position) -> String {
    let size = position.variant().size();
    let mut rows: Vec<String> = (0..size).map(|y| format!("{:>2} {}", y + 1, row(position, y))).collect();
    if position.variant().game() != Game::Othello {
        rows.reverse();
    }
    let heading = (0..size).map(column_name).collect::<Vec<_>>().join(" ");
    let state = match position.outcome() {
        Some(_) => final_result(position),
        None => format!("{} to move", position.turn()),
    };
    format!("\n   {heading}\n{}\n{state}", rows.join("\n"))
}

pub fn final_score(position: &Position) -> Answer {
    let margin = match position {
        Position::Othello(position) => position.black_margin().abs(),
        Position::FiveInARow(_) => 1,
    };
    match position.outcome() {
        Some(Outcome::Win(Color::Black)) => Ok(format!("B+{margin}")),
        Some(Outcome::Win(Color::White)) => Ok(format!("W+{margin}")),
        Some(Outcome::Draw) => Ok("0".into()),
        None => Err(CommandError::CannotScore),
    }
}

pub fn final_result(position: &Position) -> String {
    match (position.outcome(), position) {
        (Some(Outcome::Win(color)), Position::Othello(position)) => {
            format!("{color} wins by {}", position.black_margin().abs())
        }
        (Some(Outcome::Win(color)), _) => format!("{color} wins"),
        (Some(Outcome::Draw), _) => "draw".into(),
        (None, _) => "the game is not over".into(),
    }
}

pub fn fouls(position: &Position) -> String {
    let fouls = Fouls::of(position).map(|answer| answer.fouls).unwrap_or_default();
    let lines =
        fouls.iter().map(|foul| format!("{} {}", vertex_name(Move::Place(foul.point)), foul.reason.name()));
    lines.collect::<Vec<_>>().join("\n")
}
