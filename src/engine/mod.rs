//! The engine that every client drives: it owns the threads and tables, and picks the search for a query.

mod analysis;
mod assets;
mod bench;
mod book;
mod core;
mod expected;
mod forced_win;
mod level;
mod mirrors;
mod opening;
mod packed_book;
mod perft;
mod pool;
mod proof_walk;
mod query;
mod settings;
mod solve;
mod threats;
mod workspace;

pub use self::core::{Engine, ResourceError};
pub use analysis::{Analysis, AnalysisError, AnalysisOptions, ScoredLine};
pub use assets::Assets;
pub use bench::{BENCH_SUITES, BenchReport, BenchResult, BenchSuite};
pub use book::{BookMove, Mark, OpeningBook, Probe, play_from_book, tolerance};
pub use expected::ExpectedScores;
pub use forced_win::{ForcedWin, ProvenPosition, Verification, WinLine, WinResult};
pub use level::{BadLevel, Level, Skill};
pub use opening::{
    Balance, BestDecision, Offer, OpeningError, OpeningOptions, OpeningReport, Prospects, RankedDecision,
    RuleTable, before_next_stone,
};
#[cfg(test)]
pub use packed_book::PackedBook;
#[cfg(web_module)]
pub use packed_book::PackedBooks;
pub use packed_book::pack_book;
pub use pool::Pool;
pub use proof_walk::ProofWalk;
pub use query::{Goal, Query};
pub use settings::{MAX_HASH_MEGABYTES, MAX_THREADS, Settings};
pub use solve::{BadOptions, Mode, ProofState, SolveError, SolveOptions, SolveProgress, Solved};
pub use threats::{ThreatList, ThreatMove};
