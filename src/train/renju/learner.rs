//! Fitting the network to samples, a batch at a time.

use flate2::Compression;
use rayon::prelude::*;

use super::dense::{Dense, dense_layers};
use super::games::Sample;
use super::gradient::Gradient;
use super::math::win_rate;
use super::model::Pass;
use crate::base::Archive;
use crate::cpu::Cpu;
use crate::renju::eval::layout::{Layout, TableGroup};
use crate::renju::eval::{ACTIVATION_BITS, WEIGHT_BITS, Weights};
use crate::train::adam::{Step, Tensor, Vector};
use crate::train::fit;

const SHARED_STEP: Step = Step { rate: 0.006, decay: 0.01, floor: 0.1, limit: 6.0 };
/// What a table adds to its group's is held closer to nothing.
const OWN_STEP: Step = Step { rate: 0.0005, decay: 0.1, floor: 0.1, limit: 2.0 };
const ROW_UNITS: f32 = (1 << ACTIVATION_BITS) as f32;
/// With fewer samples, a thread would spend more on handing in its gradients than on finding them.
const FEWEST_SAMPLES: usize = 16;
/// The gradients are added up in runs of so many vectors.
const RUN: usize = 256;

/// One thread's share of a batch.
struct Slice {
    pass: Pass,
    gradients: Vec<Gradient>,
}

pub struct Learner {
    layout: Layout,
    /// For each group, the table that its members share.
    shared: Vec<Tensor>,
    own: Tensor,
    /// The sums of those.
    parameters: Vec<Vector>,
    dense: Vec<Dense>,
    slices: Vec<Slice>,
}

/// Each of a group's vectors, with its place in its table.
fn members(group: TableGroup) -> impl Iterator<Item = (usize, usize)> {
    (0..group.tables).flat_map(move |table| {
        (0..group.length).map(move |index| (group.first + table * group.length + index, index))
    })
}

impl fit::Learner for Learner {
    const CHECKPOINT: Archive = Archive {
        kind: "renju-checkpoint",
        version: 1,
        longest: 6 * Weights::MAX_VECTORS * size_of::<Vector>(),
        compression: Compression::none(),
    };
    const BATCH: usize = 1024;

    fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor> {
        self.shared.iter_mut().chain([&mut self.own])
    }

    /// SOAP soon finds its axes again, so a checkpoint need not hold them.
    fn begin_epoch(&mut self) {
        self.dense = dense_layers(&self.layout);
    }

    #[inline(always)]
    fn compose(&mut self) {
        for (group, shared) in self.layout.groups.into_iter().zip(&self.shared) {
            for (vector, index) in members(group) {
                self.parameters[vector] = self.own.values[vector];
                self.parameters[vector].add(&shared.values[index]);
            }
        }
        // The search keeps these rows in coarser units, and a row's error recurs at every point that reads it.
        for row in &mut self.parameters[..self.layout.line_vectors()] {
            for lane in &mut row.0 {
                *lane = (*lane * ROW_UNITS).round_ties_even() / ROW_UNITS;
            }
        }
    }
}

impl Learner {
    /// The tables of a group begin by sharing their mean.
    pub fn new(layout: Layout, parameters: Vec<Vector>) -> Learner {
        let mut own = parameters.clone();
        let mut shared = Vec::new();
        for group in layout.groups {
            let mut means = vec![Vector::ZERO; group.length];
            for (vector, index) in members(group) {
                means[index].add_scaled(1.0 / group.tables as f32, &parameters[vector]);
            }
            for (vector, index) in members(group) {
                own[vector].add_scaled(-1.0, &means[index]);
            }
            shared.push(Tensor::new(means));
        }
        let threads = rayon::current_num_threads().min(<Learner as fit::Learner>::BATCH / FEWEST_SAMPLES);
        let slice = |_| Slice {
            pass: Pass::new(layout.clone()),
            gradients: vec![Gradient::default(); layout.vectors],
        };
        Learner {
            slices: (0..threads).map(slice).collect(),
            dense: dense_layers(&layout),
            layout,
            shared,
            own: Tensor::new(own),
            parameters,
        }
    }

    /// One step on `batch`, at a `share` of the peak rate. Returns its sum of squared errors in win rate.
    pub fn step(&mut self, cpu: impl Cpu, batch: &[Sample], share: f32) -> f64 {
        let samples = batch.par_chunks(batch.len().div_ceil(self.slices.len()));
        let errors = self.slices.par_iter_mut().zip(samples).map(|(slice, samples)| {
            cpu.enter(
                #[inline(always)]
                || slice.study(&self.parameters, samples),
            )
        });
        let squared_error = errors.sum();
        let gradients = self.total_gradients(cpu, batch.len());
        cpu.enter(
            #[inline(always)]
            || self.descend(&gradients, share),
        );
        squared_error
    }

    fn total_gradients(&self, cpu: impl Cpu, samples: usize) -> Vec<Vector> {
        let used = &self.slices[..samples.div_ceil(samples.div_ceil(self.slices.len()))];
        let mut totals = vec![Vector::ZERO; self.layout.vectors];
        totals.par_chunks_mut(RUN).enumerate().for_each(|(run, totals)| {
            cpu.enter(
                #[inline(always)]
                || {
                    for (vector, total) in (run * RUN..).zip(totals) {
                        let mut sum = Gradient::default();
                        for slice in used {
                            sum.add(&slice.gradients[vector]);
                        }
                        *total = sum.to_vector();
                    }
                },
            );
        });
        totals
    }

    #[inline(always)]
    fn descend(&mut self, gradients: &[Vector], share: f32) {
        let scaled = |step: Step| Step { rate: step.rate * share, ..step };
        self.own.descend(gradients, scaled(OWN_STEP));
        for (number, (group, shared)) in self.layout.groups.into_iter().zip(&mut self.shared).enumerate() {
            let mut sums = vec![Vector::ZERO; group.length];
            for (vector, index) in members(group) {
                sums[index].add(&gradients[vector]);
            }
            if number == Layout::HEADS {
                for dense in &mut self.dense {
                    dense.descend(&mut shared.values, &mut sums, scaled(SHARED_STEP));
                }
            }
            shared.descend(&sums, scaled(SHARED_STEP));
        }
        fit::Learner::compose(self);
    }

    pub fn weights(&self) -> Weights {
        let round = |value: f32| (value * (1 << WEIGHT_BITS) as f32).round() as i16;
        let vectors = self.parameters.iter().map(|vector| vector.0.map(round)).collect();
        Weights { vectors, ..Weights::zeroed(self.layout.dimensions) }
    }
}

impl Slice {
    /// Finds the gradients of `samples`, and returns their sum of squared errors.
    #[inline(always)]
    fn study(&mut self, parameters: &[Vector], samples: &[Sample]) -> f64 {
        self.gradients.fill(Gradient::default());
        let mut squared_error = 0.0;
        for sample in samples {
            self.pass.forward(parameters, sample);
            self.pass.backward(parameters, &mut self.gradients, sample.label);
            squared_error += f64::from(win_rate(self.pass.bits) - sample.label).powi(2);
        }
        squared_error
    }
}
