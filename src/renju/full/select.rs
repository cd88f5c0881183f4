//! Which position to work on next.
//!
//! The attacker follows the move whose proof looks cheapest. The defender follows the reply that looks hardest, so
//! a poor attack is dropped before work goes into its easy replies. Where no other attack would be tried anyway, the
//! replies are finished one at a time, from the pass inwards, so that each can be a template for the next.

use std::collections::HashSet;

use super::graph::{Attack, Graph, Node, Weight};
use super::job::{Cost, Job, Key, Replies, Request};
use crate::base::{Move, tunable};
use crate::renju::proof::Strategy;

tunable! {
    /// So many of the likeliest replies get a first look before any gets a second.
    FIRST_REPLIES = 4, 2;
    /// A thread that finds the best attack taken tries another only up to this percentage of its cost.
    SPARE_PERCENT = 200, 50;
    /// The percentage of an attack's cost that counts once work on it has begun.
    BEGUN_PERCENT = 50, 20;
    /// So many wins of similar positions are offered to a new one.
    MAX_HINTS = 4, 1;
    /// The root's move is reconsidered once the open work below is this percentage of what choosing it took.
    PATIENCE_PERCENT = 50, 20;
    /// Each ply from the root adds so much, since every position in a line takes its own share of the time.
    PLY_PATIENCE_PERCENT = 300, 100;
    /// Once the choosing has taken this percentage of the proof's cost, the patience is so many times greater.
    CHOICE_PERCENT = 10, 4;
    CHEAP_PROOF_PATIENCE = 5, 2;
    /// The new search as a percentage of all the earlier ones.
    GROWTH_PERCENT = 200, 50;
}

/// A wrong attack costs far more than a search. So the search for a move grows with the work that waits on it.
fn effort_to_reconsider(attack: &Attack, plies: usize) -> Option<Cost> {
    let (spent, Weight { cost, sunk }) = (attack.attacks.spent, attack.weight);
    let mut patience = (*PATIENCE_PERCENT + *PLY_PATIENCE_PERCENT * plies as i32) as Cost / 100.0;
    if spent >= cost * *CHOICE_PERCENT as Cost / 100.0 {
        patience *= *CHEAP_PROOF_PATIENCE as Cost;
    }
    let has_choice = attack.attacks.only_move().is_none();
    let is_due = has_choice && !attack.is_busy && sunk - spent > spent * patience;
    is_due.then_some(spent * *GROWTH_PERCENT as Cost / 100.0)
}

/// One search for a job.
#[derive(Default)]
struct Descent {
    line: Vec<Move>,
    seen: HashSet<Key>,
    /// The replies have been split among the shards earlier in the line.
    is_split: bool,
    /// An attack earlier in the line may yet be given up for another.
    is_tentative: bool,
}

