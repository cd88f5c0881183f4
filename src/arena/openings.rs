//! The opening of each round: from a list, or generated.

use std::collections::HashSet;
use std::io::Read;
use std::sync::{Mutex, PoisonError};

use super::plan::Plan;
use crate::base::{Evaluation, LineReader, Move, ParseError, Point, Random, Scanner, scramble};
use crate::cpu::Backend;
use crate::engine::{Engine, ResourceError, Settings};
use crate::game::{Game, Position, Variant};
use crate::search::{Limits, Query, StopSignal};

/// Each round has this many random openings of its own to choose from.
const CANDIDATES: usize = 24;
const OTHELLO_PLIES: usize = 10;
const FIVE_IN_A_ROW_PLIES: usize = 5;
/// The search that judges a candidate. A node limit makes it the same on every machine.
const JUDGING_NODES: u64 = 60_000;
const BALANCED_DISCS: f64 = 2.0;
const BALANCED_POINTS: f64 = 50.0;

pub enum Openings {
    /// The opening rule or the blocks vary the games.
    None,
    /// Used in order, and again from the start if there are more rounds.
    Listed(Vec<Vec<Move>>),
    Generated {
        variant: Variant,
        seed: u64,
        stream: Mutex<Stream>,
    },
}

impl Openings {
    pub fn listed(mut list: Vec<Vec<Move>>, shuffle_seed: Option<u64>) -> Openings {
        if let Some(seed) = shuffle_seed {
            Random(seed).shuffle(&mut list);
        }
        Openings::Listed(list)
    }

    pub fn generated(variant: Variant, seed: u64) -> Openings {
        let stream = Stream { random: Random(seed), seen: HashSet::new(), candidates: Vec::new() };
        Openings::Generated { variant, seed, stream: Mutex::new(stream) }
    }

    /// The same text for the same sequence of openings, wherever its file lies.
    pub fn identity(&self) -> String {
        match self {
            Openings::None => "none".into(),
            Openings::Generated { seed, .. } => format!("generated, seed {seed}"),
            Openings::Listed(list) => {
                let names =
                    list.iter().flat_map(|moves| moves.iter().map(Move::to_string).chain([";".into()]));
                let hash =
                    names.flat_map(String::into_bytes).fold(0, |hash, byte| scramble(hash ^ u64::from(byte)));
                format!("{} listed, hash {hash:016x}", list.len())
            }
        }
    }

    /// A round's opening. It depends on no other round's search, so shards need not repeat each other's.
    pub fn of_round(&self, round: usize) -> Result<Vec<Move>, ResourceError> {
        match self {
            Openings::None => Ok(Vec::new()),
            Openings::Listed(list) => Ok(list[round % list.len()].clone()),
            Openings::Generated { variant, stream, .. } => {
                let candidates =
                    stream.lock().unwrap_or_else(PoisonError::into_inner).of_round(*variant, round);
                most_balanced(*variant, candidates)
            }
        }
    }
}

/// Random openings, no two of which are the same position in any orientation.
pub struct Stream {
    random: Random,
    seen: HashSet<u64>,
    candidates: Vec<Vec<Move>>,
}

impl Stream {
    fn of_round(&mut self, variant: Variant, round: usize) -> Vec<Vec<Move>> {
        let mut repeats = 0;
        while self.candidates.len() < (round + 1) * CANDIDATES {
            let (moves, position) = self.random_opening(variant);
            if self.seen.insert(symmetric_key(&position)) {
                self.candidates.push(moves);
                repeats = 0;
            } else if repeats > 100 {
                // A small board has run out of positions.
                self.seen.clear();
            } else {
                repeats += 1;
            }
        }
        self.candidates[round * CANDIDATES..][..CANDIDATES].to_vec()
    }

    /// No move at all on a board so blocked that its games end too soon.
    fn random_opening(&mut self, variant: Variant) -> (Vec<Move>, Position) {
        (0..100).find_map(|_| self.try_opening(variant)).unwrap_or_else(|| (Vec::new(), variant.start()))
    }

