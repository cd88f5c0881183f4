//! Judging every move of a game.
//!
//! The positions are searched from the last to the first, and a played move is worth what the next position
//! is. So the scores agree from one move to the next, and each search profits from those after it.

use crate::base::{Color, Evaluation, Move, Score};
use crate::engine::{Engine, ResourceError};
use crate::game::Position;
use crate::othello::Goal;
use crate::record::Record;
use crate::renju::{Ask, Question};
use crate::search::{Limits, Line, Proof, Query, Report, StopSignal};

/// If the search's own choice turns out this much worse than it thought, the others get a second look.
const SURPRISE_DISCS: f64 = 1.0;
const SURPRISE_PERCENT: f64 = 3.0;
/// A move that keeps this much may well win too, by a line that was too long to prove.
const SURE_PERCENT: f64 = 99.0;
/// For a move that is played in place of a proven win, and may win too.
const PROOF_NODES: u64 = 500_000;

/// A score for the side to move, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    pub score: Evaluation,
    pub proof: Proof,
}

impl Worth {
    fn of(line: &Line) -> Worth {
        Worth { score: line.score, proof: line.proof }
    }

    /// The same for the other side.
    pub fn negated(self) -> Worth {
        let score = match self.score {
            Evaluation::Discs(discs) => Evaluation::Discs(0.0 - discs),
            score => Evaluation::of_points(Score::new(-score.number() as i32)),
        };
        Worth { score, ..self }
    }

    /// For the player who moved into this position.
    fn one_ply_earlier(self) -> Worth {
        match self.negated().score {
            Evaluation::WinIn(plies) => Worth { score: Evaluation::WinIn(plies + 1), proof: self.proof },
            Evaluation::LossIn(plies) => Worth { score: Evaluation::LossIn(plies + 1), proof: self.proof },
            _ => self.negated(),
        }
    }

    /// On the review's scale: discs, or the percentage of wins.
    pub fn value(self) -> f64 {
        self.score.winrate().map_or(self.score.number(), |winrate| 100.0 * winrate)
    }

    pub fn is_proven(self) -> bool {
        certainty(self.proof) >= certainty(Proof::Outcome)
    }

    fn is_proven_win(self) -> bool {
        matches!(self.score, Evaluation::WinIn(_)) && self.is_proven()
    }
}

fn certainty(proof: Proof) -> u8 {
    match proof {
        Proof::Estimate => 0,
        Proof::Selective(percent) => percent,
        Proof::Outcome => 100,
        Proof::Exact => 101,
    }
}

pub struct Judgement {
    /// Which ply of the record it is, from 0.
    pub ply: usize,
    pub color: Color,
    pub mv: Move,
    /// For the mover.
    pub played: Worth,
    pub best: Worth,
    /// The best move and what should follow it.
    pub best_line: Vec<Move>,
    pub is_foul: bool,
}

impl Judgement {
    pub fn loss(&self) -> f64 {
        (self.best.value() - self.played.value()).max(0.0)
    }

    /// The mover had a proven forced win, and the move played no longer looks like a sure one.
    pub fn missed_a_win(&self) -> bool {
        self.best.is_proven_win() && self.played.value() < SURE_PERCENT
    }
}

/// With little time, a position may be solved after a later one was not. The later one then takes its result.
fn carry_proofs_forward(moves: &mut [Judgement]) {
    for index in 1..moves.len() {
        let [.., earlier, next] = &mut moves[..=index] else { continue };
        if !earlier.played.is_proven() || certainty(earlier.played.proof) <= certainty(next.best.proof) {
            continue;
        }
        next.best = if earlier.color == next.color { earlier.played } else { earlier.played.negated() };
        let rest = earlier.best_line.iter().skip(1).skip_while(|&&mv| mv == Move::Pass);
        if earlier.played.proof == Proof::Exact && earlier.best_line.len() > 1 {
            next.best_line = rest.copied().collect();
        }
        if next.best_line.first() == Some(&next.mv)
            && (next.best.proof == Proof::Exact || !next.played.is_proven())
        {
            next.played = next.best;
        } else if next.played.proof != Proof::Exact && next.played.value() > next.best.value() {
            next.played.score = next.best.score;
        }
    }
}

pub struct Review {
    pub record: Record,
    /// In playing order, without the skipped moves and Othello's forced passes.
    pub moves: Vec<Judgement>,
}

pub struct Reviewer {
    pub engine: Engine,
    /// Its tables cannot be shared with the search.
    pub prover: Engine,
    /// For each search.
    pub limits: Limits,
    /// So many moves at the start are not judged.
    pub skip: usize,
}

impl Reviewer {
    /// `step` hears of each move that has been judged.
    pub fn review(&mut self, record: Record, step: impl Fn()) -> Result<Review, ResourceError> {
        let (positions, moves, variant) = (record.positions(), record.moves(), record.variant());
        let mut numbered = (0..moves.len()).filter(|&ply| variant.is_numbered(moves[ply]));
        let Some(first) = numbered.nth(self.skip) else { return Ok(Review { record, moves: Vec::new() }) };
        // No game's review depends on which came before it.
        self.engine.forget();
        let (mut later, mut judged) = (Worth::of(&self.search(&record.end(), Vec::new())?), Vec::new());
        for ply in (first..moves.len()).rev() {
            later = later.one_ply_earlier();
            if variant.is_numbered(moves[ply]) {
                let judgement = self.judge(&positions[ply], ply, moves[ply], later)?;
                later = judgement.best;
                judged.push(judgement);
                step();
            }
        }
        judged.reverse();
        if variant.geometry().is_some() {
            carry_proofs_forward(&mut judged);
        }
        Ok(Review { record, moves: judged })
    }

