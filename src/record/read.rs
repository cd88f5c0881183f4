//! Telling a file's format by its content, and handing on its games one at a time.

use std::io::{BufRead, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::decode::{CHUNK_BYTES, Text};
use super::error::RecordError;
use super::hints::Hints;
use super::sink::{Found, Halt, Sink};
use super::{c5, ggf, json, list, piskvork, renlib, rif, sgf, table, wthor, yixin};

/// Reads every game of `source`. WTHOR's names are looked for in `folder`.
pub fn read(
    source: impl Read,
    folder: Option<&Path>,
    hints: &Hints,
    take: &mut dyn FnMut(Found) -> ControlFlow<()>,
) {
    let mut sink = Sink::new(hints, take);
    if let Err(Halt::Unreadable(error)) = read_bytes(source, folder, &mut sink) {
        // There is nothing more to give, whatever the caller answers.
        let _ = sink.give(Found::Fault(None, error.to_string()));
    }
}

fn read_bytes(mut source: impl Read, folder: Option<&Path>, sink: &mut Sink) -> Result<(), Halt> {
    let mut head = Vec::new();
    source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut head)?;
    let whole = (&head[..]).chain(source);
    if yixin::is_pos(&head) {
        sink.game(None, yixin::read_pos(&head, sink.hints))
    } else if wthor::recognises(&head) {
        wthor::read(whole, folder, sink)
    } else if renlib::recognises(&head) {
        renlib::read(whole, sink)
    } else {
        read_text(Text::new(whole, sink.hints.encoding), sink)
    }
}

fn read_text(mut text: Text<impl Read>, sink: &mut Sink) -> Result<(), Halt> {
    let head = String::from_utf8_lossy(text.fill_buf()?).into_owned();
    let packed: String = head.to_ascii_lowercase().split_whitespace().collect();
    // A cell of monoku's own table may quote any other format.
    let is_own_table = table::is_own(&head);
    let bracketed_game = packed.split_once("(;").map(|(_, game)| game).filter(|game| game.contains('['));
    if head.contains('\0') {
        return Err(RecordError::NotText.into());
    } else if let Some(layout) = is_own_table.then(|| table::Layout::with_delimiter(&head, b',')).flatten() {
        table::read(&mut text, &layout, sink)?;
    } else if packed.starts_with('<') {
        rif::read(&mut text, sink)?;
    } else if json::recognises(&packed) {
        json::read(&mut text, sink)?;
    } else if list::starts_with_tag(&head) {
        list::read(&mut text, sink)?;
    } else if let Some(game) = bracketed_game {
        if ggf::recognises(game) { ggf::read(&mut text, sink)? } else { sgf::read(&mut text, sink)? }
    } else if c5::recognises(&packed) {
        c5::read(&mut text, sink)?;
    } else if piskvork::is_psq(&head) {
        piskvork::read_psq(&mut text, sink)?;
    } else if piskvork::is_rec(&head) {
        piskvork::read_rec(&mut text, sink)?;
    } else if yixin::is_sav(&head) {
        // A whole game is far shorter than the head, so a longer file fails its count.
        sink.game(None, yixin::read_sav(&head, sink.hints))?;
    } else if let Some(layout) = table::Layout::of(&head) {
        table::read(&mut text, &layout, sink)?;
    } else {
        list::read(&mut text, sink)?;
    }
    if sink.is_empty() && !packed.is_empty() {
        return Err(RecordError::NoGame.into());
    }
    if text.has_broken_characters {
        sink.warn("some bytes are no characters in the text's encoding; --encoding names another")?;
    }
    match text.detected {
        Some(encoding) => sink.guessed_encoding(encoding),
        None => Ok(()),
    }
}
