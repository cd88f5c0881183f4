//! A review's answer, as every interface gives it. Scores are from one side's view, rounded to hundredths.

use serde::Serialize;

use super::review::{Choice, ReviewedMove};
use super::summary::Summary;
use crate::base::{Color, Move, serialize_number};
use crate::game::{OpeningName, Position};
use crate::search::Certainty;

#[derive(Serialize)]
pub struct ReviewReport {
    pub game: &'static str,
    pub size: u8,
    pub black: String,
    pub white: String,
    pub event: String,
    pub date: String,
    pub result: Option<String>,
    pub opening: Option<OpeningName>,
    /// The side whose scores are given.
    pub view: Color,
    /// `discs` in Othello, and otherwise `percent`, the chance of winning.
    pub scale: &'static str,
    /// The number of the move that lost the game.
    pub turning_point: Option<usize>,
    pub total_loss: TotalLoss,
    /// The review was stopped, so it lacks the earlier moves.
    pub interrupted: bool,
    pub moves: Vec<MoveReport>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct TotalLoss {
    #[serde(serialize_with = "serialize_number")]
    pub black: f64,
    #[serde(serialize_with = "serialize_number")]
    pub white: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct MoveReport {
    /// From 1, as players count: without Othello's passes.
    pub number: usize,
    /// From 1, with every pass.
    pub ply: usize,
    pub color: Color,
    #[serde(rename = "move")]
    pub mv: Move,
    #[serde(serialize_with = "serialize_number")]
    pub score: f64,
    pub proof: Certainty,
    /// The played move itself, if none is better.
    pub best: Move,
    #[serde(serialize_with = "serialize_number")]
    pub best_score: f64,
    pub best_proof: Certainty,
    /// The best move, and what should follow it.
    pub pv: Vec<Move>,
    #[serde(serialize_with = "serialize_number")]
    pub loss: f64,
    /// The loss is more than the search's own error could explain.
    pub mistake: bool,
    pub depth: u32,
    /// The best moves and the played move, best first.
    pub choices: Vec<ChoiceReport>,
    /// Before the move.
    pub position: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub leaves_book: bool,
    /// None in Othello.
    #[serde(flatten)]
    pub five_in_a_row: Option<FiveInARowReport>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct FiveInARowReport {
    pub missed_win: bool,
    /// The kind of foul, if the move is one.
    pub foul: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChoiceReport {
    #[serde(rename = "move")]
    pub mv: Move,
    #[serde(serialize_with = "serialize_number")]
    pub score: f64,
    pub proof: Certainty,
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

impl Summary<'_> {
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
