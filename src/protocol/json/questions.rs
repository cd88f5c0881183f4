//! Each kind of request: its fields become the options of the call that the shell makes too.

use std::sync::Arc;

use serde_json::{Value, json};

use super::fields::{Fields, Refusal};
use crate::base::{Color, Scanner};
use crate::book::BookSource;
use crate::cpu::Backend;
use crate::engine::{
    Analysis, AnalysisOptions, Assets, Engine, ExpectedScores, MAX_HASH_MEGABYTES, MAX_THREADS,
    OpeningOptions, Settings, SolveOptions, SolveProgress, Solved,
};
use crate::game::{
    BoardOptions, Fouls, Game, OpeningReader, OpeningTextError, Position, PositionError, SpeltOut, Variant,
};
use crate::protocol::options::Options;
use crate::protocol::session::Request;
use crate::record::{self, Hints, Record};
use crate::renju::MAX_OFFERS;
use crate::search::Limits;
use crate::study::{self, ReviewOptions};

type Progress<'a> = &'a mut (dyn FnMut(&Analysis) + Send);

pub struct Question<'a> {
    /// Those that are still to be read.
    pub fields: Fields,
    pub text: &'a str,
    pub board: BoardOptions,
    pub seed: Option<u64>,
    pub options: &'a Options,
    pub assets: &'a Assets,
    pub engine: &'a mut Engine,
    pub request: &'a Request,
}

