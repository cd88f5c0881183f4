//! Self-play games, their file, and the labels of their positions.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use flate2::Compression;

use super::math::win_rate;
use crate::base::{Archive, ArchiveError, Color, Fields, Move, Outcome, Point, Score};
use crate::renju::eval::layout;
use crate::renju::{Position, Rule, SIZES};
use crate::train::{Error, fault};

const FORMAT: Archive =
    Archive { kind: "renju-samples", version: 2, longest: 256 << 20, compression: Compression::new(6) };
/// Longer games are mostly dead draws.
pub const MAX_PLIES: usize = 100;
/// A teacher's policy is kept as so many moves drawn from it. Unlike its first few moves, they keep its tail.
pub const DRAWS: usize = 8;
const NO_POINT: Point = Point::new(u8::MAX, u8::MAX);
const NO_SCORE: i16 = i16::MIN;
const OUTCOMES: [Option<Outcome>; 4] =
    [None, Some(Outcome::Draw), Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White))];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ply {
    pub played: Point,
    /// The search's choice; none if the position is not one that a search would evaluate.
    pub best: Option<Point>,
    /// For the mover; none in the opening, and before a branch's first position. A teacher gives none to a forced move.
    pub score: Option<i16>,
    /// From a teacher's policy, with the same moves together.
    pub draws: Option<[Point; DRAWS]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub rule: Rule,
    pub size: u8,
    /// None if the game was cut short, as a branch is.
    pub outcome: Option<Outcome>,
    /// From Black's first move; nobody passes.
    pub plies: Vec<Ply>,
}

/// The position before one of a game's plies.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub game: &'a Game,
    pub ply: u16,
    /// The mover's expected result, from 0 to 1.
    pub label: f32,
}

fn mover(ply: usize) -> Color {
    Color::BOTH[ply % 2]
}

impl Ply {
    pub fn unsearched(played: Point) -> Ply {
        Ply { played, best: None, score: None, draws: None }
    }

    fn follows_the_search(&self) -> bool {
        self.best.is_none_or(|best| best == self.played)
    }
}

impl Game {
    fn result_for(&self, ply: usize) -> Option<f32> {
        self.outcome.map(|outcome| match outcome {
            Outcome::Draw => 0.5,
            Outcome::Win(winner) => f32::from(winner == mover(ply)),
        })
    }

    /// A label is the search's score, moved by `hindsight` percent towards the next position's label.
    pub fn samples(&self, hindsight: usize) -> impl Iterator<Item = Sample<'_>> {
        let mut later = self.result_for(self.plies.len());
        self.plies.iter().enumerate().rev().filter_map(move |(index, ply)| {
            let Some(score) = ply.score else {
                later = later.map(|later| 1.0 - later);
                return None;
            };
            let own = win_rate(f32::from(score) / Score::POINTS_PER_BIT as f32);
            let is_open = ply.follows_the_search() && !Score::new(score.into()).is_decided();
            let revision = later.filter(|_| is_open).map_or(0.0, |later| 1.0 - later - own);
            let label = *later.insert(own + hindsight as f32 / 100.0 * revision);
            ply.best.map(|_| Sample { game: self, ply: index as u16, label })
        })
    }

    pub fn is_played_out(&self) -> bool {
        self.outcome.is_some() || self.plies.len() >= MAX_PLIES
    }

    /// Each undecided score, as a win rate, with the result that followed. A branch has none.
    pub fn forecasts(&self) -> impl Iterator<Item = (f32, f32)> {
        self.plies.iter().enumerate().filter(|_| self.is_played_out()).filter_map(|(index, ply)| {
            let score =
                ply.score.filter(|&score| ply.best.is_some() && !Score::new(score.into()).is_decided())?;
            Some((
                win_rate(f32::from(score) / Score::POINTS_PER_BIT as f32),
                self.result_for(index).unwrap_or(0.5),
            ))
        })
    }
}

impl Sample<'_> {
    pub fn position(&self) -> Position {
        let plies = self.game.plies[..usize::from(self.ply)].iter().enumerate();
        let stones = plies.map(|(index, ply)| (ply.played, mover(index))).collect();
        Position::from_stones(self.game.rule, self.game.size, stones, mover(self.ply.into()))
    }

    /// The latest first.
    pub fn last_moves(&self) -> [Move; 2] {
        [1, 2].map(|age| {
            self.ply
                .checked_sub(age)
                .map_or(Move::Pass, |ply| Move::Place(self.game.plies[usize::from(ply)].played))
        })
    }

    /// What the policy should give, as moves of equal weight: a teacher's, or else the search's choice.
    pub fn targets(&self) -> &[Point] {
        let ply = &self.game.plies[usize::from(self.ply)];
        match &ply.draws {
            _ if self.best().is_none() => &[],
            Some(draws) => draws,
            None => ply.best.as_slice(),
        }
    }

    /// Whose head evaluates it.
    pub fn side(&self) -> usize {
        layout::side(self.game.rule, mover(self.ply.into()))
    }

    /// The search's, or the teacher's.
    pub fn score(&self) -> Option<i16> {
        self.game.plies[usize::from(self.ply)].score
    }

    /// Whether the search found a win.
    pub fn is_won(&self) -> bool {
        self.score().is_some_and(|score| score > 0 && Score::new(score.into()).is_decided())
    }

    /// None if every move loses.
    pub fn best(&self) -> Option<Point> {
        let ply = self.game.plies[usize::from(self.ply)];
        ply.best
            .filter(|_| ply.score.is_some_and(|score| score > 0 || !Score::new(score.into()).is_decided()))
    }
}

