//! Reading a request's fields. Each is taken out as it is read, so any that are left over are unknown.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::base::{ParseError, excerpt};
use crate::game::{Blocks, BoardOptions, Variant};
use crate::renju::Decision;
use crate::search::{Budget, Limits};

/// What a request gets in place of an answer.
pub struct Refusal {
    pub message: String,
    /// Of a fault in the position's text.
    pub column: Option<usize>,
}

impl<E: Display> From<E> for Refusal {
    fn from(cause: E) -> Refusal {
        Refusal { message: cause.to_string(), column: None }
    }
}

impl Refusal {
    pub fn of_field(name: &str, cause: impl Display) -> Refusal {
        format!("{name}: {cause}").into()
    }

    /// For a fault in the item of a list. Messages count from 1.
    pub fn of_item(name: &str, index: usize, cause: impl Display) -> Refusal {
        format!("{name}, item {}: {cause}", index + 1).into()
    }

    pub fn of_text(error: ParseError) -> Refusal {
        Refusal { message: format!("position, {error}"), column: Some(error.column) }
    }
}

pub struct Fields(pub Map<String, Value>);

impl Fields {
    /// None if the field is missing or null.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        let value = self.0.shift_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|cause| Refusal::of_field(name, cause))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Refusal> {
        self.take(name)?.ok_or_else(|| Refusal::of_field(name, "it is missing"))
    }

    /// A list of moves or opening decisions.
    pub fn steps(&mut self, name: &str) -> Result<Vec<Decision>, Refusal> {
        let texts: Vec<String> = self.take(name)?.unwrap_or_default();
        let step = |(index, text): (usize, &String)| {
            text.parse().map_err(|error: ParseError| Refusal::of_item(name, index, error.cause))
        };
        texts.iter().enumerate().map(step).collect()
    }

    pub fn flag(&mut self, name: &str) -> Result<bool, Refusal> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    /// A number from 1 to `max`.
    pub fn count<T>(&mut self, name: &str, max: T) -> Result<Option<T>, Refusal>
    where
        T: DeserializeOwned + Display + Ord + From<u8>,
    {
        match self.take(name)? {
            Some(count) if count < T::from(1) => Err(Refusal::of_field(name, "it must be at least 1")),
            Some(count) if count > max => {
                Err(Refusal::of_field(name, format_args!("it must be at most {max}")))
            }
            count => Ok(count),
        }
    }

    /// Text as the shell's option takes it. A list of strings stands for the same with commas.
    pub fn text(&mut self, name: &str) -> Result<Option<String>, Refusal> {
        if self.0.get(name).is_some_and(Value::is_array) {
            return Ok(self.take::<Vec<String>>(name)?.map(|words| words.join(",")));
        }
        self.take(name)
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        self.text(name)?.map(|text| text.parse().map_err(|cause| Refusal::of_field(name, cause))).transpose()
    }

    /// A request that names no game is about the command line's `default`, if that names one.
    pub fn board(&mut self, default: Option<Variant>, seed: Option<u64>) -> Result<BoardOptions, Refusal> {
        let (game, size) = (self.parsed("game")?, self.take("size")?);
        let blocks = self.parsed::<Blocks>("blocked")?.map(|blocks| blocks.seeded(seed));
        let Some(default) = default.filter(|_| game.is_none()) else {
            return Ok(BoardOptions { game, size, blocks });
        };
        let default_blocks = default.blocked().next().map(|_| Blocks::Listed(default.blocked().collect()));
        Ok(BoardOptions {
            game: Some(default.game()),
            size: size.or(Some(default.size().into())),
            blocks: blocks.or(default_blocks),
        })
    }

    pub fn limits(&mut self) -> Result<Limits, Refusal> {
        let time = self.take("time")?.map(Duration::try_from_secs_f64).transpose();
        let time = time.map_err(|_| Refusal::of_field("time", "expected a number of seconds from 0 up"))?;
        Ok(Limits {
            time: time.map(Budget::fixed),
            depth: self.count("depth", u32::MAX)?,
            nodes: self.count("nodes", u64::MAX)?,
            confidence: None,
        })
    }

    /// Call it once all the known fields are taken, and before any search.
    pub fn finish(&self) -> Result<(), Refusal> {
        match self.0.keys().next() {
            Some(name) => Err(format!("unknown field {}", excerpt(name)).into()),
            None => Ok(()),
        }
    }
}
