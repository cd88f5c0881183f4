//! What a search has found, in a folder: each run appends to a file of its own, and reads all that are there.
//!
//! A record holds nothing but a position's key, so runs on other positions, and shards, can share a folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::graph::Graph;
use super::job::{Attacks, Cost, Finding, Key};
use crate::base::{ArchiveError, Fields, Point, Random};
use crate::renju::proof::{Decoder, Encoder, Strategy};

const HEADER: &[u8] = b"monoku proof-state 1\n";
const EXTENSION: &str = "journal";
const WON: u8 = 0;
const ATTACKS: u8 = 1;

#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause}", path.display())]
pub struct JournalError {
    path: PathBuf,
    cause: ArchiveError,
}

fn fault(path: &Path, cause: impl Into<ArchiveError>) -> JournalError {
    JournalError { path: path.into(), cause: cause.into() }
}

pub struct Journal {
    path: PathBuf,
    /// Made at the first write.
    file: Option<File>,
    encoder: Encoder,
    /// The records that are not written yet.
    pending: Vec<u8>,
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum().to_le_bytes()
}

impl Journal {
    /// Makes the folder if there is none, and tells `graph` all that it holds.
    pub fn open(folder: &Path, graph: &mut Graph) -> Result<Journal, JournalError> {
        let entries = fs::create_dir_all(folder)
            .and_then(|()| fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(|error| fault(folder, error))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        for path in paths {
            read(&path, graph).map_err(|error| fault(&path, error))?;
        }
        graph.news.clear();
        let path = folder.join(format!("{:016x}.{EXTENSION}", Random::fresh_seed()));
        Ok(Journal { path, file: None, encoder: Encoder::default(), pending: Vec::new() })
    }

    pub fn add_win(&mut self, key: Key, strategy: &Strategy) {
        self.pending.push(WON);
        self.pending.extend(key.0.to_le_bytes());
        self.encoder.write(strategy, &mut self.pending);
    }

    pub fn add_attacks(&mut self, key: Key, attacks: &Attacks) {
        self.pending.push(ATTACKS);
        self.pending.extend(key.0.to_le_bytes());
        self.pending.extend([attacks.next_cost, attacks.spent].map(Cost::to_le_bytes).as_flattened());
        self.pending.extend((attacks.moves.len() as u16).to_le_bytes());
        for (point, cost) in &attacks.moves {
            self.pending.extend([point.x, point.y]);
            self.pending.extend(cost.to_le_bytes());
        }
    }

    /// Writes the pending records as one frame: its length, its checksum, and they.
    pub fn flush(&mut self) -> Result<(), JournalError> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let frame = [&(self.pending.len() as u32).to_le_bytes()[..], &checksum(&self.pending), &self.pending]
            .concat();
        self.pending.clear();
        let written = match &mut self.file {
            Some(file) => file.write_all(&frame),
            None => File::create_new(&self.path)
                .and_then(|file| self.file.insert(file).write_all(&[HEADER, &frame].concat())),
        };
        written.map_err(|error| fault(&self.path, error))
    }
}

/// A frame that is cut short or damaged ends the file. What it held is searched again.
fn read(path: &Path, graph: &mut Graph) -> Result<(), ArchiveError> {
    let mut file = BufReader::new(File::open(path)?);
    let mut header = Vec::new();
    file.by_ref().take(HEADER.len() as u64).read_until(b'\n', &mut header)?;
    if !HEADER.starts_with(&header) {
        return Err(ArchiveError::Foreign("proof-state, version 1"));
    }
    let mut decoder = Decoder::default();
    while let Some(frame) = read_frame(&mut file)? {
        let mut fields = Fields(&frame);
        while !fields.0.is_empty() {
            let ([kind], key) = (fields.take()?, Key(u64::from_le_bytes(fields.take()?)));
            let finding = if kind == WON {
                Finding::Won(decoder.read(&mut fields)?)
            } else {
                Finding::Attacks(read_attacks(&mut fields)?)
            };
            graph.record(key, finding);
        }
    }
    Ok(())
}

fn read_frame(file: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let (mut head, mut frame) = (Vec::new(), Vec::new());
    file.by_ref().take(8).read_to_end(&mut head)?;
    let Some((&length, sum)) = head.split_first_chunk() else { return Ok(None) };
    file.by_ref().take(u32::from_le_bytes(length).into()).read_to_end(&mut frame)?;
    Ok((checksum(&frame) == sum).then_some(frame))
}

fn read_attacks(fields: &mut Fields) -> Result<Attacks, ArchiveError> {
    let (next_cost, spent) = (Cost::from_le_bytes(fields.take()?), Cost::from_le_bytes(fields.take()?));
    let mut moves = Vec::new();
    for _ in 0..u16::from_le_bytes(fields.take()?) {
        let [x, y] = fields.take()?;
        moves.push((Point::new(x, y), Cost::from_le_bytes(fields.take()?)));
    }
    Ok(Attacks { moves, next_cost, spent })
}
