//! Answering a question: it is decided as one or more claims on all threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::claim::{Claim, Threats};
use super::interner::Interner;
use super::mirrors::Mirrors;
use super::prover::{Prover, ProverTables};
use super::question::{Ask, Finding, Question, Solution};
use super::ruling::Ruling;
use super::slices::{FIRST_SLICE, OpenClaim};
use super::turns::Turns;
use super::verdict::Verdict;
use super::writer::{Search, StrategyWriter};
use crate::base::{Color, Move, Outcome};
use crate::renju::Position;
use crate::renju::board::Board;
use crate::renju::cell::Cell;
use crate::renju::eval::Nnue;
use crate::renju::proof::{Checker, Proof, Root, Verifier};
use crate::search::{Control, Limits, Part, Shared, StopSignal, Stopped, threads};

/// A win this short is looked for first: the network may prefer a longer one to a plain double three.
const SHORT_WIN_PLIES: u32 = 5;

#[derive(Clone, Copy)]
pub(super) struct Solver<'a> {
    pub shared: Shared<'a>,
    pub nnue: Nnue<'a>,
    pub tables: &'a ProverTables<'a>,
    pub position: &'a Position,
    pub question: Question,
    pub horizon: Option<u32>,
    pub turns: Option<Turns>,
    /// The horizon is a limit on the search, and not part of the question.
    pub is_cut_short: bool,
    /// Of several claims, one win is enough.
    pub stops_at_a_win: bool,
}

/// Searches on the current thread pool, for wins of at most `depth` plies if that is given.
pub fn solve(
    shared: Shared,
    nnue: Nnue,
    position: &Position,
    question: Question,
    depth: Option<u32>,
) -> Solution {
    let horizon = depth.into_iter().chain(question.within).min();
    // A VCF has few proof-number nodes, and each page that they touch must first be cleared.
    let max_proof_bytes = if question.threat_fours == 0 { 1 << 18 } else { usize::MAX };
    let proofs = shared.part(Part::ProofsAlone).at_most(max_proof_bytes);
    let tables = &ProverTables::new(proofs, shared.part(Part::DeadEnds), shared.threads());
    let mover = Solver {
        shared,
        nnue,
        tables,
        position,
        question,
        horizon,
        turns: question.turns.map(Turns::new),
        is_cut_short: horizon != question.within,
        stops_at_a_win: false,
    };
    let passed = position.with_turn(!position.turn());
    let attacker = if question.ask == Ask::Defences { Solver { position: &passed, ..mover } } else { mover };

    let firsts = match question.ask {
        Ask::Win | Ask::Defences => vec![None],
        Ask::Move(mv) => vec![Some(mv)],
        Ask::AllMoves => mover.placements(),
    };
    let mut rulings = attacker.decide_moves(firsts, attacker.position.turn());
    // Only the shortest win has the toughest defence in its line.
    if question.shortest || question.unique {
        attacker.shorten(&mut rulings);
    }
    if question.ask == Ask::AllMoves {
        rulings.retain(|ruling| ruling.verdict != Verdict::None);
    }

    let mut findings = attacker.findings(&rulings);
    let (main, moves) = if question.ask == Ask::AllMoves {
        let findings = Mirrors::of(position).completed(findings);
        (attacker.best_of(&findings), findings)
    } else {
        let only = findings.remove(0);
        let needs_defences = question.ask == Ask::Defences && only.verdict.plies().is_some();
        (only, if needs_defences { mover.defences() } else { Vec::new() })
    };
    let is_won = main.verdict.plies().is_some();
    let uniqueness = (question.unique && is_won).then(|| attacker.uniqueness(&main));
    let (nodes, elapsed) = (shared.control.nodes(), shared.control.elapsed());
    let proof = if question.wants_proof { attacker.proof(&rulings) } else { None };
    Solution { main, uniqueness, moves, proof, nodes, elapsed }
}

