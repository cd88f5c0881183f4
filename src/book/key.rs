//! The bytes under which a position is stored, the same in all eight orientations.
//!
//! They are part of the file's format, so they owe nothing to how the games hold their boards.

use crate::base::{Color, Move, Point, Symmetry};
use crate::game::{Game, Position, Variant};
use crate::renju::Rule;
use crate::{othello, renju};

/// A game's code is its place here.
const GAMES: [Game; 6] = [
    Game::Othello,
    Game::RENJU,
    Game::FiveInARow(Rule::Freestyle),
    Game::FiveInARow(Rule::Standard),
    Game::FiveInARow(Rule::Caro),
    Game::FiveInARow(Rule::CaroExact),
];
/// The game, the size and the stage.
const HEADER_BYTES: usize = 4;
/// Of Othello's planes, after the mover's discs and the opponent's.
const BLOCKED: usize = 2;

/// Within a game and size, every move but a Renju pass leads to a greater key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub Vec<u8>);

/// A position before it is turned.
#[derive(Clone)]
struct Pieces {
    header: Vec<u8>,
    size: u8,
    is_othello: bool,
    /// With Othello's plane, or a stone's colour.
    points: Vec<(Point, usize)>,
}

fn header(game: Game, size: u8, pieces: usize, must_pass: bool) -> Vec<u8> {
    let code = GAMES.iter().position(|&known| known == game).expect("every game has a code");
    let [high, low] = (2 * pieces as u16 + u16::from(!must_pass)).to_be_bytes();
    vec![code as u8, size, high, low]
}

impl Pieces {
    fn of(position: &Position) -> Pieces {
        match position {
            Position::Othello(board) => Pieces::of_discs(board),
            Position::FiveInARow(board) => {
                let stones = board.stones().map(|(point, color)| (point, color.index())).collect();
                Pieces::of_stones(board, stones, board.turn())
            }
        }
    }

    /// Colours are left out, as in other engines' books.
    fn of_discs(board: &othello::Position) -> Pieces {
        let (size, discs) = (board.geometry().size(), board.board::<u128>());
        let mut points = Vec::with_capacity(64);
        for (plane, bits) in [discs.player, discs.opponent].into_iter().enumerate() {
            points.extend(othello::Bitboard::points(bits).map(|point| (point, plane)));
        }
        let header = header(Game::Othello, size, points.len(), board.must_pass());
        if board.geometry() != board.geometry().family().open() {
            points.extend(board.geometry().blocked().map(|point| (point, BLOCKED)));
        }
        Pieces { header, size, is_othello: true, points }
    }

    /// Other stones under the rule and on the board of `like`.
    fn of_stones(like: &renju::Position, points: Vec<(Point, usize)>, turn: Color) -> Pieces {
        let mut header = header(Game::FiveInARow(like.rule()), like.size(), points.len(), false);
        header.push(turn.index() as u8);
        Pieces { header, size: like.size(), is_othello: false, points }
    }

    fn number(&self, point: Point, symmetry: Symmetry) -> u16 {
        let Point { x, y } = symmetry.map_point(point, self.size);
        u16::from(y) * u16::from(self.size) + u16::from(x)
    }

    fn key(&self) -> (Key, Symmetry) {
        let mut bytes = self.header.clone();
        let symmetry =
            if self.is_othello { self.write_planes(&mut bytes) } else { self.write_stones(&mut bytes) };
        (Key(bytes), symmetry)
    }

    fn write_planes(&self, bytes: &mut Vec<u8>) -> Symmetry {
        let (planes, symmetry) = least(|symmetry| {
            let mut planes = [0u128; 3];
            for &(point, plane) in &self.points {
                planes[plane] |= 1 << self.number(point, symmetry);
            }
            planes
        });
        let written = if planes[BLOCKED] == 0 { &planes[..BLOCKED] } else { &planes[..] };
        for plane in written {
            bytes.extend(&plane.to_be_bytes()[size_of::<u128>() - plane_bytes(self.size)..]);
        }
        symmetry
    }

    fn write_stones(&self, bytes: &mut Vec<u8>) -> Symmetry {
        let (stones, symmetry) = least(|symmetry| {
            let code = |&(point, color): &(Point, usize)| 2 * self.number(point, symmetry) + color as u16;
            let mut stones: Vec<u16> = self.points.iter().map(code).collect();
            stones.sort_unstable();
            stones
        });
        bytes.extend(stones.into_iter().flat_map(u16::to_be_bytes));
        symmetry
    }
}

/// The least of the eight images, and the first symmetry that gives it.
pub fn least<T: Ord>(image: impl Fn(Symmetry) -> T) -> (T, Symmetry) {
    let images = Symmetry::ALL.into_iter().map(|symmetry| (image(symmetry), symmetry));
    images.min_by(|one, other| one.0.cmp(&other.0)).expect("there are symmetries")
}

fn plane_bytes(size: u8) -> usize {
    usize::from(size).pow(2).div_ceil(8)
}

