//! The positions of a search, what is known of each, and which to work on next. Nothing is forgotten.
//!
//! Estimated costs take the place of proof numbers. The attacker follows the move whose proof looks cheapest. The
//! defender follows the reply that looks hardest, so a poor attack is dropped before work goes into its easy replies.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::job::{Attacks, Cost, Discovery, Job, Key, Request};
use crate::base::{Color, Move, Point, Shard, tunable};
use crate::renju::proof::{Answers, Strategy};
use crate::renju::threat::Interner;

tunable! {
    /// So many of the likeliest replies get a first look before any gets a second.
    FIRST_REPLIES = 4, 2;
    /// The cost of an open pass counts so many times, since many other replies are then likely to be as hard.
    PASS_FACTOR = 60, 20;
    /// A thread that finds the best attack taken tries another only up to this percentage of its cost.
    SPARE_PERCENT = 200, 50;
    /// The percentage of an attack's cost that counts once work on it has begun.
    BEGUN_PERCENT = 50, 20;
    /// This percentage of the work spent on an open move is added to its cost. Without it, a line of fours that
    /// only puts off a bad score would look cheap for ever.
    SUNK_PERCENT = 30, 10;
    /// So many wins of neighbouring replies are replayed in a new position.
    MAX_HINTS = 3, 1;
}
const MAX_COST: Cost = 1e30;

#[derive(Clone, Copy, Default, PartialEq)]
struct Weight {
    cost: Cost,
    /// What has been spent on it and on the positions below it that are still open.
    sunk: Cost,
}

struct Attack {
    attacks: Attacks,
    is_busy: bool,
    weight: Weight,
}

struct Defence {
    /// Each with the cost that is assumed until its first job has ended.
    replies: Vec<(Move, Cost)>,
    threat: Option<Strategy>,
    weight: Weight,
}

enum Node {
    /// Its first job is running.
    Busy,
    Attack(Box<Attack>),
    Defence(Box<Defence>),
    Won(Strategy),
    Answered(Arc<Answers>),
    Lost,
}

pub struct Graph<'a> {
    nodes: HashMap<Key, Node>,
    attacker: Color,
    /// Whether the rule has a pass. If not, a pass is tried only for the strategy that it gives.
    may_pass: bool,
    shard: Shard,
    interner: &'a Interner,
    /// The wins that are not in the journal yet.
    pub unsaved_wins: Vec<(Key, Strategy)>,
    pub wins: u64,
    /// Whether a cost or a result has changed since it was last cleared.
    pub is_changed: bool,
}

/// One search for a job.
#[derive(Default)]
struct Descent {
    line: Vec<Move>,
    seen: HashSet<Key>,
    /// The replies have been split among the shards earlier in the line.
    is_split: bool,
}

impl<'a> Graph<'a> {
    pub fn new(attacker: Color, may_pass: bool, shard: Shard, interner: &'a Interner) -> Graph<'a> {
        let (nodes, unsaved_wins) = (HashMap::new(), Vec::new());
        Graph { nodes, attacker, may_pass, shard, interner, unsaved_wins, wins: 0, is_changed: false }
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
            Discovery::Replies(replies, threat) => {
                Node::Defence(Box::new(Defence { replies, threat, weight: Weight::default() }))
            }
            Discovery::Attacks(mut attacks) => {
                if let Some(Node::Attack(known)) = self.nodes.remove(&key) {
                    attacks
                        .moves
                        .retain(|(point, _)| known.attacks.moves.iter().all(|(other, _)| other != point));
                    attacks.moves.splice(..0, known.attacks.moves);
                    attacks.next_cost = attacks.next_cost.max(known.attacks.next_cost);
                    attacks.spent += known.attacks.spent;
                }
                Node::Attack(Box::new(Attack { attacks, is_busy: false, weight: Weight::default() }))
            }
        };
        self.nodes.insert(key, node);
        self.refresh(key);
    }

