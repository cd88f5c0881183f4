//! The client's side of each protocol.

mod gomocup;
mod gtp;
mod interface;
mod nboard;
mod replies;

pub use interface::{Driver, Turn};

use crate::protocol::Protocol;

pub fn for_protocol(protocol: Protocol) -> Box<dyn Driver> {
    match protocol {
        Protocol::Gomocup => Box::<gomocup::GomocupDriver>::default(),
        // An engine's settings never pass their check with JSON.
        Protocol::Gtp | Protocol::Json => Box::<gtp::GtpDriver>::default(),
        Protocol::NBoard => Box::<nboard::NBoardDriver>::default(),
    }
}
