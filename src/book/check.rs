//! Checking that a book is sound.

use super::error::BookError;
use super::games::GameFilter;
use super::rows::position_of;
use super::store::Book;

/// After so many faults the rest would tell nobody more.
const MOST_FAULTS: usize = 20;

impl Book {
    /// What is wrong with the file, its scores or its games. `advance` hears of each entry and game.
    pub fn faults(&self, advance: impl Fn()) -> Result<Vec<String>, BookError> {
        let mut faults = self.storage_faults("integrity_check")?;
        if !faults.is_empty() {
            return Ok(faults);
        }
        let mut entries = 0;
        self.each_entry(|key, entry| {
            let position = position_of(&key)?;
            if faults.len() < MOST_FAULTS && self.node(&position)?.backed_up() != entry.value {
                faults.push(format!("the score does not follow from the moves in {position}"));
            }
            entries += 1;
            advance();
            Ok::<(), BookError>(())
        })?;
        if entries != self.size()?.0 {
            faults.push("some keys are no positions".into());
        }
        self.each_game(None, &GameFilter::default(), |_| {
            advance();
            Ok::<(), BookError>(())
        })?;
        match self.stray_games()? {
            0 => {}
            strays => faults.push(format!("{strays} games do not agree with the positions that they visit")),
        }
        Ok(faults)
    }
}