    fn search(&mut self, position: &Position, only: Vec<Move>) -> Result<Line, ResourceError> {
        let (query, never) = (Query { only, ..Query::analysis(self.limits) }, StopSignal::default());
        let Position::Othello(board) = position else {
            return Ok(self.engine.analyze(position, &query, &never, &mut |_| {})?.lines.swap_remove(0));
        };
        // A proven outcome comes without a margin, so it takes the last estimate that agrees with it.
        let mut margin = 0.0;
        let mut remember = |report: &Report| {
            if report.best().proof != Proof::Outcome {
                margin = report.best().score.number();
            }
        };
        let mut line = self
            .engine
            .search_othello(board, &query, Goal::Exact, &never, &mut remember)?
            .lines
            .swap_remove(0);
        if line.proof == Proof::Outcome {
            line.score = Evaluation::Discs(line.score.number() * (line.score.number() * margin).max(1.0));
        }
        Ok(line)
    }

    /// `played` is what the later moves have shown `mv` to be worth.
    fn judge(
        &mut self,
        position: &Position,
        ply: usize,
        mv: Move,
        mut played: Worth,
    ) -> Result<Judgement, ResourceError> {
        let mut line = self.search(position, Vec::new())?;
        let (found, others) =
            (Worth::of(&line), position.legal_moves().into_iter().filter(|&other| other != mv));
        let (others, mut proof_of_choice): (Vec<Move>, _) = (others.collect(), found.proof);
        if line.pv.first() == Some(&mv) {
            let surprise =
                if matches!(position, Position::Othello(_)) { SURPRISE_DISCS } else { SURPRISE_PERCENT };
            if found.is_proven() && certainty(found.proof) > certainty(played.proof) {
                played = found;
            } else if found.value() - played.value() > surprise && !others.is_empty() {
                line = self.search(position, others.clone())?;
                proof_of_choice = line.proof;
            }
        } else if let (Position::FiveInARow(board), true) =
            (position, found.is_proven_win() && position.after(mv).is_ok())
        {
            let question = Question { ask: Ask::Move(mv), ..Question::VCT };
            let limits =
                Limits { nodes: self.limits.nodes.or(Some(PROOF_NODES)), depth: None, ..self.limits };
            if !played.is_proven()
                && let Some(plies) =
                    self.prover.prove(board, question, limits, &StopSignal::default())?.main.verdict.plies()
            {
                played = Worth { score: Evaluation::WinIn(plies), proof: Proof::Outcome };
            }
        }
        let rival = Some(Worth::of(&line))
            .filter(|rival| line.pv.first() != Some(&mv) && rival.value() > played.value());
        let best = rival.unwrap_or(played);
        let best_line = if rival.is_some() || line.pv.first() == Some(&mv) { line.pv } else { vec![mv] };
        // The position's score is sure only as far as the choice of its best move is.
        let is_settled =
            others.is_empty() || best.is_proven_win() || certainty(proof_of_choice) >= certainty(best.proof);
        let best = if is_settled { best } else { Worth { proof: proof_of_choice, ..best } };
        Ok(Judgement {
            ply,
            color: position.turn(),
            mv,
            played,
            best,
            best_line,
            is_foul: position.after(mv).is_err(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Backend;
    use crate::engine::Settings;
    use crate::game::{Game, Variant};
    use crate::record::PlayedMove;

    fn review(record: &Record, limits: Limits) -> Vec<Judgement> {
        let settings = Settings { threads: 1, hash_bytes: 1 << 20, backend: Backend::detect() };
        let [engine, prover] = [(); 2].map(|()| Engine::new(settings, Default::default()));
        Reviewer { engine, prover, limits, skip: 44 }.review(record.clone(), || {}).unwrap().moves
    }

    #[test]
    fn a_hurried_review_claims_only_what_is_true_and_loses_no_exact_score_between_moves() {
        let (mut rng, mut proofs) = (fastrand::Rng::with_seed(44), 0);
        for _ in 0..30 {
            let start = Variant::usual(Game::Othello).start();
            let (mut position, mut moves) = (start.clone(), Vec::new());
            while let Some(mv) = rng.choice(position.legal_moves()) {
                position = position.after(mv).unwrap();
                moves.push(PlayedMove::unchosen(mv));
            }
            let record = Record::new(start, moves.into_iter());
            let truth = review(&record, Limits::default());
            let hurried = review(&record, Limits { nodes: Some(1 << rng.u32(9..16)), ..Limits::default() });
            let pairs = hurried.iter().zip(&truth);
            for (found, exact) in
                pairs.flat_map(|(one, other)| [(one.played, other.played), (one.best, other.best)])
            {
                let sign = |worth: Worth| worth.value().total_cmp(&0.0);
                assert!(found.proof != Proof::Exact || found == exact, "{found:?} {exact:?}");
                assert!(
                    !found.is_proven()
                        || sign(found) == sign(exact)
                        || exact.value().abs() + found.value().abs() == 0.0
                );
                proofs += usize::from(found.is_proven());
            }
            for pair in hurried.windows(2).filter(|pair| pair[0].played.proof == Proof::Exact) {
                assert_eq!(
                    (pair[1].best.proof, pair[1].best.value().abs()),
                    (Proof::Exact, pair[0].played.value().abs())
                );
            }
        }
        assert!(proofs > 300, "{proofs}");
    }
}
