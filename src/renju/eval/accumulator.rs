//! The NNUE accumulator: the network's first layer for one search thread. It follows the board lazily: moves
//! that are taken back before anything is asked cost nothing.

use std::mem::replace;

use arrayvec::ArrayVec;

use super::filter::TileSums;
use super::head::{Blocks, Head, RegionSums};
use super::inputs::{self, REGIONS};
use super::kernel::Kernel;
use super::kernel::row::{ACTIVATION_BITS, Row};
use super::mixing::{Activations, linked, place};
use super::network::{Evaluator, Network};
use super::tiling::Tiling;
use super::uncertainty::Uncertainty;
use super::weights::WEIGHT_BITS;
use crate::base::{Color, Score};
use crate::cpu::{Backend, Cpu, with_widest_token};
use crate::renju::board::{Board, MAX_CHANGES};
use crate::renju::cell::{CELLS, Cell, CellSet, Direction, MAX_POINTS};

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

/// One block of the activations that a move overwrote: by change, and last at its own point.
type Overwritten = [Row; MAX_CHANGES + 1];

pub struct Accumulator<'a> {
    network: &'a Network,
    backend: Backend,
    tiling: Tiling,
    pools: [Pools; CELLS],
    /// By cell and direction.
    patterns: [[u16; 4]; CELLS],
    /// By block.
    activations: Vec<Activations>,
    /// By ply and then by block.
    region_sums: Vec<RegionSums>,
    overwritten: Vec<Overwritten>,
    /// By ply, the patterns that each change overwrote.
    old_patterns: Vec<[u16; MAX_CHANGES]>,
    /// By ply.
    tile_sums: Vec<TileSums>,
    /// By ply, and empty until it is needed. The value and the policy share it.
    hidden: Vec<Blocks>,
    /// The moves followed. The lists by ply are longer, to save writing them afresh.
    ply: usize,
}

