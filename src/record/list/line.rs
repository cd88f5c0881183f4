//! What a line holds: moves with their remarks, or words alone.
//!
//! A word may stand beside moves if it cannot be a move with a slip in it. A move after such a word may be
//! the game's or the remark's, so it is an error, unless a move number sets it apart.

use super::token::{COLORS, Context, Kind, Token, is_among, is_choice_word, is_east_asian, tokens};
use crate::base::{Move, ParseError, Scanner, excerpt, plain};
use crate::game::{Decisions, Game};

const MOVER_LETTERS: [&str; 4] = ["B", "W", "X", "O"];
/// A sentence may name so many points.
const MOST_POINTS_IN_PROSE: usize = 2;

#[derive(Debug, PartialEq)]
pub enum Item {
    Move(Move),
    /// `--`: a pass, unless it stands beside a choice.
    Dashes,
    /// A swap, or a choice of colour.
    Choice(String),
    /// The colour in `Black h8`, which under Swap2 may be a choice instead.
    Mover(String),
    Remark(String),
    /// Words outside brackets, which may give the result.
    Words(String),
    Score(String),
    /// A line with an opening's decisions among its moves.
    Opening(String, Game),
    Open,
    Close,
}

#[derive(Default)]
pub struct MoveLine {
    /// The move number that it starts with.
    pub number: Option<usize>,
    pub items: Vec<Item>,
    /// The first token that is not understood.
    pub error: Option<ParseError>,
}

impl MoveLine {
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.items.iter().filter_map(|item| match item {
            Item::Move(mv) => Some(*mv),
            Item::Dashes => Some(Move::Pass),
            _ => None,
        })
    }
}

pub enum Content {
    /// Nothing, or only an ornament.
    Blank,
    /// A title, a heading such as `Black: Ann`, or a sentence.
    Prose,
    /// It counts games or moves, or is a move that has lost its letter.
    Number(usize),
    /// It may have only remarks.
    Moves(MoveLine),
}

struct Line {
    symbols: Vec<char>,
    tokens: Vec<Token>,
}

/// An opening in monoku's own words, and any moves after it.
fn opening_line(text: &str) -> Option<MoveLine> {
    let opening = Decisions::read(&plain(text)).filter(|opening| opening.has_more_than_swaps)?;
    let moves = Scanner::new(&opening.moves).all_moves().ok()?;
    let items = [Item::Opening(text.trim().into(), opening.game)]
        .into_iter()
        .chain(moves.into_iter().map(Item::Move));
    Some(MoveLine { items: items.collect(), ..MoveLine::default() })
}

pub fn content(text: &str, context: &mut Context) -> Content {
    if !context.is_in_braces
        && let Some(line) = opening_line(text)
    {
        return Content::Moves(line);
    }
    let mut line = Line { symbols: text.chars().collect(), tokens: tokens(text, context) };
    line.find_dashes_and_postscripts();
    match line.tokens[..] {
        [Token { kind: Kind::Number(number) | Kind::MoveNumber(number), .. }] => Content::Number(number),
        _ if line.is_ornament() => Content::Blank,
        _ if line.is_prose() => Content::Prose,
        _ => Content::Moves(line.moves()),
    }
}

/// Whether any line of `text` has moves, or something that may be a damaged one.
pub fn holds_moves(text: &str) -> bool {
    text.lines().any(|line| match content(line, &mut Context::default()) {
        Content::Moves(line) => line.error.is_some() || line.moves().any(|mv| mv != Move::Pass),
        _ => false,
    })
}

/// Whether `text` is at least `fewest` moves, with nothing that is not understood.
pub fn are_moves(text: &str, fewest: usize) -> bool {
    match content(text, &mut Context::default()) {
        Content::Moves(line) => line.error.is_none() && line.moves().count() >= fewest,
        _ => false,
    }
}

/// Too long to be a move with a slip in it, and with no digit.
fn is_real_word(word: &str) -> bool {
    let is_long = word.chars().count() > 2 || word.chars().any(is_east_asian);
    is_long && !word.contains(|symbol: char| symbol.is_ascii_digit())
}

/// `Round1` or `2nd`.
fn is_counting_word(word: &str) -> bool {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let stem = word.trim_end_matches(is_digit);
    let is_name = stem.len() > 3 && stem.starts_with(char::is_uppercase) && !stem.contains(is_digit);
    is_name || ["st", "nd", "rd", "th"].contains(&word.trim_start_matches(is_digit))
}

impl Line {
    fn text_of(&self, first: &Token, last: &Token) -> String {
        let text: String = self.symbols[first.span.start..last.span.end].iter().collect();
        text.trim().into()
    }

    fn word(&self, token: &Token) -> String {
        plain(&self.text_of(token, token)).into_owned()
    }

