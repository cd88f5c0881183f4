//! Where a command's result goes: stdout, or a file that is replaced only once it is whole.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::error::UsageError;
use super::interrupt::{Interrupt, Interrupted};
use super::records::RecordOptions;
use super::stderr;
use crate::base::printable;
use crate::book::Book;
use crate::sys::{self, Draft, is_same_file, is_special_file, keep_numbered_backup};

/// Extensions that promise a format to whoever opens the file. `txt` and unknown ones promise none.
const FORMAT_EXTENSIONS: [&str; 28] = [
    "sgf", "ggf", "obf", "psq", "lib", "moves", "pgn", "wtb", "rif", "xml", "rec", "pos", "db", "csv", "tsv",
    "xlsx", "json", "jsonl", "html", "htm", "svg", "png", "jpg", "jpeg", "gif", "pdf", "gz", "zip",
];

/// In lower case.
pub fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// Refuses a file whose name promises a format other than those that the command has `written` there.
pub fn check_extension(path: &Path, written: &[&str]) -> Result<(), UsageError> {
    let Some(extension) = extension(path) else { return Ok(()) };
    if written.contains(&extension.as_str()) || !FORMAT_EXTENSIONS.contains(&extension.as_str()) {
        return Ok(());
    }
    let (name, written) = (path.display(), written.join(", "));
    Err(UsageError(format!("{name} names a format that this command cannot write; it writes {written}")))
}

/// The form that was `chosen`, or else the one that the extension of `out` names. None if neither tells.
pub fn choose_form<Form: clap::ValueEnum>(
    chosen: Option<Form>,
    out: Option<&Path>,
    written: &[&str],
) -> Result<Option<Form>, UsageError> {
    let Some(path) = out.filter(|_| chosen.is_none()) else { return Ok(chosen) };
    match Form::from_str(&extension(path).unwrap_or_default(), true) {
        Ok(form) => Ok(Some(form)),
        Err(_) => check_extension(path, written).map(|()| None),
    }
}

/// With `-` as the device that stands for stdin.
fn system_path(input: &Path) -> &Path {
    if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input }
}

/// Whether `input`, where `-` is stdin, is the file `output` by any path or link.
pub fn is_read_from(input: &Path, output: &Path) -> bool {
    is_same_file(system_path(input), output)
}

/// Whether `input` is a pipe, or anything else that does not tell which file its bytes came from.
fn has_unknown_origin(input: &Path) -> bool {
    let is_stream = input.as_os_str() == "-" || is_special_file(input);
    is_stream && !system_path(input).is_file()
}

/// Keeps a file that is about to be replaced as `FILE.~N~`.
pub fn keep_backup(path: &Path) -> Result<()> {
    let backup =
        keep_numbered_backup(path).with_context(|| format!("cannot keep a backup of {}", path.display()))?;
    note_backup(path, backup);
    Ok(())
}

