//! A game state with colours, for everything outside the search.

use std::fmt;

use super::bitboard::Bitboard;
use super::board::Board;
use super::geometry::Geometry;
use super::movegen;
use crate::base::{Color, IllegalMove, Move, Outcome, Point, Symmetry};

pub const BLOCKED: char = '#';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    board: Board<u128>,
    geometry: Geometry,
    turn: Color,
}

impl Position {
    pub fn start(geometry: Geometry) -> Position {
        let middle = geometry.size() / 2;
        let centre = [
            (Point::new(middle - 1, middle - 1), Color::White),
            (Point::new(middle, middle - 1), Color::Black),
            (Point::new(middle - 1, middle), Color::Black),
            (Point::new(middle, middle), Color::White),
        ];
        Position::from_discs(geometry, centre, Color::Black)
    }

    /// Discs on blocked squares are left out. The points must be distinct and on the board.
    pub fn from_discs(
        geometry: Geometry,
        discs: impl IntoIterator<Item = (Point, Color)>,
        turn: Color,
    ) -> Position {
        let (mut player, mut opponent) = (0, 0);
        for (point, color) in discs {
            let owner = if color == turn { &mut player } else { &mut opponent };
            *owner |= u128::of_points([point]) & geometry.playable();
        }
        Position { board: Board { player, opponent }, geometry, turn }
    }

    /// With Black as the side to move.
    pub fn from_board<B: Bitboard>(geometry: Geometry, board: Board<B>) -> Position {
        Position { board: board.converted(), geometry, turn: Color::Black }
    }

    /// `B` must be wide enough for the board.
    pub fn board<B: Bitboard>(&self) -> Board<B> {
        self.board.converted()
    }

    pub(super) fn followed_by(&self, board: Board<u128>) -> Position {
        Position { board, turn: !self.turn, ..*self }
    }

    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn empties(&self) -> u32 {
        (self.geometry.playable() ^ self.board.player ^ self.board.opponent).count_ones()
    }

    pub fn discs(&self, color: Color) -> i32 {
        if color == self.turn { self.board.player } else { self.board.opponent }.count()
    }

    /// `point` must be on the board.
    pub fn disc(&self, point: Point) -> Option<Color> {
        let square = u128::square(point);
        match (self.board.player.has(square), self.board.opponent.has(square)) {
            (true, _) => Some(self.turn),
            (_, true) => Some(!self.turn),
            _ => None,
        }
    }

    fn moves_on(&self, board: Board<u128>) -> u128 {
        movegen::moves(board) & self.geometry.playable()
    }

    /// How many moves the side to move has, and how many the opponent would have.
    pub(super) fn mobility(&self) -> [i32; 2] {
        [self.board, self.board.passed()].map(|board| self.moves_on(board).count())
    }

    pub fn must_pass(&self) -> bool {
        self.moves_on(self.board) == 0 && !self.is_over()
    }

    fn is_over(&self) -> bool {
        self.moves_on(self.board) == 0 && self.moves_on(self.board.passed()) == 0
    }

    /// Empty once the game is over; a forced pass is the only move.
    pub fn legal_moves(&self) -> Vec<Move> {
        let squares = self.moves_on(self.board);
        if squares == 0 && self.must_pass() {
            return vec![Move::Pass];
        }
        let mut moves = Vec::with_capacity(squares.count() as usize);
        moves.extend(squares.points().map(Move::Place));
        moves
    }

    /// The mover's margin if the game ended here, with the empty squares going to the winner.
    pub fn margin(&self) -> i32 {
        self.board.final_margin(self.empties() as i32)
    }

