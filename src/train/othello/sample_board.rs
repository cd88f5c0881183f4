//! Positions as the trainer keeps them. Plain 8x8 has so many that they get a compact form of their own.

use std::hash::Hash;

use flate2::Compression;

use crate::base::{Archive, ArchiveError, Fields};
use crate::othello::eval::patterns::{Inputs, PatternReader};
use crate::othello::{Bitboard, Board, Family, Geometry, Kernel, Position};

/// Black is always to move.
pub trait SampleBoard: Copy + Ord + Hash + Send + Sync {
    const FORMAT: Archive;

    fn of(position: &Position) -> Self;
    fn position(self) -> Position;
    /// The same for all eight reflections and rotations.
    fn canonical(self) -> Self;
    fn key(self) -> u64;
    fn inputs(self, kernel: impl Kernel, epoch: u32) -> Inputs;
    fn write(self, body: &mut Vec<u8>);
    /// None if it is no position of `family`.
    fn read(fields: &mut Fields, family: Family) -> Result<Option<Self>, ArchiveError>;
}

impl SampleBoard for Board {
    const FORMAT: Archive =
        Archive { kind: "othello-samples", version: 1, longest: 18 << 18, compression: Compression::fast() };

    fn of(position: &Position) -> Board {
        position.board()
    }

    fn position(self) -> Position {
        Position::from_board(Geometry::PLAIN, self)
    }

    fn canonical(self) -> Board {
        self.canonical()
    }

    fn key(self) -> u64 {
        self.hash()
    }

    #[inline(always)]
    fn inputs(self, kernel: impl Kernel, epoch: u32) -> Inputs {
        // Only a mirrored network is blind to reflection, so epochs alternate that.
        let board = if ((self.key() >> 20) as u32 ^ epoch) % 2 == 1 { self.mirrored() } else { self };
        let mobility = [kernel.moves(board).count(), kernel.moves(board.passed()).count()];
        PatternReader::PLAIN.inputs(
            PatternReader::PLAIN.read(board),
            (!(board.player | board.opponent)).count(),
            mobility,
        )
    }

    fn write(self, body: &mut Vec<u8>) {
        body.extend([self.player, self.opponent].map(u64::to_le_bytes).as_flattened());
    }

    fn read(fields: &mut Fields, _: Family) -> Result<Option<Board>, ArchiveError> {
        let (player, opponent) = (u64::from_le_bytes(fields.take()?), u64::from_le_bytes(fields.take()?));
        Ok((player & opponent == 0).then_some(Board { player, opponent }))
    }
}

impl SampleBoard for Position {
    const FORMAT: Archive = Archive { kind: "othello-board-samples", longest: 51 << 18, ..Board::FORMAT };

    fn of(position: &Position) -> Position {
        Position::from_board::<u128>(position.geometry(), position.board())
    }

    fn position(self) -> Position {
        self
    }

    fn canonical(self) -> Position {
        Position::canonical(&self).0
    }

    fn key(self) -> u64 {
        self.board::<u128>().hash()
    }

    #[inline(always)]
    fn inputs(self, _: impl Kernel, _: u32) -> Inputs {
        Inputs::of(&self)
    }

    fn write(self, body: &mut Vec<u8>) {
        let (board, blocked) = (self.board(), u128::of_points(self.geometry().blocked()));
        body.push(self.geometry().size());
        body.extend([board.player, board.opponent, blocked].map(u128::to_le_bytes).as_flattened());
    }

    fn read(fields: &mut Fields, family: Family) -> Result<Option<Position>, ArchiveError> {
        let ([size], mut sets) = (fields.take()?, [0; 3]);
        fields.fill(&mut sets, u128::from_le_bytes)?;
        let [player, opponent, blocked] = sets;
        let geometry =
            Geometry::open(size).and_then(|open| open.blocking(&Vec::from_iter(blocked.points())).ok());
        let is_possible = |geometry: &Geometry| {
            geometry.family() == family
                && player & opponent == 0
                && (player | opponent) & !geometry.playable() == 0
        };
        Ok(geometry
            .filter(is_possible)
            .map(|geometry| Position::from_board(geometry, Board { player, opponent })))
    }
}
