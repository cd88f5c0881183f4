//! The prover's part in the playing search: finding the mover's wins, and refuting the move about to be played.

use crate::base::{Color, Evaluation, tunable};
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::eval::Nnue;
use crate::renju::threat::{Claim, Prover, ProverTables};
use crate::search::{Certainty, Control, Line, RootQuery};

/// Wins of up to so many plies are looked for before any search, since a longer proof would hide them.
const SHORT_PLIES: u32 = 7;
const QUICK_NODES: u64 = 20_000;

tunable! {
    /// The prover's nodes as a percentage of the iteration's: to find a win, and to refute the best move.
    PROOF_PERCENT = 19, 6;
    REFUTATION_PERCENT = 3, 6;
}

pub struct RootProver<'a> {
    prover: Prover<'a>,
    mover: Color,
    query: &'a RootQuery,
}

impl<'a> RootProver<'a> {
    pub fn new(
        board: Board,
        nnue: Nnue<'a>,
        memory: &'a ProverTables<'a>,
        control: &'a Control,
        query: &'a RootQuery,
    ) -> RootProver<'a> {
        RootProver { mover: board.turn(), prover: Prover::new(board, nnue, memory, control), query }
    }

    fn allowed(&self, line: Line) -> Option<Line> {
        line.pv.first().is_some_and(|&mv| self.query.allows(mv)).then_some(line)
    }

    fn win_within(&mut self, horizon: Option<u32>, nodes: u64) -> Option<Line> {
        let claim = Claim { horizon, ..Claim::quick(self.mover) };
        let plies = self.prover.advance(claim, nodes).ok()?.plies()?;
        let pv = self.prover.line(claim);
        self.allowed(Line { score: Evaluation::WinIn(plies), proof: Certainty::Outcome, pv })
    }

    /// The shortest of a win by fours, a short win, and one that the table holds from earlier moves.
    pub fn quick_win(&mut self) -> Option<Line> {
        let limits = self.query.limits;
        let nodes = limits.nodes.map_or(QUICK_NODES, |nodes| (nodes / 16).clamp(64, QUICK_NODES));
        let nodes = limits.time.map_or(nodes, |time| nodes.min(256 + time.deadline.as_micros() as u64 / 8));
        let by_fours = self.prover.win_by_fours(nodes);
        let by_fours = by_fours.and_then(|(plies, pv)| {
            self.allowed(Line { score: Evaluation::WinIn(plies), proof: Certainty::Outcome, pv })
        });
        let short = (5..=SHORT_PLIES).step_by(2).find_map(|plies| self.win_within(Some(plies), nodes / 2));
        let wins = [short.or_else(|| self.win_within(None, 0)), by_fours];
        wins.into_iter().flatten().max_by_key(|line| line.score.number() as i32)
    }

    /// Looks for a win, with an effort in proportion to the `nodes` just searched.
    pub fn win(&mut self, nodes: u64) -> Option<Line> {
        self.win_within(None, nodes * (*PROOF_PERCENT).max(0) as u64 / 100)
    }

    /// The plies to the opponent's five, if it is proven after `cell`.
    pub fn refute(&mut self, cell: Cell, nodes: u64) -> Option<u32> {
        let claim = Claim { first: Some(cell), ..Claim::quick(!self.mover) };
        self.prover.advance(claim, nodes * (*REFUTATION_PERCENT).max(0) as u64 / 100).ok()?.plies()
    }
}
