//! Where the subcommands that take games get them.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use encoding_rs::Encoding;

use super::error::UsageError;
use super::options::GameOptions;
use super::{batch, stderr};
use crate::base::Scanner;
use crate::game::{Game, SpeltOut, Variant};
use crate::record::{self, Found, Hints, Lines, Record};

#[derive(clap::Args)]
pub struct Records {
    /// Files of games in any format, - for stdin, or a game's moves [default: stdin]
    #[arg(value_name = "GAMES")]
    inputs: Vec<String>,
    /// One more file, even if its name looks like moves
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Take only this game of each file, or this range, counted from 1
    #[arg(long, value_name = "N[-M]", value_parser = parse_range)]
    pick: Option<RangeInclusive<usize>>,
    /// Cut each game after so many moves
    #[arg(long, value_name = "N")]
    until: Option<usize>,
    /// The text's encoding, such as shift_jis, gbk or euc-kr [default: told from the text]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// How a list of moves is laid out [default: told from the moves]
    #[arg(long)]
    lines: Option<Lines>,
    #[command(flatten)]
    pub game: GameOptions,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or("unknown encoding")
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(first..=last),
        _ => Err("expected a number from 1 up, or a range such as 3-7"),
    }
}

enum Source {
    /// `-` is stdin.
    File(PathBuf),
    Text(String),
}

impl Source {
    /// A mistyped file name must not be taken for moves.
    fn of(argument: String, size: u8) -> Source {
        let path = Path::new(&argument);
        if let Some(spelt) = SpeltOut::of(&argument, size) {
            if Scanner::new(&spelt.text).all_moves().is_ok() && !path.exists() {
                return Source::Text(spelt.with_decisions);
            } else if spelt.with_decisions != argument {
                return Source::File(argument.into());
            }
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let has_extension =
            extension.len() > 1 && extension.chars().all(|letter| letter.is_ascii_alphabetic());
        let is_moves =
            Game::of_text(&argument, None).is_some() || Scanner::new(&argument).all_moves().is_ok();
        let is_text = argument.contains("(;") || (is_moves && !has_extension);
        if argument != "-" && is_text && !path.exists() {
            Source::Text(argument)
        } else {
            Source::File(argument.into())
        }
    }

    /// For messages. Arguments count from 1.
    fn name(&self, argument: usize) -> String {
        match self {
            Source::Text(_) => format!("argument {argument}"),
            Source::File(path) if path.as_os_str() == "-" => "stdin".into(),
            Source::File(path) => path.display().to_string(),
        }
    }

    fn read(&self, hints: &Hints, found: &mut dyn FnMut(Found) -> ControlFlow<()>) {
        let (reader, folder): (Box<dyn Read>, _) = match self {
            Source::Text(text) => (Box::new(text.as_bytes()), None),
            Source::File(path) if path.as_os_str() == "-" => (Box::new(io::stdin()), None),
            Source::File(path) => match File::open(path) {
                Ok(file) => (Box::new(file), path.parent().map(|parent| Path::new(".").join(parent))),
                Err(error) => {
                    let _ = found(Found::Fault(None, error.to_string()));
                    return;
                }
            },
        };
        record::read(reader, folder.as_deref(), hints, found);
    }
}

/// A source, with its name for messages.
pub struct Input {
    source: Source,
    name: String,
    /// The game to assume where neither the options nor the input name one.
    pub preferred: Option<Variant>,
}

impl Input {
    pub fn is_stdin(&self) -> bool {
        matches!(&self.source, Source::File(path) if path.as_os_str() == "-")
    }

    /// None for stdin, and for moves in an argument.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) if path.as_os_str() != "-" => Some(path),
            _ => None,
        }
    }
}

/// One source, while it is being read.
struct Reading<'a> {
    options: &'a Records,
    name: String,
    /// The number of the last picked game that was met, whether it could be read or not.
    last_picked: usize,
    /// Each guess about the source is noted once.
    guesses: Vec<String>,
}

