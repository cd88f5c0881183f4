//! Solving a position: Othello's result, or a forced win in five in a row.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::core::{Engine, ResourceError};
use super::forced_win::ForcedWin;
use super::query::{Goal, Query};
use super::threats::ThreatList;
use super::workspace::TableUse;
use crate::base::{Color, Evaluation, IllegalMove, Move, Shard};
use crate::game::{Game, Position, Variant};
use crate::othello::Selectivity;
use crate::renju::{self, Ask, FullSearch, JournalStore, ProofError, ProofProgress, Question, Verifier};
use crate::search::{Certainty, Limits, Report, StopSignal};

/// One thread solves such an Othello position in a fraction of a second, and more threads gain little on it.
const QUICK_EMPTIES: u32 = 22;
const MAX_WITHIN: u32 = 1000;
/// Of a search in the full mode. It holds up to twice as many between prunings.
const MAX_OPEN_POSITIONS: usize = 100_000;

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Only fours.
    Vcf,
    /// Fours, threes, and quiet moves that threaten a VCF.
    Vct,
    /// Any moves.
    Full,
}

/// What to prove. By default, Othello's exact score, or a win by threats in five in a row.
///
/// `mode` and all the fields after it are for five in a row.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// There is no default limit.
    pub limits: Limits,
    /// Othello: solve every move. Five in a row: find every winning move.
    pub all: bool,
    /// Othello: prove only a win, a draw or a loss.
    pub wld: bool,

    /// The kind of win to look for. The default is [`Mode::Vct`].
    pub mode: Option<Mode>,
    /// Go on until the shortest win is known.
    pub shortest: bool,
    /// Only a win in at most so many of the attacker's moves, the five included.
    pub within: Option<u32>,
    /// Only a win in at most so many of the attacker's turns, where a run of fours counts as one.
    pub turns: Option<u32>,
    /// Also find out whether the win has a second solution.
    pub unique: bool,
    /// Prove no win, but list each move that threatens one.
    pub threats: bool,
    /// Prove or refute this first move.
    pub first: Option<Move>,
    /// Find the opponent's win after a pass, and every move that stops it.
    pub defend: bool,
    /// A move counts as a threat only if its VCF has at most so many fours.
    pub threat_depth: Option<u32>,
    /// A win comes with its proof, which has been checked. In the full mode it always does.
    pub wants_proof: bool,

    /// In the full mode: who is to win, if not the side to move.
    pub attacker: Option<Color>,
}

/// What a long search in the full mode keeps, and shares with other processes.
#[derive(Clone, Default)]
pub struct ProofState {
    /// Where the work is kept.
    pub journals: Option<Arc<dyn JournalStore>>,
    /// Answer only this part of the replies to the first quiet move.
    pub shard: Option<Shard>,
}

