//! The loop over a node's moves.
//!
//! Nothing is pruned while every move tried so far loses, so a loss is rarely imagined.

use arrayvec::ArrayVec;

use super::picker::Picker;
use super::reduction::{NodeKind, Situation};
use super::searcher::Searcher;
use crate::base::{Score, tunable};
use crate::renju::cell::Cell;
use crate::search::{Depth, Stopped, Window};

tunable! {
    /// The eighths of a ply lost by the moves that remain once one has raised alpha.
    RAISED_ALPHA_REDUCTION = 6, 3;
    /// Those that a reduced move gains for its full search if it beat alpha clearly, and loses if barely.
    CLEAR_EXTENSION = 7, 3;
    BARE_REDUCTION = 3, 3;
}

/// In points above alpha.
const CLEAR_EXCESS: i32 = 40;
const BARE_EXCESS: i32 = 10;
const MOST_PUT_OFF: usize = 16;
const MOST_RECORDED: usize = 16;

/// How a move is to be searched.
#[derive(Clone, Copy)]
pub struct Plan {
    pub cell: Cell,
    /// After the move.
    pub depth: Depth,
    /// For any move but the first. It must beat alpha in a null window, with this much less depth, before it
    /// gets the full search.
    pub reduction: Option<Depth>,
}

struct Best {
    score: Score,
    cell: Cell,
}

/// The depth for a move whose reduced search has beaten alpha by `excess`.
fn confirming_depth(depth: Depth, excess: i32) -> Depth {
    if excess > CLEAR_EXCESS {
        depth + Depth::from_eighths(*CLEAR_EXTENSION)
    } else if excess < BARE_EXCESS {
        depth - Depth::from_eighths(*BARE_REDUCTION)
    } else {
        depth
    }
}

impl Searcher<'_> {
    /// The best score, and its move if that beats alpha. `loss` is the score of the moves that the picker
    /// leaves out.
    pub(super) fn search_moves(
        &mut self,
        picker: &mut Picker,
        mut situation: Situation,
        window: Window,
        loss: Score,
    ) -> Result<(Score, Cell), Stopped> {
        let mut best = Best { score: loss, cell: Cell::PASS };
        let mut tried = 0;
        let mut first_tried = ArrayVec::<Cell, MOST_RECORDED>::new();
        let mut put_off = ArrayVec::<Plan, MOST_PUT_OFF>::new();
        let mut has_raised_alpha = false;
        let ply = self.board.ply();

        while best.score < window.beta
            && let Some(pick) = picker.next(&self.board, &mut self.accumulator, &self.history)
        {
            let has_way_out = !best.score.is_loss();
            if has_way_out && tried > 0 && situation.prunes(pick, tried) {
                break;
            }
            let plan = match tried {
                0 => Plan { cell: pick.cell, depth: situation.first_depth(pick), reduction: None },
                _ => {
                    let reduction = situation.reduction(&self.board, pick, tried);
                    Plan { cell: pick.cell, depth: situation.next_depth(), reduction: Some(reduction) }
                }
            };
            tried += 1;
            _ = first_tried.try_push(pick.cell);
            if has_way_out && !put_off.is_full() && self.team.is_taken(&self.board, plan.cell, plan.depth) {
                put_off.push(plan);
                continue;
            }
            self.best_moves[ply + 1] = Cell::PASS;
            self.try_move(&mut best, situation.kind, plan, window)?;
            if best.cell != plan.cell && self.best_moves[ply + 1] != Cell::PASS {
                picker.note_refutation(self.best_moves[ply + 1]);
            }

            if best.cell != Cell::PASS && !has_raised_alpha && situation.depth > Depth::from_plies(2) {
                has_raised_alpha = true;
                situation.depth -= Depth::from_eighths(*RAISED_ALPHA_REDUCTION);
            }
            // Two losses suggest a threat, and then most of the other moves need no search.
            if tried == 2
                && best.score.is_loss()
                && !situation.is_defending
                && let Some(defences) = self.defences()
            {
                picker.narrow(defences.moves);
                best.score = best.score.max(defences.loss);
            }
        }
        for &plan in &put_off {
            if best.score < window.beta {
                self.try_move(&mut best, situation.kind, plan, window)?;
            }
        }

        self.best_moves[ply] = best.cell;
        if best.cell != Cell::PASS {
            self.history.learn(&self.board, situation.depth, best.cell, &first_tried);
        }
        // With no move and no threat, there is nowhere left to play.
        let score =
            if best.score == -Score::INFINITE { Score::DRAW + self.overline_toll() } else { best.score };
        Ok((score, best.cell))
    }

    fn try_move(
        &mut self,
        best: &mut Best,
        kind: NodeKind,
        plan: Plan,
        window: Window,
    ) -> Result<(), Stopped> {
        let rest = window.raised_to(best.score);
        let score = self.score_move(kind, plan, rest)?;
        best.score = best.score.max(score);
        if score > rest.alpha {
            best.cell = plan.cell;
        }
        Ok(())
    }

    /// The mover's score for a move at a node of this `kind`.
    pub(super) fn score_move(
        &mut self,
        kind: NodeKind,
        plan: Plan,
        window: Window,
    ) -> Result<Score, Stopped> {
        let _visit = self.team.visit(self.board.hash_after(plan.cell), plan.depth);
        self.after(plan.cell, |searcher| {
            let mut depth = plan.depth;
            if let Some(reduction) = plan.reduction {
                let test = Window::above(window.alpha).reversed();
                let ply = searcher.board.ply();
                searcher.is_reduced[ply] = reduction >= Depth::PLY;
                let tested = searcher.search(NodeKind::Cut, depth - reduction, test);
                searcher.is_reduced[ply] = false;
                let mut score = -tested?;
                if score > window.alpha && reduction > Depth::ZERO && depth > Depth::ZERO {
                    depth = confirming_depth(depth, score - window.alpha);
                    let child = if kind == NodeKind::Cut { NodeKind::All } else { NodeKind::Cut };
                    score = -searcher.search(child, depth, test)?;
                }
                if score <= window.alpha || score >= window.beta {
                    return Ok(score);
                }
            }
            Ok(-searcher.search(kind.of_first_child(), depth, window.reversed())?)
        })
    }
}
