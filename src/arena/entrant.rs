//! One engine of a match: its command, protocol, options and limits, read from `key=value` words.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::base::excerpt;
use crate::game::Game;
use crate::protocol::Dialect;
use crate::search::Clock;

/// Milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub main: u64,
    pub increment: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub program: String,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub protocol: Dialect,
    /// Sent before each game, in the protocol's way.
    pub options: Vec<(String, String)>,
    pub time_control: Option<TimeControl>,
    pub move_millis: Option<u64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EntrantError(String);

impl Entrant {
    /// An entrant with nothing set but the game's usual protocol.
    pub fn blank(game: Game) -> Entrant {
        Entrant {
            name: String::new(),
            program: String::new(),
            args: Vec::new(),
            dir: None,
            protocol: if game == Game::Othello { Dialect::Gtp } else { Dialect::Gomocup },
            options: Vec::new(),
            time_control: None,
            move_millis: None,
            depth: None,
            nodes: None,
        }
    }

    /// This entrant with the settings in `text` on top.
    pub fn with(mut self, text: &str) -> Result<Entrant, EntrantError> {
        if text.contains(|symbol: char| symbol.is_control() && !symbol.is_whitespace()) {
            return Err(EntrantError("it holds a control character".into()));
        }
        for word in split_words(text)? {
            let hint = "expected key=value (quote a value that has spaces)";
            let (key, value) =
                word.split_once('=').ok_or_else(|| EntrantError(format!("{}: {hint}", excerpt(&word))))?;
            self.set(key, value).map_err(|cause| EntrantError(format!("{}: {cause}", excerpt(&word))))?;
        }
        Ok(self)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), EntrantError> {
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
            "protocol" => {
                let unknown = |_| EntrantError("the protocols are gomocup, gtp and nboard".into());
                self.protocol = Dialect::from_str(value, true).map_err(unknown)?;
            }
            "tc" => self.time_control = limit.map(parse_time_control).transpose()?,
            "time" => self.move_millis = limit.map(|seconds| millis(seconds, 1)).transpose()?,
            "depth" => self.depth = limit.map(positive).transpose()?,
            "nodes" => self.nodes = limit.map(positive).transpose()?,
            _ => {
                let known =
                    "the keys are cmd, arg, name, dir, protocol, tc, time, depth, nodes and option.NAME";
                let name = key.strip_prefix("option.").filter(|name| !name.is_empty());
                self.options.push((name.ok_or_else(|| EntrantError(known.into()))?.into(), value.into()));
            }
        }
        Ok(())
    }

    /// Checks that the entrant can play `game`, and names it after its program if it has no name.
    pub fn complete(mut self, game: Game) -> Result<Entrant, EntrantError> {
        let fault = match (self.protocol, game) {
            _ if self.program.is_empty() => "cmd= is missing",
            (Dialect::Gomocup, Game::Othello) => "the Gomocup protocol cannot play Othello",
            (Dialect::NBoard, Game::FiveInARow(_)) => "the NBoard protocol plays only Othello",
            (Dialect::NBoard, _) if self.nodes.is_some() => {
                "the NBoard protocol has no node limit; add nodes=none"
            }
            _ => {
                if self.name.is_empty() {
                    self.name =
                        Path::new(&self.program).file_stem().unwrap_or_default().to_string_lossy().into();
                }
                return Ok(self);
            }
        };
        Err(EntrantError(fault.into()))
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
fn parse_time_control(text: &str) -> Result<TimeControl, EntrantError> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(TimeControl { main: millis(main, 1)?, increment: millis(increment, 0)? })
}

fn millis(seconds: &str, least: u32) -> Result<u64, EntrantError> {
    // Gomocup clocks are 32-bit milliseconds.
    const MOST: f64 = 1e9;
    let millis = seconds.parse::<f64>().ok().map(|seconds| (seconds * 1e3).round());
    let fault =
        || EntrantError(format!("expected seconds from {} to {}", f64::from(least) / 1e3, MOST / 1e3));
    millis
        .filter(|millis| (f64::from(least)..=MOST).contains(millis))
        .map(|millis| millis as u64)
        .ok_or_else(fault)
}

fn positive<T: std::str::FromStr + Default + PartialEq>(text: &str) -> Result<T, EntrantError> {
    let number = text.parse().ok().filter(|number| *number != T::default());
    number.ok_or_else(|| EntrantError("expected a whole number from 1 up, or none".into()))
}

/// Splits at spaces outside quotes. Unlike a shell it has no escapes, so Windows paths stay as typed.
fn split_words(text: &str) -> Result<Vec<String>, EntrantError> {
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
    if quote.is_some() { Err(EntrantError("a quote is not closed".into())) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entrant(text: &str) -> Result<Entrant, EntrantError> {
        Entrant::blank(Game::Othello).with("tc=5+0.1 depth=3")?.with(text)?.complete(Game::Othello)
    }

    #[test]
    fn later_settings_override_earlier_ones() {
        let entrant =
            entrant(r#"arg='a b' cmd="bin\edax.exe -l 3" depth=none time=0.25 option.book="off $x""#)
                .unwrap();
        assert_eq!((entrant.program.as_str(), entrant.args.join("|")), (r"bin\edax.exe", "-l|3|a b".into()));
        assert_eq!((entrant.depth, entrant.move_millis), (None, Some(250)));
        assert_eq!(entrant.time_control, Some(TimeControl { main: 5000, increment: 100 }));
        assert_eq!(entrant.options, [("book".into(), "off $x".into())]);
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
            assert!(entrant(text).unwrap_err().0.contains(cause), "{text}");
        }
    }
}