impl<'a> Accumulator<'a> {
    /// `board` must be fresh.
    pub fn new(evaluator: &'a Evaluator, backend: Backend, board: &Board) -> Accumulator<'a> {
        let (lines, network) = (board.lines(), evaluator.network(board.lines().rule));
        let tiling = Tiling::new(lines.size);
        let (mut pools, mut patterns) = ([Pools::default(); CELLS], [[0; 4]; CELLS]);
        let mut tiles = [Row::ZERO; _];
        let mut activations = vec![[Row::ZERO; _]; network.rows.len()];
        let mut region_sums = vec![[Row::ZERO; REGIONS]; network.rows.len()];
        for cell in board.empty_cells().iter() {
            let (region, tile) = (inputs::region(cell, lines.size), tiling.slot(cell));
            pools[cell.index()] = Pools { region: region as u8, tile: tile as u8 };
            patterns[cell.index()] =
                Direction::ALL.map(|direction| lines.patterns.number(lines.segment(cell, direction)) as u16);
            let values = Color::BOTH.map(|color| board.point_value(cell, color));
            for (block, rows) in network.rows.iter().enumerate() {
                let activation = rows.reader()(&patterns[cell.index()], &values);
                activations[block][place(cell)] = activation;
                let mut tiles = (block == 0).then_some(&mut tiles);
                pools[cell.index()].add(&activation, &mut region_sums[block], &mut tiles);
            }
        }
        Accumulator {
            network,
            backend,
            tiling,
            pools,
            patterns,
            activations,
            region_sums,
            overwritten: Vec::new(),
            old_patterns: Vec::new(),
            tile_sums: vec![tiles],
            hidden: vec![Blocks::new()],
            ply: 0,
        }
    }

    /// Must follow each undo on the board.
    #[inline(always)]
    pub fn retract(&mut self, board: &Board) {
        if self.ply > board.ply() {
            with_widest_token!(self.backend, |cpu| cpu.enter(
                #[inline(always)]
                || self.take_back(board)
            ));
        }
    }

    #[inline(always)]
    fn take_back(&mut self, board: &Board) {
        self.ply -= 1;
        let overwritten = &self.overwritten[self.ply * self.activations.len()..];
        for (activations, old) in self.activations.iter_mut().zip(overwritten) {
            activations[place(board.move_at(self.ply))] = old[MAX_CHANGES];
            let changes = board.changes_at(self.ply).iter().zip(&self.old_patterns[self.ply]);
            for ((change, &pattern), &activation) in changes.zip(old) {
                self.patterns[change.cell.index()][change.direction as usize] = pattern;
                activations[place(change.cell)] = activation;
            }
        }
    }

    #[cold]
    fn make_room(&mut self) {
        let (plies, blocks) = (2 * self.ply + 8, self.activations.len());
        self.old_patterns.resize(plies, [0; _]);
        self.overwritten.resize(plies * blocks, [Row::ZERO; _]);
        self.region_sums.resize((plies + 1) * blocks, [Row::ZERO; REGIONS]);
        self.tile_sums.resize(plies + 1, [Row::ZERO; _]);
        self.hidden.resize(plies + 1, Blocks::new());
    }

    /// Follows the board's next move.
    #[inline(always)]
    fn apply(&mut self, board: &Board) {
        if self.ply == self.old_patterns.len() {
            self.make_room();
        }
        let (cell, changes) = (board.move_at(self.ply), board.changes_at(self.ply));
        for (change, old) in changes.iter().zip(&mut self.old_patterns[self.ply]) {
            *old =
                replace(&mut self.patterns[change.cell.index()][change.direction as usize], change.pattern);
        }

        let blocks = self.activations.len();
        let (before, after) = self.region_sums[self.ply * blocks..].split_at_mut(blocks);
        let [old_tiles, tiles] = self.tile_sums[self.ply..].first_chunk_mut().expect("there is room");
        for slot in self.tiling.slots() {
            tiles[slot] = old_tiles[slot];
        }
        for (block, (activations, rows)) in self.activations.iter_mut().zip(&self.network.rows).enumerate() {
            let (regions, overwritten) =
                (&mut after[block], &mut self.overwritten[self.ply * blocks + block]);
            *regions = before[block];
            let mut tiles = (block == 0).then_some(&mut *tiles);
            overwritten[MAX_CHANGES] = replace(&mut activations[place(cell)], Row::ZERO);
            self.pools[cell.index()].add(&Row::ZERO.minus(&overwritten[MAX_CHANGES]), regions, &mut tiles);

            let activation_of = rows.reader();
            for (change, old) in changes.iter().zip(overwritten) {
                let (index, activation) = (change.cell.index(), &mut activations[place(change.cell)]);
                let new = activation_of(&self.patterns[index], &change.values);
                let rise = new.minus(activation);
                *old = new.minus(&rise);
                *activation = new;
                self.pools[index].add(&rise, regions, &mut tiles);
            }
        }
        self.ply += 1;
        self.hidden[self.ply].clear();
    }

    /// Catches up with the board, works out the hidden layer, and gives the mover's head.
    #[inline(always)]
    fn catch_up(&mut self, kernel: impl Kernel, board: &Board) -> &'a Head {
        while self.ply < board.ply() {
            self.apply(board);
        }
        let head = &self.network.heads[board.turn().index()];
        let region_sums = &self.region_sums[self.ply * self.activations.len()..][..self.activations.len()];
        let (tiles, hidden) = ((&self.tile_sums[self.ply], self.tiling), &mut self.hidden[self.ply]);
        if hidden.is_empty() {
            head.find_hidden(kernel, region_sums, tiles, (&self.activations[0], board), hidden);
        }
        head
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> Score {
        self.evaluate_with_uncertainty(board).0
    }

    pub fn evaluate_with_uncertainty(&mut self, board: &Board) -> (Score, Uncertainty) {
        let (bits, uncertainty) = with_widest_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || {
                let head = self.catch_up(kernel, board);
                let hidden = &self.hidden[self.ply];
                (head.value(kernel, hidden), head.uncertainty(kernel, hidden))
            }
        ));
        let points = (i64::from(bits) * i64::from(Score::POINTS_PER_BIT)) >> (ACTIVATION_BITS + WEIGHT_BITS);
        (Score::new(points.clamp(-LARGEST_EVAL, LARGEST_EVAL) as i32), uncertainty)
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
        let mut weights = Blocks::new();
        head.find_policy_weights(kernel, &self.hidden[self.ply], &mut weights);
        let (first_block, other_blocks) = self.activations.split_first().expect("a network has a block");
        let (first_weights, mixing_weights) = (&weights[0], &weights[self.activations.len()..]);
        // The processor overlaps the points' work better in two short loops than in one long one.
        let mut totals = ArrayVec::<(Cell, i32), MAX_POINTS>::new();
        for cell in cells.iter() {
            let mut products =
                kernel.add_products(kernel.no_products(), &first_block[place(cell)], first_weights);
            for (activations, weights) in other_blocks.iter().zip(&weights[1..]) {
                products = kernel.add_products(products, &activations[place(cell)], weights);
            }
            if let (Some(mixing), [blend_weights, link_weights @ ..]) = (&head.mixing, mixing_weights) {
                let blend = mixing.at(kernel, first_block, cell, board.shapes(cell));
                products = kernel.add_products(products, &blend, blend_weights);
                if let [link_weights] = link_weights {
                    products =
                        kernel.add_products(products, &linked(blend, first_block[place(cell)]), link_weights);
                }
            }
            totals.push((cell, kernel.total(products)));
        }
        let terms = self.network.terms.on(board);
        for &(cell, total) in &totals {
            let odds =
                (total >> (2 * ACTIVATION_BITS - BIT.ilog2())) + (terms(cell) >> (WEIGHT_BITS - BIT.ilog2()));
            visit(cell, odds.clamp(-LARGEST_POLICY, LARGEST_POLICY));
        }
    }
}
