//! What reading and checking a file of proofs may cost.
//!
//! Nodes are shared and compressed, so a small file could ask for any amount of memory or work. The limits grow
//! with the file. Each byte of Hogetsu's proof unpacks to 3.3 bytes, and takes 9 positions to check.

use std::io::{self, Read};

const MAX_FILE_MEGABYTES: u64 = 256;
const BASE_MEMORY: usize = 64 << 20;
const MEMORY_PER_BYTE: usize = 64;
const BASE_POSITIONS: u64 = 2_000_000;
const POSITIONS_PER_BYTE: u64 = 300;
/// As many as fit a hash set of 285 MB.
const MAX_REMEMBERED: usize = 14_000_000;

/// The bytes of a file of proofs, in any format.
pub fn read_proof_file(source: impl Read) -> io::Result<Vec<u8>> {
    let (max_bytes, mut bytes) = (MAX_FILE_MEGABYTES << 20, Vec::new());
    source.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        return Err(io::Error::other(format!("it is longer than {MAX_FILE_MEGABYTES} MB")));
    }
    Ok(bytes)
}

#[derive(Clone, Copy)]
pub(super) struct ProofLimits {
    /// In bytes, for the strategies and their positions.
    pub memory: usize,
    /// The most positions that the checker plays.
    pub positions: u64,
}

impl ProofLimits {
    pub const NONE: ProofLimits = ProofLimits { memory: usize::MAX, positions: u64::MAX };

    pub fn for_file(bytes: usize) -> ProofLimits {
        ProofLimits {
            memory: BASE_MEMORY.saturating_add(bytes.saturating_mul(MEMORY_PER_BYTE)),
            positions: BASE_POSITIONS + bytes as u64 * POSITIONS_PER_BYTE,
        }
    }

    pub fn unpacked_bytes(self) -> usize {
        self.memory / 4
    }

    /// How many won positions the checker remembers. Forgetting them costs only time.
    pub fn remembered(self) -> usize {
        (self.memory / 64).min(MAX_REMEMBERED)
    }
}
