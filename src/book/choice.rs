//! Choosing a move to play from a book.

use super::node::{BookMove, Node, tolerance};
use crate::base::{Move, Random};

/// Labels that a move is always played under, and never.
pub const FORCED_LABEL: &str = "!";
pub const BANNED_LABEL: &str = "x";

impl Node {
    /// One of the best of the moves that are `allowed`. None if a search might find a better one.
    pub fn choose(&self, allowed: impl Fn(Move) -> bool, random: &mut Random) -> Option<&BookMove> {
        let is_playable =
            |book_move: &&BookMove| allowed(book_move.mv) && book_move.entry.label != BANNED_LABEL;
        let is_forced =
            |book_move: &&BookMove| book_move.entry.label == FORCED_LABEL && book_move.mv != Move::Pass;
        let mut choices: Vec<&BookMove> = self.moves.iter().filter(is_playable).filter(is_forced).collect();
        if choices.is_empty() {
            let trusted: Vec<_> = self.trusted().filter(|(book_move, _)| is_playable(book_move)).collect();
            let &(_, best) = trusted.first()?;
            // In a lost game a search finds the longest defence, and in a won one only the quickest win is sure
            // to end it.
            let margin = if best.is_final() { 0 } else { tolerance(self.game()) };
            let near = trusted.iter().take_while(|(_, verdict)| verdict.score >= best.score - margin);
            choices.extend(
                near.filter(|(_, verdict)| !verdict.score.is_loss()).map(|&(book_move, _)| book_move),
            );
        }
        choices.get(random.below(choices.len().max(1))).copied()
    }

    /// The moves that are never to be played.
    pub fn banned(&self) -> impl Iterator<Item = Move> {
        self.moves
            .iter()
            .filter(|book_move| book_move.entry.label == BANNED_LABEL)
            .map(|book_move| book_move.mv)
    }
}
