//! How a tree of moves writes scores in its labels and comments, and how a note is told from a score.
//!
//! RenLib's customary labels are `W25` and `L25` for a five at move 25, `v30` and `m30` for plus and minus 30 points,
//! and a bare `W` or `a`, and `L` or `c`, for a win and a loss.

use std::collections::HashSet;

use super::entry::{BookScore, MAX_ESTIMATE, UNKNOWN_PLIES};
use crate::base::Score;
use crate::game::Position;

/// Goes before a note that would otherwise be read as a score, as in a spreadsheet.
const GUARD: char = '\'';

fn stones(position: &Position) -> u32 {
    u32::from(position.variant().size()).pow(2) - position.empty_points()
}

/// The score of the move that makes so many `stones`, if its label has the form of one.
fn score_of_label(label: &str, stones: u32) -> Option<Score> {
    match label {
        "W" | "a" => return Some(Score::win_in(UNKNOWN_PLIES)),
        "L" | "c" => return Some(Score::loss_in(UNKNOWN_PLIES)),
        _ => {}
    }
    let (letter, digits) = label.split_at_checked(1).filter(|(_, digits)| !digits.starts_with('+'))?;
    let number = u32::from(digits.parse::<u16>().ok()?);
    let plies = (number + 1).checked_sub(stones).filter(|plies| (1..UNKNOWN_PLIES).contains(plies));
    let points = Score::new((number as i32).min(MAX_ESTIMATE));
    match letter {
        "W" => plies.map(Score::win_in),
        "L" => plies.map(Score::loss_in),
        "v" => Some(points),
        "m" => Some(-points),
        _ => None,
    }
}

/// The label of a move that leads to `position`, and has this score.
pub fn label_of_score(value: BookScore, position: &Position) -> String {
    let last_move = value.known_plies().map(|plies| (stones(position) + plies - 1).to_string());
    match value.score.points() {
        _ if value.score.is_win() => format!("W{}", last_move.unwrap_or_default()),
        _ if value.score.is_loss() => format!("L{}", last_move.unwrap_or_default()),
        points @ 0.. => format!("v{points}"),
        points => format!("m{}", -points),
    }
}

/// All the labels of one tree. They show whether its bare letters are results, or only tell moves apart.
pub struct Labels<'a> {
    used: HashSet<&'a str>,
    /// Some label other than `a` has the form of a score.
    has_scores: bool,
}

impl<'a> Labels<'a> {
    pub fn new(used: HashSet<&'a str>) -> Labels<'a> {
        let has_scores = used.iter().any(|&label| label != "a" && is_score_label(label));
        Labels { used, has_scores }
    }

    /// The score of the move that leads to `position`, if its label is one.
    pub fn score(&self, label: &str, position: &Position) -> Option<Score> {
        let uses_any = |letters: &[&str]| letters.iter().any(|letter| self.used.contains(letter));
        // Moves that are lettered in order use the neighbouring letters too.
        let is_lettering = match label {
            "a" => uses_any(&["b", "d"]) || !self.has_scores,
            "c" => uses_any(&["b", "d"]),
            "L" => uses_any(&["K", "M"]),
            "W" => uses_any(&["V", "X"]),
            _ => false,
        };
        score_of_label(label, stones(position)).filter(|_| !is_lettering)
    }
}

pub fn is_score_label(label: &str) -> bool {
    score_of_label(label, 1).is_some()
}

/// The first line of a comment that gives a move's score.
pub fn score_line(score: f64) -> String {
    format!("score {score:+}")
}

/// The score that a comment begins with, and the rest of it.
pub fn split_score(comment: &str) -> Option<(f64, &str)> {
    let (line, rest) = comment.split_once('\n').unwrap_or((comment, ""));
    let score: f64 = line.strip_prefix("score ")?.parse().ok()?;
    (score.is_finite() && score_line(score) == line).then_some((score, rest))
}

/// Also of the form `+3.5 0.041s`, in which a match records a score.
pub fn is_score_comment(comment: &str) -> bool {
    let line = comment.lines().next().unwrap_or_default();
    split_score(comment).is_some() || (line.starts_with(['+', '-']) && line.ends_with('s'))
}

pub fn guarded(note: &str, is_score: fn(&str) -> bool) -> String {
    if is_score(note.trim_start_matches(GUARD)) { format!("{GUARD}{note}") } else { note.into() }
}

pub fn unguarded(note: &str, is_score: fn(&str) -> bool) -> &str {
    note.strip_prefix(GUARD).filter(|rest| is_score(rest.trim_start_matches(GUARD))).unwrap_or(note)
}