    fn kind_at(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn is_choice(&self, token: &Token) -> bool {
        token.kind == Kind::Word && is_choice_word(&self.word(token))
    }

    /// `--` and `PS` before words are no passes.
    fn find_dashes_and_postscripts(&mut self) {
        for index in 1..self.tokens.len() {
            let (token, next) = (&self.tokens[index - 1], &self.tokens[index]);
            let leads_words = matches!(next.kind, Kind::Word | Kind::Colon) && !self.is_choice(next);
            let is_short_pass =
                token.kind == Kind::Move(Move::Pass) && is_among(&self.word(token), &["ps", "pa"]);
            if leads_words && (token.kind == Kind::Dashes || is_short_pass) {
                self.tokens[index - 1].kind = Kind::Word;
            }
        }
    }

    fn is_ornament(&self) -> bool {
        // These two are what is left of a move that an encoding could not hold.
        let is_sign = |token: &Token| !["?", "\u{fffd}"].contains(&self.word(token).as_str());
        self.tokens.iter().all(|token| match token.kind {
            Kind::Colon => true,
            Kind::Unknown => is_sign(token),
            Kind::Remark => self.word(token).is_empty(),
            _ => false,
        })
    }

    fn is_prose(&self) -> bool {
        let is_point = |token: &Token| matches!(token.kind, Kind::Move(Move::Place(_)));
        let words: Vec<&Token> = self.tokens.iter().filter(|token| token.kind == Kind::Word).collect();
        let is_telling =
            |token: &&Token| is_real_word(&self.word(token)) || is_counting_word(&self.word(token));
        if words.iter().all(|token| self.is_choice(token)) {
            // `Black 34, White 30`
            let has_moves =
                self.tokens.iter().any(|token| matches!(token.kind, Kind::Move(_) | Kind::Dashes));
            return words.len() > 1 && !has_moves;
        }
        if self.tokens.iter().any(|token| token.kind == Kind::NestedBrace) {
            return false;
        }
        let Some(last_point) = self.tokens.iter().rposition(is_point) else {
            let starts_with_pass =
                self.tokens.iter().take(2).any(|token| token.kind == Kind::Move(Move::Pass));
            // `Al v Bo`
            let is_names = words.len() > 1
                && words.len() == self.tokens.len()
                && words.iter().all(|token| self.word(token).chars().all(char::is_alphabetic));
            return !starts_with_pass && (is_names || words.iter().any(is_telling));
        };
        let is_free_word = |token: &Token| token.kind == Kind::Word && !self.is_choice(token);
        let starts_with_words = self.tokens.first().is_some_and(|token| token.kind == Kind::Word)
            && self
                .tokens
                .iter()
                .take_while(|token| !is_point(token))
                .any(|token| is_free_word(token) && is_telling(&token));
        let is_labelled = self.label_length().is_some();
        let ends_with_words = self.tokens[last_point..].iter().any(is_free_word);
        let points = self.tokens.iter().filter(|token| is_point(token)).count();
        starts_with_words && ends_with_words && !is_labelled && points <= MOST_POINTS_IN_PROSE
    }

    /// How many tokens make a label such as `Game 2:` that stands before the first move.
    fn label_length(&self) -> Option<usize> {
        let first_move = self.tokens.iter().position(|token| matches!(token.kind, Kind::Move(_)))?;
        let colon = self.tokens[..first_move].iter().rposition(|token| token.kind == Kind::Colon)?;
        let is_text = |token: &Token| {
            token.kind == Kind::Word && !self.is_choice(token) && is_real_word(&self.word(token))
        };
        let leads_moves = self.tokens[colon..first_move].iter().all(|token| token.kind != Kind::Word);
        (leads_moves && self.tokens[..colon].iter().any(is_text)).then_some(colon + 1)
    }

    fn moves(&self) -> MoveLine {
        let mut walk =
            Walk { line: self, found: MoveLine::default(), last_number: None, is_in_remark: false };
        let mut index = self.label_length().unwrap_or(0);
        if index > 1 {
            let label = self.text_of(&self.tokens[0], &self.tokens[index - 2]);
            if !label.eq_ignore_ascii_case("moves") {
                walk.found.items.push(Item::Remark(label));
            }
        }
        while index < self.tokens.len() {
            index = walk.step(index);
        }
        walk.found
    }
}

/// Turns the tokens of a line of moves into items.
struct Walk<'a> {
    line: &'a Line,
    found: MoveLine,
    last_number: Option<usize>,
    /// Words outside brackets have come since the last move number.
    is_in_remark: bool,
}

