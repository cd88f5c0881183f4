//! Fitting the network to samples, a batch at a time.
//!
//! A batch is cut into a fixed number of slices with gradients of their own, so the result does not depend
//! on the number of threads.

use std::array;

use flate2::Compression;
use rayon::prelude::*;

use super::games::Sample;
use super::model::{Pass, win_rate};
use crate::base::{Archive, Random};
use crate::cpu::Cpu;
use crate::renju::eval::layout::{self, FAMILIES, Family, VECTORS};
use crate::renju::eval::{WEIGHT_BITS, Weights};
use crate::train::adam::{Step, Tensor, Vector};
use crate::train::fit;

const SLICES: usize = 8;
const SHARED_STEP: Step = Step { rate: 0.006, decay: 0.01, floor: 0.1, limit: 6.0 };
/// What a table adds to its family's is held closer to nothing.
const OWN_STEP: Step = Step { rate: 0.002, decay: 0.3, floor: 0.1, limit: 2.0 };

struct Slice {
    pass: Pass,
    gradients: Vec<Vector>,
}

pub struct Learner {
    /// For each family, the table that its members share.
    shared: Vec<Tensor>,
    own: Tensor,
    /// The sums of those.
    pub parameters: Vec<Vector>,
    slices: Vec<Slice>,
}

fn first_value(family: Family, index: usize, random: &mut Random) -> Vector {
    let (mean, reach) = match index {
        // Better shapes start stronger, so that every lane begins alive.
        _ if family.first == layout::SHAPE_ROWS.first => (0.04 * index as f32, 0.2),
        _ if family.first != layout::HEADS.first => (0.0, 0.0),
        layout::HIDDEN_BIAS => (0.3, 0.0),
        ..layout::HIDDEN_BIAS => (0.0, 0.1),
        _ => (0.0, 0.03),
    };
    Vector(array::from_fn(|_| mean + random.within(reach)))
}

fn members(family: Family) -> impl Iterator<Item = (usize, usize)> {
    (0..family.tables).flat_map(move |table| {
        (0..family.length).map(move |index| (family.first + table * family.length + index, index))
    })
}

impl fit::Learner for Learner {
    const CHECKPOINT: Archive = Archive {
        kind: "renju-checkpoint",
        version: 1,
        longest: 6 * VECTORS * size_of::<Vector>(),
        compression: Compression::none(),
    };
    const BATCH: usize = 1024;

    fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor> {
        self.shared.iter_mut().chain([&mut self.own])
    }

    #[inline(always)]
    fn compose(&mut self) {
        for (family, shared) in FAMILIES.into_iter().zip(&self.shared) {
            for (vector, index) in members(family) {
                self.parameters[vector] = self.own.values[vector];
                self.parameters[vector].add(&shared.values[index]);
            }
        }
    }
}

impl Learner {
    pub fn new(random: &mut Random) -> Learner {
        let shared = |&family: &Family| {
            Tensor::new((0..family.length).map(|index| first_value(family, index, random)).collect())
        };
        let zeros = || vec![Vector::ZERO; VECTORS];
        let slices = (0..SLICES).map(|_| Slice { pass: Pass::default(), gradients: zeros() }).collect();
        Learner {
            shared: FAMILIES.iter().map(shared).collect(),
            own: Tensor::new(zeros()),
            parameters: zeros(),
            slices,
        }
    }

    /// Takes these for the parameters. A family's tables share their mean.
    pub fn adopt(&mut self, parameters: &[Vector]) {
        for (family, shared) in FAMILIES.into_iter().zip(&mut self.shared) {
            shared.values.fill(Vector::ZERO);
            for (vector, index) in members(family) {
                shared.values[index].add_scaled(1.0 / family.tables as f32, &parameters[vector]);
            }
            for (vector, index) in members(family) {
                self.own.values[vector] = parameters[vector];
                self.own.values[vector].add_scaled(-1.0, &shared.values[index]);
            }
        }
    }

    /// One step on `batch`. Returns its sum of squared errors in win rate.
    pub fn step(&mut self, cpu: impl Cpu, batch: &[Sample], share: f32) -> f64 {
        let study = |(slice, samples): (&mut Slice, &[Sample])| {
            cpu.enter(
                #[inline(always)]
                || {
                    let mut squared_error = 0.0;
                    for sample in samples {
                        slice.pass.forward(&self.parameters, sample);
                        slice.pass.backward(&self.parameters, &mut slice.gradients, sample.label);
                        squared_error += f64::from(win_rate(slice.pass.bits) - sample.label).powi(2);
                    }
                    squared_error
                },
            )
        };
        let errors: Vec<f64> = self
            .slices
            .par_iter_mut()
            .zip(batch.par_chunks(batch.len().div_ceil(SLICES)))
            .map(study)
            .collect();
        cpu.enter(
            #[inline(always)]
            || self.descend(share),
        );
        errors.iter().sum()
    }

    #[inline(always)]
    fn descend(&mut self, share: f32) {
        let mut gradients = vec![Vector::ZERO; VECTORS];
        for slice in &mut self.slices {
            for (sum, gradient) in gradients.iter_mut().zip(&mut slice.gradients) {
                sum.add(&std::mem::take(gradient));
            }
        }
        let scaled = |step: Step| Step { rate: step.rate * share, ..step };
        self.own.descend(&gradients, scaled(OWN_STEP));
        for (family, shared) in FAMILIES.into_iter().zip(&mut self.shared) {
            let mut sums = vec![Vector::ZERO; family.length];
            for (vector, index) in members(family) {
                sums[index].add(&gradients[vector]);
            }
            shared.descend(&sums, scaled(SHARED_STEP));
        }
        fit::Learner::compose(self);
    }

    pub fn weights(&self) -> Weights {
        let round = |value: f32| (value * (1 << WEIGHT_BITS) as f32).round() as i16;
        Weights(self.parameters.iter().map(|vector| vector.0.map(round)).collect())
    }
}
