//! Saving a game again and again, without destroying whatever else its file held.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};

use crate::base::{is_special_file, replace_file};
use crate::cli::error::UsageError;
use crate::cli::interrupt::Interrupt;
use crate::cli::{output, stderr};
use crate::record::{Format, Record, Writer};

pub struct Saver {
    interrupt: Interrupt,
    /// The game as it was begun or resumed.
    first: Record,
    /// Contents that hold nothing but this game, and so need no backup.
    own_contents: HashSet<Vec<u8>>,
    /// Each is given once.
    warnings: HashSet<String>,
}

/// A game in a file's format.
struct Encoded {
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

fn encode(record: &Record, path: &Path) -> Result<Encoded> {
    output::check_extension(path, &Format::ALL.map(Format::name))?;
    let mut writer = Writer::new(Format::of_path(path).unwrap_or(Format::Sgf));
    let mut bytes = writer.add(record).map_err(|cause| anyhow!("{}: {cause}", output::cannot_write(path)))?;
    let warnings = writer.warnings();
    bytes.extend(writer.finish());
    Ok(Encoded { bytes, warnings })
}

impl Saver {
    pub fn new(first: Record, interrupt: Interrupt) -> Saver {
        Saver { interrupt, first, own_contents: HashSet::new(), warnings: HashSet::new() }
    }

    /// From now on the files that hold the last game are another game's.
    pub fn begin(&mut self, first: Record) {
        self.first = first;
        self.own_contents.clear();
    }

    /// Refuses a file whose format cannot hold the game, before any of it is played.
    pub fn check_format(&self, path: &Path) -> Result<(), UsageError> {
        encode(&self.first, path).map(drop).map_err(|error| UsageError(error.to_string()))
    }

    pub fn save(&mut self, record: &Record, path: &Path) -> Result<()> {
        let Encoded { bytes, warnings } = encode(record, path)?;
        for warning in warnings {
            if self.warnings.insert(warning.clone()) {
                stderr::warn(warning);
            }
        }
        self.own_contents.extend(encode(&self.first, path).map(|first| first.bytes));

        // A pipe has no temporary file to leave behind, and may never take the bytes.
        let _until_whole = (!is_special_file(path)).then(|| self.interrupt.postpone_exit());
        if !self.holds_only_this_game(path) {
            output::keep_backup(path)?;
        }
        replace_file(path, [&bytes]).map_err(|cause| anyhow!("{}: {cause}", output::cannot_write(path)))?;
        self.own_contents.insert(bytes);
        Ok(())
    }

    fn holds_only_this_game(&self, path: &Path) -> bool {
        // The length comes first, so that a large collection is not read.
        let has_own_length = |file: fs::Metadata| {
            file.is_file() && self.own_contents.iter().any(|own| own.len() as u64 == file.len())
        };
        path.metadata().is_ok_and(has_own_length)
            && fs::read(path).is_ok_and(|contents| self.own_contents.contains(&contents))
    }
}
