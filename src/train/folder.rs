//! The files of a training run.

use std::collections::HashSet;
use std::io::{BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::error::{Error, fault};
use super::round::Round;
use crate::base::{Archive, ArchiveError};
use crate::sys::replace_file;

const FORMAT: &str = "monoku-training";
const VERSION: u32 = 1;
const LONGEST_JSON: u64 = 1 << 20;

/// What a round's files were made by. Files made by different plans must not be mixed.
#[derive(PartialEq, Serialize, Deserialize)]
struct Plan {
    format: String,
    version: u32,
    game: String,
    seed: u64,
    /// Tells apart the weights that a first round may start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    round: Round,
}

pub struct Folder(pub PathBuf);

impl Folder {
    /// Rounds count from 1.
    pub fn file(&self, round: usize, name: &str) -> PathBuf {
        self.0.join(format!("round-{round:02}")).join(name)
    }

    pub fn samples(&self, round: usize, part: usize) -> PathBuf {
        self.file(round, &format!("{part:05}.samples"))
    }

    /// Begins a round, or checks that it was begun in the same way.
    pub fn open_round(
        &self,
        number: usize,
        game: &str,
        seed: u64,
        from: Option<String>,
        round: Round,
    ) -> Result<(), Error> {
        let plan = Plan { format: FORMAT.into(), version: VERSION, game: game.into(), seed, from, round };
        let path = self.file(number, "plan.json");
        match read_json::<Plan>(&path)? {
            None => write_json(&path, &plan),
            Some(saved) if saved == plan => Ok(()),
            Some(saved) if saved.version != VERSION => {
                Err(fault(&path, format_args!("format version {} needs a newer monoku", saved.version)))
            }
            Some(_) => Err(Error::OtherPlan(path)),
        }
    }
}

/// The files of samples in `folders` and in their rounds' folders, each once and in a fixed order.
pub fn find_samples(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for folder in folders {
        let full_path = folder.canonicalize().map_err(|error| fault(folder, error))?;
        let count_before = files.len();
        for entry in WalkDir::new(full_path).max_depth(2).sort_by_file_name() {
            let path = entry.map_err(|error| fault(folder, error))?.into_path();
            if path.extension().is_some_and(|extension| extension == "samples") {
                files.push(path);
            }
        }
        if files.len() == count_before {
            return Err(fault(folder, "it holds no .samples file"));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(path.clone()));
    Ok(files)
}

/// The body of a file in this `format`.
pub fn unpack(format: &Archive, path: &Path) -> Result<Vec<u8>, ArchiveError> {
    format.unpack(BufReader::new(std::fs::File::open(path)?))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| replace_file(path, [bytes])).map(drop).map_err(|error| fault(path, error))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write(path, format!("{}\n", serde_json::json!(value)).as_bytes())
}

/// None if there is no such file.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match std::fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(fault(path, error)),
        Ok(file) => serde_json::from_reader(BufReader::new(file.take(LONGEST_JSON)))
            .map(Some)
            .map_err(|error| fault(path, error)),
    }
}
