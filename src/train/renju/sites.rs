//! A sample as the network's inputs: its points with their rows, and its threats.

use std::sync::OnceLock;

use super::games::Sample;
use crate::base::Point;
use crate::renju::eval::inputs::{self, nearness};
use crate::renju::eval::layout::{self, Layout};
use crate::renju::eval::tiling::Tiling;
use crate::renju::{Board, Cell, Direction, Patterns, Rule, candidates};

/// An empty point that has a row or is a candidate move.
pub struct Site {
    pub cell: Cell,
    pub region: usize,
    pub tile: usize,
    /// By direction, its [`layout::rows_for_shapes`]. Only candidates and threats have them.
    pub shape_rows: [[u8; 2]; 4],
    /// For the mover and the enemy, the rows that are summed.
    rows: [[u16; 9]; 2],
    row_counts: [usize; 2],
}

impl Site {
    /// The mover's rows, and the enemy's.
    #[inline(always)]
    pub fn rows(&self) -> [&[u16]; 2] {
        [&self.rows[0][..self.row_counts[0]], &self.rows[1][..self.row_counts[1]]]
    }
}

pub struct Candidate {
    pub site: usize,
    /// The single parameters that add to its policy, counted in numbers and not vectors.
    pub terms: [usize; 4],
    /// The probability that the policy should give it.
    pub target: f32,
}

pub struct Sites {
    pub sites: Vec<Site>,
    pub candidates: Vec<Candidate>,
    /// The sites where either colour makes an open three or better.
    pub threats: Vec<usize>,
    pub has_targets: bool,
    pub flags: u64,
    pub tiling: Tiling,
    /// Whose head is used.
    pub side: usize,
    /// By rule.
    line_rows: [OnceLock<LineRows>; Rule::ALL.len()],
}

impl Sites {
    pub fn new() -> Sites {
        Sites {
            sites: Vec::new(),
            candidates: Vec::new(),
            threats: Vec::new(),
            has_targets: false,
            flags: 0,
            tiling: Tiling::new(0),
            side: 0,
            line_rows: Default::default(),
        }
    }

    #[inline(always)]
    pub fn load(&mut self, layout: &Layout, sample: &Sample) {
        let board = Board::new(&sample.position());
        let (rule, mover) = (board.lines().rule, board.turn());
        (self.flags, self.side) = (inputs::flags(&board), layout::side(rule, mover));
        self.tiling = Tiling::new(board.lines().size);
        self.sites.clear();
        self.candidates.clear();
        self.threats.clear();

        let moves = candidates(&board);
        let last_moves = sample.last_moves().map(Cell::from_move);
        let (code_terms, nearness_terms) = (layout.code_terms(rule, mover), layout.nearness_terms());
        let line_rows = self.line_rows[rule as usize].get_or_init(|| line_rows(layout, rule));
        for cell in board.empty_cells().iter() {
            let (region, tile) = (inputs::region(cell, board.lines().size), self.tiling.slot(cell));
            self.sites.push(Site {
                cell,
                region,
                tile,
                shape_rows: [[0; 2]; 4],
                rows: [[0; _]; 2],
                row_counts: [0; 2],
            });
            let index = self.sites.len() - 1;
            let site = &mut self.sites[index];
            site.add_rows(layout, line_rows, &board);
            let (is_candidate, is_threat) = (moves.contains(cell), board.threat_points().contains(cell));
            if is_candidate || is_threat {
                for (rows, direction) in site.shape_rows.iter_mut().zip(Direction::ALL) {
                    let shapes = [board.shape(cell, mover, direction), board.shape(cell, !mover, direction)];
                    *rows = layout::rows_for_shapes(direction, shapes);
                }
            }
            if is_threat {
                self.threats.push(index);
            }
            if is_candidate {
                let code = |color| usize::from(board.point_value(cell, color).code);
                let near = |other: Cell| match other {
                    Cell::PASS => 0,
                    _ => nearness(cell.x().abs_diff(other.x()), cell.y().abs_diff(other.y())),
                };
                let terms = [
                    code_terms[0] + code(mover),
                    code_terms[1] + code(!mover),
                    nearness_terms[0] + near(last_moves[0]),
                    nearness_terms[1] + near(last_moves[1]),
                ];
                self.candidates.push(Candidate { site: index, terms, target: 0.0 });
            } else if site.row_counts == [0, 0] {
                self.sites.pop();
            }
        }
        self.aim_at(sample.targets());
    }

    /// Shares the probability among those of `moves` that are candidates.
    #[inline(always)]
    fn aim_at(&mut self, moves: &[Point]) {
        let mut total = 0.0;
        for same in moves.chunk_by(PartialEq::eq) {
            let cell = Cell::at(same[0]).index();
            if let Ok(index) = self
                .candidates
                .binary_search_by_key(&cell, |candidate| self.sites[candidate.site].cell.index())
            {
                self.candidates[index].target += same.len() as f32;
                total += same.len() as f32;
            }
        }
        self.has_targets = total > 0.0;
        for candidate in &mut self.candidates {
            candidate.target /= f32::max(total, 1.0);
        }
    }
}

/// For straight lines and for diagonals, by pattern and colour: the two rows of a line, or zeros if it has none.
type LineRows = [Vec<[[u16; 2]; 2]>; 2];

fn line_rows(layout: &Layout, rule: Rule) -> LineRows {
    [Direction::Row, Direction::Rising].map(|direction| {
        let rows = Patterns::of(rule).examples().map(|segment| layout.line_rows(rule, direction, segment));
        rows.map(|both| both.map(|rows| rows.unwrap_or_default().map(|row| row as u16))).collect()
    })
}

impl Site {
    #[inline(always)]
    fn add_rows(&mut self, layout: &Layout, line_rows: &LineRows, board: &Board) {
        let lines = board.lines();
        let mut by_direction = [[[0; 2]; 2]; 4];
        for (rows, direction) in by_direction.iter_mut().zip(Direction::ALL) {
            let pattern = lines.patterns.number(lines.segment(self.cell, direction));
            *rows = line_rows[usize::from(direction.is_diagonal())][pattern];
        }
        for (owner, color) in [board.turn(), !board.turn()].into_iter().enumerate() {
            // Each row is written whether or not it counts, since a branch on that could not be predicted.
            let mut count = 0;
            for both in &by_direction {
                self.rows[owner][count..][..2].copy_from_slice(&both[color.index()]);
                count += 2 * usize::from(both[color.index()][0] != 0);
            }
            let code_row =
                layout.code_row(lines.rule, color, board.point_value(self.cell, color).code.into());
            self.rows[owner][count] = code_row.unwrap_or(0) as u16;
            self.row_counts[owner] = count + usize::from(code_row.is_some());
        }
    }
}
