//! The Gomocup (Piskvork) protocol, with Yixin-Board's extensions.

mod board;
mod command;
mod database;
mod display;
mod error;
mod free_text;
mod increment;
mod info;
mod moves;
mod notation;
mod opening;
mod parser;
mod session;
mod yixin_opening;

pub use command::recognises;
pub(super) use free_text::FreeText;
pub use info::rule_code;
pub use notation::{NOTATION, coordinates, numbers};
pub(super) use session::Gomocup;
