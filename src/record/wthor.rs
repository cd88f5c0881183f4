//! The WTHOR base of the Fédération Française d'Othello: games, and the files of names beside them.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::WINDOWS_1252;

use super::ending::Ending;
use super::error::RecordError;
use super::fit::{WrittenMove, checked_line};
use super::hints::Hints;
use super::sink::{Notice, Progress, Sink};
use super::tree::{Record, Tags};
use crate::base::{Move, Point};
use crate::game::{Game, Variant};

const HEADER_BYTES: usize = 16;
/// A game's tournament, players and two scores.
const DETAIL_BYTES: usize = 8;
/// What the oldest files mean by a depth of 0.
const USUAL_DEPTH: u8 = 22;
const PLAYER_BYTES: usize = 20;
const EVENT_BYTES: usize = 26;
/// A game can refer to no later name.
pub const MAX_NAME_FILE_BYTES: usize = HEADER_BYTES + (EVENT_BYTES << u16::BITS);

#[derive(Default)]
struct FileHeader {
    games: u32,
    year: u16,
    size: u8,
    /// From so many empty squares, each game's theoretical score was solved.
    depth: u8,
}

fn header(bytes: &[u8]) -> Option<FileHeader> {
    let &[19 | 20, 0..100, 0..=12, 0..=31, a, b, c, d @ 0, _, _, low, high, size @ (0 | 8 | 10), 0, depth, _] =
        bytes.get(..HEADER_BYTES)?
    else {
        return None;
    };
    Some(FileHeader {
        games: u32::from_le_bytes([a, b, c, d]),
        year: u16::from_le_bytes([low, high]),
        size: size.max(8),
        depth: if depth == 0 { USUAL_DEPTH } else { depth },
    })
}

pub fn recognises(head: &[u8]) -> bool {
    header(head).is_some()
}

/// The contents of the file of names that has an extension, if there is one.
pub type NameFiles = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

fn names(file: Option<Vec<u8>>, width: usize, hints: &Hints) -> Vec<String> {
    let Some(file) = file.filter(|file| recognises(file)) else { return Vec::new() };
    let name = |field: &[u8]| {
        let bytes = field.split(|&byte| byte == 0).next().unwrap_or_default();
        hints.encoding.unwrap_or(WINDOWS_1252).decode(bytes).0.trim().to_string()
    };
    file[HEADER_BYTES..].chunks_exact(width).map(name).collect()
}

/// Files that were joined end to end are read one after another.
pub struct Parser<R> {
    source: BufReader<R>,
    players: Vec<String>,
    events: Vec<String>,
    header: FileHeader,
    /// How many of the header's games have been read.
    number: u32,
}

impl<R: Read> Parser<R> {
    pub fn new(source: R, name_files: &NameFiles, hints: &Hints) -> Parser<R> {
        Parser {
            source: BufReader::new(source),
            players: names(name_files("jou"), PLAYER_BYTES, hints),
            events: names(name_files("trn"), EVENT_BYTES, hints),
            header: FileHeader::default(),
            number: 0,
        }
    }

    pub fn step(&mut self, sink: &mut Sink) -> Result<Progress, RecordError> {
        if self.number == self.header.games {
            return self.read_header(sink);
        }
        self.number += 1;
        let FileHeader { games, year, size, depth } = self.header;
        let mut bytes = vec![0; DETAIL_BYTES + usize::from(size).pow(2) - 4];
        self.source.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => RecordError::CutShort { number: self.number, games },
            _ => error.into(),
        })?;
        let name = |names: &[String], field: usize| {
            let index = usize::from(u16::from_le_bytes([bytes[2 * field], bytes[2 * field + 1]]));
            names.get(index).cloned().unwrap_or_else(|| format!("#{index}"))
        };
        let tags = Tags {
            players: [name(&self.players, 1), name(&self.players, 2)],
            event: name(&self.events, 0),
            date: year.to_string(),
            ending: Some(Ending::by_black_lead(2 * i32::from(bytes[6]) - i32::from(size).pow(2))),
            remarks: format!("Black's theoretical score at {depth} empty squares: {}", bytes[7]),
            ..Tags::default()
        };
        let variant = Variant::new(Game::Othello, Some(size.into()))?;
        sink.game(None, game(variant, &bytes[DETAIL_BYTES..]).map(|record| Record { tags, ..record }));
        Ok(Progress::More)
    }

    fn read_header(&mut self, sink: &mut Sink) -> Result<Progress, RecordError> {
        if self.source.fill_buf()?.is_empty() {
            return Ok(Progress::Done);
        }
        let mut bytes = [0; HEADER_BYTES];
        let found = self.source.read_exact(&mut bytes).ok().and_then(|()| header(&bytes));
        self.header = found.ok_or(RecordError::Malformed("there is data after the last game"))?;
        self.number = 0;
        if self.header.games == 0 {
            sink.notice(Notice::OnlyNames);
            return Ok(Progress::Done);
        }
        Ok(Progress::More)
    }
}

fn game(variant: Variant, codes: &[u8]) -> Result<Record, RecordError> {
    let base = if variant.size() == 8 { 10 } else { 12 };
    let length = codes.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
    let mut moves: Vec<WrittenMove> = Vec::with_capacity(length);
    for &code in &codes[..length] {
        let (Some(x), Some(y)) = ((code % base).checked_sub(1), (code / base).checked_sub(1)) else {
            return Err(RecordError::NoPoint(format!("the byte {code}")).at_move(moves.len() + 1));
        };
        moves.push(Move::Place(Point::new(x, y)).into());
    }
    checked_line(variant.start(), &moves)
}
