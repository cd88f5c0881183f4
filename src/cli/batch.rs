//! Answering positions in order, from the arguments or a file. A bad one does not stop the rest.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::error::UsageError;
use super::interrupt::Interrupt;
use super::options::{EngineOptions, GameOptions, all_cores};
use super::stderr;
use crate::base::{ParseError, printable};
use crate::engine::{Engine, Pool};
use crate::game::{Game, Position};
use crate::othello;
use crate::record::{PositionLines, Text};

/// No real argument can hold this character.
const SHIELD: &str = "\0";

/// Keeps an Othello board that begins with `-` from being read as an option.
pub fn shield_board(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text)
            if text.starts_with('-')
                && text.len() >= 8
                && othello::starts_with_cells(text)
                && !is_option(text) =>
        {
            format!("{SHIELD}{text}").into()
        }
        _ => argument,
    }
}

/// Some option names start with letters that are also cells, but none goes on that way for long.
fn is_option(text: &str) -> bool {
    text.strip_prefix("--").is_some_and(|name| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().take(6).any(|letter| letter.is_ascii_lowercase() && !"xobw".contains(letter))
    })
}

/// Positions given as arguments, with an unquoted board's side to move joined to it again.
pub fn rejoined(arguments: &[String]) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for argument in arguments {
        match (texts.last_mut(), argument.trim_end_matches(';')) {
            (Some(board), "X" | "x" | "O" | "o" | "*") => *board = format!("{board} {argument}"),
            _ => texts.push(argument.trim_start_matches(SHIELD).into()),
        }
    }
    texts
}

/// A file, or stdin for `-`. UTF-16, as Windows saves text, becomes UTF-8.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    let source: Box<dyn Read + Send> =
        if path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut source = BufReader::new(source);
    Ok(match Encoding::for_bom(source.fill_buf()?) {
        Some((encoding, _)) if encoding != UTF_8 => Box::new(Text::new(source, Some(encoding))),
        _ => Box::new(source),
    })
}

#[derive(clap::Args)]
pub struct Batch {
    /// Positions, one to an argument [default: the start position]
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Read positions from a file, one to a line; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub game: GameOptions,
    /// Print one JSON object for each position
    #[arg(long)]
    pub json: bool,
}

/// The answer for one position, in both forms.
pub struct Answer {
    pub text: String,
    pub json: Value,
}

/// One position of a batch.
pub struct BatchItem<'a> {
    /// Of its line or argument.
    pub number: usize,
    pub text: &'a str,
    /// Hidden unless the positions come from a file and stderr is a terminal.
    pub bar: &'a ProgressBar,
    json: bool,
}

impl BatchItem<'_> {
    pub fn print(&self, answer: Answer) -> io::Result<()> {
        self.bar.suspend(|| print_line(&self.render(answer)))
    }

    fn render(&self, mut answer: Answer) -> String {
        if !self.json {
            return answer.text;
        }
        answer.json["position"] = self.text.into();
        answer.json.to_string()
    }
}

/// The number of a line or an argument, and its position's text or what went wrong in reading it.
type Input = (usize, Result<String>);

/// Whether `path` is a file on a disk, which can be read again and never waits for a writer.
fn is_stored(path: &Path) -> bool {
    // On some systems a second opening of a descriptor moves the first one's offset.
    let is_descriptor = ["-", "/dev/stdin", "/dev/fd"].iter().any(|name| path.starts_with(name));
    !is_descriptor && path.is_file()
}

/// None for what can be read only once.
fn count_positions(path: &Path) -> Option<u64> {
    if !is_stored(path) {
        return None;
    }
    let mut lines = PositionLines::new(open(path).ok()?);
    let mut count = 0;
    while lines.next_position().ok()?.is_some() {
        count += 1;
    }
    Some(count)
}

impl Batch {
    /// Reads positions in the game that the options name, or else the `implied` one, or else the text's own.
    pub fn parser(
        &self,
        implied: Option<Game>,
    ) -> Result<impl Fn(&str) -> Result<Position, ParseError> + Sync> {
        let variant = self.game.variant(implied)?;
        if self.positions.is_empty() && self.file.is_none() && variant.is_none() {
            return Err(UsageError("give a position, --file, or --game for its start position".into()).into());
        }
        Ok(move |text: &str| self.game.parse(implied, text))
    }

    /// Prints `answer` for each position. A [`ParseError`] from it fails only that position.
    pub fn run(
        &self,
        implied: Option<Game>,
        mut answer: impl FnMut(&Position, &BatchItem) -> Result<Answer>,
    ) -> Result<ExitCode> {
        let parse = self.parser(implied)?;
        self.run_on_texts(|item| answer(&parse(item.text)?, item))
    }

    /// Like [`Batch::run`], but a position that is none of the `preferred` game may be one of another.
    pub fn run_preferring(
        &self,
        preferred: Option<Game>,
        mut answer: impl FnMut(&Position, &BatchItem) -> Result<Answer>,
    ) -> Result<ExitCode> {
        if preferred.is_none() {
            return self.run(None, answer);
        }
        self.run_on_texts(|item| answer(&parse_position(&self.game, preferred, item.text)?, item))
    }

