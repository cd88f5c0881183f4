//! The quantised network's layout. The kernels run it, all to the same bit.
//!
//! 1. Each side of the board sums the rows that its patterns select, and the rows of the counts. Each stage of
//!    the game may have rows of its own.
//! 2. The four sums are pooled twice: rectified and then added, and added and then rectified.
//! 3. A head, chosen by the number of empty squares up to 64, weighs the pooled numbers.
//!
//! A second hidden layer doubled the cost and did not lower the held-out error.

use super::mirror::{self, TURNS, halves_exchanged};
use super::patterns::{HEADS, Inputs, Layout, SIDES};

/// The numbers in a row.
pub const WIDTH: usize = 32;
pub const HALF: usize = WIDTH / 2;
pub const MAX_STAGES: usize = 4;

/// Rows and activations are in units of 2^-6, and the heads' weights in units of 2^-11.
pub const ACTIVATION_BITS: i32 = 6;
pub const WEIGHT_BITS: i32 = 11;
/// The discs that an output of 1 stands for.
pub const OUTPUT_DISCS: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Row(pub [i8; WIDTH]);

/// A row for every `u16`, so that a look-up needs no check. A family uses only the first ones.
pub type Rows = [Row; 1 << 16];

#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(32))]
pub struct Head {
    /// For each of the two poolings.
    pub weights: [[i16; WIDTH]; 2],
    pub bias: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The sets of rows, from the end of the game back.
    pub stages: usize,
    /// Whether twins share their weights, as [`mirror`] describes. Only on the plain board.
    pub mirrored: bool,
}

impl Architecture {
    /// That of every version 1 file.
    pub const SIMPLEST: Architecture = Architecture { stages: 1, mirrored: false };

    /// The stages share out equally the 48 heads on which a search mostly depends.
    #[inline(always)]
    pub fn stage(self, head: usize) -> usize {
        (head.saturating_sub(4) * self.stages / 48).min(self.stages - 1)
    }

    pub fn twin(self, row: usize) -> Option<usize> {
        self.mirrored.then(|| mirror::twin(row))
    }

    /// The rows that decide all the others.
    pub fn free_rows(self, layout: &Layout) -> impl Iterator<Item = usize> + use<> {
        (0..layout.rows()).filter(move |&row| self.twin(row).is_none_or(|twin| row <= twin))
    }
}

#[derive(Clone, PartialEq)]
pub struct Network {
    pub architecture: Architecture,
    /// For each stage.
    pub rows: Vec<Box<Rows>>,
    pub heads: Box<[Head; HEADS]>,
}

impl Network {
    /// The network that calls every position even.
    pub fn zeroed(architecture: Architecture) -> Network {
        let rows =
            || vec![Row([0; WIDTH]); 1 << 16].try_into().ok().expect("the length is that of the array");
        Network {
            architecture,
            rows: (0..architecture.stages).map(|_| rows()).collect(),
            heads: Box::new([Head { weights: [[0; WIDTH]; 2], bias: 0 }; HEADS]),
        }
    }

    /// Sets its twin too.
    pub fn set_row(&mut self, stage: usize, row: usize, values: Row) {
        if let Some(twin) = self.architecture.twin(row) {
            self.rows[stage][twin] = Row(halves_exchanged(values.0));
        }
        self.rows[stage][row] = values;
    }

    #[inline(always)]
    pub fn rows_for(&self, inputs: &Inputs) -> &Rows {
        &self.rows[self.architecture.stage(inputs.head)]
    }
}

/// The side whose sum gets the second half of the row that `shape` selects from `side`.
#[inline(always)]
pub const fn second_side(mirrored: bool, shape: usize, side: usize) -> usize {
    if mirrored { (side + TURNS[shape]) % SIDES } else { side }
}

/// The first layer in plain arithmetic. It cannot overflow, even in the total of the sides.
#[inline(always)]
pub fn side_sums(rows: &Rows, inputs: &Inputs, mirrored: bool) -> [[i16; WIDTH]; SIDES] {
    #[inline(always)]
    fn add(sum: &mut [i16], values: &[i8]) {
        for (sum, &value) in sum.iter_mut().zip(values) {
            *sum += i16::from(value);
        }
    }
    let mut shared = [0; WIDTH];
    for row in inputs.counts {
        add(&mut shared, &rows[usize::from(row)].0);
    }
    let mut sums = [shared; SIDES];
    for (side, stored) in sums.iter_mut().enumerate() {
        let mut sum = shared;
        for (shape, selected) in inputs.patterns.rows().iter().enumerate() {
            let giver = (side + SIDES - second_side(mirrored, shape, 0)) % SIDES;
            add(&mut sum[..HALF], &rows[usize::from(selected[side])].0[..HALF]);
            add(&mut sum[HALF..], &rows[usize::from(selected[giver])].0[HALF..]);
        }
        *stored = sum;
    }
    sums
}

#[inline(always)]
pub fn pool(sums: &[[i16; WIDTH]; SIDES]) -> [[i16; WIDTH]; 2] {
    let (mut each, mut all) = ([0; WIDTH], [0; WIDTH]);
    for sum in sums {
        for unit in 0..WIDTH {
            each[unit] += sum[unit].max(0);
            all[unit] += sum[unit];
        }
    }
    for total in &mut all {
        *total = (*total).max(0);
    }
    [each, all]
}
