//! Reviewing several games at a time.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};

use super::review::Review;
use super::reviewer::{ReviewOptions, Reviewer};
use crate::engine::{Knowledge, ResourceError, Settings};
use crate::record::Record;

pub struct ReviewQueue<'a> {
    records: &'a [Record],
    options: ReviewOptions,
    /// Hears of each move that has been reviewed, on any thread.
    on_move: &'a (dyn Fn() + Sync),
    next_to_start: AtomicUsize,
}

/// A game's index, and its review.
type Finished = (usize, Result<Review, ResourceError>);

impl<'a> ReviewQueue<'a> {
    pub fn new(records: &'a [Record], options: ReviewOptions, on_move: &'a (dyn Fn() + Sync)) -> Self {
        ReviewQueue { records, options, on_move, next_to_start: AtomicUsize::new(0) }
    }

    /// Shares the threads and memory of `settings` among the games, and hands the reviews to `take` in order.
    /// After a stop it hands over all that have begun.
    pub fn run<E: From<ResourceError>>(
        &self,
        settings: Settings,
        knowledge: &Knowledge,
        mut take: impl FnMut(Review) -> Result<(), E>,
    ) -> Result<(), E> {
        let settings = settings.within_address_space(Reviewer::ENGINES);
        let workers = settings.threads.min(self.records.len());
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            for _ in 0..workers {
                let reviewer = Reviewer::new(settings.divided(workers), knowledge, self.options.clone());
                let sender = sender.clone();
                let work = move || self.work(reviewer, sender);
                std::thread::Builder::new().spawn_scoped(scope, work).map_err(ResourceError::from)?;
            }
            drop(sender);

            let mut waiting = BTreeMap::new();
            let mut next_to_take = 0;
            for (index, review) in finished {
                waiting.insert(index, review?);
                while let Some(review) = waiting.remove(&next_to_take) {
                    next_to_take += 1;
                    let never_began = review.is_interrupted && review.moves.is_empty();
                    if !never_began {
                        take(review)?;
                    }
                }
            }
            Ok(())
        })
    }

    fn work(&self, mut reviewer: Reviewer, finished: Sender<Finished>) {
        while !self.options.stop.is_raised() {
            let index = self.next_to_start.fetch_add(1, Relaxed);
            let Some(record) = self.records.get(index) else { return };
            let review = reviewer.review(record.clone(), self.on_move);
            let is_heard = finished.send((index, review)).is_ok();
            if !is_heard {
                return;
            }
        }
    }
}
