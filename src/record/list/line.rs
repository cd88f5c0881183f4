//! What a line holds: moves with their remarks, or words alone.
//!
//! A word may stand beside moves if it cannot be a move with a slip in it. A move after such a word may be
//! the game's or the remark's, so it is an error, unless a move number sets it apart.

use super::token::{COLORS, Context, Kind, Token, tokens};
use crate::base::{Move, ParseError, Scanner, excerpt, plain};
use crate::game::{Decisions, Game};

const MOVER_LETTERS: [&str; 4] = ["B", "W", "X", "O"];
/// A sentence may name so many points.
const MAX_POINTS_IN_PROSE: usize = 2;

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
    let plain_text = plain(text);
    let mut tokens = tokens(&plain_text, context);
    // `--` and `PS` before words are no passes.
    for index in 1..tokens.len() {
        let leads_words = tokens[index].is_free_word() || tokens[index].kind == Kind::Colon;
        let token = &mut tokens[index - 1];
        if leads_words && (token.kind == Kind::Dashes || (token.is_move() && token.is_among(&["ps", "pa"]))) {
            token.kind = Kind::Word;
        }
    }
    match tokens[..] {
        [Token { kind: Kind::Number(number) | Kind::MoveNumber(number), .. }] => Content::Number(number),
        _ if tokens.iter().all(is_ornament) => Content::Blank,
        _ if is_prose(&tokens) => Content::Prose,
        _ => Content::Moves(LineParser::parse(text, &tokens)),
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

fn is_ornament(token: &Token) -> bool {
    match token.kind {
        // These two are what is left of a move that an encoding could not hold.
        Kind::Unknown => !token.is_among(&["?", "\u{fffd}"]),
        Kind::Remark => token.text.is_empty(),
        kind => kind == Kind::Colon,
    }
}

fn is_prose(tokens: &[Token]) -> bool {
    let count = |kind: Kind| tokens.iter().filter(|token| token.kind == kind).count();
    let is_telling = |token: &Token| token.is_real_word() || token.is_counting_word();
    if !tokens.iter().any(Token::is_free_word) {
        // `Black 34, White 30`
        return count(Kind::Word) > 1 && count(Kind::Dashes) == 0 && !tokens.iter().any(Token::is_move);
    } else if count(Kind::NestedBrace) > 0 {
        return false;
    }
    let points: Vec<usize> = (0..tokens.len()).filter(|&index| tokens[index].is_point()).collect();
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else {
        // `Al v Bo`
        let is_letters =
            |token: &Token| token.kind == Kind::Word && token.text.chars().all(char::is_alphabetic);
        let is_names = tokens.len() > 1 && tokens.iter().all(is_letters);
        return !tokens.iter().take(2).any(Token::is_move) && (is_names || tokens.iter().any(is_telling));
    };
    let starts_with_words = tokens[0].kind == Kind::Word
        && tokens[..first].iter().any(|token| is_telling(token) && !token.is_choice());
    let ends_with_words = tokens[last..].iter().any(Token::is_free_word);
    starts_with_words && ends_with_words && label(tokens).is_none() && points.len() <= MAX_POINTS_IN_PROSE
}

/// What stands before the colon in `Game 2: f5 d6`.
fn label<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<&'a [Token<'b>]> {
    let first_move = tokens.iter().position(Token::is_move)?;
    let colon = tokens[..first_move].iter().rposition(|token| token.kind == Kind::Colon)?;
    let (label, gap) = tokens[..first_move].split_at(colon);
    let has_text = label.iter().any(|token| token.is_real_word() && !token.is_choice());
    (has_text && gap.iter().all(|token| token.kind != Kind::Word)).then_some(label)
}

/// Turns the tokens of a line of moves into items.
struct LineParser<'a> {
    /// The line as it was written.
    symbols: Vec<char>,
    tokens: &'a [Token<'a>],
    found: MoveLine,
    last_number: Option<usize>,
    /// Words outside brackets have come since the last move number.
    is_in_remark: bool,
}

