//! A game that is being read, and may go on in the next line.

use super::line::{Content, Item, MoveLine, are_moves, content};
use super::position::{is_position, parse_position};
use super::token::Context;
use crate::base::Color;
use crate::game::{Game, Position};
use crate::record::decode::{MAX_PIECE_BYTES, too_long};
use crate::record::ending::{Ending, Forfeit};
use crate::record::error::RecordError;
use crate::record::fit::{MAX_MOVES, WrittenMove, checked_line, fit_any, fit_to_the_end};
use crate::record::header::Header;
use crate::record::hints::Hints;
use crate::record::opening::DECISIONS;
use crate::record::tree::{Record, append_line};

/// After so many stones, Swap2's opener chooses a colour.
const SWAP2_STONES: usize = 5;

/// What came last, where it matters to the next item.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Other,
    Dashes,
    Choice,
}

#[derive(Default)]
pub struct Draft {
    pub first_line: usize,
    pub header: Header,
    /// It has PGN's tags, so only new ones or a result end it.
    pub is_tagged: bool,
    /// Its result has been given.
    pub is_closed: bool,
    pub moves: Vec<WrittenMove>,
    /// How many of them the last line had.
    pub last_width: usize,
    start: Option<Position>,
    /// `resigns` stood in place of the next move.
    forfeit: Option<Forfeit>,
    previous: Previous,
    /// How many places in the two columns are taken by choices and their fillers.
    idle_turns: usize,
    /// Whoever began has chosen White, or the other player Black.
    has_swapped: bool,
    names_movers: bool,
    /// How many moves came before the bracket that is open.
    open_bracket: Option<usize>,
    bracketed_moves: usize,
    bytes: usize,
    fault: Option<RecordError>,
}

/// `resign 1-0`: a word in place of the last move, and then the result that ends a game in PGN.
pub fn forfeit_and_score(text: &str) -> Option<(&str, &str)> {
    let (word, score) = text.rsplit_once(' ')?;
    (Forfeit::named(word).is_some() && Ending::of_score(score).is_some()).then_some((word.trim(), score))
}

impl Draft {
    pub fn new(first_line: usize, header: Header) -> Draft {
        Draft { first_line, header, ..Draft::default() }
    }

    pub fn is_begun(&self) -> bool {
        self.start.is_some() || !self.moves.is_empty() || self.is_spoiled()
    }

    pub fn is_spoiled(&self) -> bool {
        self.fault.is_some()
    }

    /// Only the first fault is kept.
    pub fn spoil(&mut self, error: RecordError) {
        self.fault.get_or_insert(error);
    }

    /// Counts text towards the limit for one game.
    pub fn count(&mut self, bytes: usize) -> Result<(), RecordError> {
        self.bytes += bytes;
        if self.bytes > MAX_PIECE_BYTES { Err(too_long()) } else { Ok(()) }
    }

    /// A remark on the last move, or on the start.
    pub fn remark(&mut self, text: &str) {
        append_line(
            self.moves.last_mut().map_or(&mut self.header.notes.comment, |last| &mut last.comment),
            text,
        );
    }

    /// Takes `text` as the result if it reads as one, and otherwise as a remark.
    pub fn words(&mut self, text: &str) {
        if let Some((word, score)) = forfeit_and_score(text) {
            self.words(word);
            self.result(score);
        } else if let Some(forfeit) = Forfeit::named(text).filter(|_| !text.eq_ignore_ascii_case("time")) {
            self.forfeit = Some(forfeit);
            self.is_closed = true;
        } else if Ending::of_words(text).is_some() {
            self.result(text);
        } else {
            self.remark(text);
        }
    }

    pub fn result(&mut self, text: &str) {
        self.header.set("Result", text);
        self.is_closed = true;
    }

    fn push(&mut self, written: WrittenMove) {
        self.previous = if written.is_blank { Previous::Dashes } else { Previous::Other };
        // Any game is illegal before it is this long.
        if self.moves.len() < MAX_MOVES {
            self.moves.push(written);
        }
        self.is_closed = false;
        if self.forfeit.is_some() {
            self.spoil(RecordError::AfterForfeit);
        }
    }

    pub fn add(&mut self, number: usize, line: MoveLine) {
        let width = line.moves().count();
        if width > 0 {
            self.last_width = width;
        }
        if let Some(error) = line.error {
            self.spoil(RecordError::AtColumn(number, error));
        }
        line.items.into_iter().for_each(|item| self.add_item(item));
    }

    fn add_item(&mut self, item: Item) {
        // In `3. k9 -- 4. black g7` the opener chooses Black, and g7 is White's.
        let awaits_choice = self.previous == Previous::Dashes && self.moves.len() == SWAP2_STONES + 1;
        match item {
            Item::Move(mv) => self.push(mv.into()),
            Item::Mover(color) if awaits_choice && !self.names_movers => self.choose(&color),
            Item::Mover(_) => (self.names_movers, self.previous) = (true, Previous::Other),
            Item::Choice(text) => self.choose(&text),
            Item::Dashes if self.previous == Previous::Choice => {
                self.idle_turns += 1;
                self.previous = Previous::Other;
            }
            Item::Dashes => self.push(WrittenMove::blank()),
            Item::Opening(text, game) => {
                self.header.remark(&format!("{DECISIONS}{text}"));
                self.header.game.get_or_insert(game);
            }
            Item::Remark(text) => self.remark(&text),
            Item::Words(text) => self.words(&text),
            Item::Score(text) => self.result(&text),
            Item::Open => self.open_bracket = self.open_bracket.or(Some(self.moves.len())),
            Item::Close => {
                self.bracketed_moves +=
                    self.open_bracket.take().map_or(0, |before| self.moves.len().saturating_sub(before))
            }
        }
    }

