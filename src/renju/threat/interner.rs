//! Keeping one copy of each strategy, however many positions it wins.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Weak};

use dashmap::DashMap;

use crate::base::{Move, Point};
use crate::renju::proof::{Answers, Strategy};

#[derive(Default)]
pub struct Interner {
    /// By a hash of what they hold. Should two collide, the proof fails its check.
    known: DashMap<u64, Weak<Answers>>,
    hasher: RandomState,
}

impl Interner {
    /// Replies that are answered like a pass are left out.
    pub fn answers(&self, mut listed: Vec<(Point, Strategy)>, otherwise: Strategy) -> Arc<Answers> {
        listed.retain(|(_, strategy)| strategy.identity() != otherwise.identity());
        listed.sort_by_key(|&(point, _)| point);
        let parts: Vec<_> = listed.iter().map(|(point, strategy)| (point, strategy.identity())).collect();
        let hash = self.hasher.hash_one((parts, otherwise.identity()));
        let mut known = self.known.entry(hash).or_default();
        known.upgrade().unwrap_or_else(|| {
            let answers = Arc::new(Answers::new(listed, otherwise));
            *known = Arc::downgrade(&answers);
            answers
        })
    }

    /// Forgets the strategies that nothing uses any more.
    pub fn sweep(&self) {
        self.known.retain(|_, answers| answers.strong_count() > 0);
    }

    /// The strategy of a line of fours with their blocks. It does not suit caro, where a four has several blocks.
    pub fn fours(&self, line: &[Move]) -> Strategy {
        let fours = line.iter().step_by(2).filter_map(|mv| mv.point());
        fours.rev().fold(Strategy::Five, |rest, four| Strategy::Attack(four, self.answers(Vec::new(), rest)))
    }
}