impl LineParser<'_> {
    fn parse(text: &str, tokens: &[Token]) -> MoveLine {
        let symbols = text.chars().collect();
        let mut parser = LineParser {
            symbols,
            tokens,
            found: MoveLine::default(),
            last_number: None,
            is_in_remark: false,
        };
        let mut index = 0;
        if let Some(label) = label(tokens) {
            let text = Some(parser.written(label)).filter(|text| !text.eq_ignore_ascii_case("moves"));
            parser.found.items.extend(text.map(Item::Remark));
            index = label.len();
        }
        while index < tokens.len() {
            index += parser.item(index);
        }
        parser.found
    }

    fn written(&self, tokens: &[Token]) -> String {
        let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
        String::from_iter(&self.symbols[span]).trim().into()
    }

    fn kind_at(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// Only the first fault is kept.
    fn fail(&mut self, index: usize, cause: fn(&str) -> String) {
        let text = excerpt(&self.written(&self.tokens[index..=index]));
        self.found.error.get_or_insert(ParseError::new(self.tokens[index].span.start + 1, cause(&text)));
    }

    fn reject(&mut self, index: usize) {
        self.fail(index, |text| format!("expected a move such as f5, found {text}"));
    }

    /// Reads the item that starts at `index`, and returns how many tokens it took.
    fn item(&mut self, index: usize) -> usize {
        let token = &self.tokens[index..=index];
        if self.is_in_remark && matches!(token[0].kind, Kind::Move(_) | Kind::Dashes) {
            self.fail(index, |text| {
                format!("{text} could be a move or part of the remark before it; put the remark in brackets")
            });
        }
        match token[0].kind {
            Kind::Move(mv) => self.found.items.push(Item::Move(mv)),
            Kind::Dashes => self.found.items.push(Item::Dashes),
            Kind::MoveNumber(number) => self.move_number(index, number),
            Kind::Number(number) if self.is_move_number(index, number) => self.move_number(index, number),
            // `1-10` before the first ten moves.
            Kind::Score if index == 0 && matches!(self.kind_at(1), Some(Kind::Move(_) | Kind::Colon)) => {}
            Kind::Score => {
                self.found.items.push(Item::Score(self.written(token)));
                self.is_in_remark = true;
            }
            Kind::Annotation | Kind::Remark => self.found.items.push(Item::Remark(self.written(token))),
            Kind::Word => return self.words(index),
            Kind::Open => self.found.items.push(Item::Open),
            Kind::Close => self.found.items.push(Item::Close),
            Kind::Colon => {}
            Kind::NestedBrace => self.fail(index, |_| "the { before this one is never closed".into()),
            Kind::Number(_) | Kind::Unknown => self.reject(index),
        }
        1
    }

    /// A bare number that is out of sequence may be a move that has lost its letter.
    fn is_move_number(&self, index: usize, number: usize) -> bool {
        let is_in_sequence = self.last_number.map_or(index == 0, |last| last.checked_add(1) == Some(number));
        match self.kind_at(index + 1) {
            Some(Kind::Move(_) | Kind::Dashes | Kind::Word | Kind::Open) => is_in_sequence,
            next => next == Some(Kind::Colon),
        }
    }

    fn move_number(&mut self, index: usize, number: usize) {
        if index == 0 {
            self.found.number = Some(number);
        }
        self.is_in_remark &= self.last_number.is_none_or(|last| number <= last);
        self.last_number = Some(number);
    }

    /// Reads a mover, a choice or a phrase, and returns how many tokens it took.
    fn words(&mut self, start: usize) -> usize {
        let (first, later) = (&self.tokens[start], &self.tokens[start + 1..]);
        let leads_a_move =
            matches!(later, [next, ..] | [Token { kind: Kind::Colon, .. }, next, ..] if next.is_move());
        if leads_a_move && (first.is_among(&COLORS) || MOVER_LETTERS.contains(&first.text)) {
            self.found.items.push(Item::Mover(first.text.into()));
            return 1;
        } else if first.is_choice() && !later.first().is_some_and(Token::is_free_word) {
            self.found.items.push(Item::Choice(self.written(&self.tokens[start..=start])));
            return 1;
        }
        let end = (start + 1..).find(|&index| !self.goes_on_with_phrase(index)).unwrap_or(start);
        let phrase = &self.tokens[start..end];
        let is_split_move =
            first.text.len() == 1 && phrase.iter().any(|token| matches!(token.kind, Kind::Number(_)));
        if let Some(damaged) = phrase.iter().position(Token::is_damaged_move) {
            self.reject(start + damaged);
        } else if is_split_move || !phrase.iter().any(Token::is_real_word) {
            self.reject(start);
        } else if self.tokens.get(end).is_some_and(Token::is_move) && self.found.moves().next().is_none() {
            self.fail(start, |text| {
                format!("{text} stands before a move; put a remark in brackets, or after a %")
            });
        }
        self.found.items.push(Item::Words(self.written(phrase)));
        self.is_in_remark = true;
        phrase.len()
    }

    fn goes_on_with_phrase(&self, index: usize) -> bool {
        match self.kind_at(index) {
            // `wins by 12`, but not `h 8`.
            Some(Kind::Number(number)) => {
                self.tokens[index - 1].span.len() > 1 && !self.is_move_number(index, number)
            }
            kind => matches!(kind, Some(Kind::Word | Kind::Score)),
        }
    }
}
