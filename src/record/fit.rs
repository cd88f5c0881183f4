//! Checking a file's moves, and finding the game and board on which they are legal.

use super::ending::Ending;
use super::error::RecordError;
use super::hints::{FIVE_IN_A_ROW, Hints};
use super::tree::{Branch, Notes, PlayedMove, Record, append_line};
use crate::base::{Color, IllegalMove, Move};
use crate::game::{Game, Position};

const OTHELLO_SIZES: [u32; 4] = [8, 10, 6, 4];
const FIVE_IN_A_ROW_SIZES: [u32; 2] = [15, 20];
/// So many legal moves from the start are no accident.
pub const TELLING_MOVES: usize = 4;
/// More than any game has.
pub const MAX_MOVES: usize = 1000;

/// A move as a file gives it, not yet checked.
#[derive(Clone, Debug)]
pub struct WrittenMove {
    /// Where the file has it.
    pub color: Option<Color>,
    pub played: PlayedMove,
    pub comment: String,
    /// A pass that is only a dash or a gap, and so may as well mark the end of the game.
    pub is_blank: bool,
}

impl WrittenMove {
    pub fn blank() -> WrittenMove {
        WrittenMove { is_blank: true, ..Move::Pass.into() }
    }
}

impl From<PlayedMove> for WrittenMove {
    fn from(played: PlayedMove) -> WrittenMove {
        WrittenMove { color: None, played, comment: String::new(), is_blank: false }
    }
}

impl From<Move> for WrittenMove {
    fn from(mv: Move) -> WrittenMove {
        PlayedMove::unchosen(mv).into()
    }
}

/// The first of `choices` that fits, or else the fault of the one that gets furthest.
pub fn best_fit<C, T>(
    choices: impl IntoIterator<Item = C>,
    mut attempt: impl FnMut(C) -> Result<T, RecordError>,
) -> Result<T, RecordError> {
    let mut furthest: Option<RecordError> = None;
    for choice in choices {
        let error = match attempt(choice) {
            Ok(fitted) => return Ok(fitted),
            Err(error) => error,
        };
        if furthest.as_ref().is_none_or(|earlier| error.reach() > earlier.reach()) {
            furthest = Some(error);
        }
    }
    Err(furthest.unwrap_or(RecordError::Malformed("there is no board to play it on")))
}

/// What a move in a file stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Plies {
    /// A pass after the end of the game.
    None,
    One,
    /// The move, and a pass before it that was left out.
    PassAndMove,
}

/// A position, and how many moves led to it as players count them.
#[derive(Clone)]
pub struct Replay {
    pub position: Position,
    moves: usize,
}

impl Replay {
    pub fn new(position: Position) -> Replay {
        Replay { position, moves: 0 }
    }

    /// Places `error` at the next move.
    pub fn fault(&self, error: RecordError) -> RecordError {
        error.at_move(self.moves + 1)
    }

    pub fn play(&mut self, color: Option<Color>, mv: Move) -> Result<Plies, RecordError> {
        if mv == Move::Pass && self.position.outcome().is_some() {
            return Ok(Plies::None);
        }
        let passes_first = match color {
            Some(color) => color != self.position.turn(),
            None => mv != Move::Pass && self.position.must_pass(),
        };
        let next = if passes_first { self.after_a_pass(mv) } else { self.position.after_even_a_foul(mv) };
        self.position = next.map_err(|cause| self.fault(RecordError::Illegal(mv, cause)))?;
        let variant = self.position.variant();
        self.moves += usize::from(variant.is_numbered(mv));
        self.moves += usize::from(passes_first && variant.is_numbered(Move::Pass));
        Ok(if passes_first { Plies::PassAndMove } else { Plies::One })
    }

    fn after_a_pass(&self, mv: Move) -> Result<Position, IllegalMove> {
        match self.position.after(Move::Pass) {
            Err(IllegalMove::UnforcedPass) => Err(IllegalMove::OutOfTurn),
            passed => passed?.after_even_a_foul(mv),
        }
    }
}

