//! Keeping a value that threads write away from those that they read.

/// Alone on a pair of cache lines, since processors fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
pub struct Padded<T>(pub T);
