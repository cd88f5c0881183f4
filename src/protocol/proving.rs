//! The prover's options and answers, which Gomocup and GTP share apart from how they spell a move.

use crate::base::{IllegalMove, Move, excerpt};
use crate::engine::{Engine, Mode, SolveError, SolveOptions, Solved, WinLine};
use crate::game::Position;
use crate::search::StopSignal;

#[derive(Debug, thiserror::Error)]
pub enum QuestionError {
    #[error("syntax error: expected the mode vcf or vct")]
    Mode,
    #[error("syntax error: all, defend and move exclude each other")]
    TwoQuestions,
    #[error("syntax error: {} is not a threat depth", excerpt(.0))]
    ThreatDepth(String),
    #[error("illegal move: {name} {cause}")]
    IllegalMove { name: String, cause: IllegalMove },
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// Reads `vcf|vct [all|defend|move MOVE] [shortest] [threat-depth N]`, and returns the other words too.
pub fn parse_question<E: From<QuestionError>>(
    arguments: &str,
    position: &Position,
    read_move: impl Fn(&str) -> Result<Move, E>,
) -> Result<(SolveOptions, String), E> {
    let arguments = arguments.to_ascii_lowercase();
    let mut words = arguments.split_whitespace();
    let mode = match words.next() {
        Some("vcf") => Mode::Vcf,
        Some("vct") => Mode::Vct,
        _ => return Err(QuestionError::Mode.into()),
    };
    let mut question = SolveOptions { mode: Some(mode), ..SolveOptions::default() };
    let mut others = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "all" | "defend" | "move" if question.all || question.defend || question.first.is_some() => {
                return Err(QuestionError::TwoQuestions.into());
            }
            "all" => question.all = true,
            "defend" => question.defend = true,
            "move" => {
                let name = words.next().unwrap_or("");
                let mv = read_move(name)?;
                if let Err(cause) = position.after(mv) {
                    return Err(QuestionError::IllegalMove { name: name.to_ascii_uppercase(), cause }.into());
                }
                question.first = Some(mv);
            }
            "shortest" => question.shortest = true,
            "threat-depth" if mode == Mode::Vct => {
                let depth = words.next().unwrap_or("");
                match depth.parse() {
                    Ok(fours) if fours > 0 => question.threat_depth = Some(fours),
                    _ => return Err(QuestionError::ThreatDepth(depth.into()).into()),
                }
            }
            _ => others.push(word),
        }
    }
    Ok((question, others.join(" ")))
}

/// Asks the prover. The lines are its main result, and then one for each listed move.
pub fn answer(
    engine: &mut Engine,
    position: &Position,
    question: &SolveOptions,
    stop: &StopSignal,
    name: fn(Move) -> String,
) -> Result<Vec<String>, QuestionError> {
    let Solved::ForcedWin(answer) = engine.solve(position, question, stop, &mut |_| {})? else {
        unreachable!("only five in a row is asked for a forced win")
    };
    let text = |line: &WinLine| {
        let mut words = vec![line.result.name().to_string()];
        words.extend(line.pv.iter().copied().map(name));
        words.join(" ")
    };
    Ok([&answer.main].into_iter().chain(answer.moves.iter().flatten()).map(text).collect())
}
