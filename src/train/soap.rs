//! SOAP (Vyas et al. 2024): Adam along the principal axes of a matrix's gradients.
//!
//! A dense layer's inputs are sums of rectified numbers, so they rise and fall together. Plain Adam spends its steps
//! on that one direction, and ends with an error 1 to 2% higher.

use std::array;

use super::adam::{DUST, LANES, MEAN_DECAY, SQUARE_DECAY, Vector};

/// What each step keeps of the gradients' covariance.
const COVARIANCE_DECAY: f32 = 0.99;
/// The axes are refined on each of the first so many steps, and then once in so many.
const REFRESH_STEPS: usize = 16;
/// This share of the mean variance is added along every axis, so that an idle one keeps its direction.
const DAMPING: f64 = 1e-5;

/// The principal axes of a matrix's rows or columns.
struct Basis {
    size: usize,
    covariance: Vec<f32>,
    /// An axis to a row.
    axes: Vec<f32>,
}

impl Basis {
    fn new(size: usize) -> Basis {
        let mut axes = vec![0.0; size * size];
        axes.iter_mut().step_by(size + 1).for_each(|entry| *entry = 1.0);
        Basis { size, covariance: vec![0.0; size * size], axes }
    }

    #[inline(always)]
    fn observe(&mut self, product: impl Fn(usize, usize) -> f32) {
        for (row, entries) in self.covariance.chunks_exact_mut(self.size).enumerate() {
            for (column, entry) in entries.iter_mut().enumerate() {
                *entry = COVARIANCE_DECAY * *entry + product(row, column) + DUST;
            }
        }
    }

    /// One step of orthogonal iteration: each axis times the covariance, and then Gram-Schmidt.
    #[inline(always)]
    fn refresh(&mut self) {
        let variances = self.covariance.iter().step_by(self.size + 1);
        let damping = DAMPING * f64::from(variances.sum::<f32>()) / self.size as f64;
        let mut done: Vec<Vec<f64>> = Vec::new();
        for axis in self.axes.chunks_exact_mut(self.size) {
            let mut next: Vec<f64> = axis.iter().map(|&entry| damping * f64::from(entry)).collect();
            for (&factor, row) in axis.iter().zip(self.covariance.chunks_exact(self.size)) {
                next.iter_mut()
                    .zip(row)
                    .for_each(|(sum, &entry)| *sum += f64::from(factor) * f64::from(entry));
            }
            for earlier in &done {
                let overlap = dot(earlier, &next);
                next.iter_mut().zip(earlier).for_each(|(entry, other)| *entry -= overlap * other);
            }
            let length = dot(&next, &next).sqrt();
            next.iter_mut().for_each(|entry| *entry /= length);
            axis.iter_mut().zip(&next).for_each(|(entry, &new)| *entry = new as f32);
            done.push(next);
        }
    }

    /// An entry of the matrix that turns coordinates in this `direction`.
    #[inline(always)]
    fn entry(&self, direction: Turn, from: usize, to: usize) -> f32 {
        match direction {
            Turn::ToAxes => self.axes[to * self.size + from],
            Turn::Back => self.axes[from * self.size + to],
        }
    }
}

#[inline(always)]
fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[derive(Clone, Copy)]
enum Turn {
    ToAxes,
    Back,
}

/// The optimiser's state for a matrix that has a vector for each row.
pub struct Soap {
    rows: Basis,
    lanes: Basis,
    means: Vec<Vector>,
    /// Along the axes.
    squares: Vec<Vector>,
    steps: usize,
}

impl Soap {
    pub fn new(rows: usize) -> Soap {
        Soap {
            rows: Basis::new(rows),
            lanes: Basis::new(LANES),
            means: vec![Vector::ZERO; rows],
            squares: vec![Vector::ZERO; rows],
            steps: 0,
        }
    }

    #[inline(always)]
    fn turned(&self, matrix: &[Vector], direction: Turn) -> Vec<Vector> {
        let by_lane: [Vector; LANES] =
            array::from_fn(|from| Vector(array::from_fn(|to| self.lanes.entry(direction, from, to))));
        let mut turned = Vec::with_capacity(matrix.len());
        for to in 0..matrix.len() {
            let (mut row, mut both) = (Vector::ZERO, Vector::ZERO);
            for (from, vector) in matrix.iter().enumerate() {
                row.add_scaled(self.rows.entry(direction, from, to), vector);
            }
            for (factor, vector) in row.0.into_iter().zip(&by_lane) {
                both.add_scaled(factor, vector);
            }
            turned.push(both);
        }
        turned
    }

