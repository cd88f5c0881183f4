//! One score for moves that mirror each other: one of them is searched, and its line is reflected for the others.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::base::{Move, Symmetry};
use crate::game::Position;
use crate::search::{Line, Report, RootQuery};

pub struct Mirrors {
    /// One move of each set that lead to the same position, but for a reflection or a rotation.
    originals: Vec<Move>,
    /// For each other move: its original, and the symmetry that turns the play after the original into its own.
    images: Vec<(Move, Move, Symmetry)>,
    board_size: u8,
    lines: usize,
}

impl Mirrors {
    /// A query for one line has no scores to compare, and so gets no images.
    pub fn new(position: &Position, query: &RootQuery) -> Mirrors {
        let moves = match query.only.as_slice() {
            _ if query.lines <= 1 => Vec::new(),
            [] => position.legal_moves().into_iter().filter(|&mv| mv != Move::Pass).collect(),
            only => only.to_vec(),
        };
        let (mut originals, mut images) = (Vec::new(), Vec::<(Move, Move, Symmetry)>::new());
        let mut seen = HashMap::new();
        for mv in moves {
            let Ok(next) = position.after(mv) else { continue };
            let (canonical, to_canonical) = next.canonical();
            match seen.entry(canonical) {
                Entry::Vacant(entry) => {
                    entry.insert((mv, to_canonical));
                    originals.push(mv);
                }
                Entry::Occupied(entry) => {
                    let (original, symmetry) = *entry.get();
                    if mv != original && images.iter().all(|&(image, ..)| image != mv) {
                        images.push((mv, original, symmetry.then(to_canonical.inverse())));
                    }
                }
            }
        }
        Mirrors { originals, images, board_size: position.variant().size(), lines: query.lines }
    }

    /// `query`, without the images.
    pub fn narrowed(&self, query: &RootQuery) -> RootQuery {
        let mut query = query.clone();
        if !self.images.is_empty() {
            query.only.clone_from(&self.originals);
        }
        query
    }

    /// `report`, with each line followed by its images, up to the number of lines that was asked for.
    pub fn completed<'a>(&self, report: &'a Report) -> Cow<'a, Report> {
        if self.images.is_empty() {
            return Cow::Borrowed(report);
        }
        let mut lines = Vec::new();
        for line in &report.lines {
            lines.push(line.clone());
            for &(image, original, symmetry) in &self.images {
                if line.pv.first() == Some(&original) {
                    let replies = line.pv[1..].iter().map(|&mv| symmetry.map_move(mv, self.board_size));
                    lines.push(Line { pv: [image].into_iter().chain(replies).collect(), ..*line });
                }
            }
        }
        lines.truncate(self.lines);
        Cow::Owned(Report { lines, ..*report })
    }
}
