//! A file of openings, as `--openings` names it.

use std::io::{self, Read};

use super::line::OpeningLine;
use crate::arena::plan::MatchPlan;
use crate::base::{LineReader, LineTooLong, Move, ParseError, Point, Scanner, plain};
use crate::game::{Game, GameState, Position, SpeltOut, Variant};
use crate::{othello, renju};

/// Those of the smallest Othello board.
const MIN_CELLS: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum OpeningsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0}: {LineTooLong}")]
    TooLong(usize),
    #[error("line {0}, {1}")]
    Opening(usize, ParseError),
    #[error("has more than {} lines", MatchPlan::MAX_GAMES)]
    TooMany,
    #[error("holds no opening")]
    Empty,
}

/// One opening to a line: moves, Gomocup's offsets from the centre, or a board with any moves after it.
pub fn parse_openings(source: impl Read, variant: Variant) -> Result<Vec<OpeningLine>, OpeningsError> {
    let mut reader = LineReader::of_file(source);
    let mut list = Vec::new();
    for number in 1.. {
        let Some(line) = reader.read_line()? else { break };
        if number > MatchPlan::MAX_GAMES {
            return Err(OpeningsError::TooMany);
        }
        let line = line.map_err(|_| OpeningsError::TooLong(number))?;
        // A spreadsheet may quote each cell, and saves an empty row as its separators.
        let line = plain(&line).replace('"', " ");
        let text = without_comment(&line);
        if text.contains(|symbol: char| !symbol.is_whitespace() && !",;".contains(symbol)) {
            list.push(parse_opening(text, variant).map_err(|cause| OpeningsError::Opening(number, cause))?);
        }
    }
    if list.is_empty() { Err(OpeningsError::Empty) } else { Ok(list) }
}

/// `%` and `#` start a comment, but among a board's cells `#` is a blocked square.
fn without_comment(line: &str) -> &str {
    let indent = line.len() - line.trim_start().len();
    let word = line[indent..].split([' ', '\t', ';']).next().unwrap_or("");
    // A rule of dashes or hashes has no disc.
    let is_board =
        word.len() >= MIN_CELLS && othello::is_only_cells(word) && word.contains(char::is_alphabetic);
    let board_end = if is_board { indent + word.len() } else { 0 };
    match line[board_end..].find(['#', '%']) {
        Some(offset) => &line[..board_end + offset],
        None => line,
    }
}

