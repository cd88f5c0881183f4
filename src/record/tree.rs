//! A game as a checked tree of moves, with what its file said about it.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::traverse::{Tree, drop_descendants, preorder, rebuild};
use crate::base::Move;
use crate::game::{OpeningName, Position, Variant};
use crate::search::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedMove {
    #[serde(rename = "move")]
    pub mv: Move,
    /// `None` for a move that no player chose: the opening, or a forced pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    /// The mover's own, for itself, in its own units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl PlayedMove {
    pub fn unchosen(mv: Move) -> PlayedMove {
        PlayedMove { mv, micros: None, score: None }
    }

    pub fn time(&self) -> Option<Duration> {
        self.micros.map(Duration::from_micros)
    }
}

/// What a record says about its game. Text that is unknown is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    /// Black, then White.
    pub players: [String; 2],
    pub name: String,
    pub event: String,
    /// As the file wrote it.
    pub date: String,
    pub ending: Option<Ending>,
    /// Why the game ended.
    pub reason: String,
    /// Titles, and facts that have no field of their own, one to a line.
    pub remarks: String,
    pub clocks: [Clock; 2],
    /// An opening rule and its decisions.
    pub opening: String,
}

impl Tags {
    pub fn add_remark(&mut self, line: &str) {
        append_line(&mut self.remarks, line);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub comment: String,
    pub label: String,
    /// SGF properties that mean nothing here, kept for the formats that can hold them.
    pub other: Vec<(String, String)>,
}

impl Notes {
    pub fn property(&self, name: &str) -> Option<&str> {
        let (_, value) = self.other.iter().find(|(found, _)| found == name)?;
        Some(value)
    }

    /// Adds notes that came before these.
    pub fn put_first(&mut self, earlier: Notes) {
        let later = std::mem::replace(self, earlier);
        self.add(later);
    }

    pub fn add(&mut self, later: Notes) {
        append_line(&mut self.comment, &later.comment);
        self.add_label(&later.label);
        self.other.extend(later.other);
    }

    /// There is room for one label, so a second becomes a comment.
    pub fn add_label(&mut self, label: &str) {
        if self.label.is_empty() {
            self.label = label.into();
        } else if self.label != label {
            append_line(&mut self.comment, label);
        }
    }
}

/// Adds `line` to a comment.
pub fn append_line(comment: &mut String, line: &str) {
    if !comment.is_empty() && !line.is_empty() {
        comment.push('\n');
    }
    comment.push_str(line);
}

/// A legal move and what may follow it, the main line first. Passes are all there, so the colours alternate.
pub struct Branch {
    pub played: PlayedMove,
    pub notes: Notes,
    pub next: Vec<Branch>,
}

impl Tree for Branch {
    fn children(&self) -> &[Branch] {
        &self.next
    }

    fn take_children(&mut self) -> Vec<Branch> {
        std::mem::take(&mut self.next)
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        drop_descendants(self);
    }
}

impl Clone for Branch {
    fn clone(&self) -> Branch {
        let copy =
            |branch: &Branch, _, next| Branch { played: branch.played, notes: branch.notes.clone(), next };
        copy(self, 0, rebuild(&self.next, copy))
    }
}

impl PartialEq for Branch {
    fn eq(&self, other: &Branch) -> bool {
        self.outline().eq(other.outline())
    }
}

impl fmt::Debug for Branch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.outline()).finish()
    }
}

impl Branch {
    /// Each move in preorder, with its notes and the number of moves that may follow it.
    fn outline(&self) -> impl Iterator<Item = (PlayedMove, &Notes, usize)> {
        preorder(std::slice::from_ref(self)).map(|branch| (branch.played, &branch.notes, branch.next.len()))
    }

    pub fn line(moves: impl DoubleEndedIterator<Item = PlayedMove>) -> Vec<Branch> {
        Branch::annotated_line(moves.map(|played| (played, Notes::default())))
    }

    pub fn annotated_line(moves: impl DoubleEndedIterator<Item = (PlayedMove, Notes)>) -> Vec<Branch> {
        Branch::line_before(moves, Vec::new())
    }

    /// `moves`, and after the last of them `next`.
    pub fn line_before(
        moves: impl DoubleEndedIterator<Item = (PlayedMove, Notes)>,
        mut next: Vec<Branch>,
    ) -> Vec<Branch> {
        for (played, notes) in moves.rev() {
            next = vec![Branch { played, notes, next }];
        }
        next
    }
}

#[derive(Clone)]
pub struct Record {
    pub start: Position,
    pub tags: Tags,
    /// The result in the file's own words, where they say more than `tags.ending`: `B+2.5`, `adjourned`.
    pub written_result: String,
    /// The time that each player may go on for after the clock has run out, as on GGS.
    pub grace: [Duration; 2],
    pub notes: Notes,
    pub branches: Vec<Branch>,
}

impl Record {
    /// A game with no moves yet.
    pub fn at(start: Position) -> Record {
        Record::of_branches(start, Vec::new())
    }

    /// One line of legal moves, with every pass.
    pub fn of_line(start: Position, moves: &[Move]) -> Record {
        Record::of_branches(start, Branch::line(moves.iter().copied().map(PlayedMove::unchosen)))
    }

    /// For moves that have been played on a board already. [`Record::new`] checks any others.
    pub fn of_branches(start: Position, branches: Vec<Branch>) -> Record {
        Record {
            start,
            tags: Tags::default(),
            written_result: String::new(),
            grace: [Duration::ZERO; 2],
            notes: Notes::default(),
            branches,
        }
    }

