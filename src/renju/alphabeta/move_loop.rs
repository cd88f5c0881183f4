//! The loop over a node's moves: steps 13 to 19 of `node.rs`.

use arrayvec::ArrayVec;

use super::move_picker::{MovePicker, RankedMove};
use super::reduction::{Node, NodeKind};
use super::searcher::Searcher;
use crate::base::{Score, tunable};
use crate::renju::cell::Cell;
use crate::search::{Depth, Stopped, Window};

tunable! {
    /// The reduction of the remaining moves once one move has raised alpha, in eighths of a ply.
    RAISED_ALPHA_REDUCTION = 8, 3;
    /// The eighths of a ply that the re-search of a reduced move gains if the move beat alpha clearly, and loses
    /// if it did so barely ("do deeper" and "do shallower").
    DO_DEEPER_EXTENSION = 7, 3;
    DO_SHALLOWER_REDUCTION = 4, 3;
    /// While every move loses, a node tries at least so many, and as many as LMP allows with so many more eighths
    /// of a ply. Then it guesses a score so many points below alpha.
    HOPELESS_MIN_MOVES = 4, 2;
    HOPELESS_EXTRA_DEPTH = 17, 12;
    HOPELESS_MARGIN = 446, 200;
}

/// A node guesses its score only while alpha is within so many points, so that no guess reads as a loss.
const MAX_HOPELESS_ALPHA: i32 = 5000;
/// In points above alpha.
const DO_DEEPER_MARGIN: i32 = 40;
const DO_SHALLOWER_MARGIN: i32 = 10;
const MAX_DEFERRED_MOVES: usize = 16;
/// Only so many of a node's first moves change the history.
const MAX_HISTORY_UPDATES: usize = 16;

/// A move, and how deeply to search it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: Cell,
    /// After the move.
    pub depth: Depth,
    /// The late move reduction. The first move has none, and gets the full window at once.
    pub reduction: Option<Depth>,
}

struct Best {
    score: Score,
    /// A pass until some move has beaten alpha.
    cell: Cell,
}

/// The depth of the re-search of a move whose reduced search has beaten alpha by `excess`.
fn re_search_depth(depth: Depth, excess: i32) -> Depth {
    if excess > DO_DEEPER_MARGIN {
        depth + Depth::from_eighths(*DO_DEEPER_EXTENSION)
    } else if excess < DO_SHALLOWER_MARGIN {
        depth - Depth::from_eighths(*DO_SHALLOWER_REDUCTION)
    } else {
        depth
    }
}

/// Whether to stop before `mv`, after `move_count` moves that all lose. To prove the loss would cost far more.
fn is_hopeless(node: Node, window: Window, mv: RankedMove, move_count: usize) -> bool {
    let deeper = Node { depth: node.depth + Depth::from_eighths(*HOPELESS_EXTRA_DEPTH), ..node };
    node.kind != NodeKind::Pv
        && !node.is_defending
        && window.alpha.points().abs() < MAX_HOPELESS_ALPHA
        && move_count as i32 >= (*HOPELESS_MIN_MOVES).max(1)
        && deeper.is_late_move_pruned(mv, move_count)
}

