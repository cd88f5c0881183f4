//! Fitting the network to samples, a batch at a time.
//!
//! A batch has two parallel passes: over fixed slices of its samples, and then over the tables of rows.
//! No two threads add to one number, so the result does not depend on their count.

use std::array;
use std::ops::Range;

use flate2::Compression;
use rayon::prelude::*;

use super::model::{
    FloatHead, SampleGradient, round_head, round_row, sample_gradient, unround_head, unround_row,
};
use super::sample_board::SampleBoard;
use super::samples::Sample;
use crate::base::{Archive, Random};
use crate::othello::eval::network::{Network, Row};
use crate::othello::eval::patterns::{HEADS, Layout};
use crate::othello::eval::shapes::SHAPES;
use crate::othello::{DISC, Kernel};
use crate::train::adam::{Step, Tensor, Vector};
use crate::train::fit;

const SLICE: usize = 1024;

/// The rows of one shape, or of the counts.
///
/// A row is its own parameters plus a part for its first squares and one for the rest. The parts are shared
/// with similar patterns, so a rare pattern starts out like them.
struct PatternTable {
    first_row: usize,
    own: Tensor,
    parts: Tensor,
    low_parts: usize,
    gradients: Vec<Vector>,
}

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
    /// One that all stages of the game share, then what each adds to it.
    heads: Tensor,
    slices: Vec<Slice>,
}

fn noise(random: &mut Random, reach: f32) -> Vector {
    Vector(array::from_fn(|_| random.within(reach)))
}

impl PatternTable {
    fn new(layout: &Layout, rows: Range<usize>, random: &mut Random) -> PatternTable {
        let (first_row, rows) = (rows.start, rows.len());
        // The patterns of four squares, or of three where a square may be blocked.
        let low_parts = if layout.radix == 3 { 81 } else { 64 };
        let parts = (0..low_parts + rows.div_ceil(low_parts)).map(|_| noise(random, 0.05)).collect();
        PatternTable {
            first_row,
            low_parts,
            own: Tensor::new(vec![Vector::ZERO; rows]),
            parts: Tensor::new(parts),
            gradients: vec![Vector::ZERO; rows],
        }
    }

    #[inline(always)]
    fn compose(&self, rows: &mut [Row]) {
        for (index, row) in rows.iter_mut().enumerate() {
            let mut sum = self.own.values[index];
            sum.add(&self.parts.values[index % self.low_parts]);
            sum.add(&self.parts.values[self.low_parts + index / self.low_parts]);
            *row = round_row(&sum);
        }
    }

    #[inline(always)]
    fn gather(&mut self, shapes: Range<usize>, sample_gradients: &[SampleGradient]) {
        let place = |row: u16| usize::from(row) - self.first_row;
        for sample in sample_gradients {
            if let Some(shapes) = sample.inputs.patterns.rows().get(shapes.clone()) {
                for rows in shapes {
                    for (&row, gradient) in rows.iter().zip(&sample.sides) {
                        self.gradients[place(row)].add(gradient);
                    }
                }
                continue;
            }
            let mut total = Vector::ZERO;
            for side in &sample.sides {
                total.add(side);
            }
            for row in sample.inputs.counts {
                self.gradients[place(row)].add(&total);
            }
        }
    }

    #[inline(always)]
    fn descend(&mut self, rate: f32) {
        let mut parts = vec![Vector::ZERO; self.parts.values.len()];
        for (index, gradient) in self.gradients.iter().enumerate() {
            parts[index % self.low_parts].add(gradient);
            parts[self.low_parts + index / self.low_parts].add(gradient);
        }
        let step = Step { rate, decay: 0.03, floor: 0.01, limit: 2.0 };
        self.own.descend(&self.gradients, step);
        self.parts.descend(&parts, Step { rate: rate / 2.0, ..step });
        self.gradients.fill(Vector::ZERO);
    }
}

impl fit::Learner for Learner {
    const CHECKPOINT: Archive = Archive {
        kind: "othello-checkpoint",
        version: 1,
        longest: size_of::<Vector>() << 18,
        compression: Compression::none(),
    };
    const BATCH: usize = 16384;

    fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor> {
        self.tables.iter_mut().flat_map(|table| [&mut table.own, &mut table.parts]).chain([&mut self.heads])
    }

    fn compose(&mut self) {
        for (table, rows) in self.tables.iter().zip(split_by_table(self.layout, &mut self.network)) {
            table.compose(rows);
        }
        *self.network.heads = array::from_fn(|stage| round_head(&self.head(stage)));
    }
}

impl Learner {
    pub fn new(layout: &'static Layout, random: &mut Random) -> Learner {
        let ends = layout.first_rows()[1..].iter().copied().chain([layout.rows()]);
        let mut tables = Vec::new();
        for (&first, end) in layout.first_rows().iter().zip(ends) {
            tables.push(PatternTable::new(layout, first..end, random));
        }
        let mut heads = vec![[Vector::ZERO; 3]; 1 + HEADS].into_flattened();
        heads[..2].fill_with(|| noise(random, 0.2));
        Learner { network: Network::zeroed(), layout, tables, heads: Tensor::new(heads), slices: Vec::new() }
    }

    /// Takes this network's weights for the parameters, with nothing shared yet.
    pub fn adopt(&mut self, network: &Network) {
        for table in &mut self.tables {
            table.parts.values.fill(Vector::ZERO);
            for (value, row) in table.own.values.iter_mut().zip(&network.rows[table.first_row..]) {
                *value = unround_row(row);
            }
        }
        let (heads, _) = self.heads.values.as_chunks_mut::<3>();
        heads[0] = [Vector::ZERO; 3];
        for (value, head) in heads[1..].iter_mut().zip(network.heads.iter()) {
            *value = unround_head(head);
        }
    }

    fn head(&self, stage: usize) -> FloatHead {
        let (heads, _) = self.heads.values.as_chunks::<3>();
        let mut head = heads[0];
        head.iter_mut().zip(&heads[1 + stage]).for_each(|(common, own)| common.add(own));
        head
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
                head_gradients[index % 3].add(gradient);
                head_gradients[3 + index].add(gradient);
            }
        }
        self.heads.descend(&head_gradients, Step { rate: rate / 10.0, decay: 0.1, floor: 1e-3, limit: 4.0 });
        *self.network.heads = array::from_fn(|stage| round_head(&self.head(stage)));

        let sharing = SHAPES / self.layout.tables;
        let tables = self.tables.par_iter_mut().zip(split_by_table(self.layout, &mut self.network));
        tables.enumerate().with_max_len(1).for_each(|(index, (table, rows))| {
            kernel.enter(
                #[inline(always)]
                || {
                    for slice in &self.slices {
                        table.gather(index * sharing..(index + 1) * sharing, &slice.sample_gradients);
                    }
                    table.descend(rate);
                    table.compose(rows);
                },
            );
        });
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
                            sample_gradient(&self.network.rows, head, inputs, f32::from(score) / DISC as f32);
                        slice.squared_error += f64::from(sample.error * sample.error);
                        slice.sample_gradients.push(sample);
                    }
                },
            );
        });
    }
}

fn split_by_table<'a>(layout: &Layout, network: &'a mut Network) -> Vec<&'a mut [Row]> {
    let mut rows = &mut network.rows[..layout.rows()];
    let mut tables: Vec<_> =
        layout.first_rows().iter().rev().filter_map(|&first| rows.split_off_mut(first..)).collect();
    tables.reverse();
    tables
}
