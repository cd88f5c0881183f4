//! Trees of moves, as in SGF and RenLib, to and from a book's entries.

use std::collections::HashSet;

use super::entry::{BookScore, Entry, Source};
use super::error::BookError;
use super::games::storable_after;
use super::key::Key;
use super::labels::{self, Labels, guarded, is_score_comment, is_score_label, unguarded};
use super::rows::position_of;
use super::store::Book;
use crate::base::{Move, Score};
use crate::game::{Game, Position};
use crate::othello::DISC;
use crate::record::{Branch, Notes, PlayedMove, Record, sgf};

/// Marks an exported tree, so that even one of a single line is not taken for a game.
const TREE_NAME: &str = "monoku book";

type Take<'a> = dyn FnMut(&Position, Entry) -> Result<(), BookError> + 'a;

/// Whether its main line was played, as opposed to analysed. `is_library` is for a record from RenLib.
pub fn is_game(record: &Record, is_library: bool) -> bool {
    let has_players = record.tags.players.iter().any(|name| !name.is_empty());
    let is_one_line = record.all_branches().count() == record.main_line().count();
    let is_plain_line = is_one_line && !record.branches.is_empty() && record.tags.name != TREE_NAME;
    !is_library && (has_players || record.tags.ending.is_some() || is_plain_line)
}

/// The labels on empty points, each with its point in SGF's letters.
fn point_labels(notes: &Notes) -> impl Iterator<Item = (&str, &str)> {
    notes.other.iter().filter(|(name, _)| name == "LB").filter_map(|(_, value)| value.split_once(':'))
}

/// Hands `take` the positions of a tree of analysis. Of a game it gives only the notes and variations, and the
/// positions that lead to them.
pub fn each_entry(record: &Record, is_library: bool, take: &mut Take) -> Result<(), BookError> {
    let is_game = is_game(record, is_library);
    let has_score_labels = !is_game && record.tags.name != TREE_NAME && record.variant().rule().is_some();
    let labels = has_score_labels.then(|| {
        let mut used = HashSet::new();
        for notes in record.all_branches().map(|branch| &branch.notes).chain([&record.notes]) {
            used.insert(notes.label.as_str());
            used.extend(point_labels(notes).map(|(_, label)| label));
        }
        Labels::new(used)
    });
    let mut reader = Reader { is_game, labels, take };
    let entry = match labels::split_score(&record.notes.comment) {
        // What a game's record says at its root is about that game.
        _ if is_game => Entry::default(),
        Some((score, comment)) => reader.entry(&record.start, &record.notes.label, comment, Some(score)),
        None => reader.entry(&record.start, &record.notes.label, &record.notes.comment, None),
    };
    reader.read(&record.start, entry, &record.notes, &record.branches, is_game).map(drop)
}

struct Reader<'a, 'b> {
    is_game: bool,
    /// None if no label of this tree is a score.
    labels: Option<Labels<'a>>,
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
        for (index, Branch { played, notes, next }) in next.iter().enumerate() {
            let Some(child) = storable_after(position, played.mv) else { continue };
            let entry = self.entry(&child, &notes.label, &notes.comment, played.score);
            is_wanted |= self.read(&child, entry, notes, next, is_played && index == 0)?;
        }
        // A label on an empty point is one on the move there.
        for (point, label) in point_labels(notes) {
            let mv = sgf::read_coordinates(point, position.variant()).ok();
            if let Some(child) = mv.and_then(|mv| storable_after(position, mv)) {
                let entry = self.entry(&child, label, "", None);
                (self.take)(&child, entry)?;
                is_wanted = true;
            }
        }
        if is_wanted {
            (self.take)(position, entry)?;
        }
        Ok(is_wanted)
    }

    /// From the notes and the score of the move that leads to `position`.
    fn entry(&self, position: &Position, label: &str, comment: &str, score: Option<f64>) -> Entry {
        // RenLib ends a comment's title with a backspace, and its SGF files keep that.
        let comment = comment.replace('\x08', "\n");
        if self.is_game {
            // A game's scores are in some player's own units.
            return Entry { label: label.into(), comment, ..Entry::default() };
        }
        let written = score.map(|score| match position.variant().game() {
            Game::Othello => (score.clamp(-100.0, 100.0) * f64::from(DISC)).round() as i32,
            Game::FiveInARow(_) => (score as i32).clamp(-Score::WIN.points(), Score::WIN.points()),
        });
        let labelled = self.labels.as_ref().and_then(|labels| labels.score(label, position));
        let score = written.map(Score::new).or(labelled);
        // A bare letter may be somebody's own label as well as a result.
        let is_only_a_score =
            labelled.is_some() && labelled == score && (label.len() > 1 || written.is_some());
        Entry {
            own: score.map(|score| BookScore::claimed(Source::Record, score, 0).one_ply_later()),
            label: if is_only_a_score { "" } else { unguarded(label, is_score_label) }.into(),
            comment: unguarded(&comment, is_score_comment).into(),
            ..Entry::default()
        }
    }
}

