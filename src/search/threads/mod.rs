//! Every thread that the engine starts. One thread is the caller's own, and more are a rayon pool.
//!
//! Without the feature `threads`, the same functions do all their work on the calling thread.

#[cfg(not(feature = "threads"))]
mod inline;
#[cfg(feature = "threads")]
mod pool;

#[cfg(not(feature = "threads"))]
pub use inline::*;
#[cfg(feature = "threads")]
pub use pool::*;

/// Reserved, not committed. A thread that waits for another may nest further jobs on its own stack.
pub const STACK_BYTES: usize = 32 << 20;
