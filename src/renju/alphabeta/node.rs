//! One node of the principal variation search, up to its moves.

use super::picker::{Choice, Picker};
use super::reduction::{NodeKind, Situation};
use super::searcher::Searcher;
use super::singular::{self, Rivals};
use super::table::{Bound, Entry};
use crate::base::{Score, tunable};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::search::{Cached, Depth, Stopped, Window};

const MAX_PLY: usize = 160;
const SHALLOWEST_REDUCED: Depth = Depth::from_plies(3);
const TRUSTED_LAG: Depth = Depth::from_plies(3);
/// Either side's lead in points, in an ordinary game and in a lopsided one.
const USUAL_LEAD: i32 = 150;
const MOST_LEAD: i32 = 600;
/// A node's swing is how much the enemy's move has changed the evaluation in the mover's favour.
const WIDE_SWING: i32 = 100;
const MOST_SWING: i32 = 200;

tunable! {
    /// A node is cut if its evaluation is above the window by this much, and this much for each ply. It needs
    /// so much less if the evaluation has risen.
    FUTILITY_BASE = 0, 20;
    FUTILITY_PER_PLY = 65, 12;
    FUTILITY_IMPROVING = 35, 20;
    /// The margin grows by this percentage from a level game to a lopsided one, where scores swing more.
    FUTILITY_LEAD = 50, 30;
    /// It also grows by these percentages of the evaluation's correction and swing, which both cast doubt on it.
    FUTILITY_CORRECTION = 45, 30;
    FUTILITY_SWING = 23, 15;
    /// Its score is then this percentage of the way from the evaluation to the window. Likewise for a node
    /// that fails high by search.
    FUTILITY_BLEND = 58, 15;
    CUT_BLEND = 25, 20;
    /// The eighths of a ply lost by a node that is below the window by so much for each ply.
    FAIL_LOW_REDUCTION = 6, 2;
    FAIL_LOW_PER_PLY = 40, 12;
    /// Those lost by a node that the table has no move for, and how many more if it should have a good one.
    UNKNOWN_REDUCTION = 6, 2;
    UNKNOWN_CUT_REDUCTION = 5, 3;
    /// The eighths of a ply gained by the table's move, if it was found at nearly this depth.
    TABLE_EXTENSION = 3, 1;
    /// Those that it loses instead if another move comes near it.
    RIVALLED_REDUCTION = 4, 3;
    /// Those that a reduced node gets back after a wide swing, which a shallow search would take on trust.
    SWING_EXTENSION = 10, 4;
    /// Up to so many eighths of a ply, only the lively points are moves.
    LIVELY_DEPTH = 36, 16;
}

/// `percent` of the way from a score that fails high to `beta`. Such scores overstate.
fn blend(score: Score, beta: Score, percent: i32) -> Score {
    score - (score - beta) * percent / 100
}

fn futility_margin(depth: Depth, window: Window, is_improving: bool) -> i32 {
    let relief = if is_improving { *FUTILITY_IMPROVING } else { 0 };
    let margin = (*FUTILITY_BASE + depth.times(*FUTILITY_PER_PLY) - relief).max(0);
    let lead = window.alpha.points().abs().min(MOST_LEAD);
    margin + margin * *FUTILITY_LEAD * (lead - USUAL_LEAD) / (100 * (MOST_LEAD - USUAL_LEAD))
}

/// What the futility margin gains where the evaluation is less sure.
fn doubt(correction: i32, swing: i32) -> i32 {
    (correction.abs() * *FUTILITY_CORRECTION + swing.clamp(-MOST_SWING, MOST_SWING) * *FUTILITY_SWING) / 100
}

/// The depth at which a node's moves are searched. `shortfall` is how far its evaluation is below the window.
fn reduced_depth(kind: NodeKind, depth: Depth, has_table_move: bool, shortfall: Option<i32>) -> Depth {
    if depth < SHALLOWEST_REDUCED {
        return depth;
    }
    let mut eighths = 0;
    if !has_table_move {
        eighths += *UNKNOWN_REDUCTION;
    }
    if !has_table_move && kind != NodeKind::All {
        eighths += *UNKNOWN_CUT_REDUCTION;
    }
    if shortfall.is_some_and(|shortfall| shortfall > depth.times(*FAIL_LOW_PER_PLY)) {
        eighths += *FAIL_LOW_REDUCTION;
    }
    depth - Depth::from_eighths(eighths)
}

