//! What the command line sets for a conversation.

use std::time::Duration;

use super::kind::Protocol;
use crate::base::Random;
use crate::engine::{Goal, Query, Settings, Skill};
use crate::game::{Position, Variant};
use crate::search::{Clock, Limits};

/// For a move with no limit of any kind.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);
/// A forced Othello move is searched only for its score, in one part of so many of its time.
const FORCED_MOVE_DIVISOR: u32 = 10;

#[derive(Clone, Copy)]
pub struct Options {
    /// Told from the first command if not given.
    pub protocol: Option<Protocol>,
    /// The game until the client names another.
    pub variant: Option<Variant>,
    pub settings: Settings,
    /// The user has chosen the size of the table, so it does not grow with the clock.
    pub hash_is_given: bool,
    /// The user has chosen a book, so JSON requests for analysis consult it too.
    pub book_is_given: bool,
    /// Caps on every move, on top of what the client asks for.
    pub limits: Limits,
    /// Think on the opponent's time.
    pub ponder: bool,
    pub skill: Skill,
    /// The user has chosen the seed, so a new game keeps it.
    pub seed_is_given: bool,
    /// No command may change a file.
    pub writes_nothing: bool,
}

impl Options {
    /// Draws new random numbers for a new game, unless the user has chosen the seed.
    pub(super) fn reseed(&mut self) {
        if !self.seed_is_given {
            self.skill.seed = Random::fresh_seed();
        }
    }

    pub(super) fn set_seed(&mut self, seed: u64) {
        self.skill.seed = seed;
        self.seed_is_given = true;
    }

    /// The tighter of the client's limits and the command line's, or the default time if there are none.
    pub(super) fn move_limits(
        &self,
        clock: Clock,
        moves_ahead: u32,
        depth: Option<u32>,
        nodes: Option<u64>,
    ) -> Limits {
        let limits = Limits { time: clock.budget(moves_ahead), depth, nodes, confidence: None };
        limits.within(self.limits).or_time(DEFAULT_MOVE_TIME)
    }

    /// For a move whose score the client sees too, so that even a forced one needs a search.
    pub(super) fn scored_move(&self, position: &Position, limits: Limits) -> Query {
        let is_forced = matches!(position, Position::Othello(board) if board.legal_moves().len() == 1);
        if !is_forced {
            return Query::new(Goal::BestMove(self.skill), limits);
        }
        let time = limits.divided(FORCED_MOVE_DIVISOR).time;
        Query::new(Goal::Lines(1), Limits { time, ..limits })
    }
}
