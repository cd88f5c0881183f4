//! What the attacker does. A strategy names moves and no position, so one serves wherever it happens to win.

use std::sync::Arc;

use crate::base::{Color, Point};
use crate::renju::Position;

#[derive(Clone, Default)]
pub enum Strategy {
    /// There is a five to be made at once.
    #[default]
    Five,
    Attack(Point, Arc<Answers>),
}

/// The attacker's strategy after each of the defender's replies.
pub struct Answers {
    pub listed: Vec<(Point, Strategy)>,
    /// For a pass, and for every reply that is not listed.
    pub otherwise: Strategy,
    /// The most that it can take to the five, the reply included.
    pub plies: u32,
    /// Whether a reply is listed, here or later.
    has_choice: bool,
    /// Whether it takes more than fours to beat a pass, here or later. Only the search has a use for this.
    has_quiet_move: bool,
}

/// That `attacker` wins from `position`.
#[derive(Clone)]
pub struct FullProof {
    pub position: Position,
    pub attacker: Color,
    /// If the defender is to move, its attack is not played.
    pub strategy: Strategy,
}

impl FullProof {
    /// The most that it can take to the five.
    pub fn plies(&self) -> u32 {
        self.strategy.plies() - u32::from(self.position.turn() != self.attacker)
    }
}

impl Strategy {
    pub fn plies(&self) -> u32 {
        match self {
            Strategy::Five => 1,
            Strategy::Attack(_, answers) => 1 + answers.plies,
        }
    }

    fn has_choice(&self) -> bool {
        matches!(self, Strategy::Attack(_, answers) if answers.has_choice)
    }

    pub fn has_quiet_move(&self) -> bool {
        matches!(self, Strategy::Attack(_, answers) if answers.has_quiet_move)
    }

    /// Equal for the very same strategy.
    pub fn identity(&self) -> Option<(Point, usize)> {
        let Strategy::Attack(point, answers) = self else { return None };
        Some((*point, Arc::as_ptr(answers).addr()))
    }
}

impl Answers {
    pub fn new(listed: Vec<(Point, Strategy)>, otherwise: Strategy) -> Answers {
        let all = || listed.iter().map(|(_, strategy)| strategy).chain([&otherwise]);
        let plies = 1 + all().map(Strategy::plies).max().unwrap_or(0);
        let has_choice = !listed.is_empty() || otherwise.has_choice();
        let has_quiet_move =
            (!listed.is_empty() && otherwise.has_choice()) || all().any(Strategy::has_quiet_move);
        Answers { listed, otherwise, plies, has_choice, has_quiet_move }
    }

    pub fn to(&self, reply: Point) -> &Strategy {
        self.listed
            .iter()
            .find(|(point, _)| *point == reply)
            .map_or(&self.otherwise, |(_, strategy)| strategy)
    }
}
