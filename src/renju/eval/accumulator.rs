//! The NNUE accumulator: the network's first layer for one search thread. It follows the board lazily: moves
//! that are taken back before anything is asked cost nothing.

use super::dimensions::{Dimensions, LANES};
use super::filter::TileSums;
use super::head::{Blocks, Head, RegionSums};
use super::inputs::{self, REGIONS};
use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Row, activation};
use super::layout::THRESHOLD;
use super::network::{Evaluator, Network};
use super::tiling::Tiling;
use super::weights::WEIGHT_BITS;
use crate::base::{Bits, Color, Score};
use crate::cpu::{Backend, Cpu, with_widest_token};
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, CellSet, Direction, REACH};
use crate::renju::lines::{Lines, affected_points};
use crate::renju::pattern::Segment;

/// The policy's unit: a move with this much more is twice as likely.
pub const BIT: i32 = 256;
const LARGEST_EVAL: i64 = 6000;
const LARGEST_POLICY: i32 = 4096 * BIT;

/// Where a point's activation is summed.
#[derive(Clone, Copy, Default)]
struct Pools {
    region: u8,
    tile: u8,
}

impl Pools {
    #[inline(always)]
    fn add(self, change: &Row, regions: &mut RegionSums, tiles: &mut Option<&mut TileSums>) {
        let region = &mut regions[usize::from(self.region)];
        *region = region.plus(change);
        if let Some(tiles) = tiles {
            let tile = &mut tiles[usize::from(self.tile)];
            *tile = tile.plus(change);
        }
    }
}

/// A line through an empty point has another row.
#[derive(Clone, Copy)]
struct Change {
    cell: Cell,
    pools: Pools,
    old_row: u16,
    new_row: u16,
}

/// A move that the sums have followed, and what is needed to take it back.
#[derive(Clone)]
struct Applied {
    cell: Cell,
    color: Color,
    changes: [Change; 8 * REACH],
    changed: usize,
    /// By block, what the move's own point held.
    covered: [Row; Dimensions::MAX_BLOCKS],
}

pub struct Accumulator<'a> {
    network: &'a Network,
    backend: Backend,
    /// As after the applied moves.
    lines: Lines,
    tiling: Tiling,
    pools: [Pools; CELLS],
    /// By block, each empty point's sum of rows, and zero for the other cells.
    sums: Vec<[Row; CELLS]>,
    /// By ply and then by block.
    region_sums: Vec<RegionSums>,
    /// By ply.
    tile_sums: Vec<TileSums>,
    /// By ply, and empty until it is needed. The value and the policy share it.
    hidden: Vec<Blocks>,
    /// The first `ply` entries are in use; the rest are kept to save writing them afresh.
    applied: Vec<Applied>,
    ply: usize,
}

