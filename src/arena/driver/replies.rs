//! Reading the parts of an engine's replies that the protocols share.

use crate::arena::process::Failure;
use crate::arena::result::Reason;
use crate::base::{Evaluation, Scanner, excerpt};
use crate::renju::{Decision, Notation};

pub fn parse_decisions(reply: &str, notation: Notation) -> Result<Vec<Decision>, Failure> {
    let (mut scanner, mut decisions) = (Scanner::new(reply.trim()), Vec::new());
    while decisions.is_empty() || scanner.peek().is_some() {
        decisions.push(Decision::read(&mut scanner, notation).map_err(|_| babble(reply))?);
    }
    Ok(decisions)
}

pub fn babble(line: &str) -> Failure {
    Failure::Loses(Reason::Babble, format!("said {}", excerpt(line)))
}

pub fn refusal(request: &str, reply: &str) -> Failure {
    let reply: String = reply.chars().take(200).collect();
    Failure::Loses(Reason::Refusal, format!("answered {request} with {reply:?}"))
}

/// A number, or `+M5` and `-M6` for a five in so many plies.
pub fn parse_score(text: &str) -> Option<f64> {
    match text.split_once(['M', 'm']) {
        Some(("" | "+", plies)) => Some(Evaluation::WinIn(plies.parse().ok()?).number()),
        Some(("-", plies)) => Some(Evaluation::LossIn(plies.parse().ok()?).number()),
        _ => text.parse().ok().filter(|score: &f64| score.is_finite()),
    }
}
