//! Positions as text: a list of moves, or the cells and the side to move with any moves after them.

use super::position::Position;
use crate::base::{Color, ParseError, Scanner};

const BLOCKED: char = '#';

fn disc_of(symbol: char) -> Option<Color> {
    match symbol {
        'X' | 'x' | '*' | 'B' | 'b' => Some(Color::Black),
        'O' | 'o' | 'W' | 'w' => Some(Color::White),
        _ => None,
    }
}

fn is_cell(symbol: char) -> bool {
    matches!(symbol, '-' | '.' | BLOCKED) || disc_of(symbol).is_some()
}

/// Whether the text opens with cells. No list of moves does: its second character is a digit.
pub fn starts_with_cells(text: &str) -> bool {
    text.chars().filter(|symbol| !symbol.is_whitespace()).take(4).filter(|&symbol| is_cell(symbol)).count()
        == 4
}

/// Reads a position. Anything after a `;`, such as the scores of an OBF line, is ignored.
pub fn parse_position(text: &str) -> Result<Position, ParseError> {
    let mut scanner = Scanner::new(text);
    let mut position = if starts_with_cells(text) { parse_board(&mut scanner)? } else { Position::START };
    while let Some((column, mv)) = scanner.next_move()? {
        position = position.after_implied_pass(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
    }
    Ok(position)
}

fn parse_board(scanner: &mut Scanner) -> Result<Position, ParseError> {
    // The side to move looks like a cell, so read them all and then count.
    let mut symbols = Vec::new();
    loop {
        scanner.skip_space();
        let column = scanner.column();
        let starts_move = scanner.rest().chars().nth(1).is_some_and(|next| next.is_ascii_digit());
        match scanner.peek() {
            _ if scanner.eat("black") => symbols.push((column, 'X')),
            _ if scanner.eat("white") => symbols.push((column, 'O')),
            Some(BLOCKED) => return Err(ParseError::new(column, "blocked squares are not supported")),
            Some(symbol) if is_cell(symbol) && !starts_move => {
                scanner.take_char();
                symbols.push((column, symbol));
            }
            _ => break,
        }
    }
    match symbols.len() {
        65 => {}
        64 => return Err(scanner.expected("the side to move (X or O) after 64 cells")),
        17 | 37 | 101 => return Err(ParseError::new(symbols[0].0, "only the 8x8 board is supported")),
        found @ ..64 => return Err(scanner.expected(&format!("a cell (X, O or -) after {found} of the 64"))),
        _ => return Err(ParseError::new(symbols[65].0, "more than 64 cells and the side to move")),
    }
    let (column, side) = symbols[64];
    let turn = disc_of(side).ok_or_else(|| ParseError::new(column, "the side to move must be X or O"))?;
    Ok(Position::from_cells(&std::array::from_fn(|index| disc_of(symbols[index].1)), turn))
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "---------------------------OX------XO---------------------------";

    #[test]
    fn every_spelling_gives_the_same_position() {
        let expected = parse_position("f5 d6 c3 d3 c4 b3").unwrap();
        let spaced: String =
            START.replace('X', "*").replace('-', ".").chars().flat_map(|c| [c, ' ']).collect();
        for text in [
            "F5d6C3d3C4B3".to_string(),
            format!("{START} X f5d6c3d3c4b3; A1:+2;"),
            format!("{START}Xf5d6c3d3c4b3"),
            format!("{spaced} black f5,d6,c3,d3,c4,b3"),
        ] {
            assert_eq!(parse_position(&text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_move_in_column_b_is_not_a_black_disc() {
        let board = format!("XO{} B", "-".repeat(62)).replacen("XO--", "--OX", 1);
        assert!(parse_position(&format!("{board} b1")).unwrap().outcome().is_some());
    }

    #[test]
    fn a_forced_pass_may_be_written_or_left_out() {
        let opening = "d3 c3 b3 b2 f5 a3 a1 c1";
        assert!(parse_position(opening).unwrap().must_pass());
        let written = parse_position(&format!("{opening} pass e3")).unwrap();
        assert_eq!(parse_position(&format!("{opening} e3")), Ok(written));
    }

    #[test]
    fn errors_name_the_column_and_cause() {
        for (text, column, cause) in [
            ("f5 f5".to_string(), 4, "f5 is already occupied"),
            ("f5a1".to_string(), 3, "a1 flips no disc"),
            ("f5 i1".to_string(), 4, "off the board"),
            ("f5 pass".to_string(), 4, "while there is a move"),
            (START.to_string(), 65, "side to move"),
            (format!("{START} -"), 66, "side to move"),
            (format!("{START}- X"), 67, "more than 64"),
            (START.replacen('O', "?", 1), 28, "after 27 of the 64"),
            ("-----OX--XO----- X".to_string(), 1, "8x8"),
        ] {
            let error = parse_position(&text).unwrap_err();
            assert!(error.column == column && error.cause.contains(cause), "{text}: {error}");
        }
    }
}
