//! Cutting a line into tokens. Every character but spaces and punctuation ends up in one.

use std::ops::Range;

use crate::base::{Move, Scanner, plain};
use crate::record::ending::Ending;

/// What may stand between moves, besides spaces, brackets and a single dash.
const PUNCTUATION: &str = ",.;/|>*+=\"'}";
const TIME_UNITS: [&str; 5] = ["ms", "sec", "s", "秒", "%"];
/// They name the mover, or a choice of colour in an opening.
pub const COLORS: [&str; 5] = ["black", "white", "黒", "黑", "白"];
const CHOICES: [&str; 4] = ["swap", "swap2", "stay", "交换"];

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
    Aside,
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

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Counted in characters, from 0.
    pub span: Range<usize>,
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
pub fn is_east_asian(symbol: char) -> bool {
    symbol >= '\u{2e80}' && symbol.is_alphabetic()
}

pub fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

pub fn is_choice_word(word: &str) -> bool {
    is_among(word, &COLORS) || is_among(word, &CHOICES)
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

struct Lexer<'a> {
    scanner: Scanner<'a>,
    context: Context,
    tokens: Vec<Token>,
    /// Brackets before this column are not searched for remarks again, which keeps the time linear.
    searched_to: usize,
}

pub fn tokens(line: &str, context: &mut Context) -> Vec<Token> {
    let text = plain(line);
    let mut lexer = Lexer::new(&text, *context);
    lexer.run();
    *context = lexer.context;
    lexer.tokens
}

/// The tokens in a piece of a line, within which nothing is a remark.
fn inner_tokens(text: &str) -> Vec<Token> {
    let mut lexer = Lexer { searched_to: usize::MAX, ..Lexer::new(text, Context::default()) };
    lexer.run();
    lexer.tokens
}

fn inner_kinds(text: &str) -> Vec<Kind> {
    inner_tokens(text).iter().map(|token| token.kind).collect()
}

/// Whether `text` has moves, and outside brackets no words but an opening's choices.
fn reads_as_play(text: &str) -> bool {
    let symbols: Vec<char> = text.chars().collect();
    let (mut depth, mut has_move) = (0usize, false);
    for token in inner_tokens(text) {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            Kind::Move(_) => has_move = true,
            Kind::Word if depth == 0 && !is_choice_word(&String::from_iter(&symbols[token.span])) => {
                return false;
            }
            _ => {}
        }
    }
    has_move
}

/// Whether `text` names a point anywhere, even in a remark.
pub fn has_point(text: &str) -> bool {
    let kinds = inner_kinds(&plain(text).replace('{', " "));
    kinds.iter().any(|kind| matches!(kind, Kind::Move(Move::Place(_))))
}

