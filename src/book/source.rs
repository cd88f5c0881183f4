//! A book as the engine consults it.

use std::path::{Path, PathBuf};

use super::entry::BookScore;
use super::error::BookError;
use super::key::Key;
use super::node::{Child, Node};
use super::store::Book;
use crate::engine::{BookMove, Mark, OpeningBook, Probe};
use crate::game::{Game, Position};
use crate::search::Certainty;

/// The labels of a move that is always played, and of one that never is.
pub const FORCED_LABEL: &str = "!";
pub const BANNED_LABEL: &str = "x";

/// Where a book is. It is opened anew for each question, so an idle engine is never in a writer's way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BookSource {
    None,
    BuiltIn,
    File(PathBuf),
}

impl BookSource {
    /// For a person, who can wait for a writer.
    pub fn open(&self, game: Game) -> Result<Book, BookError> {
        match self {
            BookSource::None => Book::in_memory(),
            BookSource::BuiltIn => Book::built_in(game),
            BookSource::File(path) => Book::open(path),
        }
    }

    fn read<T: Default>(&self, game: Game, read: impl FnOnce(&Book) -> Result<T, BookError>) -> T {
        let book = match self {
            BookSource::None => return T::default(),
            BookSource::BuiltIn => Book::built_in(game),
            BookSource::File(path) => Book::open_without_waiting(path),
        };
        let answer = book.and_then(|book| book.snapshot(|| read(&book)));
        answer.inspect_err(|error| log::warn!("cannot read the book: {error}")).unwrap_or_default()
    }
}

impl OpeningBook for BookSource {
    fn probe(&self, position: &Position) -> Probe {
        self.read(position.variant().game(), |book| book.probe(position))
    }

    fn games(&self, position: &Position) -> Option<u64> {
        self.read(position.variant().game(), |book| {
            let key = Key::of(position);
            let games = book.counts(&key, position.turn())?.games;
            Ok((games > 0 || book.entry(&key)?.is_some()).then_some(games))
        })
    }

    fn file(&self) -> Option<&Path> {
        if let BookSource::File(path) = self { Some(path) } else { None }
    }
}

impl Book {
    pub fn probe(&self, position: &Position) -> Result<Probe, BookError> {
        let game = position.variant().game();
        // Past the book's end no move is looked up, so a long game on a short clock loses no time to it.
        let (entry, moves) = if self.reaches_past(position)? {
            let node = self.node_with_games(position)?;
            let moves = node.moves.iter().map(|child| book_move(&node, child)).collect();
            (node.entry, moves)
        } else {
            (self.entry(&Key::of(position))?.unwrap_or_default(), Vec::new())
        };
        Ok(Probe {
            score: entry.value.map(|value| value.evaluation(game)),
            is_proven: entry.value.is_some_and(BookScore::is_proven),
            moves,
            ceiling: entry
                .rest
                .map(|rest| BookScore { score: rest.ceiling, ..BookScore::EVEN }.evaluation(game)),
        })
    }
}

fn book_move(node: &Node, child: &Child) -> BookMove {
    BookMove {
        mv: child.mv,
        score: child.value.map(|value| value.evaluation(node.game())),
        depth: child.value.map_or(0, |value| value.depth),
        proof: child.value.map_or(Certainty::Estimate, |value| value.proof),
        is_trusted: child.value.is_some_and(|value| node.outdoes_the_rest(value)),
        mark: match child.entry.label.as_str() {
            FORCED_LABEL => Some(Mark::Always),
            BANNED_LABEL => Some(Mark::Never),
            _ => None,
        },
    }
}
