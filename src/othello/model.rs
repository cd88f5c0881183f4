//! The rules written the slow, obvious way, for tests to compare against.

use super::bitboard::{Bitboard, Square};
use super::board::Board;
use super::geometry::{Geometry, SIZES};
use super::position::Position;
use crate::base::{Color, Point};

pub fn flips<B: Bitboard>(board: Board<B>, square: Square) -> B {
    let mut flips = B::EMPTY;
    for (dx, dy) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
        let step = |point: &Point| {
            let next = Point::new(point.x.checked_add_signed(dx)?, point.y.checked_add_signed(dy)?);
            next.fits(B::WIDTH).then_some(next)
        };
        let mut run = B::EMPTY;
        for next in std::iter::successors(step(&B::point(square)), step).map(B::square) {
            if board.player.has(next) {
                flips = flips | run;
            }
            if !board.opponent.has(next) {
                break;
            }
            run = run | B::of(next);
        }
    }
    flips
}

pub fn moves<B: Bitboard>(playable: B, board: Board<B>) -> B {
    let empty = playable & !board.player & !board.opponent;
    B::of_points(empty.squares().filter(|&square| flips(board, square).any()).map(B::point))
}

/// The positions one ply on: one for a forced pass, none when the game is over.
pub fn successors(position: Position) -> Vec<Position> {
    let (playable, board) = (position.geometry().playable(), position.board::<u128>());
    let boards = match moves(playable, board) {
        0 if moves(playable, board.passed()) == 0 => Vec::new(),
        0 => vec![board.passed()],
        legal => legal.squares().map(|square| board.after(square, flips(board, square))).collect(),
    };
    boards.into_iter().map(|board| position.followed_by(board)).collect()
}

/// The exact margin for the side to move, by textbook alpha-beta.
pub fn solve(position: Position) -> i32 {
    fn negamax(position: Position, mut alpha: i32, beta: i32) -> i32 {
        let next = successors(position);
        if next.is_empty() {
            let [own, other] = [position.turn(), !position.turn()].map(|color| position.discs(color));
            return (own - other) + (own - other).signum() * (position.geometry().squares() - own - other);
        }
        for child in next {
            if alpha < beta {
                alpha = alpha.max(-negamax(child, -beta, -alpha));
            }
        }
        alpha
    }
    negamax(position, -101, 101)
}

/// Plain 8x8 a third of the time, and otherwise any size with up to 11 blocked squares.
pub fn random_geometry(rng: &mut fastrand::Rng) -> Geometry {
    let open = Geometry::open(rng.choice(SIZES).unwrap()).unwrap();
    let count = rng.usize(..12) >> rng.u32(..4);
    let blocked = open.scattering(count, 2, &mut crate::base::Random(rng.u64(..)));
    if rng.u32(..3) == 0 { Geometry::PLAIN } else { blocked }
}

/// Discs thrown on a board at random densities, whether or not a game could lead there.
pub fn scattered_on(rng: &mut fastrand::Rng, geometry: Geometry) -> Position {
    let (filled, owned) = (rng.f32(), rng.f32());
    let disc = |point| (rng.f32() < filled).then(|| (point, Color::BOTH[usize::from(rng.f32() < owned)]));
    Position::from_discs(geometry, geometry.playable().points().filter_map(disc), Color::Black)
}

pub fn scattered_position(rng: &mut fastrand::Rng) -> Position {
    let geometry = random_geometry(rng);
    scattered_on(rng, geometry)
}

/// Random play until `empties` squares are left or the game ends.
pub fn play_randomly(rng: &mut fastrand::Rng, mut position: Position, empties: u32) -> Position {
    while position.empties() > empties {
        let Some(next) = rng.choice(successors(position)) else { break };
        position = next;
    }
    position
}
