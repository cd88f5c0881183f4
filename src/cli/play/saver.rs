//! Saving a game again and again, without destroying whatever else its file held.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::saved;
use crate::cli::error::UsageError;
use crate::cli::interrupt::Interrupt;
use crate::cli::{output, stderr};
use crate::record::{self, Format, Hints, Record, Writer};
use crate::sys::{is_special_file, replace_file};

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

/// If the format would take a variation for more of the game, the variations are left out.
fn encode(record: &Record, path: &Path) -> Result<Encoded> {
    output::check_extension(path, &Format::ALL.map(Format::name))?;
    let format = Format::of_path(path).unwrap_or(Format::Sgf);
    let encode_checked = |record: &Record| -> Result<Encoded> {
        let mut writer = Writer::new(format);
        let mut bytes = writer.add(record)?;
        let warnings = writer.warnings();
        bytes.extend(writer.finish());
        ensure!(
            resumes_as(&bytes, record),
            "the game could not be resumed from the {} format",
            format.name()
        );
        Ok(Encoded { bytes, warnings })
    };
    let without_variations = |_| -> Result<Encoded> {
        let mut game = record.up_to(saved::resume(record)?.moves().len());
        game.notes.other.retain(|(name, _)| name != saved::UNPLAYED);
        let mut encoded = encode_checked(&game)?;
        encoded.warnings.push(format!("the {} format cannot hold these variations", format.name()));
        Ok(encoded)
    };
    encode_checked(record).or_else(without_variations).with_context(|| output::cannot_write(path))
}

/// Whether `bytes` resume at the same position as `record`, once the options name any rule that they lack.
fn resumes_as(bytes: &[u8], record: &Record) -> bool {
    let variant = record.variant();
    let hints = Hints { game: Some(variant.game()), size: Some(variant.size().into()), ..Hints::default() };
    let position = |record: &Record| saved::resume(record).ok().map(|game| game.position().to_string());
    let read_back = record::read(bytes, &hints).next().and_then(|record| position(&record.ok()?));
    read_back.is_some() && read_back == position(record)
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
        encode(&self.first, path).map(drop).map_err(|error| UsageError(format!("{error:#}")))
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
