//! The client's side of each protocol.

mod gomocup;
mod gtp;
mod interface;
mod nboard;
mod replies;

pub use interface::{Driver, Turn};

use crate::protocol::Dialect;

pub fn for_protocol(protocol: Dialect) -> Box<dyn Driver> {
    match protocol {
        Dialect::Gomocup => Box::<gomocup::Gomocup>::default(),
        Dialect::Gtp => Box::<gtp::Gtp>::default(),
        Dialect::NBoard => Box::<nboard::NBoard>::default(),
    }
}
