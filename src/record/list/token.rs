//! The tokens of a list of moves. Every character but spaces and punctuation ends up in one.

use std::ops::Range;

use crate::base::{Move, Scanner, plain};
use crate::record::ending::Ending;

/// What may stand between moves, besides spaces, brackets and a single dash.
const PUNCTUATION: &str = ",.;/|>*+=\"'}";
const TIME_UNITS: [&str; 5] = ["ms", "sec", "s", "秒", "%"];
/// They name the mover, or a choice of colour in an opening.
pub const COLORS: [&str; 5] = ["black", "white", "黒", "黑", "白"];
const SWAPS: [&str; 4] = ["swap", "swap2", "stay", "交换"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Move(Move),
    /// `--`: a pass, a filler beside a swap, or a dash.
    Dashes,
    /// A number with `.` or `)` after it.
    MoveNumber(usize),
    Number(usize),
    /// `34-30` or `1-0`.
    Score,
    /// What cannot be a move even with a slip in it: a time, an evaluation, `!?`.
    Annotation,
    /// What stood in braces or brackets, or after a comment sign.
    Remark,
    Word,
    Colon,
    /// A bracket that encloses no remark.
    Open,
    Close,
    /// A `{` inside another.
    NestedBrace,
    Unknown,
}

pub struct Token<'a> {
    pub kind: Kind,
    /// In plain characters.
    pub text: &'a str,
    /// Counted in characters, from 0.
    pub span: Range<usize>,
}

impl Token<'_> {
    pub fn is_among(&self, known: &[&str]) -> bool {
        known.iter().any(|known| self.text.eq_ignore_ascii_case(known))
    }

    pub fn is_move(&self) -> bool {
        matches!(self.kind, Kind::Move(_))
    }

    pub fn is_point(&self) -> bool {
        matches!(self.kind, Kind::Move(Move::Place(_)))
    }

    /// A word of an opening: a swap or a colour.
    pub fn is_choice(&self) -> bool {
        self.kind == Kind::Word && (self.is_among(&COLORS) || self.is_among(&SWAPS))
    }

    /// Any other word.
    pub fn is_free_word(&self) -> bool {
        self.kind == Kind::Word && !self.is_choice()
    }

    /// Too long to be a move with a slip in it, and with no digit.
    pub fn is_real_word(&self) -> bool {
        let is_long = self.text.chars().count() > 2 || self.text.contains(is_east_asian);
        self.kind == Kind::Word && is_long && !self.text.contains(is_digit)
    }

    /// `Round1` or `2nd`.
    pub fn is_counting_word(&self) -> bool {
        let stem = self.text.trim_end_matches(is_digit);
        let is_name = stem.len() > 3 && stem.starts_with(char::is_uppercase) && !stem.contains(is_digit);
        self.kind == Kind::Word
            && (is_name || ["st", "nd", "rd", "th"].contains(&self.text.trim_start_matches(is_digit)))
    }

    /// Letters and digits that make no move, such as `4f`.
    pub fn is_damaged_move(&self) -> bool {
        self.kind == Kind::Word && self.text.contains(is_digit) && !self.is_counting_word()
    }
}

/// What the lines before mean for this one.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// Numbered moves in brackets are a variation, as in PGN.
    pub has_variations: bool,
    /// A `{` is still open.
    pub is_in_braces: bool,
}

/// Chinese, Japanese and Korean need no space before a move, and their words may be one character long.
fn is_east_asian(symbol: char) -> bool {
    symbol >= '\u{2e80}' && symbol.is_alphabetic()
}

fn is_in_word(symbol: char) -> bool {
    symbol.is_alphanumeric() && !is_east_asian(symbol)
}

fn is_digit(symbol: char) -> bool {
    symbol.is_ascii_digit()
}

/// The text up to the bracket that closes the one that `text` starts with.
fn bracket_content(text: &str) -> Option<&str> {
    let mut depth = 0usize;
    for (index, symbol) in text.char_indices() {
        match symbol {
            '(' | '[' => depth += 1,
            ')' | ']' if depth == 1 => return Some(&text[1..index]),
            ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A score with a colon must add up, or it is a time.
fn is_score(text: &str) -> bool {
    let adds_up = |(black, white): (&str, &str)| {
        let total = [black, white].map(|count| count.trim().parse::<u32>().unwrap_or(0)).iter().sum();
        matches!(total, 60..=64) || (total == 1 && text.len() == "1:0".len())
    };
    Ending::of_score(text).is_some() && text.split_once(':').is_none_or(adds_up)
}

/// `line` must be in plain characters.
pub fn tokens<'a>(line: &'a str, context: &mut Context) -> Vec<Token<'a>> {
    Lexer::run(line, context, 0)
}

/// The tokens in a piece of a line, within which nothing is a remark.
fn inner_tokens(text: &str) -> Vec<Token<'_>> {
    Lexer::run(text, &mut Context::default(), usize::MAX)
}