impl Solver<'_> {
    pub(super) fn prover<'c>(&'c self, control: &'c Control) -> Prover<'c> {
        Prover::new(Board::new(self.position), self.nnue, self.tables, control)
    }

    /// One move of each set that mirror each other. The others get its result, reflected.
    pub(super) fn placements(&self) -> Vec<Option<Move>> {
        Mirrors::of(self.position).distinct_moves().into_iter().map(Some).collect()
    }

    /// Whether `attacker` wins after each of the mover's `firsts`.
    pub(super) fn decide_moves(&self, firsts: Vec<Option<Move>>, attacker: Color) -> Vec<Ruling> {
        let threats = Threats::All(self.question.threat_fours);
        let defence_plies = u32::from(attacker != self.position.turn());
        let horizon = self.horizon.map(|plies| plies.saturating_add(defence_plies));
        let mut rulings = Vec::new();
        for first in firsts {
            let outcome = first.and_then(|mv| self.position.after(mv).ok()?.outcome());
            let verdict = match outcome {
                Some(Outcome::Win(winner)) if winner == attacker => Verdict::Win(1),
                None if self.position.outcome().is_none() && first != Some(Move::Pass) => Verdict::Unknown,
                _ => Verdict::None,
            };
            let claim =
                Claim { first: first.map(Cell::from_move), attacker, threats, horizon, turns: self.turns };
            let short_win = if verdict == Verdict::Unknown { self.short_win(claim) } else { None };
            rulings.push(short_win.unwrap_or(Ruling::new(claim, verdict)));
        }
        self.decide(&mut rulings);
        rulings
    }

    fn short_win(&self, claim: Claim) -> Option<Ruling> {
        let fours = self.question.threat_fours;
        if fours == 0 || claim.first.is_some() || claim.horizon.is_some_and(|plies| plies <= SHORT_WIN_PLIES)
        {
            return None;
        }
        let claim = Claim { threats: Threats::Likely(1), horizon: Some(SHORT_WIN_PLIES), ..claim };
        let verdict = self.prover(self.shared.control).advance(claim, FIRST_SLICE).ok()?;
        Some(Ruling::new(claim, verdict)).filter(Ruling::is_win)
    }

    /// Decides as many of the unknown `rulings` as the limits allow.
    fn decide(&self, rulings: &mut [Ruling]) {
        let unknown: Vec<&mut Ruling> =
            rulings.iter_mut().filter(|ruling| ruling.verdict == Verdict::Unknown).collect();
        let claims: Vec<OpenClaim> = unknown.iter().map(|ruling| OpenClaim::new(ruling.claim)).collect();
        let cursor = AtomicUsize::new(0);
        let is_one_vcf = self.question.threat_fours == 0 && claims.len() == 1;
        // Being stopped is no failure here: the claims that are left stay unknown.
        threads::on_each(if is_one_vcf { 1 } else { self.shared.threads() }, || {
            _ = self.work(&claims, &cursor)
        });
        for (ruling, open) in unknown.into_iter().zip(claims) {
            if let Some(result) = open.result.into_inner() {
                *ruling = result;
            }
        }
    }

    /// One thread's share: a slice of each claim in turn, so that a hard one holds up no other.
    fn work(&self, claims: &[OpenClaim], cursor: &AtomicUsize) -> Result<(), Stopped> {
        let fours = self.question.threat_fours;
        let mut prover = self.prover(self.shared.control);
        let is_won = |open: &OpenClaim| open.result.get().is_some_and(Ruling::is_win);
        while claims.iter().any(|open| open.result.get().is_none()) {
            if self.stops_at_a_win && claims.iter().any(is_won) {
                break;
            }
            let turn = cursor.fetch_add(1, Relaxed);
            let open = &claims[turn % claims.len()];
            let slice = (turn / claims.len()) as u64;
            // A VCF is one depth-first search, which a second thread would only repeat.
            if fours == 0 && slice > 0 {
                break;
            }
            if open.result.get().is_none() {
                open.advance(&mut prover, fours, slice)?;
            }
        }
        Ok(())
    }

    /// Asks for ever shorter wins, until there is none.
    fn shorten(&self, rulings: &mut [Ruling]) {
        while self.shared.control.poll().is_ok() {
            let wins: Vec<&mut Ruling> =
                rulings.iter_mut().filter(|ruling| ruling.is_win() && !ruling.is_shortest).collect();
            if wins.is_empty() {
                return;
            }
            let mut attempts = Vec::new();
            for win in &wins {
                let horizon = win.verdict.plies().and_then(|plies| plies.checked_sub(2));
                let verdict = if horizon.is_some() { Verdict::Unknown } else { Verdict::None };
                attempts.push(Ruling::new(Claim { horizon, turns: self.turns, ..win.claim }, verdict));
            }
            self.decide(&mut attempts);
            for (win, attempt) in wins.into_iter().zip(attempts) {
                match attempt.verdict {
                    Verdict::Win(_) => *win = attempt,
                    Verdict::None => win.is_shortest = true,
                    Verdict::Unknown => {}
                }
            }
        }
    }

    /// A search with a horizon cannot rule out a longer win, unless the question does.
    pub(super) fn reported(&self, verdict: Verdict) -> Verdict {
        if verdict == Verdict::None && self.is_cut_short { Verdict::Unknown } else { verdict }
    }

    fn ends_the_game(&self, claim: Claim) -> bool {
        let after = claim.first.and_then(|first| self.position.after(first.to_move()).ok());
        after.as_ref().unwrap_or(self.position).outcome().is_some()
    }

    pub(super) fn findings(&self, rulings: &[Ruling]) -> Vec<Finding> {
        let mut prover = self.prover(self.shared.control);
        let mut findings = Vec::new();
        for ruling in rulings {
            let verdict = self.reported(ruling.verdict);
            let has_line = verdict != Verdict::Unknown && !self.ends_the_game(ruling.claim);
            let pv = if has_line { prover.line(ruling.claim) } else { ruling.first_move() };
            findings.push(Finding { verdict, pv, is_shortest: ruling.is_shortest });
        }
        findings
    }

    /// The position's finding, from the sorted ones of all the moves that are not refuted.
    fn best_of(&self, findings: &[Finding]) -> Finding {
        let verdict = match findings.first() {
            Some(win) if win.verdict.plies().is_some() => return win.clone(),
            Some(_) => Verdict::Unknown,
            None => self.reported(Verdict::None),
        };
        Finding { verdict, pv: Vec::new(), is_shortest: false }
    }

    /// The moves that hold, and then those that are undecided.
    fn defences(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for ruling in self.decide_moves(self.placements(), !self.position.turn()) {
            if !ruling.is_win() {
                let verdict = self.reported(ruling.verdict);
                findings.push(Finding { verdict, pv: ruling.first_move(), is_shortest: false });
            }
        }
        Mirrors::of(self.position).completed(findings)
    }

    /// The proof of all the wins among `rulings`. Writing it down is outside the search's limits.
    fn proof(&self, rulings: &[Ruling]) -> Option<Proof> {
        let never = StopSignal::default();
        let (verifier, interner) = (Verifier::unlimited(&never), Interner::default());
        let control = Control::new(Limits::default(), never);
        let mut prover = self.prover(&control);
        let mut strategies = Vec::new();
        for win in rulings.iter().filter(|ruling| ruling.is_win()) {
            prover.take_up(win.claim);
            let checker = Checker::new(self.position, win.claim.attacker, &verifier);
            let mut writer = StrategyWriter::new(&mut prover, checker, &interner);
            strategies.push(match win.claim.first {
                Some(first) => writer.attack(first.to_move().point()?, Search::Claim)?,
                None => writer.win(Search::Claim)?,
            });
        }
        if self.question.ask == Ask::AllMoves {
            strategies = Mirrors::of(self.position).completed_strategies(strategies);
        }
        let is_won = !strategies.is_empty();
        is_won.then(|| Proof { position: self.position.clone(), root: Root::Attacks(strategies) })
    }
}
