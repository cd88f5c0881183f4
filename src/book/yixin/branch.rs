//! Deleting and copying whole branches. The database stores no moves, so a position's neighbours are found by
//! trying each point.

use std::collections::HashSet;

use super::database::Database;
use super::record::DbRecord;
use super::stones::Stones;

impl Database {
    fn stored_children(&self, stones: &Stones) -> Vec<Stones> {
        stones.children().map(|(_, child)| child).filter(|child| self.get(child).is_some()).collect()
    }

    fn stored_parents(&self, stones: &Stones) -> Vec<Stones> {
        stones.parents().map(|(_, parent)| parent).filter(|parent| self.get(parent).is_some()).collect()
    }

    /// Removes the unwanted children of `top`, and all that only they lead to.
    /// If it `is_recursive`, it does the same below the children that stay.
    pub fn prune(&mut self, top: &Stones, is_unwanted: impl Fn(&DbRecord) -> bool, is_recursive: bool) {
        if let Some(record) = self.records.get_mut(&top.key()) {
            record.board_texts.clear();
        }
        let (mut pending, mut seen) = (vec![top.clone()], HashSet::new());
        while let Some(stones) = pending.pop() {
            let key = stones.key();
            for child in self.stored_children(&stones) {
                if self.get(&child).is_some_and(&is_unwanted) {
                    self.remove_unless_shared(&child, &key);
                } else if is_recursive && seen.insert(child.key()) {
                    pending.push(child);
                }
            }
        }
    }

    /// Removes a position and what follows it, but keeps any that a position other than `pruned_key` leads to.
    fn remove_unless_shared(&mut self, stones: &Stones, pruned_key: &[u8]) {
        let is_shared = self.stored_parents(stones).iter().any(|parent| parent.key() != pruned_key);
        if is_shared || self.get(stones).is_none() {
            return;
        }
        self.remove(stones);
        for child in self.stored_children(stones) {
            self.remove_unless_shared(&child, pruned_key);
        }
    }

    /// The records of a position, of all that follow it, and of those that lead to it.
    pub fn branch(&self, top: &Stones) -> Database {
        let mut branch = Database::default();
        branch.get_or_add(top);
        for neighbours in [Database::stored_children, Database::stored_parents] {
            let (mut pending, mut seen) = (vec![top.clone()], HashSet::new());
            while let Some(stones) = pending.pop() {
                if let Some(record) = self.get(&stones) {
                    branch.records.insert(stones.key(), record.clone());
                }
                pending.extend(neighbours(self, &stones).into_iter().filter(|next| seen.insert(next.key())));
            }
        }
        branch
    }
}
