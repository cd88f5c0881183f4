//! The JSON protocol: each line is a whole question, and its reply is the shell's `--json` object.

mod fields;
mod questions;
mod session;
mod stops;

pub use session::Json;
pub use stops::Stops;