    /// What a step at a rate of 1 takes from the matrix. Gradients below `floor` are trusted less.
    #[inline(always)]
    pub fn changes(&mut self, gradients: &[Vector], floor: f32) -> Vec<Vector> {
        self.steps += 1;
        self.rows.observe(
            #[inline(always)]
            |one, other| gradients[one].dot(&gradients[other]),
        );
        self.lanes.observe(|one, other| gradients.iter().map(|row| row.0[one] * row.0[other]).sum());
        if self.steps < REFRESH_STEPS || self.steps.is_multiple_of(REFRESH_STEPS) {
            self.rows.refresh();
            self.lanes.refresh();
        }
        for (means, gradients) in self.means.iter_mut().zip(gradients) {
            for (mean, gradient) in means.0.iter_mut().zip(gradients.0) {
                *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * (gradient + DUST);
            }
        }

        // At first this is a plain mean, which needs no bias correction.
        let share = f32::max(1.0 - SQUARE_DECAY, 1.0 / self.steps as f32);
        let (gradients, mut changes) =
            (self.turned(gradients, Turn::ToAxes), self.turned(&self.means, Turn::ToAxes));
        for ((changes, squares), gradients) in changes.iter_mut().zip(&mut self.squares).zip(&gradients) {
            for ((change, square), gradient) in changes.0.iter_mut().zip(&mut squares.0).zip(gradients.0) {
                *square += share * (gradient * gradient + DUST - *square);
                *change /= square.sqrt() + floor;
            }
        }
        self.turned(&changes, Turn::Back)
    }
}

#[cfg(test)]
mod tests {
    use super::super::adam::{Step, Tensor};
    use super::*;

    const INPUTS: usize = 12;

    /// The gradient of the squared error of a linear layer that should be all zeros. Its inputs move together.
    fn gradients(weights: &[Vector], rng: &mut fastrand::Rng) -> Vec<Vector> {
        let mut gradients = vec![Vector::ZERO; INPUTS];
        for _ in 0..16 {
            let common = 10.0 * rng.f32();
            let inputs: [f32; INPUTS] = array::from_fn(|_| common + 0.1 * rng.f32());
            let mut errors = Vector::ZERO;
            inputs.iter().zip(weights).for_each(|(&input, row)| errors.add_scaled(input, row));
            inputs.iter().zip(&mut gradients).for_each(|(&input, row)| row.add_scaled(input, &errors));
        }
        gradients
    }

    #[test]
    fn inputs_that_move_together_are_told_apart_where_adam_stalls() {
        let mut rng = fastrand::Rng::with_seed(31);
        let start: Vec<Vector> = (0..INPUTS).map(|_| Vector(array::from_fn(|_| rng.f32() - 0.5))).collect();
        let (mut weights, mut soap, mut adam) = (start.clone(), Soap::new(INPUTS), Tensor::new(start));
        for _ in 0..600 {
            let changes = soap.changes(&gradients(&weights, &mut rng), 1e-6);
            weights.iter_mut().zip(&changes).for_each(|(row, change)| row.add_scaled(-0.01, change));
            let step = Step { rate: 0.01, decay: 0.0, floor: 1e-6, limit: 9.0 };
            adam.descend(&gradients(&adam.values, &mut rng), step);
        }
        let size = |matrix: &[Vector]| matrix.iter().map(|row| row.dot(row)).sum::<f32>();
        assert!(size(&weights) < size(&adam.values) / 10.0, "{} {}", size(&weights), size(&adam.values));
    }

    #[test]
    fn gradients_of_zero_change_nothing() {
        let mut soap = Soap::new(INPUTS);
        for _ in 0..40 {
            let changes = soap.changes(&[Vector::ZERO; INPUTS], 0.1);
            assert!(changes.iter().flat_map(|row| row.0).all(|change| change.abs() < 1e-9));
        }
    }
}
