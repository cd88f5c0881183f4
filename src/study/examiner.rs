//! The searches that reviews and puzzles rest on.

use std::collections::HashMap;

use super::review::Choice;
use super::score::SearchScore;
use crate::base::{Evaluation, Move};
use crate::engine::{Engine, Goal, Query, ResourceError};
use crate::game::Position;
use crate::renju::{self, Question, Solution};
use crate::search::{Certainty, Limits, Report, StopSignal};

/// For the prover, where the limits have no number of nodes.
const PROOF_NODES: u64 = 500_000;

pub struct Examiner<'a> {
    pub engine: &'a mut Engine,
    /// For each search.
    pub limits: Limits,
    /// Othello is solved from this many empty squares, whatever the limits.
    pub exact: u32,
    pub stop: &'a StopSignal,
}

/// Some moves of one position, scored at the same depth.
pub struct Comparison {
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    pub depth: u32,
}

impl Examiner<'_> {
    /// The same with so many times the time and the nodes.
    pub fn longer(&mut self, factor: u32) -> Examiner<'_> {
        let limits = self.limits.multiplied(factor);
        Examiner { engine: self.engine, limits, exact: self.exact, stop: self.stop }
    }

    /// The best `count` among the moves of `only`, or all if it is empty. A finished game has one choice, with
    /// an empty line.
    pub fn compare(
        &mut self,
        position: &Position,
        count: usize,
        only: &[Move],
    ) -> Result<Comparison, ResourceError> {
        let mut last_iteration = None;
        let mut margins = HashMap::new();
        let mut remember = |report: &Report| {
            for line in report.lines.iter().filter(|line| line.proof != Certainty::Outcome) {
                margins.insert(line.pv.first().copied(), line.score.number());
            }
            last_iteration = Some(report.clone());
        };
        let limits = if position.is_othello_within(self.exact) { Limits::default() } else { self.limits };
        let query = Query { goal: Goal::Solve(count), limits, only: only.to_vec() };
        let at_the_end = self.engine.search(position, &query, self.stop, &mut remember)?;
        // An unfinished iteration has searched some moves deeper than others.
        let has_proof = at_the_end.best().proof >= Certainty::Outcome;
        let report = last_iteration.filter(|_| !has_proof).unwrap_or(at_the_end);

        let mut choices = Vec::new();
        for mut line in report.lines {
            // A proven outcome is only a sign, so it takes the last margin if that agrees with it.
            let margin = margins.get(&line.pv.first().copied());
            if let (Evaluation::Discs(sign), Certainty::Outcome) = (line.score, line.proof)
                && let Some(&margin) = margin.filter(|&margin| sign * margin > 1.0)
            {
                line.score = Evaluation::Discs(margin);
            }
            choices.push(Choice { score: SearchScore::of(&line), line: line.pv });
        }
        Ok(Comparison { choices, depth: report.depth })
    }

    /// The best move. Its line is empty if the game is over.
    pub fn best(&mut self, position: &Position) -> Result<Choice, ResourceError> {
        Ok(self.compare(position, 1, &[])?.choices.swap_remove(0))
    }

    /// Scores `mv` by a search of the position after it. It must be legal, or a foul.
    pub fn look_at(&mut self, position: &Position, mv: Move) -> Result<Choice, ResourceError> {
        let next = position.after_even_a_foul(mv).expect("the move can be played");
        Ok(self.best(&next)?.preceded_by(mv))
    }

    /// The book's score of a move, if there is a book and it has one.
    pub fn book_score(&self, position: &Position, mv: Move) -> Option<SearchScore> {
        let probe = self.engine.book()?.probe(position);
        let (known, score) = probe.scored().find(|(known, _)| known.mv == mv)?;
        Some(SearchScore { score, proof: known.proof })
    }

    pub fn prove(&mut self, board: &renju::Position, question: Question) -> Result<Solution, ResourceError> {
        let limits = Limits { nodes: self.limits.nodes.or(Some(PROOF_NODES)), depth: None, ..self.limits };
        self.engine.prove(board, question, limits, self.stop)
    }

    /// The mover's proven win by threats, if one is found.
    pub fn win(
        &mut self,
        board: &renju::Position,
        question: Question,
    ) -> Result<Option<Choice>, ResourceError> {
        let found = self.prove(board, question)?.main;
        let win = |plies| SearchScore { score: Evaluation::WinIn(plies), proof: Certainty::Outcome };
        let plies = found.verdict.plies().filter(|_| !found.pv.is_empty());
        Ok(plies.map(|plies| Choice { score: win(plies), line: found.pv }))
    }
}
