//! Matches between engines that run as child processes.
//!
//! A [`MatchPlan`] numbers every game, and the number alone fixes its players, colours and opening. Each game
//! gets fresh processes. So games are independent, and a match can be cut into shards, killed, resumed and
//! merged without changing what is played. The journal is the one source of truth: reports and record
//! files are made from it.

mod driver;
mod engine_config;
mod error;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod group;
mod handshake;
mod journal;
mod openings;
mod plan;
mod process;
mod rating;
mod referee;
mod result;
mod runner;
mod standings;
mod stats;
mod watchdog;

pub use engine_config::{EngineConfig, EngineConfigError};
pub use error::Error;
pub use journal::{Journal, Match, merge};
pub use openings::{Openings, parse_openings};
pub use plan::{MatchPlan, MatchSetup};
pub use result::Reason;
pub use runner::{MatchProgress, play_match};
pub use standings::{Performance, Standing, Standings};
pub use stats::{Sprt, SprtState};
pub use watchdog::{WATCHDOG_COMMAND, run_watchdog};
