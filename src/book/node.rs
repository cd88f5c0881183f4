//! A position with the moves that the book has for it, and the score that they back up.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::entry::{BookScore, DEPTH_SLACK, Entry, Rest};
use super::error::BookError;
use super::games::storable_after;
use super::key::Key;
use super::store::Book;
use crate::base::{Move, Point};
use crate::engine::tolerance;
use crate::game::{Game, Position};
use crate::othello::DISC;
use crate::search::Certainty;

#[derive(Clone)]
pub struct Child {
    /// In the asker's orientation.
    pub mv: Move,
    /// Of the position after it.
    pub key: Key,
    pub entry: Entry,
    /// For the mover. None if it has no score that counts here.
    pub value: Option<BookScore>,
}

pub struct Node {
    pub position: Position,
    pub key: Key,
    pub entry: Entry,
    /// Best first, and those with no score last. Moves that mirror each other are all there.
    pub moves: Vec<Child>,
}

/// A move's score, if it counts in the position that it is played in.
fn move_value(parent: &Entry, child: &Entry) -> Option<BookScore> {
    let value = child.value?.one_ply_earlier();
    // The position has since been searched far deeper without the move.
    let is_stale =
        parent.rest.is_some_and(|rest| value.depth + DEPTH_SLACK < rest.depth) && !value.is_decided();
    // Another program rates the move above anything that our own search of the position found.
    let is_unchecked = value.is_claim() && child.own.is_none_or(BookScore::is_claim);
    let is_overruled =
        is_unchecked && parent.own.is_some_and(|own| !own.is_claim() && value.score > own.score);
    (!is_stale && !is_overruled).then_some(value)
}

impl Book {
    /// With the moves to positions that have an entry.
    pub fn node(&self, position: &Position) -> Result<Node, BookError> {
        self.node_with(position, |_| Ok(false))
    }

    /// Likewise, and with those to positions that a game reaches.
    pub fn node_with_games(&self, position: &Position) -> Result<Node, BookError> {
        self.node_with(position, |key| self.is_visited(key))
    }

    fn node_with(
        &self,
        position: &Position,
        is_wanted: impl Fn(&Key) -> Result<bool, BookError>,
    ) -> Result<Node, BookError> {
        let key = Key::of(position);
        let mut entry = self.entry(&key)?.unwrap_or_default();
        let (children, mut moves) = (Key::of_children(position), Vec::new());
        let choices = children.iter().filter(|(mv, _)| *mv != Move::Pass || position.must_pass()).count();
        for (mv, child_key) in children {
            let child = match self.entry(&child_key)? {
                Some(child) => child,
                None if is_wanted(&child_key)? => Entry::default(),
                None => continue,
            };
            // Two positions that lead to each other by a Renju pass cannot both follow from the other.
            let value = move_value(&entry, &child).filter(|_| mv != Move::Pass || position.must_pass());
            if mv != Move::Pass || storable_after(position, mv).is_some() {
                moves.push(Child { mv, key: child_key, entry: child, value });
            }
        }
        // Other move orders may have given scores to all the moves that its own searches left out.
        if moves.iter().filter(|child| child.value.is_some()).count() == choices {
            entry.rest = entry.rest.map(|rest| Rest { ceiling: Rest::NONE_LEFT, is_proven: true, ..rest });
        }
        // A proven win goes before a claimed one, however near that is.
        let rank = |value: BookScore| {
            (value.score.is_win() && value.is_proven(), value.score, value.proof, value.depth)
        };
        // Of Othello's four first moves, players write f5.
        let middle = position.variant().size() / 2;
        let f5 =
            Some(Move::Place(Point::new(middle + 1, middle))).filter(|_| position.variant().rule().is_none());
        moves.sort_by_key(|child| Reverse((child.value.map(rank), child.key.clone(), Some(child.mv) == f5)));
        Ok(Node { position: position.clone(), key, entry, moves })
    }
}

impl Node {
    pub fn game(&self) -> Game {
        self.position.variant().game()
    }

    /// The moves that have a score, best first.
    pub fn scored(&self) -> impl Iterator<Item = (&Child, BookScore)> {
        self.moves.iter().filter_map(|child| Some((child, child.value?)))
    }

    /// One of each set of moves that mirror each other.
    pub fn distinct_moves(&self) -> impl Iterator<Item = &Child> {
        let mut seen = HashSet::new();
        self.moves.iter().filter(move |child| seen.insert(&child.key))
    }

    /// Whether a move with this score is known to be about as good as any outside the book.
    pub fn outdoes_the_rest(&self, value: BookScore) -> bool {
        let bar = self.entry.rest.map(|rest| rest.ceiling).or(self.entry.own.map(|own| own.score));
        let unit = if self.game() == Game::Othello { DISC } else { 1 };
        let slack = (tolerance(self.game()) * f64::from(unit)) as i32;
        value.score.is_win() || bar.is_some_and(|bar| value.score >= bar - slack)
    }

    /// Those scored moves, best first.
    pub fn trusted(&self) -> impl Iterator<Item = (&Child, BookScore)> {
        self.scored().take_while(|&(_, value)| self.outdoes_the_rest(value))
    }

    /// The book's best move, or else the one that the position's own search found.
    pub fn best_move(&self) -> Option<Move> {
        let from_key = Key::with_symmetry(&self.position).1.inverse();
        let own = self.entry.best.map(|mv| from_key.map_move(mv, self.position.variant().size()));
        self.trusted().next().map(|(best, _)| best.mv).or(own.filter(|&mv| self.position.after(mv).is_ok()))
    }

    /// What the position's value should be: that of its best move, or its own.
    pub fn backed_up(&self) -> Option<BookScore> {
        let is_expanded = self.entry.rest.is_some();
        let Some(best) = self.value_of_best_move() else { return self.entry.own };
        // Unless the position is expanded, a better move may be outside the book.
        let is_only_a_floor = !is_expanded && !best.score.is_win();
        let Some(own) = self.entry.own else { return Some(best).filter(|_| !is_only_a_floor) };

        let keeps_own = if own.is_decided() || best.is_decided() {
            let says_too_little = is_only_a_floor && (best.score.is_loss() || own.score.is_win());
            says_too_little || !best.outranks(own)
        } else {
            own.depth > best.depth + DEPTH_SLACK || (is_only_a_floor && own.score >= best.score)
        };
        Some(if keeps_own { own } else { best })
    }

    /// With only as much proof as it gives to the position.
    fn value_of_best_move(&self) -> Option<BookScore> {
        let (_, best) = self.scored().next()?;
        let leaves_no_doubt =
            self.entry.rest.is_some_and(|rest| rest.is_proven && rest.ceiling <= best.score)
                && self.scored().all(|(_, value)| value.is_proven());
        let proof = if best.score.is_win() {
            // Another move might win sooner.
            best.proof.min(Certainty::Outcome)
        } else if leaves_no_doubt {
            best.proof
        } else {
            Certainty::Estimate
        };
        Some(BookScore { proof, ..best })
    }
}
