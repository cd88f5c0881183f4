//! Lines that set up a position: Othello's cells, or `black: h8; white: h9`.

use crate::base::{Color, Scanner, plain};
use crate::game::{Game, Position, Variant};
use crate::record::error::RecordError;
use crate::record::hints::Hints;
use crate::{othello, renju};

/// Titles such as "Bob wins" begin like cells, but do not go on so.
fn is_board(line: &str) -> bool {
    const MAX_CELLS_IN_A_TITLE: usize = 12;
    let cells = line.chars().filter(|symbol| "-.*#XOxo".contains(*symbol)).count();
    let has_discs = line.contains(['X', 'O', 'x', 'o', 'B', 'W', 'b', 'w']);
    let is_long =
        cells > MAX_CELLS_IN_A_TITLE || (othello::is_only_cells(line) && line.len() > MAX_CELLS_IN_A_TITLE);
    othello::starts_with_cells(line) && has_discs && is_long
}

/// `Black: Tanaka` is a heading, and `Black: h8` a move.
fn is_set_up(line: &str) -> bool {
    if !renju::starts_with_setup(line) {
        return false;
    }
    let fewest_stones = if line.contains(';') { 1 } else { 2 };
    line.split(';').filter_map(|part| part.split_once(':')).any(|(label, value)| {
        let gives_turn =
            label.trim().eq_ignore_ascii_case("turn") && Color::from_name(value.trim()).is_some();
        let stones = Scanner::new(value).all_moves().map_or(0, |stones| stones.len());
        gives_turn || stones >= fewest_stones
    })
}

pub fn is_position(line: &str) -> bool {
    let line = plain(line);
    is_board(&line) || is_set_up(&line)
}

/// The position that `line` starts with, and how many characters it takes.
pub fn parse_position(line: &str, hints: &Hints) -> Result<(Position, usize), RecordError> {
    let line = plain(line);
    let usual = match hints.preferred {
        _ if othello::starts_with_cells(&line) => Variant::usual(Game::Othello),
        Some(preferred) if preferred.rule().is_some() => preferred,
        _ => Variant::usual(Game::RENJU),
    };
    let variant = hints.variants(&[usual.game()], &[usual.size().into()])?[0];
    let mut scanner = Scanner::new(&line);
    let position = match variant.rule() {
        None => Position::Othello(othello::parse_board(&mut scanner)?),
        Some(rule) => Position::FiveInARow(renju::parse_setup(&mut scanner, rule, variant.size())?),
    };
    Ok((position, scanner.column() - 1))
}