/// For a game that goes into a library, where its labels could be taken for scores.
pub fn guard_labels(notes: &mut Notes, next: &mut [Branch]) {
    notes.label = guarded(&notes.label, is_score_label);
    for (_, value) in notes.other.iter_mut().filter(|(name, _)| name == "LB") {
        if let Some((point, label)) = value.split_once(':') {
            *value = format!("{point}:{}", guarded(label, is_score_label));
        }
    }
    for branch in next {
        guard_labels(&mut branch.notes, &mut branch.next);
    }
}

/// Hands `take` trees that together hold every entry once, with its best moves first. If the tree `is_library`, a
/// move that has no label gets its score as one.
pub fn each_tree(
    book: &Book,
    is_library: bool,
    mut take: impl FnMut(Record) -> Result<(), BookError>,
) -> Result<(), BookError> {
    let mut writer = Writer { book, is_library, written: HashSet::new() };
    book.each_key(|key| {
        let Some(entry) = book.entry(&key)?.filter(|_| !writer.written.contains(&key)) else { return Ok(()) };
        let position = position_of(&key)?;
        let usual = position.variant().start();
        let start = if Key::of(&usual) == key { usual } else { position };
        writer.written.insert(key);
        let mut record = Record::of_branches(start.clone(), writer.branches(&start)?);
        record.tags.name = if is_library { String::new() } else { TREE_NAME.into() };
        record.notes = notes_of(&entry, &start, false);
        take(record)
    })
}

/// With the score of the move that leads to `position`, in the comment or else as the label.
fn notes_of(entry: &Entry, position: &Position, wants_score_label: bool) -> Notes {
    let mut label = guarded(&entry.label, is_score_label);
    let mut comment = guarded(&entry.comment, is_score_comment);
    if let Some(value) = entry.value.map(BookScore::one_ply_earlier) {
        let is_in_label = wants_score_label && label.is_empty();
        if is_in_label {
            label = labels::label_of_score(value, position);
        }
        // A bare `W` or `L` might not be read as a score.
        if !is_in_label || label.len() == 1 {
            let line = labels::score_line(value.evaluation(position.variant().game()).number());
            comment = if comment.is_empty() { line } else { format!("{line}\n{comment}") };
        }
    }
    Notes { comment, label, other: Vec::new() }
}

struct Writer<'a> {
    book: &'a Book,
    is_library: bool,
    /// A position that another move order has reached is not followed again.
    written: HashSet<Key>,
}

impl Writer<'_> {
    fn branches(&mut self, position: &Position) -> Result<Vec<Branch>, BookError> {
        let mut branches = Vec::new();
        for child in self.book.node(position)?.distinct_moves() {
            let Ok(after) = position.after(child.mv) else { continue };
            let is_new = self.written.insert(child.key.clone());
            if !is_new && child.mv == Move::Pass && !position.must_pass() {
                continue;
            }
            branches.push(Branch {
                played: PlayedMove::unchosen(child.mv),
                notes: notes_of(&child.entry, &after, self.is_library),
                next: if is_new { self.branches(&after)? } else { Vec::new() },
            });
        }
        Ok(branches)
    }
}
