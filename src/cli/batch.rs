//! Answering positions one by one, from the arguments or a file. A bad one does not stop the rest.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use super::error::UsageError;
use super::options::GameOptions;
use super::stderr;
use crate::base::{ParseError, Scanner, plain, printable};
use crate::game::{Game, Position, Variant};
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
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let source: Box<dyn Read> =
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
pub struct Task<'a> {
    pub text: &'a str,
    /// Hidden unless the positions come from a file and stderr is a terminal.
    pub bar: &'a ProgressBar,
    json: bool,
}

impl Task<'_> {
    pub fn print(&self, mut answer: Answer) -> io::Result<()> {
        answer.json["position"] = self.text.into();
        self.bar.suspend(|| if self.json { print_line(answer.json) } else { print_line(answer.text) })
    }
}

/// None for what can be read only once.
fn reread(path: &Path) -> Option<PositionLines<Box<dyn Read>>> {
    // On some systems a second opening of a descriptor moves the first one's offset.
    let is_descriptor = ["-", "/dev/stdin", "/dev/fd"].iter().any(|name| path.starts_with(name));
    let is_stored = !is_descriptor && path.is_file();
    Some(PositionLines::new(open(Some(path).filter(|_| is_stored)?).ok()?))
}

fn count_positions(path: &Path) -> Option<u64> {
    let mut lines = reread(path)?;
    let mut count = 0;
    while lines.next_position().ok()?.is_some() {
        count += 1;
    }
    Some(count)
}

impl Batch {
    /// Prints `answer` for each position. A [`ParseError`] from it fails only that position.
    pub fn run(
        &self,
        implied: Option<Game>,
        mut answer: impl FnMut(&Position, &Task) -> Result<Answer>,
    ) -> Result<ExitCode> {
        let variant = self.game.variant(implied)?;
        if self.positions.is_empty() && self.file.is_none() && variant.is_none() {
            return Err(UsageError("give a position, --file, or --game for its start position".into()).into());
        }
        self.run_on_texts(|task| answer(&parse(&self.game, variant, task.text)?, task))
    }

    /// The sound positions that [`Batch::run`] will come to, if they are in a file that can be read twice.
    pub fn preview(&self, implied: Option<Game>) -> Option<impl Iterator<Item = Position>> {
        let (mut lines, variant) = (reread(self.file.as_deref()?)?, self.game.variant(implied).ok()?);
        let parsed = std::iter::from_fn(move || {
            let (_, line) = lines.next_position().ok()??;
            Some(line.ok().and_then(|text| parse(&self.game, variant, &text).ok()))
        });
        Some(parsed.flatten())
    }

    /// Like [`Batch::run`], but a position that is none of the `preferred` game may be one of another.
    pub fn run_preferring(
        &self,
        preferred: Option<Game>,
        mut answer: impl FnMut(&Position, &Task) -> Result<Answer>,
    ) -> Result<ExitCode> {
        if preferred.is_none() {
            return self.run(None, answer);
        }
        self.run_on_texts(|task| answer(&parse_position(&self.game, preferred, task.text)?, task))
    }

    /// Likewise, for a subcommand that reads the positions itself.
    pub fn run_on_texts(&self, mut answer: impl FnMut(&Task) -> Result<Answer>) -> Result<ExitCode> {
        let mut exit_code = ExitCode::SUCCESS;
        let bar = &self.progress_bar()?;
        self.each_text(|number, text| {
            let printed = text.map_err(anyhow::Error::from).and_then(|text| {
                let task = Task { text, bar, json: self.json };
                Ok(task.print(answer(&task)?)?)
            });
            if let Err(error) = printed {
                // Any other error ends the run.
                let fault: ParseError = error.downcast()?;
                bar.suspend(|| self.report(number, &fault))?;
                exit_code = ExitCode::FAILURE;
            }
            bar.inc(1);
            Ok(())
        })?;
        Ok(exit_code)
    }

    fn progress_bar(&self) -> Result<ProgressBar> {
        let is_typed = |path: &Path| path.as_os_str() == "-" && io::stdin().is_terminal();
        let Some(path) = self.file.as_deref().filter(|path| io::stderr().is_terminal() && !is_typed(path))
        else {
            return Ok(ProgressBar::hidden());
        };
        let (bar, template) = match count_positions(path) {
            Some(count) => (ProgressBar::new(count), "{bar:16} {pos}/{len}  {eta} left  {wide_msg}"),
            None => (ProgressBar::no_length(), "{pos} done  {wide_msg}"),
        };
        Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
    }

    /// Hands `take` each position's text, with the number of its line or argument.
    fn each_text(&self, mut take: impl FnMut(usize, Result<&str, ParseError>) -> Result<()>) -> Result<()> {
        let Some(path) = &self.file else {
            // An empty text is the start position.
            let texts =
                if self.positions.is_empty() { vec![String::new()] } else { rejoined(&self.positions) };
            for (number, text) in (1..).zip(texts) {
                take(number, Ok(&text))?;
            }
            return Ok(());
        };
        let unreadable = || format!("cannot read {}", path.display());
        let mut lines = PositionLines::new(open(path).with_context(unreadable)?);
        while let Some((number, line)) = lines.next_position().with_context(unreadable)? {
            match line {
                Ok(line) => take(number, Ok(&line))?,
                Err(too_long) => take(number, Err(ParseError::new(1, too_long.to_string())))?,
            }
        }
        Ok(())
    }

    fn report(&self, number: usize, error: &ParseError) -> io::Result<()> {
        let place = if self.file.is_some() { "line" } else { "position" };
        let message = format!("{place} {number}, {error}");
        if self.json {
            return print_line(json!({"error": message, "line": number, "column": error.column}));
        }
        stderr::complain(message);
        Ok(())
    }
}

fn parse(options: &GameOptions, variant: Option<Variant>, text: &str) -> Result<Position, ParseError> {
    let variant = match (variant, Game::of_text(text, options.size)) {
        (Some(variant), _) => variant,
        (None, Some(game)) => {
            Variant::new(game, options.size).map_err(|error| ParseError::new(1, error.to_string()))?
        }
        (None, None) => {
            // Text that is no list of moves has a better error than that.
            Scanner::new(&plain(text)).all_moves()?;
            return Err(ParseError::new(1, "cannot tell which game this is; name it with --game"));
        }
    };
    let position = variant.parse(text)?;
    match options.contradicted_by(position.variant()) {
        Some(option) => Err(ParseError::new(1, format!("these cells are not the board that {option} gives"))),
        None => Ok(position),
    }
}

/// In the `preferred` game if the options name none and the text can be one of its positions.
pub fn parse_position(options: &GameOptions, preferred: Option<Game>, text: &str) -> Result<Position> {
    let named = options.variant(None)?;
    let preferred = options.variant(preferred).ok().flatten().filter(|_| named.is_none());
    match preferred.map(|variant| parse(options, Some(variant), text)) {
        Some(Ok(position)) => Ok(position),
        _ => Ok(parse(options, named, text)?),
    }
}

/// JSON itself leaves some control characters as they are, and an error may quote any.
fn print_line(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&line.to_string()))
}
