//! Reading a list line by line, and handing on each game when the next begins.

use std::collections::HashSet;
use std::io::Read;

use super::boundary::{Between, NARROW, NextLine, goes_on};
use super::draft::{Draft, forfeit_and_score};
use super::line::{Content, Item, MoveLine, are_moves, content, holds_moves};
use super::position::is_position;
use super::tag::{Tag, split_tag};
use super::token::Context;
use crate::base::{Move, excerpt};
use crate::record::board::{BoardRows, DrawnBoard, side_to_move};
use crate::record::decode::Text;
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::WrittenMove;
use crate::record::header::{Fact, Header};
use crate::record::sink::{Notice, Progress, Sink};

const MAX_LINE_BYTES: usize = 1 << 20;
/// The highest row of any board.
const MAX_ROW: usize = 22;
const MAX_TAGS: usize = 1000;

/// A line without moves. The next line with moves shows which game it belongs to.
enum Aside {
    /// `Black: Ann`.
    Heading(String, String),
    /// A title, or a remark.
    Prose(String),
    /// After a `%`.
    Comment(String),
}

#[derive(Default)]
pub struct Parser {
    draft: Draft,
    tag_names: HashSet<String>,
    rows: BoardRows,
    asides: Vec<Aside>,
    /// The line of a `{` that is still open.
    open_brace: Option<usize>,
    /// The last number that stood alone on a line.
    last_count: usize,
    /// This file's titles start like moves, as `R1 Ann v Bob` does.
    has_titles_like_moves: bool,
}

/// `Black: Ann`, if the name is a known one.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '：'])?;
    let is_free_text = !matches!(Fact::named(name)?, Fact::Player(_) | Fact::Name | Fact::Comment);
    // Such as `player1`, which is too long for a damaged move.
    let is_a_name = !value.trim().contains(' ') && value.trim().len() > 5;
    let has_value = value.contains(char::is_alphanumeric) && !are_moves(value, 1);
    let is_heading = has_value && (is_free_text || is_a_name || !holds_moves(value));
    is_heading.then(|| (name.trim(), value.trim()))
}

/// `R1 Ann v Bob`: one capital move that no game starts with, and then several words.
fn is_title_like_a_move(text: &str, line: &MoveLine) -> bool {
    const FIRST_MOVES: [&str; 6] = ["h8", "k11", "d3", "c4", "f5", "e6"];
    let [Item::Move(mv @ Move::Place(_)), Item::Words(words), ..] = &line.items[..] else { return false };
    let is_alone = line.number.is_none() && line.moves().count() == 1;
    let is_capital = text.trim_start().starts_with(|first: char| first.is_ascii_uppercase());
    is_alone && is_capital && words.contains(' ') && !FIRST_MOVES.contains(&mv.to_string().as_str())
}

