//! Telling a file's format by its content, and stepping through it with that format's parser.

use std::io::{BufRead, Chain, Cursor, Read};

use super::decode::{CHUNK_BYTES, Text};
use super::error::RecordError;
use super::outside::BracketedGames;
use super::sink::{Notice, Progress, Sink};
use super::{c5, ggf, json, list, piskvork, renlib, rif, sgf, table, wthor, yixin};

/// The head that showed the format, and the rest of the source.
type Whole<R> = Chain<Cursor<Vec<u8>>, R>;

pub enum Parser<R> {
    Wthor(wthor::Parser<Whole<R>>),
    Table(Box<table::Parser<Whole<R>>>),
    Rif(Box<rif::Parser<Whole<R>>>),
    Text(Box<Text<Whole<R>>>, TextParser),
}

/// The parsers that only borrow their text.
pub enum TextParser {
    Sgf(BracketedGames),
    Ggf(BracketedGames),
    Json(json::Parser),
    C5(Box<c5::Parser>),
    Psq(piskvork::PsqParser),
    Rec(piskvork::RecParser),
    List(Box<list::Parser>),
}

impl<R: Read> Parser<R> {
    /// None if the file was read in one go.
    pub fn for_contents(
        mut source: R,
        name_files: &wthor::NameFiles,
        sink: &mut Sink,
    ) -> Result<Option<Parser<R>>, RecordError> {
        let mut head = Vec::new();
        source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut head)?;
        if yixin::is_pos(&head) {
            sink.game(None, yixin::read_pos(&head, &sink.hints));
            Ok(None)
        } else if wthor::recognises(&head) {
            let whole = Cursor::new(head).chain(source);
            Ok(Some(Parser::Wthor(wthor::Parser::new(whole, name_files, &sink.hints))))
        } else if renlib::recognises(&head) {
            renlib::read(Cursor::new(head).chain(source), sink)?;
            Ok(None)
        } else {
            Parser::for_text(Text::new(Cursor::new(head).chain(source), sink.hints.encoding), sink)
        }
    }

    fn for_text(mut text: Text<Whole<R>>, sink: &mut Sink) -> Result<Option<Parser<R>>, RecordError> {
        let head = String::from_utf8_lossy(text.fill_buf()?).into_owned();
        let packed: String = head.to_ascii_lowercase().split_whitespace().collect();
        let bracketed_game = packed.split_once("(;").map(|(_, game)| game).filter(|game| game.contains('['));
        let as_table = |text, layout| Ok(Some(Parser::Table(Box::new(table::Parser::new(text, layout)))));
        let parser = if head.contains('\0') {
            return Err(RecordError::NotText);
        } else if packed.is_empty() && text.is_in_last_chunk() {
            return Ok(None);
        } else if let Some(layout) =
            table::is_own(&head).then(|| table::Layout::with_delimiter(&head, b',')).flatten()
        {
            // It comes first, since its cells may quote any other format.
            return as_table(text, layout);
        } else if packed.starts_with('<') {
            return Ok(Some(Parser::Rif(Box::new(rif::Parser::new(text)))));
        } else if json::recognises(&packed) {
            TextParser::Json(Default::default())
        } else if list::starts_with_tag(&head) {
            TextParser::List(Default::default())
        } else if bracketed_game.is_some_and(ggf::recognises) {
            TextParser::Ggf(Default::default())
        } else if bracketed_game.is_some() {
            TextParser::Sgf(Default::default())
        } else if c5::recognises(&packed) {
            TextParser::C5(Default::default())
        } else if piskvork::is_psq(&head) {
            TextParser::Psq(Default::default())
        } else if piskvork::is_rec(&head) {
            TextParser::Rec(Default::default())
        } else if yixin::is_sav(&head) {
            // A whole game is far shorter than the head, so a longer file fails its count.
            sink.game(None, yixin::read_sav(&head, &sink.hints));
            return Ok(None);
        } else if let Some(layout) = table::Layout::of(&head) {
            return as_table(text, layout);
        } else {
            TextParser::List(Default::default())
        };
        Ok(Some(Parser::Text(Box::new(text), parser)))
    }

    pub fn step(&mut self, sink: &mut Sink) -> Result<Progress, RecordError> {
        let (progress, text) = match self {
            Parser::Wthor(parser) => return parser.step(sink),
            Parser::Table(parser) => (parser.step(sink)?, parser.text()),
            Parser::Rif(parser) => (parser.step(sink)?, parser.text()),
            Parser::Text(text, parser) => (parser.step(text, sink)?, &**text),
        };
        if progress == Progress::Done {
            if sink.games == 0 {
                return Err(RecordError::NoGame);
            }
            if text.has_broken_characters {
                sink.notice(Notice::BrokenCharacters);
            }
            if let Some(encoding) = text.detected {
                sink.notice(Notice::GuessedEncoding(encoding));
            }
        }
        Ok(progress)
    }
}

impl TextParser {
    fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        match self {
            TextParser::Sgf(games) => games.step(text, true, sink, sgf::read),
            TextParser::Ggf(games) => games.step(text, false, sink, ggf::read),
            TextParser::Json(parser) => parser.step(text, sink),
            TextParser::C5(parser) => parser.step(text, sink),
            TextParser::Psq(parser) => parser.step(text, sink),
            TextParser::Rec(parser) => parser.step(text, sink),
            TextParser::List(parser) => parser.step(text, sink),
        }
    }
}
