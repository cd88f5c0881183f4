//! In a symmetric position, moves that mirror each other are searched once and get the same result.

use super::question::Finding;
use super::verdict::Verdict;
use crate::base::{Move, Point, Symmetry};
use crate::renju::Position;
use crate::renju::proof::Strategy;

pub struct Mirrors<'a> {
    position: &'a Position,
    /// Those that leave the position as it is.
    symmetries: Vec<Symmetry>,
}

impl<'a> Mirrors<'a> {
    pub fn of(position: &'a Position) -> Mirrors<'a> {
        Mirrors { position, symmetries: position.symmetries() }
    }

    /// One symmetry for each distinct image of `point`, in the board's order.
    fn images(&self, point: Point) -> Vec<(Point, Symmetry)> {
        let image = |&symmetry: &Symmetry| (symmetry.map_point(point, self.position.size()), symmetry);
        let mut images: Vec<_> = self.symmetries.iter().map(image).collect();
        images.sort_by_key(|(image, _)| (image.y, image.x));
        images.dedup_by_key(|(image, _)| *image);
        images
    }

    /// The legal moves without the pass, and only the first of those that mirror each other.
    pub fn distinct_moves(&self) -> Vec<Move> {
        let mut moves = self.position.legal_moves();
        moves.retain(|mv| mv.point().is_some_and(|point| self.images(point)[0].0 == point));
        moves
    }

    /// Adds the findings of the mirrored moves. Wins come first, the shortest first, and undecided moves last.
    pub fn completed(&self, findings: Vec<Finding>) -> Vec<Finding> {
        let mut completed = Vec::new();
        for finding in findings {
            let Some(&Move::Place(first)) = finding.pv.first() else { continue };
            for (image, symmetry) in self.images(first) {
                let pv = finding.pv.iter().map(|&mv| symmetry.map_move(mv, self.position.size())).collect();
                completed.push((image, Finding { pv, ..finding }));
            }
        }
        completed.sort_by_key(|(first, Finding { verdict, .. })| {
            (*verdict == Verdict::Unknown, verdict.plies(), first.y, first.x)
        });
        completed.into_iter().map(|(_, finding)| finding).collect()
    }

    /// Adds the strategies of the mirrored first moves.
    pub fn completed_strategies(&self, strategies: Vec<Strategy>) -> Vec<Strategy> {
        let mut completed = Vec::new();
        for strategy in &strategies {
            let Strategy::Attack(first, _) = strategy else { continue };
            for (_, symmetry) in self.images(*first) {
                completed.push(strategy.reflected(symmetry, self.position.size()));
            }
        }
        completed
    }
}
