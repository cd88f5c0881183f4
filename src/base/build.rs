//! Choices that are made when the program is compiled.

/// The program for Gomocup's tournament must fit in 8 MB. It speaks only that protocol, and so leaves out
/// Othello's weights and the subcommands. `scripts/release.py` sets the variable.
pub const IS_GOMOCUP_ONLY: bool = option_env!("MONOKU_GOMOCUP_ONLY").is_some();
