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
use crate::game::Game;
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
    #[arg(long, value_name = "NAME", value_parser = |name: &str| Encoding::for_label_no_replacement(name.as_bytes()).ok_or("unknown encoding"))]
    encoding: Option<&'static Encoding>,
    /// How a list of moves is laid out [default: told from the moves]
    #[arg(long)]
    lines: Option<Lines>,
    #[command(flatten)]
    pub game: GameOptions,
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty() && !range.contains(&0))
        .ok_or("expected a number from 1 up, or a range such as 3-7")
}

enum Source {
    File(PathBuf),
    Text(String),
}

impl Source {
    /// A mistyped file name must not be taken for moves.
    fn of(argument: String) -> Source {
        let has_extension = Path::new(&argument).extension().is_some_and(|ending| {
            ending.len() > 1
                && ending
                    .to_str()
                    .is_some_and(|ending| ending.chars().all(|letter| letter.is_ascii_alphabetic()))
        });
        let is_moves = Game::of_text(&argument, None).is_some()
            || crate::base::Scanner::new(&argument).all_moves().is_ok();
        let is_text = argument.contains("(;") || (is_moves && !has_extension);
        if argument != "-" && is_text && !Path::new(&argument).exists() {
            Source::Text(argument)
        } else {
            Source::File(argument.into())
        }
    }
}

impl Records {
    pub fn is_unspecified(&self) -> bool {
        self.inputs.is_empty() && self.file.is_empty()
    }

    fn sources(&self) -> Result<Vec<Source>, UsageError> {
        if !self.is_unspecified() {
            let arguments = batch::rejoined(&self.inputs).into_iter().map(Source::of);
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
        self.game.variant(None)?;
        let (game, size, blocks) = (self.game.game, self.game.size, self.game.blocks());
        let hints = Hints { game, size, blocks, encoding: self.encoding, lines: self.lines };
        let mut exit_code = ExitCode::SUCCESS;
        for (index, source) in self.sources()?.iter().enumerate() {
            let (name, folder, reader): (_, _, io::Result<Box<dyn Read>>) = match source {
                Source::Text(text) => {
                    (format!("argument {}", index + 1), None, Ok(Box::new(text.as_bytes())))
                }
                Source::File(path) if path.as_os_str() == "-" => {
                    ("stdin".into(), None, Ok(Box::new(io::stdin())))
                }
                Source::File(path) => {
                    let folder = path.parent().map(|parent| Path::new(".").join(parent));
                    (path.display().to_string(), folder, File::open(path).map(|file| Box::new(file) as _))
                }
            };
            let (mut failure, mut last, mut guesses) = (Ok(()), 0, Vec::new());
            let mut handle = |found: Found| -> Result<bool> {
                let is_picked = |number| self.pick.as_ref().is_none_or(|range| range.contains(&number));
                let fault = match found {
                    Found::Game(number, mut record) if is_picked(number) => {
                        self.until.inspect(|&moves| record.truncate(moves));
                        last = number;
                        take(*record)?.err().map(|cause| format!("game {number}: {cause}"))
                    }
                    Found::Fault(number, cause) if number.is_none_or(is_picked) => {
                        last = number.unwrap_or(usize::MAX);
                        Some(cause)
                    }
                    Found::Guess(guess) if !guesses.contains(&guess) => {
                        stderr::note(format_args!("{name}: {guess}"));
                        guesses.push(guess);
                        None
                    }
                    _ => None,
                };
                if let Some(fault) = fault {
                    exit_code = ExitCode::FAILURE;
                    complain(format!("{name}: {fault}"))?;
                }
                Ok(self.pick.as_ref().is_none_or(|range| last < *range.end()))
            };
            let mut found = |found| match handle(found).map_err(|error| failure = Err(error)) {
                Ok(true) => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            };
            match reader {
                Ok(reader) => record::read(reader, folder.as_deref(), &hints, &mut found),
                Err(error) => drop(found(Found::Fault(None, error.to_string()))),
            }
            failure?;
            if let Some(range) = self.pick.as_ref().filter(|_| last == 0) {
                exit_code = ExitCode::FAILURE;
                complain(format!("{name}: there is no game {}", range.start()))?;
            }
        }
        Ok(exit_code)
    }

    /// The files to be read, with `-` for stdin.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for source in self.sources().unwrap_or_default() {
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

// TRANSITIONAL: import `Output` from `super::output`.
pub use super::output::Output;
