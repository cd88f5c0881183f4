//! A review's answer, as every interface gives it. Scores are from one side's view, rounded to hundredths.

use serde::Serialize;

use super::commentary::{Commentary, Remark};
use super::phase::Phase;
use super::review::{Choice, ReviewedMove, Step, Threat};
use super::reviewer::{ReviewOptions, review};
use super::score::rounded;
use crate::base::{Color, Move, serialize_number};
use crate::engine::{Engine, ResourceError};
use crate::game::{OpeningName, Position};
use crate::record::Record;
use crate::renju::OpeningRule;
use crate::search::{Certainty, StopSignal};

/// A reviewed game. Its scores are from one side's `view`, on its `scale`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewReport {
    /// Such as `othello`.
    pub game: &'static str,
    /// Of the board.
    pub size: u8,
    /// The player's name, or empty text.
    pub black: String,
    /// The player's name, or empty text.
    pub white: String,
    /// The tournament, or empty text.
    pub event: String,
    /// As the file wrote it.
    pub date: String,
    /// As SGF writes it, such as `B+12`.
    pub result: Option<String>,
    /// If it has a name.
    pub opening: Option<OpeningName>,
    /// The rule under which the opening was judged.
    pub opening_rule: Option<OpeningRule>,
    /// The side whose scores are given.
    pub view: Color,
    /// `discs` in Othello, and otherwise `percent`, the chance of winning.
    pub scale: &'static str,
    /// The number of the move that lost the game, or threw a win away to a draw. For a decision of the opening, it
    /// is that of the move which the decision is about.
    pub turning_point: Option<usize>,
    /// What each player's moves and decisions lost in all.
    pub total_loss: TotalLoss,
    /// The review was stopped, so it lacks the earlier moves.
    pub interrupted: bool,
    /// In playing order.
    pub moves: Vec<MoveReport>,
    /// The swaps, declarations, offers and choices under an opening rule, in playing order.
    pub decisions: Vec<DecisionReport>,
}

/// The sum of each side's losses.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TotalLoss {
    /// Over Black's moves.
    #[serde(serialize_with = "serialize_number")]
    pub black: f64,
    /// Over White's moves.
    #[serde(serialize_with = "serialize_number")]
    pub white: f64,
}

/// One move of a reviewed game, beside the best move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveReport {
    /// From 1, as players count: without Othello's passes.
    pub number: usize,
    /// From 1, with every pass.
    pub ply: usize,
    /// Of the disc or stone.
    pub color: Color,
    /// Who played it, by the colour that this player has after the opening. It differs from `color` only under an
    /// opening rule, and is `None` if the record leaves out the swaps.
    pub player: Option<Color>,
    /// The part of the game that it belongs to.
    pub phase: Phase,
    /// The move that was played.
    #[serde(rename = "move")]
    pub mv: Move,
    /// After that move.
    #[serde(serialize_with = "serialize_number")]
    pub score: f64,
    /// How certain `score` is.
    pub proof: Certainty,
    /// The played move itself, if none is better.
    pub best: Move,
    /// After the best move.
    #[serde(serialize_with = "serialize_number")]
    pub best_score: f64,
    /// How certain it is that `best_score` is the position's score.
    pub best_proof: Certainty,
    /// The best move, and what should follow it.
    pub pv: Vec<Move>,
    /// How much worse the move is than the best, for its player.
    #[serde(serialize_with = "serialize_number")]
    pub loss: f64,
    /// The loss is proven, or more than the search's own error could explain.
    pub mistake: bool,
    /// The player had a proven win, and let it go.
    pub missed_win: bool,
    /// What the table says of it.
    pub remarks: Vec<Remark>,
    /// Of the search, or 0 for a move that an opening rule governs.
    pub depth: u32,
    /// The best moves and the played move, best first.
    pub choices: Vec<ChoiceReport>,
    /// Before the move.
    pub position: String,
    /// It is the first move to a position that the book does not have.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub leaves_book: bool,
    /// None in Othello.
    #[serde(flatten)]
    pub five_in_a_row: Option<FiveInARowReport>,
}

/// What a review says of a move only in five in a row.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FiveInARowReport {
    /// The kind of foul, if the move is one.
    pub foul: Option<&'static str>,
    /// Of a losing move: the win that the opponent threatened before it, if one was found.
    pub threat: Option<Threat>,
    /// Of a losing move: the opponent's best line after it.
    pub refutation: Vec<Move>,
    /// Of a losing move: up to six moves that would have kept a chance of at least 25%.
    pub defences: Vec<Move>,
}

/// A decision under an opening rule that is not a move, beside the best decision.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DecisionReport {
    /// On the board before it.
    pub stones: usize,
    /// Who made it, as for a move.
    pub player: Option<Color>,
    /// Its text, such as `swap` or `offer g7 j8`.
    pub decision: String,
    /// After that decision.
    #[serde(serialize_with = "serialize_number")]
    pub score: f64,
    /// The decision itself, if none is better.
    pub best: String,
    /// After the best decision.
    #[serde(serialize_with = "serialize_number")]
    pub best_score: f64,
    /// How much worse the decision is than the best, for its player.
    #[serde(serialize_with = "serialize_number")]
    pub loss: f64,
    /// The loss is proven, or more than the search's own error could explain.
    pub mistake: bool,
    /// What the table says of it.
    pub remarks: Vec<Remark>,
}

