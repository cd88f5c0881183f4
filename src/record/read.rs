//! The games of a file, one at a time.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::{ReadError, RecordError};
use super::hints::Hints;
use super::parser::Parser;
use super::sink::{Notice, Progress, Sink};
use super::tree::Record;
use super::wthor::{MAX_NAME_FILE_BYTES, NameFiles};

/// The games of `source` in any format. Nothing is read before it is asked for.
///
/// A game that cannot be read gives an error, and the games after it still follow. So does a faulty
/// variation, right after the game that lacks it. An error in the file as a whole is the last item.
pub fn read<R: Read>(source: R, hints: &Hints) -> Records<R> {
    let sink = Sink::new(hints.clone());
    Records { source: Some(source), parser: None, name_files: Box::new(|_| None), sink, number: 0 }
}

pub struct Records<R> {
    /// Until its format has been told.
    source: Option<R>,
    /// From then until the end.
    parser: Option<Parser<R>>,
    name_files: NameFiles,
    sink: Sink,
    number: usize,
}

impl<R: Read> Records<R> {
    /// WTHOR keeps its names in two other files. `contents` is asked for them by extension: `jou` and `trn`.
    pub fn with_name_files(
        self,
        contents: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Records<R> {
        Records { name_files: Box::new(contents), ..self }
    }

    /// Looks for those two files in the folder of `path`.
    pub fn with_names_beside(self, path: &Path) -> Records<R> {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        self.with_name_files(move |extension| {
            let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
            let is_wanted = |path: &PathBuf| {
                path.is_file() && path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
            };
            let (file, mut bytes) = (File::open(paths.filter(is_wanted).min()?).ok()?, Vec::new());
            file.take(MAX_NAME_FILE_BYTES as u64).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        })
    }

    /// The last item's game, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Those so far, each once. The ones about a text's encoding come only at its end.
    pub fn notices(&self) -> &[Notice] {
        &self.sink.notices
    }

    /// The game with this number, or the fault that keeps it from being read. None if there are fewer games.
    pub fn game(mut self, number: usize) -> Option<Result<Record, ReadError>> {
        loop {
            let item = self.next()?;
            if self.number == number || item.as_ref().is_err_and(|error| error.game.is_none()) {
                return Some(item);
            }
        }
    }

    fn step(&mut self) -> Result<Progress, RecordError> {
        if let Some(source) = self.source.take() {
            self.parser = Parser::for_contents(source, &self.name_files, &mut self.sink)?;
        }
        self.parser.as_mut().map_or(Ok(Progress::Done), |parser| parser.step(&mut self.sink))
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((number, item)) = self.sink.take() {
                self.number = number;
                return Some(item);
            } else if self.source.is_none() && self.parser.is_none() {
                return None;
            }
            match self.step() {
                Ok(Progress::More) => continue,
                Ok(Progress::Done) => {}
                Err(cause) => self.sink.error(cause.into()),
            }
            self.parser = None;
        }
    }
}
