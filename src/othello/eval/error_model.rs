//! The error model behind ProbCut: how far a shallow search's score strays from a deeper one's.

use crate::othello::score::DISC;

pub const TERMS: usize = 8;
/// However well the model thinks of a search, it is not trusted more than this many discs.
const LEAST_DEVIATION: f32 = 0.8;

/// The standard deviation in discs, as a weighted sum of [`terms`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorModel(pub [f32; TERMS]);

/// `deep` equals `empties` for a solve. Only operations that round alike on every platform are used.
pub fn terms(empties: i32, shallow: i32, deep: i32) -> [f32; TERMS] {
    let stage = empties as f32 / 30.0;
    let start = (shallow as f32).sqrt();
    let parity = f32::from((deep - shallow) as u8 % 2);
    // Levels off, so that the model stays sane far beyond the depths that it was fitted on.
    let gap = (deep - shallow) as f32 / (deep - shallow + 4) as f32;
    if deep == empties {
        // Few terms, since only small endgames can be measured and the model must hold for large ones.
        return [1.0, gap, start, parity, 0.0, 0.0, 0.0, 0.0];
    }
    [1.0, stage, stage * stage, start, start * stage, gap, gap * stage, parity]
}

impl ErrorModel {
    /// For a network that knows nothing.
    pub const WIDE: ErrorModel = ErrorModel([10.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);

    /// In hundredths of a disc.
    pub fn deviation(&self, empties: i32, shallow: i32, deep: i32) -> i32 {
        let discs: f32 =
            self.0.iter().zip(terms(empties, shallow, deep)).map(|(weight, term)| weight * term).sum();
        (discs.clamp(LEAST_DEVIATION, 64.0) * DISC as f32) as i32
    }
}
