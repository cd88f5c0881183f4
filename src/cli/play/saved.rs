//! A game to and from its record.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::base::{Color, Move, split_word};
use crate::cli::records::{read_file, with_hint};
use crate::game::{Blocks, Game, GameState, SpeltOut, Variant};
use crate::record::{self, Hints, Record, Records, Tags};
use crate::renju::Notation;

/// An SGF property of a game that has no move yet, so that even its first line is only a variation.
pub const UNPLAYED: &str = "UNPLAYED";

/// Counted from 1.
fn pick(records: Records<impl Read>, number: usize) -> Result<Record> {
    let game = records.game(number).ok_or_else(|| anyhow!("it holds no game {number}"))?;
    game.map_err(|error| anyhow!(with_hint(&error)))
}

pub fn load(path: &Path, number: usize, hints: &Hints) -> Result<Record> {
    pick(read_file(path, hints)?, number)
}

/// From a file's name, which a game's number may follow.
pub fn load_named(text: &str) -> Result<Record> {
    let numbered =
        text.rsplit_once(' ').and_then(|(name, number)| Some((name.trim_end(), number.parse().ok()?)));
    let (name, number) = numbered.filter(|_| !Path::new(text).exists()).unwrap_or((text, 1));
    load(Path::new(name), number, &Hints::default()).with_context(|| format!("cannot load {name}"))
}

/// From moves or a position, on the board that is in use unless they are of the other game.
pub fn from_text(text: &str, board: Variant) -> Result<Record> {
    let hints = match Game::of_text(text, None) {
        Some(game) if !game.is_like(board.game()) => Hints::default(),
        _ => Hints {
            game: Some(board.game()),
            size: Some(board.size().into()),
            blocks: Some(Blocks::Listed(board.blocked().collect())),
            ..Hints::default()
        },
    };
    let size = if board.game() == Game::Othello { Variant::usual(Game::RENJU).size() } else { board.size() };
    let spelt = SpeltOut::of(text, size);
    pick(record::read(spelt.as_ref().map_or(text, |spelt| &spelt.with_decisions).as_bytes(), &hints), 1)
}

/// The game at the end of the record's main line, with every step there to undo.
pub fn resume(record: &Record) -> Result<GameState> {
    let (rule, decisions) = split_word(&record.tags.opening);
    let mut game = GameState::new(record.start.clone());
    if !rule.is_empty() {
        game = GameState::at_start(record.variant(), Some(rule.parse()?))?;
        game.follow_opening(decisions, Notation::USUAL).context("OPENING")?;
    }
    let has_no_move = record.notes.property(UNPLAYED).is_some()
        || (game.pending_opening().is_some() && decisions.is_empty());
    let moves = if has_no_move { Vec::new() } else { record.moves() };
    let fits_opening = moves.starts_with(game.moves()) && *game.start() == record.start;
    let goes_on_too_soon = game.pending_opening().is_some() && moves.len() > game.moves().len();
    ensure!(fits_opening && !goes_on_too_soon, "the moves are not those of the opening");
    for &mv in &moves[game.moves().len()..] {
        if mv != Move::Pass || !game.pass_if_forced() {
            game.play_even_a_foul(mv).map_err(|cause| anyhow!("{mv} {cause}"))?;
        }
    }
    game.pass_if_forced();
    Ok(game)
}

/// `names` are by seat.
pub fn record_of(game: &GameState, names: [String; 2]) -> Record {
    let players = Color::BOTH.map(|color| names[game.seat_of(color).index()].clone());
    let opening = match game.opening() {
        Some(opening) => format!("{} {}", opening.rule(), opening.text(Notation::USUAL)),
        None => String::new(),
    };
    let mut record = Record::of_line(game.start().clone(), game.moves());
    record.tags = Tags { players, opening, ..Tags::default() };
    record
}
