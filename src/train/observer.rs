//! How a run tells of its progress.

/// Hears how a run is going, from any of its threads.
pub trait Observer: Sync {
    /// A stage of `steps` steps begins.
    fn begin(&self, stage: &str, steps: usize);
    fn advance(&self, steps: usize);
}
