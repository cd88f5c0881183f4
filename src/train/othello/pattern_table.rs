//! The parameters behind the rows of one shape, or of the counts.
//!
//! A row is its own parameters plus a part for its first squares and one for the rest. The parts are shared
//! with similar patterns, so a rare pattern starts out like them. Where there are several stages, each adds
//! parameters of its own.

use std::ops::Range;

use super::model::{SampleGradient, round_row, unround_row};
use crate::base::Random;
use crate::othello::eval::mirror::halves_exchanged;
use crate::othello::eval::network::{Architecture, HALF, Network, Row, WIDTH, second_side};
use crate::othello::eval::patterns::Layout;
use crate::train::adam::{Step, Tensor, Vector};

pub struct PatternTable {
    architecture: Architecture,
    first_row: usize,
    /// The rows that have parameters, each with its twin.
    free_rows: Vec<(usize, Option<usize>)>,
    own: Tensor,
    parts: Tensor,
    low_parts: usize,
    /// Empty if there is only one stage.
    by_stage: Vec<Tensor>,
    /// For each stage and free row.
    rounded: Vec<Vec<Row>>,
}

/// The gradient of each row of a table, for each stage.
pub struct RowGradients {
    rows: Range<usize>,
    by_stage: Vec<Vec<Vector>>,
}

pub fn noise(random: &mut Random, reach: f32) -> Vector {
    Vector(std::array::from_fn(|_| random.within(reach)))
}

/// The nearest vector whose halves are equal.
#[inline(always)]
pub fn symmetrised(vector: Vector) -> Vector {
    let exchanged = halves_exchanged(vector.0);
    Vector(std::array::from_fn(|unit| (vector.0[unit] + exchanged[unit]) / 2.0))
}

impl RowGradients {
    pub fn new(rows: Range<usize>, architecture: Architecture) -> RowGradients {
        RowGradients { by_stage: vec![vec![Vector::ZERO; rows.len()]; architecture.stages], rows }
    }

    /// Sums what `samples` give these rows, which are those of `shapes`; past the last shape, of the counts.
    #[inline(always)]
    pub fn gather<'a>(
        &mut self,
        architecture: Architecture,
        shapes: Range<usize>,
        samples: impl Iterator<Item = &'a SampleGradient>,
    ) {
        self.by_stage.iter_mut().for_each(|gradients| gradients.fill(Vector::ZERO));
        let place = |row: u16| usize::from(row) - self.rows.start;
        for sample in samples {
            let gradients = &mut self.by_stage[architecture.stage(sample.inputs.head)];
            let Some(selected) = sample.inputs.patterns.rows().get(shapes.clone()) else {
                let mut total = Vector::ZERO;
                sample.sides.iter().for_each(|side| total.add(side));
                sample.inputs.counts.into_iter().for_each(|row| gradients[place(row)].add(&total));
                continue;
            };
            for (shape, rows) in shapes.clone().zip(selected) {
                for (side, &row) in rows.iter().enumerate() {
                    let mut gradient = sample.sides[side];
                    let other = &sample.sides[second_side(architecture.mirrored, shape, side)];
                    gradient.0[HALF..].copy_from_slice(&other.0[HALF..]);
                    gradients[place(row)].add(&gradient);
                }
            }
        }
    }

    #[inline(always)]
    fn of(&self, stage: usize, row: usize) -> Vector {
        self.by_stage[stage][row - self.rows.start]
    }
}

impl PatternTable {
    pub fn new(
        layout: &Layout,
        architecture: Architecture,
        rows: Range<usize>,
        random: &mut Random,
    ) -> PatternTable {
        // The patterns of four squares, or of three where a square may be blocked.
        let low_parts = if layout.radix == 3 { 81 } else { 64 };
        let parts = (0..low_parts + rows.len().div_ceil(low_parts)).map(|_| noise(random, 0.05)).collect();
        let free_rows = architecture.free_rows(layout).filter(|row| rows.contains(row));
        let free_rows: Vec<_> = free_rows.map(|row| (row, architecture.twin(row))).collect();
        let zeros = || Tensor::new(vec![Vector::ZERO; free_rows.len()]);
        let own_stages = if architecture.stages > 1 { architecture.stages } else { 0 };
        PatternTable {
            architecture,
            first_row: rows.start,
            own: zeros(),
            parts: Tensor::new(parts),
            low_parts,
            by_stage: (0..own_stages).map(|_| zeros()).collect(),
            rounded: vec![vec![Row([0; WIDTH]); free_rows.len()]; architecture.stages],
            free_rows,
        }
    }

