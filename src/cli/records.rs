//! Where the subcommands that take games get them.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use encoding_rs::Encoding;

use super::error::UsageError;
use super::options::GameOptions;
use super::{batch, stderr};
use crate::base::Scanner;
use crate::game::{Game, SpeltOut, Variant};
use crate::record::{self, Hints, Lines, Notice, ReadError, Record, RecordError};

#[derive(clap::Args)]
pub struct RecordOptions {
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

    fn read(&self, hints: &Hints) -> io::Result<record::Records<Box<dyn Read + '_>>> {
        Ok(match self {
            Source::Text(text) => record::read(Box::new(text.as_bytes()), hints),
            Source::File(path) if path.as_os_str() == "-" => record::read(Box::new(io::stdin()), hints),
            Source::File(path) => read_file(path, hints)?,
        })
    }
}

/// WTHOR's names are looked for in the file's folder.
pub fn read_file<'a>(path: &Path, hints: &Hints) -> io::Result<record::Records<Box<dyn Read + 'a>>> {
    let file: Box<dyn Read> = Box::new(File::open(path)?);
    Ok(record::read(file, hints).with_names_beside(path))
}

/// The error, with the option that would settle it.
pub fn with_hint(error: &ReadError) -> String {
    match error.cause {
        RecordError::UnclearGame => format!("{error}; name it with --game"),
        RecordError::UnclearLines(_) => format!("{error}; say which with --lines joined or --lines games"),
        RecordError::NotText => error.to_string().replace("its encoding named", "--encoding"),
        _ => error.to_string(),
    }
}

fn tell(source: &str, notice: Notice) {
    let hint = match notice {
        Notice::GuessedEncoding(_) | Notice::BrokenCharacters => "; --encoding names another",
        Notice::GuessedRule(_) => "; --game names another",
        _ => "",
    };
    let message = format!("{source}: {notice}{hint}");
    if notice.is_warning() { stderr::warn(message) } else { stderr::note(message) }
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

    /// What its messages start with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Without a file's folders, for output that may be shared.
    pub fn short_name(&self) -> String {
        let file_name = self.path().and_then(Path::file_name);
        file_name.map_or_else(|| self.name.clone(), |name| name.to_string_lossy().into())
    }

    /// None for stdin, and for moves in an argument.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) if path.as_os_str() != "-" => Some(path),
            _ => None,
        }
    }
}

impl RecordOptions {
    pub fn is_unspecified(&self) -> bool {
        self.inputs.is_empty() && self.file.is_empty()
    }

    /// Whether the games come from a file, stdin or several arguments.
    pub fn is_list(&self) -> bool {
        !matches!(self.unnamed_sources().as_deref(), Ok([Source::Text(_)]))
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
            let size = Variant::size_for_openings(self.game.size);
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
        complain: impl FnMut(String) -> io::Result<()>,
        mut take: impl FnMut(Record) -> Result<Result<(), Refusal>>,
    ) -> Result<ExitCode> {
        self.each_numbered_in(input, complain, |_, record| take(record))
    }

    /// Likewise, and `take` also gets each game's number in the source.
    pub fn each_numbered_in<Refusal: Display>(
        &self,
        input: &Input,
        mut complain: impl FnMut(String) -> io::Result<()>,
        mut take: impl FnMut(usize, Record) -> Result<Result<(), Refusal>>,
    ) -> Result<ExitCode> {
        let hints = Hints {
            preferred: input.preferred,
            encoding: self.encoding,
            lines: self.lines,
            ..self.game.hints()
        };
        let mut exit_code = ExitCode::SUCCESS;
        let mut report = |fault: String| {
            exit_code = ExitCode::FAILURE;
            complain(format!("{}: {fault}", input.name))
        };
        let mut records = match input.source.read(&hints) {
            Ok(records) => records,
            Err(error) => return Ok(report(error.to_string()).map(|()| ExitCode::FAILURE)?),
        };
        let picked = self.pick.clone().unwrap_or(1..=usize::MAX);
        let (mut notices_told, mut has_picked) = (0, false);
        while records.number() < *picked.end() {
            let item = records.next();
            records.notices()[notices_told..].iter().for_each(|&notice| tell(&input.name, notice));
            notices_told = records.notices().len();
            let (Some(item), number) = (item, records.number()) else { break };
            let concerns_the_file = item.as_ref().is_err_and(|error| error.game.is_none());
            if !picked.contains(&number) && !concerns_the_file {
                continue;
            }
            has_picked = true;
            match item {
                Ok(mut record) => {
                    if let Some(moves) = self.until {
                        record.truncate(moves);
                    }
                    if let Err(refusal) = take(number, record)? {
                        report(format!("game {number}: {refusal}"))?;
                    }
                }
                Err(error) => report(with_hint(&error))?,
            }
        }
        if self.pick.is_some() && !has_picked {
            report(format!("there is no game {}", picked.start()))?;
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
