//! One node of the principal variation search, up to its moves.

use super::picker::Picker;
use super::reduction::{NodeKind, Situation};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use crate::base::{Score, tunable};
use crate::renju::movegen;
use crate::renju::point::Threat;
use crate::search::{Cached, Depth, Stopped, Window};

const MAX_PLY: usize = 160;
const SHALLOWEST_REDUCED: Depth = Depth::from_plies(3);
const TRUSTED_LAG: Depth = Depth::from_plies(3);

tunable! {
    /// A node is cut if its evaluation is above the window by this much, and this much for each ply.
    FUTILITY_BASE = 8, 20;
    FUTILITY_PER_PLY = 60, 12;
    /// Its score is then this percentage of the way from the evaluation to the window.
    FUTILITY_BLEND = 40, 15;
    /// The eighths of a ply lost by a node that looks good enough as it stands, by one that is below the window
    /// by so much for each ply, and by one that the table has no move for.
    FAIL_HIGH_REDUCTION = 4, 2;
    FAIL_LOW_REDUCTION = 4, 2;
    FAIL_LOW_PER_PLY = 30, 12;
    UNKNOWN_REDUCTION = 4, 2;
    /// The eighths of a ply gained by the table's move, if it was found at nearly this depth.
    TABLE_EXTENSION = 2, 1;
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
            best = best.max(-self.after(block, |searcher| searcher.search(kind, depth, rest))?);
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
        self.static_evals[self.board.ply()] = cached.static_eval;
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
        self.store(Entry { best, score, depth: Depth::ZERO, bound: Bound::Lower });
        Ok(Some(score))
    }

    fn search_leaf(&mut self, window: Window) -> Result<Score, Stopped> {
        let cached = self.evaluate();
        if cached.static_eval >= window.beta {
            return Ok(cached.static_eval);
        }
        Ok(self.vcf_score(cached)?.unwrap_or(cached.static_eval))
    }

    fn search_inner(&mut self, kind: NodeKind, depth: Depth, window: Window) -> Result<Score, Stopped> {
        let entry = self.probe();
        if kind == NodeKind::NonPv
            && let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window))
        {
            return Ok(score);
        }

        let cached = self.evaluate();
        let ply = self.board.ply();
        let is_improving = ply >= 2 && cached.static_eval > self.static_evals[ply - 2];
        let eval = entry.map_or(cached.static_eval, |entry| entry.refine(cached.static_eval));

        // Far above the window, a position is trusted to stay there.
        let is_calm = self.is_calm();
        let may_prune = kind == NodeKind::NonPv && is_calm && !window.alpha.is_decided();
        let margin = *FUTILITY_BASE + depth.times(*FUTILITY_PER_PLY);
        if may_prune && eval - margin.max(0) >= window.beta {
            return Ok(eval - (eval - window.beta) * *FUTILITY_BLEND / 100);
        }
        if let Some(score) = self.vcf_score(cached)?.filter(|&score| score >= window.beta) {
            return Ok(score);
        }

        let table_move = entry.map(|entry| entry.best).filter(|&cell| self.board.is_legal(cell));
        let mut reduced = depth;
        if depth >= SHALLOWEST_REDUCED {
            if table_move.is_none() {
                reduced -= Depth::from_eighths(*UNKNOWN_REDUCTION);
            }
            if may_prune && eval >= window.beta {
                reduced -= Depth::from_eighths(*FAIL_HIGH_REDUCTION);
            }
            if may_prune && eval + depth.times(*FAIL_LOW_PER_PLY) < window.alpha {
                reduced -= Depth::from_eighths(*FAIL_LOW_REDUCTION);
            }
        }

        let defences = if is_calm { None } else { self.defences() };
        let is_defending = defences.is_some();
        let is_trusted = |entry: Entry| entry.bound != Bound::Upper && entry.depth >= depth - TRUSTED_LAG;
        let is_extended = table_move.is_some() && !is_defending && entry.is_some_and(is_trusted);
        let first_extension = Depth::from_eighths(if is_extended { *TABLE_EXTENSION } else { 0 });
        let situation = Situation { kind, depth: reduced, is_defending, is_improving, first_extension };

        let loss = defences.as_ref().map_or(-Score::INFINITE, |defences| defences.loss);
        let mut picker = Picker::new(table_move, defences.map(|defences| defences.moves));
        let (score, best) = self.search_moves(&mut picker, situation, window, loss)?;
        // A stop also cuts the VCF searches below short, and their results must not be kept.
        self.counter.check()?;
        self.store(Entry { best, score, depth, bound: Bound::of(score, window) });
        Ok(score)
    }
}
