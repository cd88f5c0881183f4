//! Tests that drive the built program, as its clients do. One crate, so that it is linked once.

mod analysis;
#[cfg(target_os = "linux")]
mod book_safety;
#[cfg(target_os = "linux")]
mod books;
mod child;
mod clients;
mod console;
mod database;
mod documents;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod folder;
mod gomocup;
mod gtp;
mod json;
mod known_answers;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod matches;
mod nboard;
mod openings;
mod play;
mod pondering;
#[cfg(target_os = "linux")]
mod preparation;
mod proofs;
#[cfg(target_os = "linux")]
mod puzzles;
mod released;
mod repeating;
#[cfg(target_os = "linux")]
mod resuming;
mod reviews;
mod shell;
mod study;
mod teacher;
mod training;
mod yixin_board;
