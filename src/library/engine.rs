//! The engine's public calls.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::proof::Proof;
use crate::base::Move;
use crate::engine::{
    self, Analysis, AnalysisOptions, Assets, Goal, OpeningOptions, OpeningReport, Query, Skill, SolveOptions,
    SolveProgress, Solved,
};
use crate::search::{Limits, StopSignal};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

/// Searches positions of any game. It keeps its threads and tables from call to call.
///
/// Each call takes its options, or just [`Limits`], and gives the answer that the shell prints with `--json`.
/// On one thread, an answer under a limit on depth or nodes depends only on the position and the options.
///
/// ```
/// use monoku::{Engine, Limits, Position};
///
/// let mut engine = Engine::builder().build()?;
/// let position: Position = "f5 d6 c3".parse()?;
/// let analysis = engine.analyze(&position, Limits::depth(6))?;
/// assert!(position.legal_moves().contains(&analysis.best.pv[0]));
/// println!("{} after {} nodes", analysis.best.score, analysis.nodes);
/// # Ok::<(), monoku::Error>(())
/// ```
pub struct Engine {
    pub(super) inner: engine::Engine,
    /// These four make the engines that answer many questions side by side.
    pub(super) threads: usize,
    pub(super) hash_megabytes: Option<usize>,
    pub(super) assets: Assets,
    pub(super) uses_book: bool,
    pub(super) skill: Skill,
    pub(super) is_stopped: Arc<AtomicBool>,
    /// Raised by the builder's callback.
    pub(super) should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Engine {
    /// Runs one public call, which uses up any request to stop.
    pub(super) fn call<T>(&mut self, call: impl FnOnce(&mut engine::Engine, &StopSignal) -> T) -> T {
        let (is_stopped, should_stop) = (self.is_stopped.clone(), self.should_stop.clone());
        let stop = StopSignal::default().or_when(move || is_stopped.load(Relaxed) || should_stop());
        let result = call(&mut self.inner, &stop);
        self.is_stopped.store(false, Relaxed);
        result
    }

    /// The move to play, at the engine's level and from its book. `None` if the game is over.
    /// Without limits it takes a second.
    pub fn best_move(&mut self, position: &Position, limits: Limits) -> Result<Option<Move>, Error> {
        let query = Query::new(Goal::BestMove(self.skill), limits.or_time(DEFAULT_MOVE_TIME));
        let result = self.call(|engine, stop| engine.search(&position.0, &query, stop, &mut |_| {}));
        Ok(result.map_err(Error::resources)?.best_move())
    }

    /// The best moves, with their scores and lines.
    pub fn analyze(
        &mut self,
        position: &Position,
        options: impl Into<AnalysisOptions>,
    ) -> Result<Analysis, Error> {
        self.analyze_with_progress(position, options, |_| {})
    }

    /// Like [`Engine::analyze`]. `progress` gets the answer so far after each iteration, on a search thread.
    ///
    /// ```
    /// use monoku::options::AnalysisOptions;
    /// use monoku::{Engine, Limits};
    ///
    /// let options = AnalysisOptions { limits: Limits::depth(5), multipv: Some(3), ..Default::default() };
    /// let mut depths = Vec::new();
    /// let mut engine = Engine::builder().build()?;
    /// let analysis = engine.analyze_with_progress(&"h8 h9".parse()?, options, |step| depths.push(step.depth))?;
    /// assert_eq!(depths.last(), Some(&5));
    /// assert_eq!(analysis.moves.map(|lines| lines.len()), Some(3));
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn analyze_with_progress(
        &mut self,
        position: &Position,
        options: impl Into<AnalysisOptions>,
        mut progress: impl FnMut(&Analysis) + Send,
    ) -> Result<Analysis, Error> {
        self.call(|engine, stop| engine.analyze(&position.0, &options.into(), stop, &mut progress))
            .map_err(Error::of_analysis)
    }

    /// Othello's exact score, or a forced win in five in a row. Without limits it goes on until it is done.
    ///
    /// ```
    /// use monoku::answers::{Evaluation, Solved};
    /// use monoku::{Engine, Limits};
    ///
    /// let position = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X".parse()?;
    /// let solved = Engine::builder().build()?.solve(&position, Limits::default())?;
    /// assert!(matches!(solved, Solved::Othello(analysis) if analysis.best.score == Evaluation::Discs(2.0)));
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn solve(&mut self, position: &Position, options: impl Into<SolveOptions>) -> Result<Solved, Error> {
        self.solve_with_progress(position, options, |_| {})
    }

    /// Like [`Engine::solve`]. In Othello, `progress` gets the answer so far after each iteration.
    pub fn solve_with_progress(
        &mut self,
        position: &Position,
        options: impl Into<SolveOptions>,
        mut progress: impl FnMut(&Analysis) + Send,
    ) -> Result<Solved, Error> {
        let progress = &mut |step: SolveProgress| {
            if let SolveProgress::Iteration(analysis) = step {
                progress(analysis);
            }
        };
        self.call(|engine, stop| engine.solve(&position.0, &options.into(), stop, progress))
            .map_err(Error::of_solve)
    }

    /// Five in a row: looks for a win as [`Engine::solve`] does, and gives its checked proof.
    /// `None` if there is no win, or a limit came first.
    pub fn prove(
        &mut self,
        position: &Position,
        options: impl Into<SolveOptions>,
    ) -> Result<Option<Proof>, Error> {
        Ok(match self.solve(position, SolveOptions { wants_proof: true, ..options.into() })? {
            Solved::ForcedWin(win) => win.proof.map(Proof),
            _ => None,
        })
    }

    /// The opening's name, and advice on the decision that the game's opening rule asks for.
    ///
    /// ```
    /// use monoku::{Engine, Game, Limits, OpeningRule, Variant};
    ///
    /// let mut game = Game::with_opening_rule(Variant::RENJU, OpeningRule::Rif)?;
    /// for mv in ["h8", "h9", "i9"] {
    ///     game.play(mv.parse()?)?;
    /// }
    /// let report = Engine::builder().build()?.advise(&game, Limits::nodes(20_000))?;
    /// assert_eq!(report.name, Some("Kagetsu"));
    /// if let Some(advice) = report.advice.flatten() {
    ///     game.decide(&advice.decision.parse()?)?;
    /// }
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn advise(
        &mut self,
        game: &Game,
        options: impl Into<OpeningOptions>,
    ) -> Result<OpeningReport, Error> {
        self.call(|engine, stop| engine.report_on_opening(&game.0, game.name(), &options.into(), stop))
            .map_err(Error::of_opening)
    }
}
