//! A trained network's file. `docs/training.md` gives the layout.

use std::path::Path;

use flate2::Compression;

use super::layout::{VECTORS, WIDTH};
use crate::base::{Archive, ArchiveError, Fields};

/// Parameters are in units of 2^-10.
pub const WEIGHT_BITS: u32 = 10;

const FORMAT: Archive = Archive {
    kind: Weights::KIND,
    version: 1,
    longest: VECTORS * WIDTH * size_of::<i16>(),
    compression: Compression::best(),
};

/// For every rule set, in the order of `layout`.
#[derive(Clone, PartialEq)]
pub struct Weights(pub Vec<[i16; WIDTH]>);

impl Weights {
    pub const KIND: &str = "renju-weights";

    pub fn untrained() -> Weights {
        Weights(vec![[0; WIDTH]; VECTORS])
    }

    pub fn built_in() -> Weights {
        let packed: &[u8] = include_bytes!("../../../weights/renju.weights");
        FORMAT
            .unpack(packed)
            .and_then(|body| Weights::decode(&body))
            .expect("a test reads the built-in weights")
    }

    pub fn read(path: &Path) -> Result<Weights, ArchiveError> {
        Weights::decode(&FORMAT.read(path)?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.pack(&self.0.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect::<Vec<_>>())
    }

    fn decode(body: &[u8]) -> Result<Weights, ArchiveError> {
        let (mut weights, mut fields) = (Weights::untrained(), Fields(body));
        fields.fill(weights.0.as_flattened_mut(), i16::from_le_bytes)?;
        fields.finish().map(|()| weights)
    }
}
