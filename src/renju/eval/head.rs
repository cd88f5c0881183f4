//! The network's layers above the points, for one colour to move.
//!
//! The points' rows are always as Black sees them, so White's head has its weights turned to match.

use std::array;

use arrayvec::ArrayVec;

use super::dimensions::{Dimensions, LANES};
use super::filter::{Filter, TileSums, over_tiles};
use super::inputs::{self, KIND_OF_REGION, REGIONS};
use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Matrix, Row, activation};
use super::layout::{self, LARGEST_FACTOR, LARGEST_REGION, Layout, Part, RINGS, TOTAL_SCALE};
use super::links::Links;
use super::mixing::{Activations, ByShapes, Mixing};
use super::tiling::Tiling;
use super::uncertainty::{Predictor, Uncertainty};
use super::weights::{WEIGHT_BITS, Weights};
use crate::base::{Bits, Color};
use crate::renju::board::Board;
use crate::renju::rule::Rule;

/// A factor is stored so many bits larger than a weight. [`Row::scaled`] then also divides by `TOTAL_SCALE`.
const FACTOR_SHIFT: u32 = 16 - WEIGHT_BITS - TOTAL_SCALE.ilog2();

/// One block of the points' activations, summed over each region.
pub type RegionSums = [Row; REGIONS];
/// A layer's outputs. The policy's has up to two blocks more for mixing.
pub type Blocks = ArrayVec<Row, { Dimensions::MAX_BLOCKS + 2 }>;
/// The totals of the points, the regions, the tiles and the links.
type Totals = ArrayVec<Row, { 2 * Dimensions::MAX_BLOCKS + Dimensions::LARGEST.tiles + 1 }>;

struct Layer {
    /// For each block of outputs, a matrix for each block of inputs.
    matrices: Vec<Vec<Matrix>>,
    biases: Vec<Row>,
}

pub struct Head {
    /// By kind of region and then by block; empty if the network has no regions.
    region_gains: Vec<Row>,
    region_biases: Vec<Row>,
    tile_filters: Vec<Filter>,
    links: Option<Links>,
    hidden: Layer,
    /// By flag and then by block.
    flags: Vec<Row>,
    value: Vec<Row>,
    predictors: [Predictor; 2],
    /// Its last blocks are for the mixed activations, if there are any.
    policy: Layer,
    pub mixing: Option<Mixing>,
}

/// Takes one side's parameters out of the weights.
struct Reader<'a> {
    weights: &'a Weights,
    side: usize,
    mover: Color,
}

