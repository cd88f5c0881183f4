//! Testing the wins and losses that a book has from other programs and people.
//!
//! Only a proof settles a claim. The last positions go first, so that what is proven of them helps with the earlier.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::branch::end_of;
use super::entry::{BookScore, Source};
use super::error::BookError;
use super::key::Key;
use super::node::{Child, Node};
use super::rows::position_of;
use super::store::Book;
use crate::base::{Evaluation, Move, Score};
use crate::engine::{Engine, Goal, Query, SolveError, SolveOptions, Solved, WinResult};
use crate::game::{Game, Position};
use crate::record::{Format, Record, Writer};
use crate::search::{Certainty, Limits, StopSignal};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// This near the end, an Othello book's score says who wins. Earlier it is only an estimate.
const CLAIMED_EMPTIES: u32 = 24;
/// Where there is no threat any move may be a defence, so only the best are listed.
const QUIET_DEFENCES: usize = 8;

/// What an audit makes of a claimed win or loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimVerdict {
    /// The result is proven, though perhaps not its distance or margin.
    Proven,
    /// Another result is proven.
    Refuted,
    /// Neither was proven within the limits.
    Open,
}

/// The result of testing one claim.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// As text.
    pub position: String,
    /// The claimed score, for the side to move.
    pub claim: Evaluation,
    /// Who claims it.
    pub source: Source,
    /// Whether it is true.
    pub verdict: ClaimVerdict,
    /// If the side to move is proven not to lose: the moves that show it.
    pub pv: Vec<Move>,
    /// Of an open claim that the side to move loses: its defences that the book neither answers nor calls lost.
    pub unanswered: Vec<Move>,
}

pub struct Claim {
    /// The moves that lead to it.
    pub line: Record,
    pub value: BookScore,
    node: Node,
    /// The book has a reply to these moves, or says that they lose.
    answered: HashSet<Move>,
}

/// What has been proven of a position.
enum Finding {
    /// The sign of the result for the side to move, and its line.
    Settled(i32, Vec<Move>),
    /// With the defences against the opponent's threat, if it has one.
    Open(Option<Vec<Move>>),
}

fn sign(score: Score) -> i32 {
    score.points().signum()
}

fn claimed_result(node: &Node) -> Option<BookScore> {
    let is_result = |own: &BookScore| match node.game() {
        Game::Othello => own.score != Score::DRAW && node.position.is_othello_within(CLAIMED_EMPTIES),
        Game::FiveInARow(_) => own.score.is_decided(),
    };
    node.entry.own.filter(|own| own.is_claim()).filter(is_result)
}

impl Book {
    /// Those in the branches at the ends of `lines`, or with no line in the whole book. Later positions come first.
    pub fn claims(&self, lines: &[Record]) -> Result<Vec<Claim>, BookError> {
        let (mut claims, mut seen, mut with_replies) = (Vec::new(), HashSet::new(), HashSet::new());
        let mut add_all_from = |line: &Record| {
            self.walk(&end_of(line)?, &mut seen, |node, moves| {
                if !node.moves.is_empty() {
                    with_replies.insert(node.key.clone());
                }
                if let Some(value) = claimed_result(&node) {
                    let line = Record::of_line(line.start.clone(), &[&line.moves(), moves].concat());
                    claims.push(Claim { line, value, node, answered: HashSet::new() });
                }
            })
        };
        self.snapshot(|| {
            if !lines.is_empty() {
                return lines.iter().try_for_each(add_all_from);
            }
            let mut keys = Vec::new();
            self.each_entry(|key, _| {
                keys.push(key);
                Ok(())
            })?;
            for key in keys.iter().rev() {
                let position = position_of(key)?;
                let usual = position.variant().start();
                add_all_from(&Record::at(if Key::of(&usual) == *key { usual } else { position }))?;
            }
            Ok(())
        })?;
        for claim in &mut claims {
            let is_answered = |child: &&Child| {
                with_replies.contains(&child.key)
                    || child.entry.value.is_some_and(|value| value.score.is_win())
            };
            claim.answered = claim.node.moves.iter().filter(is_answered).map(|child| child.mv).collect();
        }
        claims.sort_by_key(|claim| Reverse(claim.stage()));
        Ok(claims)
    }
}

impl Claim {
    /// Claims of one stage do not depend on each other.
    pub fn stage(&self) -> u16 {
        self.node.key.stage()
    }
}

/// It remembers the verdicts so far.
pub struct Auditor {
    limits: Limits,
    /// In five in a row: the sign of the proven result for the side to move.
    results: HashMap<Key, i32>,
}

impl Auditor {
    /// The `limits` are for each search, and a claim takes up to three.
    pub fn new(limits: Limits) -> Auditor {
        Auditor { limits: limits.or_time(DEFAULT_TIME), results: HashMap::new() }
    }

    pub fn note(&mut self, claim: &Claim, verdict: ClaimVerdict) {
        let result = match (verdict, BookScore::of_finished(&claim.node.position)) {
            (_, Some(finished)) => sign(finished.score),
            (ClaimVerdict::Proven, _) => sign(claim.value.score),
            (ClaimVerdict::Refuted, _) => -sign(claim.value.score),
            (ClaimVerdict::Open, _) => return,
        };
        self.results.insert(claim.node.key.clone(), result);
    }

