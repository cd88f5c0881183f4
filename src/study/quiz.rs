//! Asking a puzzle: its solution, whether an answer is right, the best defence, and the refutation of a wrong one.

use serde::Serialize;

use super::examiner::Examiner;
use super::puzzle::Puzzle;
use super::review::Choice;
use crate::base::{Evaluation, IllegalMove, Move, spaced};
use crate::engine::{Engine, ResourceError};
use crate::game::Position;
use crate::renju::{Ask, Question};
use crate::search::{Limits, StopSignal};

/// For each search. They solve Othello from about 24 empty squares, and far harder wins than a puzzle has.
const OTHELLO_NODES: u64 = 200_000_000;
const FIVE_IN_A_ROW_NODES: u64 = 500_000;
/// A move that keeps this chance may well win too, by a line that was too long to prove.
const LIKELY_WIN_PERCENT: f64 = 90.0;
/// Of a refutation that is not proven, only so many plies are given.
const UNPROVEN_PLIES: usize = 5;

/// Whether an answer is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is proven to reach the puzzle's goal, even if another move is quicker or wins by more.
    Right,
    /// It does not reach the goal.
    Wrong,
    /// The limits came first. In five in a row, the move looks like a win but none was proven.
    Unknown,
}

/// The reply to one move of a pupil.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The pupil's move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// Whether it is right.
    pub verdict: Verdict,
    /// After it, for the pupil.
    pub score: Evaluation,
    /// After a right move: the best defence, and any forced passes, until the pupil has a move again.
    pub replies: Vec<Move>,
    /// Where the pupil goes on: after a right move and the replies, or else the position that was asked.
    pub position: String,
    /// The move is right, and nothing is left to ask.
    pub solved: bool,
    /// Unless the move is right: the opponent's best line after it.
    pub refutation: Vec<Move>,
    /// Unless the move is right: a line that is, if one is known.
    pub solution: Vec<Move>,
    /// The verdict and its reason in English. It does not give the solution away.
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error("{mv} {cause}")]
    IllegalMove { mv: Move, cause: IllegalMove },
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

fn examiner<'a>(
    engine: &'a mut Engine,
    position: &Position,
    limits: Limits,
    stop: &'a StopSignal,
) -> Examiner<'a> {
    let nodes = if matches!(position, Position::Othello(_)) { OTHELLO_NODES } else { FIVE_IN_A_ROW_NODES };
    let limits = if limits == Limits::default() { Limits::nodes(nodes) } else { limits };
    Examiner { engine, limits, exact: 0, stop }
}

/// The best line, if it is proven: Othello's exact one, or a win by threats.
fn solution(examiner: &mut Examiner, position: &Position) -> Result<Option<Choice>, ResourceError> {
    match position {
        _ if position.outcome().is_some() => Ok(None),
        Position::Othello(_) => Ok(Some(examiner.best(position)?).filter(|best| best.score.is_final())),
        Position::FiveInARow(board) => examiner.win(board, Question { shortest: true, ..Question::VCT }),
    }
}

/// Any position as a puzzle, however many of its moves are right. None if no solution is proven.
pub fn pose(
    engine: &mut Engine,
    position: &Position,
    limits: Limits,
    stop: &StopSignal,
) -> Result<Option<Puzzle>, ResourceError> {
    let solution = solution(&mut examiner(engine, position, limits, stop), position)?;
    Ok(solution.map(|solution| Puzzle::new(position, solution)))
}

fn result_in_words(discs: f64) -> String {
    match discs {
        0.0 => "draws".into(),
        ..0.0 => format!("loses by {}", -discs),
        _ => format!("wins by {discs}"),
    }
}

/// A win or a draw must be kept. In a lost position only the smallest loss is right.
fn judge_margin(answer: &Choice, best: Option<&Choice>) -> (Verdict, String) {
    let (mv, discs) = (answer.mv(), answer.value());
    let Some(best) = best.filter(|_| answer.score.is_final()) else {
        return (Verdict::Unknown, format!("{mv} could not be solved within the limits"));
    };
    let result = result_in_words(discs);
    if discs == best.value() {
        (Verdict::Right, format!("right: {mv} {result}"))
    } else if discs > 0.0 {
        (
            Verdict::Right,
            format!("right: {mv} {result}, though {} {}", best.mv(), result_in_words(best.value())),
        )
    } else if answer.line.len() > 1 {
        (Verdict::Wrong, format!("wrong: {mv} {result} after {}", spaced(&answer.line[1..])))
    } else {
        (Verdict::Wrong, format!("wrong: {mv} {result}"))
    }
}

