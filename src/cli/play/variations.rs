//! The lines beside the game: those that were tried or loaded, and the one that is being looked at.

use crate::base::{IllegalMove, Move};
use crate::game::Position;
use crate::record::{Branch, PlayedMove, Record};

/// A place on a line of legal moves from the game's start.
pub struct Cursor {
    start: Position,
    line: Vec<Move>,
    /// How many of them are on the board.
    at: usize,
}

impl Cursor {
    pub fn at_end(start: &Position, line: &[Move]) -> Cursor {
        Cursor { start: start.clone(), line: line.to_vec(), at: line.len() }
    }

    /// Those that are on the board.
    pub fn moves(&self) -> &[Move] {
        &self.line[..self.at]
    }

    pub fn record(&self) -> Record {
        Record::of_line(self.start.clone(), self.moves())
    }

    /// By so many moves as players count them, or as far as the line goes. A forced pass goes with the move before it.
    pub fn step(&mut self, moves: isize) {
        let variant = self.start.variant();
        let is_stop = |&at: &usize| self.line.get(at).is_none_or(|&mv| variant.is_numbered(mv));
        let stops: Vec<usize> = (0..=self.line.len()).filter(is_stop).collect();
        let here = stops.partition_point(|&stop| stop < self.at);
        self.at = stops[here.saturating_add_signed(moves).min(stops.len() - 1)];
    }

    /// Leaves the line, unless that is its next move.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let next = self.record().end().after(mv)?;
        for mv in std::iter::once(mv).chain(next.must_pass().then_some(Move::Pass)) {
            if self.line.get(self.at) != Some(&mv) {
                self.line.truncate(self.at);
                self.line.push(mv);
            }
            self.at += 1;
        }
        Ok(())
    }
}

/// A tree of moves from the game's start, with any notes that a loaded file had on them.
#[derive(Clone, Default)]
pub struct Variations(pub Vec<Branch>);

/// Where `mv` is among `branches`, to which it is added if it is new.
fn place_of(branches: &mut Vec<Branch>, mv: Move) -> usize {
    branches.iter().position(|branch| branch.played.mv == mv).unwrap_or_else(|| {
        branches.extend(Branch::line([PlayedMove::unchosen(mv)].into_iter()));
        branches.len() - 1
    })
}

impl Variations {
    pub fn add(&mut self, line: &[Move]) {
        let mut branches = &mut self.0;
        for &mv in line {
            let place = place_of(branches, mv);
            branches = &mut branches[place].next;
        }
    }

    /// The moves that have been tried after `line`.
    pub fn after(&self, line: &[Move]) -> Vec<Move> {
        let mut branches = &self.0;
        for &mv in line {
            let Some(branch) = branches.iter().find(|branch| branch.played.mv == mv) else {
                return Vec::new();
            };
            branches = &branch.next;
        }
        branches.iter().map(|branch| branch.played.mv).collect()
    }

    /// The tree with `game` as its main line.
    pub fn around(&self, game: &[Move]) -> Vec<Branch> {
        let mut tree = self.0.clone();
        let mut branches = &mut tree;
        for (ply, &mv) in game.iter().enumerate() {
            let place = place_of(branches, mv);
            branches[..=place].rotate_right(1);
            // Lines beyond the game's end would read as more of it, so they hang on a copy of its last move.
            if ply + 1 == game.len() && !branches[0].next.is_empty() {
                let next = std::mem::take(&mut branches[0].next);
                branches.push(Branch { played: PlayedMove::unchosen(mv), notes: Default::default(), next });
            }
            branches = &mut branches[0].next;
        }
        tree
    }
}
