//! One node of the principal variation search (PVS), as numbered steps. `move_loop.rs` has the steps for each move.
//!
//! Depth is counted in eighths of a ply, and so is every reduction and extension in this file.

use super::cache::Cached;
use super::move_picker::{Candidates, MovePicker};
use super::outlook::{MAX_SWING, Outlook};
use super::reduction::{Node, NodeKind};
use super::searcher::Searcher;
use super::singular::{self, Singularity};
use super::table::{Bound, Entry};
use crate::base::{Score, tunable};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::search::{Depth, Stopped, Window};

const MAX_PLY: usize = 160;
/// A shallower node gets no internal iterative reduction.
const MIN_REDUCED_DEPTH: Depth = Depth::from_plies(3);
/// The table's move is extended only if its entry is at most this much shallower than the node.
const MAX_ENTRY_LAG: Depth = Depth::from_eighths(20);
/// The least gain by the enemy's last move, in points, that earns a hindsight extension.
const HINDSIGHT_MIN_SWING: i32 = 110;
/// Up to this depth, a node's score is drawn towards its static evaluation.
const MAX_SMOOTHED_DEPTH: Depth = Depth::from_plies(2);

tunable! {
    /// A score that fails high is moved this percentage of the way to beta: after RFP, after a search, and at a leaf.
    RFP_BLEND_PERCENT = 60, 15;
    FAIL_HIGH_BLEND_PERCENT = 23, 20;
    STAND_PAT_BLEND_PERCENT = 6, 15;
    /// The best of several noisy evaluations overstates. So this percentage of what a move gains is taken back,
    /// and a shallow node's score is moved this percentage of the way to its static evaluation.
    GAIN_DOUBT_PERCENT = 9, 8;
    SMOOTHING_PERCENT = 6, 6;
    /// The eighths of a ply that the block of a four costs.
    BLOCK_COST = 1, 2;
    /// The internal iterative reduction (IIR) of a node with no table move, and more at a PV or cut node.
    IIR_REDUCTION = 5, 2;
    IIR_PV_OR_CUT_REDUCTION = 3, 3;
    /// The extension of a table move that was found at nearly the node's depth.
    TABLE_MOVE_EXTENSION = 2, 1;
    /// The negative extension of a table move that turns out not to be singular.
    NEGATIVE_EXTENSION = 4, 3;
    /// The extension of a reduced node after a wide swing.
    HINDSIGHT_EXTENSION = 11, 4;
    /// Up to this depth, only the lively points are candidates.
    LIVELY_MAX_DEPTH = 30, 16;
}

/// Moves a score that fails high `percent` of the way to `beta`, since such scores overstate.
fn blend(score: Score, beta: Score, percent: i32) -> Score {
    score - (score - beta) * percent / 100
}

/// A `score` outside a null window, with some of its noise taken out. It stays on its side of the window.
fn softened(mut score: Score, static_eval: Score, depth: Depth, window: Window) -> Score {
    let fails_high = score >= window.beta;
    if fails_high {
        score = blend(score, window.beta, *FAIL_HIGH_BLEND_PERCENT);
    }
    if depth <= MAX_SMOOTHED_DEPTH {
        score = score + (static_eval - score).clamp(-MAX_SWING, MAX_SWING) * *SMOOTHING_PERCENT / 100;
    }
    if fails_high { score.max(window.beta) } else { score.min(window.alpha) }
}

