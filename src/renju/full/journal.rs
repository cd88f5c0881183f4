//! What a search has found, as a journal: each run appends to one of its own, and reads those of earlier runs.
//!
//! A record names its position only by a key, so shards and runs on other positions can share their journals.

use std::io::{self, BufRead, Read, Write};

use super::graph::Graph;
use super::job::{Attacks, Cost, Discovery, Key};
use crate::base::{ArchiveError, Fields, Point};
use crate::renju::proof::{Decoder, Encoder, Strategy};

const HEADER: &[u8] = b"monoku proof-state 1\n";
const WON: u8 = 0;
const ATTACKS: u8 = 1;

pub type JournalReader<'a> = &'a mut dyn FnMut(&mut dyn BufRead) -> Result<(), ArchiveError>;

/// Where journals are kept, such as a folder.
pub trait JournalStore: Send + Sync {
    /// Hands each journal of the earlier runs to `read`.
    fn read_each(&self, read: JournalReader) -> io::Result<()>;

    /// Makes a new, empty journal.
    fn create(&self) -> io::Result<Box<dyn Write + Send>>;
}

pub struct Journal<'a> {
    store: &'a dyn JournalStore,
    /// Made at the first write.
    output: Option<Box<dyn Write + Send>>,
    encoder: Encoder,
    /// The records that are not written yet.
    pending: Vec<u8>,
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum().to_le_bytes()
}

impl<'a> Journal<'a> {
    /// Tells `graph` all that the earlier runs have found.
    pub fn open(store: &'a dyn JournalStore, graph: &mut Graph) -> io::Result<Journal<'a>> {
        store.read_each(&mut |journal| read(journal, graph))?;
        graph.unsaved_wins.clear();
        Ok(Journal { store, output: None, encoder: Encoder::default(), pending: Vec::new() })
    }

    pub fn add_win(&mut self, key: Key, strategy: &Strategy) {
        self.pending.push(WON);
        self.pending.extend(key.0.to_le_bytes());
        self.encoder.write(strategy, &mut self.pending);
    }

    pub fn add_attacks(&mut self, key: Key, attacks: &Attacks) {
        self.pending.push(ATTACKS);
        self.pending.extend(key.0.to_le_bytes());
        self.pending.extend(attacks.next_cost.to_le_bytes());
        self.pending.extend(attacks.spent.to_le_bytes());
        self.pending.extend((attacks.moves.len() as u16).to_le_bytes());
        for (point, cost) in &attacks.moves {
            self.pending.extend([point.x, point.y]);
            self.pending.extend(cost.to_le_bytes());
        }
    }

    /// Frees what is only remembered of strategies that no longer exist.
    pub fn sweep(&mut self) {
        self.encoder.sweep();
    }

    /// Writes the pending records as one frame: their length, their checksum, and the records.
    pub fn flush(&mut self) -> io::Result<()> {
        let records = std::mem::take(&mut self.pending);
        if records.is_empty() {
            return Ok(());
        }
        let frame = [&(records.len() as u32).to_le_bytes()[..], &checksum(&records), &records].concat();
        match &mut self.output {
            Some(output) => output.write_all(&frame),
            None => self.output.insert(self.store.create()?).write_all(&[HEADER, &frame].concat()),
        }
    }
}

/// A frame that is cut short or damaged ends the journal. What it held is searched again.
fn read(mut journal: &mut dyn BufRead, graph: &mut Graph) -> Result<(), ArchiveError> {
    let mut header = Vec::new();
    (&mut journal).take(HEADER.len() as u64).read_until(b'\n', &mut header)?;
    if !HEADER.starts_with(&header) {
        return Err(ArchiveError::Foreign("proof-state, version 1"));
    }
    let mut decoder = Decoder::unlimited();
    while let Some(frame) = read_frame(&mut journal)? {
        let mut fields = Fields(&frame);
        while !fields.0.is_empty() {
            let [kind] = fields.take()?;
            let key = Key(u64::from_le_bytes(fields.take()?));
            let discovery = match kind {
                WON => Discovery::Won(decoder.read(&mut fields)?),
                _ => Discovery::Attacks(read_attacks(&mut fields)?),
            };
            graph.record(key, discovery);
        }
    }
    Ok(())
}

fn read_frame(journal: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let (mut head, mut frame) = (Vec::new(), Vec::new());
    journal.by_ref().take(8).read_to_end(&mut head)?;
    let Some((&length, sum)) = head.split_first_chunk() else { return Ok(None) };
    journal.by_ref().take(u32::from_le_bytes(length).into()).read_to_end(&mut frame)?;
    Ok((checksum(&frame) == sum).then_some(frame))
}

fn read_attacks(fields: &mut Fields) -> Result<Attacks, ArchiveError> {
    let next_cost = Cost::from_le_bytes(fields.take()?);
    let spent = Cost::from_le_bytes(fields.take()?);
    let mut moves = Vec::new();
    for _ in 0..u16::from_le_bytes(fields.take()?) {
        let [x, y] = fields.take()?;
        moves.push((Point::new(x, y), Cost::from_le_bytes(fields.take()?)));
    }
    Ok(Attacks { moves, next_cost, spent, templates: Vec::new() })
}