impl Graph<'_> {
    /// The most useful job that nobody is doing.
    pub fn next_job(&mut self, root: Key, is_attackers_turn: bool) -> Option<Job> {
        let first_request = if is_attackers_turn {
            Request::Attack { hints: Vec::new(), tried: Vec::new() }
        } else {
            Request::Defend { cost: 1.0, template: None }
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
        if let Some(effort) = effort_to_reconsider(attack, descent.line.len()) {
            return self.take_attack(key, descent, Request::Reconsider { effort });
        }
        // Each attack with its cost, and the search for one more attack, which has no move.
        let mut options = vec![(attack.attacks.next_cost, None)];
        for &(point, guess) in &attack.attacks.moves {
            let mv = Move::Place(point);
            let cost = match self.cost(key.after(mv, self.attacker)) {
                Some(cost) => cost * *BEGUN_PERCENT as Cost / 100.0,
                None => guess,
            };
            let request = Request::Defend { cost: guess, template: attack.attacks.template_for(point) };
            options.push((cost, Some((mv, request))));
        }
        options.sort_by(|one, other| one.0.total_cmp(&other.0));
        let max_cost = (options[0].0 * *SPARE_PERCENT as Cost / 100.0).min(Cost::MAX);

        let was_tentative = descent.is_tentative;
        descent.is_tentative |= attack.attacks.only_move().is_none();
        let mut affordable = options.into_iter().take_while(|&(cost, _)| cost <= max_cost);
        let job = affordable.find_map(|(_, attack)| match attack {
            Some((mv, request)) => self.descend_by(mv, key.after(mv, self.attacker), |_| request, descent),
            None => self.widen(key, descent),
        });
        descent.is_tentative = was_tentative;
        job
    }

    /// The job of finding one more attack, unless a thread is doing it.
    fn widen(&mut self, key: Key, descent: &Descent) -> Option<Job> {
        let Some(Node::Attack(attack)) = self.nodes.get(&key) else { return None };
        let tried = attack.attacks.moves.iter().map(|&(point, _)| point).collect();
        self.take_attack(key, descent, Request::Attack { hints: Vec::new(), tried })
    }

    /// An open attack has one job at a time.
    fn take_attack(&mut self, key: Key, descent: &Descent, request: Request) -> Option<Job> {
        let Some(Node::Attack(attack)) = self.nodes.get_mut(&key) else { return None };
        let job = Job { line: descent.line.clone(), key, request };
        (!std::mem::replace(&mut attack.is_busy, true)).then_some(job)
    }

    fn descend_by(
        &mut self,
        mv: Move,
        child: Key,
        first_request: impl FnOnce(&Self) -> Request,
        descent: &mut Descent,
    ) -> Option<Job> {
        descent.line.push(mv);
        let job = self.descend(child, first_request, descent);
        descent.line.pop();
        job
    }

    fn descend_defence(&mut self, key: Key, descent: &mut Descent) -> Option<Job> {
        let Some(Node::Defence(defence)) = self.nodes.get(&key) else { return None };
        let replies = &defence.replies;
        let is_quiet = replies.threat.is_none();
        let mut order = if is_quiet && !descent.is_tentative {
            self.pass_then_inwards(key, replies)
        } else {
            self.hardest_first(key, replies)
        };
        // The shards split at the first quiet move, which has many replies. Every shard needs the pass.
        let splits_here = is_quiet && !descent.is_split;
        let share = |mv: Move| key.after(mv, !self.attacker).0 as u32 as usize;
        order.retain(|&mv| !splits_here || mv == Move::Pass || self.shard.holds(share(mv)));

        descent.is_split |= splits_here;
        let job = order.into_iter().find_map(|mv| {
            let request = |graph: &Self| Request::Attack { hints: graph.hints(key, mv), tried: Vec::new() };
            self.descend_by(mv, key.after(mv, !self.attacker), request, descent)
        });
        descent.is_split &= !splits_here;
        job
    }

    fn pass_then_inwards(&self, key: Key, replies: &Replies) -> Vec<Move> {
        let is_open = |&mv: &Move| self.result(key.after(mv, !self.attacker)).is_none();
        if is_open(&Move::Pass) {
            return vec![Move::Pass];
        }
        replies.open.iter().rev().map(|&(mv, _)| mv).filter(is_open).collect()
    }

    fn hardest_first(&self, key: Key, replies: &Replies) -> Vec<Move> {
        let (mut first, mut begun, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for (rank, &(mv, _)) in replies.open.iter().enumerate() {
            match self.nodes.get(&key.after(mv, !self.attacker)) {
                None if rank <= *FIRST_REPLIES as usize => first.push(mv),
                None => later.push(mv),
                Some(Node::Attack(attack)) => begun.push((attack.weight.cost, mv)),
                Some(_) => {}
            }
        }
        begun.sort_by(|one, other| other.0.total_cmp(&one.0));
        first.into_iter().chain(begun.into_iter().map(|(_, mv)| mv)).chain(later).collect()
    }

    /// What the template plays against this reply, and what has won against a pass and the nearest replies.
    fn hints(&self, key: Key, reply: Move) -> Vec<Strategy> {
        let Some(Node::Defence(defence)) = self.nodes.get(&key) else { return Vec::new() };
        let distance = |mv: Move| {
            let (point, other) = (reply.point()?, mv.point()?);
            Some(other.x.abs_diff(point.x) + other.y.abs_diff(point.y))
        };
        let mut siblings: Vec<_> = self.wins_after(key, &defence.replies).collect();
        siblings.sort_by_key(|&(mv, _)| distance(mv));
        let inherited = defence.replies.template.as_ref().map(|template| template.after(reply));
        let hints = inherited.into_iter().chain(siblings.into_iter().map(|(_, strategy)| strategy));
        let mut seen = HashSet::new();
        hints.filter(|hint| seen.insert(hint.identity())).take(*MAX_HINTS as usize).cloned().collect()
    }

    /// At the first quiet move that will not be given up: the replies that are answered, and how many there are.
    pub fn answered_replies(&self, mut key: Key) -> (Vec<Move>, usize) {
        loop {
            match self.nodes.get(&key) {
                Some(Node::Attack(attack)) => match attack.attacks.only_move() {
                    Some(point) => key = key.after(Move::Place(point), self.attacker),
                    None => return (Vec::new(), 0),
                },
                Some(Node::Defence(defence)) => {
                    let answered = self.wins_after(key, &defence.replies).map(|(mv, _)| mv).collect();
                    return (answered, defence.replies.open.len() + defence.replies.replayed.len());
                }
                _ => return (Vec::new(), 0),
            }
        }
    }
}
