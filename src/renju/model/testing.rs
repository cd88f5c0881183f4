//! Random positions, and a reference search for wins by fours.

use std::collections::HashSet;

use super::Model;
use crate::base::Color::{self, Black};
use crate::base::{Move, Point};
use crate::renju::{Position, Rule};

impl Model {
    /// An unfinished position with about the given shares of black and white stones.
    pub fn scatter(rng: &mut fastrand::Rng, rule: Rule, size: u8, (black, white): (f32, f32)) -> Position {
        let mut model = Model::of(&Position::new(rule, size));
        let mut stones = Vec::new();
        for point in Point::all(size) {
            let luck = rng.f32();
            let color = if luck < black { Black } else { !Black };
            if luck < black + white && !model.five(point, color) {
                model.set(point, Some(color));
                stones.push((point, color));
            }
        }
        Position::from_stones(rule, size, stones, Color::BOTH[rng.usize(..2)])
    }

    /// Equal for equal stones, and for no others.
    fn key(&self) -> Vec<u8> {
        let pack = |four: &[Option<Color>]| {
            four.iter().fold(0, |byte, stone| 4 * byte + stone.map_or(2, |color| color as u8))
        };
        self.stones.as_flattened().chunks(4).map(pack).collect()
    }

    /// The points where `color` makes a five on the lines through `last`.
    fn five_points_near(&self, last: Point, color: Color) -> Vec<Point> {
        self.empty_points_around(last).filter(|&point| self.five(point, color)).collect()
    }

    fn can_make_five(&self, color: Color) -> bool {
        self.empty_points().into_iter().any(|point| self.five(point, color))
    }

    /// The defender's legal moves that leave the attacker no five, or `None` if the last move was no
    /// four or the defender wins first.
    fn defences(&mut self, attacker: Color) -> Option<Vec<Point>> {
        if !self.can_make_five(attacker) || self.can_make_five(!attacker) {
            return None;
        }
        let mut points = self.empty_points();
        points.retain(|&point| {
            !self.with(point, !attacker, |model| model.can_make_five(attacker))
                && self.may_play(point, !attacker)
        });
        Some(points)
    }

    /// Whether `attacker`, to move, wins with at most so many `fours`, trying every move against every reply.
    pub fn has_vcf(&mut self, attacker: Color, fours: u32) -> bool {
        self.can_make_five(attacker) || self.wins_by_fours(attacker, fours, &mut HashSet::new())
    }

    fn wins_by_fours(&mut self, attacker: Color, fours: u32, seen: &mut HashSet<Vec<u8>>) -> bool {
        let wins_with = |model: &mut Model, point: Point, seen: &mut HashSet<Vec<u8>>| {
            let fives = model.five_points_near(point, attacker);
            !fives.is_empty()
                && !model.can_make_five(!attacker)
                && model.blocks(&fives, !attacker).into_iter().all(|reply| {
                    model.with(reply, !attacker, |model| model.wins_by_fours(attacker, fours - 1, seen))
                })
        };
        let won = fours > 0
            && !seen.contains(&self.key())
            && self.empty_points().into_iter().any(|point| {
                self.with(point, attacker, |model| wins_with(model, point, seen))
                    && self.may_play(point, attacker)
            });
        if !won {
            seen.insert(self.key());
        }
        won
    }

    /// Whether `line` is fours and forced replies, ending in a five or a four with no answer.
    pub fn is_vcf_line(&mut self, line: &[Move], attacker: Color) -> bool {
        let Some((Move::Place(point), rest)) = line.split_first().map(|(&first, rest)| (first, rest)) else {
            return false;
        };
        self.may_play(point, attacker)
            && (self.five(point, attacker)
                || self.with(point, attacker, |model| match (model.defences(attacker), rest) {
                    (Some(replies), []) => replies.is_empty(),
                    (Some(replies), [Move::Place(reply), rest @ ..]) if replies.contains(reply) => {
                        model.with(*reply, !attacker, |model| model.is_vcf_line(rest, attacker))
                    }
                    _ => false,
                }))
    }
}
