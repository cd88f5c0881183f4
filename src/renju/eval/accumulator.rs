//! The network's first layer for one search thread. It follows the board lazily: moves that are taken
//! back before anything is asked cost nothing.

use super::kernel::{Kernel, Row};
use super::layout::{self, LARGEST_ACTIVATION, PolicyTerms, THRESHOLD, TOTAL_SCALE, WIDTH};
use super::view::{ORDERED_VIEWS, View};
use super::{ACTIVATION_BITS, Evaluator, Head, Network, WEIGHT_BITS};
use crate::base::{Bits, Color, Score};
use crate::cpu::{Backend, Cpu, with_token};
use crate::renju::board::Board;
use crate::renju::cell::{CELLS, Cell, CellSet, Direction, REACH};
use crate::renju::lines::{Lines, empty_neighbours};
use crate::renju::pattern::Window;

/// The policy's unit: a move with this much more is twice as likely.
pub const BIT: i32 = 256;
const LARGEST_ESTIMATE: i64 = 6000;
const LARGEST_POLICY: i32 = 64 * BIT;

const ONE: f32 = (1 << ACTIVATION_BITS) as f32;
const START: Row = Row([-(THRESHOLD * ONE) as i16; WIDTH]);

struct Applied {
    cell: Cell,
    color: Color,
    total: [i32; WIDTH],
    log_length: usize,
}

pub struct Accumulator<'a> {
    network: &'a Network,
    backend: Backend,
    /// As after the applied moves.
    lines: Lines,
    /// Meaningful at empty points only.
    sums: Box<[Row; CELLS]>,
    /// Of the empty points' rectified sums.
    total: [i32; WIDTH],
    applied: Vec<Applied>,
    /// The sums that those moves overwrote, and where they were.
    old_sums: Vec<Row>,
    old_cells: Vec<Cell>,
}

#[inline(always)]
fn rectified(mut sum: Row) -> Row {
    for lane in &mut sum.0 {
        *lane = (*lane).clamp(0, (LARGEST_ACTIVATION * ONE) as i16);
    }
    sum
}

#[inline(always)]
fn widen_into(total: &mut [i32; WIDTH], row: &Row) {
    for (total, lane) in total.iter_mut().zip(row.0) {
        *total += i32::from(lane);
    }
}

/// A layer's output from its products and its bias.
#[inline(always)]
fn narrowed(products: [i32; WIDTH], bias: &Row, least: i32) -> Row {
    let mut output = Row::ZERO;
    for (lane, product) in products.into_iter().enumerate() {
        let sum = product.wrapping_add(i32::from(bias.0[lane]) << ACTIVATION_BITS);
        output.0[lane] = (sum >> WEIGHT_BITS).clamp(least, i16::MAX.into()) as i16;
    }
    output
}

impl Network {
    #[inline(always)]
    fn rows(&self, direction: Direction, views: [View; 2]) -> [&Row; 2] {
        let first = 2 * ORDERED_VIEWS * usize::from(direction.is_diagonal());
        [&self.rows[first + views[0].ordered()], &self.rows[first + ORDERED_VIEWS + views[1].ordered()]]
    }
}

