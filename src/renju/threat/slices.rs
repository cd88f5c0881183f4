//! One claim, worked on in slices that take turns among several ways of searching.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::claim::{Claim, Threats};
use super::prover::Prover;
use super::ruling::Ruling;
use super::turns::Turns;
use super::verdict::Verdict;
use crate::search::Stopped;

/// Slices grow, so that a search gets on even if the table forgets much between them.
pub(super) const FIRST_SLICE: u64 = 10_000;
const SLICE_GROWTH: u64 = 1000;
/// From this slice on, one in four looks for a win of few turns, which df-pn can miss while it follows long lines.
const FIRST_SHALLOW_SLICE: u64 = 8;
const FIRST_SHALLOW_TURNS: u32 = 3;
/// From this slice on, one in eight looks for every threat, in case the nearby ones are not enough.
const FIRST_THOROUGH_SLICE: u64 = 64;

pub(super) struct OpenClaim {
    claim: Claim,
    /// The nearby threats are known not to be enough.
    nearby_failed: AtomicBool,
    /// With fewer turns than these they are not enough.
    shallow_turns: AtomicU32,
    pub result: OnceLock<Ruling>,
}

impl OpenClaim {
    pub fn new(claim: Claim) -> OpenClaim {
        OpenClaim {
            claim,
            nearby_failed: AtomicBool::new(false),
            shallow_turns: AtomicU32::new(FIRST_SHALLOW_TURNS),
            result: OnceLock::new(),
        }
    }

    /// Does the slice with this number, for threats of at most so many `fours`.
    pub fn advance(&self, prover: &mut Prover, fours: u32, slice: u64) -> Result<(), Stopped> {
        let is_thorough_slice = slice >= FIRST_THOROUGH_SLICE && slice.is_multiple_of(8);
        let is_thorough = fours == 0 || is_thorough_slice || self.nearby_failed.load(Relaxed);
        let is_shallow_slice = slice >= FIRST_SHALLOW_SLICE && slice % 4 == 1;
        let is_shallow = is_shallow_slice && !is_thorough && self.claim.turns.is_none();
        let shallow_turns = self.shallow_turns.load(Relaxed);

        let nearby = Threats::Nearby(fours.min(Threats::QUICK.fours()));
        let threats = if is_thorough { Threats::All(fours) } else { nearby };
        let turns = if is_shallow { Some(Turns::new(shallow_turns)) } else { self.claim.turns };
        let claim = Claim { threats, turns, ..self.claim };
        match prover.advance(claim, FIRST_SLICE + SLICE_GROWTH * slice)? {
            Verdict::Unknown => {}
            Verdict::None if is_shallow => _ = self.shallow_turns.fetch_max(shallow_turns + 1, Relaxed),
            Verdict::None if !is_thorough => self.nearby_failed.store(true, Relaxed),
            verdict => _ = self.result.set(Ruling::new(claim, verdict)),
        }
        Ok(())
    }
}
