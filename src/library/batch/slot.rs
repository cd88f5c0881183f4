//! One game of a batch, and what is done to all of them.

use super::actions::ActionSet;
use crate::base::{Color, Outcome, Random};
use crate::game::Position;

/// The mover's pieces, the opponent's pieces, and whether Black is to move.
pub const PLANES: usize = 3;

/// A game that is not over, kept in the form that is quickest to step.
pub trait Slot<const WORDS: usize>: Clone {
    /// `position` must be of this slot's game and size.
    fn new(position: &Position) -> Self;

    fn position(&self) -> Position;

    fn turn(&self) -> Color;

    fn pieces(&self, color: Color) -> ActionSet<WORDS>;

    fn legal(&self) -> ActionSet<WORDS>;

    /// Plays a legal action. A slot that returns an outcome must be replaced.
    fn play(&mut self, action: usize) -> Option<Outcome>;
}

/// What one step did to each game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// For the player who moved: 1 if the game ended in a win, -1 in a loss, and otherwise 0.
    pub rewards: Vec<f32>,
    /// Whether the game ended. If so, it has started again.
    pub done: Vec<bool>,
}

/// The games of one batch, whatever their kind of slot.
pub trait Games: Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Games>;

    fn position(&self, index: usize) -> Position;

    fn set(&mut self, index: usize, position: &Position);

    fn reset(&mut self);

    fn turns(&self) -> Vec<Color>;

    fn write_planes(&self, points: usize, planes: &mut [u8]);

    fn write_legal_mask(&self, actions: usize, mask: &mut [bool]);

    fn random_actions(&self, random: &mut Random) -> Vec<usize>;

    /// The number of the first game whose action is illegal.
    fn first_illegal(&self, actions: &[usize]) -> Option<usize>;

    /// Each action must be legal.
    fn step(&mut self, actions: &[usize]) -> Step;
}

#[derive(Clone)]
pub struct Slots<S, const WORDS: usize> {
    start: S,
    slots: Vec<S>,
}

impl<S: Slot<WORDS>, const WORDS: usize> Slots<S, WORDS> {
    pub fn new(start: &Position, count: usize) -> Self {
        let start = S::new(start);
        Slots { slots: vec![start.clone(); count], start }
    }
}

impl<S: Slot<WORDS> + Send + Sync + 'static, const WORDS: usize> Games for Slots<S, WORDS> {
    fn boxed_clone(&self) -> Box<dyn Games> {
        Box::new(self.clone())
    }

    fn position(&self, index: usize) -> Position {
        self.slots[index].position()
    }

    fn set(&mut self, index: usize, position: &Position) {
        self.slots[index] = S::new(position);
    }

    fn reset(&mut self) {
        self.slots.fill(self.start.clone());
    }

    fn turns(&self) -> Vec<Color> {
        self.slots.iter().map(S::turn).collect()
    }

    fn write_planes(&self, points: usize, planes: &mut [u8]) {
        for (slot, planes) in self.slots.iter().zip(planes.chunks_exact_mut(PLANES * points)) {
            let mover = slot.turn();
            slot.pieces(mover).unpack(&mut planes[..points]);
            slot.pieces(!mover).unpack(&mut planes[points..2 * points]);
            planes[2 * points..].fill(u8::from(mover == Color::Black));
        }
    }

    fn write_legal_mask(&self, actions: usize, mask: &mut [bool]) {
        for (slot, row) in self.slots.iter().zip(mask.chunks_exact_mut(actions)) {
            slot.legal().unpack(row);
        }
    }

    fn random_actions(&self, random: &mut Random) -> Vec<usize> {
        self.slots.iter().map(S::legal).map(|legal| legal.nth(random.below(legal.len()))).collect()
    }

    fn first_illegal(&self, actions: &[usize]) -> Option<usize> {
        self.slots.iter().zip(actions).position(|(slot, &action)| !slot.legal().contains(action))
    }

    fn step(&mut self, actions: &[usize]) -> Step {
        let mut step = Step { rewards: vec![0.0; actions.len()], done: vec![false; actions.len()] };
        for (index, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            let mover = slot.turn();
            let Some(outcome) = slot.play(action) else { continue };
            step.rewards[index] = match outcome {
                Outcome::Win(winner) if winner == mover => 1.0,
                Outcome::Win(_) => -1.0,
                Outcome::Draw => 0.0,
            };
            step.done[index] = true;
            slot.clone_from(&self.start);
        }
        step
    }
}
