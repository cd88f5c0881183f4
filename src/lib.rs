//! An engine for Othello and Renju, and for freestyle, standard and caro gomoku.
//!
//! ```
//! use monoku::{Engine, Limits, Position, Variant};
//!
//! let mut position = Position::parse(Variant::RENJU, "h8 h9 i9")?;
//! position.play("g7".parse()?)?;
//!
//! let mut engine = Engine::builder().build()?;
//! let analysis = engine.analyze(&position, Limits::depth(8))?;
//! println!("{} scores {}", analysis.best.pv[0], analysis.best.score);
//! # Ok::<(), monoku::Error>(())
//! ```
//!
//! A [`Position`] has the rules of a [`Variant`], and a [`Game`] adds undo and opening rules. An [`Engine`]
//! analyses, solves, proves and reviews: it takes [`options`], and gives [`answers`] whose scores are for the
//! side to move. No call panics on bad input; each returns an [`Error`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `threads` | Searches on several threads |
//! | `records` | The module `records`, reviews, proofs as SGF, and `JsonSession` |
//! | `book` | `Book`, with `records`. It needs a C compiler, for SQLite |
//! | `cli`, the default | All of those, and the programs |

#![deny(missing_docs, unnameable_types)]
// The inner modules also serve the programs, so a smaller build leaves some of their items unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
mod cpu;
mod engine;
mod game;
mod library;
mod othello;
mod renju;
mod search;

#[cfg(feature = "records")]
mod record;
#[cfg(feature = "records")]
mod requests;
#[cfg(feature = "records")]
mod study;

#[cfg(feature = "book")]
mod book;
#[cfg(feature = "book")]
mod growth;
#[cfg(feature = "book")]
mod sys;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
pub mod fuzz;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod train;

pub use base::{Color, IllegalMove, Move, Outcome, ParseError, Point, Symmetry};
pub use game::Seat;
#[cfg(feature = "book")]
pub use library::Book;
#[cfg(feature = "records")]
pub use library::JsonSession;
pub use library::{Batch, Engine, EngineBuilder, Error, Game, Position, Proof, StopHandle, Variant};
pub use renju::{Decision, Foul, OpeningRule, OpeningRuleError, Task};
pub use search::Limits;
// Only for the two programs, and for the Python package that installs them.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use {cli::run, cli::run_hosted, cpu::Allocator};
// Only for building the web module.
#[cfg(feature = "book")]
#[doc(hidden)]
pub use library::packed_assets;

/// What an [`Engine`] can be asked. Set the fields that you need, and end with `..Default::default()`.
pub mod options {
    #[cfg(feature = "book")]
    pub use crate::book::{GameFilter, LineOptions};
    pub use crate::engine::{AnalysisOptions, Mode, OpeningOptions, SolveOptions};
    pub use crate::library::BoardOptions;
    #[cfg(feature = "records")]
    pub use crate::study::{PuzzleOptions, ReviewOptions};
}

/// What an [`Engine`] or a book answers. Each serializes as the shell's `--json` prints it.
pub mod answers {
    pub use crate::base::Evaluation;
    #[cfg(feature = "book")]
    pub use crate::book::{Audit, ClaimVerdict, Counts, Facts, MoveSummary, Removed, Source, Summary};
    pub use crate::engine::{
        Analysis, BestDecision, ForcedWin, Offer, OpeningReport, Prospects, RankedDecision, ScoredLine,
        Solved, ThreatList, ThreatMove, WinLine, WinResult,
    };
    #[cfg(feature = "records")]
    pub use crate::game::OpeningName;
    pub use crate::library::Step;
    pub use crate::renju::ThreatKind;
    pub use crate::search::Certainty;
    #[cfg(feature = "records")]
    pub use crate::study::{
        ChoiceReport, DecisionReport, FiveInARowReport, Judgement, Losses, MoveReport, Phase, PlayerSummary,
        Puzzle, PuzzleGoal, PuzzleSource, Remark, ReviewReport, Threat, TotalLoss, Verdict, WinKind,
    };
}

/// Reading and writing game records.
#[cfg(feature = "records")]
pub mod records {
    #[cfg(feature = "book")]
    pub use crate::library::FileWriter;
    pub use crate::library::record::{Record, read, read_as, write};
    pub use crate::library::{ReadOptions, Reader};
    pub use crate::record::{Format, UnknownFormat};
    pub use crate::study::summarize;
}

#[cfg(all(doctest, feature = "threads"))]
#[doc = include_str!("../docs/library.md")]
mod manual {}
