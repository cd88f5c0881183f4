//! The prover's part in the playing search: finding the mover's wins, and refuting the move about to be played.

use crate::base::Color;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::threat::{Claim, Memory, Prover, Threats, Verdict};
use crate::search::{Control, Line, Proof, Score};

/// Wins of up to so many plies are looked for before any search, since a longer proof would hide them.
const SHORT_PLIES: u32 = 7;
/// The prover's nodes as a percentage of the alpha-beta search's, in attack and in defence.
const ATTACK_PERCENT: u64 = 15;
const DEFENCE_PERCENT: u64 = 15;

pub struct Proving<'a> {
    prover: Prover<'a>,
    mover: Color,
}

impl<'a> Proving<'a> {
    pub fn new(board: Board, memory: &'a Memory<'a>, control: &'a Control) -> Proving<'a> {
        Proving { mover: board.turn(), prover: Prover::new(board, memory, control) }
    }

    fn win_within(&mut self, horizon: Option<u32>, nodes: u64) -> Option<Line> {
        let claim = Claim { first: None, attacker: self.mover, threats: Threats::QUICK, horizon };
        let plies = self.prover.advance(claim, nodes).ok()?.plies()?;
        Some(Line { score: Score::WinIn(plies), proof: Proof::Outcome, pv: self.prover.line(claim) })
    }

    /// A short win, or one that the table holds from earlier moves.
    pub fn quick_win(&mut self, nodes: u64) -> Option<Line> {
        let mut horizons = (3..=SHORT_PLIES).step_by(2).map(Some).chain([None]);
        horizons.find_map(|horizon| self.win_within(horizon, nodes / 2))
    }

    /// Looks for a win, with an effort in proportion to the `nodes` just searched.
    pub fn win(&mut self, nodes: u64) -> Option<Line> {
        self.win_within(None, nodes * ATTACK_PERCENT / 100)
    }

    /// The plies to the opponent's five, if it is proven after `cell`.
    pub fn refute(&mut self, cell: Cell, nodes: u64) -> Option<u32> {
        let claim =
            Claim { first: Some(cell), attacker: !self.mover, threats: Threats::QUICK, horizon: None };
        self.prover.advance(claim, nodes * DEFENCE_PERCENT / 100).unwrap_or(Verdict::Unknown).plies()
    }
}
