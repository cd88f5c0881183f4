//! Labelled positions: their file, and merging many files without duplicates.

use std::hash::{BuildHasherDefault, Hasher};
use std::path::{Path, PathBuf};

use dashmap::DashMap;
use rayon::prelude::*;

use super::sample_board::SampleBoard;
use crate::base::{ArchiveError, Fields, scramble};
use crate::othello::{DISC, Family};
use crate::train::{Error, Observer, fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample<B> {
    pub board: B,
    /// For the side to move, in hundredths of a disc.
    pub score: i16,
}

pub fn to_bytes<B: SampleBoard>(samples: &[Sample<B>]) -> Vec<u8> {
    let mut body = Vec::new();
    for Sample { board, score } in samples {
        board.write(&mut body);
        body.extend(score.to_le_bytes());
    }
    B::FORMAT.pack(&body)
}

pub fn read<B: SampleBoard>(path: &Path, family: Family) -> Result<Vec<Sample<B>>, Error> {
    crate::train::folder::unpack(&B::FORMAT, path)
        .and_then(|body| decode(&body, family))
        .map_err(|error| fault(path, error))
}

fn decode<B: SampleBoard>(body: &[u8], family: Family) -> Result<Vec<Sample<B>>, ArchiveError> {
    let (mut fields, mut samples) = (Fields(body), Vec::new());
    while !fields.0.is_empty() {
        let (board, score) = (B::read(&mut fields, family)?, i16::from_le_bytes(fields.take()?));
        let board = board.filter(|_| i32::from(score).abs() <= family.open().squares() * DISC);
        let impossible = || ArchiveError::Damaged(format!("sample {} is impossible", samples.len() + 1));
        samples.push(Sample { board: board.ok_or_else(impossible)?, score });
    }
    Ok(samples)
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

/// The positions in `paths`, whatever their orientation, with the means of their scores. One that came up
/// often is there several times: the square root of its count. The order depends on the positions alone.
///
/// They are taken out of `held_out`, not the other way round, or the opening would never be fitted.
pub fn merge<B: SampleBoard>(
    paths: &[PathBuf],
    family: Family,
    held_out: &mut Vec<Sample<B>>,
    observer: &dyn Observer,
) -> Result<Vec<Sample<B>>, Error> {
    let totals: DashMap<B, (i64, i64), BuildHasherDefault<BoardHasher>> = DashMap::default();
    paths.par_iter().try_for_each(|path| {
        for Sample { board, score } in read::<B>(path, family)? {
            let mut total = totals.entry(board.canonical()).or_default();
            *total = (total.0 + i64::from(score), total.1 + 1);
        }
        observer.advance(1);
        Ok::<(), Error>(())
    })?;
    held_out.retain(|sample| !totals.contains_key(&sample.board.canonical()));
    let mut samples: Vec<Sample<B>> = totals
        .into_iter()
        .flat_map(|(board, (sum, count))| {
            std::iter::repeat_n(Sample { board, score: (sum / count) as i16 }, count.isqrt() as usize)
        })
        .collect();
    samples.par_sort_unstable_by_key(|sample| (sample.board.key(), sample.board));
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::{Board, Position};

    struct Nobody;

    impl Observer for Nobody {
        fn begin(&self, _: &str, _: usize) {}
        fn advance(&self, _: usize) {}
    }

    #[test]
    fn merging_averages_a_position_in_any_orientation_and_holds_out_only_the_unseen() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        let (board, unseen) = (Board { player: 0b11u64, opponent: 0b100 }, Board { player: 1, opponent: 2 });
        let first = [Sample { board, score: 100 }; 3];
        std::fs::write(&paths[0], to_bytes(&first)).unwrap();
        std::fs::write(&paths[1], to_bytes(&[Sample { board: board.transposed(), score: -300 }])).unwrap();
        assert_eq!(read(&paths[0], Family::Plain).unwrap(), first);
        let mut held_out =
            vec![Sample { board: board.mirrored(), score: 0 }, Sample { board: unseen, score: 7 }];
        let merged = merge(&paths, Family::Plain, &mut held_out, &Nobody).unwrap();
        assert_eq!(merged, [Sample { board: board.canonical(), score: 0 }; 2]);
        assert_eq!(held_out, [Sample { board: unseen, score: 7 }]);
    }

    #[test]
    fn samples_of_other_boards_keep_their_blocks_and_belong_to_one_family() {
        let geometry = Family::Ten.open().blocking_at_random(&mut crate::base::Random(1)).unwrap();
        let samples = [Sample { board: Position::start(geometry), score: -9000 }];
        let body = Position::FORMAT.unpack(&to_bytes(&samples)[..]).unwrap();
        assert_eq!(decode(&body, Family::Ten).unwrap(), samples);
        assert!(decode::<Position>(&body, Family::Six).is_err());
    }

    #[test]
    fn a_torn_or_impossible_sample_is_refused() {
        assert_eq!(
            decode::<Board>(&[0; 19], Family::Plain).unwrap_err().to_string(),
            "damaged: it is too short"
        );
        assert_eq!(
            decode::<Board>(&[1; 18], Family::Plain).unwrap_err().to_string(),
            "damaged: sample 1 is impossible"
        );
    }
}
