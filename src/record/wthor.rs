//! The WTHOR base of the Fédération Française d'Othello: games, and the files of names beside them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use super::ending::Ending;
use super::error::RecordError;
use super::fit::{WrittenMove, checked_line};
use super::sink::{Halt, Sink};
use super::tree::{Record, Tags};
use crate::base::{Move, Point};
use crate::game::{Game, Variant};

const HEADER_BYTES: usize = 16;
/// A game's tournament, players and two scores.
const DETAIL_BYTES: usize = 8;
/// What the oldest files mean by a depth of 0.
const USUAL_DEPTH: u8 = 22;

struct Header {
    games: u32,
    year: u16,
    size: u8,
    /// From so many empty squares, each game's theoretical score was solved.
    depth: u8,
}

fn header(bytes: &[u8]) -> Option<Header> {
    let &[19 | 20, ..100, ..=12, ..=31, a, b, c, d @ 0, _, _, low, high, size @ (0 | 8 | 10), 0, depth, _] =
        bytes.get(..HEADER_BYTES)?
    else {
        return None;
    };
    Some(Header {
        games: u32::from_le_bytes([a, b, c, d]),
        year: u16::from_le_bytes([low, high]),
        size: size.max(8),
        depth: if depth == 0 { USUAL_DEPTH } else { depth },
    })
}

pub fn recognises(head: &[u8]) -> bool {
    header(head).is_some()
}

/// The names in the folder's file with this extension; none if there is no such file.
fn names(folder: Option<&Path>, extension: &str, width: usize, sink: &Sink) -> Vec<String> {
    let read = || -> Option<Vec<u8>> {
        let paths = folder?.read_dir().ok()?.flatten().map(|entry| entry.path());
        let is_wanted = |path: &PathBuf| {
            path.is_file() && path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
        };
        let mut bytes = Vec::new();
        let longest = HEADER_BYTES + (width << u16::BITS);
        File::open(paths.filter(is_wanted).min()?).ok()?.take(longest as u64).read_to_end(&mut bytes).ok()?;
        recognises(&bytes).then(|| bytes.split_off(HEADER_BYTES))
    };
    let name = |field: &[u8]| {
        let bytes = field.split(|&byte| byte == 0).next().unwrap_or_default();
        sink.hints.encoding.unwrap_or(WINDOWS_1252).decode(bytes).0.trim().to_string()
    };
    read().unwrap_or_default().chunks_exact(width).map(name).collect()
}

/// Files that were joined end to end are read one after another.
pub fn read(source: impl Read, folder: Option<&Path>, sink: &mut Sink) -> Result<(), Halt> {
    let (mut source, mut first) = (BufReader::new(source), [0; HEADER_BYTES]);
    let (players, events) = (names(folder, "jou", 20, sink), names(folder, "trn", 26, sink));
    while !source.fill_buf()?.is_empty() {
        let found = source.read_exact(&mut first).ok().and_then(|()| header(&first));
        let Header { games, year, size, depth } =
            found.ok_or(RecordError::Malformed("there is data after the last game"))?;
        if games == 0 {
            return sink.guess("this WTHOR file holds no games; names are read from beside the games");
        }
        let variant = Variant::new(Game::Othello, Some(size.into())).map_err(RecordError::from)?;
        let mut bytes = vec![0; DETAIL_BYTES + usize::from(size).pow(2) - 4];
        for number in 1..=games {
            source.read_exact(&mut bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => RecordError::CutShort { number, games },
                _ => error.into(),
            })?;
            let name = |names: &[String], field: usize| {
                let index = usize::from(u16::from_le_bytes([bytes[2 * field], bytes[2 * field + 1]]));
                names.get(index).cloned().unwrap_or_else(|| format!("#{index}"))
            };
            let tags = Tags {
                players: [name(&players, 1), name(&players, 2)],
                event: name(&events, 0),
                date: year.to_string(),
                ending: Some(Ending::by_black_s_lead(2 * i32::from(bytes[6]) - i32::from(size).pow(2))),
                remarks: format!("Black's theoretical score at {depth} empty squares: {}", bytes[7]),
                ..Tags::default()
            };
            sink.game(None, game(variant, &bytes[DETAIL_BYTES..]).map(|record| Record { tags, ..record }))?;
        }
    }
    Ok(())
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
