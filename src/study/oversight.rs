//! What a losing move in five in a row overlooked: the opponent's threat, and the defences that held.

use super::examiner::Examiner;
use super::review::{Oversight, ReviewedMove, Threat, WinKind};
use crate::base::{Evaluation, Move};
use crate::engine::ResourceError;
use crate::game::Position;
use crate::renju::{self, Question};

const MAX_DEFENCES: usize = 6;

fn threat(examiner: &mut Examiner, board: &renju::Position) -> Result<Option<Threat>, ResourceError> {
    let passed = board.with_turn(!board.turn());
    for (kind, question) in [(WinKind::Vcf, Question::VCF), (WinKind::Vct, Question::VCT)] {
        if let Some(win) = examiner.win(&passed, Question { shortest: true, ..question })? {
            let kind = if win.score.score == Evaluation::WinIn(1) { WinKind::Five } else { kind };
            return Ok(Some(Threat { kind, pv: win.line }));
        }
    }
    Ok(None)
}

/// A move that stops every win by threats may lose all the same. So a defence holds only if a search of the
/// position after it leaves the player a real chance.
fn defences(
    examiner: &mut Examiner,
    position: &Position,
    reviewed: &ReviewedMove,
) -> Result<Vec<Move>, ResourceError> {
    if reviewed.best.score.is_lost() {
        return Ok(Vec::new());
    }
    let mut defences = vec![reviewed.best.mv()];
    let known = reviewed.choices();
    let is_known_to_lose = |mv| known.iter().any(|choice| choice.mv() == mv && choice.score.is_lost());
    for choice in examiner.compare(position, MAX_DEFENCES, &[])?.choices {
        let mv = choice.mv();
        let is_candidate = !choice.score.is_lost() && !is_known_to_lose(mv) && !defences.contains(&mv);
        if is_candidate && defences.len() < MAX_DEFENCES && !examiner.look_at(position, mv)?.score.is_lost() {
            defences.push(mv);
        }
    }
    Ok(defences)
}

pub fn oversight(
    examiner: &mut Examiner,
    board: &renju::Position,
    reviewed: &ReviewedMove,
) -> Result<Oversight, ResourceError> {
    let position = Position::FiveInARow(board.clone());
    Ok(Oversight { threat: threat(examiner, board)?, defences: defences(examiner, &position, reviewed)? })
}
