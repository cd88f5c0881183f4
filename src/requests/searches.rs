//! The requests that search: their fields become the options of the call that the shell makes too.

use std::time::Duration;

use serde_json::{Value, json};

use super::fields::Refusal;
use super::proofs::certificate;
use super::question::{Progress, Question};
use crate::base::Scanner;
use crate::engine::{
    AnalysisOptions, BENCH_SUITES, BenchResult, ExpectedScores, Goal, Level, OpeningOptions, Query, Skill,
    SolveOptions, SolveProgress, Solved,
};
use crate::game::Game;
use crate::renju::{Decision, MAX_OFFERS, Notation, Task};
use crate::search::{Limits, StopSignal};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

impl Question<'_> {
    pub fn analyze(mut self, input_ended: &StopSignal, progress: Progress) -> Result<Value, Refusal> {
        let (limits, infinite) = (self.fields.limits()?, self.fields.flag("infinite")?);
        if infinite && limits != Limits::default() {
            return Err(Refusal::of_field("infinite", "it cannot go with time, depth or nodes"));
        }
        let only = Scanner::new(&self.fields.text("only")?.unwrap_or_default()).all_moves();
        let options = AnalysisOptions {
            limits: limits.within(self.defaults.limits),
            infinite: infinite && self.defaults.limits == Limits::default(),
            exact: self.fields.take("exact")?,
            multipv: self.fields.count("multipv", usize::MAX)?,
            only: only.map_err(|cause| Refusal::of_field("only", cause))?,
            uses_book: true,
        };
        self.prepare_engine(false)?;
        let input_ended = input_ended.clone();
        let stop = self.stop.or_when(move || options.infinite && input_ended.is_raised());
        let position = self.position(None)?;
        Ok(json!(self.engine.analyze(&position, &options, &stop, &mut |step| progress(json!(step)))?))
    }

    pub fn solve(mut self, progress: Progress) -> Result<Value, Refusal> {
        let options = SolveOptions {
            limits: Limits { confidence: self.fields.take("confidence")?, ..self.limits()? },
            all: self.fields.flag("all")?,
            wld: self.fields.flag("wld")?,
            mode: self.fields.take("mode")?,
            shortest: self.fields.flag("shortest")?,
            within: self.fields.take("within")?,
            turns: self.fields.take("turns")?,
            unique: self.fields.flag("unique")?,
            threats: self.fields.flag("threats")?,
            first: self.fields.take("move")?,
            defend: self.fields.flag("defend")?,
            threat_depth: self.fields.take("threat_depth")?,
            wants_proof: self.fields.flag("certificate")?,
            attacker: self.fields.take("attacker")?,
        };
        let checks = self.fields.flag("check")?;
        self.prepare_engine(true)?;
        let position = self.position(options.implies_five_in_a_row().then_some(Game::RENJU))?;
        if checks && (position.variant().game() != Game::Othello || options.limits.confidence.is_some()) {
            return Err(Refusal::of_field("check", "it is for an exact solve of Othello"));
        }
        let expected =
            checks.then(|| ExpectedScores::parse(self.text)).transpose().map_err(Refusal::of_text)?;

        let solved = self.engine.solve(&position, &options, self.stop, &mut |step| {
            if let SolveProgress::Iteration(analysis) = step {
                progress(json!(analysis));
            }
        })?;
        let mut answer = json!(solved);
        if let (Solved::Othello(analysis), Some(expected)) = (&solved, expected) {
            let agreement = expected.compare(analysis, options.wld);
            answer["agrees"] = json!(agreement.agrees);
            answer["difference"] = json!(agreement.difference);
        }
        if let Solved::ForcedWin(win) = &solved
            && let Some(proof) = win.proof.as_ref().filter(|_| options.wants_proof)
        {
            answer["certificate"] = certificate(proof).into();
        }
        Ok(answer)
    }

    /// A move at a level or, under an opening rule, the decision that is due.
    pub fn play(mut self) -> Result<Value, Refusal> {
        let rule = self.fields.parsed("opening_rule")?;
        let level = self.fields.take("level")?.map(Level::new).transpose();
        let level = level.map_err(|cause| Refusal::of_field("level", cause))?.unwrap_or(self.defaults.level);
        let skill = Skill { level, seed: self.seed.unwrap_or(1), at_random: false };
        let limits = self.limits()?.or_time(DEFAULT_MOVE_TIME);
        self.prepare_engine(true)?;
        let game = self.game(rule)?;
        if let Some(opening) = game.pending_opening() {
            let advice = self.engine.advise(opening, skill, limits, self.stop)?;
            return Ok(json!({"move": advice.map(|advice| advice.decision.to_string()), "book": false}));
        }
        let query = Query::new(Goal::BestMove(skill), limits);
        let report = self.engine.search(game.position(), &query, self.stop, &mut |_| {})?;
        Ok(json!({"move": report.best_move(), "book": report.is_from_book}))
    }

    pub fn opening(mut self) -> Result<Value, Refusal> {
        let rule = self.fields.parsed("opening_rule")?;
        let only = Decision::read_all(&self.fields.text("only")?.unwrap_or_default());
        let options = OpeningOptions {
            limits: self.limits()?,
            offers: self.fields.count("offers", MAX_OFFERS)?,
            multipv: self.fields.count("multipv", usize::MAX)?,
            only: only.map_err(|cause| Refusal::of_field("only", cause))?,
            seed: self.seed,
        };
        self.prepare_engine(true)?;
        let (game, name) = if self.steps.is_empty() {
            self.opening_of_text(rule, options.offers)?
        } else {
            let mut game = self.game(rule)?;
            if let (Some(Task::Declare(_)), Some(count)) = (game.pending_task(), options.offers) {
                game.decide(&Decision::Declare(count), Notation::USUAL)?;
            }
            let name = game.opening_name();
            (game, name)
        };
        Ok(json!(self.engine.report_on_opening(&game, name, &options, self.stop)?))
    }

    pub fn bench(mut self) -> Result<Value, Refusal> {
        let kernels = self.prepare_engine(false)?.backend.name();
        let mut results = Vec::new();
        for suite in &BENCH_SUITES {
            results.push(suite.run(self.engine, self.stop)?);
        }
        let suites: Value = results.iter().map(|result| json!(result.report(kernels))).collect();
        let mut answer = json!(BenchResult::total(&results).report(kernels));
        answer["suites"] = suites;
        Ok(answer)
    }
}