fn parse_opening(text: &str, variant: Variant) -> Result<OpeningLine, ParseError> {
    if let Some(spelt) = SpeltOut::for_variant(text, variant) {
        return parse_opening(&spelt.text, variant).map_err(|error| spelt.placed(error));
    }
    let is_othello = variant.game() == Game::Othello;
    let has_cells = is_othello && othello::starts_with_cells(text);
    let has_offsets = !is_othello && !text.contains(char::is_alphabetic);
    let mut scanner = Scanner::new(text);
    let mut game = match variant.rule() {
        None if has_cells => read_board(&mut scanner, variant)?,
        Some(rule) if renju::starts_with_setup(text) => {
            play_out(&renju::parse_setup(&mut scanner, rule, variant.size())?)?
        }
        _ => GameState::new(variant.start()),
    };

    loop {
        let next =
            if has_offsets { next_offset(&mut scanner, variant.size())? } else { scanner.next_move()? };
        let Some((column, mv)) = next else { break };
        if mv != Move::Pass {
            game.pass_if_forced();
        } else if !is_othello {
            return Err(ParseError::new(column, "an opening cannot have a pass, which Gomocup cannot send"));
        }
        game.play(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
    }
    if game.is_over() {
        return Err(ParseError::new(scanner.column(), "the game is over already"));
    }
    // After a board, the moves behind a semicolon are OBF's answers.
    if !has_cells {
        check_no_move_is_left(scanner)?;
    }
    let board = if *game.start() == variant.start() { String::new() } else { game.start().to_string() };
    Ok(OpeningLine { board, moves: game.moves().to_vec() })
}

fn read_board(scanner: &mut Scanner, variant: Variant) -> Result<GameState, ParseError> {
    let start = Position::Othello(othello::parse_board(scanner)?);
    if start.variant() != variant {
        return Err(ParseError::new(1, "these cells are not the board of this match"));
    }
    Ok(GameState::new(start))
}

/// A game that lays out the stones in turn, since Gomocup tells the colours by the order of play.
fn play_out(setup: &renju::Position) -> Result<GameState, ParseError> {
    let mut game = GameState::new(Variant::of_five_in_a_row(setup).start());
    let mut stones: Vec<_> = setup.stones().collect();
    loop {
        let turn = game.turn();
        let is_playable = |&(point, color): &_| color == turn && game.play(Move::Place(point)).is_ok();
        let Some(played) = stones.iter().position(is_playable) else { break };
        stones.remove(played);
    }
    if !stones.is_empty() || game.turn() != setup.turn() {
        return Err(ParseError::new(1, "these stones cannot be played in turn; give the opening as moves"));
    }
    Ok(game)
}

/// Words may follow a semicolon, but a move there would be lost.
fn check_no_move_is_left(mut scanner: Scanner) -> Result<(), ParseError> {
    scanner.take_while(|symbol| symbol == ';' || symbol.is_whitespace());
    match scanner.clone().take_move() {
        Some(Move::Place(_)) => Err(ParseError::new(scanner.column(), "a move cannot follow a semicolon")),
        _ => Ok(()),
    }
}

fn next_offset(scanner: &mut Scanner, size: u8) -> Result<Option<(usize, Move)>, ParseError> {
    scanner.take_while(is_offset_separator);
    if scanner.peek().is_none() {
        return Ok(None);
    }
    let column = scanner.column();
    let x = read_coordinate(scanner, size)?;
    let y = read_coordinate(scanner, size)?;
    Ok(Some((column, Move::Place(Point::new(x, y)))))
}

fn is_offset_separator(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ',' || symbol == ';'
}

fn read_coordinate(scanner: &mut Scanner, size: u8) -> Result<u8, ParseError> {
    scanner.take_while(is_offset_separator);
    let start = scanner.clone();
    let offset = scanner.take_while(|symbol| !is_offset_separator(symbol)).parse::<i8>().ok();
    match offset.and_then(|offset| (size / 2).checked_add_signed(offset)) {
        Some(coordinate) if coordinate < size => Ok(coordinate),
        _ => Err(start.expected(&format!("an offset that stays on the {size}x{size} board"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Openings;
    use crate::game::Blocks;

    const AFTER_F5: &str = "---------------------------OX------XXX-------------------------- O";

    fn parse_on(variant: Variant, text: &str) -> Result<Vec<String>, String> {
        let list = parse_openings(text.as_bytes(), variant).map_err(|error| error.to_string())?;
        Ok(list.iter().map(OpeningLine::to_string).collect())
    }

    fn parse(game: Game, text: &str) -> Result<Vec<String>, String> {
        parse_on(Variant::usual(game), text)
    }

    #[test]
    fn offsets_move_lists_and_stones_read_alike() {
        let text = "\u{feff}# Some ways\r\n0,0, 1,-1, -7,7\r\n\r\n\"H8 i7\",\"a15\" % the same\n,,\r1. h8 ｉ７ 2. a15\r\
                    black: h8; white: i7; moves: a15\rblack: a15 h8; white: i7";
        assert_eq!(parse(Game::RENJU, text).unwrap(), ["h8i7a15"; 5]);
        assert_eq!(parse(Game::Othello, "d3c3b3b2f5a3a1c1e3").unwrap(), ["d3c3b3b2f5a3a1c1passe3"]);
    }

    #[test]
    fn a_board_may_have_moves_answers_or_a_comment_after_it() {
        let text = format!("####################\n{AFTER_F5}; D6:+0;\n{AFTER_F5} d6 # Perpendicular");
        assert_eq!(parse(Game::Othello, &text).unwrap(), [AFTER_F5.to_string(), format!("{AFTER_F5}d6")]);

        let corners = Blocks::Listed(vec![Point::new(0, 0), Point::new(7, 7)]);
        let blocked = Variant::usual(Game::Othello).with_blocks(&corners).unwrap();
        let board = format!("#{}# O", &AFTER_F5[1..63]);
        assert_eq!(parse_on(blocked, &format!("{board} # two corners")).unwrap(), [board.as_str()]);
        assert!(parse(Game::Othello, &board).unwrap_err().contains("not the board"));
    }

    #[test]
    fn a_list_keeps_the_identity_that_saved_matches_have_for_it() {
        let list = parse_openings(&b"f5d6c3\nf5f6e6"[..], Variant::usual(Game::Othello)).unwrap();
        assert_eq!(Openings::listed(list, None).identity(), "2 listed, hash 6a334add01489d77");
    }

    #[test]
    fn errors_give_the_line_and_column() {
        for (game, text, error) in [
            (Game::RENJU, "0,0\n0,0, 8,0", "line 2, column 6: expected an offset"),
            (Game::RENJU, "0,0, 1", "line 1, column 7: expected an offset"),
            (Game::RENJU, "0,0, 0,0", "line 1, column 6: h8 is already occupied"),
            (Game::RENJU, "h8 pass", "line 1, column 4: an opening cannot have a pass"),
            (Game::RENJU, "black: h8 h9; turn: white", "line 1, column 1: these stones cannot be played"),
            (Game::Othello, "d3c3b3d2e1d6d7e3f4", "line 1, column 19: the game is over"),
            (Game::Othello, "f5;d6", "line 1, column 4: a move cannot follow"),
            (Game::Othello, "\n", "holds no opening"),
        ] {
            assert!(parse(game, text).unwrap_err().starts_with(error), "{text}");
        }
    }
}
