//! Reading games with the options that the shell has.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use super::board_options::BoardOptions;
use super::error::Error;
use super::record::Record;
use crate::base::excerpt;
use crate::game;
use crate::record::{self, Hints, Lines};

/// What is known of a file of games. It outranks what the file says.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The game and its board.
    pub board: BoardOptions,
    /// Such as `shift_jis` or `gbk`. By default it is told from the text.
    pub encoding: Option<String>,
    /// How a list of moves is laid out: `games` for one to a line, or `joined`. By default it is told from the moves.
    pub lines: Option<String>,
}

impl ReadOptions {
    fn hints(&self) -> Result<Hints, Error> {
        let encoding = |name: &str| {
            Encoding::for_label_no_replacement(name.as_bytes())
                .ok_or_else(|| Error::option(format!("unknown encoding {}", excerpt(name))))
        };
        let lines = |name: &str| {
            let known = Lines::ALL.into_iter().find(|lines| lines.name() == name);
            known.ok_or_else(|| Error::option("lines are games or joined"))
        };
        self.board.0.variant(None).map_err(Error::option)?;
        let game::BoardOptions { game, size, blocks } = self.board.0.clone();
        Ok(Hints {
            game,
            size,
            blocks,
            encoding: self.encoding.as_deref().map(encoding).transpose()?,
            lines: self.lines.as_deref().map(lines).transpose()?,
            preferred: None,
        })
    }
}

/// The games of a file, as [`read`](crate::records::read) gives them, but with options and warnings.
pub struct Reader<R> {
    records: record::Records<R>,
    notices_told: usize,
}

impl Reader<File> {
    /// WTHOR's names of players and tournaments are read from the files beside it.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reader<File>, Error> {
        let hints = options.hints()?;
        let file = File::open(&path).map_err(Error::data)?;
        Ok(Reader { records: record::read(file, &hints).with_names_beside(path.as_ref()), notices_told: 0 })
    }
}

impl<R: Read> Reader<R> {
    /// Nothing is read before it is asked for.
    pub fn new(source: R, options: &ReadOptions) -> Result<Reader<R>, Error> {
        Ok(Reader { records: record::read(source, &options.hints()?), notices_told: 0 })
    }

    /// A sentence for each sign, since the last call, that something other than a move was lost.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let notices = &self.records.notices()[self.notices_told..];
        self.notices_told += notices.len();
        notices.iter().filter(|notice| notice.is_warning()).map(ToString::to_string).collect()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.records.next()?.map(Record).map_err(|error| match error.cause {
            record::RecordError::Io(cause) => Error::data(cause),
            _ => Error::data(error),
        }))
    }
}