impl<'a> Accumulator<'a> {
    /// `board` must be fresh.
    pub fn new(evaluator: &'a Evaluator, backend: Backend, board: &Board) -> Accumulator<'a> {
        let (lines, network) = (board.lines().clone(), evaluator.network(board.lines().rule));
        let mut sums: Box<[Row; CELLS]> =
            vec![START; CELLS].try_into().expect("the length is that of the array");
        let mut total = [0; WIDTH];
        for cell in board.empty_cells().iter() {
            let sum = &mut sums[cell.index()];
            for direction in Direction::ALL {
                network
                    .rows(direction, View::both(lines.window(cell, direction)))
                    .into_iter()
                    .for_each(|row| sum.add(row));
            }
            widen_into(&mut total, &rectified(*sum));
        }
        Accumulator {
            network,
            backend,
            lines,
            sums,
            total,
            applied: Vec::new(),
            old_sums: Vec::new(),
            old_cells: Vec::new(),
        }
    }

    /// Must follow each undo on the board.
    #[inline(always)]
    pub fn retract(&mut self, board: &Board) {
        let Some(last) = self.applied.get(board.ply()) else { return };
        with_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || {
                for (cell, sum) in
                    self.old_cells[last.log_length..].iter().zip(&self.old_sums[last.log_length..])
                {
                    self.sums[cell.index()] = *sum;
                }
            }
        ));
        self.old_cells.truncate(last.log_length);
        self.old_sums.truncate(last.log_length);
        self.total = last.total;
        if last.cell != Cell::PASS {
            self.lines.toggle(last.cell, last.color);
        }
        self.applied.pop();
    }

    #[inline(always)]
    fn apply(&mut self, cell: Cell, color: Color) {
        self.applied.push(Applied { cell, color, total: self.total, log_length: self.old_cells.len() });
        if cell == Cell::PASS {
            return;
        }
        // At most 41 activations change, so their sum fits.
        let mut change = Row::ZERO;
        change.subtract(&rectified(self.sums[cell.index()]));
        for direction in Direction::ALL {
            let before = self.lines.surroundings(cell, direction);
            let after = before | u64::from(Window::code(color)) << (4 * REACH);
            for bit in Bits(empty_neighbours(before)) {
                let (old, new) =
                    (View::both(Window((before >> bit) as u32)), View::both(Window((after >> bit) as u32)));
                let neighbour = cell.step(direction, bit as i32 / 2 - REACH as i32);
                let mut sum = self.sums[neighbour.index()];
                self.old_cells.push(neighbour);
                self.old_sums.push(sum);
                change.subtract(&rectified(sum));
                for (old, new) in
                    self.network.rows(direction, old).into_iter().zip(self.network.rows(direction, new))
                {
                    sum.subtract(old);
                    sum.add(new);
                }
                change.add(&rectified(sum));
                self.sums[neighbour.index()] = sum;
            }
        }
        widen_into(&mut self.total, &change);
        self.lines.toggle(cell, color);
    }

    #[inline(always)]
    fn hidden(&mut self, kernel: impl Kernel, board: &Board) -> (&'a Head, Row) {
        for ply in self.applied.len()..board.ply() {
            let color = if (board.ply() - ply).is_multiple_of(2) { board.turn() } else { !board.turn() };
            self.apply(board.move_at(ply), color);
        }
        let head = &self.network.heads[board.turn().index()];
        let mut input = Row::ZERO;
        for (input, total) in input.0.iter_mut().zip(self.total) {
            *input = (total >> TOTAL_SCALE.ilog2()) as i16;
        }
        let mut bias = head.hidden_bias;
        for flag in layout::flags(board) {
            bias.add(&head.flags[flag]);
        }
        (head, narrowed(kernel.multiply(&head.hidden, &input.seen_by(board.turn())), &bias, 0))
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let bits = with_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || {
                let (head, hidden) = self.hidden(kernel, board);
                kernel.dot(&hidden, &head.value)
            }
        ));
        let points = (i64::from(bits) * i64::from(Score::POINTS_PER_BIT)) >> (ACTIVATION_BITS + WEIGHT_BITS);
        points.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE) as i32
    }

    /// Gives each of `cells` the logarithm of its odds of being the best move, in [`BIT`]s.
    #[inline(always)]
    pub fn policy(&mut self, board: &Board, cells: &CellSet, mut visit: impl FnMut(Cell, i32)) {
        with_token!(self.backend, |kernel| kernel.enter(
            #[inline(always)]
            || {
                let (head, hidden) = self.hidden(kernel, board);
                let weights =
                    narrowed(kernel.multiply(&head.policy, &hidden), &head.policy_bias, i16::MIN.into());
                let (weights, terms) =
                    (weights.seen_by(board.turn()), PolicyTerms::new(board, board.last_moves()));
                for cell in cells.iter() {
                    let mut singles = 0;
                    for term in terms.at(cell) {
                        singles += i32::from(self.network.parameters[term]);
                    }
                    let product = kernel.dot(&rectified(self.sums[cell.index()]), &weights);
                    let odds = (product >> (2 * ACTIVATION_BITS - BIT.ilog2()))
                        + (singles >> (WEIGHT_BITS - BIT.ilog2()));
                    visit(cell, odds.clamp(-LARGEST_POLICY, LARGEST_POLICY));
                }
            }
        ));
    }
}
