//! Positions as text: a list of moves, or the cells and the side to move with any moves after them.

use super::geometry::{Geometry, SIZES};
use super::position::{BLOCKED, Position};
use crate::base::{Color, Move, ParseError, Point, Scanner};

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

/// Skips the `BO[8` of a board that was cut out of a GGF game.
fn skip_size(scanner: &mut Scanner) {
    scanner.skip_space();
    if scanner.eat("bo[") || scanner.eat("[") {
        scanner.take_while(|symbol| symbol.is_ascii_digit());
    }
}

pub fn is_only_cells(text: &str) -> bool {
    text.chars().all(|symbol| symbol.is_whitespace() || is_cell(symbol))
}

/// Whether the text opens with cells. No list of moves does: it has a digit sooner.
pub fn starts_with_cells(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    skip_size(&mut scanner);
    scanner
        .rest()
        .chars()
        .filter(|symbol| !symbol.is_whitespace())
        .take(4)
        .filter(|&symbol| is_cell(symbol))
        .count()
        == 4
}

/// Reads a position. Anything after a `;`, such as the scores of an OBF line, is ignored. Moves alone
/// are played on `geometry`; cells give a board of their own.
pub fn parse_position(text: &str, geometry: Geometry) -> Result<Position, ParseError> {
    let mut scanner = Scanner::new(text);
    let mut position =
        if starts_with_cells(text) { parse_board(&mut scanner)? } else { Position::start(geometry) };
    while let Some((column, mv)) = scanner.next_move()? {
        position = position.after_implied_pass(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
    }
    Ok(position)
}

/// The cells and the side to move.
pub fn parse_board(scanner: &mut Scanner) -> Result<Position, ParseError> {
    skip_size(scanner);
    // The side to move looks like a cell, so read them all and then count.
    let mut symbols = Vec::new();
    loop {
        scanner.skip_space();
        let column = scanner.column();
        let starts_move = scanner.rest().chars().nth(1).is_some_and(|next| next.is_ascii_digit());
        match scanner.peek() {
            _ if scanner.eat("black") => symbols.push((column, 'X')),
            _ if scanner.eat("white") => symbols.push((column, 'O')),
            _ if scanner.eat("to move") || scanner.eat("to play") => break,
            Some(symbol) if is_cell(symbol) && !starts_move => {
                scanner.take_char();
                symbols.push((column, symbol));
            }
            _ => break,
        }
    }
    // The nearest size is taken to be the one meant, counting the cells after any stray symbol too.
    let is_whole = SIZES.iter().any(|size| usize::from(*size).pow(2) + 1 == symbols.len());
    let later = scanner.rest().chars().take_while(|symbol| !symbol.is_ascii_digit());
    let later_cells = if is_whole {
        // A remark may follow, whose letters are no cells.
        later.filter(|&symbol| "-XO".contains(symbol)).count()
    } else {
        later.take_while(|&symbol| symbol != ';').filter(|&symbol| is_cell(symbol)).count()
    };
    let meant = symbols.len() + later_cells;
    let distance = |size: &u8| (usize::from(*size).pow(2) + 1).abs_diff(meant);
    let open = SIZES.into_iter().min_by_key(distance).and_then(Geometry::open).unwrap_or(Geometry::PLAIN);
    let (cells, found) = (open.squares() as usize, symbols.len());
    let board = |turn| {
        let cells = || Point::all(open.size()).zip(symbols.iter().map(|&(_, symbol)| symbol));
        let geometry = open.without(cells().filter(|&(_, symbol)| symbol == BLOCKED).map(|(point, _)| point));
        Position::from_discs(
            geometry,
            cells().filter_map(|(point, symbol)| Some((point, disc_of(symbol)?))),
            turn,
        )
    };
    // A last symbol that stands apart is the side to move, after a cell too few.
    let gap_before = |index: usize| symbols[index].0 - symbols[index - 1].0;
    if found == cells
        && gap_before(cells - 1) == gap_before(1)
        && let Some(position) = with_the_side_that_can_play(Color::BOTH.map(board), scanner.clone())
    {
        return Ok(position);
    }
    if found != cells + 1 {
        return Err(match symbols.get(cells + 1) {
            Some(&(column, _)) => {
                ParseError::new(column, format!("more than {cells} cells and the side to move"))
            }
            None if found == cells => {
                scanner.expected(&format!("the side to move (X or O) after {cells} cells"))
            }
            None => scanner.expected(&format!("a cell (X, O, - or #) after {found} of the {cells}")),
        });
    }
    let (column, side) = symbols[cells];
    let turn = disc_of(side).ok_or_else(|| ParseError::new(column, "the side to move must be X or O"))?;
    Ok(board(turn))
}

/// Of a board with Black to move and with White, the one from which the moves at `scanner` are legal. If both
/// are, the number of discs decides.
fn with_the_side_that_can_play(boards: [Position; 2], mut scanner: Scanner) -> Option<Position> {
    let moves: Vec<Move> = std::iter::from_fn(|| Some(scanner.next_move().ok()??.1)).collect();
    let first = *moves.first()?;
    let can_play = |board: &Position| {
        board.after(first).is_ok()
            && moves.iter().try_fold(*board, |position, &mv| position.after_implied_pass(mv)).is_ok()
    };
    let discs = boards[0].geometry().squares() as usize - boards[0].empties() as usize;
    [boards[discs % 2], boards[1 - discs % 2]].into_iter().find(can_play)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_position(text: &str) -> Result<Position, ParseError> {
        super::parse_position(text, Geometry::PLAIN)
    }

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
            format!("[8 {START} *] 1. F5 d6 2. C3 d3 3. C4 b3"),
            format!("{spaced} black f5,d6,c3,d3,c4,b3"),
        ] {
            assert_eq!(parse_position(&text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn the_cells_give_the_size_and_the_blocks() {
        let mut rng = fastrand::Rng::with_seed(38);
        for _ in 0..300 {
            let position = crate::othello::model::scattered_position(&mut rng);
            assert_eq!(parse_position(&position.to_string()), Ok(position));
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
            ("-#---OX--XO----- X b1".to_string(), 20, "b1 is blocked"),
        ] {
            let error = parse_position(&text).unwrap_err();
            assert!(error.column == column && error.cause.contains(cause), "{text}: {error}");
        }
    }
}
