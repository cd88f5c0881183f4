//! Whether a problem has a second solution.

use super::question::{Finding, Uniqueness};
use super::solve::Solver;
use super::verdict::Verdict;
use crate::base::Move;
use crate::renju::board::Board;
use crate::renju::cell::Cell;

/// A win this short is an open four or a five. The choice between its ends is no second solution.
const PLAIN_PLIES: u32 = 3;

impl Solver<'_> {
    /// Looks for another winning move at each of the attacker's turns in `solution`.
    pub(super) fn uniqueness(&self, solution: &Finding) -> Uniqueness {
        let attacker = self.position.turn();
        let (mut position, mut board) = (self.position.clone(), Board::new(self.position));
        let (mut turns, mut uniqueness) = (self.turns, Uniqueness::Unique);
        for (ply, &mv) in (0..).zip(&solution.pv) {
            if position.turn() == attacker {
                let horizon = self.horizon.map(|plies| plies.saturating_sub(ply));
                let later = Solver { position: &position, horizon, turns, stops_at_a_win: true, ..*self };
                if ply > 0 && later.has_plain_win() {
                    break;
                }
                match later.other_win(mv) {
                    Ok(line) => return Uniqueness::Second([&solution.pv[..ply as usize], &line].concat()),
                    Err(Verdict::Unknown) => uniqueness = Uniqueness::Unknown,
                    Err(_) => {}
                }
                turns = turns.map(|turns| turns.after(&board, Cell::from_move(mv)));
            }
            let Ok(next) = position.after(mv) else { break };
            position = next;
            board.play(Cell::from_move(mv));
        }
        uniqueness
    }

    fn has_plain_win(&self) -> bool {
        let plies = self.prover(self.shared.control).win_by_fours(1000).map(|(plies, _)| plies);
        plies.is_some_and(|plies| plies <= PLAIN_PLIES)
    }

    /// The line of a win that starts with neither `known` nor its mirror image. Or else whether there may be one.
    fn other_win(&self, known: Move) -> Result<Vec<Move>, Verdict> {
        let images = known.point().map(|point| self.position.images(point)).unwrap_or_default();
        let mut firsts = self.placements();
        firsts.retain(|first| first.and_then(Move::point).is_some_and(|point| !images.contains(&point)));
        let rulings = self.decide_moves(firsts, self.position.turn());
        if let Some(win) = rulings.iter().find(|ruling| ruling.is_win()) {
            return Ok(self.findings(&[*win]).remove(0).pv);
        }
        let is_open = rulings.iter().any(|ruling| self.reported(ruling.verdict) == Verdict::Unknown);
        Err(if is_open { Verdict::Unknown } else { Verdict::None })
    }
}
