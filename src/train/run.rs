//! The steps of a round that do not depend on the game.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Error, fault};
use super::folder::{self, Folder};
use super::observer::Observer;
use super::round::Round;
use crate::base::{ArchiveError, Random, Shard};
use crate::game::Game;

const WEIGHTS: &str = "weights";
const START: &str = "start.weights";
const SUMMARY: &str = "summary.json";

/// How one game is learnt.
pub trait Trainer: Sync {
    const GAME: Game;
    type Weights: Sync;
    /// How well a round's weights fit.
    type Summary: Serialize + DeserializeOwned + Display;

    /// Tells its runs from those of any other.
    fn name(&self) -> &str;

    /// The rounds of a run that names none.
    fn rounds(&self) -> &[&str];

    /// Untrained weights if there is no file.
    fn weights(&self, path: Option<&Path>) -> Result<Self::Weights, ArchiveError>;

    /// The file of the weights that monoku plays a `round`'s games with unless it is given others.
    fn built_in(&self, round: Round) -> Vec<u8>;

    /// Plays one game for each stream of random numbers on this thread, and returns the file of their samples.
    fn play(
        &self,
        weights: &Self::Weights,
        round: Round,
        games: impl Iterator<Item = Random>,
    ) -> Result<Vec<u8>, Error>;

    /// Fits round `number`, which was played with `weights`, and returns the file of the new weights.
    fn learn(
        &self,
        run: &Run,
        number: usize,
        weights: Self::Weights,
    ) -> Result<(Vec<u8>, Self::Summary), Error>;
}

/// The weights that play a run's first games, and that its first fit goes on from.
#[derive(Clone)]
pub enum Start {
    Nothing,
    BuiltIn,
    File(PathBuf),
}

/// Rounds count from 1.
pub struct Run<'a> {
    pub folder: Folder,
    pub seed: u64,
    pub start: Start,
    pub rounds: &'a [Round],
    /// Files of samples from other runs, which every round fits as well as its own.
    pub older_samples: Vec<PathBuf>,
    /// Files of samples that every round is measured on. With none, each has its own held-out games.
    pub validation_samples: Vec<PathBuf>,
    pub observer: &'a dyn Observer,
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum()
}

