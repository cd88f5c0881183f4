//! Writing games to a file, one at a time.

use std::io::Write;
use std::path::Path;

use super::error::Error;
use super::record::Record;
use crate::record::{Format, Writer};
use crate::sys::Draft;

/// A file of games in the making. Until it is finished, an old file of that name stays as it was.
///
/// ```
/// use monoku::records::{self, FileWriter, ReadOptions, Reader};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("games.sgf");
/// let mut file = FileWriter::create(&path, None)?;
/// for game in records::read("f5d6c3\nf5f6e6\n".as_bytes()) {
///     file.add(&game?)?;
/// }
/// file.finish()?;
/// assert_eq!(Reader::open(&path, &ReadOptions::default())?.count(), 2);
/// # Ok::<(), monoku::Error>(())
/// ```
pub struct FileWriter {
    draft: Draft,
    writer: Writer,
}

impl FileWriter {
    /// Without a `format`, the file's extension tells it.
    pub fn create(path: impl AsRef<Path>, format: Option<Format>) -> Result<FileWriter, Error> {
        let format = format.or(Format::of_path(path.as_ref()));
        let format = format.ok_or_else(|| Error::option("the file's extension is no format; name one"))?;
        Ok(FileWriter { draft: Draft::new(path.as_ref()).map_err(Error::data)?, writer: Writer::new(format) })
    }

    /// Fails if the format cannot hold the game.
    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        self.draft.write_all(&self.writer.add(&record.0).map_err(Error::data)?).map_err(Error::data)
    }

    /// Puts the file in place. Returns a sentence for each kind of fact that the format could not hold.
    pub fn finish(mut self) -> Result<Vec<String>, Error> {
        let losses = self.writer.warnings();
        self.draft.write_all(&self.writer.finish()).map_err(Error::data)?;
        self.draft.commit().map_err(Error::data)?;
        Ok(losses)
    }
}
