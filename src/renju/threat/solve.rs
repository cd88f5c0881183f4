//! The questions that users ask of the prover, each decided as one or more claims on all threads.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::Verdict;
use super::dfpn::{Claim, Memory, Prover, Threats};
use super::verify::{ProofTree, Step};
use crate::base::{Move, Outcome};
use crate::renju::Position;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::search::{Control, Limits, Shared, StopSignal, Stopped};

/// Slices grow, so that a search gets on even if the table forgets much between them.
const FIRST_SLICE: u64 = 10_000;
const SLICE_GROWTH: u64 = 1000;
/// From this slice on, one in eight looks for every threat, in case the likely ones are not enough.
const FIRST_THOROUGH_SLICE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// Whether the side to move wins.
    Win,
    /// Whether this legal move wins.
    Move(Move),
    /// Which moves win.
    AllMoves,
    /// Whether the opponent would win after a pass, and which moves stop that.
    Defences,
}

impl Ask {
    /// What the attacker's verdict means for a listed move.
    pub fn label(self, verdict: Verdict) -> &'static str {
        if (self, verdict) == (Ask::Defences, Verdict::None) { "holds" } else { verdict.name() }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub ask: Ask,
    /// A move counts as a threat if a VCF of at most so many fours could follow it. With 0, only fours do.
    pub threat_fours: u32,
    pub shortest: bool,
    pub wants_proof: bool,
}

impl Question {
    pub const VCF: Question =
        Question { ask: Ask::Win, threat_fours: 0, shortest: false, wants_proof: false };
    pub const VCT: Question = Question { threat_fours: u32::MAX, ..Question::VCF };
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// Both sides' moves, up to a five or a four that cannot be answered.
    pub pv: Vec<Move>,
    /// No win of this kind is shorter. Known only if it was asked for.
    pub is_shortest: bool,
}

pub struct Solution {
    pub main: Finding,
    /// The winning moves or the defences, and then those that are undecided. Each line starts with its move.
    pub moves: Vec<Finding>,
    pub proof: Option<ProofTree>,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// A claim, in the form in which it was decided.
#[derive(Clone, Copy)]
struct Decision {
    claim: Claim,
    verdict: Verdict,
    is_shortest: bool,
}

struct Solver<'a> {
    shared: Shared<'a>,
    memory: &'a Memory<'a>,
    position: &'a Position,
    question: Question,
    horizon: Option<u32>,
}

/// Searches on the current thread pool, for wins of at most `horizon` plies if that is given.
pub fn solve(shared: Shared, position: &Position, question: Question, horizon: Option<u32>) -> Solution {
    // A VCF has few proof-number nodes, and each page that they touch must first be cleared.
    let proofs =
        shared.storage.eighths(0..7).at_most(if question.threat_fours == 0 { 1 << 18 } else { usize::MAX });
    let memory = &Memory::new(proofs, shared.storage.eighths(7..8), shared.threads());
    let solver = Solver { shared, memory, position, question, horizon };
    let passed = position.with_turn(!position.turn());
    let attacking =
        Solver { position: if question.ask == Ask::Defences { &passed } else { position }, ..solver };
    let firsts = match question.ask {
        Ask::Win | Ask::Defences => vec![None],
        Ask::Move(mv) => vec![Some(mv)],
        Ask::AllMoves => solver.placements(),
    };
    let mut decisions = attacking.decide_moves(firsts, true);
    attacking.shorten(&mut decisions);
    let mut moves = attacking.findings(&decisions, question.ask == Ask::AllMoves);
    let best = moves.first().filter(|best| question.ask != Ask::AllMoves || best.verdict != Verdict::Unknown);
    let verdict = if moves.is_empty() && horizon.is_none() { Verdict::None } else { Verdict::Unknown };
    let main = best.cloned().unwrap_or(Finding { verdict, pv: Vec::new(), is_shortest: false });
    if question.ask != Ask::AllMoves {
        let asks_defences = question.ask == Ask::Defences && main.verdict.plies().is_some();
        moves = if asks_defences { solver.defences() } else { Vec::new() };
    }
    let (nodes, elapsed) = (shared.control.nodes(), shared.control.elapsed());
    let proof = question.wants_proof.then(|| attacking.proof(&decisions)).flatten();
    Solution { main, moves, proof, nodes, elapsed }
}

