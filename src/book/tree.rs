//! Trees of moves, as in SGF and RenLib, to and from a book's entries.

use std::collections::HashSet;

use super::entry::{Entry, Source, UNKNOWN_PLIES, Verdict};
use super::error::BookError;
use super::games::storable_after;
use super::key::Key;
use super::rows::position_of;
use super::store::Book;
use crate::base::{Move, Score};
use crate::game::{Game, Position};
use crate::othello::DISC;
use crate::record::{Branch, Notes, PlayedMove, Record, sgf};

/// The most that a score short of a five may be.
pub const LARGEST_ESTIMATE: i32 = 6000;

type Take<'a> = dyn FnMut(&Position, Entry) -> Result<(), BookError> + 'a;

/// Whether its main line was played, as opposed to analysed. `is_library` is for a record from RenLib.
pub fn is_game(record: &Record, is_library: bool) -> bool {
    let has_players = record.tags.players.iter().any(|name| !name.is_empty());
    let is_one_line = record.all_branches().count() == record.main_line().count();
    let is_plain_line = is_one_line && !record.branches.is_empty() && record.tags.name != TREE_NAME;
    !is_library && (has_players || record.tags.ending.is_some() || is_plain_line)
}

/// Hands `take` the positions of a tree of analysis. Of a game it gives only the notes and variations, and the
/// positions that lead to them.
pub fn each_entry(record: &Record, is_library: bool, take: &mut Take) -> Result<(), BookError> {
    let mut reader = Reader { is_library, is_game: is_game(record, is_library), take };
    let entry = Entry { comment: record.notes.comment.clone(), ..Entry::default() };
    // What a game's record says at its root is about that game.
    let entry = if reader.is_game { Entry::default() } else { entry };
    reader.read(&record.start, entry, &record.notes, &record.branches, reader.is_game).map(drop)
}

struct Reader<'a, 'b> {
    is_library: bool,
    is_game: bool,
    take: &'a mut Take<'b>,
}

impl Reader<'_, '_> {
    /// Returns whether the position was given. `is_played` is for the main line of a game.
    fn read(
        &mut self,
        position: &Position,
        entry: Entry,
        notes: &Notes,
        next: &[Branch],
        is_played: bool,
    ) -> Result<bool, BookError> {
        let mut is_wanted = !is_played || entry.has_notes();
        for (index, branch) in next.iter().enumerate() {
            let Some(child) = storable_after(position, branch.played.mv) else { continue };
            let entry = self.entry_after(&child, &branch.notes, branch.played.score);
            is_wanted |= self.read(&child, entry, &branch.notes, &branch.next, is_played && index == 0)?;
        }
        // A label on an empty point is one on the move there.
        for (_, value) in notes.other.iter().filter(|(name, _)| name == "LB") {
            let Some((point, label)) = value.split_once(':') else { continue };
            let mv = sgf::read_coordinates(point, position.variant()).ok();
            if let Some(child) = mv.and_then(|mv| storable_after(position, mv)) {
                let entry =
                    self.entry_after(&child, &Notes { label: label.into(), ..Notes::default() }, None);
                (self.take)(&child, entry)?;
                is_wanted = true;
            }
        }
        if is_wanted {
            (self.take)(position, entry)?;
        }
        Ok(is_wanted)
    }

    /// `score` is the mover's. In a game it is in some player's own units, so it is left out.
    fn entry_after(&self, position: &Position, notes: &Notes, score: Option<f64>) -> Entry {
        let mut entry =
            Entry { label: notes.label.clone(), comment: notes.comment.clone(), ..Entry::default() };
        let mut for_mover = score
            .filter(|_| !self.is_game)
            .map(|score| match position.variant().game() {
                Game::Othello => (score.clamp(-100.0, 100.0) * f64::from(DISC)).round() as i32,
                Game::FiveInARow(_) => (score as i32).clamp(-Score::WIN.points(), Score::WIN.points()),
            })
            .map(Score::new);
        if self.is_library
            && let Some(score) = score_of_label(&notes.label, stones(position))
        {
            for_mover = Some(score);
            // A bare letter may be somebody's own label as well.
            if entry.label.len() > 1 {
                entry.label.clear();
            }
        }
        entry.own = for_mover.map(|score| Verdict::claimed(Source::Record, score, 0).one_ply_later());
        entry
    }
}

