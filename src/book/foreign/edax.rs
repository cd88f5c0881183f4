//! Edax's `book.dat`.

use std::collections::HashSet;
use std::io::BufRead;

use super::board::{NO_MOVE, PASS, add, claim, move_of, read_board, take};
use crate::base::Move;
use crate::book::edit::Edit;
use crate::book::entry::{BookScore, Entry, Rest, Source};
use crate::book::error::BookError;
use crate::book::key::Key;
use crate::book::node::{Child, Node};
use crate::book::rows::position_of;
use crate::book::store::Book;
use crate::game::Position;
use crate::othello::{self, DISC, Geometry};

const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: u8 = 4;
const NO_SCORE: i8 = -127;
/// Edax takes a level for the whole book, and plays from it only at that level or a lower one.
const MAX_LEVEL: u32 = 60;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

pub fn read(mut source: impl BufRead, edit: &mut Edit) -> Result<(), BookError> {
    let header = take::<38>(&mut source)?;
    if header[MAGIC.len()] != VERSION {
        return Err(BookError::ForeignVersion {
            program: "Edax",
            found: header[MAGIC.len()],
            known: VERSION,
        });
    }
    let count = u32::from_le_bytes(take(&mut source)?) as usize;
    let mut number = 0;
    // Edax itself reads to the end, however many the header counts.
    while number < count || !source.fill_buf()?.is_empty() {
        number += 1;
        let position = read_board(&mut source, number)?;
        let _counts_of_lines = take::<16>(&mut source)?;
        let [low, high, .., links, level] = take::<8>(&mut source)?;
        let scored = |discs: i32| claim(Source::Edax, discs, level.into());
        let scored_move = |[discs, code]: [u8; 2]| move_of(code).zip(scored(discs.cast_signed().into()));
        for _ in 0..links {
            // A link's own record says the same at a greater depth, unless the book has been pruned.
            if let Some((mv, value)) = scored_move(take(&mut source)?)
                && let Ok(next) = position.after(mv)
            {
                edit.merge(&next, Entry::scored(value.one_ply_later()))?;
            }
        }
        let leaf = scored_move(take(&mut source)?);
        add(edit, &position, scored(i16::from_le_bytes([low, high]).into()), leaf)?;
        if usize::from(links) == position.legal_moves().len() && links > 0 {
            let rest = Rest { ceiling: Rest::NONE_LEFT, depth: level.into(), is_proven: false };
            edit.merge(&position, Entry { rest: Some(rest), ..Entry::default() })?;
        }
    }
    Ok(())
}

fn discs(value: BookScore) -> i8 {
    (f64::from(value.score.points()) / f64::from(DISC)).round().clamp(-64.0, 64.0) as i8
}

fn scored_code(mv: Move, value: BookScore) -> [u8; 2] {
    [discs(value).cast_unsigned(), mv.point().map_or(PASS, |point| 8 * point.y + point.x)]
}

/// The position as Edax turns it, if it is of the plain board.
fn oriented(key: &Key) -> Result<Option<Position>, BookError> {
    Ok(match position_of(key)? {
        Position::Othello(board) if board.geometry() == Geometry::PLAIN => Some(Position::Othello(
            othello::Position::from_board(Geometry::PLAIN, board.board::<u64>().canonical()),
        )),
        _ => None,
    })
}

/// A record's links, and its leaf.
type Moves = (Vec<(Move, BookScore)>, Option<(Move, BookScore)>);

fn best_discs((links, leaf): &Moves) -> Option<i8> {
    links.iter().chain(leaf).map(|&(_, value)| discs(value)).max()
}

/// None if the position cannot have a record: that needs a leaf, unless every move is a link.
fn links_and_leaf(node: &Node, recorded: &HashSet<Key>) -> Option<Moves> {
    let pair = |(child, value): (&Child, BookScore)| (child.mv, value);
    let (links, others): (Vec<_>, Vec<_>) =
        node.scored().partition(|(child, _)| recorded.contains(&child.key));
    let mut links: Vec<_> = links.into_iter().map(pair).collect();
    if links.len() == node.position.legal_moves().len() {
        return Some((links, None));
    }
    // Until it is expanded, a position's best move is its own. The key's orientation is Edax's too.
    let is_unlisted =
        |mv: Move| node.position.after(mv).is_ok() && node.scored().all(|(child, _)| child.mv != mv);
    let own_move =
        node.entry.best.zip(node.entry.own).filter(|&(mv, _)| node.entry.rest.is_none() && is_unlisted(mv));
    let best_other =
        others.into_iter().map(pair).take(1).chain(own_move).max_by_key(|(_, value)| value.score);
    let leaf = best_other.or_else(|| links.pop())?;
    Some((links, Some(leaf)))
}

/// The file, and the number of entries that get no record in it.
pub fn write(book: &Book) -> Result<(Vec<u8>, u64), BookError> {
    let (mut records, mut recorded) = (Vec::new(), HashSet::new());
    let mut level = MAX_LEVEL;
    // Later positions come first, so it is known by then which moves can be links.
    book.each_entry(|key, entry| {
        let Some(position) = oriented(&key)?.filter(|_| entry.value.is_some()) else { return Ok(()) };
        let node = book.node(&position)?;
        // Edax takes the best move's score for the position's.
        let agrees = |moves: &Moves| best_discs(moves) == entry.value.map(discs);
        if let Some(moves) = links_and_leaf(&node, &recorded).filter(agrees) {
            level = level.min(entry.rest.map_or(level, |rest| rest.depth.max(1)));
            records.push((position, moves));
            recorded.insert(key);
        }
        Ok(())
    })?;

    let fewest_empties = records.iter().map(|(position, ..)| position.empty_points()).min().unwrap_or(60);
    let mut bytes = [MAGIC, &[VERSION, 6], &[0; 8]].concat();
    // After the level and the depth: Edax's usual error margins, its verbosity, and the count.
    bytes.extend([level, fewest_empties, 2, 1, 0, records.len() as u32].map(u32::to_le_bytes).as_flattened());
    for (position, moves) in records.iter().rev() {
        write_record(&mut bytes, position, moves, level);
    }
    Ok((bytes, book.size()?.0 - records.len() as u64))
}

fn write_record(bytes: &mut Vec<u8>, position: &Position, moves: &Moves, level: u32) {
    let Position::Othello(board) = position else { return };
    let board = board.board::<u64>();
    bytes.extend([board.player, board.opponent].map(u64::to_le_bytes).as_flattened());
    // Wins, draws, losses and lines. Edax counts them itself.
    bytes.extend([0; 16]);
    let ((links, leaf), best) = (moves, best_discs(moves).unwrap_or(0));
    bytes.extend([i16::from(best); 3].map(i16::to_le_bytes).as_flattened());
    bytes.extend([links.len() as u8, level as u8]);
    bytes.extend(links.iter().flat_map(|&(mv, value)| scored_code(mv, value)));
    bytes.extend(leaf.map_or([NO_SCORE.cast_unsigned(), NO_MOVE], |(mv, value)| scored_code(mv, value)));
}
