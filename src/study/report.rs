//! A review's answer, as every interface gives it. Scores are from one side's view, rounded to hundredths.

use serde::Serialize;

use super::commentary::Commentary;
use super::review::{Choice, ReviewedMove};
use super::reviewer::{ReviewOptions, review};
use crate::base::{Color, Move, serialize_number};
use crate::engine::{Engine, ResourceError};
use crate::game::{OpeningName, Position};
use crate::record::Record;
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
    /// The side whose scores are given.
    pub view: Color,
    /// `discs` in Othello, and otherwise `percent`, the chance of winning.
    pub scale: &'static str,
    /// The number of the move that lost the game.
    pub turning_point: Option<usize>,
    /// What each side's moves lost in all.
    pub total_loss: TotalLoss,
    /// The review was stopped, so it lacks the earlier moves.
    pub interrupted: bool,
    /// In playing order.
    pub moves: Vec<MoveReport>,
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
    /// The side that played it.
    pub color: Color,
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
    /// How certain `best_score` is.
    pub best_proof: Certainty,
    /// The best move, and what should follow it.
    pub pv: Vec<Move>,
    /// How much worse the move is than the best, for its player.
    #[serde(serialize_with = "serialize_number")]
    pub loss: f64,
    /// The loss is more than the search's own error could explain.
    pub mistake: bool,
    /// At which the two were compared.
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
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct FiveInARowReport {
    /// The player had a proven forced win, and let it go.
    pub missed_win: bool,
    /// The kind of foul, if the move is one.
    pub foul: Option<&'static str>,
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

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn five_in_a_row(reviewed: &ReviewedMove, position: &Position) -> Option<FiveInARowReport> {
    let Position::FiveInARow(board) = position else { return None };
    let fouls = if reviewed.is_foul { board.fouls() } else { Vec::new() };
    let foul = fouls.into_iter().find(|&(point, _)| reviewed.played.mv() == Move::Place(point));
    Some(FiveInARowReport { missed_win: reviewed.missed_a_win(), foul: foul.map(|(_, foul)| foul.name()) })
}

/// Reviews a game, for a caller that wants only the answer.
pub fn report(
    engine: &mut Engine,
    record: Record,
    options: &ReviewOptions,
    stop: &StopSignal,
) -> Result<ReviewReport, ResourceError> {
    let review = review(engine, record, options, false, stop, || {})?;
    Ok(Commentary { review: &review, view: options.view }.report())
}

impl Commentary<'_> {
    pub fn report(&self) -> ReviewReport {
        let record = &self.review.record;
        let positions = record.positions();
        let move_report = |reviewed: &ReviewedMove| self.move_report(reviewed, &positions[reviewed.ply]);
        let [black_loss, white_loss] = Color::BOTH.map(|color| rounded(self.total_loss(color)));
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
            view: self.view,
            scale: self.by_game("discs", "percent"),
            turning_point: self.turning_point().map(|reviewed| self.number(reviewed)),
            total_loss: TotalLoss { black: black_loss, white: white_loss },
            interrupted: self.review.is_interrupted,
            moves: self.review.moves.iter().map(move_report).collect(),
        }
    }

    fn move_report(&self, reviewed: &ReviewedMove, position: &Position) -> MoveReport {
        let report = |choice: &Choice| {
            let score = self.as_seen(reviewed, choice);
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
            mv: played.mv,
            score: played.score,
            proof: played.proof,
            best: best.mv,
            best_score: best.score,
            best_proof: best.proof,
            pv: best.pv,
            loss: rounded(reviewed.loss()),
            mistake: reviewed.is_mistake(),
            depth: reviewed.depth,
            choices: reviewed.choices().into_iter().map(report).collect(),
            position: position.to_string(),
            leaves_book: reviewed.leaves_book,
            five_in_a_row: five_in_a_row(reviewed, position),
        }
    }
}
