//! A position with marks on it, and its drawing as text.

use std::collections::BTreeMap;

use crate::base::{Color, Evaluation, Move, Point};
use crate::engine::Goal;
use crate::game::Position;
use crate::record::Record;
use crate::search::{Certainty, Line};

const FIVE_IN_A_ROW_SCORES: usize = 12;

pub struct Diagram {
    pub position: Position,
    pub last: Option<Point>,
    pub fouls: Vec<Point>,
    /// Move numbers on stones, and scores on empty points.
    pub labels: BTreeMap<Point, String>,
    pub(super) title: String,
}

/// On one line, and without the characters that XML forbids.
fn title_of(record: &Record) -> String {
    let [black, white] = &record.tags.players;
    if black.is_empty() && white.is_empty() {
        return String::new();
    }
    let is_unfit = |symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}');
    format!("{black} against {white}").replace(is_unfit, " ")
}

/// For the side to move. An estimate has `~` after it; `W5` and `L6` are a five in so many plies.
pub fn score_label(line: &Line) -> String {
    let doubt = if matches!(line.proof, Certainty::Exact | Certainty::Outcome) { "" } else { "~" };
    let plies = line.score.known_plies().map_or(String::new(), |plies| plies.to_string());
    match (line.score, line.proof) {
        (Evaluation::Discs(sign), Certainty::Outcome) if sign > 0.0 => "W".into(),
        (Evaluation::Discs(sign), Certainty::Outcome) if sign < 0.0 => "L".into(),
        (Evaluation::Discs(_), Certainty::Outcome) => "D".into(),
        (Evaluation::Discs(discs), _) => format!("{:+}{doubt}", discs.round() as i32),
        (Evaluation::WinIn(_), _) => format!("W{plies}{doubt}"),
        (Evaluation::LossIn(_), _) => format!("L{plies}{doubt}"),
        (score, _) => format!("{:.0}%", 100.0 * score.winrate().unwrap_or(0.5)),
    }
}

impl Diagram {
    /// The end of a record's main line.
    pub fn of(record: &Record) -> Diagram {
        let position = record.end();
        Diagram {
            last: record.moves().into_iter().rev().find_map(|mv| mv.point()),
            fouls: if position.outcome().is_none() { position.fouls() } else { Vec::new() },
            labels: BTreeMap::new(),
            title: title_of(record),
            position,
        }
    }

    pub fn add_numbers(&mut self, record: &Record) {
        let numbered = record.moves().into_iter().filter(|&mv| record.variant().is_numbered(mv));
        for (index, mv) in numbered.enumerate() {
            if let Some(point) = mv.point() {
                self.labels.insert(point, (index + 1).to_string());
            }
        }
    }

    /// The search that gives [`Diagram::add_scores`] its lines.
    pub fn goal_for_scores(position: &Position) -> Goal {
        match position {
            Position::Othello(_) => Goal::Solve(usize::MAX),
            Position::FiveInARow(_) => Goal::Lines(FIVE_IN_A_ROW_SCORES),
        }
    }

    pub fn add_scores(&mut self, lines: &[Line]) {
        for line in lines {
            if let Some(&Move::Place(point)) = line.pv.first() {
                self.labels.insert(point, score_label(line));
            }
        }
    }

    /// Marks the fifth moves on offer.
    pub fn add_offers(&mut self, points: &[Point]) {
        self.labels.extend(points.iter().map(|&point| (point, "?".into())));
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn state(&self) -> String {
        let state = match self.position.outcome().map(|outcome| outcome.winner()) {
            None => format!("{} to move", self.position.turn()),
            Some(Some(color)) => format!("{color} wins"),
            Some(None) => "draw".into(),
        };
        match &self.position {
            Position::Othello(position) => {
                format!(
                    "{state}; black {}, white {}",
                    position.discs(Color::Black),
                    position.discs(Color::White)
                )
            }
            Position::FiveInARow(_) => state,
        }
    }

    /// `X` is black, `O` white, `#` blocked and `!` a foul; the last move is in brackets.
    pub fn board_text(&self) -> String {
        let variant = self.position.variant();
        let cell = |point: Point| match (self.labels.get(&point), self.position.piece(point)) {
            (Some(label), Some(color)) => format!("{}{label}", color.symbol()),
            (Some(label), None) => label.clone(),
            _ if self.fouls.contains(&point) => "!".into(),
            _ => self.position.symbol(point).into(),
        };
        let width = Point::all(variant.size()).map(|point| cell(point).len()).max().unwrap_or(1);
        let heading: String =
            (b'a'..b'a' + variant.size()).map(|letter| format!(" {:>width$}", char::from(letter))).collect();
        let mut lines = Vec::from_iter(Some(self.title.clone()).filter(|title| !title.is_empty()));
        lines.push(format!("  {heading}"));
        for y in (0..variant.size()).map(|row| variant.row_from_top(row)) {
            let mut line = format!("{:>2}", y + 1);
            for point in (0..variant.size()).map(|x| Point::new(x, y)) {
                let is_last = self.last == Some(point);
                let text = if is_last { format!("({})", cell(point)) } else { cell(point) + " " };
                // The brackets take the place of the spaces on either side.
                let end = 2 + (usize::from(point.x) + 1) * (width + 1) + 1;
                line.truncate(line.trim_end().len());
                line += &format!("{text:>0$}", end - line.len());
            }
            lines.push(line.trim_end().into());
        }
        lines.join("\n")
    }

    pub fn text(&self) -> String {
        format!("{}\n{}", self.board_text(), self.state())
    }
}
