//! Comparing an Othello solve with the answers on its OBF line.

use serde::Serialize;

use super::analysis::{Analysis, ScoredLine};
use crate::base::{Move, ParseError, Scanner, excerpt, plain};
use crate::search::Certainty;

/// The scores of some moves, which include the best.
pub struct ExpectedScores(Vec<(Move, i32)>);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agreement {
    pub agrees: bool,
    /// The first way in which the solve fails to confirm the answers.
    pub difference: Option<String>,
}

impl ExpectedScores {
    /// From what follows the first `;`, such as `B3:+2; A3:+0;`.
    pub fn parse(text: &str) -> Result<ExpectedScores, ParseError> {
        let text = plain(text);
        let mut parts = text.split(';');
        let mut column = parts.next().map_or(0, |position| position.chars().count()) + 2;
        let mut answers = Vec::new();
        for part in parts {
            let answer = part.split_once(':').and_then(|(mv, score)| {
                Some((Scanner::new(mv.trim()).one_move().ok()?, score.trim().parse().ok()?))
            });
            match answer {
                Some(answer) => answers.push(answer),
                None if part.contains(':') => {
                    let cause = format!("expected an answer such as B3:+2, found {}", excerpt(part.trim()));
                    return Err(ParseError::new(column, cause));
                }
                // A remark, such as the position's name.
                None => {}
            }
            column += part.chars().count() + 1;
        }
        if answers.is_empty() {
            return Err(ParseError::new(1, "expected answers after the position, such as ; B3:+2"));
        }
        Ok(ExpectedScores(answers))
    }

    /// With `only_outcome`, a score need only have the right sign.
    pub fn compare(&self, solved: &Analysis, only_outcome: bool) -> Agreement {
        let difference = self.difference(solved, only_outcome);
        Agreement { agrees: difference.is_none(), difference }
    }

    fn difference(&self, solved: &Analysis, only_outcome: bool) -> Option<String> {
        let lines = || solved.moves.iter().flatten().chain([&solved.best]);
        let needed = if only_outcome { Certainty::Outcome } else { Certainty::Exact };
        if lines().any(|line| line.proof < needed) {
            return Some("not solved".into());
        }
        let agrees = |line: &ScoredLine, score: i32| {
            line.score.number() == f64::from(if only_outcome { score.signum() } else { score })
        };
        let &(best_move, best_score) = self.0.iter().max_by_key(|&&(_, score)| score)?;
        if !agrees(&solved.best, best_score) {
            return Some(format!("expected {best_move} {best_score:+}"));
        }
        let is_contradicted =
            |&&(mv, score): &&(Move, i32)| lines().any(|line| line.mv == Some(mv) && !agrees(line, score));
        self.0.iter().find(is_contradicted).map(|(mv, score)| format!("expected {mv} {score:+}"))
    }
}
