//! The positions of a search, and what is known of each.
//!
//! Estimated costs take the place of proof numbers: an attack costs what its cheapest move does, and a defence
//! the sum of its open replies.

use std::collections::HashMap;
use std::sync::Arc;

use super::job::{Attacks, Cost, Discovery, Key, Replies};
use crate::base::{Color, Move, Point, Shard, tunable};
use crate::renju::proof::{Answers, Strategy};
use crate::renju::threat::Interner;
use crate::renju::{Position, Rule};

tunable! {
    /// The cost of an open pass counts so many times, since many other replies are then likely to be as hard.
    PASS_FACTOR = 20, 10;
    /// This percentage of the work spent on an open move is added to its cost. Without it, a line of fours that
    /// only puts off a bad score would look cheap for ever.
    SUNK_PERCENT = 30, 10;
}
const MAX_COST: Cost = 1e30;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Weight {
    pub cost: Cost,
    /// What has been spent on it and on the positions below it that are still open.
    pub sunk: Cost,
}

pub(super) struct Attack {
    pub attacks: Attacks,
    pub is_busy: bool,
    pub weight: Weight,
}

pub(super) struct Defence {
    pub replies: Replies,
    weight: Weight,
}

pub(super) enum Node {
    /// Its first job is running.
    Busy,
    Attack(Box<Attack>),
    Defence(Box<Defence>),
    Won(Strategy),
    Answered(Arc<Answers>),
    Lost,
}

pub struct Graph<'a> {
    pub(super) nodes: HashMap<Key, Node>,
    pub(super) attacker: Color,
    size: u8,
    /// Whether the rule has a pass. If not, a pass is tried only for the strategy that it gives.
    may_pass: bool,
    pub(super) shard: Shard,
    pub(super) interner: &'a Interner,
    /// The wins that are not in the journal yet.
    pub unsaved_wins: Vec<(Key, Strategy)>,
    pub wins: u64,
    /// Whether a cost or a result has changed since it was last cleared.
    pub is_changed: bool,
}