impl Run<'_> {
    /// The weights after round `number`; for round 0, the run's own copy of those that it starts from.
    pub fn weights_file(&self, number: usize) -> PathBuf {
        match number {
            0 => self.folder.0.join(START),
            _ => self.folder.file(number, WEIGHTS),
        }
    }

    /// Whether the fit of round `number` goes on from weights, for lack of an earlier round's checkpoint.
    pub(super) fn fits_from_weights(&self, number: usize) -> bool {
        number == 1 && !matches!(self.start, Start::Nothing)
    }

    /// Checks the plan of round `number`, or begins it. The first round copies the starting weights, so that
    /// the run goes on from the same ones after monoku's built-in weights have changed.
    fn open_round(&self, trainer: &impl Trainer, number: usize) -> Result<(), Error> {
        let (from, start) = match &self.start {
            Start::BuiltIn if number == 1 => (Some("built-in".into()), trainer.built_in(self.round(1))),
            Start::File(path) if number == 1 => {
                trainer.weights(Some(path)).map_err(|error| fault(path, error))?;
                let bytes = std::fs::read(path).map_err(|error| fault(path, error))?;
                (Some(format!("crc32 {:08x}", checksum(&bytes))), bytes)
            }
            _ => (None, Vec::new()),
        };
        self.folder.open_round(number, trainer.name(), self.seed, from, self.round(number))?;
        if self.fits_from_weights(number) && !self.weights_file(0).exists() {
            folder::write(&self.weights_file(0), &start)?;
        }
        Ok(())
    }

    /// The seed of the games. Starting weights are part of it, so a run that goes on from another's does not
    /// replay that one's openings.
    fn seed_of_games(&self) -> Result<u64, Error> {
        if matches!(self.start, Start::Nothing) {
            return Ok(self.seed);
        }
        let path = self.weights_file(0);
        let bytes = std::fs::read(&path).map_err(|error| fault(&path, error))?;
        Ok(Random::at(&[self.seed, checksum(&bytes).into()]).0)
    }

    pub(super) fn round(&self, number: usize) -> Round {
        self.rounds[number - 1]
    }

    /// Does what is left of a round, once the earlier ones are done. A shard only plays its share of the
    /// games, and gets no summary.
    pub fn finish_round<T: Trainer>(
        &self,
        trainer: &T,
        number: usize,
        shard: Option<Shard>,
    ) -> Result<Option<T::Summary>, Error> {
        let has_samples = !self.older_samples.is_empty() && !self.validation_samples.is_empty();
        if self.round(number).games == 0 && !has_samples {
            return Err(Error::NoSamples);
        }
        self.open_round(trainer, number)?;
        let summary_file = self.folder.file(number, SUMMARY);
        if let Some(summary) = folder::read_json(&summary_file)? {
            return Ok(Some(summary));
        }
        let earlier = self.weights_file(number - 1);
        let is_trained = number > 1 || self.fits_from_weights(number);
        let weights =
            trainer.weights(is_trained.then_some(&earlier)).map_err(|error| fault(&earlier, error))?;
        self.play(trainer, number, &weights, shard.unwrap_or(Shard::WHOLE))?;
        if shard.is_some() {
            return Ok(None);
        }
        let (weights, summary) = trainer.learn(self, number, weights)?;
        folder::write(&self.weights_file(number), &weights)?;
        folder::write_json(&summary_file, &summary)?;
        Ok(Some(summary))
    }

    fn play<T: Trainer>(
        &self,
        trainer: &T,
        number: usize,
        weights: &T::Weights,
        shard: Shard,
    ) -> Result<(), Error> {
        let round = self.round(number);
        let games_of = |part: usize| {
            part * round.games_in_a_part()..((part + 1) * round.games_in_a_part()).min(round.games)
        };
        let is_pending = |part: usize| shard.holds(part) && !self.folder.samples(number, part).exists();
        let pending: Vec<usize> = (0..round.parts()).filter(|&part| is_pending(part)).collect();
        self.observer
            .begin(&format!("round {number}: games"), pending.iter().map(|&part| games_of(part).len()).sum());

        let seed = self.seed_of_games()?;
        let cursor = AtomicUsize::new(0);
        let play_parts = |_: rayon::BroadcastContext| {
            while let Some(&part) = pending.get(cursor.fetch_add(1, Relaxed)) {
                let games = games_of(part).map(|game| Random::at(&[seed, number as u64, game as u64]));
                let samples = trainer.play(weights, round, games.inspect(|_| self.observer.advance(1)));
                let saved =
                    samples.and_then(|samples| folder::write(&self.folder.samples(number, part), &samples));
                saved.inspect_err(|_| cursor.store(pending.len(), Relaxed))?;
            }
            Ok(())
        };
        rayon::broadcast(play_parts).into_iter().collect()
    }

    /// The samples that a round is measured on.
    pub(super) fn held_out_files(&self, number: usize) -> Vec<PathBuf> {
        if self.validation_samples.is_empty() {
            vec![self.folder.samples(number, 0)]
        } else {
            self.validation_samples.clone()
        }
    }

    /// The samples that a round fits.
    pub(super) fn sample_files(&self, number: usize) -> Vec<PathBuf> {
        let window = (1..=number).rev().take(self.round(number).window);
        let parts = window.flat_map(|round| (1..self.round(round).parts()).map(move |part| (round, part)));
        let own = parts.map(|(round, part)| self.folder.samples(round, part));
        let older = self.older_samples.iter().filter(|path| !self.validation_samples.contains(path));
        own.chain(older.cloned()).collect()
    }
}