impl<'a> Accumulator<'a> {
    /// `board` must be fresh.
    pub fn new(evaluator: &'a Evaluator, backend: Backend, board: &Board) -> Accumulator<'a> {
        let (lines, network) = (board.lines().clone(), evaluator.network(board.lines().rule));
        let tiling = Tiling::new(lines.size);
        let mut pools = [Pools::default(); CELLS];
        let mut tiles = [Row::ZERO; _];
        let mut sums = vec![[Row::ZERO; CELLS]; network.rows.len()];
        let mut region_sums = vec![[Row::ZERO; REGIONS]; network.rows.len()];
        for cell in board.empty_cells().iter() {
            let (region, tile) = (inputs::region(cell, lines.size), tiling.slot(cell));
            pools[cell.index()] = Pools { region: region as u8, tile: tile as u8 };
            for (block, rows) in network.rows.iter().enumerate() {
                let mut sum = Row([-activation(THRESHOLD); LANES]);
                for direction in Direction::ALL {
                    let pattern = lines.patterns.number(lines.segment(cell, direction));
                    sum = sum.plus(&rows[usize::from(network.row_numbers(direction)[pattern])]);
                }
                sums[block][cell.index()] = sum;
                region_sums[block][region] = region_sums[block][region].plus(&sum.rectified());
            }
            tiles[tile] = tiles[tile].plus(&sums[0][cell.index()].rectified());
        }
        Accumulator {
            network,
            backend,
            lines,
            tiling,
            pools,
            sums,
            region_sums,
            tile_sums: vec![tiles],
            hidden: vec![Blocks::new()],
            applied: Vec::new(),
            ply: 0,
        }
    }

    /// Must follow each undo on the board.
    #[inline(always)]
    pub fn retract(&mut self, board: &Board) {
        if self.ply > board.ply() {
            with_widest_token!(self.backend, |cpu| cpu.enter(
                #[inline(always)]
                || self.take_back()
            ));
        }
    }

    #[inline(always)]
    fn take_back(&mut self) {
        self.ply -= 1;
        let last = &self.applied[self.ply];
        for ((sums, rows), &covered) in self.sums.iter_mut().zip(&self.network.rows).zip(&last.covered) {
            sums[last.cell.index()] = covered;
            for change in &last.changes[..last.changed] {
                let sum = &mut sums[change.cell.index()];
                *sum = sum.minus(&rows[usize::from(change.new_row)]).plus(&rows[usize::from(change.old_row)]);
            }
        }
        if last.cell != Cell::PASS {
            self.lines.toggle(last.cell, last.color);
        }
    }

    #[cold]
    fn make_room(&mut self) {
        let change = Change { cell: Cell::PASS, pools: Pools::default(), old_row: 0, new_row: 0 };
        let unused = Applied {
            cell: Cell::PASS,
            color: Color::Black,
            changes: [change; _],
            changed: 0,
            covered: [Row::ZERO; _],
        };
        self.applied.resize(2 * self.ply + 16, unused);
        self.region_sums.resize((self.applied.len() + 1) * self.sums.len(), [Row::ZERO; REGIONS]);
        self.tile_sums.resize(self.applied.len() + 1, [Row::ZERO; _]);
        self.hidden.resize(self.applied.len() + 1, Blocks::new());
    }

    /// Notes a move, with the lines whose rows it changes.
    #[inline(always)]
    fn list_changes(&mut self, cell: Cell, color: Color) {
        let applied = &mut self.applied[self.ply];
        (applied.cell, applied.color, applied.changed) = (cell, color, 0);
        if cell == Cell::PASS {
            return;
        }
        let patterns = self.lines.patterns;
        let mut changed = 0;
        for direction in Direction::ALL {
            let row_numbers = self.network.row_numbers(direction);
            let before = self.lines.surroundings(cell, direction);
            let after = before | u64::from(Segment::code(color)) << (4 * REACH);
            for bit in Bits(affected_points(before)) {
                let old_row = row_numbers[patterns.number(Segment((before >> bit) as u32))];
                let new_row = row_numbers[patterns.number(Segment((after >> bit) as u32))];
                let cell = cell.step(direction, bit as i32 / 2 - REACH as i32);
                applied.changes[changed] = Change { cell, pools: self.pools[cell.index()], old_row, new_row };
                changed += usize::from(old_row != new_row);
            }
        }
        applied.changed = changed;
        self.lines.toggle(cell, color);
    }

    #[inline(always)]
    fn apply(&mut self, cell: Cell, color: Color) {
        if self.ply == self.applied.len() {
            self.make_room();
        }
        self.list_changes(cell, color);
        let applied = &mut self.applied[self.ply];
        let blocks = self.sums.len();
        let (before, after) = self.region_sums[self.ply * blocks..].split_at_mut(blocks);
        let [old_tiles, tiles] = self.tile_sums[self.ply..].first_chunk_mut().expect("there is room");
        tiles[self.tiling.span()].copy_from_slice(&old_tiles[self.tiling.span()]);
        for (block, (sums, rows)) in self.sums.iter_mut().zip(&self.network.rows).enumerate() {
            let regions = &mut after[block];
            *regions = before[block];
            applied.covered[block] = std::mem::replace(&mut sums[cell.index()], Row::ZERO);
            let mut tiles = (block == 0).then_some(&mut *tiles);
            let lost = Row::ZERO.minus(&applied.covered[block].rectified());
            self.pools[cell.index()].add(&lost, regions, &mut tiles);

            for change in &applied.changes[..applied.changed] {
                let old = sums[change.cell.index()];
                let new =
                    old.minus(&rows[usize::from(change.old_row)]).plus(&rows[usize::from(change.new_row)]);
                sums[change.cell.index()] = new;
                change.pools.add(&new.rectified().minus(&old.rectified()), regions, &mut tiles);
            }
        }
        self.ply += 1;
        self.hidden[self.ply].clear();
    }

    /// Catches up with the board, works out the hidden layer, and gives the mover's head.
    #[inline(always)]
    fn catch_up(&mut self, kernel: impl Kernel, board: &Board) -> &'a Head {
        while self.ply < board.ply() {
            let is_movers = (board.ply() - self.ply).is_multiple_of(2);
            self.apply(board.move_at(self.ply), if is_movers { board.turn() } else { !board.turn() });
        }
        let head = &self.network.heads[board.turn().index()];
        let region_sums = &self.region_sums[self.ply * self.sums.len()..][..self.sums.len()];
        let (tiles, hidden) = ((&self.tile_sums[self.ply], self.tiling), &mut self.hidden[self.ply]);
        if hidden.is_empty() {
            head.find_hidden(kernel, region_sums, tiles, inputs::flags(board), hidden);
        }
        head
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> Score {
        let bits = with_widest_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || self.catch_up(kernel, board).value(kernel, &self.hidden[self.ply])
        ));
        let points = (i64::from(bits) * i64::from(Score::POINTS_PER_BIT)) >> (ACTIVATION_BITS + WEIGHT_BITS);
        Score::new(points.clamp(-LARGEST_EVAL, LARGEST_EVAL) as i32)
    }

    /// Gives each of `cells` the logarithm of its odds of being the best move, in [`BIT`]s.
    #[inline(always)]
    pub fn policy(&mut self, board: &Board, cells: &CellSet, visit: impl FnMut(Cell, i32)) {
        with_widest_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || self.policy_by(kernel, board, cells, visit)
        ));
    }

    #[inline(always)]
    fn policy_by(
        &mut self,
        kernel: impl Kernel,
        board: &Board,
        cells: &CellSet,
        mut visit: impl FnMut(Cell, i32),
    ) {
        let head = self.catch_up(kernel, board);
        let weights = head.policy_weights(kernel, &self.hidden[self.ply]);
        let terms = self.network.terms.on(board);
        for cell in cells.iter() {
            let mut products = kernel.no_products();
            for (sums, weights) in self.sums.iter().zip(&weights) {
                products = kernel.add_products(products, &sums[cell.index()].rectified(), weights);
            }
            if let Some(mixing) = &head.mixing {
                products = kernel.add_products(
                    products,
                    &mixing.at_point(&self.sums[0], cell),
                    &weights[self.sums.len()],
                );
            }
            let odds = (kernel.total(products) >> (2 * ACTIVATION_BITS - BIT.ilog2()))
                + (terms(cell) >> (WEIGHT_BITS - BIT.ilog2()));
            visit(cell, odds.clamp(-LARGEST_POLICY, LARGEST_POLICY));
        }
    }
}
