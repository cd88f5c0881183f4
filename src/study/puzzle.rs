//! Finding puzzles in games: Othello endgames and forced wins in five in a row, each with one right move.

use serde::Serialize;

use super::examiner::Examiner;
use super::review::Choice;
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
/// Of the attacker's moves, in a puzzle that asks for the quickest win.
const DEFAULT_WITHIN: u32 = 7;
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
    /// Five in a row: ask for the quickest win, where it takes at most so many of the attacker's moves.
    pub within: Option<u32>,
}

impl Default for PuzzleOptions {
    fn default() -> PuzzleOptions {
        PuzzleOptions { limits: Limits::default(), empties: 14, missed: false, within: None }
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
    /// If slower wins may start with other moves: the attacker's moves that this one takes, the five included.
    pub within: Option<u32>,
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
            within: None,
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
        let bound = self.within.map_or(String::new(), |moves| format!(" in {moves} moves"));
        format!("{} to play and {goal}{bound}", self.color)
    }
}

/// The only move that wins, or the only one that does not lose.
fn only_good_move(examiner: &mut Examiner, position: &Position) -> Result<Option<Puzzle>, ResourceError> {
    let is_in_range = position.is_othello_within(examiner.exact) && position.empty_points() >= FEWEST_EMPTIES;
    if !is_in_range || position.legal_moves().len() < FEWEST_MOVES {
        return Ok(None);
    }
    let choices = examiner.compare(position, 2, &[])?.choices;
    let [best, second] = &choices[..] else { return Ok(None) };
    let outcome = |choice: &Choice| choice.value().partial_cmp(&0.0);
    let is_solved = best.score.is_final() && second.score.is_final();
    Ok((is_solved && outcome(best) > outcome(second)).then(|| Puzzle::new(position, best.clone())))
}

/// Whether the mover has a real choice, which it lacks against a four.
fn has_choice(board: &renju::Position) -> bool {
    let must_block = renju::short_vcf(&board.with_turn(!board.turn())).is_some_and(|(plies, _)| plies == 1);
    !must_block && board.legal_points().len() >= FEWEST_MOVES
}

fn plies(win: &Choice) -> u32 {
    win.score.score.known_plies().unwrap_or(0)
}

/// The only move that wins by threats, if no other move comes near a win either.
fn only_win(examiner: &mut Examiner, board: &renju::Position) -> Result<Option<Puzzle>, ResourceError> {
    let Some(win) = examiner.win(board, Question::VCT)?.filter(|_| has_choice(board)) else {
        return Ok(None);
    };
    let (position, mv) = (Position::FiveInARow(board.clone()), win.mv());
    let wins = examiner.prove(board, Question { ask: Ask::AllMoves, ..Question::VCT })?.moves;
    if wins.iter().any(|found| found.verdict.plies().is_some() && found.pv[0] != mv) {
        return Ok(None);
    }
    let mut others = position.legal_moves();
    others.retain(|&other| other != mv && other != Move::Pass);
    let second = examiner.compare(&position, 1, &others)?.choices.swap_remove(0);
    let is_near_a_win = |choice: &Choice| (-choice.score).is_lost();
    if is_near_a_win(&second) || is_near_a_win(&examiner.look_at(&position, second.mv())?) {
        return Ok(None);
    }
    let shortest = examiner.win(board, Question { ask: Ask::Move(mv), shortest: true, ..Question::VCT })?;
    let win = shortest.unwrap_or(win);
    Ok((plies(&win) >= FEWEST_PLIES).then(|| Puzzle::new(&position, win)))
}