/// Options that do not suit each other, or the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadOptions {
    #[error("the questions about forced wins are for five in a row, not Othello")]
    NotForOthello,
    #[error("a solve for the outcome alone, or to a confidence, is for Othello, not five in a row")]
    OnlyForOthello,
    #[error("ask only one of these: all the moves, one move, the defences, the threats or a second solution")]
    SeveralQuestions,
    #[error("a list of threats takes no other options")]
    ThreatsTakeNoOptions,
    #[error("a depth of threats is only for wins by threats")]
    ThreatDepthNeedsVct,
    #[error("the full mode asks only who wins, within a time or a number of nodes")]
    FullAsksOnlyWhoWins,
    #[error("an attacker is for the full mode")]
    OnlyForFull,
    #[error(
        "a win must be within 1 to {MAX_WITHIN} moves or turns, and a threat must have at least one four"
    )]
    OutOfRange,
    #[error("the confidence must be 73, 87, 95, 98, 99 or 100")]
    UnknownConfidence,
    #[error("the full mode is for renju, standard and freestyle")]
    FullNotForCaro,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Options(#[from] BadOptions),
    /// The first move that was asked about cannot be played.
    #[error("{mv} {cause}")]
    IllegalMove { mv: Move, cause: IllegalMove },
    #[error(transparent)]
    Proof(#[from] ProofError),
    #[error(transparent)]
    Resources(#[from] ResourceError),
}

/// The result of a solve.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Solved {
    /// Othello's score.
    Othello(Analysis),
    /// In five in a row, unless the threats were asked for.
    ForcedWin(ForcedWin),
    /// If they were.
    Threats(ThreatList),
}

pub enum SolveProgress<'a> {
    /// Othello: an iteration has ended.
    Iteration(&'a Analysis),
    /// The full mode, a few times a second.
    Proof(ProofProgress<'a>),
}

impl SolveOptions {
    pub(crate) fn is_full(&self) -> bool {
        self.mode == Some(Mode::Full)
    }

    /// Whether an option is given that only five in a row has.
    pub(crate) fn implies_five_in_a_row(&self) -> bool {
        self.threats || self.defend || self.first.is_some() || self.shapes_the_win()
    }

    fn shapes_the_win(&self) -> bool {
        self.mode.is_some() || self.shortest || self.unique || self.wants_proof || self.has_bound()
    }

    fn has_bound(&self) -> bool {
        self.within.or(self.turns).or(self.threat_depth).is_some()
    }

    /// Whether more threads would gain little on `position`.
    pub(crate) fn is_quick(&self, position: &Position) -> bool {
        self.mode == Some(Mode::Vcf) || position.is_othello_within(QUICK_EMPTIES)
    }

    /// Checks the options against each other, and against `game` if it is known yet.
    pub(crate) fn check(&self, game: Option<Game>) -> Result<(), BadOptions> {
        let refuse = |is_wrong: bool, error| if is_wrong { Err(error) } else { Ok(()) };
        let confidence = self.limits.confidence;
        match game {
            Some(Game::Othello) => refuse(self.implies_five_in_a_row(), BadOptions::NotForOthello)?,
            Some(Game::FiveInARow(rule)) => {
                refuse(self.wld || confidence.is_some(), BadOptions::OnlyForOthello)?;
                refuse(self.is_full() && rule.is_caro(), BadOptions::FullNotForCaro)?;
            }
            None => {}
        }
        let questions = [self.all, self.first.is_some(), self.defend, self.threats, self.unique];
        let questions = questions.into_iter().filter(|&is_asked| is_asked).count();
        refuse(questions > 1, BadOptions::SeveralQuestions)?;
        refuse(self.threats && self.shapes_the_win(), BadOptions::ThreatsTakeNoOptions)?;
        if self.is_full() {
            let has_bound = self.has_bound() || self.limits.depth.is_some();
            refuse(questions > 0 || self.shortest || has_bound, BadOptions::FullAsksOnlyWhoWins)?;
        } else {
            refuse(self.attacker.is_some(), BadOptions::OnlyForFull)?;
        }
        refuse(self.mode == Some(Mode::Vcf) && self.threat_depth.is_some(), BadOptions::ThreatDepthNeedsVct)?;
        let is_within_range =
            self.within.iter().chain(&self.turns).all(|count| (1..=MAX_WITHIN).contains(count));
        refuse(!is_within_range || self.threat_depth == Some(0), BadOptions::OutOfRange)?;
        let is_level = |percent| Selectivity::with_confidence(percent).confidence() == percent;
        refuse(!confidence.is_none_or(is_level), BadOptions::UnknownConfidence)
    }

    fn question(&self) -> Question {
        let ask = match self.first {
            Some(mv) => Ask::Move(mv),
            None if self.all => Ask::AllMoves,
            None if self.defend => Ask::Defences,
            None => Ask::Win,
        };
        let usual = if self.mode == Some(Mode::Vcf) { Question::VCF } else { Question::VCT };
        Question {
            ask,
            threat_fours: self.threat_depth.unwrap_or(usual.threat_fours),
            within: self.within.map(|moves| 2 * moves - 1),
            turns: self.turns,
            shortest: self.shortest,
            unique: self.unique,
            wants_proof: self.wants_proof,
        }
    }
}

impl Engine {
    /// `progress` is called on a search thread. There is an answer however soon `stop` comes.
    pub fn solve(
        &mut self,
        position: &Position,
        options: &SolveOptions,
        stop: &StopSignal,
        progress: &mut (dyn FnMut(SolveProgress) + Send),
    ) -> Result<Solved, SolveError> {
        self.solve_with_state(position, options, &ProofState::default(), stop, progress)
    }

    /// Only the full mode uses `state`.
    pub fn solve_with_state(
        &mut self,
        position: &Position,
        options: &SolveOptions,
        state: &ProofState,
        stop: &StopSignal,
        progress: &mut (dyn FnMut(SolveProgress) + Send),
    ) -> Result<Solved, SolveError> {
        options.check(Some(position.variant().game()))?;
        if let Some(mv) = options.first {
            position.after(mv).map_err(|cause| SolveError::IllegalMove { mv, cause })?;
        }
        Ok(match position {
            Position::Othello(_) => {
                let lines = if options.all { usize::MAX } else { 1 };
                let goal = if options.wld { Goal::Outcome(lines) } else { Goal::Solve(lines) };
                let analysis = |report: &Report| Analysis::new(report, options.all);
                let on_iteration =
                    &mut |report: &Report| progress(SolveProgress::Iteration(&analysis(report)));
                let report = self.search(position, &Query::new(goal, options.limits), stop, on_iteration)?;
                Solved::Othello(analysis(&report))
            }
            Position::FiveInARow(board) if options.threats => {
                Solved::Threats(self.threats(board, options.limits, stop)?)
            }
            Position::FiveInARow(board) if options.is_full() => {
                Solved::ForcedWin(self.win_by_any_moves(board, options, state, stop, progress)?)
            }
            Position::FiveInARow(board) => Solved::ForcedWin(self.win_by_threats(board, options, stop)?),
        })
    }

    fn win_by_threats(
        &mut self,
        position: &renju::Position,
        options: &SolveOptions,
        stop: &StopSignal,
    ) -> Result<ForcedWin, SolveError> {
        let question = options.question();
        let solution = self.prove(position, question, options.limits, stop)?;
        if let Some(proof) = &solution.proof {
            Verifier::unlimited(&StopSignal::default()).verify(proof).map_err(ProofError::Flawed)?;
        }
        Ok(ForcedWin::new(&solution, question))
    }

    /// The book's moves are tried first, and trusted no more than any other.
    fn win_by_any_moves(
        &mut self,
        position: &renju::Position,
        options: &SolveOptions,
        state: &ProofState,
        stop: &StopSignal,
        progress: &mut (dyn FnMut(SolveProgress) + Send),
    ) -> Result<ForcedWin, SolveError> {
        let (assets, backend, limits) = (self.assets.clone(), self.settings.backend, options.limits);
        let progress = Mutex::new(progress);
        let search = FullSearch {
            position,
            attacker: options.attacker.unwrap_or(position.turn()),
            shard: state.shard.unwrap_or(Shard::WHOLE),
            max_positions: MAX_OPEN_POSITIONS,
            journals: state.journals.as_deref(),
            adviser: &|position| {
                let probe = assets.probe(&Position::FiveInARow(position.clone()));
                let (best, score) = probe.best()?;
                let is_proven_win = best.proof >= Certainty::Outcome && matches!(score, Evaluation::WinIn(_));
                Some(renju::Advice { point: best.mv.point()?, score, is_proven_win })
            },
            progress: &|so_far| {
                progress.lock()(SolveProgress::Proof(so_far));
            },
            stop,
        };
        let is_only_timed = limits.time.is_some() && !limits.has_depth_or_nodes();
        let table =
            if is_only_timed { TableUse::Main(Variant::of_five_in_a_row(position)) } else { TableUse::Fresh };
        let solution = self.run(table, limits, stop, |shared| {
            renju::solve_fully(shared, renju::Nnue { evaluator: assets.renju(), backend }, search)
        })??;
        Ok(ForcedWin { attacker: Some(search.attacker), ..ForcedWin::new(&solution, Question::VCT) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_that_make_no_sense_are_refused() {
        let usual = SolveOptions::default;
        let sure_to = |percent| Limits { confidence: Some(percent), ..Limits::default() };
        for (options, game, error) in [
            (SolveOptions { defend: true, ..usual() }, Game::Othello, BadOptions::NotForOthello),
            (SolveOptions { limits: sure_to(50), ..usual() }, Game::Othello, BadOptions::UnknownConfidence),
            (SolveOptions { wld: true, ..usual() }, Game::RENJU, BadOptions::OnlyForOthello),
            (SolveOptions { all: true, defend: true, ..usual() }, Game::RENJU, BadOptions::SeveralQuestions),
            (SolveOptions { within: Some(0), ..usual() }, Game::RENJU, BadOptions::OutOfRange),
            (SolveOptions { attacker: Some(Color::Black), ..usual() }, Game::RENJU, BadOptions::OnlyForFull),
        ] {
            assert_eq!(options.check(Some(game)), Err(error));
        }
    }
}
