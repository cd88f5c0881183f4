//! A game of five in a row in a batch: the position, and its stones and legal moves as sets of actions.

use super::actions::{ActionSet, action_at, move_at};
use super::slot::Slot;
use crate::base::{Color, Move, Outcome, Point};
use crate::game::Position;
use crate::renju::{self, FoulTracker, Rule};

/// Enough for the 485 actions of 22x22.
pub const WORDS: usize = 8;

#[derive(Clone)]
pub struct FiveInARowSlot {
    position: renju::Position,
    stones: [ActionSet<WORDS>; 2],
    /// The empty points, and in Renju the pass.
    open: ActionSet<WORDS>,
    /// Those, less the mover's fouls.
    legal: ActionSet<WORDS>,
    /// Only in Renju.
    fouls: Option<FoulTracker>,
}

impl FiveInARowSlot {
    fn update_legal(&mut self) {
        self.legal = self.open;
        if let (Some(tracker), Color::Black) = (&self.fouls, self.position.turn()) {
            for point in tracker.fouls(&self.position) {
                self.legal.remove(action_at(point, self.position.size()));
            }
        }
    }
}

impl Slot<WORDS> for FiveInARowSlot {
    fn new(position: &Position) -> Self {
        let Position::FiveInARow(position) = position else { unreachable!("a batch holds one game") };
        let (mut stones, mut open) = ([ActionSet::EMPTY; 2], ActionSet::EMPTY);
        for (action, point) in Point::all(position.size()).enumerate() {
            match position.stone(point) {
                Some(color) => stones[color.index()].insert(action),
                None => open.insert(action),
            }
        }
        let is_renju = position.rule() == Rule::Renju;
        if is_renju {
            open.insert(usize::from(position.size()).pow(2));
        }
        let fouls = is_renju.then(|| FoulTracker::new(position));
        let mut slot = FiveInARowSlot { position: position.clone(), stones, open, legal: open, fouls };
        slot.update_legal();
        slot
    }

    fn position(&self) -> Position {
        Position::FiveInARow(self.position.clone())
    }

    fn turn(&self) -> Color {
        self.position.turn()
    }

    fn pieces(&self, color: Color) -> ActionSet<WORDS> {
        self.stones[color.index()]
    }

    fn legal(&self) -> ActionSet<WORDS> {
        self.legal
    }

    fn play(&mut self, action: usize) -> Option<Outcome> {
        let (mv, mover) = (move_at(action, self.position.size()), self.position.turn());
        self.position.play_unchecked(mv);
        if let Move::Place(point) = mv {
            self.stones[mover.index()].insert(action);
            self.open.remove(action);
            if let Some(tracker) = &mut self.fouls {
                tracker.follow(&self.position, point);
            }
        }
        self.update_legal();
        self.position.outcome()
    }
}
