//! Resuming a job over many games. Each game's result is noted in `FILE.resume`, beside the output, until the job
//! is done.
//!
//! After a header, each line has a key and a result in JSON. The key is a hash of the game and of all the options
//! that shape the result, so a result serves only the same question.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::output::cannot_write;
use super::stderr;
use crate::record::{Record, sgf};
use crate::sys::{is_special_file, with_suffix};

const HEADER: &[u8] = b"monoku resume 1\n";

/// It keeps nothing unless the job has several games, and its output is a file.
#[derive(Default)]
pub struct Journal(Option<OpenJournal>);

struct OpenJournal {
    path: PathBuf,
    file: Mutex<File>,
    options: String,
    /// Where each key's result starts.
    offsets: HashMap<u64, u64>,
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // The output may be private, and this file tells as much.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// Finds the results, and cuts off a last line that a kill has torn.
fn read_offsets(mut file: &File) -> Result<HashMap<u64, u64>> {
    let mut header = Vec::new();
    file.take(HEADER.len() as u64).read_to_end(&mut header)?;
    if header.is_empty() {
        file.write_all(HEADER)?;
    } else if header != HEADER {
        bail!("it holds something other than an unfinished job; move it away");
    }
    let (mut offsets, mut end) = (HashMap::new(), HEADER.len() as u64);
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        let text = String::from_utf8_lossy(&line);
        if let Some((digits, _)) = text.split_once(' ')
            && let Ok(key) = digits.parse()
        {
            offsets.insert(key, end + digits.len() as u64 + 1);
        }
        end += line.len() as u64;
        line.clear();
    }
    file.set_len(end)?;
    Ok(offsets)
}

impl OpenJournal {
    fn open(path: PathBuf, options: String) -> Result<OpenJournal> {
        if is_special_file(&path) {
            bail!("it is no plain file");
        }
        let file = open_private(&path)?;
        // Some network file systems have no locks, and a job must still run there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another job is using it");
        }
        let offsets = read_offsets(&file)?;
        Ok(OpenJournal { path, file: Mutex::new(file), options, offsets })
    }

    /// An SGF tree names the program's version, so another version's results are not used.
    fn key(&self, game: &Record) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.options, sgf::write(game)).hash(&mut hasher);
        hasher.finish()
    }

    /// A result that cannot be read is simply made again.
    fn read<T: DeserializeOwned>(&self, key: u64) -> Option<T> {
        let (offset, mut file, mut line) = (*self.offsets.get(&key)?, self.file.lock(), String::new());
        file.seek(SeekFrom::Start(offset)).ok()?;
        BufReader::new(&*file).read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    fn append(&self, key: u64, result: &impl Serialize) -> io::Result<()> {
        let line = format!("{key} {}\n", serde_json::to_string(result)?);
        let mut file = self.file.lock();
        file.seek(SeekFrom::End(0))?;
        file.write_all(line.as_bytes())
    }
}

impl Journal {
    /// `options` is any text that changes whenever a game's result may.
    pub fn open(out: Option<&Path>, games: usize, options: String) -> Result<Journal> {
        let is_wanted = |out: &&Path| games > 1 && out.as_os_str() != "-" && !is_special_file(out);
        let Some(out) = out.filter(is_wanted) else { return Ok(Journal::default()) };
        let path = with_suffix(out, "resume");
        let journal = OpenJournal::open(path.clone(), options).with_context(|| cannot_write(&path))?;
        if !journal.offsets.is_empty() {
            stderr::note(format_args!("resuming from {}", path.display()));
        }
        Ok(Journal(Some(journal)))
    }

    /// What an earlier run found for `game`.
    pub fn recall<T: DeserializeOwned>(&self, game: &Record) -> Option<T> {
        let journal = self.0.as_ref()?;
        journal.read(journal.key(game))
    }

    /// Only for a whole result.
    pub fn note(&self, game: &Record, result: &impl Serialize) -> Result<()> {
        let Some(journal) = &self.0 else { return Ok(()) };
        journal.append(journal.key(game), result).with_context(|| cannot_write(&journal.path))
    }

    /// Once the output has been written.
    pub fn close(self, is_interrupted: bool) -> Result<()> {
        let Some(OpenJournal { path, file, .. }) = self.0 else { return Ok(()) };
        let has_results = file.into_inner().metadata()?.len() > HEADER.len() as u64;
        if is_interrupted && has_results {
            stderr::note("interrupted; repeat the command to resume");
            return Ok(());
        }
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }
}