fn is_moves_alone(kinds: &[Kind]) -> bool {
    let has_move = kinds.iter().any(|kind| matches!(kind, Kind::Move(_)));
    has_move && !kinds.contains(&Kind::Word)
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, context: Context) -> Lexer<'a> {
        Lexer { scanner: Scanner::new(text), context, tokens: Vec::new(), searched_to: 0 }
    }

    fn place(&self) -> usize {
        self.scanner.column() - 1
    }

    fn push(&mut self, kind: Kind, start: usize) {
        self.tokens.push(Token { kind, span: start..self.place() });
    }

    fn push_char(&mut self, kind: Kind) {
        let start = self.place();
        self.scanner.take_char();
        self.push(kind, start);
    }

    /// Whether the last token ends right here.
    fn is_attached(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.span.end == self.place())
    }

    fn run(&mut self) {
        while let Some(next) = self.scanner.peek() {
            let rest = self.scanner.rest();
            let starts_number = rest[next.len_utf8()..].starts_with(is_digit) && !self.is_attached();
            match next {
                _ if self.context.is_in_braces => self.braced_remark(),
                '{' => {
                    self.scanner.take_char();
                    self.context.is_in_braces = true;
                }
                '(' | '[' => self.bracket(),
                ')' | ']' => self.push_char(Kind::Close),
                ':' => self.push_char(Kind::Colon),
                '+' | '-' | '$' if starts_number => self.signed_number(),
                '!' | '?' if next == '!' || self.is_attached() => self.annotation(),
                '#' | '%' => self.comment_sign(),
                '/' if rest.starts_with("//") && !self.is_attached() => self.comment_sign(),
                ';' if self.context.has_variations => self.comment_sign(),
                '-' => self.dashes(),
                '0'..='9' | '½' => self.number(),
                _ if next.is_whitespace() || PUNCTUATION.contains(next) => drop(self.scanner.take_char()),
                _ if next.is_alphanumeric() => self.moves_or_word(),
                _ => self.push_char(Kind::Unknown),
            }
        }
    }

    fn braced_remark(&mut self) {
        let start = self.place();
        self.scanner.take_while(|symbol| symbol != '{' && symbol != '}');
        self.push(Kind::Remark, start);
        if self.scanner.eat("}") {
            self.context.is_in_braces = false;
        } else if self.scanner.peek().is_some() {
            self.push_char(Kind::NestedBrace);
        }
    }

    /// Brackets hold a remark, unless all they hold is moves.
    fn bracket(&mut self) {
        if self.place() < self.searched_to {
            return self.push_char(Kind::Open);
        }
        let Some(content) = bracket_content(self.scanner.rest()) else {
            self.searched_to = usize::MAX;
            return self.push_char(Kind::Open);
        };
        let kinds = inner_kinds(content);
        let is_variation =
            self.context.has_variations && matches!(kinds[..], [Kind::MoveNumber(_), ..] | [Kind::Move(_)]);
        if (is_moves_alone(&kinds) && !is_variation) || kinds == [Kind::Score] {
            self.searched_to = self.place() + content.chars().count() + 1;
            return self.push_char(Kind::Open);
        }
        self.scanner.take_char();
        let start = self.place();
        self.scanner.eat(content);
        self.push(Kind::Remark, start);
        self.scanner.take_char();
    }

    /// The rest of the line is a remark. If it is only play, or the sign splits a word or a move from more
    /// moves, the sign may as well be a slip.
    fn comment_sign(&mut self) {
        let (sign, rest) = (self.scanner.peek(), self.scanner.rest());
        let is_inside_remark = self.searched_to == usize::MAX;
        let splits_a_token = || {
            let after = &rest[1..];
            let goes_on = after.starts_with(is_digit) || (after.starts_with(is_in_word) && has_point(after));
            self.is_attached() && goes_on
        };
        if is_inside_remark || splits_a_token() || reads_as_play(rest) {
            self.searched_to = usize::MAX;
            return self.push_char(Kind::Unknown);
        }
        self.scanner.take_while(|symbol| Some(symbol) == sign);
        let start = self.place();
        self.scanner.take_while(|_| true);
        self.push(Kind::Remark, start);
    }

    fn annotation(&mut self) {
        let start = self.place();
        self.scanner.take_while(|symbol| symbol == '!' || symbol == '?');
        self.push(Kind::Aside, start);
    }

    fn dashes(&mut self) {
        let start = self.place();
        if self.scanner.take_while(|symbol| symbol == '-') == "--" {
            self.push(Kind::Dashes, start);
        }
    }

    fn signed_number(&mut self) {
        let start = self.place();
        self.scanner.take_char();
        self.take_joined_digits();
        self.push(Kind::Aside, start);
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

    fn eat_time_unit(&mut self) -> bool {
        let mut ahead = self.scanner.clone();
        let has_unit = TIME_UNITS.iter().any(|unit| ahead.eat(unit)) && !ahead.peek().is_some_and(is_in_word);
        if has_unit {
            self.scanner = ahead;
        }
        has_unit
    }

    fn number(&mut self) {
        const LONGEST_SCORE: usize = 20;
        let (start, rest) = (self.place(), self.scanner.rest());
        if rest.len() <= LONGEST_SCORE {
            let last_words = rest.trim_end_matches([' ', '.', ')', ']']);
            if is_score(last_words) {
                self.scanner.eat(last_words);
                return self.push(Kind::Score, start);
            }
        }
        let digits = self.take_joined_digits();
        let kind = if self.eat_time_unit() {
            Kind::Aside
        } else if !self.scanner.take_while(is_in_word).is_empty() {
            Kind::Word
        } else if let Ok(number) = digits.parse() {
            let is_marked = self.scanner.eat(".") || self.scanner.eat(")");
            if is_marked { Kind::MoveNumber(number) } else { Kind::Number(number) }
        } else if is_score(digits) {
            Kind::Score
        } else {
            Kind::Aside
        };
        self.push(kind, start);
    }

    /// Moves need no space between them, nor before a word.
    fn moves_or_word(&mut self) {
        let (before, count) = (self.scanner.clone(), self.tokens.len());
        while self.scanner.peek().is_some_and(char::is_alphabetic) {
            let start = self.place();
            let Some(mv) = self.scanner.take_move() else { break };
            self.push(Kind::Move(mv), start);
        }
        let tail = self.scanner.clone().take_while(is_in_word);
        let is_clean = match self.tokens[count..].last().map(|token| token.kind) {
            None => false,
            Some(Kind::Move(Move::Pass)) => !self.scanner.peek().is_some_and(char::is_alphanumeric),
            Some(_) => {
                tail.is_empty() || (tail.len() > 2 && tail.chars().all(|letter| letter.is_ascii_lowercase()))
            }
        };
        if is_clean {
            return;
        }
        self.scanner = before;
        self.tokens.truncate(count);
        let start = self.place();
        if self.scanner.take_while(is_in_word).is_empty() {
            self.scanner.take_while(is_east_asian);
        }
        self.push(Kind::Word, start);
    }
}
