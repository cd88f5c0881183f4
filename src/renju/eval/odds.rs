//! Arithmetic on logarithms in [`BIT`]s, to a tenth of a bit. A float's bits are nearly its logarithm, and unlike
//! the library's functions that is the same on every platform.

use super::accumulator::BIT;

const SHIFT: u32 = 23 - BIT.ilog2();
const BIAS: i32 = 127 * BIT;

/// The number with this logarithm, rounded down. It must be within 30 bits of 0.
#[inline(always)]
pub fn power(log: i32) -> i32 {
    f32::from_bits(((BIAS + log) as u32) << SHIFT) as i32
}

/// The logarithm of the sum of the numbers with these logarithms.
pub fn log_of_sum(logs: impl Iterator<Item = i32> + Clone) -> i32 {
    const UNIT: i32 = 16 * BIT;
    let top = logs.clone().max().unwrap_or(0);
    let sum: i32 = logs.map(|log| power(UNIT + (log - top).max(-20 * BIT))).sum();
    top + ((sum.max(1) as f32).to_bits() >> SHIFT) as i32 - BIAS - UNIT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bit_doubles_a_power() {
        assert_eq!([-BIT, 0, BIT, 10 * BIT].map(power), [0, 1, 2, 1024]);
    }

    #[test]
    fn four_equal_moves_are_two_bits_each_and_a_hopeless_one_adds_nothing() {
        assert_eq!(log_of_sum([-300; 4].into_iter()), -300 + 2 * BIT);
        assert_eq!(log_of_sum([700, -60 * BIT].into_iter()), 700);
    }
}
