//! The prover's options and answers, which Gomocup and GTP share apart from how they spell a move.

use crate::base::{IllegalMove, Move, excerpt};
use crate::engine::{Engine, ForcedWin, Goal, Query, ResourceError, WinLine};
use crate::game;
use crate::renju::{Ask, Position, Question};
use crate::search::{Limits, StopSignal};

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
}

/// Reads `vcf|vct [all|defend|move MOVE] [shortest] [threat-depth N]`, and returns the other words too.
pub fn parse_question<E: From<QuestionError>>(
    arguments: &str,
    position: &Position,
    read_move: impl Fn(&str) -> Result<Move, E>,
) -> Result<(Question, String), E> {
    let arguments = arguments.to_ascii_lowercase();
    let mut words = arguments.split_whitespace();
    let mut question = match words.next() {
        Some("vcf") => Question::VCF,
        Some("vct") => Question::VCT,
        _ => return Err(QuestionError::Mode.into()),
    };
    let mut others = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "all" | "defend" | "move" if question.ask != Ask::Win => {
                return Err(QuestionError::TwoQuestions.into());
            }
            "all" => question.ask = Ask::AllMoves,
            "defend" => question.ask = Ask::Defences,
            "move" => {
                let name = words.next().unwrap_or("");
                let mv = read_move(name)?;
                if let Err(cause) = position.after(mv) {
                    return Err(QuestionError::IllegalMove { name: name.to_ascii_uppercase(), cause }.into());
                }
                question.ask = Ask::Move(mv);
            }
            "shortest" => question.shortest = true,
            "threat-depth" if question.threat_fours > 0 => {
                let depth = words.next().unwrap_or("");
                match depth.parse() {
                    Ok(fours) if fours > 0 => question.threat_fours = fours,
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
    question: Question,
    limits: Limits,
    stop: &StopSignal,
    name: fn(Move) -> String,
) -> Result<Vec<String>, ResourceError> {
    let position = game::Position::FiveInARow(position.clone());
    let result = engine.search(&position, &Query::new(Goal::Prove(question), limits), stop, &mut |_| {})?;
    let solution = result.solution.expect("the prover always has an answer");

    let answer = ForcedWin::new(&solution, question);
    let text = |line: &WinLine| {
        let mut words = vec![line.result.name().to_string()];
        words.extend(line.pv.iter().copied().map(name));
        words.join(" ")
    };
    Ok([&answer.main].into_iter().chain(answer.moves.iter().flatten()).map(text).collect())
}
