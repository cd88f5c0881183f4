//! The probes of Multi-ProbCut (Buro 1997): a node is cut when a shallow search lands far outside the window.

use super::board::MAX_MARGIN;
use super::eval::Weights;
use crate::base::tunable;
use crate::search::Depth;

/// A probe's depth as a percentage of the depth that it stands in for.
const MIDGAME_PROBE_PERCENT: i32 = 50;
const ENDGAME_PROBE_PERCENT: i32 = 40;
/// The last plies of a solve cost so little that they do not count as depth.
const CHEAP_PLIES: i32 = 4;

tunable! {
    /// What the midgame search makes of the fitted deviations, as percentages: for a probe, and for the static
    /// evaluation at one ply and at two. Its lines are too many for each to be cut at the fitted risk.
    PROBE_DEVIATION_PERCENT = 135, 30;
    ONE_PLY_DEVIATION_PERCENT = 105, 35;
    TWO_PLY_DEVIATION_PERCENT = 165, 35;
    /// The share of the static evaluation's deviation by which it may fall short of a solver's probe.
    SOLVER_SLACK_PERCENT = 100, 30;
}

/// The shallow search that stands in for a deep one.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    plies: i16,
    /// The standard deviation of its error, in points.
    pub deviation: i16,
    /// That of the static evaluation, which is the probe at one ply and at two.
    pub static_deviation: i16,
    /// How far the static evaluation may speak against a cut before the probe is not worth trying.
    pub slack: i16,
}

impl Probe {
    fn new(weights: &Weights, empties: i32, deep: i32) -> Probe {
        let (error_model, plies) = if deep == empties {
            (&weights.endgame_error, (deep - CHEAP_PLIES).max(0) * ENDGAME_PROBE_PERCENT / 100)
        } else {
            (&weights.midgame_error, deep * MIDGAME_PROBE_PERCENT / 100)
        };
        // Same parity as `deep`: scores swing with who moved last.
        let shallow = plies - plies % 2 + deep % 2;
        let deviation =
            |plies, percent: i32| (error_model.deviation(empties, plies, deep) * percent / 100) as i16;
        let (probe_percent, slack_percent) =
            if deep == empties { (100, *SOLVER_SLACK_PERCENT) } else { (*PROBE_DEVIATION_PERCENT, 0) };
        let static_percent = if deep == 1 { *ONE_PLY_DEVIATION_PERCENT } else { *TWO_PLY_DEVIATION_PERCENT };
        Probe {
            plies: shallow as i16,
            deviation: deviation(shallow, probe_percent),
            static_deviation: deviation(0, static_percent),
            slack: deviation(0, slack_percent),
        }
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        Depth::from_plies(self.plies.into())
    }
}

/// The probe for each number of empty squares and each depth. A depth of all of them is a solve.
pub struct Probes([[Probe; MAX_MARGIN as usize + 1]; MAX_MARGIN as usize + 1]);

impl Probes {
    pub fn new(weights: &Weights) -> Box<Probes> {
        let mut probes = Box::new(Probes([[Probe::default(); _]; _]));
        for empties in 0..=i32::from(weights.family.size()).pow(2) {
            for deep in 0..=empties {
                probes.0[empties as usize][deep as usize] = Probe::new(weights, empties, deep);
            }
        }
        probes
    }

    #[inline(always)]
    pub fn get(&self, empties: i32, depth: Depth) -> Probe {
        self.0[empties as usize][depth.plies().min(empties) as usize]
    }
}
