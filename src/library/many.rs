//! Many questions at once, one to a thread.

use std::ops::ControlFlow;

use super::engine::Engine;
use super::error::Error;
use super::position::Position;
#[cfg(feature = "records")]
use super::record::Record;
use crate::engine::{self, Analysis, AnalysisOptions, Pool, Settings, SolveOptions, Solved};
use crate::search::StopSignal;
#[cfg(feature = "records")]
use crate::study::{self, PlayerSummary, ReviewOptions, ReviewReport};

impl Engine {
    /// Analyses each position on one of the engine's threads, and hands the answers to `take` in order. Each is
    /// the answer of an engine with one thread. It ends with the positions, when `take` breaks, or at a stop.
    ///
    /// The search threads call `positions` and `take`. Each reads up to 64 positions ahead of its answers.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use monoku::{Engine, Limits, Position};
    ///
    /// let positions: [Position; 2] = ["f5".parse()?, "h8 h9".parse()?];
    /// let mut depths = Vec::new();
    /// Engine::builder().build()?.analyze_many(positions, Limits::depth(4), |answer| {
    ///     depths.push(answer.unwrap().depth);
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(depths, [4, 4]);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn analyze_many(
        &mut self,
        positions: impl IntoIterator<Item = Position, IntoIter: Send>,
        options: impl Into<AnalysisOptions>,
        take: impl FnMut(Result<Analysis, Error>) -> ControlFlow<()> + Send,
    ) {
        let options = options.into();
        self.answer_each(positions.into_iter(), take, |engine, position, stop| {
            engine.analyze(&position.0, &options, stop, &mut |_| {}).map_err(Error::of_analysis)
        });
    }

    /// Like [`Engine::analyze_many`], for [`Engine::solve`].
    pub fn solve_many(
        &mut self,
        positions: impl IntoIterator<Item = Position, IntoIter: Send>,
        options: impl Into<SolveOptions>,
        take: impl FnMut(Result<Solved, Error>) -> ControlFlow<()> + Send,
    ) {
        let options = options.into();
        self.answer_each(positions.into_iter(), take, |engine, position, stop| {
            engine.solve(&position.0, &options, stop, &mut |_| {}).map_err(Error::of_solve)
        });
    }

    /// Like [`Engine::analyze_many`], for [`Engine::review`].
    #[cfg(feature = "records")]
    pub fn review_many(
        &mut self,
        records: impl IntoIterator<Item = Record, IntoIter: Send>,
        options: impl Into<ReviewOptions>,
        take: impl FnMut(Result<ReviewReport, Error>) -> ControlFlow<()> + Send,
    ) {
        let options = options.into();
        self.answer_each(records.into_iter(), take, |engine, record, stop| {
            study::report(engine, record.0, &options, stop).map_err(Error::resources)
        });
    }

    /// Reviews games side by side, and gives a row for each player. After a stop, the rows count the games so far.
    #[cfg(feature = "records")]
    pub fn summarize(
        &mut self,
        records: impl IntoIterator<Item = Record, IntoIter: Send>,
        options: impl Into<ReviewOptions>,
    ) -> Result<Vec<PlayerSummary>, Error> {
        let mut reviews = Vec::new();
        self.review_many(records, options, |review| {
            reviews.push(review);
            ControlFlow::Continue(())
        });
        let reviews: Vec<ReviewReport> = reviews.into_iter().collect::<Result<_, _>>()?;
        Ok(study::summarize(&reviews))
    }

    /// A stop ends the questions under way. Their answers are dropped, since they would pass for whole ones.
    fn answer_each<Q, A: Send>(
        &mut self,
        questions: impl Iterator<Item = Q> + Send,
        mut take: impl FnMut(A) -> ControlFlow<()> + Send,
        answer: impl Fn(&mut engine::Engine, Q, &StopSignal) -> A + Sync,
    ) {
        let mut assets = self.assets.clone();
        assets.book.take_if(|_| !self.uses_book);
        let mut pool =
            Pool::new(self.threads, Settings::new(1, self.hash_megabytes), &assets).reading_ahead();
        self.call(|_, stop| {
            let (stop, switch) = stop.with_own_switch();
            let work = |engine: &mut engine::Engine, question| {
                let answer = answer(engine, question, &stop);
                (!stop.is_raised()).then_some(answer)
            };
            let _ = pool.run(questions, work, |answer| {
                if answer.is_some_and(|answer| take(answer).is_continue()) {
                    return Ok(());
                }
                switch.stop_requests_before(u64::MAX);
                Err(())
            });
        });
    }
}