impl Walk<'_> {
    fn fail(&mut self, token: &Token, cause: impl FnOnce(String) -> String) {
        if self.found.error.is_none() {
            let text = excerpt(&self.line.text_of(token, token));
            self.found.error = Some(ParseError::new(token.span.start + 1, cause(text)));
        }
    }

    fn reject(&mut self, token: &Token) {
        self.fail(token, |text| format!("expected a move such as f5, found {text}"));
    }

    fn has_moves(&self) -> bool {
        self.found.moves().next().is_some()
    }

    /// Takes the token at `index`, and returns the index of the next.
    fn step(&mut self, index: usize) -> usize {
        let token = &self.line.tokens[index];
        let text = || self.line.text_of(token, token);
        match token.kind {
            Kind::Move(mv) => self.add_move(token, Item::Move(mv)),
            Kind::Dashes => self.add_move(token, Item::Dashes),
            Kind::MoveNumber(number) => self.number(index, number),
            Kind::Number(number) if self.is_move_number(index, number) => self.number(index, number),
            // `1-10` before the first ten moves.
            Kind::Score
                if index == 0 && matches!(self.line.kind_at(1), Some(Kind::Move(_) | Kind::Colon)) => {}
            Kind::Score => {
                self.found.items.push(Item::Score(text()));
                self.is_in_remark = true;
            }
            Kind::Aside | Kind::Remark => self.found.items.push(Item::Remark(text())),
            Kind::Word => return self.phrase(index),
            Kind::Open => self.found.items.push(Item::Open),
            Kind::Close => self.found.items.push(Item::Close),
            Kind::Colon => {}
            Kind::NestedBrace => self.fail(token, |_| "the { before this one is never closed".into()),
            Kind::Number(_) | Kind::Unknown => self.reject(token),
        }
        index + 1
    }

    fn add_move(&mut self, token: &Token, item: Item) {
        if self.is_in_remark {
            self.fail(token, |text| {
                format!("{text} could be a move or part of the remark before it; put the remark in brackets")
            });
        }
        self.found.items.push(item);
    }

    /// A bare number that is out of sequence may be a move that has lost its letter.
    fn is_move_number(&self, index: usize, number: usize) -> bool {
        let is_in_sequence = match self.last_number {
            Some(last) => last.checked_add(1) == Some(number),
            None => index == 0,
        };
        match self.line.kind_at(index + 1) {
            Some(Kind::Colon) => true,
            Some(Kind::Move(_) | Kind::Dashes | Kind::Word | Kind::Open) => is_in_sequence,
            _ => false,
        }
    }

    fn number(&mut self, index: usize, number: usize) {
        if index == 0 {
            self.found.number = Some(number);
        }
        if self.last_number.is_some_and(|last| number > last) {
            self.is_in_remark = false;
        }
        self.last_number = Some(number);
    }

    /// Takes the words from `start` on, and returns the index after them.
    fn phrase(&mut self, start: usize) -> usize {
        let (line, first) = (self.line, &self.line.tokens[start]);
        let word = line.word(first);
        let after_colon = start + 1 + usize::from(line.kind_at(start + 1) == Some(Kind::Colon));
        let leads_a_move = matches!(line.kind_at(after_colon), Some(Kind::Move(_)));
        if leads_a_move && (is_among(&word, &COLORS) || MOVER_LETTERS.contains(&word.as_str())) {
            self.found.items.push(Item::Mover(word));
            return after_colon;
        }
        let next = line.tokens.get(start + 1);
        if line.is_choice(first) && next.is_none_or(|next| next.kind != Kind::Word || line.is_choice(next)) {
            self.found.items.push(Item::Choice(line.text_of(first, first)));
            return start + 1;
        }
        let mut end = start + 1;
        while self.goes_on_with_phrase(end) {
            end += 1;
        }
        let tokens = &line.tokens[start..end];
        let words = || tokens.iter().filter(|token| token.kind == Kind::Word);
        let has_digit = |word: &str| word.contains(|symbol: char| symbol.is_ascii_digit());
        let is_damaged =
            |token: &&Token| has_digit(&line.word(token)) && !is_counting_word(&line.word(token));
        let has_number = tokens.iter().any(|token| matches!(token.kind, Kind::Number(_)));
        let may_be_a_split_move = has_number && word.len() == 1;
        if let Some(damaged) = words().find(is_damaged) {
            self.reject(damaged);
        } else if may_be_a_split_move || !words().any(|token| is_real_word(&line.word(token))) {
            self.reject(first);
        } else if !self.has_moves()
            && end < line.tokens.len()
            && matches!(line.tokens[end].kind, Kind::Move(_))
        {
            self.fail(first, |text| {
                format!("{text} stands before a move; put a remark in brackets, or after a %")
            });
        }
        self.found.items.push(Item::Words(line.text_of(first, &line.tokens[end - 1])));
        self.is_in_remark = true;
        end
    }

    fn goes_on_with_phrase(&self, index: usize) -> bool {
        match self.line.kind_at(index) {
            Some(Kind::Word | Kind::Score) => true,
            // `wins by 12`, but not `h 8`.
            Some(Kind::Number(number)) => {
                self.line.tokens[index - 1].span.len() > 1 && !self.is_move_number(index, number)
            }
            _ => false,
        }
    }
}
