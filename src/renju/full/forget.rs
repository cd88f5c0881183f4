//! Keeping the graph small. What is forgotten can be searched again, so this changes no result.

use std::collections::HashSet;

use super::graph::{Graph, Node};
use super::job::{Attacks, Cost, Key};
use crate::base::Move;

/// An estimate that was so many times too high has misled the search behind it too.
const STALE_FACTOR: Cost = 4.0;

impl Graph<'_> {
    /// Forgets the positions that the open ones no longer lead to. If over `max_positions` are left, it also forgets
    /// what lies behind each attack but the cheapest. Wins with a quiet move stay: they are the proof so far.
    pub fn forget(&mut self, root: Key, max_positions: usize) {
        let mut needed = self.reachable(root);
        if needed.len() > max_positions {
            self.abandon_dear_attacks(&needed);
            needed = self.reachable(root);
        }
        self.nodes.retain(|key, node| match node {
            _ if needed.contains(key) => true,
            Node::Won(strategy) => strategy.has_quiet_move(),
            // A running job adds to what is known of its position.
            Node::Busy => true,
            Node::Attack(attack) => attack.is_busy,
            Node::Defence(_) | Node::Answered(_) | Node::Lost => false,
        });
        self.interner.sweep();
    }

    /// Where a longer search has `found` a move far cheaper than was `known`, the estimates behind it are stale.
    pub(super) fn forget_misjudged(&mut self, key: Key, known: &Attacks, found: &Attacks) {
        for &(point, cost) in &found.moves {
            if !known.moves.iter().any(|&(other, guess)| other == point && guess > STALE_FACTOR * cost) {
                continue;
            }
            for key in self.reachable(key.after(Move::Place(point), self.attacker)) {
                match &self.nodes[&key] {
                    Node::Attack(attack) if attack.is_busy => {}
                    Node::Attack(_) | Node::Defence(_) => _ = self.nodes.remove(&key),
                    _ => {}
                }
            }
        }
    }

    fn reachable(&self, root: Key) -> HashSet<Key> {
        let (mut seen, mut pending) = (HashSet::new(), vec![root]);
        while let Some(key) = pending.pop() {
            let Some(node) = self.nodes.get(&key).filter(|_| seen.insert(key)) else { continue };
            match node {
                Node::Attack(attack) => {
                    let moves = attack.attacks.moves.iter().map(|&(point, _)| Move::Place(point));
                    pending.extend(moves.map(|mv| key.after(mv, self.attacker)));
                }
                Node::Defence(defence) => {
                    pending.extend(defence.replies.open.iter().map(|&(mv, _)| key.after(mv, !self.attacker)));
                }
                _ => {}
            }
        }
        seen
    }

    /// An attack that is dropped keeps its cost as a guess, so it is taken up again only when the others grow dearer.
    fn abandon_dear_attacks(&mut self, keys: &HashSet<Key>) {
        let (mut kept, mut dropped) = (HashSet::new(), Vec::new());
        for &key in keys {
            let Some(Node::Attack(attack)) = self.nodes.get(&key) else { continue };
            let mut begun = Vec::new();
            for (index, &(point, _)) in attack.attacks.moves.iter().enumerate() {
                let child = key.after(Move::Place(point), self.attacker);
                if let (Some(Node::Defence(_)), Some(cost)) = (self.nodes.get(&child), self.cost(child)) {
                    begun.push((cost, index, child));
                }
            }
            begun.sort_by(|one, other| one.0.total_cmp(&other.0));
            kept.extend(begun.first().map(|&(.., child)| child));
            let Some(Node::Attack(attack)) = self.nodes.get_mut(&key) else { continue };
            for &(cost, index, child) in begun.iter().skip(1) {
                attack.attacks.moves[index].1 = cost;
                dropped.push(child);
            }
        }
        for child in dropped.iter().filter(|child| !kept.contains(child)) {
            self.nodes.remove(child);
        }
    }
}
