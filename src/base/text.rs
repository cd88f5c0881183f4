//! Reading moves from text, with the column of whatever is wrong.

use std::borrow::Cow;

use super::{IllegalMove, Move, Point};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
pub struct ParseError {
    /// Counted in characters, from 1.
    pub column: usize,
    pub cause: String,
}

impl ParseError {
    pub fn new(column: usize, cause: impl Into<String>) -> ParseError {
        ParseError { column, cause: cause.into() }
    }

    pub fn illegal(column: usize, mv: Move, cause: IllegalMove) -> ParseError {
        ParseError::new(column, format!("{mv} {cause}"))
    }
}

/// A user's text for an error message: quoted, short, and with no character that could break a line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 24;
    let shown: String = text.chars().take(LONGEST).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// The text with full-width and typographic characters made plain, one for one, so that columns stay right.
pub fn plain(text: &str) -> Cow<'_, str> {
    let narrow = |symbol| match symbol {
        '！'..='～' => char::from((symbol as u32 - 0xfee0) as u8),
        '‐'..='―' | '−' | 'ー' => '-',
        '・' | '·' | '。' => '.',
        '、' | '→' => ',',
        '●' => 'X',
        '○' => 'O',
        '\u{3000}' | '\u{a0}' | '\u{feff}' => ' ',
        other => other,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}

/// A cursor over one line of text.
#[derive(Clone)]
pub struct Scanner<'a> {
    rest: &'a str,
    column: usize,
    /// The last move number.
    number: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text, column: 1, number: 0 }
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
        self.peek().inspect(|next| {
            self.advance(next.len_utf8());
        })
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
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

    /// Skips what people put between moves: punctuation, move numbers, and a score at the end.
    fn skip_to_move(&mut self) {
        loop {
            let is_dash = |rest: &str| rest.starts_with('-') && !rest.starts_with("--");
            while self.peek().is_some_and(|next| next.is_whitespace() || ",.()[]/|>*".contains(next))
                || is_dash(self.rest)
            {
                self.take_char();
            }
            let short_rest = Some(self.rest).filter(|rest| rest.len() < 32);
            let score =
                short_rest.and_then(|rest| rest.trim_end_matches([' ', ')', ']']).split_once(['-', ':']));
            let is_count = |text: &str| text.trim() == "1/2" || text.trim().parse::<u8>().is_ok();
            if score.is_some_and(|(black, white)| is_count(black) && is_count(white)) {
                self.advance(self.rest.len());
            }
            let mut ahead = self.clone();
            let Ok(number) = ahead.take_while(|symbol| symbol.is_ascii_digit()).parse() else { return };
            // A number out of sequence may be a move that has lost its letter.
            let is_next =
                Some(number) == self.number.checked_add(1) || (self.column <= 4 && self.number == 0);
            if !ahead
                .take_char()
                .is_some_and(|next| ".):".contains(next) || (next.is_whitespace() && is_next))
            {
                return;
            }
            *self = Scanner { number, ..ahead };
        }
    }

    /// The next move and its column, or `None` at a `;` or the end of the text.
    pub fn next_move(&mut self) -> Result<Option<(usize, Move)>, ParseError> {
        self.skip_to_move();
        let start = self.clone();
        if matches!(self.peek(), None | Some(';')) {
            return Ok(None);
        }
        if ["pass", "pa", "ps", "--", "パス"].into_iter().any(|word| self.eat(word)) {
            return Ok(Some((start.column, Move::Pass)));
        }
        let letter = self.take_char().filter(char::is_ascii_alphabetic);
        let row = self.take_while(|c| c.is_ascii_digit()).parse::<u8>().ok().filter(|&row| row > 0);
        let (Some(letter), Some(row)) = (letter, row) else {
            return Err(start.expected("a move such as f5"));
        };
        let point = Point::new(letter.to_ascii_lowercase() as u8 - b'a', row - 1);
        Ok(Some((start.column, Move::Place(point))))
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
    pub fn one_move(&mut self) -> Result<Move, String> {
        let text = self.rest;
        match self.all_moves().as_deref() {
            Ok(&[mv]) => Ok(mv),
            _ => Err(format!("expected one move, found {}", excerpt(text))),
        }
    }
}

/// The first word of a line, and the rest without the spaces around it.
pub fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

impl TryFrom<String> for Move {
    type Error = String;

    fn try_from(text: String) -> Result<Move, String> {
        Scanner::new(&text).one_move()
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
