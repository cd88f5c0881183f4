//! RenjuNet's `.rif`: XML with tables of rules, players and tournaments, and then the games.

use std::collections::HashMap;
use std::io::{Read, Take};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::decode::{MAX_PIECE_BYTES, Text, too_long};
use super::ending::Ending;
use super::error::RecordError;
use super::fit::{WrittenMove, fit_among, fit_to_the_end};
use super::header::Header;
use super::hints::{Hints, names_only_a_rule};
use super::list::are_moves;
use super::opening::{OTHER_FIFTHS, SWAPS};
use super::sink::{Progress, Sink};
use super::tree::{Record, append_line};
use crate::base::{Color, Scanner, excerpt, plain};
use crate::game::Game;
use crate::renju::Rule;

const SIZE: u32 = 15;
/// Elements inside each other, and the attributes of one. RenjuNet has three and a dozen.
const MAX_DEPTH: usize = 100;
const MAX_ATTRIBUTES: usize = 100;
/// Of all the tables together.
const MAX_NAMES: usize = 1_000_000;
const TABLES: [&str; 4] = ["rule", "opening", "player", "tournament"];

fn at_most(count: usize, max: usize, parts: &'static str) -> Result<(), RecordError> {
    if count > max { Err(RecordError::TooMany { whole: "XML", max, parts }) } else { Ok(()) }
}

struct Attributes(Vec<(String, String)>);

impl Attributes {
    fn of(element: &BytesStart) -> Result<Attributes, RecordError> {
        let mut pairs = Vec::new();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(quick_xml::Error::from)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value);
            pairs.push((attribute.key.0.to_ascii_lowercase(), value.trim().to_string()));
            at_most(pairs.len(), MAX_ATTRIBUTES, "attributes on an element")?;
        }
        Ok(Attributes(pairs))
    }

    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }
}

struct Entry {
    name: String,
    date: String,
}

struct OpenGame {
    line: usize,
    attributes: Attributes,
    moves: String,
    /// Any other text in it.
    comment: String,
}

#[derive(Default)]
struct Database {
    /// By element and id.
    tables: HashMap<(String, String), Entry>,
    depth: usize,
    game: Option<OpenGame>,
    is_in_moves: bool,
}

pub struct Parser<R> {
    events: Reader<Take<Text<R>>>,
    buffer: Vec<u8>,
    database: Database,
}

impl<R: Read> Parser<R> {
    pub fn new(text: Text<R>) -> Parser<R> {
        let mut events = Reader::from_reader(text.take(0));
        events.config_mut().expand_empty_elements = true;
        events.config_mut().allow_dangling_amp = true;
        Parser { events, buffer: Vec::new(), database: Database::default() }
    }

    pub fn text(&self) -> &Text<R> {
        self.events.get_ref().get_ref()
    }

    pub fn step(&mut self, sink: &mut Sink) -> Result<Progress, RecordError> {
        self.buffer.clear();
        self.events.get_mut().set_limit(MAX_PIECE_BYTES as u64);
        let event = self.events.read_event_into(&mut self.buffer);
        let line = self.events.get_ref().get_ref().line;
        if self.events.get_ref().limit() == 0 {
            return Err(too_long());
        }
        let event = event.map_err(|error| RecordError::from(error).at_line(line))?;
        if event == Event::Eof {
            let Some(game) = &self.database.game else { return Ok(Progress::Done) };
            return Err(RecordError::Malformed("the file ends in this game").at_line(game.line));
        }
        if let Some(game) = self.database.take(event, line).map_err(|error| error.at_line(line))? {
            sink.game(Some(game.line), self.database.record(&game, &sink.hints));
        }
        Ok(Progress::More)
    }
}

