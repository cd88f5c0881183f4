//! Turning records into the bytes of one file.

use std::collections::BTreeSet;

use super::format::Format;
use super::loss::Loss;
use super::{Record, ggf, list, psq, renlib, sgf};

pub struct Writer {
    format: Format,
    library: renlib::Library,
    losses: BTreeSet<Loss>,
}

impl Writer {
    pub fn new(format: Format) -> Writer {
        Writer { format, library: renlib::Library::default(), losses: BTreeSet::new() }
    }

    /// The bytes that can be written so far, or why the format cannot hold this game.
    pub fn add(&mut self, record: &Record) -> Result<Vec<u8>, &'static str> {
        let text = match self.format {
            Format::Sgf => sgf::write(record),
            Format::Ggf => ggf::write(record).ok_or("GGF holds only Othello")?,
            Format::Obf => list::write_obf(record).ok_or("OBF holds only Othello")?,
            Format::Psq => psq::write(record)?,
            Format::Lib => self.library.add(record).map(|()| String::new())?,
            Format::Moves => list::write(record),
        };
        Loss::add_all(record, self.format, &mut self.losses);
        Ok(text.into_bytes())
    }

    // TRANSITIONAL: a note, with no old way behind it. Every command that writes records (review in
    // cli/review.rs or cli/records.rs, and play's save) should write them with a `Writer`, and before `finish`
    // print each of `writer.warnings()` on stderr as `warning: {text}`, terminal or not. cli/convert.rs does so.
    /// A sentence for each kind of fact that the records so far had and the format cannot hold.
    pub fn warnings(&self) -> Vec<String> {
        self.losses.iter().map(|loss| loss.warning(self.format)).collect()
    }

    pub fn finish(self) -> Vec<u8> {
        if self.format == Format::Lib { self.library.to_bytes() } else { Vec::new() }
    }
}
