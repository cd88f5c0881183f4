//! Finding puzzles in games: Othello endgames and forced wins in five in a row, each with one right move.

use serde::Serialize;

use super::examiner::Examiner;
use super::review::Choice;
use super::score::LOST;
use crate::base::{Color, Evaluation, Move};
use crate::engine::{Engine, ResourceError};
use crate::game::Position;
use crate::record::Record;
use crate::renju::{self, Ask, Question};
use crate::search::{Limits, StopSignal};

/// With less to choose from, or to read ahead, a guess would do.
const FEWEST_MOVES: usize = 3;
const FEWEST_EMPTIES: u32 = 5;
const FEWEST_PLIES: u32 = 5;
/// For each search in five in a row. A win that takes more to find is too hard for a puzzle.
const DEFAULT_NODES: u64 = 100_000;

/// Which puzzles to look for.
#[derive(Clone, Debug)]
pub struct PuzzleOptions {
    /// For each search in five in a row. The default is 100,000 nodes.
    pub limits: Limits,
    /// Othello's puzzles have at most so many empty squares. The default is 14.
    pub empties: u32,
    /// Only those in which the game's player went wrong.
    pub missed: bool,
}

impl Default for PuzzleOptions {
    fn default() -> PuzzleOptions {
        PuzzleOptions { limits: Limits::default(), empties: 14, missed: false }
    }
}

/// What the side to move can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleGoal {
    /// A win.
    Win,
    /// Othello: a draw.
    Draw,
    /// Othello: the smallest loss.
    Best,
}

/// A position with its proven solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// Such as `othello`.
    pub game: &'static str,
    /// Of the board.
    pub size: u8,
    /// As position text.
    pub position: String,
    /// The side to move.
    pub color: Color,
    /// What it can reach.
    pub goal: PuzzleGoal,
    /// The right move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// That move, and both sides' best play after it.
    pub pv: Vec<Move>,
    /// For the side to move.
    pub score: Evaluation,
    /// The game that it was found in.
    #[serde(flatten)]
    pub source: Option<PuzzleSource>,
}

/// Where a puzzle was found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PuzzleSource {
    /// The player's name, or empty text.
    pub black: String,
    /// The player's name, or empty text.
    pub white: String,
    /// The tournament, or empty text.
    pub event: String,
    /// As the file wrote it.
    pub date: String,
    /// Of the move that is asked for, as players count.
    pub number: usize,
    /// The move of the game, unless the record ends here.
    pub played: Option<Move>,
}

impl Puzzle {
    pub(super) fn new(position: &Position, solution: Choice) -> Puzzle {
        let goal = match solution.score.score.number() {
            0.0 => PuzzleGoal::Draw,
            ..0.0 => PuzzleGoal::Best,
            _ => PuzzleGoal::Win,
        };
        Puzzle {
            game: position.variant().game().name(),
            size: position.variant().size(),
            position: position.to_string(),
            color: position.turn(),
            goal,
            mv: solution.mv(),
            score: solution.score.score,
            pv: solution.line,
            source: None,
        }
    }

    /// Such as `black to play and win`.
    pub fn task(&self) -> String {
        let goal = match self.goal {
            PuzzleGoal::Win => "win",
            PuzzleGoal::Draw => "draw",
            PuzzleGoal::Best => "lose by the least",
        };
        format!("{} to play and {goal}", self.color)
    }
}

/// The only move that wins, or the only one that does not lose.
fn only_good_move(examiner: &mut Examiner, position: &Position) -> Result<Option<Choice>, ResourceError> {
    let is_in_range = position.is_othello_within(examiner.exact) && position.empty_points() >= FEWEST_EMPTIES;
    if !is_in_range || position.legal_moves().len() < FEWEST_MOVES {
        return Ok(None);
    }
    let choices = examiner.compare(position, 2, &[])?.choices;
    let [best, second] = &choices[..] else { return Ok(None) };
    let outcome = |choice: &Choice| choice.value().partial_cmp(&0.0);
    let is_solved = best.score.is_final() && second.score.is_final();
    Ok((is_solved && outcome(best) > outcome(second)).then(|| best.clone()))
}

/// The only move that wins by threats, if no other move comes near a win either.
fn only_winning_move(
    examiner: &mut Examiner,
    board: &renju::Position,
) -> Result<Option<Choice>, ResourceError> {
    let Some(win) = examiner.win(board, Question::VCT)? else { return Ok(None) };
    let (position, mv) = (Position::FiveInARow(board.clone()), win.mv());
    let must_block = renju::short_vcf(&board.with_turn(!board.turn())).is_some_and(|(plies, _)| plies == 1);
    let mut others = position.legal_moves();
    others.retain(|&other| other != mv && other != Move::Pass);
    if must_block || others.len() + 1 < FEWEST_MOVES {
        return Ok(None);
    }

    let wins = examiner.prove(board, Question { ask: Ask::AllMoves, ..Question::VCT })?.moves;
    if wins.iter().any(|found| found.verdict.plies().is_some() && found.pv[0] != mv) {
        return Ok(None);
    }
    let second = examiner.compare(&position, 1, &others)?.choices.swap_remove(0);
    let is_near_a_win = |choice: &Choice| choice.value() > 100.0 * (1.0 - LOST);
    if is_near_a_win(&second) || is_near_a_win(&examiner.look_at(&position, second.mv())?) {
        return Ok(None);
    }
    let shortest = examiner.win(board, Question { ask: Ask::Move(mv), shortest: true, ..Question::VCT })?;
    Ok(Some(shortest.unwrap_or(win)).filter(|win| win.score.score.known_plies() >= Some(FEWEST_PLIES)))
}

/// The puzzles of a game's main line, in playing order. A stop keeps those that were found before it.
pub fn find_puzzles(
    engine: &mut Engine,
    record: &Record,
    options: &PuzzleOptions,
    stop: &StopSignal,
) -> Result<Vec<Puzzle>, ResourceError> {
    let limits =
        if options.limits == Limits::default() { Limits::nodes(DEFAULT_NODES) } else { options.limits };
    let examiner = &mut Examiner { engine, limits, exact: options.empties, stop };
    let moves = record.moves();
    let mut found: Vec<(usize, Puzzle)> = Vec::new();
    for (ply, position) in record.positions().iter().enumerate() {
        let is_in_last_solution =
            found.last().is_some_and(|(at, last)| last.pv.starts_with(&moves[*at..ply]));
        if is_in_last_solution || position.outcome().is_some() {
            continue;
        }
        let solution = match position {
            Position::Othello(_) => only_good_move(examiner, position)?,
            Position::FiveInARow(board) => only_winning_move(examiner, board)?,
        };
        if stop.is_raised() {
            break;
        }
        let Some(solution) = solution else { continue };
        let played = moves.get(ply).copied();
        let is_missed = played.is_some_and(|played| played != solution.mv());
        // A chance that is missed is often still there a move later.
        let is_repeated =
            found.iter().any(|(_, old)| (old.color, old.mv) == (position.turn(), solution.mv()));
        if !is_repeated && (is_missed || !options.missed) {
            let [black, white] = record.tags.players.clone();
            let number = 1 + moves[..ply].iter().filter(|&&mv| record.variant().is_numbered(mv)).count();
            let (event, date) = (record.tags.event.clone(), record.tags.date.clone());
            let source = Some(PuzzleSource { black, white, event, date, number, played });
            found.push((ply, Puzzle { source, ..Puzzle::new(position, solution) }));
        }
    }
    Ok(found.into_iter().map(|(_, puzzle)| puzzle).collect())
}