    fn try_opening(&mut self, variant: Variant) -> Option<(Vec<Move>, Position)> {
        let size = usize::from(variant.size());
        // Stones go in a 7x7 area anywhere but the outer two rows: near an edge the first move is worth less.
        let (area, border) = (size.min(7), size.saturating_sub(7).min(4) / 2);
        let corner = [(); 2].map(|()| border + self.random.below(size - area - 2 * border + 1));
        let (mut moves, mut position) = (Vec::new(), variant.start());
        let plies = if variant.game() == Game::Othello {
            OTHELLO_PLIES.min(size * size / 6)
        } else {
            FIVE_IN_A_ROW_PLIES
        };
        for _ in 0..plies {
            let mv = if variant.game() == Game::Othello {
                let legal = position.legal_moves();
                *legal.get(self.random.below(legal.len().max(1)))?
            } else {
                let [x, y] = corner.map(|start| (start + self.random.below(area)) as u8);
                Move::Place(Point::new(x, y))
            };
            position = position.after(mv).ok()?;
            moves.push(mv);
        }
        position.outcome().is_none().then_some((moves, position))
    }
}

fn symmetric_key(position: &Position) -> u64 {
    let size = position.variant().size();
    let pieces: Vec<_> = Point::all(size).filter_map(|point| Some((point, position.piece(point)?))).collect();
    let key = |symmetry| {
        pieces.iter().fold(0, |key, &(point, color)| {
            let Point { x, y } = point.transformed(symmetry, size);
            key ^ scramble(u64::from(u32::from_le_bytes([x, y, color as u8, 0])))
        })
    };
    (0..8).map(key).fold(u64::MAX, u64::min)
}

/// The first candidate that a short search calls balanced, or else the nearest to it.
fn most_balanced(variant: Variant, candidates: Vec<Vec<Move>>) -> Result<Vec<Move>, ResourceError> {
    let mut engine = Engine::new(
        Settings { threads: 1, hash_bytes: 1 << 20, backend: Backend::detect() },
        Default::default(),
    );
    let query = Query::analysis(Limits { nodes: Some(JUDGING_NODES), ..Limits::default() });
    let mut best = (f64::INFINITY, Vec::new());
    for moves in candidates {
        let Ok(position) = moves.iter().try_fold(variant.start(), |position, &mv| position.after(mv)) else {
            continue;
        };
        let score = engine.analyze(&position, &query, &StopSignal::default(), &mut |_| {})?.best().score;
        let imbalance = score.number().abs()
            / if matches!(score, Evaluation::Discs(_)) { BALANCED_DISCS } else { BALANCED_POINTS };
        if imbalance < best.0 {
            best = (imbalance, moves);
        }
        if imbalance <= 1.0 {
            break;
        }
    }
    Ok(best.1)
}

/// One opening to a line, as moves or as Gomocup's offsets from the centre. Passes are filled in.
pub fn parse_openings(source: impl Read, variant: Variant) -> Result<Vec<Vec<Move>>, String> {
    let mut reader = LineReader::of_file(source);
    let mut list = Vec::new();
    for number in 1.. {
        let Some(line) = reader.read_line().map_err(|error| error.to_string())? else { break };
        let line = line.map_err(|error| format!("line {number}: {error}"))?;
        let text = line.split(['#', '%']).next().unwrap_or("");
        if number > Plan::MOST_GAMES {
            return Err(format!("has more than {} lines", Plan::MOST_GAMES));
        } else if !text.trim().is_empty() {
            list.push(parse_opening(text, variant).map_err(|error| format!("line {number}, {error}"))?);
        }
    }
    if list.is_empty() { Err("holds no opening".into()) } else { Ok(list) }
}

fn parse_opening(text: &str, variant: Variant) -> Result<Vec<Move>, ParseError> {
    let is_othello = variant.game() == Game::Othello;
    let offsets = !is_othello && !text.trim_start().starts_with(char::is_alphabetic);
    let mut scanner = Scanner::new(text);
    let (mut moves, mut position) = (Vec::new(), variant.start());
    while let Some((column, mv)) =
        if offsets { next_offset(&mut scanner, variant.size())? } else { scanner.next_move()? }
    {
        if mv == Move::Pass && !is_othello {
            return Err(ParseError::new(column, "an opening cannot have a pass, which Gomocup cannot send"));
        }
        let implied_pass = (position.must_pass() && mv != Move::Pass).then_some(Move::Pass);
        for mv in implied_pass.into_iter().chain([mv]) {
            position = position.after(mv).map_err(|cause| ParseError::illegal(column, mv, cause))?;
            moves.push(mv);
        }
    }
    if position.outcome().is_some() {
        return Err(ParseError::new(scanner.column(), "the game is over already"));
    }
    Ok(moves)
}