impl Reader<'_> {
    fn row(&self, part: Part, row: usize, block: usize) -> Row {
        Row(self.weights.vectors[part.row(self.side, row) + block])
    }

    fn rows(&self, part: Part) -> impl Iterator<Item = Row> {
        self.weights.vectors[part.table(self.side)].iter().map(|&vector| Row(vector))
    }

    /// Of a part that has a lane for each of a point's.
    fn turned_rows(&self, part: Part) -> impl Iterator<Item = Row> {
        self.rows(part).map(|row| row.seen_by(self.mover))
    }

    fn filters(&self, part: Part, products: usize) -> Vec<Filter> {
        let rows: Vec<Row> = self.turned_rows(part).collect();
        let filter = |&[own, sides, corners, bias]: &[Row; _]| Filter {
            factors: [own, sides, corners].map(as_factors),
            bias: as_bias(bias, products as i32),
        };
        rows.as_chunks().0.iter().map(filter).collect()
    }

    fn by_shapes(&self, part: Part, convert: impl Fn(Row) -> Row) -> ByShapes {
        ByShapes::new(|direction, shapes| {
            let rows = layout::rows_for_shapes(
                direction,
                [self.mover, !self.mover].map(|color| shapes[color.index()]),
            );
            let [own, enemy] = rows.map(|row| self.row(part, row.into(), 0));
            convert(own.saturating_plus(&enemy).seen_by(self.mover))
        })
    }

    fn mixing(&self, layout: &Layout) -> Option<Mixing> {
        let filter = self.filters(layout.mixing_weights, layout.mixing_products()).pop()?;
        Some(Mixing {
            filter,
            rays: layout.dimensions.rays.then(|| self.by_shapes(layout.ray_weights, as_factors)),
        })
    }

    fn links(&self, layout: &Layout) -> Option<Links> {
        Some(Links {
            own_factors: as_factors(self.turned_rows(layout.link_gains).next()?),
            ray_factors: self.by_shapes(layout.link_ray_weights, as_factors),
            kinds: self.by_shapes(layout.link_kinds, |row| as_bias(row, 0)),
        })
    }

    fn hidden_layer(&self, layout: &Layout) -> Layer {
        let lanes = Row(array::from_fn(|lane| lane as i16)).seen_by(self.mover).0.map(|lane| lane as usize);
        let mut matrices = Vec::new();
        for output in 0..layout.hidden_columns.blocks {
            let mut by_input = Vec::new();
            for part in layout.hidden_parts() {
                for first in (0..part.rows).step_by(LANES) {
                    by_input.push(Matrix::from_columns(|lane| self.row(part, first + lanes[lane], output)));
                }
            }
            matrices.push(by_input);
        }
        Layer { matrices, biases: self.rows(layout.hidden_bias).collect() }
    }

    fn policy_layer(&self, layout: &Layout) -> Layer {
        let mut matrices = Vec::new();
        for part in [layout.policy_columns, layout.mixing_columns].into_iter().filter(|part| part.rows > 0) {
            for output in 0..part.blocks {
                let matrix = |first| {
                    Matrix::from_columns(|lane| self.row(part, first + lane, output).seen_by(self.mover))
                };
                matrices.push((0..part.rows).step_by(LANES).map(matrix).collect());
            }
        }
        let biases = self.turned_rows(layout.policy_bias).chain(self.turned_rows(layout.mixing_bias));
        Layer { matrices, biases: biases.collect() }
    }
}

fn as_factors(row: Row) -> Row {
    let largest = (LARGEST_FACTOR * (1 << WEIGHT_BITS) as f32) as i16;
    Row(row.0.map(|weight| weight.clamp(-largest, largest) << FACTOR_SHIFT))
}

/// Rounds weights to the unit of activations.
pub fn as_activations(weights: [i32; LANES]) -> Row {
    const SHIFT: u32 = WEIGHT_BITS - ACTIVATION_BITS;
    Row(weights.map(|weight| ((weight + (1 << (SHIFT - 1))) >> SHIFT) as i16))
}

/// For a sum of so many `products` from [`Row::scaled`]. They round down, so the bias gives back half a unit for each.
fn as_bias(row: Row, products: i32) -> Row {
    let half_unit = 1 << (WEIGHT_BITS - ACTIVATION_BITS - 1);
    as_activations(row.0.map(|weight| i32::from(weight) + products * half_unit))
}

impl Layer {
    /// One block of outputs, none below `least`.
    #[inline(always)]
    fn output(&self, kernel: impl Kernel, block: usize, inputs: &[Row], bias: &Row, least: i16) -> Row {
        let mut sums = [0; LANES];
        for (sum, bias) in sums.iter_mut().zip(bias.0) {
            *sum = i32::from(bias) << ACTIVATION_BITS;
        }
        for (matrix, input) in self.matrices[block].iter().zip(inputs) {
            sums = kernel.multiply_add(sums, matrix, input);
        }
        let mut output = Row::ZERO;
        for (output, sum) in output.0.iter_mut().zip(sums) {
            *output = (sum >> WEIGHT_BITS).max(least.into()).min(i16::MAX.into()) as i16;
        }
        output
    }
}

