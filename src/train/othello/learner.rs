//! Fitting the network to samples, a batch at a time.
//!
//! A batch has parallel passes over fixed slices of its samples, and then over the tables of rows.
//! No two threads add to one number, so the result does not depend on their count.

use std::array;

use flate2::Compression;
use rayon::prelude::*;

use super::model::{FloatHead, SampleGradient, round_head, sample_gradient, unround_head};
use super::pattern_table::{PatternTable, RowGradients, noise, symmetrised};
use super::sample_board::SampleBoard;
use super::samples::Sample;
use crate::base::{Archive, Random};
use crate::othello::eval::network::{Architecture, Network};
use crate::othello::eval::patterns::{HEADS, Layout};
use crate::othello::eval::shapes::SHAPES;
use crate::othello::{DISC, Kernel};
use crate::train::adam::{Step, Tensor, Vector};
use crate::train::fit;

const SLICE: usize = 1024;

/// What the first pass leaves of a slice for the second.
struct Slice {
    sample_gradients: Vec<SampleGradient>,
    head_gradients: Vec<FloatHead>,
    squared_error: f64,
}

pub struct Learner {
    /// The parameters below, rounded.
    pub network: Network,
    layout: &'static Layout,
    tables: Vec<PatternTable>,
    row_gradients: Vec<RowGradients>,
    /// One that all share, then what each number of empty squares adds to it.
    heads: Tensor,
    slices: Vec<Slice>,
}

impl fit::Learner for Learner {
    const CHECKPOINT: Archive = Archive {
        kind: "othello-checkpoint",
        version: 1,
        longest: size_of::<Vector>() << 20,
        compression: Compression::none(),
    };
    const BATCH: usize = 16384;

    fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor> {
        self.tables.iter_mut().flat_map(PatternTable::tensors).chain([&mut self.heads])
    }

    fn compose(&mut self) {
        self.tables.iter_mut().for_each(PatternTable::compose);
        self.update_network();
    }
}

impl Learner {
    pub fn new(layout: &'static Layout, architecture: Architecture, random: &mut Random) -> Learner {
        let ends = layout.first_rows()[1..].iter().copied().chain([layout.rows()]);
        let (mut tables, mut row_gradients) = (Vec::new(), Vec::new());
        for (&first, end) in layout.first_rows().iter().zip(ends) {
            tables.push(PatternTable::new(layout, architecture, first..end, random));
            row_gradients.push(RowGradients::new(first..end, architecture));
        }
        let mut heads = vec![[Vector::ZERO; 3]; 1 + HEADS].into_flattened();
        heads[..2].fill_with(|| noise(random, 0.2));
        let network = Network::zeroed(architecture);
        Learner { network, layout, tables, row_gradients, heads: Tensor::new(heads), slices: Vec::new() }
    }

    /// With the weights of a network of the same architecture for its parameters.
    pub fn adopting(mut self, network: &Network) -> Learner {
        self.tables.iter_mut().for_each(|table| table.adopt(network));
        let (heads, _) = self.heads.values.as_chunks_mut::<3>();
        heads[0] = [Vector::ZERO; 3];
        for (value, head) in heads[1..].iter_mut().zip(network.heads.iter()) {
            *value = unround_head(head);
        }
        self
    }

    fn head(&self, stage: usize) -> FloatHead {
        let (heads, _) = self.heads.values.as_chunks::<3>();
        let mut head = heads[0];
        head.iter_mut().zip(&heads[1 + stage]).for_each(|(common, own)| common.add(own));
        if self.network.architecture.mirrored {
            head = [symmetrised(head[0]), symmetrised(head[1]), head[2]];
        }
        head
    }

    fn update_network(&mut self) {
        self.tables.iter().for_each(|table| table.copy_to(&mut self.network));
        *self.network.heads = array::from_fn(|stage| round_head(&self.head(stage)));
    }

    /// One step on `batch`. Returns its sum of squared errors in discs.
    pub fn step<B: SampleBoard>(
        &mut self,
        kernel: impl Kernel,
        batch: &[Sample<B>],
        rate: f32,
        epoch: u32,
    ) -> f64 {
        self.backpropagate(kernel, batch, epoch);

        let mut head_gradients = vec![Vector::ZERO; self.heads.values.len()];
        for slice in &self.slices {
            for (index, gradient) in slice.head_gradients.as_flattened().iter().enumerate() {
                let is_tied = self.network.architecture.mirrored && index % 3 < 2;
                let gradient = if is_tied { symmetrised(*gradient) } else { *gradient };
                head_gradients[index % 3].add(&gradient);
                head_gradients[3 + index].add(&gradient);
            }
        }
        self.heads.descend(&head_gradients, Step { rate: rate / 10.0, decay: 0.1, floor: 1e-3, limit: 4.0 });

        let (architecture, sharing) = (self.network.architecture, SHAPES / self.layout.tables);
        self.row_gradients.par_iter_mut().enumerate().with_max_len(1).for_each(|(index, gradients)| {
            let samples = self.slices.iter().flat_map(|slice| &slice.sample_gradients);
            kernel.enter(
                #[inline(always)]
                || gradients.gather(architecture, index * sharing..(index + 1) * sharing, samples),
            );
        });
        self.tables.par_iter_mut().zip(&self.row_gradients).with_max_len(1).for_each(|(table, own)| {
            kernel.enter(
                #[inline(always)]
                || {
                    table.descend(own, &self.row_gradients, rate);
                    table.compose();
                },
            );
        });
        self.update_network();
        self.slices.iter().map(|slice| slice.squared_error).sum()
    }

    fn backpropagate<B: SampleBoard>(&mut self, kernel: impl Kernel, batch: &[Sample<B>], epoch: u32) {
        let heads: Vec<FloatHead> = (0..HEADS).map(|stage| self.head(stage)).collect();
        self.slices.resize_with(batch.len().div_ceil(SLICE), || Slice {
            sample_gradients: Vec::new(),
            head_gradients: vec![[Vector::ZERO; 3]; HEADS],
            squared_error: 0.0,
        });
        self.slices.par_iter_mut().zip(batch.par_chunks(SLICE)).for_each(|(slice, samples)| {
            kernel.enter(
                #[inline(always)]
                || {
                    slice.sample_gradients.clear();
                    slice.head_gradients.fill([Vector::ZERO; 3]);
                    slice.squared_error = 0.0;
                    for &Sample { board, score } in samples {
                        let inputs = board.inputs(kernel, epoch);
                        let head = (&heads[inputs.head], &mut slice.head_gradients[inputs.head]);
                        let sample =
                            sample_gradient(&self.network, head, inputs, f32::from(score) / DISC as f32);
                        slice.squared_error += f64::from(sample.error * sample.error);
                        slice.sample_gradients.push(sample);
                    }
                },
            );
        });
    }
}
