//! Search results as text and JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::batch::Answer;
use crate::base::{Evaluation, Move};
use crate::engine::{Analysis, ScoredLine, Threats};
use crate::renju::{Ask, Finding, Question, Solution, Verdict};
use crate::search::{Proof, Report};

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn spaced(moves: &[Move]) -> String {
    names(moves).join(" ")
}

pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// `score`, and in five in a row `winrate`.
pub fn add_score(object: &mut Value, score: Evaluation) {
    object["score"] = json!(score);
    if let Some(winrate) = score.rounded_winrate() {
        object["winrate"] = json!(winrate);
    }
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
        Proof::Estimate => format!("depth {depth}"),
        Proof::Selective(percent) => format!("{percent}%"),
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
        Proof::Selective(percent) => format!("selective {percent}%"),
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

/// The best line, or with `as_list` all of them.
pub fn report(report: &Report, as_list: bool) -> Answer {
    analysis(&Analysis::new(report, as_list))
}

fn finding_json(label: &str, finding: &Finding, question: Question) -> Value {
    let mut object =
        json!({"result": label, "move": finding.pv.first().map(Move::to_string), "pv": names(&finding.pv)});
    if let Some(plies) = finding.verdict.plies() {
        object["plies_to_five"] = json!(plies);
        if question.shortest {
            object["shortest"] = json!(finding.is_shortest);
        }
    }
    object
}

fn finding_text(label: &str, finding: &Finding, question: Question) -> String {
    let may_be_longer = question.shortest && is_win(finding) && !finding.is_shortest;
    let doubt = if may_be_longer { "  (perhaps not the shortest)" } else { "" };
    format!("{label}  {}{doubt}", spaced(&finding.pv))
}

fn is_win(finding: &Finding) -> bool {
    finding.verdict.plies().is_some()
}

/// A line for each win or for the threat, and then one for the moves of each other verdict.
fn solution_lines(solution: &Solution, question: Question) -> Vec<String> {
    let main = &solution.main;
    let mut lines = Vec::new();
    match question.ask {
        Ask::AllMoves if is_win(main) => {
            for win in solution.moves.iter().filter(|finding| is_win(finding)) {
                lines.push(finding_text("win", win, question));
            }
        }
        Ask::Defences if is_win(main) => {
            lines.push(finding_text("threat", main, question));
            if solution.moves.is_empty() {
                lines.push("no defence holds".into());
            }
        }
        _ => lines.push(finding_text(main.verdict.name(), main, question)),
    }
    for verdict in [Verdict::None, Verdict::Unknown] {
        let findings = solution.moves.iter().filter(|finding| finding.verdict == verdict);
        let moves: Vec<Move> = findings.map(|finding| finding.pv[0]).collect();
        if !moves.is_empty() {
            lines.push(format!("{}  {}", question.ask.label(verdict), spaced(&moves)));
        }
    }
    lines
}

pub fn solution(solution: &Solution, question: Question) -> Answer {
    let seconds = seconds(solution.elapsed);
    let mut json = finding_json(solution.main.verdict.name(), &solution.main, question);
    json["nodes"] = json!(solution.nodes);
    json["seconds"] = json!(seconds);
    if matches!(question.ask, Ask::AllMoves | Ask::Defences) {
        let as_json =
            |finding: &Finding| finding_json(question.ask.label(finding.verdict), finding, question);
        json["moves"] = solution.moves.iter().map(as_json).collect();
    }
    let lines = solution_lines(solution, question);
    let gap = if lines.len() > 1 { "\n" } else { "  " };
    let text = format!("{}{gap}({} nodes, {seconds:.3} s)", lines.join("\n").trim_end(), solution.nodes);
    Answer { text, json }
}

/// A line for each kind.
pub fn threats(threats: &Threats) -> Answer {
    let mut lines = Vec::new();
    for alike in threats.moves.chunk_by(|one, other| one.1 == other.1) {
        let points: Vec<Move> = alike.iter().map(|&(point, _)| Move::Place(point)).collect();
        lines.push(format!("{:<12}  {}", alike[0].1.name(), spaced(&points)));
    }
    if !threats.is_complete {
        lines.push("a limit was reached, so quiet threats may be missing".into());
    }
    let moves =
        threats.moves.iter().map(|(point, kind)| json!({"move": point.to_string(), "kind": kind.name()}));
    let json = json!({"threats": moves.collect::<Value>(), "complete": threats.is_complete});
    Answer { text: if lines.is_empty() { "none".into() } else { lines.join("\n") }, json }
}
