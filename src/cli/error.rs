//! Wrong usage, which has an exit code of its own.

/// Options that make no sense together. Like any wrong usage, it exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);
