//! The network in floating point, and its gradients. `renju::eval::layout` describes it.

use arrayvec::ArrayVec;

use super::games::Sample;
use crate::renju::eval::layout::{
    self, LARGEST_ACTIVATION, PolicyTerms, THRESHOLD, TOTAL_SCALE, WIDTH, swapped,
};
use crate::renju::eval::view::View;
use crate::renju::{Board, Cell, Direction, candidates};
use crate::train::adam::Vector;

/// How much the value's cross-entropy counts beside the policy's.
const VALUE_WEIGHT: f32 = 20.0;

/// Good to 0.02%, and unlike the library's the same on every platform.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    let power = power.clamp(-60.0, 60.0);
    let (whole, part) = (power.floor(), power - power.floor());
    f32::from_bits(((whole as i32 + 127) as u32) << 23)
        * (1.0 + part * (0.695_9 + part * (0.224_9 + part * 0.079_2)))
}

#[inline(always)]
pub fn win_rate(bits: f32) -> f32 {
    1.0 / (1.0 + exp2(-bits))
}

/// An empty point that has a row or is a candidate move.
struct Site {
    /// For the mover and the enemy, the vectors that are summed.
    parts: [ArrayVec<u16, 8>; 2],
    activation: Vector,
    /// Of a candidate move.
    terms: Option<[usize; 4]>,
    odds: f32,
}

/// The network's answer to one sample, with all that its gradients need.
#[derive(Default)]
pub struct Pass {
    sites: Vec<Site>,
    flags: ArrayVec<usize, { layout::FLAGS }>,
    head: usize,
    input: Vector,
    hidden: Vector,
    policy_weights: Vector,
    best_site: Option<usize>,
    /// The value, as the logarithm of the odds.
    pub bits: f32,
}

#[inline(always)]
fn product(bias: Vector, columns: &[Vector], input: &Vector) -> Vector {
    let mut sum = bias;
    for (column, factor) in columns.iter().zip(input.0) {
        sum.add_scaled(factor, column);
    }
    sum
}

/// Adds to the gradients of a layer's columns, and returns that of its input.
#[inline(always)]
fn back_through(columns: &[Vector], gradients: &mut [Vector], input: &Vector, output: &Vector) -> Vector {
    let mut back = Vector::ZERO;
    for lane in 0..WIDTH {
        gradients[lane].add_scaled(input.0[lane], output);
        back.0[lane] = columns[lane].dot(output);
    }
    back
}

impl Pass {
    #[inline(always)]
    pub fn forward(&mut self, parameters: &[Vector], sample: &Sample) {
        let board = Board::new(&sample.position());
        self.sum_points(parameters, sample, &board);
        self.head = layout::head(board.lines().rule, board.turn());
        self.flags = layout::flags(&board).collect();
        let head = &parameters[self.head..];
        self.hidden = product(head[layout::HIDDEN_BIAS], &head[layout::HIDDEN_COLUMNS..], &self.input);
        self.flags.iter().for_each(|flag| self.hidden.add(&head[layout::FLAG_ROWS + flag]));
        self.hidden.0.iter_mut().for_each(|lane| *lane = lane.max(0.0));
        self.bits = self.hidden.dot(&head[layout::VALUE_WEIGHTS]);
        self.policy_weights =
            product(head[layout::POLICY_BIAS], &head[layout::POLICY_COLUMNS..], &self.hidden);
        let mut top = f32::MIN;
        for site in &mut self.sites {
            if let Some(terms) = site.terms {
                let singles: f32 = terms.iter().map(|term| parameters[term / WIDTH].0[term % WIDTH]).sum();
                site.odds = singles + site.activation.dot(&self.policy_weights);
                top = top.max(site.odds);
            }
        }
        for site in self.sites.iter_mut().filter(|site| site.terms.is_some()) {
            site.odds = exp2(site.odds - top);
        }
    }