    pub fn run_on_texts(&self, mut answer: impl FnMut(&BatchItem) -> Result<Answer>) -> Result<ExitCode> {
        let (bar, mut exit_code) = (&self.progress_bar(), ExitCode::SUCCESS);
        for input in self.inputs()? {
            self.print(self.answer(input, bar, &mut answer), bar, &mut exit_code)?;
        }
        Ok(exit_code)
    }

    /// Like [`Batch::run`], for answers that need an engine.
    ///
    /// The texts that `takes_one_thread` go one to a thread, unless there is only one argument. Each of the others
    /// gets all the threads. If `answer` `streams`, by printing on its own, the texts take turns.
    pub fn search(
        &self,
        (options, interrupt): (&EngineOptions, &Interrupt),
        streams: bool,
        takes_one_thread: impl Fn(&str) -> bool + Sync,
        answer: impl Fn(&mut Engine, &BatchItem) -> Result<Answer> + Sync,
    ) -> Result<ExitCode> {
        let (all_threads, assets) = (options.settings(all_cores()), options.assets()?);
        let (bar, mut exit_code) = (&self.progress_bar(), ExitCode::SUCCESS);
        let is_list = self.file.is_some() || rejoined(&self.positions).len() > 1;
        let is_small = |(_, text): &Input| is_list && takes_one_thread(text.as_deref().unwrap_or_default());
        let work = |engine: &mut Engine, input| {
            self.answer(input, bar, |item| {
                let _searching = interrupt.postpone_exit();
                interrupt.check()?;
                answer(engine, item)
            })
        };
        let mut inputs = self.inputs()?.peekable();
        while let Some(are_small) = inputs.peek().map(is_small) {
            let mut pool = match are_small {
                true if streams => Pool::new(1, options.one_thread(), &assets),
                true => Pool::new(all_threads.threads, options.one_thread(), &assets),
                false => Pool::new(1, all_threads, &assets),
            };
            if self.file.as_deref().is_some_and(is_stored) {
                pool = pool.reading_ahead();
            }
            let alike = iter::from_fn(|| inputs.next_if(|input| is_small(input) == are_small));
            pool.run(alike, work, |line| self.print(line, bar, &mut exit_code))?;
        }
        Ok(exit_code)
    }

    /// The input's number, and the line to print for it.
    fn answer(
        &self,
        (number, text): Input,
        bar: &ProgressBar,
        answer: impl FnOnce(&BatchItem) -> Result<Answer>,
    ) -> (usize, Result<String>) {
        let line = text.and_then(|text| {
            let item = BatchItem { number, text: &text, bar, json: self.json };
            Ok(item.render(answer(&item)?))
        });
        (number, line)
    }

    fn print(
        &self,
        (number, line): (usize, Result<String>),
        bar: &ProgressBar,
        exit_code: &mut ExitCode,
    ) -> Result<()> {
        match line {
            Ok(line) => bar.suspend(|| print_line(&line))?,
            Err(error) => {
                // Any other error ends the run.
                let fault: ParseError = error.downcast()?;
                bar.suspend(|| self.report(number, &fault))?;
                *exit_code = ExitCode::FAILURE;
            }
        }
        bar.inc(1);
        Ok(())
    }

    fn progress_bar(&self) -> ProgressBar {
        let is_typed = |path: &Path| path.as_os_str() == "-" && io::stdin().is_terminal();
        let Some(path) = self.file.as_deref().filter(|path| io::stderr().is_terminal() && !is_typed(path))
        else {
            return ProgressBar::hidden();
        };
        match count_positions(path) {
            Some(count) => stderr::progress_bar(Some(count), "{bar:16} {pos}/{len}  {eta} left  {wide_msg}"),
            None => stderr::progress_bar(None, "{pos} done  {wide_msg}"),
        }
    }

    fn inputs(&self) -> Result<Box<dyn Iterator<Item = Input> + Send + '_>> {
        let Some(path) = &self.file else {
            // An empty text is the start position.
            let texts =
                if self.positions.is_empty() { vec![String::new()] } else { rejoined(&self.positions) };
            return Ok(Box::new((1..).zip(texts.into_iter().map(Ok))));
        };
        let unreadable = || format!("cannot read {}", path.display());
        let mut lines = Some(PositionLines::new(open(path).with_context(unreadable)?));
        Ok(Box::new(iter::from_fn(move || match lines.as_mut()?.next_position().transpose()? {
            Ok((number, line)) => {
                Some((number, line.map_err(|too_long| ParseError::new(1, too_long.to_string()).into())))
            }
            Err(error) => {
                lines = None;
                Some((0, Err(error).with_context(unreadable)))
            }
        })))
    }

    fn report(&self, number: usize, error: &ParseError) -> io::Result<()> {
        let place = if self.file.is_some() { "line" } else { "position" };
        let message = format!("{place} {number}, {error}");
        if self.json {
            return print_line(
                &json!({"error": message, "line": number, "column": error.column}).to_string(),
            );
        }
        stderr::complain(message);
        Ok(())
    }
}

/// In the `preferred` game if the options name none and the text can be one of its positions.
pub fn parse_position(options: &GameOptions, preferred: Option<Game>, text: &str) -> Result<Position> {
    options.variant(None)?;
    Ok(options.parse(preferred, text).or_else(|_| options.parse(None, text))?)
}

/// JSON itself leaves some control characters as they are, and an error may quote any.
fn print_line(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(line))
}
