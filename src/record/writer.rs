//! Turning records into the bytes of one file.

use std::collections::BTreeSet;

use super::error::Unwritable;
use super::format::Format;
use super::loss::Loss;
use super::tree::Record;
use super::{ggf, list, piskvork, renlib, sgf};

pub struct Writer {
    format: Format,
    library: renlib::Library,
    losses: BTreeSet<Loss>,
}

impl Writer {
    pub fn new(format: Format) -> Writer {
        Writer { format, library: renlib::Library::default(), losses: BTreeSet::new() }
    }

    /// The bytes that can be written so far.
    pub fn add(&mut self, record: &Record) -> Result<Vec<u8>, Unwritable> {
        let text = match self.format {
            Format::Sgf => sgf::write(record),
            Format::Ggf => ggf::write(record).ok_or(Unwritable::OnlyOthello("GGF"))?,
            Format::Obf => list::write_obf(record).ok_or(Unwritable::OnlyOthello("OBF"))?,
            Format::Psq => piskvork::write_psq(record)?,
            Format::Lib => self.library.add(record).map(|()| String::new())?,
            Format::Moves => list::write(record),
        };
        for &loss in Loss::possible_in(self.format) {
            if !self.losses.contains(&loss) && loss.befalls(record, self.format) {
                self.losses.insert(loss);
            }
        }
        Ok(text.into_bytes())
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
