//! Matches between engines that run as child processes.
//!
//! A [`Plan`] numbers every game, and the number alone fixes its players, colours and opening. Each game
//! gets fresh processes. So games are independent, and a match can be cut into shards, killed, resumed and
//! merged without changing what is played. The journal is the one source of truth: reports and record
//! files are made from it.

mod abort;
mod driver;
mod entrant;
mod error;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod greetings;
mod group;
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
mod warden;

pub use entrant::{Entrant, EntrantError};
pub use error::Error;
pub use journal::{Journal, Match, merge};
pub use openings::{Openings, parse_openings};
pub use plan::{Plan, Setup};
pub use result::Reason;
pub use runner::{Tally, play_match};
pub use standings::{Performance, Standing, Standings};
pub use stats::{Sprt, SprtState};
pub use warden::{WARDEN_COMMAND, stand_guard};
