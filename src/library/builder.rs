//! Setting an engine up, and stopping it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::engine::Engine;
use super::error::Error;
use crate::engine::{self, Assets, Level, MAX_HASH_MEGABYTES, MAX_THREADS, Settings, Skill};

/// The settings of an [`Engine`]. By default it has one thread, full strength, the built-in weights and no book.
///
/// ```
/// let engine = monoku::Engine::builder().hash_megabytes(16).level(3).seed(7).build()?;
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct EngineBuilder {
    threads: usize,
    hash_megabytes: Option<usize>,
    level: u8,
    seed: u64,
    pub(super) assets: Assets,
    should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl EngineBuilder {
    /// The number of search threads, from 1 to 256. One thread is the caller's own.
    #[cfg(feature = "threads")]
    pub fn threads(self, threads: usize) -> EngineBuilder {
        EngineBuilder { threads, ..self }
    }

    /// The size of the transposition table. The default is 32 for each thread, from 64 to 2048.
    pub fn hash_megabytes(self, megabytes: usize) -> EngineBuilder {
        EngineBuilder { hash_megabytes: Some(megabytes), ..self }
    }

    /// The strength of [`Engine::best_move`], from 1 for a beginner to 10.
    pub fn level(self, level: u8) -> EngineBuilder {
        EngineBuilder { level, ..self }
    }

    /// Fixes the random choices of the levels and the book. The default is 1.
    pub fn seed(self, seed: u64) -> EngineBuilder {
        EngineBuilder { seed, ..self }
    }

    /// Takes the contents of a file from `monoku train`, and uses them for the game and board that they are for.
    pub fn weights(mut self, bytes: &[u8]) -> Result<EngineBuilder, Error> {
        self.assets.load(bytes).map_err(Error::data)?;
        Ok(self)
    }

    /// Plays from the book that monoku has built in for each game.
    #[cfg(feature = "book")]
    pub fn built_in_book(mut self) -> EngineBuilder {
        self.assets.book = Some(Arc::new(crate::book::BookSource::BuiltIn));
        self
    }

    /// Ends a call early once `should_stop` returns true. It needs no other thread: the search calls it every
    /// few tens of microseconds, so it must be quick.
    pub fn stop_when(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> EngineBuilder {
        EngineBuilder { should_stop: Arc::new(should_stop), ..self }
    }

    /// Checks the settings. Threads and tables are made at the first search.
    pub fn build(self) -> Result<Engine, Error> {
        if !(1..=MAX_THREADS).contains(&self.threads) {
            return Err(Error::option(format!("an engine has from 1 to {MAX_THREADS} threads")));
        }
        if self.hash_megabytes.is_some_and(|size| !(1..=MAX_HASH_MEGABYTES).contains(&size)) {
            return Err(Error::option(format!("a table has from 1 to {MAX_HASH_MEGABYTES} MB")));
        }
        let level = Level::new(self.level).map_err(Error::option)?;
        Ok(Engine {
            inner: engine::Engine::new(Settings::new(self.threads, self.hash_megabytes), self.assets.clone()),
            threads: self.threads,
            hash_megabytes: self.hash_megabytes,
            assets: self.assets,
            uses_book: true,
            skill: Skill { level, seed: self.seed, at_random: false },
            is_stopped: Arc::default(),
            should_stop: self.should_stop,
        })
    }
}

/// Stops an engine's call from another thread, or from a progress callback.
///
/// ```
/// use monoku::Engine;
/// use monoku::options::AnalysisOptions;
///
/// let mut engine = Engine::builder().build()?;
/// let stop = engine.stop_handle();
/// let endless = AnalysisOptions { infinite: true, ..Default::default() };
/// let analysis = engine.analyze_with_progress(&"f5".parse()?, endless, |step| {
///     if step.depth >= 4 {
///         stop.stop();
///     }
/// })?;
/// assert!(analysis.best.mv.is_some());
/// # Ok::<(), monoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StopHandle(Arc<AtomicBool>);

impl StopHandle {
    /// The call that is running gives its answer so far. If none is running, the next call does.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Engine {
    /// Starts from the default settings.
    pub fn builder() -> EngineBuilder {
        EngineBuilder {
            threads: 1,
            hash_megabytes: None,
            level: 10,
            seed: 1,
            assets: Assets::default(),
            should_stop: Arc::new(|| false),
        }
    }

    /// A handle that can stop any of this engine's calls.
    pub fn stop_handle(&self) -> StopHandle {
        StopHandle(self.is_stopped.clone())
    }

    /// Replaces the function of [`EngineBuilder::stop_when`].
    pub fn stop_when(&mut self, should_stop: impl Fn() -> bool + Send + Sync + 'static) {
        self.should_stop = Arc::new(should_stop);
    }

    /// Replaces the level of [`EngineBuilder::level`].
    pub fn set_level(&mut self, level: u8) -> Result<(), Error> {
        self.skill.level = Level::new(level).map_err(Error::option)?;
        Ok(())
    }

    /// Puts the engine's book aside, or takes it up again.
    pub fn use_book(&mut self, uses_book: bool) {
        self.uses_book = uses_book;
        self.inner.set_book(self.assets.book.clone().filter(|_| uses_book));
    }
}
