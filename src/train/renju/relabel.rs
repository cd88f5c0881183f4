//! A teacher's labels in place of the search's, for games and for random walks that leave them.

use std::collections::HashMap;
use std::io::{self, Read, Write};

use super::games::{DRAWS, Game, MAX_PLIES, Ply, Sample};
use super::planes::{self, Block, point_at};
use super::selfplay::{mistake, ranked_moves};
use crate::base::{Move, Point, Random, Score};
use crate::renju::eval::{BIT, power};
use crate::renju::{Board, Cell, Nnue, Position, five_blocks, is_quiet};

const WALK_PLIES: usize = 8;
/// A walk starts from a position whose score is within so many points.
const OPEN_POINTS: i16 = 500;
/// A walk ends once the teacher has given so many of its positions a score beyond so many points.
const HOPELESS_PLIES: usize = 2;
const HOPELESS_POINTS: i16 = 600;
const LARGEST_POINTS: f32 = 2000.0;

struct Answer {
    score: i16,
    draws: [Point; DRAWS],
}

/// A move drawn from the policy, or the block of a four. None if the mover wins at once.
fn random_move(nnue: Nnue, board: &Board, random: &mut Random) -> Option<Point> {
    if !is_quiet(board) {
        return five_blocks(board).first()?.to_move().point();
    }
    let moves = ranked_moves(nnue, board);
    let top = moves.first()?.1;
    let weight = |odds: i32| power(16 * BIT + (odds - top).max(-16 * BIT)) as usize;
    let mut ticket = random.below(moves.iter().map(|&(_, odds)| weight(odds)).sum());
    for (cell, odds) in moves {
        if ticket < weight(odds) {
            return cell.to_move().point();
        }
        ticket -= weight(odds);
    }
    None
}

/// Leaves `game` by a mistake at `index`. Most positions that a search evaluates are like those that follow.
fn walk(nnue: Nnue, game: &Game, index: usize, random: &mut Random) -> Option<Game> {
    let position = Sample { game, ply: index as u16, label: 0.0 }.position();
    let first = mistake(nnue, &position, game.plies[index].played, random)?;
    let moves = game.plies[..index].iter().map(|ply| ply.played).chain([first]);
    let mut plies: Vec<Ply> = moves.map(Ply::unsearched).collect();
    let mut position: Position = position.after(Move::Place(first)).ok()?;
    while position.outcome().is_none() && plies.len() <= (index + WALK_PLIES).min(MAX_PLIES) {
        let board = Board::new(&position);
        let Some(played) = random_move(nnue, &board, random) else { break };
        // The teacher replaces the score. A win by fours is looked for only where it says that the mover wins.
        let score = Some(Score::DECIDED.points() as i16 + 1);
        plies.push(Ply { played, best: is_quiet(&board).then_some(played), score, draws: None });
        position = position.after(Move::Place(played)).ok()?;
    }
    Some(Game { rule: game.rule, size: game.size, outcome: None, plies })
}

/// Walks from `percent` of the open positions of `game`.
fn walks(nnue: Nnue, game: &Game, percent: usize, random: &mut Random) -> Vec<Game> {
    let mut walks = Vec::new();
    for (index, ply) in game.plies.iter().enumerate() {
        let is_open = ply.best.is_some() && ply.score.is_some_and(|score| score.abs() < OPEN_POINTS);
        if is_open && random.below(100) < percent {
            walks.extend(walk(nnue, game, index, random));
        }
    }
    walks
}

fn read_answer(sample: &Sample, teacher: &mut impl Read) -> io::Result<Answer> {
    let (mut bits, mut numbers) = ([0; 4], [[0; 2]; DRAWS]);
    teacher.read_exact(&mut bits)?;
    teacher.read_exact(numbers.as_flattened_mut())?;
    let points = f32::from_le_bytes(bits) * Score::POINTS_PER_BIT as f32;
    if !points.is_finite() {
        return Err(io::Error::other("a value is not a number"));
    }
    let mut draws = [Point::new(0, 0); DRAWS];
    let before = &sample.game.plies[..usize::from(sample.ply)];
    for (draw, number) in draws.iter_mut().zip(numbers.map(u16::from_le_bytes)) {
        let point = point_at(number.into(), sample.game.size);
        *draw = point
            .filter(|&point| before.iter().all(|ply| ply.played != point))
            .ok_or_else(|| io::Error::other(format!("{number} is no empty point")))?;
    }
    draws.sort_by_key(|&point| Cell::at(point).index());
    Ok(Answer { score: points.clamp(-LARGEST_POINTS, LARGEST_POINTS).round() as i16, draws })
}

/// By the index of the game and the ply.
fn ask(
    games: &[Game],
    questions: &mut impl Write,
    teacher: &mut impl Read,
) -> io::Result<HashMap<(usize, usize), Answer>> {
    let blocks = planes::blocks(games)?;
    planes::write(&blocks, questions)?;
    let indices: HashMap<*const Game, usize> = games.iter().map(std::ptr::from_ref).zip(0..).collect();
    let mut answers = HashMap::new();
    for (sample, _) in blocks.iter().flat_map(|Block { samples, .. }| samples) {
        let index = indices[&std::ptr::from_ref(sample.game)];
        answers.insert((index, sample.ply.into()), read_answer(sample, teacher)?);
    }
    Ok(answers)
}

/// A ply of a game that the search played. What the search has decided stands.
fn relabelled(ply: Ply, answer: Option<Answer>) -> Ply {
    let is_decided = ply.score.is_some_and(|score| Score::new(score.into()).is_decided());
    let score = if is_decided { ply.score } else { answer.as_ref().map(|answer| answer.score) };
    Ply { score, draws: answer.map(|answer| answer.draws), ..ply }
}

/// Labels a walk as far as it is worth learning from.
fn label_walk(walk: &mut Game, mut answer_at: impl FnMut(usize) -> Option<Answer>) {
    let (mut hopeless, mut length) = (0, 0);
    for (index, ply) in walk.plies.iter_mut().enumerate() {
        if ply.best.is_none() {
            ply.score = None;
            continue;
        }
        // The teacher is not asked where the mover has a short win by fours.
        let Some(Answer { score, draws }) = answer_at(index) else { break };
        let best = draws.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).map(|same| same[0]);
        *ply = Ply { played: ply.played, best, score: Some(score), draws: Some(draws) };
        length = index + 1;
        hopeless += usize::from(score.abs() > HOPELESS_POINTS);
        if hopeless == HOPELESS_PLIES {
            break;
        }
    }
    walk.plies.truncate(length);
}

/// Each of `games` and then its walks. The positions go to `questions`, and all are written before any answer is read.
pub fn relabel(
    games: Vec<Game>,
    (nnue, percent, random): (Nnue, usize, &mut Random),
    questions: &mut impl Write,
    teacher: &mut impl Read,
) -> io::Result<Vec<Game>> {
    let (mut all, mut are_walks) = (Vec::new(), Vec::new());
    for game in games {
        let walks = walks(nnue, &game, percent, random);
        are_walks.push(false);
        are_walks.extend(walks.iter().map(|_| true));
        all.push(game);
        all.extend(walks);
    }
    let mut answers = ask(&all, questions, teacher)?;
    for (index, (game, is_walk)) in all.iter_mut().zip(are_walks).enumerate() {
        if is_walk {
            label_walk(game, |ply| answers.remove(&(index, ply)));
        } else {
            for (number, ply) in game.plies.iter_mut().enumerate() {
                *ply = relabelled(*ply, answers.remove(&(index, number)));
            }
        }
    }
    all.retain(|game| !game.plies.is_empty());
    Ok(all)
}
