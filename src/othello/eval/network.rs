//! The quantised network's layout. The kernels run it, all to the same bit.
//!
//! 1. Each side of the board sums the rows that its patterns select, and the rows of the counts.
//! 2. The four sums are pooled twice: rectified and then added, and added and then rectified.
//! 3. A head, chosen by the number of empty squares up to 64, weighs the pooled numbers.
//!
//! A second hidden layer doubled the cost and did not lower the held-out error.

use super::patterns::{COUNTS, HEADS, Patterns, SIDES};

/// The numbers in a row.
pub const WIDTH: usize = 32;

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

#[derive(Clone, PartialEq)]
pub struct Network {
    pub rows: Box<Rows>,
    pub heads: Box<[Head; HEADS]>,
}

impl Network {
    /// The network that calls every position even.
    pub fn zeroed() -> Network {
        let rows = vec![Row([0; WIDTH]); 1 << 16].try_into().ok().expect("the length is that of the array");
        Network { rows, heads: Box::new([Head { weights: [[0; WIDTH]; 2], bias: 0 }; HEADS]) }
    }
}

/// The first layer in plain arithmetic. It cannot overflow, even in the total of the sides.
#[inline(always)]
pub fn side_sums(rows: &Rows, patterns: &Patterns, counts: [u16; COUNTS]) -> [[i16; WIDTH]; SIDES] {
    #[inline(always)]
    fn add(sum: &mut [i16; WIDTH], row: &Row) {
        for (sum, value) in sum.iter_mut().zip(row.0) {
            *sum += i16::from(value);
        }
    }
    let mut shared = [0; WIDTH];
    for row in counts {
        add(&mut shared, &rows[usize::from(row)]);
    }
    let mut sums = [shared; SIDES];
    for (side, stored) in sums.iter_mut().enumerate() {
        let mut sum = shared;
        for shape in patterns.rows() {
            add(&mut sum, &rows[usize::from(shape[side])]);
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