/// A move that could have been played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChoiceReport {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// After it.
    #[serde(serialize_with = "serialize_number")]
    pub score: f64,
    /// How certain the score is.
    pub proof: Certainty,
    /// The move, and what should follow it.
    pub pv: Vec<Move>,
}

fn five_in_a_row(reviewed: &ReviewedMove, position: &Position) -> Option<FiveInARowReport> {
    let Position::FiveInARow(board) = position else { return None };
    let fouls = if reviewed.is_foul { board.fouls() } else { Vec::new() };
    let foul = fouls.into_iter().find(|&(point, _)| reviewed.played.mv() == Move::Place(point));
    let oversight = reviewed.oversight.clone();
    Some(FiveInARowReport {
        foul: foul.map(|(_, foul)| foul.name()),
        refutation: if oversight.is_some() { reviewed.played.line[1..].to_vec() } else { Vec::new() },
        threat: oversight.as_ref().and_then(|oversight| oversight.threat.clone()),
        defences: oversight.map(|oversight| oversight.defences).unwrap_or_default(),
    })
}

/// Reviews a game, for a caller that wants only the answer.
pub fn report(
    engine: &mut Engine,
    record: Record,
    options: &ReviewOptions,
    stop: &StopSignal,
) -> Result<ReviewReport, ResourceError> {
    report_with_progress(engine, record, options, stop, |_, _| {})
}

/// After each move, `progress` gets the number of moves that are done and of all.
pub fn report_with_progress(
    engine: &mut Engine,
    record: Record,
    options: &ReviewOptions,
    stop: &StopSignal,
    mut progress: impl FnMut(usize, usize),
) -> Result<ReviewReport, ResourceError> {
    let (mut done, total) = (0, options.plies(&record).len());
    let on_move = || {
        done += 1;
        progress(done, total);
    };
    let review = review(engine, record, options, false, stop, on_move)?;
    Ok(Commentary { review: &review, view: options.view }.report())
}

impl Commentary<'_> {
    pub fn report(&self) -> ReviewReport {
        let record = &self.review.record;
        let positions = record.positions();
        let [black_loss, white_loss] = Color::BOTH.map(|color| self.total_loss(color));
        let [black, white] = record.tags.players.clone();
        ReviewReport {
            game: record.variant().game().name(),
            size: record.variant().size(),
            black,
            white,
            event: record.tags.event.clone(),
            date: record.tags.date.clone(),
            result: record.ending().map(|ending| ending.to_string()),
            opening: record.opening_name(),
            opening_rule: self.review.opening_rule,
            view: self.view,
            scale: self.by_game("discs", "percent"),
            turning_point: self.review.turning_point.map(|step| self.step_number(step)),
            total_loss: TotalLoss { black: black_loss, white: white_loss },
            interrupted: self.review.is_interrupted,
            moves: (0..self.review.moves.len()).map(|index| self.move_report(index, &positions)).collect(),
            decisions: (0..self.review.decisions.len()).map(|index| self.decision_report(index)).collect(),
        }
    }

    fn decision_report(&self, index: usize) -> DecisionReport {
        let reviewed = &self.review.decisions[index];
        let seen = |score| rounded(self.as_seen(reviewed.player, score).value());
        DecisionReport {
            stones: reviewed.stones,
            player: reviewed.is_player_known.then_some(reviewed.player),
            decision: reviewed.played.0.to_string(),
            score: seen(reviewed.played.1),
            best: reviewed.best.0.to_string(),
            best_score: seen(reviewed.best.1),
            loss: reviewed.gap().loss(),
            mistake: reviewed.gap().is_mistake(),
            remarks: self.remarks(Step::Decision(index)),
        }
    }

    fn move_report(&self, index: usize, positions: &[Position]) -> MoveReport {
        let reviewed = &self.review.moves[index];
        let position = &positions[reviewed.ply];
        let report = |choice: &Choice| {
            let score = self.as_seen(reviewed.player, choice.score);
            ChoiceReport {
                mv: choice.mv(),
                score: rounded(score.value()),
                proof: score.proof,
                pv: choice.line.clone(),
            }
        };
        let (played, best) = (report(&reviewed.played), report(&reviewed.best));
        MoveReport {
            number: self.number(reviewed),
            ply: reviewed.ply + 1,
            color: reviewed.color,
            player: reviewed.is_player_known.then_some(reviewed.player),
            phase: Phase::of(position),
            mv: played.mv,
            score: played.score,
            proof: played.proof,
            best: best.mv,
            best_score: best.score,
            best_proof: best.proof,
            pv: best.pv,
            loss: reviewed.gap().loss(),
            mistake: reviewed.is_mistake(),
            missed_win: reviewed.missed_a_win(),
            remarks: self.remarks(Step::Move(index)),
            depth: reviewed.depth.unwrap_or(0),
            choices: reviewed.choices().into_iter().map(report).collect(),
            position: position.to_string(),
            leaves_book: reviewed.leaves_book,
            five_in_a_row: five_in_a_row(reviewed, position),
        }
    }
}
