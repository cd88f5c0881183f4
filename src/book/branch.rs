//! One branch of a book: a position, all that follows it, and the games that reach it.

use std::collections::HashSet;

use serde::Serialize;

use super::edit::Edit;
use super::error::BookError;
use super::games::{storable_after, visited_by};
use super::key::Key;
use super::node::Node;
use super::store::Book;
use crate::base::Move;
use crate::game::Position;
use crate::record::Record;

/// What has been taken out of a book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Removed {
    /// The games that reached the branch.
    pub games: u64,
    /// The positions that had a score or a note, or led to one.
    pub positions: u64,
}

/// The position at the end of a line.
pub(super) fn end_of(line: &Record) -> Result<Position, BookError> {
    let end = line.moves().iter().try_fold(line.start.clone(), |position, &mv| storable_after(&position, mv));
    end.ok_or(BookError::NoPlace)
}

struct Member {
    position: Position,
    key: Key,
    /// The position before it, if a Renju pass leads here. No key tells of such a parent.
    passer: Option<Key>,
}

struct Branch {
    games: Vec<i64>,
    /// The top first, and each position after all its parents. Only the top may have no entry.
    members: Vec<Member>,
}

impl Book {
    /// Hands `take` the node of `top`, and those of all the entries that follow it, each with the moves from `top`.
    /// What has been `seen` is left out.
    pub(super) fn walk(
        &self,
        top: &Position,
        seen: &mut HashSet<Key>,
        mut take: impl FnMut(Node, &[Move]),
    ) -> Result<(), BookError> {
        let mut pending = Vec::from_iter(seen.insert(Key::of(top)).then(|| (top.clone(), Vec::new())));
        while let Some((position, moves)) = pending.pop() {
            let node = self.node(&position)?;
            for child in &node.moves {
                if seen.insert(child.key.clone()) {
                    let line = [&moves[..], &[child.mv]].concat();
                    pending.extend(storable_after(&position, child.mv).map(|next| (next, line)));
                }
            }
            take(node, &moves);
        }
        Ok(())
    }

    fn branch(&self, top: &Position) -> Result<Branch, BookError> {
        let (top_key, mut seen, mut members) = (Key::of(top), HashSet::new(), Vec::new());
        let mut add_all_from = |start: &Position| {
            self.walk(start, &mut seen, |Node { position, key, .. }, moves| {
                let has_passed = moves.last() == Some(&Move::Pass) && position.variant().rule().is_some();
                let passer = position.with_turn(!position.turn()).ok().filter(|_| has_passed);
                members.push(Member { passer: passer.as_ref().map(Key::of), position, key });
            })
        };
        add_all_from(top)?;
        // A game may lead to entries through positions that have none.
        let games = self.visitors(&top_key, top.turn(), |_| true)?.ids;
        for game in self.games_numbered(games.clone()) {
            for position in visited_by(&game?).skip_while(|position| Key::of(position) != top_key) {
                if self.entry(&Key::of(&position))?.is_some() {
                    add_all_from(&position)?;
                }
            }
        }
        if games.is_empty() && members.len() == 1 && self.entry(&top_key)?.is_none() {
            return Err(BookError::Absent);
        }
        members.sort_by_key(|member| member.key.stage());
        Ok(Branch { games, members })
    }

    fn holds(&self, key: &Key) -> Result<bool, BookError> {
        Ok(self.entry(key)?.is_some() || self.is_visited(key)?)
    }

    /// Whether a game reaches the position, or a move from one that the book holds.
    fn leads_to(&self, member: &Member) -> Result<bool, BookError> {
        for parent in Key::of_parents(&member.position).iter().chain(&member.passer) {
            let has_the_move =
                |parent: Position| Key::of_children(&parent).iter().any(|(_, key)| *key == member.key);
            if self.holds(parent)? && parent.position().is_some_and(has_the_move) {
                return Ok(true);
            }
        }
        self.is_visited(&member.key)
    }

    /// A book in memory with the branch at the end of `line`, and the bare moves that lead to it.
    pub fn copy_of_branch(&self, line: &Record) -> Result<Book, BookError> {
        let copy = Book::in_memory()?;
        self.snapshot(|| {
            let branch = self.branch(&end_of(line)?)?;
            copy.change(|edit| {
                edit.add_path(&line.start, &line.moves())?;
                for Member { key, .. } in branch.members {
                    let entry = self.entry(&key)?.unwrap_or_default();
                    edit.merge_at(key, entry)?;
                }
                edit.begin_file()?;
                self.games_numbered(branch.games).try_for_each(|game| copy.insert_game(&game?).map(drop))
            })
        })?;
        Ok(copy)
    }
}

impl Edit<'_> {
    /// Removes the position at the end of `line`, the games that reach it, and all that only it leads to.
    pub fn remove_branch(&mut self, line: &Record) -> Result<Removed, BookError> {
        let book = self.book;
        let Branch { games, members } = book.branch(&end_of(line)?)?;
        games.iter().try_for_each(|&id| book.delete_game(id))?;
        let mut removed = Removed { games: games.len() as u64, positions: 0 };
        for (index, member) in members.iter().enumerate() {
            if book.entry(&member.key)?.is_some() && (index == 0 || !book.leads_to(member)?) {
                self.remove(&member.position)?;
                removed.positions += 1;
            }
        }
        Ok(removed)
    }
}
