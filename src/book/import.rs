//! Telling what a file holds, and adding those that are books of some kind.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::edit::Edit;
use super::error::BookError;
use super::export::COLUMNS;
use super::foreign::{edax, egaroucid};
use super::proof::add_proofs;
use super::store::Book;
use super::yixin::{self, Database};
use crate::record::Text;
use crate::{othello, record, renju};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// Games or trees, for [`Edit::add_record`].
    Records { is_library: bool },
    /// For [`Edit::add_file`].
    Book(BookFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookFormat {
    Monoku,
    Edax,
    Egaroucid,
    Yixin,
    Proof,
    /// A book's positions as lines of text, which would otherwise pass for games.
    Listing,
}

impl InputKind {
    /// By the first bytes of a file.
    pub fn of(head: &[u8], path: &Path) -> InputKind {
        let is_db = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("db"));
        InputKind::Book(match head {
            _ if Book::recognises(head) => BookFormat::Monoku,
            _ if head.starts_with(b"monoku proof ") => BookFormat::Proof,
            _ if edax::recognises(head) => BookFormat::Edax,
            _ if egaroucid::recognises(head) => BookFormat::Egaroucid,
            _ if yixin::recognises(head) || is_db => BookFormat::Yixin,
            _ if is_listing(head) => BookFormat::Listing,
            _ => return InputKind::Records { is_library: record::is_library(head) },
        })
    }
}

/// Whether a text has the columns of an exported book, or Edax's lines of board, level, move and score.
fn is_listing(head: &[u8]) -> bool {
    let text = std::io::read_to_string(Text::new(head, None)).unwrap_or_default();
    text.lines().take(10).any(|line| has_exported_columns(line) || is_line_of_edax(line))
}

fn has_exported_columns(line: &str) -> bool {
    let line = line.to_lowercase();
    COLUMNS.iter().flat_map(|column| column.split('_')).all(|word| line.contains(word))
}

fn is_line_of_edax(line: &str) -> bool {
    let cells = line.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' ']));
    match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
        [board, level, _move, _score] => othello::starts_with_cells(board) && level.parse::<f64>().is_ok(),
        _ => false,
    }
}

impl Edit<'_> {
    /// Adds all of a file or, on an error, nothing. Returns the number of its records that a book cannot hold.
    pub fn add_file(&mut self, path: Option<&Path>, format: BookFormat) -> Result<u64, BookError> {
        let path = || path.ok_or(BookError::Piped);
        let open = || Ok::<_, BookError>(BufReader::new(File::open(path()?)?));
        self.attempt(|edit| {
            match format {
                BookFormat::Monoku => edit.add_book(&Book::open(path()?)?)?,
                BookFormat::Edax => edax::read(open()?, edit)?,
                BookFormat::Egaroucid => egaroucid::read(open()?, edit)?,
                BookFormat::Yixin => return Database::read(open()?)?.add_to(edit),
                BookFormat::Proof => add_proofs(edit, &renju::read_proof_file(open()?)?)?,
                BookFormat::Listing => return Err(BookError::Listing),
            }
            Ok(0)
        })
    }
}
