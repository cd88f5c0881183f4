//! The JSON protocol: its lines and its stops. The module `requests` gives the answers.

mod session;
mod stops;

pub use session::Json;
pub use stops::Stops;