impl Question<'_> {
    fn position(&self, implied: Option<Game>) -> Result<Position, Refusal> {
        self.board.parse(implied, self.text).map_err(|error| match error {
            PositionError::Text(error) => Refusal::of_text(error),
            PositionError::UnknownGame => format!("{error}; name it in the field game").into(),
            other => other.into(),
        })
    }

    /// The request's limits, within those of the command line.
    fn limits(&mut self) -> Result<Limits, Refusal> {
        Ok(self.fields.limits()?.within(self.options.limits))
    }

    /// Reads the last fields, and sets the engine up for this request alone. Unless it `uses_built_in_book`,
    /// it has a book only if the request or the command line names one.
    fn prepare_engine(&mut self, uses_built_in_book: bool) -> Result<(), Refusal> {
        let usual = self.options.settings;
        let threads = self.fields.count("threads", MAX_THREADS)?.unwrap_or(usual.threads);
        let hash = self.fields.count("hash", MAX_HASH_MEGABYTES)?;
        let hash = hash.or(self.options.hash_is_given.then_some(usual.hash_bytes >> 20));
        let backend = if self.fields.flag("portable")? { Backend::PORTABLE } else { usual.backend };
        let book = match self.fields.take::<String>("book")?.as_deref() {
            None => self.assets.book.clone().filter(|_| uses_built_in_book || self.options.book_is_given),
            Some("none") => None,
            Some("built-in") => Some(Arc::new(BookSource::BuiltIn) as _),
            Some(_) => return Err(Refusal::of_field("book", "expected built-in or none")),
        };
        self.fields.finish()?;
        self.engine.configure(Settings { backend, ..Settings::new(threads, hash) });
        self.engine.set_book(book);
        Ok(())
    }

    pub fn analyze(mut self, progress: Progress) -> Result<Value, Refusal> {
        let (limits, infinite) = (self.fields.limits()?, self.fields.flag("infinite")?);
        if infinite && limits != Limits::default() {
            return Err(Refusal::of_field("infinite", "it cannot go with time, depth or nodes"));
        }
        let only = Scanner::new(&self.fields.text("only")?.unwrap_or_default()).all_moves();
        let options = AnalysisOptions {
            limits: limits.within(self.options.limits),
            infinite: infinite && self.options.limits == Limits::default(),
            exact: self.fields.take("exact")?,
            multipv: self.fields.count("multipv", usize::MAX)?,
            only: only.map_err(|cause| Refusal::of_field("only", cause))?,
            uses_book: true,
        };
        self.prepare_engine(false)?;
        // Once the input has ended, nothing else could stop an infinite search.
        let input_ended = self.request.ended.clone();
        let stop = self.request.stop.or_when(move || options.infinite && input_ended.is_raised());
        Ok(json!(self.engine.analyze(&self.position(None)?, &options, &stop, progress)?))
    }

    pub fn solve(mut self, progress: Progress) -> Result<Value, Refusal> {
        let options = SolveOptions {
            limits: Limits { confidence: self.fields.take("confidence")?, ..self.limits()? },
            all: self.fields.flag("all")?,
            wld: self.fields.flag("wld")?,
            mode: self.fields.take("mode")?,
            shortest: self.fields.flag("shortest")?,
            within: self.fields.take("within")?,
            threats: self.fields.flag("threats")?,
            first: self.fields.take("move")?,
            defend: self.fields.flag("defend")?,
            threat_depth: self.fields.take("threat_depth")?,
            attacker: self.fields.take("attacker")?,
            ..SolveOptions::default()
        };
        let checks = self.fields.flag("check")?;
        self.prepare_engine(true)?;
        let position = self.position(options.implies_five_in_a_row().then_some(Game::RENJU))?;
        if checks && (position.variant().game() != Game::Othello || options.limits.confidence.is_some()) {
            return Err(Refusal::of_field("check", "it is for an exact solve of Othello"));
        }
        let expected =
            checks.then(|| ExpectedScores::parse(self.text)).transpose().map_err(Refusal::of_text)?;

        let solved = self.engine.solve(&position, &options, &self.request.stop, &mut |step| {
            if let SolveProgress::Iteration(analysis) = step {
                progress(analysis);
            }
        })?;
        let mut answer = json!(solved);
        if let (Solved::Othello(analysis), Some(expected)) = (&solved, expected) {
            let agreement = expected.compare(analysis, options.wld);
            answer["agrees"] = json!(agreement.agrees);
            answer["difference"] = json!(agreement.difference);
        }
        Ok(answer)
    }

    pub fn forbid(self) -> Result<Value, Refusal> {
        self.fields.finish()?;
        Ok(json!(Fouls::of(&self.position(Some(Game::RENJU))?)?))
    }

    pub fn moves(self) -> Result<Value, Refusal> {
        self.fields.finish()?;
        let position = self.position(None)?;
        Ok(json!({"moves": position.legal_moves(), "turn": position.turn(), "outcome": position.outcome()}))
    }

    pub fn opening(mut self) -> Result<Value, Refusal> {
        let rule = self.fields.parsed("opening_rule")?;
        let options = OpeningOptions {
            limits: self.limits()?,
            offers: self.fields.count("offers", MAX_OFFERS)?,
            multipv: self.fields.count("multipv", usize::MAX)?,
            seed: self.seed,
        };
        self.prepare_engine(true)?;
        let reader = OpeningReader::new(&self.board, rule, options.offers)?;
        let (game, name) = reader.read(self.text).map_err(|error| match error {
            OpeningTextError::Text(error) => Refusal::of_text(error),
            other => other.into(),
        })?;
        Ok(json!(self.engine.report_on_opening(&game, name, &options, &self.request.stop)?))
    }

    pub fn review(mut self) -> Result<Value, Refusal> {
        let usual = ReviewOptions::default();
        let options = ReviewOptions {
            limits: self.limits()?,
            exact: self.fields.take("exact")?.unwrap_or(usual.exact),
            skip: self.fields.take("skip")?.unwrap_or(usual.skip),
            view: self.fields.take("view")?.unwrap_or(Color::Black),
        };
        let (pick, until) = (self.fields.count("pick", usize::MAX)?, self.fields.take("until")?);
        self.prepare_engine(false)?;
        let mut record = self.record(pick)?;
        if let Some(moves) = until {
            record.truncate(moves);
        }
        Ok(json!(study::report(self.engine, record, &options, &self.request.stop)?))
    }

    /// The text's only game, or the one to `pick`.
    fn record(&self, pick: Option<usize>) -> Result<Record, Refusal> {
        let BoardOptions { game, size, blocks } = self.board.clone();
        let hints = Hints { game, size, blocks, ..Hints::default() };
        let spelt =
            SpeltOut::of(self.text, Variant::size_for_openings(size)).map(|spelt| spelt.with_decisions);
        let mut records = record::read(spelt.as_deref().unwrap_or(self.text).as_bytes(), &hints);
        if let Some(number) = pick {
            return Ok(records.game(number).ok_or_else(|| format!("there is no game {number}"))??);
        }
        match (records.next().transpose()?, records.next().transpose()?) {
            (Some(record), None) => Ok(record),
            _ => Err("position must hold one game, unless pick chooses one".into()),
        }
    }
}
