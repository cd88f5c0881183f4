//! The epochs of a fit, and the checkpoint that resumes it.

use std::path::Path;

use super::adam::{Tensor, Vector, bias_corrections};
use super::error::{Error, fault};
use super::folder;
use super::run::Run;
use crate::base::{Archive, ArchiveError, Fields, Random};

const CHECKPOINT: &str = "checkpoint";
const WARM_UP_STEPS: f32 = 40.0;

/// A network's parameters under training.
pub trait Learner {
    const CHECKPOINT: Archive;
    const BATCH: usize;

    fn tensors(&mut self) -> impl Iterator<Item = &mut Tensor>;

    /// Forgets any state that is not in the tensors, so that a resumed fit takes the same steps.
    fn begin_epoch(&mut self) {}

    /// Brings whatever is derived from the tensors up to date.
    fn compose(&mut self);
}

fn vectors(learner: &mut impl Learner) -> impl Iterator<Item = &mut Vector> {
    learner
        .tensors()
        .flat_map(|tensor| [&mut tensor.values, &mut tensor.means, &mut tensor.squares])
        .flatten()
}

fn save<L: Learner>(learner: &mut L, epochs_done: usize, path: &Path) -> Result<(), Error> {
    let mut body = (epochs_done as u32).to_le_bytes().to_vec();
    vectors(learner).for_each(|vector| body.extend(vector.0.map(f32::to_le_bytes).as_flattened()));
    folder::write(path, &L::CHECKPOINT.pack(&body))
}

/// Returns the epochs done.
fn load<L: Learner>(learner: &mut L, path: &Path) -> Result<usize, Error> {
    let decode = |body: Vec<u8>| -> Result<usize, ArchiveError> {
        let mut fields = Fields(&body);
        let epochs_done = u32::from_le_bytes(fields.take()?);
        vectors(learner).try_for_each(|vector| fields.fill(&mut vector.0, f32::from_le_bytes))?;
        fields.finish().map(|()| epochs_done as usize)
    };
    folder::unpack(&L::CHECKPOINT, path).and_then(decode).map_err(|error| fault(path, error))
}

impl Run<'_> {
    /// [`Run::fit_from`] the last round's parameters.
    pub(super) fn fit<L: Learner, S>(
        &self,
        number: usize,
        new: impl FnOnce(&mut Random) -> L,
        samples: &mut [S],
        step: impl FnMut(&mut L, &[S], f32, usize) -> f64,
    ) -> Result<L, Error> {
        let mut learner = new(&mut Random::at(&[self.seed]));
        if number > 1 && !self.folder.file(number, CHECKPOINT).exists() {
            load(&mut learner, &self.folder.file(number - 1, CHECKPOINT))?;
            learner.tensors().for_each(Tensor::reset_optimiser);
        }
        self.fit_from(number, learner, samples, step)
    }

    /// Runs the epochs that are left. `step` gets a batch, the share of the peak rate to use, which falls to
    /// nothing, and the epoch; it returns the batch's sum of squared errors.
    pub(super) fn fit_from<L: Learner, S>(
        &self,
        number: usize,
        mut learner: L,
        samples: &mut [S],
        mut step: impl FnMut(&mut L, &[S], f32, usize) -> f64,
    ) -> Result<L, Error> {
        let checkpoint = self.folder.file(number, CHECKPOINT);
        let epochs_done = if checkpoint.exists() { load(&mut learner, &checkpoint)? } else { 0 };
        learner.compose();
        let (epochs, batches) = (self.round(number).epochs, samples.len().div_ceil(L::BATCH));
        let mut corrections = bias_corrections().skip(epochs_done * batches);
        for epoch in 0..epochs {
            // Finished epochs are shuffled too, so that a resumed fit sees the same order.
            Random::at(&[self.seed, number as u64, 0, epoch as u64]).shuffle(samples);
            if epoch < epochs_done {
                continue;
            }
            self.observer.begin(&format!("round {number}: epoch {} of {epochs}", epoch + 1), batches);
            learner.begin_epoch();
            let mut squared_error = 0.0;
            for (index, batch) in (epoch * batches..).zip(samples.chunks(L::BATCH)) {
                let warm_up = (index + 1) as f32 / WARM_UP_STEPS;
                let cool_down = 1.0 - index as f32 / (epochs * batches) as f32;
                let share = warm_up.min(cool_down) * corrections.next().unwrap_or(1.0);
                squared_error += step(&mut learner, batch, share, epoch);
                self.observer.advance(1);
            }
            save(&mut learner, epoch + 1, &checkpoint)?;
            log::info!("error {:.4} on the fitted samples", (squared_error / samples.len() as f64).sqrt());
        }
        Ok(learner)
    }
}
