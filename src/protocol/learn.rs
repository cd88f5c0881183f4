//! Adding a finished game to the user's book.

use std::path::Path;
use std::time::Duration;

use crate::book::Book;
use crate::engine::Engine;
use crate::growth::{GrowthError, Job};
use crate::record::Record;
use crate::search::{Budget, Limits, StopSignal};

/// For each position.
const MOST_TIME: Duration = Duration::from_millis(500);
/// The game's move, and the best other one that might have been played (Buro 1999).
const LINES: usize = 2;

/// Stores the game, and searches its positions from the first on. A stop keeps what is done.
pub fn learn(
    engine: &mut Engine,
    path: &Path,
    game: &Record,
    limits: Limits,
    stop: &StopSignal,
) -> Result<(), GrowthError> {
    let book = Book::open_or_create(path)?;
    let mut edit = book.edit()?;
    edit.begin_file()?;
    edit.add_record(game, false)?;
    edit.commit()?;

    let time = limits.time.map_or(MOST_TIME, |time| time.deadline.min(MOST_TIME));
    let limits = Limits { time: Some(Budget::fixed(time)), ..limits };
    for position in game.positions() {
        let node = book.node(&position)?;
        if node.entry.value.is_some_and(|value| value.is_final()) {
            break;
        }
        let job = Job::new(&node, LINES);
        if job.is_empty() || !job.is_first {
            continue;
        }
        let Some(expansion) = job.run(engine, limits, stop)? else { break };
        let mut edit = book.edit()?;
        edit.add_expansion(&expansion)?;
        edit.commit()?;
    }
    Ok(())
}
