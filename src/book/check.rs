//! Checking that a book is sound.

use super::error::BookError;
use super::filter::GameFilter;
use super::node::Node;
use super::rows::position_of;
use super::store::Book;

/// After so many faults the rest would tell nobody more.
const MAX_FAULTS: usize = 20;

/// Where our own scores meet claims, a stored book may hold either: version 0.1 let the claim stand.
fn mixes_sources(node: &Node) -> bool {
    let values = || node.moves.iter().filter_map(|child| child.entry.value).chain(node.entry.own);
    values().any(|value| value.is_claim()) && values().any(|value| !value.is_claim())
}

impl Book {
    /// What is wrong with the file, its scores or its games. `advance` hears of each entry and game.
    pub fn faults(&self, advance: impl Fn()) -> Result<Vec<String>, BookError> {
        let mut faults = self.storage_faults("integrity_check")?;
        if !faults.is_empty() {
            return Ok(faults);
        }
        let mut entries = 0;
        self.each_entry(|key, entry| {
            let node = self.node(&position_of(&key)?)?;
            if faults.len() < MAX_FAULTS && node.backed_up() != entry.value && !mixes_sources(&node) {
                faults.push(format!("the score does not follow from the moves in {}", node.position));
            }
            entries += 1;
            advance();
            Ok(())
        })?;
        if entries != self.size()?.0 {
            faults.push("some keys are no positions".into());
        }
        for game in self.games(None, &GameFilter::default())? {
            game?;
            advance();
        }
        match self.stray_games()? {
            0 => {}
            strays => faults.push(format!("{strays} games do not agree with the positions that they visit")),
        }
        Ok(faults)
    }
}