impl Searcher<'_> {
    pub fn search(&mut self, kind: NodeKind, depth: Depth, window: Window) -> Result<Score, Stopped> {
        self.counter.count(1);
        if depth > Depth::ZERO {
            self.counter.check()?;
        }
        let mover = self.board.turn();

        // Step 1. Forced play. The mover makes a five, or blocks the enemy's, or makes an open four.
        if self.board.has(mover, Threat::Five) {
            return Ok(self.win_in(1));
        }
        if self.board.has(!mover, Threat::Five) {
            return self.block_five(kind, depth, window);
        }
        if self.board.first_with(mover, Threat::OpenFour).is_some() {
            return Ok(self.win_in(3));
        }

        // Step 2. Mate distance pruning. From here a win takes at least 3 plies, and a loss at least 4.
        if self.win_in(3) <= window.alpha {
            return Ok(self.win_in(3));
        }
        if self.loss_in(4) >= window.beta {
            return Ok(self.loss_in(4));
        }

        // Step 3. At the horizon, drop into the quiescence search.
        if depth <= Depth::ZERO || self.board.ply() >= MAX_PLY {
            return self.quiescence(window);
        }
        self.search_inner(kind, depth, window)
    }

    fn search_inner(&mut self, kind: NodeKind, mut depth: Depth, window: Window) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        let is_pv = kind == NodeKind::Pv;

        // Step 4. Transposition table cutoff.
        let entry = self.probe();
        if !is_pv
            && let Some(entry) = entry
            && let Some(score) = entry.cutoff(depth, window)
        {
            self.best_moves[ply] = entry.best;
            return Ok(score);
        }

        // Step 5. Static evaluation, with the correction history. The table's score may refine it.
        let cached = self.evaluate();
        let static_eval = self.static_evals[ply];
        let eval = entry.map_or(static_eval, |entry| entry.refine(static_eval));
        let is_improving = ply >= 2 && static_eval > self.static_evals[ply - 2];
        let eval_before_enemys_move = -self.static_evals[ply - 1];
        let swing = static_eval - eval_before_enemys_move;
        let correction = static_eval - cached.static_eval;
        let outlook = Outlook { eval, uncertainty: cached.uncertainty, correction, swing, is_improving };

        // Step 6. Hindsight extension. A reduced search would take a wide swing on trust, so give depth back.
        if self.is_reduced[ply] && swing > HINDSIGHT_MIN_SWING && depth >= Depth::from_plies(2) {
            depth += Depth::from_eighths(*HINDSIGHT_EXTENSION);
        }

        // Step 7. Reverse futility pruning (+39 Elo). Far above beta and under no threat, assume a cutoff.
        let is_threatened = self.is_threatened();
        let may_prune = !is_pv && !window.alpha.is_decided();
        if may_prune && !is_threatened && eval - outlook.rfp_margin(depth, window) >= window.beta {
            return Ok(blend(eval, window.beta, *RFP_BLEND_PERCENT));
        }

        // Step 8. A short search for a victory by continuous fours (VCF).
        if let Some(score) = self.vcf_score(cached)?.filter(|&score| score >= window.beta) {
            return Ok(score);
        }

        // Step 9. Choose the candidate moves. Against the enemy's VCF, every move but a defence is known to lose.
        let defences = if is_threatened { self.defences() } else { None };
        let is_defending = defences.is_some();
        let (candidates, score_of_others) = match defences {
            Some(defences) => (Candidates::Among(defences.moves), defences.loss),
            None if depth <= Depth::from_eighths(*LIVELY_MAX_DEPTH) => (Candidates::Lively, -Score::INFINITE),
            None => (Candidates::Nearby, -Score::INFINITE),
        };
        let table_move = entry.map(|entry| entry.best).filter(|&cell| self.board.is_legal(cell));
        let mut node = Node {
            kind,
            depth,
            is_defending,
            is_improving,
            first_extension: Depth::ZERO,
            has_table_move: table_move.is_some(),
        };

        // Step 10. Extend a table move that a deep search has found good. If the singular search shows that no
        // other move comes near it, extend it more. If another move beats beta too, cut (multi-cut).
        let is_reliable = |entry: &Entry| entry.bound != Bound::Upper && entry.depth >= depth - MAX_ENTRY_LAG;
        if let Some(entry) = entry.filter(|entry| table_move.is_some() && is_reliable(entry)) {
            if singular::is_worth_testing(entry, depth, window) {
                node.first_extension = match self.singular_search(entry, candidates, node, score_of_others)? {
                    Singularity::Singular => singular::extension(is_defending),
                    Singularity::OtherScores(score) if !is_pv && score >= window.beta => return Ok(score),
                    Singularity::OtherScores(_) => Depth::from_eighths(-*NEGATIVE_EXTENSION),
                };
            } else if !is_defending {
                node.first_extension = Depth::from_eighths(*TABLE_MOVE_EXTENSION);
            }
        }

        // Step 11. Internal iterative reduction. With no table move, the moves are badly ordered and dear to search.
        if depth >= MIN_REDUCED_DEPTH && table_move.is_none() {
            let more = if kind == NodeKind::All { 0 } else { *IIR_PV_OR_CUT_REDUCTION };
            node.depth -= Depth::from_eighths(*IIR_REDUCTION + more);
        }

        // Step 12. Search less deeply where the evaluation is unlikely to be on the wrong side of the window.
        node.depth -= outlook.reduction(depth, may_prune.then_some(window));

        // Steps 13 to 19. Search the moves.
        let mut picker = MovePicker::new(table_move, candidates);
        let (mut score, best) = self.search_moves(&mut picker, node, window, score_of_others)?;
        // A stop also cuts the VCF searches below short, and their results must not be kept.
        self.counter.check()?;

        // Step 20. Soften the bound.
        let bound = Bound::of(score, window);
        if may_prune && !score.is_decided() {
            score = softened(score, static_eval, depth, window);
        }

        // Step 21. Update the correction history, if the bound shows on which side the evaluation erred.
        if (score > static_eval && bound != Bound::Upper) || (score < static_eval && bound != Bound::Lower) {
            let uncorrected = cached.static_eval + self.overline_penalty();
            self.histories.correction.update(&self.board, depth, uncorrected, score);
        }

        // Step 22. Store the result in the transposition table.
        self.store(Entry { best, score, depth, bound });
        Ok(score)
    }

    /// Searches the blocks of the enemy's four. They are forced, so they cost next to no depth.
    fn block_five(&mut self, kind: NodeKind, depth: Depth, window: Window) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        self.static_evals[ply] = self.static_evals[ply.saturating_sub(2)];
        let depth = depth - Depth::from_eighths(*BLOCK_COST);
        let mut best = self.loss_in(2);
        for block in movegen::five_blocks(&self.board) {
            if best >= window.beta {
                break;
            }
            let rest = window.raised_to(best).reversed();
            let score = -self.after(block, |searcher| searcher.search(kind.of_first_child(), depth, rest))?;
            best = best.max(score);
        }
        Ok(best)
    }

    /// The quiescence search: the mover stands pat on the evaluation, unless it has a VCF.
    fn quiescence(&mut self, window: Window) -> Result<Score, Stopped> {
        if let Some(score) = self.probe().and_then(|entry| entry.cutoff(Depth::ZERO, window)) {
            return Ok(score);
        }
        let cached = self.evaluate();
        let eval = self.static_evals[self.board.ply()];
        if eval >= window.beta {
            let percent = if window.beta.is_decided() { 0 } else { *STAND_PAT_BLEND_PERCENT };
            return Ok(blend(eval, window.beta, percent));
        }
        Ok(self.vcf_score(cached)?.unwrap_or(eval))
    }

    /// Returns the network's own evaluation, and puts the corrected one in `static_evals`.
    #[inline(always)]
    fn evaluate(&mut self) -> Cached {
        let cached = self.cache.get(self.board.hash()).map(Cached::unpack).unwrap_or_else(|| {
            let (static_eval, uncertainty) = self.accumulator.evaluate_with_uncertainty(&self.board);
            let fresh = Cached { static_eval, uncertainty, is_quiet: false };
            self.cache.put(self.board.hash(), fresh.pack());
            fresh
        });
        let ply = self.board.ply();
        let eval = cached.static_eval + self.overline_penalty() + self.histories.correction.of(&self.board);
        let enemys_gain = (-self.static_evals[ply - 1] - eval).clamp(0, MAX_SWING);
        self.static_evals[ply] = eval + enemys_gain * *GAIN_DOUBT_PERCENT / 100;
        cached
    }

    /// The score of the mover's VCF, if one is found. The table remembers a win, and the cache a failure.
    fn vcf_score(&mut self, cached: Cached) -> Result<Option<Score>, Stopped> {
        if cached.is_quiet {
            return Ok(None);
        }
        let Some((score, best)) = self.win_by_fours() else {
            // A stop cuts that search short, and then its failure means nothing.
            self.counter.check()?;
            self.cache.put(self.board.hash(), Cached { is_quiet: true, ..cached }.pack());
            return Ok(None);
        };
        self.best_moves[self.board.ply()] = best;
        self.store(Entry { best, score, depth: Depth::ZERO, bound: Bound::Lower });
        Ok(Some(score))
    }
}