impl Solver<'_> {
    fn prover<'c>(&'c self, control: &'c Control) -> Prover<'c> {
        Prover::new(Board::new(self.position), self.memory, control)
    }

    fn placements(&self) -> Vec<Option<Move>> {
        self.position.legal_moves().into_iter().filter(|&mv| mv != Move::Pass).map(Some).collect()
    }

    /// Whether the mover, or else the opponent, wins after each of the mover's `firsts`.
    fn decide_moves(&self, firsts: Vec<Option<Move>>, mover_attacks: bool) -> Vec<Decision> {
        let attacker = if mover_attacks { self.position.turn() } else { !self.position.turn() };
        let (threats, horizon) = (Threats::All(self.question.threat_fours), self.horizon);
        let horizon = horizon.map(|plies| plies.saturating_add((!mover_attacks).into()));
        let undecided = |first: Option<Move>| {
            let outcome = first.and_then(|mv| self.position.after(mv).ok()?.outcome());
            let verdict = match outcome {
                Some(Outcome::Win(winner)) if winner == attacker => Verdict::Win(1),
                None if self.position.outcome().is_none() && first != Some(Move::Pass) => Verdict::Unknown,
                _ => Verdict::None,
            };
            let claim = Claim { first: first.map(Cell::from_move), attacker, threats, horizon };
            Decision { claim, verdict, is_shortest: false }
        };
        let mut decisions: Vec<Decision> = firsts.into_iter().map(undecided).collect();
        self.decide(&mut decisions);
        decisions
    }

    /// Works on the unknown `decisions` in turn, so that a hard one holds up no other.
    fn decide(&self, decisions: &mut [Decision]) {
        let open: Vec<&mut Decision> =
            decisions.iter_mut().filter(|one| one.verdict == Verdict::Unknown).collect();
        let tasks: Vec<_> =
            open.iter().map(|one| (one.claim, AtomicBool::new(false), OnceLock::new())).collect();
        let fours_only = self.question.threat_fours == 0;
        let cursor = AtomicUsize::new(0);
        let work = || -> Result<(), Stopped> {
            let mut prover = self.prover(self.shared.control);
            while tasks.iter().any(|(.., result)| result.get().is_none()) {
                let turn = cursor.fetch_add(1, Relaxed);
                let ((claim, likely_failed, result), slice) =
                    (&tasks[turn % tasks.len()], (turn / tasks.len()) as u64);
                // A VCF is one depth-first search, which a second thread would only repeat.
                if fours_only && slice > 0 {
                    break;
                }
                if result.get().is_some() {
                    continue;
                }
                let thorough = fours_only
                    || likely_failed.load(Relaxed)
                    || (slice >= FIRST_THOROUGH_SLICE && slice % 8 == 0);
                let fours = self.question.threat_fours;
                let threats = if thorough {
                    Threats::All(fours)
                } else {
                    Threats::Likely(fours.min(Threats::QUICK.fours()))
                };
                let claim = Claim { threats, ..*claim };
                match prover.advance(claim, FIRST_SLICE + SLICE_GROWTH * slice)? {
                    Verdict::Unknown => {}
                    Verdict::None if !thorough => likely_failed.store(true, Relaxed),
                    verdict => _ = result.set(Decision { claim, verdict, is_shortest: false }),
                }
            }
            Ok(())
        };
        // Being stopped is no failure here: the claims that are left stay unknown.
        if self.shared.threads() == 1 || (fours_only && tasks.len() == 1) {
            let _ = work();
        } else {
            rayon::broadcast(|_| work());
        }
        for (decision, (.., result)) in open.into_iter().zip(tasks) {
            *decision = result.into_inner().unwrap_or(*decision);
        }
    }

    /// Asks for ever shorter wins, until there is none.
    fn shorten(&self, decisions: &mut [Decision]) {
        let is_due =
            |one: &&mut Decision| self.question.shortest && !one.is_shortest && one.verdict.plies().is_some();
        while self.shared.control.poll().is_ok() {
            let due: Vec<&mut Decision> = decisions.iter_mut().filter(is_due).collect();
            if due.is_empty() {
                return;
            }
            let shorter = |one: &&mut Decision| {
                let horizon = one.verdict.plies().and_then(|plies| plies.checked_sub(2));
                let verdict = if horizon.is_some() { Verdict::Unknown } else { Verdict::None };
                Decision { claim: Claim { horizon, ..one.claim }, verdict, is_shortest: false }
            };
            let mut attempts: Vec<Decision> = due.iter().map(shorter).collect();
            self.decide(&mut attempts);
            for (decision, attempt) in due.into_iter().zip(attempts) {
                match attempt.verdict {
                    Verdict::Win(_) => *decision = attempt,
                    verdict => decision.is_shortest = verdict == Verdict::None,
                }
            }
        }
    }

    /// A search with a horizon cannot rule out a longer win.
    fn verdict(&self, decision: &Decision) -> Verdict {
        if decision.verdict == Verdict::None && self.horizon.is_some() {
            Verdict::Unknown
        } else {
            decision.verdict
        }
    }

    fn ends_the_game(&self, claim: Claim) -> bool {
        let after = claim.first.and_then(|first| self.position.after(first.to_move()).ok());
        after.as_ref().unwrap_or(self.position).outcome().is_some()
    }

    /// Shortest wins first.
    fn findings(&self, decisions: &[Decision], skips_failures: bool) -> Vec<Finding> {
        let mut prover = self.prover(self.shared.control);
        let finding = |decision: &Decision| {
            let Decision { claim, is_shortest, .. } = *decision;
            let verdict = self.verdict(decision);
            let pv = match verdict != Verdict::Unknown && !self.ends_the_game(claim) {
                true => prover.line(claim),
                false => claim.first.iter().map(|first| first.to_move()).collect(),
            };
            Finding { verdict, pv, is_shortest }
        };
        let kept = decisions.iter().filter(|decision| !skips_failures || decision.verdict != Verdict::None);
        let mut findings: Vec<Finding> = kept.map(finding).collect();
        findings.sort_by_key(|finding| finding.verdict.plies().unwrap_or(u32::MAX));
        findings
    }

    fn defences(&self) -> Vec<Finding> {
        let finding = |decision: &Decision| Finding {
            verdict: self.verdict(decision),
            pv: decision.claim.first.iter().map(|first| first.to_move()).collect(),
            is_shortest: false,
        };
        let mut findings: Vec<Finding> =
            self.decide_moves(self.placements(), false).iter().map(finding).collect();
        findings.retain(|finding| finding.verdict.plies().is_none());
        findings.sort_by_key(|finding| finding.verdict == Verdict::Unknown);
        findings
    }

    /// Of all the wins among `decisions`. Writing it down is outside the search's limits.
    fn proof(&self, decisions: &[Decision]) -> Option<ProofTree> {
        let control = Control::new(Limits::default(), StopSignal::default());
        let mut prover = self.prover(&control);
        let wins = decisions.iter().filter(|decision| decision.verdict.plies().is_some());
        let attacks: Vec<Step> =
            wins.map(|win| prover.write_out(self.position, win.claim)).collect::<Option<_>>()?;
        (!attacks.is_empty()).then(|| ProofTree { position: self.position.clone(), attacks })
    }
}
