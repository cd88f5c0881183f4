//! Reading, writing and reviewing game records.

use std::fmt;
use std::io::{Read, Write};

use super::engine::Engine;
use super::error::Error;
use super::game::Game;
use super::position::Position;
use super::proof::Proof;
use super::variant::Variant;
use crate::base::{Color, Move, Outcome};
use crate::record::{self, Format, Hints, PlayedMove, Writer, sgf};
use crate::renju::Notation;
use crate::search::Limits;
use crate::study::{self, ReviewOptions, ReviewReport};

/// A game as a file told it. All its moves are legal, but for a last one that loses by a foul.
///
/// It keeps the file's variations, comments and clocks, and [`write()`] gives them back where the format can.
#[derive(Clone)]
pub struct Record(pub(super) record::Record);

impl Record {
    /// The position before the first move.
    pub fn start(&self) -> Position {
        Position(self.0.start.clone())
    }

    /// The main line, with every pass.
    pub fn moves(&self) -> Vec<Move> {
        self.0.moves()
    }

    /// The start, and the position after each move of the main line.
    pub fn positions(&self) -> Vec<Position> {
        self.0.positions().into_iter().map(Position).collect()
    }

    /// One record for each line of play in the tree, the main line first.
    pub fn variations(&self) -> impl Iterator<Item = Record> {
        self.0.variations().map(Record)
    }

    /// A player's name, or empty text.
    pub fn player(&self, color: Color) -> &str {
        &self.0.tags.players[color.index()]
    }

    /// The tournament, or empty text.
    pub fn event(&self) -> &str {
        &self.0.tags.event
    }

    /// As the file wrote it, or empty text.
    pub fn date(&self) -> &str {
        &self.0.tags.date
    }

    /// By the record's own word, such as a resignation, or else by the board. `None` if neither tells.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.ending().map(|ending| ending.winner.map_or(Outcome::Draw, Outcome::Win))
    }
}

/// The game's moves so far, and the decisions of its opening rule.
impl From<&Game> for Record {
    fn from(game: &Game) -> Record {
        let moves = game.moves().iter().map(|&mv| PlayedMove::unchosen(mv));
        let mut record =
            record::Record::new(game.0.start().clone(), moves).expect("a game has only legal moves");
        if let Some(opening) = game.0.opening() {
            record.tags.opening = format!("{} {}", opening.rule(), opening.text(Notation::USUAL));
        }
        Record(record)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Record").field("start", &self.start()).field("moves", &self.moves()).finish()
    }
}

/// The games in `source`, in any format that monoku reads, each as soon as it is read.
///
/// A bad game gives one error that names its place, and the games after it still come.
///
/// ```
/// use monoku::{Color, records};
///
/// let file = "(;GM[2]PB[Ann];B[fe];W[df])(;GM[2];B[aa])";
/// let games: Vec<_> = records::read(file.as_bytes()).collect();
/// assert_eq!(games[0].as_ref().unwrap().player(Color::Black), "Ann");
/// assert!(games[1].as_ref().unwrap_err().to_string().ends_with("a1 flips no disc"));
/// ```
pub fn read<R: Read>(source: R) -> impl Iterator<Item = Result<Record, Error>> {
    read_with(source, Hints::default())
}

/// Like [`read`], for a file that does not tell its game or its size, or tells them wrongly.
pub fn read_as<R: Read>(variant: Variant, source: R) -> impl Iterator<Item = Result<Record, Error>> {
    let blocks =
        Some(variant.blocked()).filter(|squares| !squares.is_empty()).map(crate::game::Blocks::Listed);
    let (game, size) = (Some(variant.0.game()), Some(variant.size().into()));
    read_with(source, Hints { game, size, blocks, ..Hints::default() })
}

fn read_with<R: Read>(source: R, hints: Hints) -> impl Iterator<Item = Result<Record, Error>> {
    record::read(source, &hints).map(|item| item.map(Record).map_err(Error::data))
}

/// Writes games as one file. Returns a sentence for each kind of fact that the format could not hold.
///
/// ```
/// use monoku::records::{self, Format};
///
/// let games = records::read("F5D6C3".as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// let mut file = Vec::new();
/// records::write(&mut file, Format::Moves, &games)?;
/// assert_eq!(file, b"f5 d6 c3\n");
/// # Ok::<(), monoku::Error>(())
/// ```
pub fn write<'a>(
    mut out: impl Write,
    format: Format,
    records: impl IntoIterator<Item = &'a Record>,
) -> Result<Vec<String>, Error> {
    let mut writer = Writer::new(format);
    for record in records {
        out.write_all(&writer.add(&record.0).map_err(Error::data)?).map_err(Error::data)?;
    }
    let losses = writer.warnings();
    out.write_all(&writer.finish()).map_err(Error::data)?;
    Ok(losses)
}

impl From<Limits> for ReviewOptions {
    fn from(limits: Limits) -> ReviewOptions {
        ReviewOptions { limits, ..ReviewOptions::default() }
    }
}

impl Engine {
    /// Scores each move of a game's main line beside the best moves, as `monoku review` does.
    ///
    /// ```
    /// use monoku::{Engine, Limits, records};
    ///
    /// let game = records::read("f5 d6 c3 d3 c4".as_bytes()).next().unwrap()?;
    /// let review = Engine::builder().build()?.review(&game, Limits::depth(3))?;
    /// assert_eq!(review.moves.len(), 5);
    /// # Ok::<(), monoku::Error>(())
    /// ```
    pub fn review(
        &mut self,
        record: &Record,
        options: impl Into<ReviewOptions>,
    ) -> Result<ReviewReport, Error> {
        self.call(|engine, stop| study::report(engine, record.0.clone(), &options.into(), stop))
            .map_err(Error::resources)
    }
}

impl Proof {
    /// Like [`Proof::verify`], for proofs as SGF trees. A tree that names no rule is taken for Renju.
    pub fn verify_sgf(text: &str) -> Result<Vec<Proof>, Error> {
        let proofs: Result<Vec<_>, _> = sgf::proof::read(text, crate::game::Game::RENJU).collect();
        match proofs.map_err(Error::data)? {
            proofs if proofs.is_empty() => Err(Error::data("the text holds no SGF tree")),
            proofs => Proof::check_all(proofs, text.len()),
        }
    }

    /// The proof as a tree that any SGF viewer shows. A very large proof has none.
    pub fn to_sgf(&self) -> Result<String, Error> {
        sgf::proof::write(&self.0, None).map_err(Error::data)
    }
}