impl Reading<'_> {
    fn is_picked(&self, number: usize) -> bool {
        self.options.pick.as_ref().is_none_or(|range| range.contains(&number))
    }

    fn wants_more(&self) -> bool {
        self.options.pick.as_ref().is_none_or(|range| self.last_picked < *range.end())
    }

    /// Hands a picked game to `take`. Returns the fault to report, if there is one.
    fn handle<Refusal: Display>(
        &mut self,
        found: Found,
        take: &mut impl FnMut(Record) -> Result<Result<(), Refusal>>,
    ) -> Result<Option<String>> {
        match found {
            Found::Game(number, mut record) if self.is_picked(number) => {
                self.last_picked = number;
                if let Some(moves) = self.options.until {
                    record.truncate(moves);
                }
                let refusal = take(*record)?.err();
                Ok(refusal.map(|cause| format!("game {number}: {cause}")))
            }
            Found::Fault(number, cause) if number.is_none_or(|number| self.is_picked(number)) => {
                // A fault without a number is the whole source's.
                self.last_picked = number.unwrap_or(usize::MAX);
                Ok(Some(cause))
            }
            Found::Guess(guess) => {
                if !self.guesses.contains(&guess) {
                    stderr::note(format_args!("{}: {guess}", self.name));
                    self.guesses.push(guess);
                }
                Ok(None)
            }
            Found::Warning(warning) => {
                stderr::warn(format_args!("{}: {warning}", self.name));
                Ok(None)
            }
            Found::Game(..) | Found::Fault(..) => Ok(None),
        }
    }
}

impl Records {
    pub fn is_unspecified(&self) -> bool {
        self.inputs.is_empty() && self.file.is_empty()
    }

    /// Whether the options leave games or moves out.
    pub fn is_selective(&self) -> bool {
        self.pick.is_some() || self.until.is_some()
    }

    pub fn sources(&self) -> Result<Vec<Input>, UsageError> {
        self.game.variant(None)?;
        let named = |(argument, source): (usize, Source)| Input {
            name: source.name(argument),
            source,
            preferred: None,
        };
        Ok((1..).zip(self.unnamed_sources()?).map(named).collect())
    }

    fn unnamed_sources(&self) -> Result<Vec<Source>, UsageError> {
        if !self.is_unspecified() {
            let size =
                Variant::new(Game::RENJU, self.game.size).unwrap_or(Variant::usual(Game::RENJU)).size();
            let arguments =
                batch::rejoined(&self.inputs).into_iter().map(|argument| Source::of(argument, size));
            Ok(arguments.chain(self.file.iter().cloned().map(Source::File)).collect())
        } else if io::stdin().is_terminal() {
            Err(UsageError("give a file of games, or their moves".into()))
        } else {
            Ok(vec![Source::File("-".into())])
        }
    }

    /// Hands each game to `take`, which may refuse it with a cause. Faults go to `complain`, and spoil the
    /// exit code but not the other games.
    pub fn each<Refusal: Display>(
        &self,
        mut complain: impl FnMut(String) -> io::Result<()>,
        mut take: impl FnMut(Record) -> Result<Result<(), Refusal>>,
    ) -> Result<ExitCode> {
        let mut exit_code = ExitCode::SUCCESS;
        for input in self.sources()? {
            if self.each_in(&input, &mut complain, &mut take)? != ExitCode::SUCCESS {
                exit_code = ExitCode::FAILURE;
            }
        }
        Ok(exit_code)
    }

    /// Likewise for one of the sources.
    pub fn each_in<Refusal: Display>(
        &self,
        input: &Input,
        mut complain: impl FnMut(String) -> io::Result<()>,
        mut take: impl FnMut(Record) -> Result<Result<(), Refusal>>,
    ) -> Result<ExitCode> {
        let hints = Hints {
            game: self.game.game,
            size: self.game.size,
            preferred: input.preferred,
            blocks: self.game.blocks(),
            encoding: self.encoding,
            lines: self.lines,
        };
        let mut exit_code = ExitCode::SUCCESS;
        let mut report = |fault: String| {
            exit_code = ExitCode::FAILURE;
            complain(format!("{}: {fault}", input.name))
        };
        let mut reading =
            Reading { options: self, name: input.name.clone(), last_picked: 0, guesses: Vec::new() };
        let mut outcome = Ok(());
        input.source.read(&hints, &mut |found| {
            outcome = match reading.handle(found, &mut take) {
                Ok(Some(fault)) => report(fault).map_err(anyhow::Error::from),
                other => other.map(drop),
            };
            if outcome.is_ok() && reading.wants_more() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        outcome?;
        if let (Some(range), 0) = (&self.pick, reading.last_picked) {
            report(format!("there is no game {}", range.start()))?;
        }
        Ok(exit_code)
    }

    /// The files to be read, with `-` for stdin.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for source in self.unnamed_sources().unwrap_or_default() {
            if let Source::File(path) = source {
                paths.push(path);
            }
        }
        paths
    }
}

pub fn complain_on_stderr(message: String) -> io::Result<()> {
    stderr::complain(message);
    Ok(())
}