    #[inline(always)]
    fn sum_points(&mut self, parameters: &[Vector], sample: &Sample, board: &Board) {
        let (moves, terms) =
            (candidates(board), PolicyTerms::new(board, sample.last_moves().map(Cell::from_move)));
        let best = sample.best().map(Cell::at);
        self.sites.clear();
        (self.input, self.best_site) = (Vector::ZERO, None);
        for cell in board.empty_cells().iter() {
            let mut parts = [ArrayVec::new(), ArrayVec::new()];
            for direction in Direction::ALL {
                let views = View::both(board.lines().window(cell, direction));
                for (parts, color) in parts.iter_mut().zip([board.turn(), !board.turn()]) {
                    let shape = board.shape(cell, color, direction);
                    if let Some(row) =
                        layout::row(board.lines().rule, color, direction, views[color.index()], shape)
                    {
                        parts.extend(row.map(|part| part as u16));
                    }
                }
            }
            let is_move = moves.contains(cell);
            if !is_move && parts.iter().all(ArrayVec::is_empty) {
                continue;
            }
            let mut sums = [Vector::ZERO; 2];
            for (sum, parts) in sums.iter_mut().zip(&parts) {
                for &part in parts {
                    sum.add(&parameters[usize::from(part)]);
                }
            }
            let mut activation = Vector(swapped(sums[1].0));
            for (lane, own) in activation.0.iter_mut().zip(sums[0].0) {
                *lane = (*lane + own - THRESHOLD).clamp(0.0, LARGEST_ACTIVATION);
            }
            self.input.add_scaled(1.0 / TOTAL_SCALE as f32, &activation);
            if is_move && Some(cell) == best {
                self.best_site = Some(self.sites.len());
            }
            self.sites.push(Site { parts, activation, terms: is_move.then(|| terms.at(cell)), odds: 0.0 });
        }
    }

    fn total_odds(&self) -> f32 {
        self.sites.iter().map(|site| site.odds).sum()
    }

    /// The probability that the policy gives the best move, and whether it ranks that first.
    pub fn policy_result(&self) -> Option<(f32, bool)> {
        let odds = self.sites[self.best_site?].odds;
        Some((odds / self.total_odds(), self.sites.iter().filter(|site| site.odds >= odds).count() == 1))
    }

    #[inline(always)]
    pub fn backward(&self, parameters: &[Vector], gradients: &mut [Vector], label: f32) {
        let scale = self.best_site.map_or(0.0, |_| 1.0 / self.total_odds());
        let policy_error =
            |index: usize, site: &Site| site.odds * scale - f32::from(Some(index) == self.best_site);
        let mut policy_back = Vector::ZERO;
        for (index, site) in self.sites.iter().enumerate() {
            let Some(terms) = site.terms else { continue };
            let error = policy_error(index, site);
            policy_back.add_scaled(error, &site.activation);
            terms.iter().for_each(|term| gradients[term / WIDTH].0[term % WIDTH] += error);
        }

        let (head, head_gradients) = (&parameters[self.head..], &mut gradients[self.head..]);
        let value_error = VALUE_WEIGHT * (win_rate(self.bits) - label);
        head_gradients[layout::VALUE_WEIGHTS].add_scaled(value_error, &self.hidden);
        head_gradients[layout::POLICY_BIAS].add(&policy_back);
        let columns = layout::POLICY_COLUMNS..;
        let mut hidden_back =
            back_through(&head[columns.clone()], &mut head_gradients[columns], &self.hidden, &policy_back);
        hidden_back.add_scaled(value_error, &head[layout::VALUE_WEIGHTS]);
        for (back, hidden) in hidden_back.0.iter_mut().zip(self.hidden.0) {
            *back = if hidden > 0.0 { *back } else { 0.0 };
        }
        head_gradients[layout::HIDDEN_BIAS].add(&hidden_back);
        self.flags.iter().for_each(|flag| head_gradients[layout::FLAG_ROWS + flag].add(&hidden_back));
        let columns = layout::HIDDEN_COLUMNS..;
        let input_back =
            back_through(&head[columns.clone()], &mut head_gradients[columns], &self.input, &hidden_back);

        for (index, site) in self.sites.iter().enumerate() {
            let mut back = Vector::ZERO;
            back.add_scaled(1.0 / TOTAL_SCALE as f32, &input_back);
            back.add_scaled(policy_error(index, site), &self.policy_weights);
            for (back, activation) in back.0.iter_mut().zip(site.activation.0) {
                // A saturated lane may still be pulled down.
                *back = if (activation > 0.0) & ((activation < LARGEST_ACTIVATION) | (*back > 0.0)) {
                    *back
                } else {
                    0.0
                };
            }
            for (parts, back) in site.parts.iter().zip([back, Vector(swapped(back.0))]) {
                for &part in parts {
                    gradients[usize::from(part)].add(&back);
                }
            }
        }
    }
}