pub fn note_backup(path: &Path, backup: Option<PathBuf>) {
    if let Some(backup) = backup {
        stderr::note(format_args!("the old {} is kept as {}", path.display(), backup.display()));
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A book may hold weeks of work, and one slip between `--book` and `--out` would put text in its place.
fn refuse_book(path: &Path) -> Result<()> {
    let mut head = [0; 64];
    let has_head = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    if has_head && Book::recognises(&head) {
        bail!("{}: it is a book, which only a copy of a book may replace", cannot_write(path));
    }
    Ok(())
}

/// Refuses an output that cannot be written, before any work is done for it. [`Output::new`] does so itself.
pub fn check_writable(path: &Path) -> Result<()> {
    refuse_book(path)?;
    sys::check_writable(path).with_context(|| cannot_write(path))
}

/// The interrupt's thread takes the draft away if it has to end the program.
type SharedDraft = Arc<Mutex<Option<Draft>>>;

enum Target {
    Stdout { writer: BufWriter<io::Stdout>, is_terminal: bool },
    File { path: PathBuf, draft: SharedDraft, is_empty: bool },
}

/// It catches the interrupt, which leaves a file as it was.
pub struct Output {
    target: Target,
    interrupt: Interrupt,
    keeps_partial_work: bool,
}

impl Output {
    pub fn new(path: Option<&Path>) -> Result<Output> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let draft = SharedDraft::default();
        // A pipe leaves nothing to remove, and its writer may hold the lock for ever.
        let has_temporary_file = path.is_some_and(|path| !is_special_file(path));
        let to_discard = if has_temporary_file { draft.clone() } else { SharedDraft::default() };
        let interrupt = Interrupt::catch_or_exit(move || *to_discard.lock() = None)?;
        let target = match path {
            None => Target::Stdout {
                writer: BufWriter::new(io::stdout()),
                is_terminal: io::stdout().is_terminal(),
            },
            Some(path) => {
                refuse_book(path)?;
                *draft.lock() = Some(Draft::new(path).with_context(|| cannot_write(path))?);
                Target::File { path: path.into(), draft, is_empty: true }
            }
        };
        Ok(Output { target, interrupt, keeps_partial_work: false })
    }

    /// For costly work: after an interrupt, what the command still writes replaces the file, and the old one
    /// is kept as a backup.
    pub fn keeping_partial_work(path: Option<&Path>) -> Result<(Output, Interrupt)> {
        let output = Output { keeps_partial_work: true, ..Output::new(path)? };
        let interrupt = output.interrupt.clone();
        Ok((output, interrupt))
    }

    fn check_interrupt(&self) -> Result<(), Interrupted> {
        if self.keeps_partial_work { Ok(()) } else { self.interrupt.check() }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.check_interrupt()?;
        let bytes = bytes.as_ref();
        match &mut self.target {
            Target::Stdout { writer, is_terminal: true } => {
                writer.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
            }
            Target::Stdout { writer, is_terminal: false } => writer.write_all(bytes)?,
            Target::File { path, draft, is_empty } => {
                *is_empty &= bytes.is_empty();
                let mut draft = draft.lock();
                draft.as_mut().ok_or(Interrupted)?.write_all(bytes).with_context(|| cannot_write(path))?;
            }
        }
        Ok(())
    }

    /// Shows what has been written so far, if it goes to stdout.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.target {
            Target::Stdout { writer, .. } => writer.flush(),
            Target::File { .. } => Ok(()),
        }
    }

    /// After a fault, a file stays as it was if nothing was written, or if it was one of the inputs.
    pub fn finish(self, records: &RecordOptions, exit_code: ExitCode) -> Result<ExitCode> {
        self.finish_reading(&records.paths(), records.is_selective(), exit_code)
    }

    /// Likewise for what was made from `inputs`, perhaps from a selection of their games.
    pub fn finish_reading(
        mut self,
        inputs: &[PathBuf],
        is_selective: bool,
        exit_code: ExitCode,
    ) -> Result<ExitCode> {
        self.flush()?;
        self.check_interrupt()?;
        if let Target::File { path, draft, is_empty } = &self.target {
            let has_faults = exit_code != ExitCode::SUCCESS;
            let is_partial = self.interrupt.is_raised();
            let is_input = inputs.iter().any(|input| is_read_from(input, path));
            let may_be_input = inputs.iter().any(|input| has_unknown_origin(input));
            let leaves_games_out = has_faults || is_selective;
            if (*is_empty && (has_faults || is_partial)) || (is_input && has_faults) {
                stderr::complain(format_args!("{} was not written", path.display()));
            } else {
                // The lock is held to the end, so that an interrupt cannot cut the replacement short.
                let mut draft = draft.lock();
                let whole = draft.take().ok_or(Interrupted)?;
                if is_input || is_partial || (may_be_input && leaves_games_out) {
                    keep_backup(path)?;
                }
                whole.commit().with_context(|| cannot_write(path))?;
            }
        }
        Ok(self.interrupt.exit_code(exit_code))
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // The interrupt's thread shares the draft, so nothing else would remove an unfinished one.
        if let Target::File { draft, .. } = self {
            *draft.lock() = None;
        }
    }
}
