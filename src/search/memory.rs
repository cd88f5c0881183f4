//! Making do with less where the system limits memory or threads, as under `ulimit -v`.

use std::io;

use crate::cpu::{CacheLine, LineArray};

/// Threads and tables leave this much for the weights and the search's own needs.
pub const HEADROOM_BYTES: usize = 24 << 20;

/// Tries `make` with `wanted`, and with half as much after each failure, down to 1.
pub fn halve_on_failure<T>(
    what: &str,
    wanted: usize,
    mut make: impl FnMut(usize) -> io::Result<T>,
) -> io::Result<T> {
    let mut amount = wanted;
    loop {
        match make(amount) {
            Err(error) if amount > 1 => log::warn!("cannot have {amount} {what} ({error}); trying half"),
            result => return result,
        }
        amount /= 2;
    }
}

/// Fails unless the system would give `bytes` and the headroom. It takes nothing.
pub fn check_room(bytes: usize) -> io::Result<()> {
    // WebAssembly never gives memory back.
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    LineArray::zeroed(bytes.saturating_add(HEADROOM_BYTES) / size_of::<CacheLine>()).map(drop)
}