impl<'a> Graph<'a> {
    pub fn new(root: &Position, attacker: Color, shard: Shard, interner: &'a Interner) -> Graph<'a> {
        Graph {
            nodes: HashMap::new(),
            attacker,
            size: root.size(),
            may_pass: root.rule() == Rule::Renju,
            shard,
            interner,
            unsaved_wins: Vec::new(),
            wins: 0,
            is_changed: false,
        }
    }

    /// None while it is open. If the defender is to move, the strategy's attack means nothing.
    pub fn result(&self, key: Key) -> Option<Option<Strategy>> {
        match self.nodes.get(&key)? {
            Node::Won(strategy) => Some(Some(strategy.clone())),
            Node::Answered(answers) => Some(Some(Strategy::Attack(Point::new(0, 0), answers.clone()))),
            Node::Lost => Some(None),
            _ => None,
        }
    }

    pub fn strategy_at(&self, key: Key) -> Option<&Strategy> {
        if let Node::Won(strategy) = self.nodes.get(&key)? { Some(strategy) } else { None }
    }

    /// None before the position's first job has ended.
    fn weight(&self, key: Key) -> Option<Weight> {
        match self.nodes.get(&key)? {
            Node::Busy => None,
            Node::Attack(attack) => Some(attack.weight),
            Node::Defence(defence) => Some(defence.weight),
            Node::Won(_) | Node::Answered(_) => Some(Weight::default()),
            Node::Lost => Some(Weight { cost: Cost::INFINITY, sunk: 0.0 }),
        }
    }

    pub fn cost(&self, key: Key) -> Option<Cost> {
        self.weight(key).map(|weight| weight.cost + weight.sunk * *SUNK_PERCENT as Cost / 100.0)
    }

    pub fn record(&mut self, key: Key, discovery: Discovery) {
        if self.result(key).is_some() {
            return;
        }
        self.is_changed = true;
        let node = match discovery {
            Discovery::Won(strategy) => {
                self.wins += 1;
                self.unsaved_wins.push((key, strategy.clone()));
                Node::Won(strategy)
            }
            Discovery::Answered(answers) => Node::Answered(answers),
            Discovery::Lost => Node::Lost,
            Discovery::Replies(replies) => {
                Node::Defence(Box::new(Defence { replies, weight: Weight::default() }))
            }
            Discovery::Attacks(found) => {
                let attacks = match self.nodes.remove(&key) {
                    Some(Node::Attack(known)) => {
                        self.forget_misjudged(key, &known.attacks, &found);
                        known.attacks.joined(found)
                    }
                    _ => found,
                };
                Node::Attack(Box::new(Attack { attacks, is_busy: false, weight: Weight::default() }))
            }
        };
        self.nodes.insert(key, node);
        self.refresh(key);
    }

    /// Works out a position's cost, or its result, from those after it.
    pub fn refresh(&mut self, key: Key) {
        let weighed = match self.nodes.get(&key) {
            Some(Node::Attack(attack)) => self.weigh_attack(key, &attack.attacks),
            Some(Node::Defence(defence)) => self.weigh_defence(key, &defence.replies),
            _ => return,
        };
        let known = match self.nodes.get_mut(&key) {
            Some(Node::Attack(attack)) => &mut attack.weight,
            Some(Node::Defence(defence)) => &mut defence.weight,
            _ => return,
        };
        match weighed {
            Ok(weight) => self.is_changed |= std::mem::replace(known, weight) != weight,
            Err(result) => self.record(key, result),
        }
    }

    /// The node's weight while it is open, and else its result.
    fn weigh_attack(&self, key: Key, attacks: &Attacks) -> Result<Weight, Discovery> {
        let (mut least, mut sunk) = (attacks.next_cost, attacks.spent);
        for &(point, guess) in &attacks.moves {
            let child = key.after(Move::Place(point), self.attacker);
            if let Some(Node::Answered(answers)) = self.nodes.get(&child) {
                return Err(Discovery::Won(Strategy::Attack(point, answers.clone())));
            }
            least = least.min(self.cost(child).unwrap_or(guess));
            sunk += self.weight(child).unwrap_or_default().sunk;
        }
        if least.is_finite() {
            Ok(Weight { cost: least, sunk: sunk.min(MAX_COST) })
        } else {
            Err(Discovery::Lost)
        }
    }

    fn weigh_defence(&self, key: Key, replies: &Replies) -> Result<Weight, Discovery> {
        let (mut sum, mut sunk, mut is_open) = (0.0, 0.0, false);
        for &(mv, guess) in &replies.open {
            sum += match self.nodes.get(&key.after(mv, !self.attacker)) {
                Some(Node::Won(_)) => continue,
                Some(Node::Lost) if mv == Move::Pass && !self.may_pass => continue,
                Some(Node::Lost) => return Err(Discovery::Lost),
                Some(Node::Attack(attack)) => {
                    sunk += attack.weight.sunk;
                    attack.weight.cost * if mv == Move::Pass { *PASS_FACTOR as Cost } else { 1.0 }
                }
                _ => guess,
            };
            is_open = true;
        }
        if is_open {
            return Ok(Weight { cost: sum.min(MAX_COST), sunk });
        }
        Err(Discovery::Answered(self.answers(key, replies)))
    }

    /// The replies that have been answered so far, with the pass.
    pub(super) fn wins_after<'s>(
        &'s self,
        key: Key,
        replies: &'s Replies,
    ) -> impl Iterator<Item = (Move, &'s Strategy)> {
        let searched = replies.open.iter();
        let searched =
            searched.filter_map(move |&(mv, _)| Some((mv, self.strategy_at(key.after(mv, !self.attacker))?)));
        searched.chain(replies.replayed.iter().map(|(point, strategy)| (Move::Place(*point), strategy)))
    }

    /// Every reply must be answered.
    fn answers(&self, key: Key, replies: &Replies) -> Arc<Answers> {
        let wins = self.wins_after(key, replies);
        let listed = wins.filter_map(|(mv, strategy)| Some((mv.point()?, strategy.clone()))).collect();
        let after_pass = self.strategy_at(key.after(Move::Pass, !self.attacker));
        let otherwise = replies.threat.as_ref().or(after_pass).cloned().unwrap_or_default();
        if replies.symmetries.len() <= 1 {
            return self.interner.answers(listed, otherwise);
        }
        let folded = Answers::new(listed, otherwise);
        // Only a node that lists all its replies can be a template for other positions. That is worth twice
        // the size, but not four or eight times.
        if folded.may_fold() && replies.symmetries.len() > 2 {
            return Arc::new(folded);
        }
        Arc::new(folded.unfolded(&replies.symmetries, self.size))
    }
}
