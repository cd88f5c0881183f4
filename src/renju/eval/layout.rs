//! Where each of the network's parameters is in one list of vectors, for the weights file and the trainer.
//!
//! 1. At each empty point, each colour's view of each of the four lines selects a row. Half of each block of
//!    a row says what the line means to its owner, and half what it means to the enemy.
//! 2. A point's eight rows are summed and rectified, and the points are summed over the board. With `codes`,
//!    each colour's four shapes together select one more row, which says what they are worth when they cross.
//! 3. With `regions`, each region's own sum is scaled and rectified again, so that strong points count for
//!    more when they are near each other.
//! 4. With `tiles`, the sums over small tiles are blended with their neighbours', rectified, squared and summed.
//!    That sees nearness too, more finely and across the regions' borders.
//! 5. With `links`, each point that makes a three or a four sums the points along its lines, weighted by the shapes
//!    there. That support is multiplied by other lanes of the point itself, and the products are summed.
//! 6. Those totals and the threats on the board feed a hidden layer, which gives the value.
//! 7. The hidden layer also gives weights for a point's rectified sum and, with `mixing`, for a rectified
//!    blend of it and its neighbours'. With `rays` the blend also has the points along each line, weighted by
//!    the shapes there: what a move would go on to threaten, or would spoil. With `links` its product with
//!    the point's own lanes is weighted too. With tables over the point's shapes and its distance from the last
//!    moves, they give the policy.
//!
//! Nearness pays where size does not. On 1.1 million positions, twice the width lowered the held-out error by
//! 0.1%, and one filter over tiles by 1.3%. Filters over single points gave 2.1%, but cost four times as much.
//! Links gave 2.6% beside the tiles, on 1.5 million. Taking them at every point, or twice over, adds little.
//!
//! All eight symmetries give one answer, and one network serves every size. Values and policies are
//! logarithms to base 2.

use super::dimensions::{Dimensions, LANES};
use super::inputs::{FLAGS, NEARNESS_PLACES, REGION_KINDS};
use super::view::{VIEWS, View};
use crate::base::Color;
use crate::renju::cell::Direction;
use crate::renju::pattern::{Patterns, Segment, Shape};
use crate::renju::point::CODES;
use crate::renju::rule::Rule;

/// A point's sum must pass this to count, so that the empty parts of a board add nothing.
pub const THRESHOLD: f32 = 0.25;
pub const LARGEST_ACTIVATION: f32 = 4.0;
pub const LARGEST_REGION: f32 = 16.0;
pub const LARGEST_BLEND: f32 = 16.0;
/// A tile's sum is divided by this, and the square of its blend by that.
pub const TILE_SCALE: f32 = 4.0;
pub const SQUARE_SCALE: f32 = 8.0;
/// A link is divided by this. It keeps so many more bits than an activation until all are summed.
pub const LINK_SCALE: f32 = 8.0;
pub const LINK_SPARE_BITS: u32 = 2;
/// The board's total, and each region's, is divided by this.
pub const TOTAL_SCALE: i32 = 8;
/// No gain or filter weight has an effect beyond this.
pub const LARGEST_FACTOR: f32 = 3.99;

/// A rule set as one colour has it: Renju is two.
pub const SIDES: usize = Rule::ALL.len() + 1;
const SHAPES: usize = 16;
/// The rows of a table for the shapes along a line; see [`rows_for_shapes`].
const SHAPE_ROWS: usize = 4 * SHAPES;
/// The codes before this have no shape that takes two stones. They have no row, so that empty parts of a board add nothing.
const FIRST_CODE: usize = 15;
/// A place, its sides and its corners.
pub const RINGS: usize = 3;
/// The rows of a filter: a weight for each ring, and a bias.
pub const FILTER_ROWS: usize = RINGS + 1;

/// Tables of one shape, which the trainer fits as one that they share plus what each adds to it.
#[derive(Clone, Copy)]
pub struct TableGroup {
    pub first: usize,
    pub tables: usize,
    pub length: usize,
}

/// A matrix that each table of a group has. A layer that the network lacks has no rows.
#[derive(Clone, Copy)]
pub struct Part {
    first: usize,
    table_length: usize,
    pub tables: usize,
    pub rows: usize,
    pub blocks: usize,
}

impl Part {
    /// The first of a row's vectors.
    #[inline(always)]
    pub const fn row(self, table: usize, row: usize) -> usize {
        self.first + table * self.table_length + row * self.blocks
    }

    /// The vectors of one table, row by row.
    #[inline(always)]
    pub const fn table(self, table: usize) -> std::ops::Range<usize> {
        self.row(table, 0)..self.row(table, self.rows)
    }
}