    pub fn test(&self, engine: &mut Engine, claim: &Claim, stop: &StopSignal) -> Result<Audit, SolveError> {
        let Claim { line, value, node, .. } = claim;
        let proven =
            BookScore::of_finished(&node.position).or(node.entry.value.filter(|known| known.is_proven()));
        let finding = match (proven, node.game()) {
            (Some(proven), _) => {
                let best = node.best_move().filter(|_| sign(proven.score) >= 0);
                Finding::Settled(sign(proven.score), Vec::from_iter(best))
            }
            (None, Game::Othello) => self.solve_othello(engine, &node.position, stop)?,
            (None, Game::FiveInARow(_)) => self.prove_either_win(engine, node, stop)?,
        };
        let (verdict, pv, unanswered) = match finding {
            Finding::Settled(result, pv) if result == sign(value.score) => {
                (ClaimVerdict::Proven, pv, Vec::new())
            }
            Finding::Settled(_, pv) => (ClaimVerdict::Refuted, pv, Vec::new()),
            Finding::Open(defences) if value.score.is_loss() => {
                (ClaimVerdict::Open, Vec::new(), self.unanswered(engine, claim, defences, stop)?)
            }
            Finding::Open(_) => (ClaimVerdict::Open, Vec::new(), Vec::new()),
        };
        let text = Writer::new(Format::Moves).add(line).expect("any game is a list of moves");
        let position = String::from_utf8_lossy(&text).trim_end().into();
        Ok(Audit {
            position,
            claim: value.evaluation(node.game()),
            source: value.source,
            verdict,
            pv,
            unanswered,
        })
    }

    fn solve_othello(
        &self,
        engine: &mut Engine,
        position: &Position,
        stop: &StopSignal,
    ) -> Result<Finding, SolveError> {
        let report =
            engine.search(position, &Query::new(Goal::Outcome(1), self.limits), stop, &mut |_| {})?;
        let best = report.best();
        if best.proof < Certainty::Outcome {
            return Ok(Finding::Open(None));
        }
        let result = (best.score.number() as i32).signum();
        Ok(Finding::Settled(result, if result < 0 { Vec::new() } else { best.pv.clone() }))
    }

    /// The moves after which the opponent is proven to have this result.
    fn moves_that_leave(&self, node: &Node, result: i32) -> Vec<Move> {
        let proven = |child: &Child| {
            let in_book = child.entry.value.filter(|value| value.is_proven()).map(|value| sign(value.score));
            in_book.or(self.results.get(&child.key).copied())
        };
        let moves = node.moves.iter().filter(|child| child.mv != Move::Pass && proven(child) == Some(result));
        moves.map(|child| child.mv).collect()
    }

    fn prove_either_win(
        &self,
        engine: &mut Engine,
        node: &Node,
        stop: &StopSignal,
    ) -> Result<Finding, SolveError> {
        if let Some(&winner) = self.moves_that_leave(node, -1).first() {
            return Ok(Finding::Settled(1, vec![winner]));
        }
        let mut solve = |defend: bool| -> Result<_, SolveError> {
            let options = SolveOptions { limits: self.limits, defend, ..SolveOptions::default() };
            Ok(match engine.solve(&node.position, &options, stop, &mut |_| {})? {
                Solved::ForcedWin(answer) if answer.main.result == WinResult::Win => Some(answer),
                _ => None,
            })
        };
        if let Some(win) = solve(false)? {
            return Ok(Finding::Settled(1, win.main.pv));
        }
        let Some(threat) = solve(true)? else { return Ok(Finding::Open(None)) };
        let lost = self.moves_that_leave(node, 1);
        let mut defences: Vec<Move> =
            threat.moves.iter().flatten().filter_map(|defence| defence.mv).collect();
        defences.retain(|mv| !lost.contains(mv));
        Ok(if defences.is_empty() { Finding::Settled(-1, Vec::new()) } else { Finding::Open(Some(defences)) })
    }

    /// Of moves that mirror each other, only one.
    fn unanswered(
        &self,
        engine: &mut Engine,
        claim: &Claim,
        defences: Option<Vec<Move>>,
        stop: &StopSignal,
    ) -> Result<Vec<Move>, SolveError> {
        let (position, has_threat, mut seen) = (&claim.node.position, defences.is_some(), HashSet::new());
        let mut moves = defences.unwrap_or_else(|| position.legal_moves());
        moves.retain(|&mv| mv != Move::Pass && !claim.answered.contains(&mv));
        moves.retain(|&mv| position.after(mv).is_ok_and(|next| seen.insert(Key::of(&next))));
        if has_threat || moves.is_empty() {
            return Ok(moves);
        }
        let query = Query { goal: Goal::Lines(QUIET_DEFENCES), limits: self.limits, only: moves };
        let lines = engine.search(position, &query, stop, &mut |_| {})?.lines;
        let not_lost = lines.iter().filter(|line| !matches!(line.score, Evaluation::LossIn(_)));
        Ok(not_lost.filter_map(|line| line.pv.first().copied()).collect())
    }
}