impl Record {
    /// A game of one line. Othello's forced passes may be left out, and the last move may be a foul.
    pub fn new(start: Position, moves: impl IntoIterator<Item = PlayedMove>) -> Result<Record, RecordError> {
        checked_line(start, &Vec::from_iter(moves.into_iter().map(WrittenMove::from)))
    }
}

/// A record of one line of play.
pub fn checked_line(start: Position, moves: &[WrittenMove]) -> Result<Record, RecordError> {
    let mut replay = Replay::new(start.clone());
    let mut line: Vec<(PlayedMove, Notes)> = Vec::with_capacity(moves.len());
    for WrittenMove { color, played, comment, .. } in moves {
        let plies = replay.play(*color, played.mv)?;
        if plies == Plies::PassAndMove {
            line.push((PlayedMove::unchosen(Move::Pass), Notes::default()));
        }
        if plies != Plies::None {
            line.push((*played, Notes::default()));
        }
        if let Some((_, notes)) = line.last_mut() {
            append_line(&mut notes.comment, comment);
        }
    }
    Ok(Record::of_branches(start, Branch::annotated_line(line.into_iter())))
}

/// Whether a blank last entry at `position` is the resignation or loss on time that `stated` tells of.
pub fn marks_a_forfeit(position: &Position, stated: Option<Ending>) -> bool {
    !position.must_pass() && stated.is_some_and(|ending| ending.winner == Some(!position.turn()))
}

/// The record that `fit` makes of `moves`. Servers save a resignation or a loss on time as a last entry
/// with no move, which is then no pass.
pub fn fit_to_the_end(
    moves: &[WrittenMove],
    stated: Option<Ending>,
    fit: impl Fn(&[WrittenMove]) -> Result<Record, RecordError>,
) -> Result<Record, RecordError> {
    let whole = fit(moves);
    let Some((last, played)) = moves.split_last().filter(|(last, _)| last.played.mv == Move::Pass) else {
        return whole;
    };
    let Ok(mut shorter) = fit(played) else { return whole };
    let is_no_move = match whole {
        Ok(_) => last.is_blank && marks_a_forfeit(&shorter.end(), stated),
        Err(_) => last.is_blank || stated.is_some(),
    };
    if !is_no_move {
        return whole;
    }
    if let Some(notes) = shorter.last_move_notes() {
        append_line(&mut notes.comment, &last.comment);
    }
    Ok(shorter)
}

/// The record of `moves` from the usual start of the first variant in which they are legal.
pub fn fit_among(
    hints: &Hints,
    games: &[Game],
    sizes: &[u32],
    moves: &[WrittenMove],
) -> Result<Record, RecordError> {
    best_fit(hints.variants(games, sizes)?, |variant| checked_line(variant.start(), moves))
}

pub fn game_of(moves: &[WrittenMove], hints: &Hints) -> Option<Game> {
    let moves: Vec<Move> = moves.iter().map(|written| written.played.mv).collect();
    Game::of_moves(&moves, hints.size)
}

/// The record of `moves` in whichever game and on whichever board they are legal. Of `likely`, only whether
/// it is Othello counts.
pub fn fit_any(hints: &Hints, likely: Option<Game>, moves: &[WrittenMove]) -> Result<Record, RecordError> {
    let as_othello = || fit_among(hints, &[Game::Othello], &OTHELLO_SIZES, moves);
    let as_five_in_a_row = || fit_among(hints, &FIVE_IN_A_ROW, &FIVE_IN_A_ROW_SIZES, moves);
    let implied_by_blocks = hints.blocks.as_ref().map(|_| Game::Othello);
    match hints.game.or(likely).or(implied_by_blocks) {
        Some(Game::Othello) => return as_othello(),
        Some(Game::FiveInARow(_)) => return as_five_in_a_row(),
        None => {}
    }
    let error = match as_othello() {
        Err(error) if error.reach() < TELLING_MOVES => error,
        settled => return settled,
    };
    match game_of(moves, hints).or(hints.preferred.map(|variant| variant.game())) {
        Some(Game::Othello) => Err(error),
        Some(Game::FiveInARow(_)) => as_five_in_a_row(),
        None => Err(RecordError::UnclearGame),
    }
}
