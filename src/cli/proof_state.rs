//! The folder of `solve --state`. Each run writes a journal of its own there, so runs can share it.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::output;
use crate::base::Random;
use crate::renju::{JournalReader, JournalStore};
use crate::sys::check_writable;

const EXTENSION: &str = "journal";

#[derive(Clone)]
pub struct StateFolder(pub PathBuf);

impl StateFolder {
    /// Makes the folder if there is none, and refuses one that cannot be written.
    pub fn prepare(&self) -> Result<()> {
        let made = fs::create_dir_all(&self.0).and_then(|()| check_writable(&self.new_journal()));
        made.with_context(|| output::cannot_write(&self.0))
    }

    fn new_journal(&self) -> PathBuf {
        self.0.join(format!("{:016x}.{EXTENSION}", Random::fresh_seed()))
    }
}

fn at(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("{}: {cause}", path.display()))
}

impl JournalStore for StateFolder {
    fn read_each(&self, read: JournalReader) -> io::Result<()> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(&self.0).map_err(|error| at(&self.0, error))? {
            paths.push(entry?.path());
        }
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        for path in paths {
            let file = File::open(&path).map_err(|error| at(&path, error))?;
            read(&mut BufReader::new(file)).map_err(|error| at(&path, error))?;
        }
        Ok(())
    }

    fn create(&self) -> io::Result<Box<dyn Write + Send>> {
        let path = self.new_journal();
        Ok(Box::new(File::create_new(&path).map_err(|error| at(&path, error))?))
    }
}
