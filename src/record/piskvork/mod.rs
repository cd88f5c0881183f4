//! Piskvork's two formats. Both have a line `x,y,milliseconds` for each move, counted from the top left.

mod line;
mod psq;
mod rec;
mod write;

pub use psq::{PsqParser, is_psq};
pub use rec::{RecParser, is_rec};
pub use write::write_psq;