impl Searcher<'_> {
    pub fn search(&mut self, kind: NodeKind, depth: Depth, window: Window) -> Result<Score, Stopped> {
        self.counter.count(1);
        if depth > Depth::ZERO {
            self.counter.check()?;
        }
        let mover = self.board.turn();

        // Fives and fours leave no choice.
        if self.board.has(mover, Threat::Five) {
            return Ok(self.win_in(1));
        }
        if self.board.has(!mover, Threat::Five) {
            return self.block_five(kind, depth, window);
        }
        // Nothing ends the game sooner than an open four.
        if self.board.first_with(mover, Threat::OpenFour).is_some() || self.win_in(3) <= window.alpha {
            return Ok(self.win_in(3));
        }
        if self.loss_in(4) >= window.beta {
            return Ok(self.loss_in(4));
        }
        if depth <= Depth::ZERO || self.board.ply() >= MAX_PLY {
            return self.search_leaf(window);
        }
        self.search_inner(kind, depth, window)
    }

    /// A forced block costs no depth.
    fn block_five(&mut self, kind: NodeKind, depth: Depth, window: Window) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        self.static_evals[ply] = self.static_evals[ply.saturating_sub(2)];
        let mut best = self.loss_in(2);
        for block in movegen::five_blocks(&self.board) {
            if best >= window.beta {
                break;
            }
            let rest = window.raised_to(best).reversed();
            best =
                best.max(-self.after(block, |searcher| searcher.search(kind.of_first_child(), depth, rest))?);
        }
        Ok(best)
    }

    #[inline(always)]
    fn evaluate(&mut self) -> Cached {
        let cached = self.cache.get(self.board.hash()).unwrap_or_else(|| {
            let fresh = Cached { static_eval: self.accumulator.evaluate(&self.board), is_quiet: false };
            self.cache.put(self.board.hash(), fresh);
            fresh
        });
        self.static_evals[self.board.ply()] =
            cached.static_eval + self.overline_toll() + self.correction.of(&self.board);
        cached
    }

    /// The score of the mover's win by fours, if one is found. It goes in the table, and its absence in the cache.
    fn vcf_score(&mut self, cached: Cached) -> Result<Option<Score>, Stopped> {
        if cached.is_quiet {
            return Ok(None);
        }
        let Some((score, best)) = self.win_by_fours() else {
            // A stop cuts that search short, and then its failure means nothing.
            self.counter.check()?;
            self.cache.put(self.board.hash(), Cached { is_quiet: true, ..cached });
            return Ok(None);
        };
        self.best_moves[self.board.ply()] = best;
        self.store(Entry { best, score, depth: Depth::ZERO, bound: Bound::Lower });
        Ok(Some(score))
    }

    fn search_leaf(&mut self, window: Window) -> Result<Score, Stopped> {
        if let Some(score) = self.probe().and_then(|entry| entry.cutoff(Depth::ZERO, window)) {
            return Ok(score);
        }
        let cached = self.evaluate();
        let eval = self.static_evals[self.board.ply()];
        if eval >= window.beta {
            return Ok(eval);
        }
        Ok(self.vcf_score(cached)?.unwrap_or(eval))
    }

    fn search_inner(&mut self, kind: NodeKind, mut depth: Depth, window: Window) -> Result<Score, Stopped> {
        let ply = self.board.ply();
        let entry = self.probe();
        if kind != NodeKind::Pv
            && let Some(entry) = entry
            && let Some(score) = entry.cutoff(depth, window)
        {
            self.best_moves[ply] = entry.best;
            return Ok(score);
        }

        let cached = self.evaluate();
        let static_eval = self.static_evals[ply];
        let is_improving = ply >= 2 && static_eval > self.static_evals[ply - 2];
        let eval = entry.map_or(static_eval, |entry| entry.refine(static_eval));
        let swing = static_eval - -self.static_evals[ply - 1];
        if self.is_reduced[ply] && swing > WIDE_SWING && depth >= Depth::from_plies(2) {
            depth += Depth::from_eighths(*SWING_EXTENSION);
        }

        // Far above the window, a position is trusted to stay there.
        let is_calm = self.is_calm();
        let may_prune = kind != NodeKind::Pv && !window.alpha.is_decided();
        let margin =
            futility_margin(depth, window, is_improving) + doubt(static_eval - cached.static_eval, swing);
        if may_prune && is_calm && eval - margin.max(0) >= window.beta {
            return Ok(blend(eval, window.beta, *FUTILITY_BLEND));
        }
        if let Some(score) = self.vcf_score(cached)?.filter(|&score| score >= window.beta) {
            return Ok(score);
        }

        let table_move = entry.map(|entry| entry.best).filter(|&cell| self.board.is_legal(cell));
        let defences = if is_calm { None } else { self.defences() };
        let is_defending = defences.is_some();
        let is_trusted = |entry: Entry| entry.bound != Bound::Upper && entry.depth >= depth - TRUSTED_LAG;
        let trusted = entry.filter(|&entry| table_move.is_some() && is_trusted(entry));
        let is_extended = trusted.is_some() && !is_defending;
        let mut situation = Situation {
            kind,
            depth: reduced_depth(kind, depth, table_move.is_some(), may_prune.then(|| window.alpha - eval)),
            is_defending,
            is_improving,
            first_extension: Depth::from_eighths(if is_extended { *TABLE_EXTENSION } else { 0 }),
        };

        let loss = defences.as_ref().map_or(-Score::INFINITE, |defences| defences.loss);
        let choice = match defences {
            Some(defences) => Choice::Among(defences.moves),
            None if depth <= Depth::from_eighths(*LIVELY_DEPTH) => Choice::Lively,
            None => Choice::Nearby,
        };
        if let Some(entry) = trusted.filter(|&entry| singular::is_worth_testing(entry, depth, window)) {
            match self.test_rivals(entry, choice, Situation { depth, ..situation }, loss)? {
                Rivals::FarBehind => situation.first_extension = singular::extension(is_defending),
                Rivals::Reach(score) if kind != NodeKind::Pv && score >= window.beta => return Ok(score),
                Rivals::Reach(_) => situation.first_extension = Depth::from_eighths(-*RIVALLED_REDUCTION),
            }
        }
        let mut picker = Picker::new(table_move, choice);
        let (mut score, best) = self.search_moves(&mut picker, situation, window, loss)?;
        // A stop also cuts the VCF searches below short, and their results must not be kept.
        self.counter.check()?;
        let bound = Bound::of(score, window);
        let is_decided = score.is_decided() || window.alpha.is_decided();
        if bound == Bound::Lower && kind != NodeKind::Pv && !is_decided {
            score = blend(score, window.beta, *CUT_BLEND);
        }
        if (score > static_eval && bound != Bound::Upper) || (score < static_eval && bound != Bound::Lower) {
            self.correction.learn(&self.board, depth, cached.static_eval + self.overline_toll(), score);
        }
        self.store(Entry { best, score, depth, bound });
        Ok(score)
    }
}