impl Head {
    pub fn new(weights: &Weights, layout: &Layout, rule: Rule, mover: Color) -> Head {
        let reader = Reader { weights, side: layout::side(rule, mover), mover };
        Head {
            region_gains: reader.turned_rows(layout.region_gains).map(as_factors).collect(),
            region_biases: reader.turned_rows(layout.region_biases).map(|bias| as_bias(bias, 1)).collect(),
            tile_filters: reader.filters(layout.tile_filters, RINGS),
            links: reader.links(layout),
            hidden: reader.hidden_layer(layout),
            flags: reader.rows(layout.flag_rows).collect(),
            value: reader.rows(layout.value_weights).collect(),
            predictors: weights.predictors[reader.side].clone(),
            policy: reader.policy_layer(layout),
            mixing: reader.mixing(layout),
        }
    }

    /// Fills `hidden` from each block's sums, the tiles', the first block's activations and the board's threats.
    #[inline(always)]
    pub fn find_hidden(
        &self,
        kernel: impl Kernel,
        sums: &[RegionSums],
        (tiles, tiling): (&TileSums, Tiling),
        (activations, board): (&Activations, &Board),
        hidden: &mut Blocks,
    ) {
        let mut inputs = Totals::new();
        for regions in sums {
            inputs.push(whole_board(regions));
        }
        if !self.region_gains.is_empty() {
            for (block, regions) in sums.iter().enumerate() {
                let mut pooled = Row::ZERO;
                for (sum, kind) in regions.iter().zip(KIND_OF_REGION) {
                    let place = kind * sums.len() + block;
                    let region = sum.scaled(&self.region_gains[place]).plus(&self.region_biases[place]);
                    pooled = pooled.plus(&region.clamped(activation(LARGEST_REGION)));
                }
                inputs.push(pooled);
            }
        }
        for pair in self.tile_filters.chunks(2) {
            let [first, second] = over_tiles([&pair[0], &pair[pair.len() - 1]], tiles, tiling);
            inputs.push(first);
            if pair.len() == 2 {
                inputs.push(second);
            }
        }
        if let Some(links) = &self.links {
            inputs.push(links.total(kernel, activations, board));
        }

        let flags = inputs::flags(board);
        for (block, &bias) in self.hidden.biases.iter().enumerate() {
            let mut bias = bias;
            for flag in Bits(flags) {
                bias = bias.plus(&self.flags[flag as usize * self.hidden.biases.len() + block]);
            }
            hidden.push(self.hidden.output(kernel, block, &inputs, &bias, 0));
        }
    }

    /// The logarithm of the mover's odds, in the unit of an activation times a weight.
    #[inline(always)]
    pub fn value(&self, kernel: impl Kernel, hidden: &[Row]) -> i32 {
        kernel.dot(hidden, &self.value)
    }

    #[inline(always)]
    pub fn uncertainty(&self, kernel: impl Kernel, hidden: &[Row]) -> Uncertainty {
        let [upside, downside] = &self.predictors;
        Uncertainty { upside: upside.percent(kernel, hidden), downside: downside.percent(kernel, hidden) }
    }

    /// Fills `weights` with what each of a point's activations adds to its policy in this position.
    #[inline(always)]
    pub fn find_policy_weights(&self, kernel: impl Kernel, hidden: &[Row], weights: &mut Blocks) {
        for (block, bias) in self.policy.biases.iter().enumerate() {
            weights.push(self.policy.output(kernel, block, hidden, bias, i16::MIN));
        }
    }
}

#[inline(always)]
fn whole_board(regions: &RegionSums) -> Row {
    let mut totals = [0; LANES];
    for region in regions {
        for (total, sum) in totals.iter_mut().zip(region.0) {
            // The largest region can just pass the range of an `i16`.
            *total += u32::from(sum.cast_unsigned());
        }
    }
    let mut row = Row::ZERO;
    for (lane, total) in row.0.iter_mut().zip(totals) {
        *lane = (total >> TOTAL_SCALE.ilog2()) as i16;
    }
    row
}