fn next_offset(scanner: &mut Scanner, size: u8) -> Result<Option<(usize, Move)>, ParseError> {
    let is_separator = |symbol: char| symbol.is_whitespace() || symbol == ',';
    scanner.take_while(is_separator);
    let column = scanner.column();
    if scanner.peek().is_none() {
        return Ok(None);
    }
    let mut coordinate = || {
        scanner.take_while(is_separator);
        let start = scanner.clone();
        let offset = scanner.take_while(|symbol| !is_separator(symbol)).parse::<i8>().ok();
        let coordinate =
            offset.and_then(|offset| (size / 2).checked_add_signed(offset)).filter(|&found| found < size);
        coordinate.ok_or_else(|| start.expected(&format!("an offset that stays on the {size}x{size} board")))
    };
    Ok(Some((column, Move::Place(Point::new(coordinate()?, coordinate()?)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(game: Game, text: &str) -> Result<Vec<String>, String> {
        let list = parse_openings(text.as_bytes(), Variant::usual(game))?;
        Ok(list.iter().map(|moves| moves.iter().map(Move::to_string).collect()).collect())
    }

    #[test]
    fn offsets_and_move_lists_read_alike() {
        let text = "\u{feff}# Two ways\r\n0,0, 1,-1, -7,7\r\n\r\nH8 i7 a15 % the same\n";
        assert_eq!(parse(Game::RENJU, text).unwrap(), ["h8i7a15", "h8i7a15"]);
        assert_eq!(parse(Game::Othello, "d3c3b3b2f5a3a1c1e3").unwrap(), ["d3c3b3b2f5a3a1c1passe3"]);
    }

    #[test]
    fn errors_give_the_line_and_column() {
        for (game, text, error) in [
            (Game::RENJU, "0,0\n0,0, 8,0", "line 2, column 6: expected an offset"),
            (Game::RENJU, "0,0, 1", "line 1, column 7: expected an offset"),
            (Game::RENJU, "0,0, 0,0", "line 1, column 6: h8 is already occupied"),
            (Game::RENJU, "h8 pass", "line 1, column 4: an opening cannot have a pass"),
            (Game::Othello, "d3c3b3d2e1d6d7e3f4", "line 1, column 19: the game is over"),
            (Game::Othello, "\n", "holds no opening"),
        ] {
            assert!(parse(game, text).unwrap_err().starts_with(error), "{text}");
        }
    }

    #[test]
    fn generated_openings_are_distinct_and_depend_only_on_seed_and_round() {
        for variant in [Game::Othello, Game::RENJU].map(Variant::usual) {
            let openings = Openings::generated(variant, 1);
            let all: Vec<Vec<Move>> = (0..12).map(|round| openings.of_round(round).unwrap()).collect();
            let end = |moves: &Vec<Move>| {
                moves.iter().fold(variant.start(), |position, &mv| position.after(mv).unwrap())
            };
            assert_eq!(
                all.iter().map(|moves| symmetric_key(&end(moves))).collect::<HashSet<_>>().len(),
                all.len()
            );
            assert_eq!(Openings::generated(variant, 1).of_round(11).unwrap(), all[11]);
            assert_ne!(Openings::generated(variant, 2).of_round(11).unwrap(), all[11]);
        }
    }

    #[test]
    fn mirror_images_share_a_key() {
        let key = |text| symmetric_key(&Variant::usual(Game::RENJU).parse(text).unwrap());
        assert_eq!(key("h8 h9 j10"), key("h8 g8 f6"));
        assert_ne!(key("h8 h9 j10"), key("h9 h8 j10"));
    }

    #[test]
    fn a_board_with_few_positions_repeats_them_at_last() {
        let variant = Variant::new(Game::RENJU, Some(5)).unwrap();
        assert_eq!(Openings::generated(variant, 1).of_round(4000).unwrap().len(), FIVE_IN_A_ROW_PLIES);
    }
}