/// Lays out `tables` tables from vector `first` on, each with parts of these rows and blocks.
fn group<const N: usize>(
    first: usize,
    tables: usize,
    shapes: [(usize, usize); N],
) -> (TableGroup, [Part; N]) {
    let length = shapes.iter().map(|(rows, blocks)| rows * blocks).sum();
    let mut next = first;
    let parts = shapes.map(|(rows, blocks)| {
        let part = Part { first: next, table_length: length, tables, rows, blocks };
        next += rows * blocks;
        part
    });
    (TableGroup { first, tables, length }, parts)
}

impl TableGroup {
    fn end(self) -> usize {
        self.first + self.tables * self.length
    }
}

/// The parts are in the order of the file.
#[derive(Clone)]
pub struct Layout {
    pub dimensions: Dimensions,
    pub groups: [TableGroup; 7],
    pub vectors: usize,

    /// A table for straight lines and one for diagonals.
    pub view_rows: Part,
    /// Likewise for each side.
    pub shape_rows: Part,
    /// A table for a colour without fouls, and one for a colour with them.
    pub code_rows: Part,

    // Each side has a head of its own, for when it is to move. A layer has a row for each of its inputs.
    pub hidden_columns: Part,
    pub hidden_bias: Part,
    pub flag_rows: Part,
    pub policy_columns: Part,
    pub policy_bias: Part,
    pub value_weights: Part,
    pub region_columns: Part,
    pub region_gains: Part,
    pub region_biases: Part,
    pub mixing_weights: Part,
    pub mixing_columns: Part,
    pub mixing_bias: Part,
    pub tile_filters: Part,
    pub tile_columns: Part,
    pub ray_weights: Part,
    pub link_gains: Part,
    pub link_ray_weights: Part,
    pub link_kinds: Part,
    pub link_columns: Part,

    // Single numbers for the policy. The codes have a table for each way that fouls may apply.
    pub own_codes: Part,
    pub enemy_codes: Part,
    pub nearness: Part,
}

impl Layout {
    /// Which of the `groups` has the heads.
    pub const HEADS: usize = 3;

    pub fn new(dimensions: Dimensions) -> Layout {
        let Dimensions { width, hidden, tiles, .. } = dimensions;
        let (blocks, hidden_blocks) = (dimensions.blocks(), dimensions.hidden_blocks());
        let (regions, mixing) = (usize::from(dimensions.regions), usize::from(dimensions.mixing));
        let links = usize::from(dimensions.links);

        let (views, [view_rows]) = group(0, 2, [(VIEWS, blocks)]);
        let (shapes, [shape_rows]) = group(views.end(), 2 * SIDES, [(SHAPES, blocks)]);
        let (codes, [code_rows]) = group(shapes.end(), 2, [(usize::from(dimensions.codes) * CODES, blocks)]);
        let head_shapes = [
            (width, hidden_blocks),
            (1, hidden_blocks),
            (FLAGS, hidden_blocks),
            (hidden, blocks),
            (1, blocks),
            (1, hidden_blocks),
            (regions * width, hidden_blocks),
            (regions * REGION_KINDS, blocks),
            (regions * REGION_KINDS, blocks),
            (mixing * FILTER_ROWS, 1),
            (mixing * hidden, 1 + links),
            (mixing, 1 + links),
            (tiles * FILTER_ROWS, 1),
            (tiles * LANES, hidden_blocks),
            (mixing * usize::from(dimensions.rays) * SHAPE_ROWS, 1),
            (links, 1),
            (links * SHAPE_ROWS, 1),
            (links * SHAPE_ROWS, 1),
            (links * LANES, hidden_blocks),
        ];
        let (heads, head_parts) = group(codes.end(), SIDES, head_shapes);
        let [hidden_columns, hidden_bias, flag_rows, rest @ ..] = head_parts;
        let [policy_columns, policy_bias, value_weights, rest @ ..] = rest;
        let [region_columns, region_gains, region_biases, rest @ ..] = rest;
        let [mixing_weights, mixing_columns, mixing_bias, rest @ ..] = rest;
        let [tile_filters, tile_columns, ray_weights, rest @ ..] = rest;
        let [link_gains, link_ray_weights, link_kinds, link_columns] = rest;
        let code_shape = (1, CODES.div_ceil(LANES));
        let (own, [own_codes]) = group(heads.end(), 3, [code_shape]);
        let (enemy, [enemy_codes]) = group(own.end(), 3, [code_shape]);
        let (near, [nearness]) = group(enemy.end(), 1, [(2, NEARNESS_PLACES.div_ceil(LANES))]);
        Layout {
            dimensions,
            groups: [views, shapes, codes, heads, own, enemy, near],
            vectors: near.end(),
            view_rows,
            shape_rows,
            code_rows,
            hidden_columns,
            hidden_bias,
            flag_rows,
            policy_columns,
            policy_bias,
            value_weights,
            region_columns,
            region_gains,
            region_biases,
            mixing_weights,
            mixing_columns,
            mixing_bias,
            tile_filters,
            tile_columns,
            ray_weights,
            link_gains,
            link_ray_weights,
            link_kinds,
            link_columns,
            own_codes,
            enemy_codes,
            nearness,
        }
    }

