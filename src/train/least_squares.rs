//! Linear regression for a few terms.

/// The weights whose sums of terms come nearest to the targets. A slight ridge keeps it solvable for any data.
pub fn least_squares<const N: usize>(rows: impl Iterator<Item = ([f32; N], f32)>) -> [f32; N] {
    let (mut matrix, mut targets) = ([[0.0f64; N]; N], [0.0f64; N]);
    for (terms, target) in rows {
        for (row, &term) in terms.iter().enumerate().filter(|&(_, &term)| term != 0.0) {
            targets[row] += f64::from(term * target);
            matrix[row]
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, other)| *sum += f64::from(term) * f64::from(other));
        }
    }
    (0..N).for_each(|row| matrix[row][row] += 0.01);
    // Gauss-Jordan elimination; a positive definite matrix needs no pivoting.
    for pivot in 0..N {
        let pivot_row = matrix[pivot];
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(value, above)| *value -= factor * above);
            targets[row] -= factor * targets[pivot];
        }
    }
    std::array::from_fn(|row| (targets[row] / matrix[row][row]) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noisy_plane_is_recovered() {
        let mut rng = fastrand::Rng::with_seed(30);
        let rows = (0..20_000).map(|_| {
            let (x, y) = (rng.f32(), rng.f32());
            ([1.0, x, y], 3.0 - 2.0 * x + 0.5 * y + rng.f32() - 0.5)
        });
        assert!(
            least_squares(rows)
                .iter()
                .zip([3.0, -2.0, 0.5])
                .all(|(found, truth)| (found - truth).abs() < 0.03)
        );
        assert_eq!(least_squares::<2>([].into_iter()), [0.0; 2]);
    }
}
