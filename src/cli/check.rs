//! `solve --check`: comparing a solve with the answers on its OBF line.

use serde_json::json;

use super::batch::Answer;
use crate::base::{Move, ParseError, Scanner, excerpt, plain};
use crate::search::{Line, Proof, Report};

/// The scores of some moves, which include the best.
pub struct Expected(Vec<(Move, i32)>);

impl Expected {
    /// From what follows the first `;`, such as `B3:+2; A3:+0;`.
    pub fn parse(text: &str) -> Result<Expected, ParseError> {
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
            return Err(ParseError::new(1, "--check needs answers after the position, such as ; B3:+2"));
        }
        Ok(Expected(answers))
    }

    /// The first way in which `report` fails to confirm these answers.
    fn difference(&self, report: &Report, asks_outcome: bool) -> Option<String> {
        let needed = if asks_outcome { Proof::Outcome } else { Proof::Exact };
        if report.lines.iter().any(|line| line.proof < needed) {
            return Some("not solved".into());
        }
        let agrees = |line: &Line, score: i32| {
            line.score.number() == f64::from(if asks_outcome { score.signum() } else { score })
        };
        let &(best_move, best_score) = self.0.iter().max_by_key(|&&(_, score)| score)?;
        if !agrees(report.best(), best_score) {
            return Some(format!("expected {best_move} {best_score:+}"));
        }
        let is_contradicted = |&&(mv, score): &&(Move, i32)| {
            report.lines.iter().any(|line| line.pv.first() == Some(&mv) && !agrees(line, score))
        };
        self.0.iter().find(is_contradicted).map(|(mv, score)| format!("expected {mv} {score:+}"))
    }

    /// Adds the verdict to `answer`, and returns whether the solve agrees.
    pub fn judge(&self, report: &Report, asks_outcome: bool, answer: &mut Answer) -> bool {
        let difference = self.difference(report, asks_outcome);
        answer.text += &difference.as_ref().map_or("  ok".into(), |cause| format!("  DIFFERS: {cause}"));
        answer.json["agrees"] = json!(difference.is_none());
        answer.json["difference"] = json!(difference);
        difference.is_none()
    }
}