fn share_a_word(one: &str, other: &str) -> bool {
    let words = |text: &str| -> HashSet<String> {
        let pieces = text.split(|symbol: char| !symbol.is_alphabetic());
        pieces.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    !words(one).is_disjoint(&words(other))
}

impl Parser {
    pub fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        let Some((number, line)) = text.next_line()? else {
            if let Some(board) = self.rows.take() {
                self.drawn_board(board, sink);
            }
            self.end_braces();
            self.give_asides_to_draft();
            self.finish(sink);
            return Ok(Progress::Done);
        };
        if line.len() > MAX_LINE_BYTES {
            let error =
                RecordError::TooMany { whole: "a line of moves", max: MAX_LINE_BYTES, parts: "bytes" };
            return Err(error.at_line(number));
        }
        self.line(number, &line, sink)?;
        self.draft.count(line.len() + size_of::<Aside>()).map(|()| Progress::More)
    }

    fn line(&mut self, number: usize, mut line: &str, sink: &mut Sink) -> Result<(), RecordError> {
        while let Some((tag, rest)) = split_tag(line) {
            self.tag(number, tag, sink)?;
            line = rest;
        }
        if line.trim().is_empty() {
            return Ok(());
        } else if self.open_brace.is_some() {
            return self.text(number, line, sink);
        }
        if let Some(comment) = line.trim_start().strip_prefix('%') {
            self.asides.push(Aside::Comment(comment.trim().into()));
        } else if self.adds_to_a_board(number, line, sink) {
            // The board is taken when it is whole.
        } else if is_position(line) {
            self.position(number, line, sink);
        } else if line.trim_start().starts_with("(;") {
            self.begin(number, sink);
            self.draft.spoil(RecordError::StrayMoves(excerpt(line)));
        } else if let Some((name, value)) = heading(line) {
            self.heading(name, value);
        } else {
            self.text(number, line, sink)?;
        }
        Ok(())
    }

    /// Whether `line` is a row of a drawn board, or its side to move.
    fn adds_to_a_board(&mut self, number: usize, line: &str, sink: &mut Sink) -> bool {
        if self.rows.push(number, line) {
            return true;
        }
        let Some(board) = self.rows.take() else { return false };
        if let Some(whole) = board.completed_by(line) {
            self.position(board.first_line, &whole, sink);
            return true;
        }
        self.drawn_board(board, sink);
        self.rows.push(number, line)
    }

    fn text(&mut self, number: usize, text: &str, sink: &mut Sink) -> Result<(), RecordError> {
        let was_in_braces = self.open_brace.is_some();
        let mut context = Context { has_variations: self.draft.is_tagged, is_in_braces: was_in_braces };
        let content = content(text, &mut context);
        self.open_brace = context.is_in_braces.then(|| self.open_brace.unwrap_or(number));
        let trimmed = text.trim();
        match content {
            Content::Blank => {}
            Content::Number(count) => self.count(number, count, trimmed),
            Content::Prose => self.prose(trimmed),
            Content::Moves(line) if self.takes_for_title(trimmed, &line) => self.prose(trimmed),
            Content::Moves(line) if line.moves().next().is_some() => self.moves(number, line, sink)?,
            Content::Moves(line) if line.error.is_some() => self.damaged_line(number, line, sink),
            Content::Moves(_) if trimmed.starts_with('#') && !was_in_braces => {
                self.prose(trimmed.trim_start_matches('#').trim())
            }
            Content::Moves(line) => self.remarks(number, line),
        }
        Ok(())
    }

    fn takes_for_title(&mut self, text: &str, line: &MoveLine) -> bool {
        let may_be_one = !self.draft.is_begun() || self.has_titles_like_moves;
        let is_title = may_be_one && !self.draft.is_tagged && is_title_like_a_move(text, line);
        self.has_titles_like_moves |= is_title;
        is_title
    }

    /// Whether words that give a result would be about the game so far.
    fn awaits_result(&self) -> bool {
        let heads_next_game = self.asides.iter().any(|aside| matches!(aside, Aside::Heading(..)));
        self.draft.is_begun() && !heads_next_game
    }

    fn heading(&mut self, name: &str, value: &str) {
        if Fact::named(name) == Some(Fact::Result)
            && self.awaits_result()
            && self.draft.header.result.is_empty()
        {
            self.draft.result(value);
        } else {
            self.asides.push(Aside::Heading(name.into(), value.into()));
        }
    }

    fn prose(&mut self, text: &str) {
        let is_forfeit = Forfeit::named(text).is_some() || forfeit_and_score(text).is_some();
        if (is_forfeit || Ending::of_words(text).is_some()) && self.awaits_result() {
            self.draft.words(text);
        } else {
            self.asides.push(Aside::Prose(text.into()));
        }
    }

    /// A line with only a score, a choice, brackets, or remarks in them.
    fn remarks(&mut self, number: usize, line: MoveLine) {
        if self.draft.is_tagged || (self.draft.is_begun() && self.asides.is_empty()) {
            self.give_asides_to_draft();
            self.draft.add(number, line);
            return;
        }
        for item in line.items {
            match item {
                Item::Score(text) if self.awaits_result() => self.draft.result(&text),
                Item::Score(text) => self.asides.push(Aside::Heading("Result".into(), text)),
                Item::Remark(text) | Item::Words(text) | Item::Choice(text) => {
                    self.asides.push(Aside::Comment(text))
                }
                _ => {}
            }
        }
    }

    fn count(&mut self, number: usize, count: usize, text: &str) {
        let is_in_sequence = count == 1 || self.last_count.checked_add(1) == Some(count);
        let is_bare = text.chars().all(|symbol| symbol.is_ascii_digit());
        let is_in_a_column = !self.draft.moves.is_empty() && self.draft.last_width <= NARROW;
        if is_in_sequence || !is_bare {
            self.last_count = count;
        } else if count <= MAX_ROW && is_in_a_column {
            self.draft.spoil(RecordError::expected("a move such as f5", text).at_line(number));
        } else {
            self.asides.push(Aside::Comment(text.into()));
        }
    }

    /// A line with no move that can be read spoils the game that it may be part of.
    fn damaged_line(&mut self, number: usize, line: MoveLine, sink: &mut Sink) {
        let is_in_a_column = self.draft.last_width <= NARROW || line.number.is_some_and(|number| number > 1);
        let is_open = self.draft.is_begun() && !self.draft.is_closed && is_in_a_column;
        if !is_open && !self.draft.is_tagged {
            self.begin(number, sink);
        }
        self.draft.add(number, line);
    }

    fn between(&self) -> Between {
        let mut between = Between::Nothing;
        for aside in &self.asides {
            match aside {
                Aside::Heading(name, _) if Fact::named(name) != Some(Fact::Comment) => return Between::Title,
                Aside::Prose(text) if share_a_word(text, &self.draft.header.tags.event) => {
                    return Between::Title;
                }
                Aside::Prose(_) => between = Between::Words,
                Aside::Heading(..) | Aside::Comment(_) => {}
            }
        }
        between
    }

    fn moves(&mut self, number: usize, line: MoveLine, sink: &mut Sink) -> Result<(), RecordError> {
        let moves: Vec<WrittenMove> = line.moves().map(WrittenMove::from).collect();
        let next = NextLine { between: self.between(), number: line.number, moves: &moves };
        if self.draft.is_begun()
            && goes_on(&self.draft, &next, &sink.hints).ok_or(RecordError::UnclearLines(number))?
        {
            self.give_asides_to_draft();
        } else {
            self.begin(number, sink);
        }
        self.draft.add(number, line);
        Ok(())
    }

    fn tag(&mut self, number: usize, tag: Tag, sink: &mut Sink) -> Result<(), RecordError> {
        self.end_braces();
        if let Some(board) = self.rows.take() {
            self.drawn_board(board, sink);
        }
        // A game without moves ends where its tags come again.
        let is_repeated = self.tag_names.contains(tag.name);
        if !self.draft.is_tagged || self.draft.is_begun() || self.draft.is_closed || is_repeated {
            if self.draft.is_tagged {
                self.give_asides_to_draft();
            }
            self.finish(sink);
            self.draft = Draft::new(number, Header::default());
            self.draft.is_tagged = true;
        }
        self.give_asides_to_draft();
        if self.tag_names.len() == MAX_TAGS {
            return Err(
                RecordError::TooMany { whole: "a game", max: MAX_TAGS, parts: "tags" }.at_line(number)
            );
        }
        self.tag_names.insert(tag.name.into());
        self.draft.header.set(tag.name, &tag.value);
        Ok(())
    }

    fn position(&mut self, number: usize, line: &str, sink: &mut Sink) {
        self.begin(number, sink);
        self.draft.set_up(number, line, &sink.hints);
    }

    /// A board whose next line does not say who moves.
    fn drawn_board(&mut self, board: DrawnBoard, sink: &mut Sink) {
        if !board.lacks_side() {
            return self.position(board.first_line, &board.cells, sink);
        }
        let stated = match self.asides.last() {
            Some(Aside::Prose(text) | Aside::Comment(text)) => side_to_move(text),
            _ => None,
        };
        match stated {
            Some(_) => drop(self.asides.pop()),
            None => sink.notice(Notice::GuessedSideToMove),
        }
        let side = stated.map_or(board.side_by_count(), |(color, _)| color);
        self.position(board.first_line, &format!("{} {}", board.cells, side.symbol()), sink)
    }

    fn end_braces(&mut self) {
        if let Some(line) = self.open_brace.take() {
            if !self.draft.is_begun() && !self.draft.is_tagged {
                self.draft.first_line = line;
            }
            self.draft.spoil(RecordError::Malformed("a { is never closed").at_line(line));
        }
    }

    fn give_asides_to_draft(&mut self) {
        for aside in std::mem::take(&mut self.asides) {
            match aside {
                Aside::Heading(name, value) if Fact::named(&name) == Some(Fact::Comment) => {
                    self.draft.remark(&value)
                }
                Aside::Heading(name, value) => self.draft.header.set(&name, &value),
                Aside::Prose(text) | Aside::Comment(text) if self.draft.moves.is_empty() => {
                    self.draft.header.remark(&text)
                }
                Aside::Prose(text) | Aside::Comment(text) => self.draft.remark(&text),
            }
        }
    }

    /// Starts a game with moves or a position at line `number`, unless tags have just started one.
    fn begin(&mut self, number: usize, sink: &mut Sink) {
        if self.draft.is_begun() || !self.draft.is_tagged {
            self.finish(sink);
            self.draft = Draft::new(number, Header::default());
            self.take_title();
        }
        self.give_asides_to_draft();
    }

    /// The last line of prose is the event, unless a heading gives that.
    fn take_title(&mut self) {
        let is_event = |aside: &Aside| matches!(aside, Aside::Heading(name, _) if Fact::named(name) == Some(Fact::Event));
        let last_prose = self.asides.iter().rposition(|aside| matches!(aside, Aside::Prose(_)));
        if let Some(index) = last_prose.filter(|_| !self.asides.iter().any(is_event))
            && let Aside::Prose(title) = self.asides.remove(index)
        {
            self.draft.header.tags.event = title;
        }
    }

    fn finish(&mut self, sink: &mut Sink) {
        let mut draft = std::mem::take(&mut self.draft);
        if self.tag_names.drain().any(|name| name.eq_ignore_ascii_case("fen")) {
            draft.spoil(RecordError::Malformed(
                "a FEN tag is not supported; give the cells on a line instead",
            ));
        }
        if !draft.is_begun() && !draft.is_tagged {
            return;
        }
        sink.game(Some(draft.first_line), draft.finish(&sink.hints))
    }
}