    pub fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor> {
        [&mut self.own, &mut self.parts].into_iter().chain(&mut self.by_stage)
    }

    /// Takes the rows of `network`, which has the same architecture, for the parameters.
    pub fn adopt(&mut self, network: &Network) {
        self.parts.values.fill(Vector::ZERO);
        for (index, &(row, _)) in self.free_rows.iter().enumerate() {
            let mut mean = Vector::ZERO;
            for rows in &network.rows {
                mean.add_scaled(1.0 / network.rows.len() as f32, &unround_row(&rows[row]));
            }
            self.own.values[index] = mean;
            for (tensor, rows) in self.by_stage.iter_mut().zip(&network.rows) {
                tensor.values[index] = unround_row(&rows[row]);
                tensor.values[index].add_scaled(-1.0, &mean);
            }
        }
    }

    #[inline(always)]
    fn parts_of(&self, row: usize) -> [usize; 2] {
        let pattern = row - self.first_row;
        [pattern % self.low_parts, self.low_parts + pattern / self.low_parts]
    }

    /// Works out the rows from the parameters.
    #[inline(always)]
    pub fn compose(&mut self) {
        for (index, &(row, twin)) in self.free_rows.iter().enumerate() {
            let mut shared = self.own.values[index];
            for part in self.parts_of(row) {
                shared.add(&self.parts.values[part]);
            }
            for (stage, rounded) in self.rounded.iter_mut().enumerate() {
                let mut sum = shared;
                if let Some(tensor) = self.by_stage.get(stage) {
                    sum.add(&tensor.values[index]);
                }
                rounded[index] = round_row(&if twin == Some(row) { symmetrised(sum) } else { sum });
            }
        }
    }

    pub fn copy_to(&self, network: &mut Network) {
        for (stage, rounded) in self.rounded.iter().enumerate() {
            for (&(row, _), &values) in self.free_rows.iter().zip(rounded) {
                network.set_row(stage, row, values);
            }
        }
    }

    /// Takes a step against the gradients of its `own` rows and, among `all`, of their twins.
    #[inline(always)]
    pub fn descend(&mut self, own: &RowGradients, all: &[RowGradients], rate: f32) {
        let first_twin = self.free_rows.first().and_then(|&(_, twin)| twin);
        let twins = all.iter().find(|table| first_twin.is_some_and(|twin| table.rows.contains(&twin)));
        let step = Step { rate, decay: 0.03, floor: 0.01, limit: 2.0 };

        let mut totals = vec![Vector::ZERO; self.free_rows.len()];
        let mut gradients = totals.clone();
        for stage in 0..self.architecture.stages {
            for (index, &(row, twin)) in self.free_rows.iter().enumerate() {
                gradients[index] = own.of(stage, row);
                if let (Some(twins), Some(twin)) = (twins, twin) {
                    gradients[index].add(&Vector(halves_exchanged(twins.of(stage, twin).0)));
                }
                totals[index].add(&gradients[index]);
            }
            if let Some(tensor) = self.by_stage.get_mut(stage) {
                // A stage has less evidence, so it is held nearer to what all share.
                tensor.descend(&gradients, Step { rate: rate / 2.0, decay: 0.2, ..step });
            }
        }
        let mut parts = vec![Vector::ZERO; self.parts.values.len()];
        for (&(row, _), total) in self.free_rows.iter().zip(&totals) {
            for part in self.parts_of(row) {
                parts[part].add(total);
            }
        }
        self.own.descend(&totals, step);
        self.parts.descend(&parts, Step { rate: rate / 2.0, ..step });
    }
}
