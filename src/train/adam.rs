//! Parameters in short vectors, and their optimiser: AdamW (Loshchilov and Hutter 2019).

pub const LANES: usize = 32;
/// What each step keeps of the running mean of the gradients, and of their squares.
pub const MEAN_DECAY: f32 = 0.9;
pub const SQUARE_DECAY: f32 = 0.998;
/// Keeps the means of unused parameters from becoming subnormal numbers, which are slow.
pub const DUST: f32 = 1e-15;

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

/// Adam's bias correction, as a factor on the rate of each step in turn (Kingma and Ba 2015, section 2).
/// The running means start at zero, so without it the 40th step would be 3.5 times too long.
pub fn bias_corrections() -> impl Iterator<Item = f32> {
    // `powi` may round differently on each platform.
    let (mut mean_power, mut square_power) = (1.0, 1.0);
    std::iter::repeat_with(move || {
        mean_power *= f64::from(MEAN_DECAY);
        square_power *= f64::from(SQUARE_DECAY);
        (f64::sqrt(1.0 - square_power) / (1.0 - mean_power)) as f32
    })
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

    /// Forgets the running means, for a fit that counts its steps from the start.
    pub fn reset_optimiser(&mut self) {
        self.means.fill(Vector::ZERO);
        self.squares.fill(Vector::ZERO);
    }

    /// Takes a step against `gradients`.
    #[inline(always)]
    pub fn descend(&mut self, gradients: &[Vector], step: Step) {
        for (index, gradients) in gradients.iter().enumerate() {
            let (mut values, mut means, mut squares) =
                (self.values[index].0, self.means[index].0, self.squares[index].0);
            for lane in 0..LANES {
                let gradient = gradients.0[lane] + DUST;
                means[lane] = MEAN_DECAY * means[lane] + (1.0 - MEAN_DECAY) * gradient;
                squares[lane] = SQUARE_DECAY * squares[lane] + (1.0 - SQUARE_DECAY) * gradient * gradient;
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
    fn under_a_steady_gradient_every_step_is_as_long_as_the_rate() {
        let mut tensor = Tensor::new(vec![Vector::ZERO]);
        for correction in bias_corrections().take(200) {
            let before = tensor.values[0].0[0];
            let step = Step { rate: 0.01 * correction, decay: 0.0, floor: 1e-9, limit: 9.0 };
            tensor.descend(&[Vector([3.0; LANES])], step);
            assert!((before - tensor.values[0].0[0] - 0.01).abs() < 1e-4);
        }
    }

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