fn stones(position: &Position) -> u32 {
    u32::from(position.variant().size()).pow(2) - position.empty_points()
}

/// The mover's score by RenLib's customary labels, for the move that makes so many `stones`. `W` and `L` have
/// the number of the game's last move.
fn score_of_label(label: &str, stones: u32) -> Option<Score> {
    let (letter, digits) = label.split_at_checked(1)?;
    let number = digits.parse::<u16>().ok().filter(|_| !digits.starts_with('+')).map(u32::from);
    let plies =
        |last: u32| (last + 1).checked_sub(stones).filter(|&plies| (1..UNKNOWN_PLIES).contains(&plies));
    let points = |points: u32| Score::new((points as i32).min(LARGEST_ESTIMATE));
    match (letter, number) {
        ("a" | "W", None) if digits.is_empty() => Some(Score::win_in(UNKNOWN_PLIES)),
        ("c" | "L", None) if digits.is_empty() => Some(Score::loss_in(UNKNOWN_PLIES)),
        ("W", Some(last)) => plies(last).map(Score::win_in),
        ("L", Some(last)) => plies(last).map(Score::loss_in),
        ("v", Some(number)) => Some(points(number)),
        ("m", Some(number)) => Some(-points(number)),
        _ => None,
    }
}

fn label_of_score(verdict: Verdict, stones: u32) -> String {
    let last = verdict.known_plies().map_or(String::new(), |plies| (stones + plies - 1).to_string());
    match verdict.score.points() {
        _ if verdict.score.is_win() => format!("W{last}"),
        _ if verdict.score.is_loss() => format!("L{last}"),
        points @ 0.. => format!("v{points}"),
        points => format!("m{}", -points),
    }
}

/// Marks an exported tree, so that even one of a single line is not taken for a game.
const TREE_NAME: &str = "monoku book";

/// Hands `take` trees that together hold every entry once, with its best moves first. Scores go into labels if
/// the tree `is_library`.
pub fn each_tree<E: From<BookError>>(
    book: &Book,
    is_library: bool,
    mut take: impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let mut writer = Writer { book, is_library, written: HashSet::new() };
    book.each_key(|key| {
        let Some(entry) = book.entry(&key)?.filter(|_| !writer.written.contains(&key)) else { return Ok(()) };
        let position = position_of(&key)?;
        let usual = position.variant().start();
        let start = if Key::of(&usual) == key { usual } else { position };
        writer.written.insert(key);
        let mut record = Record::of_branches(start.clone(), writer.branches(&start)?);
        record.tags.name = if is_library { String::new() } else { TREE_NAME.into() };
        record.notes = Notes { comment: entry.comment, label: entry.label, other: Vec::new() };
        take(record)
    })
}

struct Writer<'a> {
    book: &'a Book,
    is_library: bool,
    /// A position that another move order has reached is not followed again.
    written: HashSet<Key>,
}

impl Writer<'_> {
    fn branches(&mut self, position: &Position) -> Result<Vec<Branch>, BookError> {
        let node = self.book.node(position)?;
        let mut branches = Vec::new();
        for book_move in node.distinct_moves() {
            let Ok(child) = position.after(book_move.mv) else { continue };
            let is_new = self.written.insert(book_move.key.clone());
            if !is_new && book_move.mv == Move::Pass && !position.must_pass() {
                continue;
            }
            let Entry { label, comment, value, .. } = book_move.entry.clone();
            let mut notes = Notes { comment, label, other: Vec::new() };
            let mut played = PlayedMove::unchosen(book_move.mv);
            match value.map(Verdict::one_ply_earlier) {
                Some(verdict) if !self.is_library => {
                    played.score = Some(verdict.evaluation(node.game()).number())
                }
                Some(verdict) if notes.label.is_empty() => {
                    notes.label = label_of_score(verdict, stones(&child))
                }
                _ => {}
            }
            let next = if is_new { self.branches(&child)? } else { Vec::new() };
            branches.push(Branch { played, notes, next });
        }
        Ok(branches)
    }
}