    pub fn variant(&self) -> Variant {
        self.start.variant()
    }

    pub fn has_usual_start(&self) -> bool {
        self.start == self.variant().start()
    }

    /// The usual start, with no blocked squares.
    pub fn has_plain_start(&self) -> bool {
        self.has_usual_start() && self.variant().blocked().next().is_none()
    }

    pub fn opening_name(&self) -> Option<OpeningName> {
        OpeningName::of(&self.start, &self.moves())
    }

    pub fn main_line(&self) -> impl Iterator<Item = &Branch> {
        std::iter::successors(self.branches.first(), |branch| branch.next.first())
    }

    /// Those of the main line's last move.
    pub fn last_move_notes(&mut self) -> Option<&mut Notes> {
        let mut branch = self.branches.first_mut()?;
        while !branch.next.is_empty() {
            branch = &mut branch.next[0];
        }
        Some(&mut branch.notes)
    }

    /// Every move of the tree.
    pub fn all_branches(&self) -> impl Iterator<Item = &Branch> {
        preorder(&self.branches)
    }

    pub fn moves(&self) -> Vec<Move> {
        self.main_line().map(|branch| branch.played.mv).collect()
    }

    /// The start, and the position after each move of the main line.
    pub fn positions(&self) -> Vec<Position> {
        let mut moves = self.main_line();
        let after = |position: &Position| position.after_even_a_foul(moves.next()?.played.mv).ok();
        std::iter::successors(Some(self.start.clone()), after).collect()
    }

    pub fn end(&self) -> Position {
        self.positions().pop().unwrap_or_else(|| self.start.clone())
    }

    /// The record's own word, or else the board's.
    pub fn ending(&self) -> Option<Ending> {
        self.tags.ending.or_else(|| Ending::on_the_board(&self.end()))
    }

    /// Takes the result from `text`, and keeps the text if it says more than is understood.
    pub fn set_result(&mut self, text: &str) {
        let game = self.variant().game();
        self.tags.ending = Ending::parse(text, game);
        self.written_result = if Ending::says_more(text, game) { text.trim().into() } else { String::new() };
    }

    /// Takes a resignation or the like that stood in place of a move. A stated result outranks it.
    pub fn end_by(&mut self, forfeit: Ending) {
        match &mut self.tags.ending {
            None => self.tags.ending = Some(forfeit),
            Some(stated) if *stated == Ending::won_by(forfeit.winner) => *stated = forfeit,
            Some(_) => {}
        }
    }

    /// As in SGF, or in the file's own words. Empty if there is no result.
    pub fn result_text(&self) -> String {
        if self.written_result.is_empty() {
            self.ending().map_or(String::new(), |ending| ending.to_string())
        } else {
            self.written_result.clone()
        }
    }

    /// For a file that has the players the other way round, with their ratings and which of them won.
    pub fn exchange_players(&mut self) {
        self.tags.players.reverse();
        if let Some(ending) = &mut self.tags.ending {
            ending.winner = ending.winner.map(|winner| !winner);
        }
        for (name, _) in &mut self.notes.other {
            match name.as_str() {
                "BR" => *name = "WR".into(),
                "WR" => *name = "BR".into(),
                _ => {}
            }
        }
    }

    pub fn forget_result(&mut self) {
        self.tags.reason.clear();
        self.tags.ending = None;
        self.written_result.clear();
    }

    /// Cuts every line after so many moves, as players count them.
    pub fn truncate(&mut self, moves: usize) {
        let (before, variant) = (self.main_line().count(), self.variant());
        let mut pending = vec![(&mut self.branches, moves)];
        while let Some((branches, left)) = pending.pop() {
            branches.retain(|branch| left > 0 || !variant.is_numbered(branch.played.mv));
            for Branch { played, next, .. } in branches {
                pending.push((next, left - usize::from(variant.is_numbered(played.mv))));
            }
        }
        if self.main_line().count() < before {
            self.forget_result();
        }
    }

    /// Each line of play from the start to a leaf, the main line first.
    fn lines(&self) -> impl Iterator<Item = Vec<&Branch>> {
        let mut line = Vec::new();
        // At each depth, the moves that have not been followed yet.
        let mut pending = vec![self.branches.iter()];
        let lines = std::iter::from_fn(move || {
            loop {
                let Some(branch) = pending.last_mut()?.next() else {
                    pending.pop();
                    continue;
                };
                line.truncate(pending.len() - 1);
                line.push(branch);
                if branch.next.is_empty() {
                    return Some(line.clone());
                }
                pending.push(branch.next.iter());
            }
        });
        lines.chain(self.branches.is_empty().then(Vec::new))
    }

    /// This game's facts, with `line` as its only moves.
    fn with_line(&self, line: Vec<&Branch>) -> Record {
        let moves = line.into_iter().map(|branch| (branch.played, branch.notes.clone()));
        Record {
            start: self.start.clone(),
            tags: self.tags.clone(),
            written_result: self.written_result.clone(),
            grace: self.grace,
            notes: self.notes.clone(),
            branches: Branch::annotated_line(moves),
        }
    }

    /// The main line up to so many plies, with the whole game's result.
    pub fn up_to(&self, plies: usize) -> Record {
        let mut record = self.with_line(self.main_line().take(plies).collect());
        record.tags.ending = self.ending();
        record
    }

    /// One record for each line of play, with no variations of its own.
    pub fn variations(&self) -> impl Iterator<Item = Record> {
        self.lines().enumerate().map(|(index, line)| {
            let mut record = self.with_line(line);
            if index > 0 {
                record.forget_result();
            }
            record
        })
    }
}
