//! Choices that are made when the program is compiled.

/// The program for Gomocup's tournament must fit in 8 MB. It speaks only that protocol, and so leaves out
/// Othello's weights and the subcommands. `scripts/release.py` sets the variable.
pub const IS_GOMOCUP_ONLY: bool = option_env!("MONOKU_GOMOCUP_ONLY").is_some();

/// The web module must be small, so it has the weights and the books in a packed form. `scripts/build-web.sh`
/// makes those files, names their folder and sets `--cfg web_module`.
#[cfg(web_module)]
macro_rules! packed_asset {
    ($name:literal) => {
        include_bytes!(concat!(env!("MONOKU_PACKED"), "/", $name))
    };
}
#[cfg(web_module)]
pub(crate) use packed_asset;
