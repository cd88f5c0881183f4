//! Coding rows of weights by how far they are from a prediction.
//!
//! A linear filter predicts each number from a related row and from the earlier errors in its own row. It
//! learns as it goes, by normalised least mean squares. All the arithmetic is of the kinds that IEEE 754
//! defines exactly, in a fixed order, so it gives the same bits on every machine.

use std::array;

use super::symbols::{Coder, Frequencies};

/// The numbers in a row.
const ROW: usize = 32;
/// The filter's step halves in so many rows from the first, and falls no lower than the least.
const HALVING_ROWS: f32 = 600.0;
const FIRST_STEP: f32 = 0.3;
const LEAST_STEP: f32 = 0.08;
/// The number at the same place in the related row says most, so its weight learns this much faster.
const SAME_PLACE_BOOST: f32 = 10.0;
/// In judging the size of the next error, the hint counts for so many of the row's own errors.
const HINT_WEIGHT: f32 = 6.0;
/// Each row keeps this much of the sums over the rows before it.
const DECAY: f32 = 0.98;
/// Errors of about one size share their frequencies. There are four such contexts to an octave.
const SIZE_CONTEXTS: u32 = 64;
const LEAST_SIZE: f32 = 0.25;
/// A float's bits above these are its logarithm, in quarters of an octave.
const FINE_BITS: u32 = 21;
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
    /// For each number of the related row, and each error in the row itself, what it adds to each prediction.
    from_related: Filter,
    from_errors: Filter,
    rows: f32,
    /// Sums over the latest rows: of the errors at each place, and of the hints' sizes.
    recent_errors: [f32; ROW],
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

/// The first guess at the errors in one context: a bell curve with heavy tails, Student's t.
fn guessed_errors(context: u32) -> Frequencies {
    let size = f32::from_bits(LEAST_SIZE.to_bits() + (context << FINE_BITS)) - 0.8 * LEAST_SIZE;
    let density = |zigzag: usize| {
        let distance = zigzag.div_ceil(2) as f32 / size;
        let base = 1.0 + distance * distance / 12.0;
        1.0 / (base * base * base * base * base)
    };
    let escape = usize::from(ESCAPE);
    let escaped: f32 = (escape..8 * escape).map(density).sum();
    Frequencies::guessed(|symbol| if symbol == escape { escaped } else { density(symbol) })
}

impl<C: Coder> RowCoder<'_, C> {
    pub fn new(coder: &mut C) -> RowCoder<'_, C> {
        let any_shift = |_| Frequencies::guessed(|symbol| (symbol <= ALL_ZERO.into()).into());
        RowCoder {
            coder,
            from_related: [[0.0; ROW]; ROW],
            from_errors: [[0.0; ROW]; ROW],
            rows: 0.0,
            recent_errors: [1.0; ROW],
            recent_hints: 1.0,
            shifts: array::from_fn(|_| array::from_fn(any_shift)),
            was_zero: false,
            errors: (0..SIZE_CONTEXTS).map(guessed_errors).collect(),
            escaped: array::from_fn(|_| Frequencies::guessed(|_| 1.0)),
        }
    }

    /// Codes a row, or the first part of one.
    // A browser puts optimised code in place only at a call, never within a long loop.
    #[inline(never)]
    pub fn code(&mut self, row: &mut [i16], hints: &Hints) {
        // The low bits that are zero in the whole row are left out.
        let mut shift = row.iter().fold(0, |bits, number| bits | number).trailing_zeros() as u8;
        let context = &mut self.shifts[usize::from(hints.size == 0.0)][usize::from(self.was_zero)];
        self.coder.code(context, &mut shift);
        self.was_zero = shift == ALL_ZERO;
        if self.was_zero {
            return row.fill(0);
        }
        let units = 1.0 / f32::from(1u16 << shift);

        let mut predictions = [0.0; ROW];
        for (&input, weights) in hints.related.iter().zip(&self.from_related) {
            add_scaled(&mut predictions, input, weights);
        }
        // The row's errors so far, each as a share of the recent errors at its place.
        let hint = hints.size + 0.5;
        let mut shares = HINT_WEIGHT * hint / self.recent_hints;
        let mut errors = [0.0; ROW];
        for (place, number) in row.iter_mut().enumerate() {
            let recent = self.recent_errors[place];
            let expected_size = shares * (recent * units / (HINT_WEIGHT + place as f32));
            let predicted = (predictions[place] * units + 0.5).floor() as i16;
            let error = self.code_error((*number >> shift).wrapping_sub(predicted), expected_size);
            *number = predicted.wrapping_add(error) << shift;

            errors[place] = f32::from(*number) - predictions[place];
            shares += errors[place].abs() * (1.0 / recent);
            // The last term keeps the sum above zero.
            self.recent_errors[place] = DECAY * recent + errors[place].abs() + 0.01;
            add_scaled(&mut predictions, errors[place], &self.from_errors[place]);
        }
        self.recent_hints = DECAY * self.recent_hints + hint;
        self.learn(&hints.related, &errors);
    }

    #[inline(always)]
    fn code_error(&mut self, error: i16, expected_size: f32) -> i16 {
        let context = ((expected_size + LEAST_SIZE).to_bits() - LEAST_SIZE.to_bits()) >> FINE_BITS;
        // Zigzag order: 0, -1, 1, -2 and so on.
        let mut zigzag = (error << 1 ^ error >> 15).cast_unsigned();
        let mut symbol = zigzag.min(ESCAPE.into()) as u8;
        self.coder.code(&mut self.errors[context.min(SIZE_CONTEXTS - 1) as usize], &mut symbol);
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

    fn learn(&mut self, related: &[f32; ROW], errors: &[f32; ROW]) {
        let energy = related.iter().chain(errors).fold(ROW as f32, |sum, input| sum + input * input);
        let step = (FIRST_STEP * HALVING_ROWS / (HALVING_ROWS + self.rows)).max(LEAST_STEP) / energy;
        self.rows += 1.0;
        for place in 0..ROW {
            add_scaled(&mut self.from_related[place], step * related[place], errors);
            add_scaled(&mut self.from_errors[place], step * errors[place], errors);
            self.from_related[place][place] += SAME_PLACE_BOOST * step * related[place] * errors[place];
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