/// A win in at most `moves`, if every other first move is proven to take longer.
fn only_quickest_win(
    examiner: &mut Examiner,
    board: &renju::Position,
    moves: u32,
) -> Result<Option<Puzzle>, ResourceError> {
    let within = Some(moves.saturating_mul(2).saturating_sub(1));
    let win = examiner.win(board, Question { within, shortest: true, ..Question::VCT })?;
    let Some(win) = win.filter(|win| plies(win) >= FEWEST_PLIES && has_choice(board)) else {
        return Ok(None);
    };
    let as_quick = Question { ask: Ask::AllMoves, within: Some(plies(&win)), ..Question::VCT };
    let unrefuted = examiner.prove(board, as_quick)?.moves;
    if unrefuted.iter().any(|found| found.pv[0] != win.mv()) {
        return Ok(None);
    }
    let within = Some(plies(&win).div_ceil(2));
    Ok(Some(Puzzle { within, ..Puzzle::new(&Position::FiveInARow(board.clone()), win) }))
}

fn puzzle_at(
    examiner: &mut Examiner,
    position: &Position,
    options: &PuzzleOptions,
) -> Result<Option<Puzzle>, ResourceError> {
    let Position::FiveInARow(board) = position else { return only_good_move(examiner, position) };
    if let Some(moves) = options.within {
        return only_quickest_win(examiner, board, moves);
    }
    match only_win(examiner, board)? {
        // A win that was thrown away is worth practising, even if there were several.
        None if options.missed => only_quickest_win(examiner, board, DEFAULT_WITHIN),
        puzzle => Ok(puzzle),
    }
}

/// Whether the `played` move falls short of the puzzle's goal. A slower win does not.
fn is_missed(
    examiner: &mut Examiner,
    position: &Position,
    puzzle: &Puzzle,
    played: Option<Move>,
) -> Result<bool, ResourceError> {
    let Some(played) = played.filter(|&played| played != puzzle.mv) else { return Ok(false) };
    Ok(puzzle.within.is_none() || !examiner.look_at(position, played)?.score.is_proven_win())
}

fn source(record: &Record, ply: usize) -> PuzzleSource {
    let (moves, tags) = (record.moves(), record.tags.clone());
    let [black, white] = tags.players;
    let number = 1 + moves[..ply].iter().filter(|&&mv| record.variant().is_numbered(mv)).count();
    PuzzleSource { black, white, event: tags.event, date: tags.date, number, played: moves.get(ply).copied() }
}

/// The first `count` puzzles of a game.
fn scan(
    examiner: &mut Examiner,
    record: &Record,
    options: &PuzzleOptions,
    count: usize,
) -> Result<Vec<Puzzle>, ResourceError> {
    let moves = record.moves();
    let (mut found, mut last_ply): (Vec<Puzzle>, usize) = (Vec::new(), 0);
    for (ply, position) in record.positions().iter().enumerate() {
        let is_in_last_solution = found.last().is_some_and(|last| last.pv.starts_with(&moves[last_ply..ply]));
        if is_in_last_solution || position.outcome().is_some() {
            continue;
        }
        if found.len() == count || examiner.stop.is_raised() {
            break;
        }
        let Some(puzzle) = puzzle_at(examiner, position, options)? else { continue };
        // A chance that is missed is often still there a move later.
        let is_repeated = found.iter().any(|old| (old.color, old.mv) == (puzzle.color, puzzle.mv));
        let is_wanted = !options.missed || is_missed(examiner, position, &puzzle, moves.get(ply).copied())?;
        if is_wanted && !is_repeated && !examiner.stop.is_raised() {
            found.push(Puzzle { source: Some(source(record, ply)), ..puzzle });
            last_ply = ply;
        }
    }
    Ok(found)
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
    let found = scan(examiner, record, options, usize::MAX)?;
    let has_asked_only_for_sole_wins =
        record.variant().rule().is_some() && options.within.is_none() && !options.missed;
    if found.is_empty() && has_asked_only_for_sole_wins {
        // The winner had several ways at each turn, so the game gives its finish.
        return scan(examiner, record, &PuzzleOptions { within: Some(DEFAULT_WITHIN), ..options.clone() }, 1);
    }
    Ok(found)
}