/// Whether `text` has moves, and outside brackets no words but an opening's choices.
fn reads_as_play(text: &str) -> bool {
    let (tokens, mut depth) = (inner_tokens(text), 0usize);
    for token in &tokens {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ if depth == 0 && token.is_free_word() => return false,
            _ => {}
        }
    }
    tokens.iter().any(Token::is_move)
}

/// Whether `text` names a point anywhere, even in a remark.
pub fn has_point(text: &str) -> bool {
    inner_tokens(&plain(text).replace('{', " ")).iter().any(Token::is_point)
}

struct Lexer<'a> {
    scanner: Scanner<'a>,
    /// At the start of the token that is being read.
    start: Scanner<'a>,
    context: Context,
    tokens: Vec<Token<'a>>,
    /// Brackets before this column are not searched for remarks again, which keeps the time linear.
    searched_to: usize,
}

impl<'a> Lexer<'a> {
    fn run(text: &'a str, context: &mut Context, searched_to: usize) -> Vec<Token<'a>> {
        let scanner = Scanner::new(text);
        let mut lexer =
            Lexer { start: scanner.clone(), scanner, context: *context, tokens: Vec::new(), searched_to };
        while let Some(next) = lexer.scanner.peek() {
            lexer.start = lexer.scanner.clone();
            lexer.token(next);
        }
        *context = lexer.context;
        lexer.tokens
    }

    fn token(&mut self, next: char) {
        let rest = self.scanner.rest();
        let is_attached = self.tokens.last().is_some_and(|token| token.span.end == self.place());
        match next {
            _ if self.context.is_in_braces => self.braced_remark(),
            '{' => self.context.is_in_braces = self.scanner.eat("{"),
            '(' | '[' => self.bracket(),
            ')' | ']' => self.push_char(Kind::Close),
            ':' => self.push_char(Kind::Colon),
            '+' | '-' | '$' if !is_attached && rest[1..].starts_with(is_digit) => {
                self.scanner.take_char();
                self.take_joined_digits();
                self.push(Kind::Annotation);
            }
            '!' | '?' if next == '!' || is_attached => {
                self.scanner.take_while(|symbol| symbol == '!' || symbol == '?');
                self.push(Kind::Annotation);
            }
            '#' | '%' => self.comment_sign(next, is_attached),
            '/' if rest.starts_with("//") && !is_attached => self.comment_sign(next, is_attached),
            ';' if self.context.has_variations => self.comment_sign(next, is_attached),
            '-' => {
                if self.scanner.take_while(|symbol| symbol == '-') == "--" {
                    self.push(Kind::Dashes);
                }
            }
            '0'..='9' | '½' => {
                let kind = self.number();
                self.push(kind);
            }
            _ if next.is_whitespace() || PUNCTUATION.contains(next) => drop(self.scanner.take_char()),
            _ if next.is_alphanumeric() => self.moves_or_word(),
            _ => self.push_char(Kind::Unknown),
        }
    }

    fn place(&self) -> usize {
        self.scanner.column() - 1
    }

    /// Makes a token of all that has been taken since the last one.
    fn push(&mut self, kind: Kind) {
        let start = std::mem::replace(&mut self.start, self.scanner.clone());
        let text = &start.rest()[..start.rest().len() - self.scanner.rest().len()];
        self.tokens.push(Token { kind, text: text.trim(), span: start.column() - 1..self.place() });
    }

    fn push_char(&mut self, kind: Kind) {
        self.scanner.take_char();
        self.push(kind);
    }

    /// The text comes next, after the sign that opens it.
    fn push_remark(&mut self, text: &str) {
        self.start = self.scanner.clone();
        self.scanner.eat(text);
        self.push(Kind::Remark);
    }

    fn braced_remark(&mut self) {
        self.push_remark(self.scanner.rest().split(['{', '}']).next().unwrap_or_default());
        self.context.is_in_braces = !self.scanner.eat("}");
        if self.context.is_in_braces && self.scanner.peek().is_some() {
            self.push_char(Kind::NestedBrace);
        }
    }

    /// Brackets hold a remark, unless all they hold is moves or a score.
    fn bracket(&mut self) {
        if self.place() < self.searched_to {
            return self.push_char(Kind::Open);
        }
        let Some(content) = bracket_content(self.scanner.rest()) else {
            self.searched_to = usize::MAX;
            return self.push_char(Kind::Open);
        };
        let inner = inner_tokens(content);
        let holds_play = match Vec::from_iter(inner.iter().map(|token| token.kind))[..] {
            [Kind::Score] => true,
            [Kind::MoveNumber(_), ..] | [Kind::Move(_)] if self.context.has_variations => false,
            ref kinds => inner.iter().any(Token::is_move) && !kinds.contains(&Kind::Word),
        };
        if holds_play {
            self.searched_to = self.place() + content.chars().count() + 1;
            return self.push_char(Kind::Open);
        }
        self.scanner.take_char();
        self.push_remark(content);
        self.scanner.take_char();
    }

    /// The rest of the line is a remark. If it is only play, or the sign splits a word or a move from more
    /// moves, the sign may as well be a slip.
    fn comment_sign(&mut self, sign: char, is_attached: bool) {
        let (rest, is_inside_remark) = (self.scanner.rest(), self.searched_to == usize::MAX);
        let after = &rest[1..];
        let splits_a_token =
            || after.starts_with(is_digit) || (after.starts_with(is_in_word) && has_point(after));
        if is_inside_remark || (is_attached && splits_a_token()) || reads_as_play(rest) {
            self.searched_to = usize::MAX;
            return self.push_char(Kind::Unknown);
        }
        self.scanner.take_while(|symbol| symbol == sign);
        self.push_remark(self.scanner.rest());
    }

    /// `12`, `0.5`, `1:30` or `2024-03-01`.
    fn take_joined_digits(&mut self) -> &'a str {
        let start = self.scanner.rest();
        loop {
            self.scanner.take_while(is_digit);
            let rest = self.scanner.rest();
            if !rest.strip_prefix(['.', ':', '/', '-']).is_some_and(|after| after.starts_with(is_digit)) {
                return &start[..start.len() - rest.len()];
            }
            self.scanner.take_char();
        }
    }

