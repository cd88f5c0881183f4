//! Coding rows of weights by how far they are from a prediction.
//!
//! A linear filter predicts each number from a related row and from the earlier numbers of its own row. It
//! learns as it goes, by normalised least mean squares. It uses only sums, products and quotients in a fixed
//! order, which give the same bits on every machine.

use super::symbols::{Coder, Frequencies};

/// The numbers in a row.
const ROW: usize = 32;
/// The filter's step starts at 1, halves in so many rows, and falls no lower than `LEAST_STEP`.
const HALVING_ROWS: f32 = 150.0;
const LEAST_STEP: f32 = 0.02;
/// In judging the size of the next error, the hint counts for so many of the row's own errors.
const HINT_WEIGHT: f32 = 6.0;
/// Errors of about one size share their frequencies. There are four such contexts to an octave.
const SIZE_CONTEXTS: usize = 64;
/// This symbol says that the error did not fit in one, and follows in two.
const ESCAPE: u8 = u8::MAX;
/// The shift of a row of zeros.
const ALL_ZERO: u8 = 16;

/// What is known of a row before it is coded.
pub struct Hints {
    /// A row that says most about this one.
    pub related: [f32; ROW],
    /// In any unit, how large its numbers are likely to be. It is 0 if they are likely to be zeros.
    pub size: f32,
}

type Filter = [[f32; ROW]; ROW];

pub struct RowCoder<'a, C> {
    coder: &'a mut C,
    /// For each number of the related row, and of the row itself, what it adds to each prediction.
    from_related: Filter,
    from_own: Filter,
    rows: f32,
    /// Sums over the latest rows, whose ratio turns a hint's size into that of an error.
    recent_errors: f32,
    recent_hints: f32,
    /// By whether the hint says zeros, and whether the last row was zeros.
    shifts: [[Frequencies; 2]; 2],
    was_zero: bool,
    errors: Vec<Frequencies>,
    escaped: [Frequencies; 2],
}

#[inline(always)]
fn add_scaled(sums: &mut [f32; ROW], factor: f32, terms: &[f32; ROW]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

impl<C: Coder> RowCoder<'_, C> {
    pub fn new(coder: &mut C) -> RowCoder<'_, C> {
        let pair = || [Frequencies::new(), Frequencies::new()];
        RowCoder {
            coder,
            from_related: [[0.0; ROW]; ROW],
            from_own: [[0.0; ROW]; ROW],
            rows: 0.0,
            recent_errors: 1.0,
            recent_hints: 1.0,
            shifts: [pair(), pair()],
            was_zero: false,
            errors: vec![Frequencies::new(); SIZE_CONTEXTS],
            escaped: pair(),
        }
    }

    /// Codes a row, or the first part of one.
    // A browser puts optimised code in place only at a call, never within a long loop.
    #[inline(never)]
    pub fn code(&mut self, row: &mut [i16], hints: &Hints) {
        // The low bits that are zero in the whole row are left out.
        let mut shift = row.iter().fold(0, |bits, number| bits | number).trailing_zeros() as u8;
        self.coder
            .code(&mut self.shifts[usize::from(hints.size == 0.0)][usize::from(self.was_zero)], &mut shift);
        self.was_zero = shift == ALL_ZERO;
        if self.was_zero {
            return row.fill(0);
        }
        let units = 1.0 / f32::from(1u16 << shift);

        let mut predictions = [0.0; ROW];
        for (&input, weights) in hints.related.iter().zip(&self.from_related) {
            add_scaled(&mut predictions, input, weights);
        }
        let hint = hints.size + 0.5;
        let (mut own, mut errors, mut error_sum) = ([0.0; ROW], [0.0; ROW], 0.0);
        let hinted_sum = HINT_WEIGHT * hint * self.recent_errors / self.recent_hints;
        for (index, number) in row.iter_mut().enumerate() {
            let expected_error = (hinted_sum + error_sum) * (units / (HINT_WEIGHT + index as f32));
            let predicted = (predictions[index] * units + 0.5).floor() as i16;
            let error = self.code_error((*number >> shift).wrapping_sub(predicted), expected_error);
            *number = predicted.wrapping_add(error) << shift;

            own[index] = f32::from(*number);
            errors[index] = own[index] - predictions[index];
            error_sum += errors[index].abs();
            add_scaled(&mut predictions, own[index], &self.from_own[index]);
        }
        self.recent_errors = 0.99 * self.recent_errors + error_sum / row.len() as f32;
        self.recent_hints = 0.99 * self.recent_hints + hint;
        self.learn(&hints.related, &own, &errors);
    }

    #[inline(always)]
    fn code_error(&mut self, error: i16, expected_size: f32) -> i16 {
        // A float's exponent and first two digits are its logarithm, in quarters of an octave.
        let context = ((expected_size + 0.25).to_bits() - 0.25f32.to_bits()) >> 21;
        // Zigzag order: 0, -1, 1, -2 and so on.
        let mut zigzag = (error << 1 ^ error >> 15).cast_unsigned();
        let mut symbol = zigzag.min(ESCAPE.into()) as u8;
        self.coder.code(&mut self.errors[(context as usize).min(SIZE_CONTEXTS - 1)], &mut symbol);
        if symbol == ESCAPE {
            let mut bytes = zigzag.to_le_bytes();
            for (frequencies, byte) in self.escaped.iter_mut().zip(&mut bytes) {
                self.coder.code(frequencies, byte);
            }
            zigzag = u16::from_le_bytes(bytes);
        } else {
            zigzag = symbol.into();
        }
        (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed()
    }

    fn learn(&mut self, related: &[f32; ROW], own: &[f32; ROW], errors: &[f32; ROW]) {
        let energy = related.iter().chain(own).fold(ROW as f32, |sum, input| sum + input * input);
        let step = (HALVING_ROWS / (HALVING_ROWS + self.rows)).max(LEAST_STEP) / energy;
        self.rows += 1.0;
        for (filter, inputs) in [(&mut self.from_related, related), (&mut self.from_own, own)] {
            for (weights, input) in filter.iter_mut().zip(inputs) {
                add_scaled(weights, step * input, errors);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::packing::{Decoder, Encoder};

    #[test]
    fn any_rows_come_back_whatever_the_hints() {
        let mut rng = fastrand::Rng::with_seed(35);
        let mut rows = Vec::new();
        for _ in 0..3000 {
            let (down, up, length) = (rng.u32(..16), rng.u32(..16), rng.choice([ROW / 2, ROW]).unwrap());
            let mut number = || rng.i16(..) >> down << up;
            let hints =
                Hints { related: [(); ROW].map(|()| number().into()), size: f32::from(number()).abs() };
            rows.push((Vec::from_iter((0..length).map(|_| number())), hints));
        }
        let mut encoder = Encoder::default();
        let mut coder = RowCoder::new(&mut encoder);
        rows.iter().for_each(|(row, hints)| coder.code(&mut row.clone(), hints));
        let packed = encoder.finish(b"tail");

        let (mut decoder, tail) = Decoder::new(&packed);
        assert_eq!(tail, b"tail");
        let mut coder = RowCoder::new(&mut decoder);
        for (row, hints) in &rows {
            let mut read = vec![0; row.len()];
            coder.code(&mut read, hints);
            assert_eq!(read, *row);
        }
    }
}