pub fn to_bytes(games: &[Game]) -> Vec<u8> {
    let mut body = Vec::new();
    for game in games {
        let outcome = OUTCOMES.iter().position(|&outcome| outcome == game.outcome).unwrap_or(0);
        body.extend([game.rule as u8, game.size, outcome as u8, game.plies.len() as u8]);
        for &Ply { played, best, score, draws } in &game.plies {
            body.extend([played, best.unwrap_or(NO_POINT)].iter().flat_map(|point| [point.x, point.y]));
            body.extend(score.unwrap_or(NO_SCORE).to_le_bytes());
            match draws {
                None => body.push(0),
                Some(draws) => {
                    for same in draws.chunk_by(PartialEq::eq) {
                        body.extend([same.len() as u8, same[0].x, same[0].y]);
                    }
                }
            }
        }
    }
    FORMAT.pack(&body)
}

pub fn read(path: &Path) -> Result<Vec<Game>, Error> {
    let read = || {
        let (version, body) = FORMAT.unpack_with_version(BufReader::new(File::open(path)?))?;
        decode(version, &body)
    };
    read().map_err(|error| fault(path, error))
}

/// Runs of one move, each after its length. A length of zero in place of the first says that there are none.
fn decode_draws(fields: &mut Fields) -> Result<Vec<Point>, ArchiveError> {
    let mut draws = Vec::new();
    while draws.len() < DRAWS {
        let [length] = fields.take()?;
        if length == 0 {
            break;
        }
        let [x, y] = fields.take()?;
        draws.extend(std::iter::repeat_n(Point::new(x, y), length.into()));
    }
    Ok(draws)
}

fn decode(version: u32, body: &[u8]) -> Result<Vec<Game>, ArchiveError> {
    let (mut fields, mut games) = (Fields(body), Vec::new());
    while !fields.0.is_empty() {
        let impossible = || ArchiveError::Damaged(format!("game {} is impossible", games.len() + 1));
        let [rule, size, outcome, length] = fields.take()?;
        let rule =
            *Rule::ALL.get(usize::from(rule)).filter(|_| SIZES.contains(&size)).ok_or_else(impossible)?;
        let outcome = *OUTCOMES.get(usize::from(outcome)).ok_or_else(impossible)?;
        let mut plies: Vec<Ply> = Vec::with_capacity(length.into());
        for _ in 0..length {
            let [x, y, best_x, best_y, low, high] = fields.take()?;
            let (played, best) =
                (Point::new(x, y), Some(Point::new(best_x, best_y)).filter(|&best| best != NO_POINT));
            let is_free = |point: Point| point.fits(size) && plies.iter().all(|ply| ply.played != point);
            let draws = if version == 1 { Vec::new() } else { decode_draws(&mut fields)? };
            let are_free = best.iter().chain(&draws).chain([&played]).all(|&point| is_free(point));
            if !are_free || ![0, DRAWS].contains(&draws.len()) {
                return Err(impossible());
            }
            plies.push(Ply {
                played,
                best,
                score: Some(i16::from_le_bytes([low, high])).filter(|&score| score != NO_SCORE),
                draws: draws.try_into().ok(),
            });
        }
        games.push(Game { rule, size, outcome, plies });
    }
    Ok(games)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game() -> Game {
        let ply = |x, best: Option<u8>, score| Ply {
            played: Point::new(x, 0),
            best: best.map(|x| Point::new(x, 0)),
            score,
            draws: None,
        };
        let plies = vec![
            ply(0, None, None),
            ply(1, Some(9), Some(0)),
            ply(2, Some(2), Some(0)),
            ply(3, Some(3), Some(-29_990)),
        ];
        Game { rule: Rule::Renju, size: 15, outcome: Some(Outcome::Win(Color::Black)), plies }
    }

    #[test]
    fn hindsight_flows_back_as_far_as_a_random_move() {
        let game = game();
        let labels: Vec<_> = game
            .samples(50)
            .map(|sample| (sample.ply, (100.0 * sample.label).round(), sample.best().is_some()))
            .collect();
        assert_eq!(labels, [(3, 0.0, false), (2, 75.0, true), (1, 50.0, true)]);
    }

    #[test]
    fn games_survive_their_file_and_impossible_ones_are_refused() {
        let mut body = FORMAT.unpack(&to_bytes(&[game(), game()])[..]).unwrap();
        assert_eq!(decode(2, &body).unwrap(), [game(), game()]);
        body[11] = 0;
        assert_eq!(decode(2, &body).unwrap_err().to_string(), "damaged: game 1 is impossible");
    }
}
