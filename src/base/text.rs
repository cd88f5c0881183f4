//! Reading moves from text, with the column of whatever is wrong.

use std::borrow::Cow;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use super::moves::{IllegalMove, Move};
use super::point::Point;

/// What may stand between moves, besides spaces and a dash.
const PUNCTUATION: &str = ",.()[]/|>*";
/// The longest first, since moves need no space between them.
const PASSES: [&str; 5] = ["pass", "pa", "ps", "--", "パス"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one move, found {0}")]
pub struct NotOneMove(String);

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
pub struct ParseError {
    /// Counted in characters, from 1.
    pub column: usize,
    /// Such as `f5 is already occupied`.
    pub cause: String,
}

impl ParseError {
    pub(crate) fn new(column: usize, cause: impl Into<String>) -> ParseError {
        ParseError { column, cause: cause.into() }
    }

    pub(crate) fn illegal(column: usize, mv: Move, cause: IllegalMove) -> ParseError {
        ParseError::new(column, format!("{mv} {cause}"))
    }
}

/// A user's text for an error message: quoted, short, and with no character that could break a line.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    let shown: String = text.chars().take(MAX_CHARS).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("{shown:?}{ellipsis}")
}

fn plain_char(symbol: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match symbol {
        '！'..='～' => char::from((symbol as u32 - FULL_WIDTH_OFFSET) as u8),
        '‐'..='―' | '−' | 'ー' => '-',
        '・' | '·' | '。' | '…' | '•' => '.',
        '、' | '→' => ',',
        '【' | '「' => '[',
        '】' | '」' => ']',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '●' => 'X',
        '○' => 'O',
        '\u{3000}' | '\u{a0}' => ' ',
        // Characters that do not show: joiners, direction marks, a soft hyphen and a byte-order mark.
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{ad}' | '\u{feff}' => ' ',
        other => other,
    }
}

/// The text with full-width and typographic characters made plain, one for one, so that columns stay right.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(plain_char).collect() }
}

/// A cursor over one line of text.
#[derive(Clone)]
pub struct Scanner<'a> {
    rest: &'a str,
    column: usize,
    /// The last move number.
    number: usize,
    has_taken_a_move: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text, column: 1, number: 0, has_taken_a_move: false }
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// An error at the cursor that names what should have stood there.
    pub fn expected(&self, what: &str) -> ParseError {
        let found = self.rest.split_whitespace().next().map_or("the end of the text".into(), excerpt);
        ParseError::new(self.column, format!("expected {what}, found {found}"))
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.column += taken.chars().count();
        taken
    }

    pub fn take_char(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.advance(next.len_utf8());
        Some(next)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|symbol| !wanted(symbol)).unwrap_or(self.rest.len());
        self.advance(length)
    }

    pub fn skip_space(&mut self) {
        self.take_while(char::is_whitespace);
    }

    /// Consumes `word` if the text goes on with it, in any case.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if found {
            self.advance(word.len());
        }
        found
    }

    fn skip_punctuation(&mut self) {
        while let Some(next) = self.peek() {
            // Two dashes are a pass.
            let is_dash = next == '-' && !self.rest.starts_with("--");
            if !(next.is_whitespace() || PUNCTUATION.contains(next) || is_dash) {
                return;
            }
            self.take_char();
        }
    }

    /// Whether all that is left is a score such as `34-30` or `1/2-1/2`.
    fn is_at_final_score(&self) -> bool {
        const MAX_SCORE_BYTES: usize = 31;
        if self.rest.len() > MAX_SCORE_BYTES {
            return false;
        }
        let score = self.rest.trim_end_matches([' ', ')', ']']);
        let Some((black, white)) = score.split_once(['-', ':']) else { return false };
        let is_count = |text: &str| text.trim() == "1/2" || text.trim().parse::<u8>().is_ok();
        is_count(black) && is_count(white)
    }

    /// Skips a move number, if one is next.
    fn eat_move_number(&mut self) -> bool {
        const LAST_COLUMN_OF_A_FIRST_NUMBER: usize = 4;
        let mut ahead = self.clone();
        let digits = ahead.take_while(|symbol| symbol.is_ascii_digit());
        let Ok(number) = digits.parse::<usize>() else { return false };
        let is_in_sequence = match self.number {
            0 => !self.has_taken_a_move && (number == 1 || self.column <= LAST_COLUMN_OF_A_FIRST_NUMBER),
            last => last.checked_add(1) == Some(number),
        };
        let is_move_number = match ahead.take_char() {
            Some('.' | ')' | ':') => true,
            // A bare number out of sequence may be a move that has lost its letter.
            Some(next) => next.is_whitespace() && is_in_sequence,
            None => false,
        };
        if is_move_number {
            *self = Scanner { number, ..ahead };
        }
        is_move_number
    }

    /// Skips what people put between moves: punctuation, move numbers, and a score at the end. Returns how
    /// many numbers there were.
    fn skip_to_move(&mut self) -> usize {
        let mut numbers = 0;
        loop {
            self.skip_punctuation();
            if self.is_at_final_score() {
                self.advance(self.rest.len());
            }
            if !self.eat_move_number() {
                return numbers;
            }
            numbers += 1;
        }
    }

    /// The move that stands right at the cursor. Without one the cursor stays.
    pub fn take_move(&mut self) -> Option<Move> {
        if PASSES.into_iter().any(|word| self.eat(word)) {
            return Some(Move::Pass);
        }
        let mut ahead = self.clone();
        let letter = ahead.take_char().filter(char::is_ascii_alphabetic)?;
        let row: u8 = ahead.take_while(|symbol| symbol.is_ascii_digit()).parse().ok()?;
        let x = letter.to_ascii_lowercase() as u8 - b'a';
        let y = row.checked_sub(1)?;
        *self = Scanner { has_taken_a_move: true, ..ahead };
        Some(Move::Place(Point::new(x, y)))
    }

    /// The next move and its column, or `None` at a `;` or the end of the text.
    pub fn next_move(&mut self) -> Result<Option<(usize, Move)>, ParseError> {
        let start = self.clone();
        let numbers = self.skip_to_move();
        if matches!(self.peek(), None | Some(';')) {
            // A board drawn in dots and digits must not pass for a game with no moves.
            let has_only_numbers = numbers > 1 && !self.has_taken_a_move;
            return if has_only_numbers { Err(start.expected("a move such as f5")) } else { Ok(None) };
        }
        let column = self.column;
        match self.take_move() {
            Some(mv) => Ok(Some((column, mv))),
            None => Err(self.expected("a move such as f5")),
        }
    }

    /// Fails unless only spaces are left.
    pub fn finish(&mut self) -> Result<(), ParseError> {
        self.skip_space();
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// The moves that make up the whole remaining text.
    pub fn all_moves(&mut self) -> Result<Vec<Move>, ParseError> {
        let mut moves = Vec::new();
        while let Some((_, mv)) = self.next_move()? {
            moves.push(mv);
        }
        self.finish().map(|()| moves)
    }

    /// The one move that is the whole remaining text.
    pub fn one_move(&mut self) -> Result<Move, NotOneMove> {
        let text = self.rest;
        match self.all_moves().as_deref() {
            Ok(&[mv]) => Ok(mv),
            _ => Err(NotOneMove(excerpt(text))),
        }
    }
}

