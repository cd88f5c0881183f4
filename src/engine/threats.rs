//! Every threat that the side to move can make.

use serde::Serialize;

use super::core::{Engine, ResourceError};
use crate::base::Move;
use crate::renju::{self, Question, ThreatKind, Verdict};
use crate::search::{Limits, StopSignal};

/// Every threat that the side to move can make.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ThreatList {
    /// The strongest first.
    pub threats: Vec<ThreatMove>,
    /// False if a limit came before every quiet move was decided.
    pub complete: bool,
}

/// A move that makes a threat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ThreatMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// The strongest threat that it makes.
    pub kind: ThreatKind,
}

impl Engine {
    /// A quiet move counts only if the mover has no win by fours already, since then all would.
    pub(super) fn threats(
        &mut self,
        position: &renju::Position,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<ThreatList, ResourceError> {
        let points = position.legal_points();
        let limits = limits.divided(points.len() as u32 + 1);
        let mut is_complete = true;
        let mut wins_by_fours = |position: &renju::Position| -> Result<bool, ResourceError> {
            let verdict = self.prove(position, Question::VCF, limits, stop)?.main.verdict;
            is_complete &= verdict != Verdict::Unknown;
            Ok(matches!(verdict, Verdict::Win(_)))
        };

        let has_win_already = wins_by_fours(position)?;
        let mut threats = Vec::new();
        for point in points {
            let mv = Move::Place(point);
            if let Some(kind) = ThreatKind::of(position, point) {
                threats.push(ThreatMove { mv, kind });
            } else if !has_win_already
                && let Ok(next) = position.after(mv)
                && wins_by_fours(&next.with_turn(position.turn()))?
            {
                threats.push(ThreatMove { mv, kind: ThreatKind::Quiet });
            }
        }
        threats.sort_by_key(|threat| threat.kind);
        Ok(ThreatList { threats, complete: is_complete })
    }
}