    fn number(&mut self) -> Kind {
        const MAX_SCORE_BYTES: usize = 20;
        // Only at the end of a line may a score have spaces in it.
        let rest = Some(self.scanner.rest()).filter(|rest| rest.len() <= MAX_SCORE_BYTES);
        let last_words = rest.unwrap_or_default().trim_end_matches([' ', '.', ')', ']']);
        if is_score(last_words) && self.scanner.eat(last_words) {
            return Kind::Score;
        }
        let digits = self.take_joined_digits();
        let mut after_unit = self.scanner.clone();
        if TIME_UNITS.iter().any(|unit| after_unit.eat(unit)) && !after_unit.peek().is_some_and(is_in_word) {
            self.scanner = after_unit;
            return Kind::Annotation;
        }
        match digits.parse() {
            _ if !self.scanner.take_while(is_in_word).is_empty() => Kind::Word,
            Ok(number) if self.scanner.eat(".") || self.scanner.eat(")") => Kind::MoveNumber(number),
            Ok(number) => Kind::Number(number),
            Err(_) if is_score(digits) => Kind::Score,
            Err(_) => Kind::Annotation,
        }
    }

    /// Moves need no space between them, nor before a word.
    fn moves_or_word(&mut self) {
        let (before, count) = (self.scanner.clone(), self.tokens.len());
        while self.scanner.peek().is_some_and(char::is_alphabetic)
            && let Some(mv) = self.scanner.take_move()
        {
            self.push(Kind::Move(mv));
        }
        let tail = self.scanner.clone().take_while(is_in_word);
        let are_moves = match self.tokens[count..].last() {
            Some(last) if last.is_point() => {
                tail.is_empty() || (tail.len() > 2 && tail.bytes().all(|letter| letter.is_ascii_lowercase()))
            }
            Some(_) => !self.scanner.peek().is_some_and(char::is_alphanumeric),
            None => false,
        };
        if !are_moves {
            self.tokens.truncate(count);
            (self.start, self.scanner) = (before.clone(), before);
            if self.scanner.take_while(is_in_word).is_empty() {
                self.scanner.take_while(is_east_asian);
            }
            self.push(Kind::Word);
        }
    }
}