impl Database {
    /// Returns a game once it is whole.
    fn take(&mut self, event: Event, line: usize) -> Result<Option<OpenGame>, RecordError> {
        match event {
            Event::Start(element) => self.open(&element, line)?,
            Event::Text(piece) => self.add_text(&piece.xml10_content())?,
            Event::CData(piece) => self.add_text(&piece.xml10_content())?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                self.add_text(&unescape(&reference).unwrap_or(reference.as_str().into()))?;
            }
            Event::End(element) => {
                self.depth = self.depth.saturating_sub(1);
                self.is_in_moves &= !element.name().0.eq_ignore_ascii_case("move");
                self.add_text(" ")?;
                if element.name().0.eq_ignore_ascii_case("game") {
                    return Ok(self.game.take());
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn open(&mut self, element: &BytesStart, line: usize) -> Result<(), RecordError> {
        let (name, attributes) = (element.name().0.to_ascii_lowercase(), Attributes::of(element)?);
        self.depth += 1;
        at_most(self.depth, MAX_DEPTH, "elements inside each other")?;
        match (name.as_str(), &mut self.game) {
            ("game", None) => {
                self.game = Some(OpenGame { line, attributes, moves: String::new(), comment: String::new() });
            }
            ("move", Some(game)) => {
                game.moves.push(' ');
                self.is_in_moves = true;
            }
            ("game", Some(_)) => return Err(RecordError::Malformed("a game starts inside another")),
            ("move", None) => return Err(RecordError::Malformed("there are moves outside any game")),
            (table, _) if TABLES.contains(&table) => {
                let whole_name = format!("{} {}", attributes.get("name"), attributes.get("surname"));
                let entry = Entry { name: whole_name.trim().into(), date: attributes.get("start").into() };
                self.tables.insert((name, attributes.get("id").into()), entry);
                at_most(self.tables.len(), MAX_NAMES, "players and tournaments")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, piece: &str) -> Result<(), RecordError> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let place = if self.is_in_moves { &mut game.moves } else { &mut game.comment };
        place.push_str(piece);
        if place.len() > MAX_PIECE_BYTES { Err(too_long()) } else { Ok(()) }
    }

    fn entry(&self, table: &str, id: &str) -> Option<&Entry> {
        self.tables.get(&(table.into(), id.into()))
    }

    /// Empty if the table has none.
    fn name(&self, table: &str, id: &str) -> &str {
        self.entry(table, id).map_or("", |entry| &entry.name)
    }

    fn header(&self, game: &OpenGame) -> Header {
        let mut header = Header::default();
        for (key, value) in game.attributes.0.iter().filter(|(_, value)| !["", "-"].contains(&value.as_str()))
        {
            match key.as_str() {
                "black" | "white" => header.set(key, self.name("player", value)),
                "tournament" => {
                    header.set("Event", self.name(key, value));
                    header.set("Date", self.entry(key, value).map_or("", |entry| &entry.date));
                }
                "rule" if names_only_a_rule(self.name(key, value)) => {}
                "rule" => header.set("Opening rule", self.name(key, value)),
                "opening" => header.set("Opening", self.name(key, value)),
                "alt" => append_line(&mut header.notes.comment, &format!("{OTHER_FIFTHS}{value}")),
                "swap" => append_line(&mut header.notes.comment, &format!("{SWAPS}{value}")),
                "bresult" => match value.parse() {
                    Ok(1.0) => header.tags.ending = Some(Ending::won_by(Some(Color::Black))),
                    Ok(0.5) => header.tags.ending = Some(Ending::won_by(None)),
                    Ok(0.0) => header.tags.ending = Some(Ending::won_by(Some(Color::White))),
                    _ => header.set(key, value),
                },
                _ => header.set(key, value),
            }
        }
        append_line(&mut header.notes.comment, game.comment.trim());
        header
    }

    fn record(&self, game: &OpenGame, hints: &Hints) -> Result<Record, RecordError> {
        let text = plain(&game.moves);
        let moves = Scanner::new(text.trim()).all_moves()?;
        if moves.is_empty() && are_moves(&game.comment, 2) {
            return Err(RecordError::StrayMoves(excerpt(game.comment.trim())));
        }
        let mut moves: Vec<WrittenMove> = moves.into_iter().map(WrittenMove::from).collect();
        if let Some(last) = moves.last_mut() {
            last.is_blank = text.trim_end().ends_with("--");
        }
        let is_gomoku =
            self.name("rule", game.attributes.get("rule")).to_ascii_lowercase().contains("gomoku");
        let rule = if is_gomoku { Rule::Standard } else { Rule::Renju };
        let header = self.header(game);
        let fit = |moves: &[WrittenMove]| fit_among(hints, &[Game::FiveInARow(rule)], &[SIZE], moves);
        let record = fit_to_the_end(&moves, header.stated_ending(), fit)?;
        Ok(header.describe(record))
    }
}
