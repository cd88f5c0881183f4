//! Searching a book's leaves, and saving each search as it ends.

use std::time::Duration;

use super::frontier::{DropOut, Root};
use super::leaf::{LINES, Leaf};
use super::rule::{RuleError, opening_after};
use crate::book::{Book, BookError};
use crate::engine::{Assets, Engine, Pool, ResourceError, Settings};
use crate::record::Record;
use crate::renju::OpeningRule;
use crate::search::{Budget, Limits, StopSignal};

/// Finding a round's leaves means walking the book, so a round has one for so many positions walked.
const VISITS_PER_LEAF: usize = 8;
/// For each position of a game that is learnt.
const MAX_LEARNING_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum GrowthError {
    #[error(transparent)]
    Book(#[from] BookError),
    /// Lines count from 1.
    #[error("position {0}: {1}")]
    Rule(usize, RuleError),
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

pub struct Growth {
    pub shape: DropOut,
    /// How many searches to make.
    pub searches: usize,
    /// For each search.
    pub limits: Limits,
    /// How many engines search side by side.
    pub engines: usize,
    /// For each engine.
    pub settings: Settings,
    pub assets: Assets,
}

impl Growth {
    /// Grows `book` from the ends of `lines`, and from every position of a finished game. Returns the number of
    /// searches, each of which `advance` hears of.
    pub fn run(
        &self,
        book: &mut Book,
        lines: &[Record],
        stop: &StopSignal,
        advance: &(dyn Fn() + Sync),
    ) -> Result<usize, GrowthError> {
        let roots = add_roots(book, lines, self.shape.opening_rule)?;
        let mut pool = Pool::new(self.engines, self.settings, &self.assets);
        // A round's size decides which leaves are searched. Where answers repeat, the threads must not change it.
        let smallest_round = if self.limits.has_depth_or_nodes() { 1 } else { self.engines };
        // Repairs come on top of what was asked for. They need a limit too, since in a lost position one move
        // after another turns out to lose.
        let limit = self.searches.saturating_add(self.searches / 4 + 8);
        let (mut done, mut round_size) = (0, smallest_round);
        while !stop.is_raised() && done < limit {
            let frontier = book.snapshot(|| self.shape.frontier(book, &roots, round_size))?;
            round_size = (frontier.visited.len() / VISITS_PER_LEAF).max(smallest_round);
            let mut round = frontier.repairs;
            round.truncate(limit - done);
            let room = self.searches.saturating_sub(done + round.len());
            round.extend(frontier.leaves.into_iter().take(room));
            if round.is_empty() {
                break;
            }

            // Unlike a shared reference, this one may go to the pool's threads.
            let (book, done) = (&mut *book, &mut done);
            let leaves = round.into_iter().take_while(|_| !stop.is_raised());
            let expand = |engine: &mut Engine, leaf: Leaf| leaf.expand(engine, self.limits, stop);
            pool.run(leaves, expand, move |expansion| -> Result<(), GrowthError> {
                if let Some(expansion) = expansion? {
                    book.change(|edit| edit.add_expansion(&expansion))?;
                    *done += 1;
                    advance();
                }
                Ok(())
            })?;
        }
        Ok(done)
    }
}

fn add_roots(book: &Book, lines: &[Record], rule: Option<OpeningRule>) -> Result<Vec<Root>, GrowthError> {
    let (mut edit, mut roots) = (book.edit()?, Vec::new());
    for (number, record) in (1..).zip(lines) {
        for line in record.variations() {
            let moves = line.moves();
            let last = edit.add_path(&line.start, &moves)?;
            let positions = match line.ending() {
                Some(_) => line.positions().into_iter().enumerate().collect(),
                None => vec![(moves.len(), last)],
            };
            for (plies, position) in positions {
                let opening = rule.map(|rule| opening_after(rule, &line.start, &moves[..plies])).transpose();
                let opening = opening.map_err(|cause| GrowthError::Rule(number, cause))?.flatten();
                roots.push(Root { position, opening });
            }
        }
    }
    edit.commit()?;
    Ok(roots)
}

/// Book learning (Buro 1999): stores a game, and scores the best moves of each of its positions, from the first on.
/// A stop keeps what is done.
pub fn learn(
    engine: &mut Engine,
    book: &Book,
    game: &Record,
    limits: Limits,
    stop: &StopSignal,
) -> Result<(), GrowthError> {
    book.change(|edit| {
        edit.begin_file()?;
        edit.add_record(game, false)
    })?;
    let time = limits.time.map_or(MAX_LEARNING_TIME, |time| time.deadline.min(MAX_LEARNING_TIME));
    let limits = Limits { time: Some(Budget::fixed(time)), ..limits };
    for position in game.positions() {
        let node = book.node(&position)?;
        if node.entry.value.is_some_and(|value| value.is_final()) {
            break;
        }
        let Some(leaf) = Leaf::new(&node, LINES).filter(|_| node.entry.rest.is_none()) else { continue };
        let Some(expansion) = leaf.expand(engine, limits, stop)? else { break };
        book.change(|edit| edit.add_expansion(&expansion))?;
    }
    Ok(())
}