/// The first word of a line, and the rest without the spaces around it.
pub fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    match line.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim_start()),
        None => (line, ""),
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Move, ParseError> {
        // Most texts are this simple, and a scanner would take longer than playing the move.
        if let &[letter @ b'a'..=b'z', digit @ b'1'..=b'9'] = text.as_bytes() {
            return Ok(Move::Place(Point::new(letter - b'a', digit - b'1')));
        }
        Scanner::new(&plain(text)).one_move().map_err(|error| ParseError::new(1, error.to_string()))
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Move, D::Error> {
        Scanner::new(&String::deserialize(deserializer)?).one_move().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        Scanner::new(text).all_moves().unwrap().iter().map(Move::to_string).collect()
    }

    #[test]
    fn moves_read_in_any_case_and_spacing() {
        assert_eq!(names("F5d6 , I10PAa1 Pass p5"), ["f5", "d6", "i10", "pass", "a1", "pass", "p5"]);
    }

    #[test]
    fn numbers_punctuation_and_a_final_score_are_skipped() {
        for text in [
            "1. F5 f4 2. -- g4 51-13",
            "(f5,f4) (pa,g4)",
            "1 f5 2 f4 3 ps 4) g4 1/2-1/2",
            "ｆ５・Ｆ４→パス\u{3000}g4",
            "f5-f4 pass/g4",
        ] {
            assert_eq!(names(&plain(text)), ["f5", "f4", "pass", "g4"], "{text}");
        }
        assert_eq!(Scanner::new("h8 h9 10 i9").all_moves().unwrap_err().column, 7);
        assert_eq!(names(&format!("{}. f5 2. d6", usize::MAX)), ["f5", "d6"]);
    }

    #[test]
    fn errors_give_the_column_in_characters() {
        for (text, column) in [("f5 6d", 4), ("f0", 1), ("f5\u{3000}é5", 4), ("a999", 1), ("f5;", 3)] {
            assert_eq!(Scanner::new(text).all_moves().unwrap_err().column, column, "{text}");
        }
    }

    #[test]
    fn an_excerpt_stays_on_one_short_line() {
        assert_eq!(excerpt("a\r\nb"), r#""a\r\nb""#);
        assert!(excerpt(&"x".repeat(1000)).len() < 40);
    }
}
