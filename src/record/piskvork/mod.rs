//! Piskvork's two formats. Both have a line `x,y,milliseconds` for each move, counted from the top left.

mod line;
mod psq;
mod rec;
mod write;

pub use psq::{is_psq, read_psq};
pub use rec::{is_rec, read_rec};
pub use write::write_psq;
