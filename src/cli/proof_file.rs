//! The file of `solve --proof`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::batch::BatchItem;
use super::{output, stderr};
use crate::base::{Color, Move, ParseError, Scanner, plain};
use crate::game::{self, SpeltOut, Variant};
use crate::record::{Format, Record, Writer, sgf};
use crate::renju::{self, Position, Proof, TreeTooLarge};
use crate::sys::{replace_file, with_suffix};

/// By the number of the position, since threads may finish in any order.
enum Contents {
    Compact(BTreeMap<usize, Proof>),
    Sgf(BTreeMap<usize, String>),
    Library(BTreeMap<usize, Record>),
}

/// The proofs found so far, which are kept however the run ends.
pub struct ProofFile {
    path: PathBuf,
    /// The positions are read from this same file.
    is_input: bool,
    /// It is for `--mode full`.
    is_full: bool,
    is_empty: bool,
    contents: Contents,
}

impl ProofFile {
    /// Refuses a file that could not be written.
    pub fn new(path: &Path, input: Option<&Path>, is_full: bool) -> Result<ProofFile> {
        output::check_extension(path, if is_full { &["proof", "sgf", "lib"] } else { &["sgf", "lib"] })?;
        output::check_writable(path)?;
        let contents = match Format::of_path(path) {
            Some(Format::Lib) => Contents::Library(BTreeMap::new()),
            format if is_full && format != Some(Format::Sgf) => Contents::Compact(BTreeMap::new()),
            _ => Contents::Sgf(BTreeMap::new()),
        };
        let is_input = input.is_some_and(|input| output::is_read_from(input, path));
        Ok(ProofFile { path: path.into(), is_input, is_full, is_empty: true, contents })
    }

    /// Refuses a position whose proof this file could not hold. `text` is the position as it was given.
    pub fn admit(&self, position: &Position, text: &str) -> Result<(), ParseError> {
        let Contents::Library(_) = self.contents else { return Ok(()) };
        let empty_board = Record::at(Variant::of_five_in_a_row(position).start());
        if moves_to(position, text).is_some() && Writer::new(Format::Lib).add(&empty_board).is_ok() {
            return Ok(());
        }
        let cause =
            "RenLib holds only 15x15 positions that legal moves lead to; name an .sgf file for the proof";
        Err(ParseError::new(1, cause))
    }

    pub fn add(&mut self, proof: &Proof, item: &BatchItem) -> Result<()> {
        let moves = moves_to(&proof.position, item.text);
        let too_large = |cause| keep_compact(&self.path, proof, cause);
        match &mut self.contents {
            Contents::Compact(proofs) => _ = proofs.insert(item.number, proof.clone()),
            Contents::Sgf(trees) => {
                let moves = moves.filter(|moves| self.is_full && !moves.contains(&Move::Pass));
                trees.insert(item.number, sgf::proof::write(proof, moves.as_deref()).map_err(too_large)?);
            }
            Contents::Library(games) => {
                let moves = moves.context("no moves lead to the position")?;
                games.insert(item.number, sgf::proof::as_game(proof, &moves).map_err(too_large)?);
            }
        }
        self.is_empty = false;
        Ok(())
    }

    pub fn save(self, is_interrupted: bool) -> Result<()> {
        if self.is_empty {
            stderr::note(format_args!("no win, so {} was not written", self.path.display()));
            return Ok(());
        }
        let bytes = match self.contents {
            Contents::Compact(proofs) => renju::write_proofs(&Vec::from_iter(proofs.into_values())),
            Contents::Sgf(trees) => String::from_iter(trees.into_values()).into_bytes(),
            Contents::Library(games) => {
                let mut writer = Writer::new(Format::Lib);
                games.values().try_for_each(|game| writer.add(game).map(drop))?;
                writer.finish()
            }
        };
        write(&self.path, bytes, self.is_input || is_interrupted)
    }
}

fn write(path: &Path, bytes: Vec<u8>, keeps_backup: bool) -> Result<()> {
    if keeps_backup {
        output::keep_backup(path)?;
    }
    replace_file(path, [bytes]).map(drop).with_context(|| output::cannot_write(path))
}

/// A tree's size is known only after the search, whose result must not be lost.
fn keep_compact(tree_path: &Path, proof: &Proof, cause: TreeTooLarge) -> anyhow::Error {
    let path = with_suffix(tree_path, "proof");
    match write(&path, renju::write_proofs(std::slice::from_ref(proof)), true) {
        Ok(()) => anyhow!("{cause}, so the proof is in {} instead", path.display()),
        Err(error) => error.context(cause),
    }
}

/// Legal moves from the empty board to `position`: those of its `text`, or else its stones in some order.
fn moves_to(position: &Position, text: &str) -> Option<Vec<Move>> {
    let variant = Variant::of_five_in_a_row(position);
    let leads_there = |moves: &Vec<Move>| {
        let end = moves.iter().try_fold(variant.start(), |position, &mv| position.after(mv).ok());
        matches!(end, Some(game::Position::FiveInARow(end))
            if end.turn() == position.turn() && end.stones().eq(position.stones()))
    };
    let text = plain(text);
    let spelt_out = SpeltOut::for_variant(&text, variant).map(|spelt| spelt.text);
    let given = Scanner::new(spelt_out.as_deref().unwrap_or(&text)).all_moves().ok();
    given.into_iter().chain([stones_in_turns(position)]).find(leads_there)
}

/// The side with too few stones begins with passes.
fn stones_in_turns(position: &Position) -> Vec<Move> {
    let mut stones = Color::BOTH.map(|color| {
        let own = position.stones().filter(|&(_, owner)| owner == color);
        own.map(|(point, _)| Move::Place(point)).collect::<Vec<_>>()
    });
    // From the last move back to the first, which is Black's.
    let (mut moves, mut mover) = (Vec::new(), !position.turn());
    while mover == Color::Black || stones.iter().any(|left| !left.is_empty()) {
        moves.push(stones[mover.index()].pop().unwrap_or(Move::Pass));
        mover = !mover;
    }
    moves.reverse();
    moves
}
