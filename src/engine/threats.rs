//! Every threat that the side to move can make.

use super::core::{Engine, ResourceError};
use super::query::{Goal, Query};
use crate::base::{Move, Point};
use crate::game::Position;
use crate::renju::{self, Question, ThreatKind, Verdict};
use crate::search::{Limits, StopSignal};

pub struct Threats {
    /// The strongest first.
    pub moves: Vec<(Point, ThreatKind)>,
    /// False if a limit came before every quiet move was decided.
    pub is_complete: bool,
}

impl Engine {
    /// A quiet move counts only if the mover has no win by fours already, since then all would.
    pub fn threats(
        &mut self,
        position: &renju::Position,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Threats, ResourceError> {
        let points: Vec<Point> = position.legal_moves().into_iter().filter_map(Move::point).collect();
        let query = Query::new(Goal::Prove(Question::VCF), limits.divided(points.len() as u32 + 1));
        let mut is_complete = true;
        let mut wins_by_fours = |position: renju::Position| -> Result<bool, ResourceError> {
            let result = self.search(&Position::FiveInARow(position), &query, stop, &mut |_| {})?;
            let verdict = result.solution.map(|solution| solution.main.verdict);
            is_complete &= verdict != Some(Verdict::Unknown);
            Ok(matches!(verdict, Some(Verdict::Win(_))))
        };

        let has_win_already = wins_by_fours(position.clone())?;
        let mut moves = Vec::new();
        for point in points {
            if let Some(kind) = ThreatKind::of(position, point) {
                moves.push((point, kind));
            } else if !has_win_already
                && let Ok(next) = position.after(Move::Place(point))
                && wins_by_fours(next.with_turn(position.turn()))?
            {
                moves.push((point, ThreatKind::Quiet));
            }
        }
        moves.sort_by_key(|&(_, kind)| kind);
        Ok(Threats { moves, is_complete })
    }
}