    /// Each vector of a group's later tables, with its like in the first.
    pub fn likes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.groups.into_iter().flat_map(|TableGroup { first, tables, length }| {
            (length..tables * length).map(move |index| (first + index, first + index % length))
        })
    }

    /// The hidden layer's weights, in the order of its inputs.
    pub fn hidden_parts(&self) -> [Part; 4] {
        [self.hidden_columns, self.region_columns, self.tile_columns, self.link_columns]
    }

    /// The rows that are summed at a point are the first so many vectors.
    pub fn line_vectors(&self) -> usize {
        self.code_rows.table(self.code_rows.tables - 1).end
    }

    /// For each colour, the two rows whose sum stands for a line; none if the line is of no use to it.
    pub fn line_rows(&self, rule: Rule, direction: Direction, segment: Segment) -> [Option<[usize; 2]>; 2] {
        let (diagonal, views) = (usize::from(direction.is_diagonal()), View::both(segment));
        Color::BOTH.map(|color| {
            let (view, shape) = (views[color.index()], Patterns::of(rule).shape(segment, color));
            (view.has_stones() && shape != Shape::Dead).then(|| {
                [
                    self.view_rows.row(diagonal, view.unordered()),
                    self.shape_rows.row(2 * side(rule, color) + diagonal, shape as usize),
                ]
            })
        })
    }

    /// The row for the code of `color`'s four shapes, if it has one.
    #[inline(always)]
    pub fn code_row(&self, rule: Rule, color: Color, code: usize) -> Option<usize> {
        let table = usize::from(rule.has_fouls(color));
        (FIRST_CODE..self.code_rows.rows).contains(&code).then(|| self.code_rows.row(table, code))
    }

    /// How many products the policy's blend sums.
    #[inline(always)]
    pub fn mixing_products(&self) -> usize {
        RINGS + usize::from(self.dimensions.rays) * Direction::ALL.len()
    }

    /// Where the terms for the mover's and the enemy's codes begin, counted in numbers and not vectors.
    pub fn code_terms(&self, rule: Rule, mover: Color) -> [usize; 2] {
        let fouls = usize::from(rule.has_fouls(mover)) + 2 * usize::from(rule.has_fouls(!mover));
        [self.own_codes, self.enemy_codes].map(|part| LANES * part.row(fouls, 0))
    }

    /// Likewise for the nearness to the last move and to the one before.
    pub fn nearness_terms(&self) -> [usize; 2] {
        [0, 1].map(|age| LANES * self.nearness.row(0, age))
    }
}

/// The table of a head's parts for when `color` is to move.
#[inline(always)]
pub fn side(rule: Rule, color: Color) -> usize {
    if rule.has_fouls(color) { SIDES - 1 } else { rule as usize }
}

/// The two rows of a table whose sum stands for a line, from the mover's shape along it and the enemy's.
#[inline(always)]
pub fn rows_for_shapes(direction: Direction, [own, enemy]: [Shape; 2]) -> [u8; 2] {
    let first = 2 * SHAPES as u8 * u8::from(direction.is_diagonal());
    [first + own as u8, first + SHAPES as u8 + enemy as u8]
}

/// Each lane's partner in a link: the two quarters of each colour's half change places.
#[inline(always)]
pub fn partners<T: Copy>(vector: [T; LANES]) -> [T; LANES] {
    const QUARTER: usize = LANES / 4;
    let (mut partners, (quarters, _)) = (vector, vector.as_chunks::<QUARTER>());
    for (index, quarter) in partners.as_chunks_mut().0.iter_mut().enumerate() {
        *quarter = quarters[index ^ 1];
    }
    partners
}

/// A vector as the other colour sees it.
#[inline(always)]
pub fn swapped<T: Copy>(vector: [T; LANES]) -> [T; LANES] {
    let mut swapped = vector;
    swapped[..LANES / 2].copy_from_slice(&vector[LANES / 2..]);
    swapped[LANES / 2..].copy_from_slice(&vector[..LANES / 2]);
    swapped
}