fn judge_attack(answer: &mut Choice, best: Option<&Choice>, is_foul: bool) -> (Verdict, String) {
    if !answer.score.is_proven() {
        answer.line.truncate(1 + UNPROVEN_PLIES);
    }
    let (mv, percent, replies) = (answer.mv(), answer.value(), spaced(&answer.line[1..]));
    if is_foul {
        (Verdict::Wrong, format!("wrong: {mv} is a foul"))
    } else if answer.score.is_proven_win() {
        let quicker =
            best.filter(|best| best.mv() != mv && best.score.score.number() > answer.score.score.number());
        let remark = quicker.map_or(String::new(), |best| format!(", though {} is quicker", best.mv()));
        (Verdict::Right, format!("right: {mv} wins{remark}"))
    } else if percent >= LIKELY_WIN_PERCENT {
        (Verdict::Unknown, format!("{mv} may win too, but no forced win was found after {replies}"))
    } else if replies.is_empty() {
        (Verdict::Wrong, format!("wrong: {mv} does not win"))
    } else if answer.score.is_proven_loss() {
        (Verdict::Wrong, format!("wrong: {mv} loses to {replies}"))
    } else {
        (Verdict::Wrong, format!("wrong: {mv} is met by {replies}, which leaves a chance of {percent:.0}%"))
    }
}

/// Plays `line` until its first player has a real move again. Gives the moves after the first, and the position.
fn until_next_turn(position: &Position, line: &[Move]) -> (Vec<Move>, Position) {
    let (mut played, mut next) = (Vec::new(), position.clone());
    for &mv in line {
        let is_pupils_turn = next.turn() == position.turn() && !next.must_pass();
        match next.after(mv) {
            Ok(after) if played.is_empty() || !is_pupils_turn => next = after,
            _ => break,
        }
        played.push(mv);
    }
    (played.into_iter().skip(1).collect(), next)
}

/// Judges `mv` as an answer in `position`. A foul is a wrong answer, and any other illegal move an error.
pub fn judge(
    engine: &mut Engine,
    position: &Position,
    mv: Move,
    limits: Limits,
    stop: &StopSignal,
) -> Result<Judgement, JudgeError> {
    let is_foul = match position.after(mv) {
        Ok(_) => false,
        Err(IllegalMove::Foul) => true,
        Err(cause) => return Err(JudgeError::IllegalMove { mv, cause }),
    };
    let examiner = &mut examiner(engine, position, limits, stop);
    let proven_win = match position {
        Position::FiveInARow(board) if !is_foul => {
            examiner.win(board, Question { ask: Ask::Move(mv), shortest: true, ..Question::VCT })?
        }
        _ => None,
    };
    let best = solution(examiner, position)?;
    let mut answer = match proven_win {
        Some(win) => win,
        None => examiner.look_at(position, mv)?,
    };
    let (verdict, text) = match position {
        Position::Othello(_) => judge_margin(&answer, best.as_ref()),
        Position::FiveInARow(_) => judge_attack(&mut answer, best.as_ref(), is_foul),
    };

    let mut judgement = Judgement {
        mv,
        verdict,
        score: answer.score.score,
        replies: Vec::new(),
        position: position.to_string(),
        solved: false,
        refutation: Vec::new(),
        solution: Vec::new(),
        text,
    };
    if verdict == Verdict::Right {
        let (replies, next) = until_next_turn(position, &answer.line);
        // A winning line ends with a four that cannot be answered.
        judgement.solved = next.outcome().is_some() || next.turn() != position.turn();
        (judgement.replies, judgement.position) = (replies, next.to_string());
    } else {
        judgement.refutation = answer.line[1..].to_vec();
        judgement.solution = best.map(|best| best.line).unwrap_or_default();
    }
    Ok(judgement)
}
