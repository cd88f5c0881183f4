//! Checking a file's moves, and finding the game and board on which they are legal.

use encoding_rs::Encoding;

use super::{PlayedMove, Record};
use crate::base::{Color, IllegalMove, Move};
use crate::game::{Blocks, Game, Position, Variant};
use crate::renju::Rule;

/// How a list of moves is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Games,
    Joined,
}

impl Lines {
    pub const ALL: [Lines; 2] = [Lines::Games, Lines::Joined];

    pub fn name(self) -> &'static str {
        match self {
            Lines::Games => "games",
            Lines::Joined => "joined",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Lines::Games => "Each line is a game",
            Lines::Joined => "A game goes on from line to line",
        }
    }
}

/// What the user says about a file. It outranks what the file says.
#[derive(Clone, Default)]
pub struct Hints {
    pub game: Option<Game>,
    pub size: Option<u32>,
    pub blocks: Option<Blocks>,
    pub encoding: Option<&'static Encoding>,
    pub lines: Option<Lines>,
}

/// For a file that names no rule, likeliest first.
pub const FIVE_IN_A_ROW: [Game; 3] =
    [Game::RENJU, Game::FiveInARow(Rule::Freestyle), Game::FiveInARow(Rule::Standard)];

/// The rule in a name such as `Freestyle15`, or in Gomocup's code for it.
pub fn rule_named(name: &str) -> Option<Game> {
    let lower = name.trim().to_ascii_lowercase();
    let rule = match lower.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_') {
        "" => ["0", "1", "4", "8", "9"].into_iter().zip(Rule::ALL).find(|(code, _)| *code == lower)?.1,
        "rif" => Rule::Renju,
        "fastgame" => Rule::Freestyle,
        word => return word.parse().ok(),
    };
    Some(Game::FiveInARow(rule))
}

impl Hints {
    /// The variants to try, in order: the user's, or else those that the file allows. Never empty.
    pub fn variants(&self, games: &[Game], sizes: &[u32]) -> Result<Vec<Variant>, String> {
        let games = self.game.as_ref().map_or(games, std::slice::from_ref);
        let sizes = self.size.as_ref().map_or(sizes, std::slice::from_ref);
        let variant = |game, size| {
            let open = Variant::new(game, Some(size)).map_err(|error| error.to_string())?;
            self.blocks
                .as_ref()
                .map_or(Ok(open), |blocks| open.with_blocks(blocks).map_err(|error| error.to_string()))
        };
        let all: Vec<_> =
            sizes.iter().flat_map(|&size| games.iter().map(move |&game| variant(game, size))).collect();
        match all.iter().flatten().copied().collect::<Vec<_>>() {
            none if none.is_empty() => Err(all.into_iter().find_map(Result::err).unwrap_or_default()),
            variants => Ok(variants),
        }
    }
}

/// Why a line of play is not legal.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The moves before the fault.
    pub reach: usize,
    pub cause: String,
}

impl From<String> for Misfit {
    fn from(cause: String) -> Misfit {
        Misfit { reach: 0, cause }
    }
}

/// The first of `choices` that fits, or else the fault of the one that gets furthest.
pub fn best_fit<C, T>(
    choices: impl IntoIterator<Item = C>,
    mut attempt: impl FnMut(C) -> Result<T, Misfit>,
) -> Result<T, Misfit> {
    let mut furthest: Option<Misfit> = None;
    for choice in choices {
        match attempt(choice) {
            Ok(fitted) => return Ok(fitted),
            Err(misfit) => {
                furthest = furthest.filter(|earlier| earlier.reach >= misfit.reach).or(Some(misfit))
            }
        }
    }
    Err(furthest.unwrap_or_else(|| String::from("there is no board to play it on").into()))
}

/// A position, and how many moves led to it as players count them.
#[derive(Clone)]
pub struct Replay {
    pub position: Position,
    pub moves: usize,
}

impl Replay {
    pub fn new(position: Position) -> Replay {
        Replay { position, moves: 0 }
    }

    pub fn misfit(&self, cause: impl std::fmt::Display) -> Misfit {
        Misfit { reach: self.moves, cause: format!("move {}: {cause}", self.moves + 1) }
    }

    /// Plays a move, and returns the plies that it stands for: two after a pass that was left out, and none
    /// for a pass after the end.
    pub fn play(&mut self, color: Option<Color>, mv: Move) -> Result<usize, Misfit> {
        if mv == Move::Pass && self.position.outcome().is_some() {
            return Ok(0);
        }
        let passes_first = match color {
            Some(color) => color != self.position.turn(),
            None => mv != Move::Pass && self.position.must_pass(),
        };
        let after_pass = |position: &Position| match position.after(Move::Pass) {
            Err(IllegalMove::UnforcedPass) => Err(IllegalMove::OutOfTurn),
            passed => passed?.after_even_a_foul(mv),
        };
        let next =
            if passes_first { after_pass(&self.position) } else { self.position.after_even_a_foul(mv) };
        self.position = next.map_err(|cause| self.misfit(format_args!("{mv} {cause}")))?;
        let is_numbered = |mv| usize::from(self.position.variant().is_numbered(mv));
        self.moves += is_numbered(mv) + usize::from(passes_first) * is_numbered(Move::Pass);
        Ok(1 + usize::from(passes_first))
    }
}

/// A record of one line of play. A move's colour is given where the file has it.
pub fn checked_line(
    start: Position,
    moves: impl IntoIterator<Item = (Option<Color>, PlayedMove)>,
) -> Result<Record, Misfit> {
    let (mut replay, mut line) = (Replay::new(start.clone()), Vec::new());
    for (color, played) in moves {
        let plies = replay.play(color, played.mv)?;
        line.extend(&[PlayedMove::unchosen(Move::Pass), played][2 - plies..]);
    }
    Ok(Record::new(start, line.into_iter()))
}

pub fn checked_moves(start: Position, moves: &[Move]) -> Result<Record, Misfit> {
    checked_line(start, moves.iter().map(|&mv| (None, PlayedMove::unchosen(mv))))
}
