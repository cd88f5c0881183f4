//! The answers about forced wins in five in a row, as every interface gives them.

use std::fmt::Display;

use serde::Serialize;

use crate::base::{Color, Move};
use crate::game::Game;
use crate::renju::{Ask, Finding, Proof, Question, Solution, Uniqueness, Verdict, Verifier};

/// Whether there is a forced win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WinResult {
    /// Proven against every defence.
    Win,
    /// No win of this kind exists.
    None,
    /// Of a defence: it leaves the opponent no win of this kind.
    Holds,
    /// A limit was reached first.
    Unknown,
}

impl WinResult {
    /// `win`, `none`, `holds` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            WinResult::Win => "win",
            WinResult::None => "none",
            WinResult::Holds => "holds",
            WinResult::Unknown => "unknown",
        }
    }
}

/// What is known of a position, or of one move in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WinLine {
    /// Whether it wins.
    pub result: WinResult,
    /// The first move of `pv`, if it has one.
    #[serde(rename = "move")]
    pub mv: Option<Move>,
    /// Both sides' moves, starting with `mv`.
    pub pv: Vec<Move>,
    /// Of a win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies_to_five: Option<u32>,
    /// Of a win, if the shortest was asked for: whether this is certain to be it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest: Option<bool>,
}

/// The result of a search for a forced win in five in a row.
#[derive(Clone, Debug, Serialize)]
pub struct ForcedWin {
    /// If the defences were asked for, this is the opponent's win after a pass.
    #[serde(flatten)]
    pub main: WinLine,
    /// The positions that were searched.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
    /// If they were asked for: the winning moves or the defences that hold, and then the undecided moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<WinLine>>,
    /// Of a win, if it was asked for and no limit came first: whether it has no second solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique: Option<bool>,
    /// A second solution: a winning line in which the attacker leaves `pv`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second: Option<Vec<Move>>,
    /// In the full mode: the side whose win was looked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacker: Option<Color>,
    #[serde(skip)]
    pub(crate) lists_defences: bool,
    #[serde(skip)]
    pub(crate) asks_if_unique: bool,
    #[serde(skip)]
    pub(crate) proof: Option<Proof>,
}

impl ForcedWin {
    pub(super) fn new(solution: &Solution, question: Question) -> ForcedWin {
        let lists_defences = question.ask == Ask::Defences;
        let line = |finding: &Finding, is_defence: bool| WinLine {
            result: match finding.verdict {
                Verdict::Win(_) => WinResult::Win,
                Verdict::None if is_defence => WinResult::Holds,
                Verdict::None => WinResult::None,
                Verdict::Unknown => WinResult::Unknown,
            },
            mv: finding.pv.first().copied(),
            pv: finding.pv.clone(),
            plies_to_five: finding.verdict.plies(),
            shortest: (question.shortest && finding.verdict.plies().is_some()).then_some(finding.is_shortest),
        };
        let moves = solution.moves.iter().map(|finding| line(finding, lists_defences));
        let (unique, second) = match &solution.uniqueness {
            Some(Uniqueness::Unique) => (Some(true), None),
            Some(Uniqueness::Second(line)) => (Some(false), Some(line.clone())),
            Some(Uniqueness::Unknown) | None => (None, None),
        };
        ForcedWin {
            unique,
            second,
            asks_if_unique: solution.uniqueness.is_some(),
            main: line(&solution.main, false),
            nodes: solution.nodes,
            seconds: solution.elapsed.as_micros() as f64 / 1e6,
            moves: (lists_defences || question.ask == Ask::AllMoves).then(|| moves.collect()),
            attacker: None,
            lists_defences,
            proof: solution.proof.clone(),
        }
    }
}

/// The result of checking one proof.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verification {
    pub valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Color>,
    /// Of a valid proof: the first moves that win. There are none if the loser is to move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    /// Of a valid proof.
    #[serde(flatten)]
    pub subject: Option<ProvenPosition>,
    /// Of an invalid proof: the line of play and the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ProvenPosition {
    pub game: &'static str,
    pub size: u8,
    pub position: String,
}

impl Verification {
    pub fn of(proof: &Proof, verifier: &Verifier) -> Verification {
        if let Err(flaw) = verifier.verify(proof) {
            return Verification::invalid(flaw);
        }
        let position = &proof.position;
        let game = Game::FiveInARow(position.rule()).name();
        Verification {
            valid: true,
            winner: Some(proof.attacker()),
            moves: Some(proof.first_moves()),
            subject: Some(ProvenPosition { game, size: position.size(), position: position.to_string() }),
            error: None,
        }
    }

    pub fn invalid(cause: impl Display) -> Verification {
        Verification { error: Some(cause.to_string()), ..Verification::default() }
    }
}