impl Key {
    pub fn of(position: &Position) -> Key {
        Key::with_symmetry(position).0
    }

    /// The symmetry takes the position's moves to the key's orientation.
    pub fn with_symmetry(position: &Position) -> (Key, Symmetry) {
        Pieces::of(position).key()
    }

    /// Each legal move, with the key that it leads to.
    pub fn of_children(position: &Position) -> Vec<(Move, Key)> {
        let moves = position.legal_moves().into_iter();
        let Position::FiveInARow(board) = position else {
            return moves.filter_map(|mv| Some((mv, Key::of(&position.after(mv).ok()?)))).collect();
        };
        // Setting up hundreds of boards would cost more than looking them all up.
        let stones = Pieces::of(position).points;
        let after = |mv: Move| {
            let placed = mv.point().map(|point| (point, board.turn().index()));
            Pieces::of_stones(board, stones.iter().copied().chain(placed).collect(), !board.turn()).key().0
        };
        moves.map(|mv| (mv, after(mv))).collect()
    }

    /// Of every position that has a move to this one, other than a Renju pass; and perhaps of some that have not.
    pub fn of_parents(position: &Position) -> Vec<Key> {
        match position {
            Position::Othello(board) => {
                board.predecessors().iter().map(|parent| Pieces::of_discs(parent).key().0).collect()
            }
            Position::FiveInARow(board) => {
                let (stones, mover) = (Pieces::of(position).points, !board.turn());
                let without = |lifted: &(Point, usize)| {
                    let rest = stones.iter().copied().filter(|stone| stone != lifted).collect();
                    Pieces::of_stones(board, rest, mover).key().0
                };
                stones.iter().filter(|stone| stone.1 == mover.index()).map(without).collect()
            }
        }
    }

    /// It grows with every move but a Renju pass.
    pub fn stage(&self) -> u16 {
        u16::from_be_bytes([self.0[2], self.0[3]])
    }

    /// Every key that a move leads to, other than a Renju pass, is from the first of these up to the second.
    pub fn range_of_children(&self) -> [Vec<u8>; 2] {
        [1, 3].map(|later| [&self.0[..2], &(self.stage() + later).to_be_bytes()].concat())
    }

    /// Without Othello's blocked squares.
    pub fn variant(&self) -> Option<Variant> {
        let &[game, size] = self.0.first_chunk()?;
        Variant::new(*GAMES.get(usize::from(game))?, Some(size.into())).ok()
    }

    /// The position in the key's orientation; none if the bytes are no key. In Othello Black is to move if the
    /// discs are even in number.
    pub fn position(&self) -> Option<Position> {
        let (variant, body) = (self.variant()?, self.0.get(HEADER_BYTES..)?);
        let position = match variant.rule() {
            None => read_planes(variant, body)?,
            Some(rule) => read_stones(rule, variant.size(), body)?,
        };
        (Key::of(&position) == *self).then_some(position)
    }
}

fn point_numbered(number: usize, size: u8) -> Option<Point> {
    let (x, y) = (number % usize::from(size), number / usize::from(size));
    Some(Point::new(x as u8, y.try_into().ok()?)).filter(|point| point.fits(size))
}

fn read_planes(open: Variant, body: &[u8]) -> Option<Position> {
    let mut planes = body.chunks(plane_bytes(open.size())).map(|bytes| {
        let bits = bytes.iter().fold(0u128, |bits, &byte| bits << 8 | u128::from(byte));
        let numbers = (0..u128::BITS as usize).filter(move |number| bits >> number & 1 == 1);
        numbers.filter_map(|number| point_numbered(number, open.size())).collect::<Vec<Point>>()
    });
    let (mover, mut opponent) = (planes.next()?, planes.next()?);
    opponent.retain(|point| !mover.contains(point));
    let geometry = open.geometry()?.without(planes.next().unwrap_or_default());
    let turn = Color::BOTH[(mover.len() + opponent.len()) % 2];
    let discs =
        mover.into_iter().map(|point| (point, turn)).chain(opponent.into_iter().map(|point| (point, !turn)));
    Some(Position::Othello(othello::Position::from_discs(geometry, discs, turn)))
}

fn read_stones(rule: Rule, size: u8, body: &[u8]) -> Option<Position> {
    let (&turn, codes) = body.split_first()?;
    let mut stones: Vec<(Point, Color)> = Vec::new();
    for &code in codes.as_chunks().0 {
        let code = usize::from(u16::from_be_bytes(code));
        stones.push((point_numbered(code / 2, size)?, Color::BOTH[code % 2]));
    }
    let is_ordered = stones.is_sorted_by(|(one, _), (other, _)| (one.y, one.x) < (other.y, other.x));
    let turn = *Color::BOTH.get(usize::from(turn)).filter(|_| is_ordered)?;
    Some(Position::FiveInARow(renju::Position::from_stones(rule, size, stones, turn)))
}
