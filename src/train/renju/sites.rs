//! A sample as the network's inputs: its points with their rows, and its threats.

use super::games::Sample;
use crate::renju::eval::inputs::{self, nearness};
use crate::renju::eval::layout::{self, Layout};
use crate::renju::eval::tiling::Tiling;
use crate::renju::eval::view::View;
use crate::renju::{Board, Cell, Direction, candidates};

/// An empty point that has a row or is a candidate move.
pub struct Site {
    pub cell: Cell,
    pub region: usize,
    pub tile: usize,
    /// For the mover and the enemy, the rows that are summed.
    rows: [[u32; 8]; 2],
    row_counts: [usize; 2],
}

impl Site {
    /// The mover's rows, and the enemy's.
    #[inline(always)]
    pub fn rows(&self) -> [&[u32]; 2] {
        [&self.rows[0][..self.row_counts[0]], &self.rows[1][..self.row_counts[1]]]
    }
}

pub struct Candidate {
    pub site: usize,
    /// The single parameters that add to its policy, counted in numbers and not vectors.
    pub terms: [usize; 4],
}

pub struct Sites {
    pub sites: Vec<Site>,
    pub candidates: Vec<Candidate>,
    /// Of `candidates`, the search's choice.
    pub best: Option<usize>,
    pub flags: u64,
    pub tiling: Tiling,
    /// Whose head is used.
    pub side: usize,
}

impl Sites {
    pub fn new() -> Sites {
        Sites {
            sites: Vec::new(),
            candidates: Vec::new(),
            best: None,
            flags: 0,
            tiling: Tiling::new(0),
            side: 0,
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
        self.best = None;

        let moves = candidates(&board);
        let best = sample.best().map(Cell::at);
        let last_moves = sample.last_moves().map(Cell::from_move);
        let (code_terms, nearness_terms) = (layout.code_terms(rule, mover), layout.nearness_terms());
        for cell in board.empty_cells().iter() {
            let site = site_at(layout, &board, self.tiling, cell);
            if moves.contains(cell) {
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
                if Some(cell) == best {
                    self.best = Some(self.candidates.len());
                }
                self.candidates.push(Candidate { site: self.sites.len(), terms });
            } else if site.row_counts == [0, 0] {
                continue;
            }
            self.sites.push(site);
        }
    }
}

#[inline(always)]
fn site_at(layout: &Layout, board: &Board, tiling: Tiling, cell: Cell) -> Site {
    let lines = board.lines();
    let mut site = Site {
        cell,
        region: inputs::region(cell, lines.size),
        tile: tiling.slot(cell),
        rows: [[0; 8]; 2],
        row_counts: [0; 2],
    };
    for direction in Direction::ALL {
        let segment = lines.segment(cell, direction);
        if !segment.has_stones() {
            continue;
        }
        let views = View::both(segment);
        for (owner, color) in [board.turn(), !board.turn()].into_iter().enumerate() {
            let shape = board.shape(cell, color, direction);
            if let Some(rows) = layout.line_rows(lines.rule, color, direction, views[color.index()], shape) {
                site.rows[owner][site.row_counts[owner]..][..2]
                    .copy_from_slice(&[rows[0] as u32, rows[1] as u32]);
                site.row_counts[owner] += 2;
            }
        }
    }
    site
}
