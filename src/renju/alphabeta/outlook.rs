//! What a node's evaluation says of its search: whether it needs none, and else how deep a one.
//!
//! Each margin follows the network's uncertainty on the side where the evaluation would have to err. By regret,
//! that is worth about a sixth more time.

use crate::base::{Score, tunable};
use crate::renju::eval::Uncertainty;
use crate::search::{Depth, Window};

/// Either side's lead in points, in an ordinary game and in a lopsided one.
const USUAL_LEAD: i32 = 150;
const MAX_LEAD: i32 = 600;
pub const MAX_SWING: i32 = 200;
/// A node gains less than a move costs, so that wild lines come to an end too.
const MAX_EXTENSION: Depth = Depth::from_eighths(2);

tunable! {
    /// The margin of reverse futility pruning (RFP) in points: a base, more for each ply, and less at a node
    /// whose evaluation is improving.
    RFP_BASE = -18, 20;
    RFP_PER_PLY = 61, 12;
    RFP_IMPROVING = 18, 20;
    /// The percentage by which the RFP margin grows from a usual lead to a lopsided one, where scores swing more.
    RFP_LEAD_PERCENT = 50, 30;
    /// The percentages of the correction and of the swing that are added to the RFP margin. Both cast doubt on
    /// the evaluation.
    RFP_CORRECTION_PERCENT = 18, 30;
    RFP_SWING_PERCENT = 13, 15;
    /// How closely the RFP margin follows the uncertainty, in percent, and how closely the reductions do.
    RFP_UNCERTAINTY_PERCENT = 101, 25;
    REDUCTION_UNCERTAINTY_PERCENT = 82, 25;
    /// The 256ths of a ply that a node loses for each 100 points above beta, more for each ply of its depth, and
    /// for each 100 points below alpha.
    FAIL_HIGH_REDUCTION = 87, 80;
    FAIL_HIGH_REDUCTION_PER_PLY = 14, 16;
    FAIL_LOW_REDUCTION = 67, 50;
    /// Those reductions count at most so many points.
    MAX_DISTANCE = 333, 80;
    /// The 256ths of a ply that a node gains if its upside, or its downside, is twice the usual.
    UPSIDE_EXTENSION = 90, 60;
    DOWNSIDE_EXTENSION = 73, 60;
}

#[derive(Clone, Copy)]
pub struct Outlook {
    pub eval: Score,
    pub uncertainty: Uncertainty,
    /// The points that the histories have added to the network's evaluation.
    pub correction: i32,
    /// The points that the mover's evaluation has gained by the enemy's last move.
    pub swing: i32,
    /// The mover's evaluation is higher than two plies ago.
    pub is_improving: bool,
}

/// A percentage that lies `weight` percent of the way from the usual uncertainty to this one.
fn scale(uncertainty: u8, weight: i32) -> i32 {
    (100 + (i32::from(uncertainty) - 100) * weight / 100).max(20)
}

impl Outlook {
    /// How far above beta the evaluation must be for reverse futility pruning.
    pub fn rfp_margin(self, depth: Depth, window: Window) -> i32 {
        let relief = if self.is_improving { *RFP_IMPROVING } else { 0 };
        let by_depth = (*RFP_BASE + depth.times(*RFP_PER_PLY) - relief).max(0);
        let lead = window.alpha.points().abs().min(MAX_LEAD);
        let by_lead = by_depth * *RFP_LEAD_PERCENT * (lead - USUAL_LEAD) / (100 * (MAX_LEAD - USUAL_LEAD));
        let swing = self.swing.clamp(-MAX_SWING, MAX_SWING);
        let by_doubt = (self.correction.abs() * *RFP_CORRECTION_PERCENT + swing * *RFP_SWING_PERCENT) / 100;
        (by_depth + by_lead + by_doubt).max(0) * scale(self.uncertainty.downside, *RFP_UNCERTAINTY_PERCENT)
            / 100
    }

    /// A calm position needs less depth than a wild one. So does one that is far outside a `window` in which
    /// the node may prune. The result may be negative.
    pub fn reduction(self, depth: Depth, window: Option<Window>) -> Depth {
        let Uncertainty { upside, downside } = self.uncertainty;
        let distance = |points: i32, uncertainty| {
            (points * 100 / scale(uncertainty, *REDUCTION_UNCERTAINTY_PERCENT)).min(*MAX_DISTANCE)
        };
        let by_distance = match window {
            Some(window) if self.eval >= window.beta => {
                let rate = *FAIL_HIGH_REDUCTION + depth.times(*FAIL_HIGH_REDUCTION_PER_PLY);
                distance(self.eval - window.beta, downside) * rate
            }
            Some(window) => distance(window.alpha - self.eval, upside) * *FAIL_LOW_REDUCTION,
            None => 0,
        };
        let by_calm =
            (100 - i32::from(upside)) * *UPSIDE_EXTENSION + (100 - i32::from(downside)) * *DOWNSIDE_EXTENSION;
        let eighths = ((by_distance + by_calm) / 100 + 16).div_euclid(32);
        Depth::from_eighths(eighths.max(-MAX_EXTENSION.eighths()))
    }
}
