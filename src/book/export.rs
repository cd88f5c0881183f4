//! Writing a book in other formats.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::error::BookError;
use super::filter::GameFilter;
use super::foreign::edax;
use super::rows::position_of;
use super::store::Book;
use super::summary::Facts;
use super::tree;
use super::yixin::Database;
use crate::record::{Format, Record, Writer, csv_line, guarded};

pub const COLUMNS: [&str; 13] = [
    "game",
    "size",
    "position",
    "score",
    "proof",
    "depth",
    "source",
    "games",
    "black_wins",
    "draws",
    "white_wins",
    "label",
    "comment",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    RenLib,
    Sgf,
    Yixin,
    Edax,
    Csv,
    Json,
}

impl Book {
    /// Returns a sentence for each kind of thing that the format cannot hold.
    pub fn export(&self, format: ExportFormat, out: &mut dyn Write) -> Result<Vec<String>, BookError> {
        self.snapshot(|| match format {
            ExportFormat::RenLib => self.write_records(Format::Lib, out),
            ExportFormat::Sgf => self.write_records(Format::Sgf, out),
            ExportFormat::Yixin => {
                let (database, positions) = Database::of_book(self)?;
                out.write_all(&database.to_bytes()?)?;
                let what = "positions of Othello or caro, or with a pass";
                Ok(left_out(&[(positions, what), (self.size()?.1, "games")]))
            }
            ExportFormat::Edax => {
                let (bytes, positions) = edax::write(self)?;
                out.write_all(&bytes)?;
                let what = "positions that Edax's book has no record for";
                Ok(left_out(&[(positions, what), (self.size()?.1, "games"), (self.notes()?, "notes")]))
            }
            ExportFormat::Csv => {
                out.write_all(csv_line(COLUMNS).as_bytes())?;
                self.write_rows(|row| {
                    out.write_all(csv_line(COLUMNS.map(|column| cell(row, column))).as_bytes())
                })
            }
            ExportFormat::Json => self.write_rows(|row| writeln!(out, "{row}")),
        })
    }

    fn write_records(&self, format: Format, out: &mut dyn Write) -> Result<Vec<String>, BookError> {
        let (mut writer, mut refused) = (Writer::new(format), 0);
        let mut write = |record: Record| {
            match writer.add(&record) {
                Ok(bytes) => out.write_all(&bytes)?,
                Err(_) => refused += 1,
            }
            Ok(())
        };
        tree::each_tree(self, format == Format::Lib, &mut write)?;
        for game in self.games(None, &GameFilter::default())? {
            let mut game = game?;
            if format == Format::Lib {
                tree::guard_labels(&mut game.notes, &mut game.branches);
            }
            write(game)?;
        }
        let mut warnings = writer.warnings();
        warnings.extend(left_out(&[(refused, "trees and games that do not begin on an empty 15x15 board")]));
        out.write_all(&writer.finish())?;
        Ok(warnings)
    }

    /// Hands `write` an object with the [`COLUMNS`] for every position.
    fn write_rows(&self, mut write: impl FnMut(&Value) -> io::Result<()>) -> Result<Vec<String>, BookError> {
        self.each_key(|key| {
            let (position, entry) = (position_of(&key)?, self.entry(&key)?.unwrap_or_default());
            let (variant, counts) = (position.variant(), self.counts(&key, position.turn())?);
            let mut facts = json!(Facts::new(variant.game(), entry.value, counts, &entry));
            facts["game"] = variant.game().name().into();
            facts["size"] = variant.size().into();
            facts["position"] = position.to_string().into();
            Ok(write(&COLUMNS.into_iter().map(|column| (column, facts[column].take())).collect())?)
        })?;
        Ok(Vec::new())
    }
}

fn left_out(counts: &[(u64, &str)]) -> Vec<String> {
    let missing = counts.iter().filter(|(count, _)| *count > 0);
    missing.map(|(count, what)| format!("{count} {what} are left out")).collect()
}

/// Users' text is kept from being taken for a formula.
fn cell(row: &Value, column: &str) -> String {
    match &row[column] {
        Value::Null => String::new(),
        Value::String(text) if matches!(column, "label" | "comment") => guarded(text.clone()),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