    /// A choice takes a move's place in the players' two columns, and dashes beside it only fill a place.
    fn choose(&mut self, text: &str) {
        if self.previous == Previous::Dashes {
            self.moves.pop();
            self.idle_turns += 1;
        }
        let (seat, chosen) = ((self.moves.len() + self.idle_turns) % 2, Color::from_name(text));
        match chosen {
            Some(color) => self.has_swapped = color.index() != seat,
            None => self.has_swapped ^= text.eq_ignore_ascii_case("swap"),
        }
        self.idle_turns += 1;
        self.remark(text);
        // If the next stone is the other player's, dashes in its place are that player's pass.
        let hands_over =
            self.header.names_seats && chosen.is_some_and(|color| color.index() != self.moves.len() % 2);
        self.previous = if hands_over { Previous::Other } else { Previous::Choice };
    }

    /// Starts from the position on `line`, which moves and then OBF's answers may follow.
    pub fn set_up(&mut self, number: usize, line: &str, hints: &Hints) {
        let (start, length) = match parse_position(line, &self.header.hints(hints)) {
            Ok(parsed) => parsed,
            Err(error) => return self.spoil(error),
        };
        self.start = Some(start);
        let rest: String = line.chars().skip(length).collect();
        let (moves, answers) = rest.split_once([';', '；']).unwrap_or((&rest, ""));
        // The spaces keep the columns right.
        self.add_moves(number, &format!("{}{moves}", " ".repeat(length)));
        if !self.moves.is_empty() && are_moves(answers, 1) && !answers.contains(':') {
            self.spoil(RecordError::expected("answers or a remark after the ;", answers));
        }
        append_line(&mut self.header.notes.comment, answers.trim_start_matches(';').trim());
    }

    fn add_moves(&mut self, number: usize, text: &str) {
        let mut context = Context::default();
        match content(text, &mut context) {
            Content::Moves(line) => self.add(number, line),
            Content::Prose | Content::Number(_) => self.words(text.trim()),
            Content::Blank => {}
        }
        if context.is_in_braces {
            self.spoil(RecordError::Malformed("a { is never closed").at_line(number));
        }
    }

    /// Adds text that is known to be this game's moves, such as a cell of a table.
    pub fn add_text(&mut self, first_line: usize, text: &str, hints: &Hints) {
        for (number, line) in (first_line..).zip(text.lines()) {
            if !self.is_begun() && is_position(line) {
                self.set_up(number, line, hints);
                continue;
            }
            let is_prose =
                matches!(content(line, &mut Context::default()), Content::Prose | Content::Number(_));
            if is_prose
                && line.contains(|symbol: char| symbol.is_ascii_digit())
                && Ending::of_words(line).is_none()
            {
                self.spoil(RecordError::expected("moves", line.trim()).at_line(number));
            }
            self.add_moves(number, line);
        }
    }

    /// The game with `more` moves.
    pub fn replay(&self, hints: &Hints, more: &[WrittenMove]) -> Result<Record, RecordError> {
        let bare = self.moves.iter().chain(more).map(|written| WrittenMove::from(written.played));
        self.fit(hints, &bare.collect::<Vec<_>>())
    }

    fn fit(&self, hints: &Hints, moves: &[WrittenMove]) -> Result<Record, RecordError> {
        match &self.start {
            Some(start) => checked_line(start.clone(), moves),
            None => fit_any(&self.header.hints(hints), moves.is_empty().then_some(Game::Othello), moves),
        }
    }

    pub fn finish(mut self, hints: &Hints) -> Result<Record, RecordError> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if (1..self.moves.len()).contains(&self.bracketed_moves) {
            return Err(RecordError::Malformed(
                "the moves in brackets could be the game's or a variation; put a variation in { }",
            ));
        }
        let awaits_the_opener_s_choice =
            self.header.names_seats && self.idle_turns == 0 && self.moves.len() == SWAP2_STONES + 1;
        self.moves.pop_if(|last| last.is_blank && awaits_the_opener_s_choice);
        let has_swapped = self.header.names_seats && self.has_swapped;
        let mut stated = self.header.stated_ending();
        if let Some(ending) = stated.as_mut().filter(|_| has_swapped) {
            ending.winner = ending.winner.map(|winner| !winner);
        }
        let record = fit_to_the_end(&self.moves, stated, |moves| self.fit(hints, moves))?;
        if let Some(forfeit) = self.forfeit {
            let ending = Ending::forfeited_at(&record.end(), forfeit);
            let stated = Ending::parse(&self.header.result, record.variant().game());
            // The word may also be about the last mover, which a stated result shows.
            // Until the players are exchanged below, a winner is named by seat.
            let by_seat = ending.winner.map(|winner| if has_swapped { !winner } else { winner });
            let winner = stated.and_then(|stated| stated.winner).or(by_seat);
            self.header.tags.ending = Some(Ending { winner, ..ending });
        }
        let mut record = self.header.describe(record);
        if has_swapped {
            record.exchange_players();
        }
        Ok(record)
    }
}
