//! Parameters in short vectors, and their optimiser: AdamW (Loshchilov and Hutter 2019), without its
//! correction for the first steps, since a warm-up does that job.

const LANES: usize = 32;

/// Two whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Vector(pub [f32; LANES]);

impl Vector {
    pub const ZERO: Vector = Vector([0.0; LANES]);

    #[inline(always)]
    pub fn add(&mut self, other: &Vector) {
        self.add_scaled(1.0, other);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, other: &Vector) {
        // Copies cannot overlap, which lets the loop vectorise wherever it is inlined.
        let (mut sum, other) = (self.0, other.0);
        for lane in 0..LANES {
            sum[lane] += factor * other[lane];
        }
        self.0 = sum;
    }

    #[inline(always)]
    pub fn dot(mut self, other: &Vector) -> f32 {
        for lane in 0..LANES {
            self.0[lane] *= other.0[lane];
        }
        self.sum()
    }

    #[inline(always)]
    pub fn sum(&self) -> f32 {
        (0..8).map(|lane| (self.0[lane] + self.0[lane + 8]) + (self.0[lane + 16] + self.0[lane + 24])).sum()
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    pub decay: f32,
    /// Gradients below this are trusted less, which keeps rare inputs from fitting noise.
    pub floor: f32,
    /// No parameter may pass this, so that each fits its integer.
    pub limit: f32,
}

/// Some parameters, with the running mean of their gradients and of the squares.
pub struct Tensor {
    pub values: Vec<Vector>,
    pub means: Vec<Vector>,
    pub squares: Vec<Vector>,
}

impl Tensor {
    pub fn new(values: Vec<Vector>) -> Tensor {
        Tensor { means: vec![Vector::ZERO; values.len()], squares: vec![Vector::ZERO; values.len()], values }
    }

    /// Takes a step against `gradients`.
    #[inline(always)]
    pub fn descend(&mut self, gradients: &[Vector], step: Step) {
        // Keeps the means of unused parameters from becoming subnormal numbers, which are slow.
        const DUST: f32 = 1e-15;
        for (index, gradients) in gradients.iter().enumerate() {
            let (mut values, mut means, mut squares) =
                (self.values[index].0, self.means[index].0, self.squares[index].0);
            for lane in 0..LANES {
                let gradient = gradients.0[lane] + DUST;
                means[lane] = 0.9 * means[lane] + 0.1 * gradient;
                squares[lane] = 0.998 * squares[lane] + 0.002 * gradient * gradient;
                let change = means[lane] / (squares[lane].sqrt() + step.floor) + step.decay * values[lane];
                values[lane] = (values[lane] - step.rate * change).clamp(-step.limit, step.limit);
            }
            (self.values[index].0, self.means[index].0, self.squares[index].0) = (values, means, squares);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descent_finds_the_bottom_of_a_bowl_within_the_limit() {
        let bottom = Vector(std::array::from_fn(|lane| lane as f32 / 10.0 - 0.5));
        let mut tensor = Tensor::new(vec![Vector::ZERO]);
        for _ in 0..3000 {
            let mut gradient = tensor.values[0];
            gradient.add_scaled(-1.0, &bottom);
            tensor.descend(&[gradient], Step { rate: 0.01, decay: 0.0, floor: 1e-6, limit: 2.0 });
        }
        assert!(
            tensor.values[0].0.iter().zip(bottom.0).all(|(found, low)| (found - low.min(2.0)).abs() < 0.02)
        );
    }
}
