//! A game from a file, for `loadsgf`.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::game::{Game, GameState};
use crate::record::{self, Hints, Record};
use crate::sys::is_special_file;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    Special,
    #[error("it holds no game")]
    NoGame,
    #[error("{0}")]
    Fault(String),
}

/// The file's first game after at most `plies` of its main line, each of which can be undone. `named` is the
/// game that the client has chosen, if any.
pub fn load_game(path: &Path, plies: usize, named: Option<Game>) -> Result<GameState, LoadError> {
    // Reading a pipe or a device might never end.
    if is_special_file(path) {
        return Err(LoadError::Special);
    }
    let mut record = first_record(path, None);
    if let Some(named) = named {
        // The named game settles the rule, but it makes no Othello game one of five in a row, or the reverse.
        let is_other_kind = |record: &Record| !record.variant().game().is_like(named);
        if !record.as_ref().is_ok_and(is_other_kind) {
            record = first_record(path, Some(named));
        }
    }
    let record = record?;
    let mut game = GameState::new(record.start.clone());
    for mv in record.moves().into_iter().take(plies) {
        game.play_even_a_foul(mv).expect("a record's moves are legal");
    }
    Ok(game)
}

fn first_record(path: &Path, game: Option<Game>) -> Result<Record, LoadError> {
    let first = record::read(File::open(path)?, &Hints { game, ..Hints::default() }).next();
    first.ok_or(LoadError::NoGame)?.map_err(|error| LoadError::Fault(error.to_string()))
}
