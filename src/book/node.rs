//! A position with the moves that the book has for it, and the score that they back up.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::entry::{DEPTH_SLACK, Entry, Rest, Verdict};
use super::error::BookError;
use super::games::storable_after;
use super::key::Key;
use super::store::Book;
use crate::base::{Move, Point};
use crate::engine::tolerance;
use crate::game::{Game, Position};
use crate::othello::DISC;
use crate::search::Proof;

#[derive(Clone)]
pub struct Child {
    /// In the asker's orientation.
    pub mv: Move,
    /// Of the position after it.
    pub key: Key,
    pub entry: Entry,
    /// For the mover. None if it has no score that counts here.
    pub verdict: Option<Verdict>,
}

pub struct Node {
    pub position: Position,
    pub key: Key,
    pub entry: Entry,
    /// Best first, and those with no score last. Moves that mirror each other are all there.
    pub moves: Vec<Child>,
}

/// A move's score, if it counts in the position that it is played in.
fn move_verdict(parent: &Entry, child: &Entry) -> Option<Verdict> {
    let verdict = child.value?.one_ply_earlier();
    // The position has since been searched far deeper without the move.
    let is_stale =
        parent.rest.is_some_and(|rest| verdict.depth + DEPTH_SLACK < rest.depth) && !verdict.is_decided();
    // Another program rates the move above anything that our own search of the position found.
    let is_unchecked = verdict.is_claim() && child.own.is_none_or(Verdict::is_claim);
    let is_overruled =
        is_unchecked && parent.own.is_some_and(|own| !own.is_claim() && verdict.score > own.score);
    (!is_stale && !is_overruled).then_some(verdict)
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
            let verdict = move_verdict(&entry, &child).filter(|_| mv != Move::Pass || position.must_pass());
            if mv != Move::Pass || storable_after(position, mv).is_some() {
                moves.push(Child { mv, key: child_key, entry: child, verdict });
            }
        }
        // Other move orders may have given scores to all the moves that its own searches left out.
        if moves.iter().filter(|child| child.verdict.is_some()).count() == choices {
            entry.rest = entry.rest.map(|rest| Rest { ceiling: Rest::NONE_LEFT, is_proven: true, ..rest });
        }
        // A proven win goes before a claimed one, however near that is.
        let rank = |verdict: Verdict| {
            (verdict.score.is_win() && verdict.is_proven(), verdict.score, verdict.proof, verdict.depth)
        };
        // Of Othello's four first moves, players write f5.
        let middle = position.variant().size() / 2;
        let f5 =
            Some(Move::Place(Point::new(middle + 1, middle))).filter(|_| position.variant().rule().is_none());
        moves
            .sort_by_key(|child| Reverse((child.verdict.map(rank), child.key.clone(), Some(child.mv) == f5)));
        Ok(Node { position: position.clone(), key, entry, moves })
    }
}

impl Node {
    pub fn game(&self) -> Game {
        self.position.variant().game()
    }

    /// The moves that have a score, best first.
    pub fn scored(&self) -> impl Iterator<Item = (&Child, Verdict)> {
        self.moves.iter().filter_map(|child| Some((child, child.verdict?)))
    }

    /// One of each set of moves that mirror each other.
    pub fn distinct_moves(&self) -> impl Iterator<Item = &Child> {
        let mut seen = HashSet::new();
        self.moves.iter().filter(move |child| seen.insert(&child.key))
    }

    /// Whether a move with this verdict is known to be about as good as any outside the book.
    pub fn outdoes_the_rest(&self, verdict: Verdict) -> bool {
        let bar = self.entry.rest.map(|rest| rest.ceiling).or(self.entry.own.map(|own| own.score));
        let unit = if self.game() == Game::Othello { DISC } else { 1 };
        let slack = (tolerance(self.game()) * f64::from(unit)) as i32;
        verdict.score.is_win() || bar.is_some_and(|bar| verdict.score >= bar - slack)
    }

    /// Those scored moves, best first.
    pub fn trusted(&self) -> impl Iterator<Item = (&Child, Verdict)> {
        self.scored().take_while(|&(_, verdict)| self.outdoes_the_rest(verdict))
    }

    /// The book's best move, or else the one that the position's own search found.
    pub fn best_move(&self) -> Option<Move> {
        let from_key = Key::with_symmetry(&self.position).1.inverse();
        let own = self.entry.best.map(|mv| from_key.map_move(mv, self.position.variant().size()));
        self.trusted().next().map(|(best, _)| best.mv).or(own.filter(|&mv| self.position.after(mv).is_ok()))
    }

    /// What the position's value should be, given its moves' values.
    pub fn backed_up(&self) -> Option<Verdict> {
        let (own, best) = (self.entry.own, self.scored().next().map(|(_, verdict)| verdict));
        let Some(mut best) = best else { return own };
        let is_win = best.score.is_win();
        if !is_win && !self.entry.rest.is_some_and(|rest| self.leaves_no_doubt(best, rest)) {
            best.proof = Proof::Estimate;
        }
        // With several moves proven, the best one need not be the quickest.
        if is_win {
            best.proof = best.proof.min(Proof::Outcome);
        }
        let Some(own) = own else { return Some(best).filter(|_| is_win || self.entry.rest.is_some()) };

        let keeps_own = if own.is_decided() || best.is_decided() {
            // Unless the position is expanded, one move shows neither that it is lost nor that it is not won.
            let says_too_little =
                self.entry.rest.is_none() && !is_win && (best.score.is_loss() || own.score.is_win());
            says_too_little || !best.outranks(own)
        } else {
            // Unless the position is expanded, its best move may not be in the book.
            own.depth > best.depth + DEPTH_SLACK || (self.entry.rest.is_none() && own.score >= best.score)
        };
        Some(if keeps_own { own } else { best })
    }

    /// Whether no other move can turn out better than `best`.
    fn leaves_no_doubt(&self, best: Verdict, rest: Rest) -> bool {
        rest.is_proven && rest.ceiling <= best.score && self.scored().all(|(_, verdict)| verdict.is_proven())
    }
}
