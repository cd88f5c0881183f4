//! Labelled positions: their file, and merging many files without duplicates.

use std::hash::{BuildHasherDefault, Hasher};
use std::path::{Path, PathBuf};

use dashmap::DashMap;
use flate2::Compression;
use rayon::prelude::*;

use crate::base::{Archive, ArchiveError, Fields, scramble};
use crate::othello::eval::DISC;
use crate::othello::{Board, MAX_MARGIN};
use crate::train::{Error, Observer, fault};

const SAMPLE_BYTES: usize = 18;
const FORMAT: Archive = Archive {
    kind: "othello-samples",
    version: 1,
    longest: SAMPLE_BYTES << 18,
    compression: Compression::fast(),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub board: Board,
    /// For the side to move, in hundredths of a disc.
    pub score: i16,
}

pub fn to_bytes(samples: &[Sample]) -> Vec<u8> {
    let mut body = Vec::with_capacity(samples.len() * SAMPLE_BYTES);
    for Sample { board, score } in samples {
        body.extend(board.player.to_le_bytes());
        body.extend(board.opponent.to_le_bytes());
        body.extend(score.to_le_bytes());
    }
    FORMAT.pack(&body)
}

pub fn read(path: &Path) -> Result<Vec<Sample>, Error> {
    FORMAT.read(path).and_then(|body| decode(&body)).map_err(|error| fault(path, error))
}

fn decode(body: &[u8]) -> Result<Vec<Sample>, ArchiveError> {
    let samples = body.chunks(SAMPLE_BYTES).enumerate().map(|(index, bytes)| {
        let mut fields = Fields(bytes);
        let (player, opponent) = (u64::from_le_bytes(fields.take()?), u64::from_le_bytes(fields.take()?));
        let score = i16::from_le_bytes(fields.take()?);
        if player & opponent != 0 || i32::from(score).abs() > MAX_MARGIN * DISC {
            return Err(ArchiveError::Damaged(format!("sample {} is impossible", index + 1)));
        }
        Ok(Sample { board: Board { player, opponent }, score })
    });
    samples.collect()
}

#[derive(Default)]
struct BoardHasher(u64);

impl Hasher for BoardHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = scramble(self.0 ^ word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// One sample for each position in `paths` that is not in `held_out`, whatever its orientation, with the
/// mean of its scores. The order depends on the positions alone.
pub fn merge(paths: &[PathBuf], held_out: &[Sample], observer: &dyn Observer) -> Result<Vec<Sample>, Error> {
    let totals: DashMap<Board, (i64, i64), BuildHasherDefault<BoardHasher>> = DashMap::default();
    paths.par_iter().try_for_each(|path| {
        for Sample { board, score } in read(path)? {
            let mut total = totals.entry(board.canonical()).or_default();
            *total = (total.0 + i64::from(score), total.1 + 1);
        }
        observer.advance(1);
        Ok::<(), Error>(())
    })?;
    for sample in held_out {
        totals.remove(&sample.board.canonical());
    }
    let mut samples: Vec<Sample> = totals
        .into_iter()
        .map(|(board, (sum, count))| Sample { board, score: (sum / count) as i16 })
        .collect();
    samples.par_sort_unstable_by_key(|sample| (sample.board.hash(), sample.board));
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Nobody;

    impl Observer for Nobody {
        fn begin(&self, _: &str, _: usize) {}
        fn advance(&self, _: usize) {}
    }

    #[test]
    fn merging_averages_a_position_in_any_orientation_and_leaves_out_the_held() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        let (board, held) = (Board { player: 0b11, opponent: 0b100 }, Board { player: 1, opponent: 2 });
        let first = [Sample { board, score: 100 }, Sample { board: held, score: 7 }];
        std::fs::write(&paths[0], to_bytes(&first)).unwrap();
        std::fs::write(&paths[1], to_bytes(&[Sample { board: board.transposed(), score: -300 }])).unwrap();
        assert_eq!(read(&paths[0]).unwrap(), first);
        let merged = merge(&paths, &[Sample { board: held.mirrored(), score: 0 }], &Nobody).unwrap();
        assert_eq!(merged, [Sample { board: board.canonical(), score: -100 }]);
    }

    #[test]
    fn a_torn_or_impossible_sample_is_refused() {
        assert_eq!(decode(&[0; 19]).unwrap_err().to_string(), "damaged: it is too short");
        assert_eq!(decode(&[1; 18]).unwrap_err().to_string(), "damaged: sample 1 is impossible");
    }
}
