//! Cutting a stream of JSON into games.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::Value;

use super::{egaroucid, own, quest};
use crate::record::decode::{MAX_PIECE_BYTES, Text, too_long};
use crate::record::error::RecordError;
use crate::record::hints::Hints;
use crate::record::sink::{Progress, Sink};
use crate::record::tree::Record;

/// `packed` is without spaces.
pub fn recognises(packed: &str) -> bool {
    packed.starts_with("{\"") || packed.starts_with("[{\"")
}

/// Games may follow each other, or stand in a list, which may be an object's `games`.
#[derive(Default)]
pub struct Parser {
    /// The rest of such a list.
    listed: std::vec::IntoIter<Value>,
}

impl Parser {
    pub fn step(&mut self, text: &mut Text<impl Read>, sink: &mut Sink) -> Result<Progress, RecordError> {
        if let Some(game) = self.listed.next() {
            sink.game(None, record(&game, &sink.hints));
            return Ok(Progress::More);
        }
        if !skip_space(text)? {
            return Ok(Progress::Done);
        }
        let line = text.line;
        let mut source = text.by_ref().take(MAX_PIECE_BYTES as u64);
        let value = Value::deserialize(&mut serde_json::Deserializer::from_reader(&mut source));
        if source.limit() == 0 {
            return Err(too_long());
        }
        let mut value = value.map_err(|cause| RecordError::Json { line, cause })?;
        match value.get_mut("games").map(Value::take).unwrap_or(value) {
            Value::Array(games) => self.listed = games.into_iter(),
            game => sink.game(Some(line), record(&game, &sink.hints)),
        }
        Ok(Progress::More)
    }
}

/// Whether there is more.
fn skip_space(text: &mut impl BufRead) -> std::io::Result<bool> {
    while let Some(next) = text.fill_buf()?.first() {
        if !next.is_ascii_whitespace() {
            return Ok(true);
        }
        text.consume(1);
    }
    Ok(false)
}

fn record(game: &Value, hints: &Hints) -> Result<Record, RecordError> {
    match game.as_object() {
        Some(fields) if own::recognises(fields) => own::record(game, fields, hints),
        Some(fields) if egaroucid::recognises(fields) => egaroucid::record(fields),
        _ => quest::record(game, hints),
    }
}
