//! Search results as text and JSON.

use std::time::Duration;

use serde_json::json;

use super::batch::Answer;
use crate::base::{Evaluation, Move, spaced};
use crate::engine::{Analysis, ForcedWin, ScoredLine, Solved, ThreatList, WinLine, WinResult};
use crate::search::Certainty;

pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

pub fn score_text(score: Evaluation) -> String {
    let winrate = score.winrate().map_or(String::new(), |winrate| format!("{:>4.0}%", 100.0 * winrate));
    format!("{score:>6}{winrate}")
}

/// The best line of one iteration, as a row of a table.
pub fn iteration(analysis: &Analysis) -> String {
    const MAX_MOVES: usize = 10;
    let Analysis { best, depth, nodes, seconds, .. } = analysis;
    let reach = match best.proof {
        Certainty::Estimate => format!("depth {depth}"),
        Certainty::Selective(percent) => format!("{percent}%"),
        proof => proof.name().into(),
    };
    let (score, line) = (score_text(best.score), spaced(&best.pv[..best.pv.len().min(MAX_MOVES)]));
    format!("{reach:<8} {score} {nodes:>12} nodes {seconds:>7.2} s  {line}")
}

fn line_text(line: &ScoredLine) -> String {
    let (mv, pv) = match line.mv {
        Some(mv) => (mv.to_string(), spaced(&line.pv)),
        None => ("-".into(), "game over".into()),
    };
    let proof = match line.proof {
        Certainty::Selective(percent) => format!("selective {percent}%"),
        proof => proof.name().into(),
    };
    format!("{mv:<4} {}  {proof:<8}  {pv}", score_text(line.score))
}

pub fn analysis(analysis: &Analysis) -> Answer {
    let Analysis { best, depth, nodes, seconds, moves, book } = analysis;
    let effort = if *book { "book".into() } else { format!("{nodes} nodes, {seconds:.3} s") };
    let lines = match moves.as_deref() {
        None => line_text(best) + "  ",
        Some([]) => line_text(best) + "\n",
        Some(moves) => moves.iter().map(|line| line_text(line) + "\n").collect(),
    };
    Answer { text: format!("{lines}(depth {depth}, {effort})"), json: json!(analysis) }
}

pub fn solved(solved: &Solved) -> Answer {
    match solved {
        Solved::Othello(answer) => analysis(answer),
        Solved::ForcedWin(answer) => forced_win(answer),
        Solved::Threats(list) => threats(list),
    }
}

fn win_text(label: &str, line: &WinLine) -> String {
    let doubt = if line.shortest == Some(false) { "  (perhaps not the shortest)" } else { "" };
    format!("{label}  {}{doubt}", spaced(&line.pv))
}

/// A line for each win or for the threat, and then one for the moves of each other result.
fn forced_win(answer: &ForcedWin) -> Answer {
    let ForcedWin { main, nodes, seconds, .. } = answer;
    let moves_that = |result| answer.moves.iter().flatten().filter(move |line| line.result == result);
    let mut lines = match (main.result, &answer.moves) {
        (WinResult::Win, _) if answer.lists_defences => vec![win_text("threat", main)],
        (WinResult::Win, Some(_)) => moves_that(WinResult::Win).map(|line| win_text("win", line)).collect(),
        (result, _) => vec![win_text(result.name(), main)],
    };
    for result in [WinResult::Holds, WinResult::Unknown] {
        let moves: Vec<Move> = moves_that(result).filter_map(|line| line.mv).collect();
        if !moves.is_empty() {
            lines.push(format!("{}  {}", result.name(), spaced(&moves)));
        }
    }
    if answer.lists_defences && main.result == WinResult::Win && lines.len() == 1 {
        lines.push("no defence holds".into());
    }
    if answer.asks_if_unique {
        lines.push(match (answer.unique, &answer.second) {
            (_, Some(line)) => format!("second solution  {}", spaced(line)),
            (Some(_), None) => "unique".into(),
            (None, None) => "a limit was reached, so there may be a second solution".into(),
        });
    }
    let gap = if lines.len() > 1 { "\n" } else { "  " };
    let text = format!("{}{gap}({nodes} nodes, {seconds:.3} s)", lines.join("\n").trim_end());
    Answer { text, json: json!(answer) }
}

/// A line for each kind.
fn threats(list: &ThreatList) -> Answer {
    let mut lines = Vec::new();
    for alike in list.threats.chunk_by(|one, other| one.kind == other.kind) {
        let moves: Vec<Move> = alike.iter().map(|threat| threat.mv).collect();
        lines.push(format!("{:<12}  {}", alike[0].kind.name(), spaced(&moves)));
    }
    if !list.complete {
        lines.push("a limit was reached, so quiet threats may be missing".into());
    }
    Answer { text: if lines.is_empty() { "none".into() } else { lines.join("\n") }, json: json!(list) }
}
