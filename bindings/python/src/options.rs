//! Keyword arguments that stand for the shell's options. Each is taken out as it is read, so any that are left
//! over are unknown.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use monoku::options::{
    AnalysisOptions, BoardOptions, GameFilter, LineOptions, Mode, OpeningOptions, PuzzleOptions,
    ReviewOptions, SolveOptions,
};
use monoku::{Color, Limits};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Int, Words, Years, parse_color};
use crate::errors::{exception, value_error};

pub fn board_options(
    game: Option<&str>,
    size: Option<Int<u32>>,
    blocked: Option<Words>,
    seed: Option<u64>,
) -> PyResult<BoardOptions> {
    let mut options = BoardOptions::default();
    if let Some(game) = game {
        options = options.game(game).map_err(exception)?;
    }
    if let Some(Int(size)) = size {
        options = options.size(size);
    }
    if let Some(Words(squares)) = blocked.filter(|squares| !squares.0.is_empty()) {
        options = options.blocked(&squares, seed).map_err(|cause| refusal("blocked", cause))?;
    }
    Ok(options)
}

fn refusal(name: &str, cause: impl Display) -> PyErr {
    value_error(format_args!("{name}: {cause}"))
}

pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    /// How to read a position's text, and what `read` makes of the other options. It must take them all.
    pub fn read<T>(
        py: Python<'py>,
        keywords: Option<&Bound<'py, PyDict>>,
        read: impl FnOnce(&Options<'py>) -> PyResult<T>,
    ) -> PyResult<(BoardOptions, T)> {
        let options = Options(keywords.map_or_else(|| Ok(PyDict::new(py)), |keywords| keywords.copy())?);
        let both = (options.board()?, read(&options)?);
        match options.0.keys().iter().next() {
            Some(name) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
            None => Ok(both),
        }
    }

    /// None if the option is missing or `None`.
    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let py = self.0.py();
        if self.0.is_empty() {
            return Ok(None);
        }
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        self.0.del_item(name)?;
        let named = |error: PyErr| match format!("{name}: {}", error.value(py)) {
            message if error.is_instance_of::<PyTypeError>(py) => PyTypeError::new_err(message),
            message if error.is_instance_of::<PyValueError>(py) => PyValueError::new_err(message),
            _ => error,
        };
        (!value.is_none()).then(|| value.extract::<T>().map_err(|error| named(error.into()))).transpose()
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    /// A whole number from 0 up.
    pub fn number<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        Ok(self.take::<Int<T>>(name)?.map(|Int(number)| number))
    }

    /// A whole number from 1 up.
    pub fn count<T: FromPyObjectOwned<'py> + PartialEq + From<u8>>(&self, name: &str) -> PyResult<Option<T>> {
        match self.number::<T>(name)? {
            Some(count) if count == T::from(0) => Err(refusal(name, "it must be at least 1")),
            count => Ok(count),
        }
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take::<String>(name)?.map(|text| text.parse().map_err(|cause| refusal(name, cause))).transpose()
    }

    pub fn color(&self, name: &str) -> PyResult<Option<Color>> {
        self.take::<String>(name)?.as_deref().map(parse_color).transpose()
    }

    fn board(&self) -> PyResult<BoardOptions> {
        board_options(
            self.take::<String>("game")?.as_deref(),
            self.take("size")?,
            self.take("blocked")?,
            None,
        )
    }

    pub fn limits(&self) -> PyResult<Limits> {
        let mut limits = Limits::default();
        if let Some(Int(seconds)) = self.take::<Int<f64>>("time")? {
            let time = Duration::try_from_secs_f64(seconds);
            limits = limits
                .with_time(time.map_err(|_| refusal("time", "expected a number of seconds from 0 up"))?);
        }
        if let Some(depth) = self.count("depth")? {
            limits = limits.with_depth(depth);
        }
        if let Some(nodes) = self.count("nodes")? {
            limits = limits.with_nodes(nodes);
        }
        Ok(limits)
    }

    /// The moves or decisions to choose from.
    fn only<T: FromStr<Err: Display>>(&self, separators: &[char]) -> PyResult<Vec<T>> {
        let Some(Words(text)) = self.take("only")? else { return Ok(Vec::new()) };
        let words = text.split(separators).filter(|word| !word.is_empty());
        match words.map(str::parse).collect::<Result<Vec<T>, _>>() {
            Ok(moves) if moves.is_empty() => Err(refusal("only", "expected a move")),
            moves => moves.map_err(|cause| refusal("only", cause)),
        }
    }

    pub fn analysis(&self) -> PyResult<AnalysisOptions> {
        let (limits, infinite) = (self.limits()?, self.flag("infinite")?);
        if infinite && limits != Limits::default() {
            return Err(refusal("infinite", "it cannot go with time, depth or nodes"));
        }
        Ok(AnalysisOptions {
            limits,
            infinite,
            exact: self.number("exact")?,
            multipv: self.count("multipv")?,
            only: self.only(&[',', ' '])?,
            uses_book: true,
        })
    }

    fn mode(&self) -> PyResult<Option<Mode>> {
        let Some(name) = self.take::<Bound<PyAny>>("mode")? else { return Ok(None) };
        pythonize::depythonize(&name).map_err(|_| refusal("mode", "expected vcf, vct or full"))
    }

    pub fn solve(&self) -> PyResult<SolveOptions> {
        let limits = self.limits()?;
        Ok(SolveOptions {
            limits: self.number("confidence")?.map_or(limits, |percent| limits.with_confidence(percent)),
            all: self.flag("all")?,
            wld: self.flag("wld")?,
            mode: self.mode()?,
            shortest: self.flag("shortest")?,
            within: self.number("within")?,
            turns: self.number("turns")?,
            unique: self.flag("unique")?,
            threats: self.flag("threats")?,
            first: self.parsed("move")?,
            defend: self.flag("defend")?,
            threat_depth: self.number("threat_depth")?,
            attacker: self.color("attacker")?,
            ..SolveOptions::default()
        })
    }

    pub fn opening(&self) -> PyResult<OpeningOptions> {
        Ok(OpeningOptions {
            limits: self.limits()?,
            offers: self.count("offers")?,
            multipv: self.count("multipv")?,
            only: self.only(&[','])?,
            seed: self.number("seed")?,
        })
    }

    /// One year, or the first and the last.
    fn years(&self) -> PyResult<Option<RangeInclusive<u32>>> {
        match self.take("year")? {
            Some(Years(first, last)) if first > last => {
                Err(refusal("year", "the first comes after the last"))
            }
            years => Ok(years.map(|Years(first, last)| first..=last)),
        }
    }

    pub fn game_filter(&self) -> PyResult<GameFilter> {
        let (player, color) = (self.take::<String>("player")?, self.color("color")?);
        if color.is_some() && player.is_none() {
            return Err(refusal("color", "it needs a player"));
        }
        Ok(GameFilter { player, color, years: self.years()?, event: self.take("event")? })
    }

    pub fn lines(&self) -> PyResult<LineOptions> {
        let within = self.take::<Int<f64>>("within")?.map(|Int(loss)| loss);
        if within.is_some_and(|loss| loss.is_nan() || loss < 0.0) {
            return Err(refusal("within", "expected a number from 0 up"));
        }
        Ok(LineOptions { within, color: self.color("color")? })
    }

    pub fn review(&self) -> PyResult<ReviewOptions> {
        let usual = ReviewOptions::default();
        Ok(ReviewOptions {
            limits: self.limits()?,
            exact: self.number("exact")?.unwrap_or(usual.exact),
            skip: self.number("skip")?.unwrap_or(usual.skip),
            view: self.color("view")?.unwrap_or(usual.view),
            opening_rule: self.parsed("opening_rule")?,
        })
    }

    pub fn puzzles(&self) -> PyResult<PuzzleOptions> {
        Ok(PuzzleOptions {
            limits: self.limits()?,
            empties: self.number("empties")?.unwrap_or(PuzzleOptions::default().empties),
            within: self.count("within")?,
            missed: self.flag("missed")?,
        })
    }
}
