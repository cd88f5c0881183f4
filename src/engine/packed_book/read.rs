//! Answering from a packed book.

use std::collections::HashMap;

use super::layout::{CERTAINTIES, COLUMNS, Column, FORMAT, MARKS, NO_SCORE, PASS, key_of};
use crate::base::{Evaluation, Fields, Move, Point, Score};
use crate::engine::book::{BookMove, OpeningBook, Probe};
use crate::game::{Game, Position, Variant};
use crate::othello::DISC;

const SOUND: &str = "the build has packed this book";

fn score_of(number: i16, game: Game) -> Option<Evaluation> {
    match game {
        _ if number == NO_SCORE => None,
        Game::Othello => Some(Evaluation::Discs(f64::from(number) / f64::from(DISC))),
        Game::FiveInARow(_) => Some(Evaluation::of_points(Score::new(number.into()))),
    }
}

struct Reader {
    columns: [std::vec::IntoIter<i16>; COLUMNS],
    probes: HashMap<u64, Probe>,
}

impl Reader {
    fn take(&mut self, column: Column) -> i16 {
        self.columns[column as usize].next().expect(SOUND)
    }

    fn read(&mut self, position: &Position, implied_score: i16) {
        let (key, symmetry) = key_of(position);
        if self.probes.contains_key(&key) {
            return;
        }
        // A line may lead back here, by two passes.
        self.probes.insert(key, Probe::default());
        let (game, size) = (position.variant().game(), position.variant().size());
        let mut score = self.take(Column::Score).wrapping_add(implied_score);
        let mut probe = Probe {
            score: score_of(score, game),
            is_proven: self.take(Column::IsProven) != 0,
            ceiling: score_of(self.take(Column::Ceiling), game),
            moves: Vec::new(),
        };
        for _ in 0..self.take(Column::MoveCount) {
            let mv = match self.take(Column::Move) {
                PASS => Move::Pass,
                index => {
                    Move::Place(Point::new((index % i16::from(size)) as u8, (index / i16::from(size)) as u8))
                }
            };
            score = self.take(Column::MoveScore).wrapping_add(score);
            probe.moves.push(BookMove {
                mv: symmetry.map_move(mv, size),
                score: score_of(score, game),
                depth: self.take(Column::Depth) as u32,
                proof: CERTAINTIES[self.take(Column::Certainty) as usize],
                is_trusted: self.take(Column::IsTrusted) != 0,
                mark: MARKS[self.take(Column::Mark) as usize],
            });
            self.read(&position.after(mv).expect(SOUND), score.wrapping_neg());
        }
        self.probes.insert(key, probe);
    }
}

pub struct PackedBook {
    variant: Variant,
    /// With their moves in the key's orientation.
    probes: HashMap<u64, Probe>,
}

impl PackedBook {
    pub fn unpack(game: Game, packed: &[u8]) -> PackedBook {
        let body = FORMAT.unpack(packed).expect(SOUND);
        let mut fields = Fields(&body);
        let columns = [(); COLUMNS].map(|()| {
            let length = u32::from_le_bytes(fields.take().expect(SOUND)) as usize;
            let [low, high] = [(); 2].map(|()| fields.0.split_off(..length).expect(SOUND));
            let numbers = low.iter().zip(high).map(|(&low, &high)| i16::from_le_bytes([low, high]));
            Vec::from_iter(numbers).into_iter()
        });
        let (variant, mut reader) = (Variant::usual(game), Reader { columns, probes: HashMap::new() });
        for root in str::from_utf8(fields.0).expect(SOUND).lines() {
            reader.read(&variant.parse(root).expect(SOUND), 0);
        }
        PackedBook { variant, probes: reader.probes }
    }

    fn find(&self, position: &Position) -> Option<Probe> {
        let (key, symmetry) = key_of(position);
        let mut probe = self.probes.get(&key).filter(|_| position.variant() == self.variant)?.clone();
        for listed in &mut probe.moves {
            listed.mv = symmetry.inverse().map_move(listed.mv, self.variant.size());
        }
        Some(probe)
    }
}

impl OpeningBook for PackedBook {
    fn probe(&self, position: &Position) -> Probe {
        self.find(position).unwrap_or_default()
    }

    /// The built-in books have no games.
    fn games(&self, position: &Position) -> Option<u64> {
        self.find(position).map(|_| 0)
    }
}

/// The web module's built-in books. Each is unpacked at its first use.
#[cfg(web_module)]
pub struct PackedBooks;

#[cfg(web_module)]
impl PackedBooks {
    fn book_for(position: &Position) -> Option<&'static PackedBook> {
        use std::sync::LazyLock;

        use crate::base::packed_asset;

        static OTHELLO: LazyLock<PackedBook> =
            LazyLock::new(|| PackedBook::unpack(Game::Othello, packed_asset!("othello.book")));
        static RENJU: LazyLock<PackedBook> =
            LazyLock::new(|| PackedBook::unpack(Game::RENJU, packed_asset!("renju.book")));
        match position.variant().game() {
            Game::Othello => Some(&OTHELLO),
            Game::RENJU => Some(&RENJU),
            _ => None,
        }
    }
}

#[cfg(web_module)]
impl OpeningBook for PackedBooks {
    fn probe(&self, position: &Position) -> Probe {
        PackedBooks::book_for(position).map(|book| book.probe(position)).unwrap_or_default()
    }

    fn games(&self, position: &Position) -> Option<u64> {
        PackedBooks::book_for(position)?.games(position)
    }
}