    /// Works out a position's cost, or its result, from those after it.
    pub fn refresh(&mut self, key: Key) {
        let weighed = match self.nodes.get(&key) {
            Some(Node::Attack(attack)) => self.weigh_attack(key, attack),
            Some(Node::Defence(defence)) => self.weigh_defence(key, defence),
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
    fn weigh_attack(&self, key: Key, attack: &Attack) -> Result<Weight, Discovery> {
        let (mut least, mut sunk) = (attack.attacks.next_cost, attack.attacks.spent);
        for &(point, guess) in &attack.attacks.moves {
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

    fn weigh_defence(&self, key: Key, defence: &Defence) -> Result<Weight, Discovery> {
        let (mut sum, mut sunk, mut is_open) = (0.0, 0.0, false);
        for &(mv, guess) in &defence.replies {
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
        let won = |mv: Move| self.strategy_at(key.after(mv, !self.attacker)).cloned();
        let listed = defence.replies.iter().filter_map(|&(mv, _)| Some((mv.point()?, won(mv)?))).collect();
        let otherwise = defence.threat.clone().or_else(|| won(Move::Pass)).unwrap_or_default();
        Err(Discovery::Answered(self.interner.answers(listed, otherwise)))
    }

    fn strategy_at(&self, key: Key) -> Option<&Strategy> {
        if let Node::Won(strategy) = self.nodes.get(&key)? { Some(strategy) } else { None }
    }

    /// The most useful job that nobody is doing.
    pub fn next_job(&mut self, root: Key, is_attackers_turn: bool) -> Option<Job> {
        let first_request = if is_attackers_turn {
            Request::Attack { hints: Vec::new(), tried: Vec::new() }
        } else {
            Request::Defend { cost: 1.0 }
        };
        self.descend(root, |_| first_request, &mut Descent::default())
    }

    fn descend(
        &mut self,
        key: Key,
        first_request: impl FnOnce(&Self) -> Request,
        descent: &mut Descent,
    ) -> Option<Job> {
        if !descent.seen.insert(key) {
            return None;
        }
        // Another move order may have changed what lies below.
        self.refresh(key);
        let job = match self.nodes.get(&key) {
            None => {
                let request = first_request(self);
                self.nodes.insert(key, Node::Busy);
                return Some(Job { line: descent.line.clone(), key, request });
            }
            Some(Node::Attack(_)) => self.descend_attack(key, descent),
            Some(Node::Defence(_)) => self.descend_defence(key, descent),
            Some(_) => return None,
        };
        if job.is_none() {
            self.refresh(key);
        }
        job
    }

    fn descend_attack(&mut self, key: Key, descent: &mut Descent) -> Option<Job> {
        let Some(Node::Attack(attack)) = self.nodes.get(&key) else { return None };
        // Each attack with its cost, and the search for one more attack, which has no move.
        let mut options = vec![(attack.attacks.next_cost, None)];
        for &(point, guess) in &attack.attacks.moves {
            let mv = Move::Place(point);
            let cost = match self.cost(key.after(mv, self.attacker)) {
                Some(cost) => cost * *BEGUN_PERCENT as Cost / 100.0,
                None => guess,
            };
            options.push((cost, Some((mv, guess))));
        }
        options.sort_by(|one, other| one.0.total_cmp(&other.0));
        let max_cost = (options[0].0 * *SPARE_PERCENT as Cost / 100.0).min(Cost::MAX);
        let mut affordable = options.into_iter().take_while(|&(cost, _)| cost <= max_cost);
        affordable.find_map(|(_, attack)| match attack {
            Some((mv, cost)) => {
                self.descend_by(key, mv, self.attacker, |_| Request::Defend { cost }, descent)
            }
            None => self.widen(key, descent),
        })
    }

    /// The job of finding one more attack, unless a thread is doing it.
    fn widen(&mut self, key: Key, descent: &Descent) -> Option<Job> {
        let Some(Node::Attack(attack)) = self.nodes.get_mut(&key) else { return None };
        let tried = attack.attacks.moves.iter().map(|&(point, _)| point).collect();
        let job =
            Job { line: descent.line.clone(), key, request: Request::Attack { hints: Vec::new(), tried } };
        (!std::mem::replace(&mut attack.is_busy, true)).then_some(job)
    }

    fn descend_by(
        &mut self,
        key: Key,
        mv: Move,
        mover: Color,
        first_request: impl FnOnce(&Self) -> Request,
        descent: &mut Descent,
    ) -> Option<Job> {
        descent.line.push(mv);
        let job = self.descend(key.after(mv, mover), first_request, descent);
        descent.line.pop();
        job
    }

    fn descend_defence(&mut self, key: Key, descent: &mut Descent) -> Option<Job> {
        let Some(Node::Defence(defence)) = self.nodes.get(&key) else { return None };
        // The shards split at the first quiet move, which has many replies. Every shard needs the pass.
        let splits_here = !descent.is_split && defence.replies.len() > 20;
        let is_ours = |child: Key, mv: Move| {
            !splits_here || mv == Move::Pass || self.shard.holds(child.0 as u32 as usize)
        };
        let (mut first, mut open, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for (rank, &(mv, _)) in defence.replies.iter().enumerate() {
            let child = key.after(mv, !self.attacker);
            match self.nodes.get(&child) {
                _ if !is_ours(child, mv) => {}
                None if rank <= *FIRST_REPLIES as usize => first.push(mv),
                None => later.push(mv),
                Some(Node::Attack(attack)) => open.push((attack.weight.cost, mv)),
                Some(_) => {}
            }
        }
        open.sort_by(|one, other| other.0.total_cmp(&one.0));

        descent.is_split |= splits_here;
        let mut order = first.into_iter().chain(open.into_iter().map(|(_, mv)| mv)).chain(later);
        let job = order.find_map(|mv| {
            let request = |graph: &Self| Request::Attack { hints: graph.hints(key, mv), tried: Vec::new() };
            self.descend_by(key, mv, !self.attacker, request, descent)
        });
        descent.is_split &= !splits_here;
        job
    }

    /// What has won against a pass, and against the replies nearest to this one.
    fn hints(&self, key: Key, reply: Move) -> Vec<Strategy> {
        let (Some(Node::Defence(defence)), Move::Place(point)) = (self.nodes.get(&key), reply) else {
            return Vec::new();
        };
        let distance =
            |mv: Move| mv.point().map(|other| other.x.abs_diff(point.x) + other.y.abs_diff(point.y));
        let won =
            |&(mv, _): &(Move, Cost)| Some((distance(mv), self.strategy_at(key.after(mv, !self.attacker))?));
        let mut siblings: Vec<_> = defence.replies.iter().filter_map(won).collect();
        siblings.sort_by_key(|&(distance, _)| distance);
        let mut seen = HashSet::new();
        siblings.retain(|(_, strategy)| seen.insert(strategy.identity()));
        siblings.into_iter().take(*MAX_HINTS as usize).map(|(_, strategy)| strategy.clone()).collect()
    }
}
