//! The prover's options and answers, which Gomocup and GTP share apart from how they spell a move.

use crate::base::{Move, excerpt};
use crate::renju::{Ask, Finding, Position, Question, Solution};

/// Reads `vcf|vct [all|defend|move MOVE] [shortest] [threat-depth N]`, and returns the other words too.
pub fn parse_question(
    arguments: &str,
    position: &Position,
    read_move: impl Fn(&str) -> Result<Move, String>,
) -> Result<(Question, String), String> {
    let arguments = arguments.to_ascii_lowercase();
    let mut words = arguments.split_whitespace();
    let mut question = match words.next() {
        Some("vcf") => Question::VCF,
        Some("vct") => Question::VCT,
        _ => return Err("syntax error: expected the mode vcf or vct".into()),
    };
    let mut others = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "all" | "defend" | "move" if question.ask != Ask::Win => {
                return Err("syntax error: all, defend and move exclude each other".into());
            }
            "all" => question.ask = Ask::AllMoves,
            "defend" => question.ask = Ask::Defences,
            "move" => {
                let name = words.next().unwrap_or("");
                let mv = read_move(name)?;
                position
                    .after(mv)
                    .map_err(|cause| format!("illegal move: {} {cause}", name.to_ascii_uppercase()))?;
                question.ask = Ask::Move(mv);
            }
            "shortest" => question.shortest = true,
            "threat-depth" if question.threat_fours > 0 => {
                let depth = words.next().unwrap_or("");
                let fours = depth.parse().ok().filter(|&fours| fours > 0);
                question.threat_fours =
                    fours.ok_or_else(|| format!("syntax error: {} is not a threat depth", excerpt(depth)))?;
            }
            _ => others.push(word),
        }
    }
    Ok((question, others.join(" ")))
}

/// The main result, and then one line for each listed move.
pub fn describe(solution: &Solution, question: Question, name: impl Fn(Move) -> String) -> Vec<String> {
    let line = |label: &str, finding: &Finding| {
        finding.pv.iter().fold(label.to_string(), |line, &mv| format!("{line} {}", name(mv)))
    };
    let moves = solution.moves.iter().map(|finding| line(question.ask.label(finding.verdict), finding));
    [line(solution.main.verdict.name(), &solution.main)].into_iter().chain(moves).collect()
}
