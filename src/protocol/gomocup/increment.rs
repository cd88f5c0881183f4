//! Guessing the increment from `time_left`, for managers that do not announce it.

use std::time::Duration;

/// A guess is at most the game's time divided by this, because a clock that is refilled whole looks like a
/// growing increment.
const MAX_INCREMENT_DIVISOR: u32 = 20;

#[derive(Default)]
pub struct IncrementGuess {
    /// What the engine's last move left on the clock.
    expected: Option<Duration>,
    /// What the manager added after each of the last two moves. One gain may be a new game or an undo.
    gains: [Duration; 2],
}

impl IncrementGuess {
    pub fn expect(&mut self, left: Option<Duration>) {
        self.expected = left;
    }

    pub fn observe(&mut self, left: Duration) {
        if let Some(expected) = self.expected.take() {
            self.gains = [left.saturating_sub(expected), self.gains[0]];
        }
    }

    pub fn increment(&self, game_time: Duration) -> Duration {
        self.gains[0].min(self.gains[1]).min(game_time / MAX_INCREMENT_DIVISOR)
    }
}