impl Searcher<'_> {
    /// The best score, and its move if that beats alpha. `score_of_others` is that of the moves which the picker
    /// leaves out.
    pub(super) fn search_moves(
        &mut self,
        picker: &mut MovePicker,
        mut node: Node,
        window: Window,
        score_of_others: Score,
    ) -> Result<(Score, Cell), Stopped> {
        let mut best = Best { score: score_of_others, cell: Cell::PASS };
        let mut move_count = 0;
        let mut tried = ArrayVec::<Cell, MAX_HISTORY_UPDATES>::new();
        let mut deferred = ArrayVec::<Child, MAX_DEFERRED_MOVES>::new();
        let mut has_raised_alpha = false;
        let ply = self.board.ply();

        while best.score < window.beta
            && let Some(mv) = picker.next(&self.board, &mut self.accumulator, &self.histories.moves)
        {
            // Step 13. Late move pruning (+191 Elo). While every move so far loses it prunes less, and claims
            // no loss.
            let avoids_loss = !best.score.is_loss();
            if avoids_loss && move_count > 0 && node.is_late_move_pruned(mv, move_count) {
                break;
            }
            if !avoids_loss && is_hopeless(node, window, mv, move_count) {
                best.score = window.alpha - *HOPELESS_MARGIN;
                break;
            }

            // Step 14. Late move reductions (+82 Elo for reducing by the policy).
            let child = if move_count == 0 {
                Child { cell: mv.cell, depth: node.first_child_depth(mv), reduction: None }
            } else {
                let reduction = node.late_move_reduction(&self.board, mv, move_count);
                Child { cell: mv.cell, depth: node.child_depth(), reduction: Some(reduction) }
            };
            move_count += 1;
            _ = tried.try_push(mv.cell);

            // Step 15. ABDADA. A move that another thread is searching waits until the others are done.
            if avoids_loss && !deferred.is_full() && self.abdada.is_busy(&self.board, child.cell, child.depth)
            {
                deferred.push(child);
                continue;
            }

            // Step 16. Search the move. If it fails, the point that refuted it is worth taking first.
            self.best_moves[ply + 1] = Cell::PASS;
            self.try_child(&mut best, node.kind, child, window)?;
            if best.cell != child.cell && self.best_moves[ply + 1] != Cell::PASS {
                picker.note_refutation(self.best_moves[ply + 1]);
            }

            // Step 17. Once a move has raised alpha, the others are searched less deeply.
            if best.cell != Cell::PASS && !has_raised_alpha && node.depth > Depth::from_plies(2) {
                has_raised_alpha = true;
                node.depth -= Depth::from_eighths(*RAISED_ALPHA_REDUCTION);
            }

            // Step 18. Two losing moves suggest a threat. If the enemy has a VCF, only the defences are left.
            if move_count == 2
                && best.score.is_loss()
                && !node.is_defending
                && let Some(defences) = self.defences()
            {
                picker.narrow(defences.moves);
                best.score = best.score.max(defences.loss);
            }
        }
        for &child in &deferred {
            if best.score < window.beta {
                self.try_child(&mut best, node.kind, child, window)?;
            }
        }

        // Step 19. Update the move histories.
        self.best_moves[ply] = best.cell;
        if best.cell != Cell::PASS {
            self.histories.moves.update(&self.board, node.depth, best.cell, &tried);
        }
        // With no move and no threat, there is nowhere left to play.
        if best.score == -Score::INFINITE {
            best.score = Score::DRAW + self.overline_penalty();
        }
        Ok((best.score, best.cell))
    }

    fn try_child(
        &mut self,
        best: &mut Best,
        kind: NodeKind,
        child: Child,
        window: Window,
    ) -> Result<(), Stopped> {
        let rest = window.raised_to(best.score);
        let score = self.search_child(kind, child, rest)?;
        best.score = best.score.max(score);
        if score > rest.alpha {
            best.cell = child.cell;
        }
        Ok(())
    }

    /// The mover's score for a move at a node of this `kind`, by principal variation search.
    pub(super) fn search_child(
        &mut self,
        kind: NodeKind,
        child: Child,
        window: Window,
    ) -> Result<Score, Stopped> {
        let _visit = self.abdada.visit(self.board.hash_after(child.cell), child.depth);
        self.after(child.cell, |searcher| {
            let mut depth = child.depth;
            if let Some(reduction) = child.reduction {
                // A late move must first beat alpha in a null window, at the reduced depth.
                let null_window = Window::above(window.alpha).reversed();
                let ply = searcher.board.ply();
                searcher.is_reduced[ply] = reduction >= Depth::PLY;
                let reduced = searcher.search(NodeKind::Cut, depth - reduction, null_window);
                searcher.is_reduced[ply] = false;
                let mut score = -reduced?;

                // Then it must do so again without the reduction.
                if score > window.alpha && reduction > Depth::ZERO && depth > Depth::ZERO {
                    depth = re_search_depth(depth, score - window.alpha);
                    let child_kind = if kind == NodeKind::Cut { NodeKind::All } else { NodeKind::Cut };
                    score = -searcher.search(child_kind, depth, null_window)?;
                }
                if score <= window.alpha || score >= window.beta {
                    return Ok(score);
                }
            }
            Ok(-searcher.search(kind.of_first_child(), depth, window.reversed())?)
        })
    }
}