    pub fn black_margin(&self) -> i32 {
        self.margin() * if self.turn == Color::Black { 1 } else { -1 }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| match self.black_margin() {
            0 => Outcome::Draw,
            1.. => Outcome::Win(Color::Black),
            _ => Outcome::Win(Color::White),
        })
    }

    pub fn after(&self, mv: Move) -> Result<Position, IllegalMove> {
        let board = match mv {
            Move::Pass if self.must_pass() => Ok(self.board.passed()),
            Move::Pass => Err(IllegalMove::UnforcedPass),
            Move::Place(point) if !point.fits(self.geometry.size()) => Err(IllegalMove::OffBoard),
            Move::Place(point) if !self.geometry.is_playable(point) => Err(IllegalMove::Blocked),
            Move::Place(point) if self.disc(point).is_some() => Err(IllegalMove::Occupied),
            Move::Place(point) => match movegen::flips(self.board, u128::square(point)) {
                0 => Err(IllegalMove::NoFlips),
                flips => Ok(self.board.after(u128::square(point), flips)),
            },
        };
        let board = board.map_err(|cause| if self.is_over() { IllegalMove::GameOver } else { cause })?;
        Ok(self.followed_by(board))
    }

    /// Every position from which a move or a pass leads here, whether or not a game can reach it.
    pub fn predecessors(&self) -> Vec<Position> {
        let movers = self.board.opponent;
        let mut boards = vec![self.board.passed()];
        for square in movers.squares() {
            let placed = u128::of(square);
            for flips in self.possible_flips(u128::point(square)) {
                let board = Board { player: movers ^ flips ^ placed, opponent: self.board.player | flips };
                if flips != 0 && movegen::flips(board, square) == flips {
                    boards.push(board);
                }
            }
        }
        let mut positions: Vec<Position> = boards.into_iter().map(|board| self.followed_by(board)).collect();
        if !positions[0].must_pass() {
            positions.swap_remove(0);
        }
        positions
    }

    /// What the last move may have turned if it was at `point`: along each line, some of the run of its colour.
    fn possible_flips(&self, point: Point) -> Vec<u128> {
        let mut choices = vec![0];
        for (dx, dy) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
            let step = |from: &Point| {
                Some(Point::new(from.x.checked_add_signed(dx)?, from.y.checked_add_signed(dy)?))
            };
            let is_movers =
                |next: &Point| next.fits(self.geometry.size()) && self.disc(*next) == Some(!self.turn);
            let run: Vec<Point> = std::iter::successors(step(&point), step).take_while(is_movers).collect();
            // The last disc of the run must have been there already.
            let turned = (0..run.len().max(1)).map(|length| u128::of_points(run[..length].iter().copied()));
            choices = turned.flat_map(|turned| choices.iter().map(move |others| others | turned)).collect();
        }
        choices
    }

    /// The position with `color` to move, which may take a forced pass that nobody announced.
    pub fn with_turn(&self, color: Color) -> Result<Position, IllegalMove> {
        if color == self.turn {
            Ok(*self)
        } else if self.moves_on(self.board) == 0 {
            Ok(self.followed_by(self.board.passed()))
        } else {
            Err(IllegalMove::OutOfTurn)
        }
    }

    /// Like [`Position::after`], for move lists that leave out forced passes.
    pub fn after_implied_pass(&self, mv: Move) -> Result<Position, IllegalMove> {
        if mv != Move::Pass && self.must_pass() { self.after(Move::Pass)?.after(mv) } else { self.after(mv) }
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let player = self.geometry.map_squares(self.board.player, symmetry);
        let opponent = self.geometry.map_squares(self.board.opponent, symmetry);
        Position { board: Board { player, opponent }, geometry: self.geometry.transformed(symmetry), ..*self }
    }

    /// The one representative of all eight orientations, and the symmetry that takes this position to it.
    /// Blocked squares turn with the discs.
    pub fn canonical(&self) -> (Position, Symmetry) {
        let mut least = (*self, Symmetry::IDENTITY);
        for &symmetry in &Symmetry::ALL[1..] {
            let image = self.transformed(symmetry);
            if image < least.0 {
                least = (image, symmetry);
            }
        }
        least
    }
}

/// The cells and the side to move, as in OBF.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cell = |point| match self.disc(point) {
            Some(color) => color.symbol(),
            None if self.geometry.is_playable(point) => '-',
            None => BLOCKED,
        };
        write!(f, "{} {}", Point::all(self.geometry.size()).map(cell).collect::<String>(), self.turn.symbol())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::model;

    #[test]
    fn moves_lead_where_the_model_says_on_any_board() {
        let mut rng = fastrand::Rng::with_seed(37);
        for _ in 0..3000 {
            let position = model::scattered_position(&mut rng);
            let moves = Point::all(11).map(Move::Place).chain([Move::Pass]);
            let legal: Vec<Move> = moves.filter(|&mv| position.after(mv).is_ok()).collect();
            assert_eq!(position.legal_moves(), legal);
            let next: Vec<Position> = legal.into_iter().map(|mv| position.after(mv).unwrap()).collect();
            assert_eq!(next, model::successors(position), "{position}");
        }
    }
}
