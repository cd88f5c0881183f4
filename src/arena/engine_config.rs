//! One engine of a match: its command, protocol, options and limits, read from `key=value` words.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::error::Unsuitable;
use crate::base::excerpt;
use crate::game::Game;
use crate::protocol::{Protocol, UnknownProtocol};
use crate::search::Clock;

/// Gomocup clocks are 32-bit milliseconds.
const MAX_MILLIS: f64 = 1e9;

/// Milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub main: u64,
    pub increment: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    pub program: String,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub protocol: Protocol,
    /// Sent before each game, in the protocol's way.
    pub options: Vec<(String, String)>,
    pub time_control: Option<TimeControl>,
    pub move_millis: Option<u64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum EngineConfigError {
    #[error("it holds a control character")]
    ControlCharacter,
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("{}: {cause}", excerpt(.word))]
    InWord { word: String, cause: Box<EngineConfigError> },
    #[error("expected key=value (quote a value that has spaces)")]
    NoValue,
    #[error("the keys are cmd, arg, name, dir, protocol, tc, time, depth, nodes and option.NAME")]
    UnknownKey,
    #[error(transparent)]
    Protocol(#[from] UnknownProtocol),
    #[error("expected seconds from {least} to {}", MAX_MILLIS / 1e3)]
    Seconds { least: f64 },
    #[error("expected a whole number from 1 up, or none")]
    NotPositive,
    #[error("cmd= is missing")]
    NoCommand,
    #[error(transparent)]
    Unsuitable(#[from] Unsuitable),
}

impl EngineConfig {
    /// A configuration with nothing set but the game's usual protocol.
    pub fn blank(game: Game) -> EngineConfig {
        EngineConfig {
            name: String::new(),
            program: String::new(),
            args: Vec::new(),
            dir: None,
            protocol: if game == Game::Othello { Protocol::Gtp } else { Protocol::Gomocup },
            options: Vec::new(),
            time_control: None,
            move_millis: None,
            depth: None,
            nodes: None,
        }
    }

    /// This configuration with the settings in `text` on top.
    pub fn with(mut self, text: &str) -> Result<EngineConfig, EngineConfigError> {
        if text.contains(|symbol: char| symbol.is_control() && !symbol.is_whitespace()) {
            return Err(EngineConfigError::ControlCharacter);
        }
        for word in split_words(text)? {
            let result = match word.split_once('=') {
                Some((key, value)) => self.set(key, value),
                None => Err(EngineConfigError::NoValue),
            };
            result.map_err(|cause| EngineConfigError::InWord { word, cause: Box::new(cause) })?;
        }
        Ok(self)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), EngineConfigError> {
        let limit = (value != "none").then_some(value);
        match key {
            "cmd" => {
                // A path with spaces is still one program; anything else is a program and its arguments.
                let mut words =
                    if Path::new(value).is_file() { vec![value.into()] } else { split_words(value)? };
                self.program = if words.is_empty() { String::new() } else { words.remove(0) };
                self.args.splice(..0, words);
            }
            "arg" => self.args.push(value.into()),
            "name" => self.name = value.into(),
            "dir" => self.dir = Some(value.into()),
            "protocol" => self.protocol = value.parse()?,
            "tc" => self.time_control = limit.map(parse_time_control).transpose()?,
            "time" => self.move_millis = limit.map(|seconds| millis(seconds, 1)).transpose()?,
            "depth" => self.depth = limit.map(positive).transpose()?,
            "nodes" => self.nodes = limit.map(positive).transpose()?,
            _ => match key.strip_prefix("option.") {
                Some(name) if !name.is_empty() => self.options.push((name.into(), value.into())),
                _ => return Err(EngineConfigError::UnknownKey),
            },
        }
        Ok(())
    }

    /// Checks that the engine can play `game`, and names it after its program if it has no name.
    pub fn complete(mut self, game: Game) -> Result<EngineConfig, EngineConfigError> {
        if self.program.is_empty() {
            return Err(EngineConfigError::NoCommand);
        }
        self.check_protocol(game)?;
        if self.name.is_empty() {
            self.name = Path::new(&self.program).file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(self)
    }

    fn check_protocol(&self, game: Game) -> Result<(), Unsuitable> {
        match (self.protocol, game) {
            (Protocol::Json, _) => Err(Unsuitable::Json),
            (Protocol::Gomocup, Game::Othello) => Err(Unsuitable::GomocupForOthello),
            (Protocol::NBoard, Game::FiveInARow(_)) => Err(Unsuitable::NBoardForFiveInARow),
            (Protocol::NBoard, _) if self.nodes.is_some() => Err(Unsuitable::NBoardNodeLimit),
            _ => Ok(()),
        }
    }

    /// The clock at the start of a game.
    pub fn clock(&self) -> Clock {
        Clock {
            per_move: self.move_millis.map(Duration::from_millis),
            remaining: self.time_control.map(|control| Duration::from_millis(control.main)),
            increment: Duration::from_millis(self.time_control.map_or(0, |control| control.increment)),
            moves_to_go: None,
        }
    }
}

/// `SECONDS` or `SECONDS+INCREMENT`.
fn parse_time_control(text: &str) -> Result<TimeControl, EngineConfigError> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(TimeControl { main: millis(main, 1)?, increment: millis(increment, 0)? })
}

fn millis(seconds: &str, least: u32) -> Result<u64, EngineConfigError> {
    let least = f64::from(least);
    match seconds.parse::<f64>().map(|seconds| (seconds * 1e3).round()) {
        Ok(millis) if (least..=MAX_MILLIS).contains(&millis) => Ok(millis as u64),
        _ => Err(EngineConfigError::Seconds { least: least / 1e3 }),
    }
}

fn positive<T: std::str::FromStr + Default + PartialEq>(text: &str) -> Result<T, EngineConfigError> {
    let number = text.parse().ok().filter(|number| *number != T::default());
    number.ok_or(EngineConfigError::NotPositive)
}

/// Splits at spaces outside quotes. Unlike a shell it has no escapes, so Windows paths stay as typed.
fn split_words(text: &str) -> Result<Vec<String>, EngineConfigError> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for symbol in text.chars() {
        match quote {
            None if symbol.is_whitespace() => words.extend(word.take()),
            None if symbol == '"' || symbol == '\'' => {
                quote = Some(symbol);
                word.get_or_insert_default();
            }
            Some(open) if symbol == open => quote = None,
            // A line break inside a value would end the protocol line that carries it.
            _ => word.get_or_insert_default().push(if symbol.is_whitespace() { ' ' } else { symbol }),
        }
    }
    words.extend(word);
    if quote.is_some() { Err(EngineConfigError::OpenQuote) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(text: &str) -> Result<EngineConfig, EngineConfigError> {
        EngineConfig::blank(Game::Othello).with("tc=5+0.1 depth=3")?.with(text)?.complete(Game::Othello)
    }

    #[test]
    fn later_settings_override_earlier_ones() {
        let config =
            config(r#"arg='a b' cmd="bin\edax.exe -l 3" depth=none time=0.25 option.book="off $x""#).unwrap();
        assert_eq!((config.program.as_str(), config.args.join("|")), (r"bin\edax.exe", "-l|3|a b".into()));
        assert_eq!((config.depth, config.move_millis), (None, Some(250)));
        assert_eq!(config.time_control, Some(TimeControl { main: 5000, increment: 100 }));
        assert_eq!(config.options, [("book".into(), "off $x".into())]);
    }

    #[test]
    fn errors_name_the_word_and_cause() {
        for (text, cause) in [
            ("name=x", "cmd= is missing"),
            ("cmd=edax -l", "\"-l\": expected key=value"),
            ("cmd=x colour=red", "the keys are"),
            ("cmd=x tc=0+1", "expected seconds"),
            ("cmd=x tc=nan", "expected seconds"),
            ("cmd=x depth=0", "from 1 up"),
            ("cmd='x", "not closed"),
            ("cmd=x protocol=gomocup", "cannot play Othello"),
            ("cmd=x protocol=nboard nodes=5", "no node limit"),
        ] {
            assert!(config(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
