//! Turning records into the bytes of one file.

use std::collections::BTreeSet;

use super::error::Unwritable;
use super::format::Format;
use super::hints::Hints;
use super::loss::Loss;
use super::read::read;
use super::tree::Record;
use super::{ggf, json, list, piskvork, renlib, sgf, table};
use crate::base::Move;

pub struct Writer {
    format: Format,
    library: renlib::Library,
    losses: BTreeSet<Loss>,
    is_begun: bool,
    /// In a list of moves.
    last_line: String,
}

/// Whether a reader tells two lines of moves apart.
fn are_told_apart(first: &str, second: &str) -> bool {
    if first.split_whitespace().next() == second.split_whitespace().next() {
        return true;
    }
    let both = [first, second].concat();
    let mut records = read(both.as_bytes(), &Hints::default());
    records.by_ref().for_each(drop);
    records.number() == 2
}

impl Writer {
    pub fn new(format: Format) -> Writer {
        Writer {
            format,
            library: renlib::Library::default(),
            losses: BTreeSet::new(),
            is_begun: false,
            last_line: String::new(),
        }
    }

    /// The bytes that can be written so far.
    pub fn add(&mut self, record: &Record) -> Result<Vec<u8>, Unwritable> {
        let text = self.text(record, None)?;
        for &loss in Loss::possible_in(self.format) {
            if !self.losses.contains(&loss) && loss.befalls(record, self.format) {
                self.losses.insert(loss);
            }
        }
        Ok(text.into_bytes())
    }

    /// Likewise for the position after so many plies. Whoever asks for that expects to lose the rest.
    pub fn add_position(&mut self, record: &Record, plies: usize) -> Result<Vec<u8>, Unwritable> {
        let next = record.main_line().nth(plies).map(|branch| branch.played.mv);
        Ok(self.text(&record.up_to(plies), next)?.into_bytes())
    }

    fn text(&mut self, record: &Record, next: Option<Move>) -> Result<String, Unwritable> {
        let text = match self.format {
            Format::Sgf => sgf::write(record),
            Format::Ggf => ggf::write(record).ok_or(Unwritable::OnlyOthello("GGF"))?,
            Format::Obf => list::write_obf(record).ok_or(Unwritable::OnlyOthello("OBF"))?,
            Format::Psq => piskvork::write_psq(record)?,
            Format::Lib => self.library.add(record).map(|()| String::new())?,
            Format::Moves => list::write(record),
            Format::Json => json::write(record, next),
            Format::Csv if self.is_begun => table::write(record, next),
            Format::Csv => table::names_row() + &table::write(record, next),
            Format::Pgn => list::pgn::write(record),
        };
        if self.format == Format::Moves && !self.losses.contains(&Loss::Boundaries) {
            if self.is_begun && !are_told_apart(&self.last_line, &text) {
                self.losses.insert(Loss::Boundaries);
            }
            self.last_line.clone_from(&text);
        }
        self.is_begun = true;
        Ok(text)
    }

    /// A sentence for each kind of fact that the records so far had and the format cannot hold.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |loss: &Loss| format!("the {} format cannot hold {}", self.format.name(), loss.name());
        self.losses.iter().map(warning).collect()
    }

    pub fn finish(self) -> Vec<u8> {
        if self.format == Format::Lib { self.library.to_bytes() } else { Vec::new() }
    }
}
