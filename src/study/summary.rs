//! What each player lost over many reviewed games, in all and by phase.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::phase::Phase;
use super::report::ReviewReport;
use super::score::rounded;
use crate::base::{Color, serialize_number};
use crate::record::{csv_line, guarded};

/// What some moves lost. An opening's decisions count as moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Losses {
    /// How many were reviewed.
    pub moves: usize,
    /// The sum of their losses.
    #[serde(serialize_with = "serialize_number")]
    pub loss: f64,
    /// How many were mistakes.
    pub mistakes: usize,
    /// The mean loss, or 0 if there was no move.
    #[serde(serialize_with = "serialize_number")]
    pub loss_per_move: f64,
}

impl Losses {
    fn add(&mut self, other: Losses) {
        self.moves += other.moves;
        self.loss = rounded(self.loss + other.loss);
        self.mistakes += other.mistakes;
        self.loss_per_move = rounded(self.loss / self.moves.max(1) as f64);
    }
}

/// One player's row of a summary. A player of both Othello and five in a row has a row for each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// The name, or `black` or `white` where a record has none.
    pub player: String,
    /// The unit of the losses: `discs` or `percent`.
    pub scale: String,
    /// How many the player took part in.
    pub games: usize,
    /// Over all the phases.
    #[serde(flatten)]
    pub total: Losses,
    /// In [`Phase::Opening`].
    pub opening: Losses,
    /// In [`Phase::Midgame`].
    pub midgame: Losses,
    /// In [`Phase::Endgame`].
    pub endgame: Losses,
}

impl PlayerSummary {
    fn count(&mut self, phase: Phase, loss: f64, is_mistake: bool) {
        let one = Losses { moves: 1, loss, mistakes: usize::from(is_mistake), loss_per_move: loss };
        self.total.add(one);
        match phase {
            Phase::Opening => self.opening.add(one),
            Phase::Midgame => self.midgame.add(one),
            Phase::Endgame => self.endgame.add(one),
        }
    }

    fn parts(&self) -> [Losses; 4] {
        [self.total, self.opening, self.midgame, self.endgame]
    }
}

fn row_of(review: &ReviewReport, color: Color, name: &str) -> PlayerSummary {
    let player = if name.trim().is_empty() { color.to_string() } else { name.trim().into() };
    let mut row = PlayerSummary { player, scale: review.scale.into(), games: 1, ..PlayerSummary::default() };
    for step in review.moves.iter().filter(|step| step.player == Some(color)) {
        row.count(step.phase, step.loss, step.mistake);
    }
    for step in review.decisions.iter().filter(|step| step.player == Some(color)) {
        row.count(Phase::Opening, step.loss, step.mistake);
    }
    row
}

/// Rows that are being added up, by scale and player.
#[derive(Default)]
pub struct Summary(BTreeMap<(String, String), PlayerSummary>);

impl Summary {
    pub fn add(&mut self, row: PlayerSummary) {
        let PlayerSummary { player, scale, .. } = row.clone();
        let empty =
            PlayerSummary { player: player.clone(), scale: scale.clone(), ..PlayerSummary::default() };
        let sum = self.0.entry((scale, player)).or_insert(empty);
        sum.games += row.games;
        sum.total.add(row.total);
        sum.opening.add(row.opening);
        sum.midgame.add(row.midgame);
        sum.endgame.add(row.endgame);
    }

    /// Those with the most games first, and then by name.
    pub fn rows(self) -> Vec<PlayerSummary> {
        let mut rows = Vec::from_iter(self.0.into_values());
        rows.sort_by_key(|row| (row.scale.clone(), Reverse(row.games)));
        rows
    }
}

/// A row for each player of the reviewed games, as `monoku review --summary` gives them. Those with the most games
/// come first.
///
/// ```
/// use monoku::{Engine, Limits, records};
///
/// let game = records::read("(;GM[2]PB[Ann]PW[Bob];B[fe];W[df];B[cc])".as_bytes()).next().unwrap()?;
/// let review = Engine::builder().build()?.review(&game, Limits::depth(3))?;
/// let rows = records::summarize([&review]);
/// assert_eq!((rows[0].player.as_str(), rows[0].opening.moves), ("Ann", 2));
/// # Ok::<(), monoku::Error>(())
/// ```
pub fn summarize<'a>(reviews: impl IntoIterator<Item = &'a ReviewReport>) -> Vec<PlayerSummary> {
    let mut summary = Summary::default();
    for review in reviews {
        let black = row_of(review, Color::Black, &review.black);
        let mut white = row_of(review, Color::White, &review.white);
        // A game against oneself is one game.
        white.games = usize::from(white.player != black.player);
        summary.add(black);
        summary.add(white);
    }
    summary.rows()
}

/// The name comes last, since the width of its letters is not known.
pub fn summary_table(rows: &[PlayerSummary]) -> String {
    let mut lines = Vec::new();
    for alike in rows.chunk_by(|one, other| one.scale == other.scale) {
        lines.push("Games     Loss        All     Opening     Midgame     Endgame  Player".to_string());
        for row in alike {
            let cell = |part: Losses| match part.moves {
                0 => format!("{:>11}", "-"),
                _ => format!("{:>11}", format!("{:.2} ({})", part.loss_per_move, part.mistakes)),
            };
            let (cells, name) = (row.parts().map(cell).join(" "), row.player.replace(char::is_control, " "));
            lines.push(format!("{:>5} {:>8.1}{cells}  {name}", row.games, row.total.loss));
        }
        lines.push(format!(
            "Losses are in {}: the sum, and then for each move, with the mistakes in brackets",
            alike[0].scale
        ));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn summary_csv(rows: &[PlayerSummary]) -> String {
    let mut names = ["player", "scale", "games"].map(String::from).to_vec();
    for prefix in ["", "opening_", "midgame_", "endgame_"] {
        names.extend(["moves", "loss", "mistakes", "loss_per_move"].map(|name| format!("{prefix}{name}")));
    }
    let mut text = csv_line(names);
    for row in rows {
        let mut cells = vec![guarded(row.player.clone()), row.scale.clone(), row.games.to_string()];
        for Losses { moves, loss, mistakes, loss_per_move } in row.parts() {
            cells.extend([
                moves.to_string(),
                loss.to_string(),
                mistakes.to_string(),
                loss_per_move.to_string(),
            ]);
        }
        text += &csv_line(cells);
    }
    text
}
