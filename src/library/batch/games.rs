//! The public face of a batch, which checks all that it is given.

use super::five_in_a_row::{self, FiveInARowSlot};
use super::othello::{self, OthelloSlot};
use super::slot::{Games, PLANES, Slots, Step};
use crate::base::{Color, Point, Random};
use crate::game;
use crate::library::error::Error;
use crate::library::position::Position;
use crate::library::variant::Variant;

/// Many games of one variant that are stepped at once. A game that ends starts again.
///
/// An action is a [move's number](Variant::action_of). The pass is legal where it is forced in Othello, and
/// always in Renju. A foul is not legal.
///
/// ```
/// use monoku::{Batch, Variant};
///
/// let mut batch = Batch::new(Variant::OTHELLO, 100, 1)?;
/// assert_eq!(batch.legal_mask().len(), 100 * 65);
/// let mut finished = 0;
/// while finished < 100 {
///     let actions = batch.random_actions();
///     finished += batch.step(&actions)?.done.iter().filter(|&&is_done| is_done).count();
/// }
/// # Ok::<(), monoku::Error>(())
/// ```
pub struct Batch {
    variant: Variant,
    count: usize,
    games: Box<dyn Games>,
    random: Random,
}

impl Batch {
    /// The most games that a batch may hold.
    pub const MAX_GAMES: usize = 1 << 20;
    /// The number of [planes](Position::planes) that describe a position.
    pub const PLANES: usize = PLANES;

    /// `count` games at their start. `seed` fixes [`Batch::random_actions`].
    pub fn new(variant: Variant, count: usize, seed: u64) -> Result<Batch, Error> {
        if !(1..=Batch::MAX_GAMES).contains(&count) {
            return Err(Error::option(format!("a batch has from 1 to {} games", Batch::MAX_GAMES)));
        }
        let start = variant.0.start();
        if start.outcome().is_some() {
            return Err(Error::option("the blocked squares leave no first move"));
        }
        let games: Box<dyn Games> = match (&start, variant.size()) {
            (game::Position::Othello(_), ..=8) => {
                Box::new(Slots::<OthelloSlot<u64>, { othello::WORDS }>::new(&start, count))
            }
            (game::Position::Othello(_), _) => {
                Box::new(Slots::<OthelloSlot<u128>, { othello::WORDS }>::new(&start, count))
            }
            (game::Position::FiveInARow(_), _) => {
                Box::new(Slots::<FiveInARowSlot, { five_in_a_row::WORDS }>::new(&start, count))
            }
        };
        Ok(Batch { variant, count, games, random: Random::at(&[seed]) })
    }

    /// The game and its board.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The number of games.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The position of one game, counted from 0.
    pub fn position(&self, index: usize) -> Option<Position> {
        (index < self.count).then(|| Position(self.games.position(index)))
    }

    /// Lets one game go on from a position of the batch's variant. When it ends, it starts from the usual start.
    pub fn set_position(&mut self, index: usize, position: &Position) -> Result<(), Error> {
        if index >= self.count {
            return Err(Error::option(format!("there is no game {index}")));
        }
        if position.variant() != self.variant {
            return Err(Error::option("the position has another game or board than the batch"));
        }
        if position.outcome().is_some() {
            return Err(Error::option("a batch cannot hold a finished game"));
        }
        self.games.set(index, &position.0);
        Ok(())
    }

    /// Starts every game again.
    pub fn reset(&mut self) {
        self.games.reset();
    }

    /// The side to move in each game.
    pub fn turns(&self) -> Vec<Color> {
        self.games.turns()
    }

    /// The [planes](Position::planes) of each game, one game after another.
    pub fn planes(&self) -> Vec<u8> {
        let points = usize::from(self.variant.size()).pow(2);
        let mut planes = vec![0; self.count * PLANES * points];
        self.games.write_planes(points, &mut planes);
        planes
    }

    /// For each game and each action, whether it is legal.
    pub fn legal_mask(&self) -> Vec<bool> {
        let actions = self.variant.action_count();
        let mut mask = vec![false; self.count * actions];
        self.games.write_legal_mask(actions, &mut mask);
        mask
    }

    /// A legal action for each game, all equally likely.
    pub fn random_actions(&mut self) -> Vec<usize> {
        self.games.random_actions(&mut self.random)
    }

    /// Plays one action in each game. If any is illegal, no game changes.
    pub fn step(&mut self, actions: &[usize]) -> Result<Step, Error> {
        if actions.len() != self.count {
            return Err(Error::option(format!("expected {} actions, found {}", self.count, actions.len())));
        }
        match self.games.first_illegal(actions) {
            None => Ok(self.games.step(actions)),
            Some(index) => Err(self.illegal_action(index, actions[index])),
        }
    }

    fn illegal_action(&self, index: usize, action: usize) -> Error {
        let mut position = Position(self.games.position(index));
        Error::option(match self.variant.move_of(action).and_then(|mv| position.play(mv).err()) {
            Some(cause) => format!("game {index}, action {action}: {cause}"),
            None => format!("game {index}: an action is from 0 to {}", self.variant.action_count() - 1),
        })
    }
}

impl Clone for Batch {
    fn clone(&self) -> Batch {
        Batch { games: self.games.boxed_clone(), random: Random(self.random.0), ..*self }
    }
}

impl Position {
    /// Three planes of 0 and 1, each row by row from a1: the mover's pieces, the opponent's pieces, and a plane
    /// that is all 1 if Black is to move.
    pub fn planes(&self) -> Vec<u8> {
        let (mover, size) = (self.turn(), self.variant().size());
        let pieces = |color| Point::all(size).map(move |point| self.piece(point) == Some(color));
        let turn = Point::all(size).map(|_| mover == Color::Black);
        pieces(mover).chain(pieces(!mover)).chain(turn).map(u8::from).collect()
    }

    /// For each [action](Variant::action_of), whether it is legal.
    pub fn legal_mask(&self) -> Vec<bool> {
        let variant = self.variant();
        let mut mask = vec![false; variant.action_count()];
        for action in self.legal_moves().into_iter().filter_map(|mv| variant.action_of(mv)) {
            mask[action] = true;
        }
        mask
    }
}
