//! What a caller of the iterator may count on.

use std::io::{self, Read};

use super::{only_game, written};
use crate::base::{Move, Point};
use crate::game::{Game, Variant};
use crate::record::{Format, Hints, Notice, PlayedMove, Record, RecordError, read};

/// A file that never ends.
struct Repeated<'a>(std::iter::Cycle<std::str::Bytes<'a>>);

impl Read for Repeated<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.iter_mut().zip(&mut self.0).for_each(|(place, byte)| *place = byte);
        Ok(buffer.len())
    }
}

#[test]
fn games_are_read_only_as_they_are_asked_for() {
    for (head, game) in [
        ("", "(;GM[2];B[fe])\n"),
        ("", "(;GM[Othello]B[f5];)\n"),
        ("", "f5\n"),
        ("", "{\"moves\":[\"f5\"]}\n"),
        ("", "{[C5][A][B];B(H,8)}\n"),
        ("", "Piskvorky 15x15\n8,8\n"),
        ("", "one\ntwo\n9,9,0\n0\n"),
        ("Black,Moves\n", "Ann,f5\n"),
        ("<database>", "<game><move>h8</move></game>"),
    ] {
        let endless = head.as_bytes().chain(Repeated(game.bytes().cycle()));
        assert_eq!(read(endless, &Hints::default()).game(3).unwrap().unwrap().moves().len(), 1, "{game}");
    }
}

#[test]
fn faults_and_guesses_are_typed_and_numbered() {
    let mut records = read("Piskvorky 15x15\n8,8\n8,8\nPiskvorky 15x15\n8,8\n".as_bytes(), &Hints::default());
    let fault = records.next().unwrap().err().unwrap();
    assert!(matches!((fault.game, fault.line, fault.cause), (Some(1), Some(1), RecordError::AtMove(2, _))));
    assert!(records.next().unwrap().is_ok() && records.number() == 2 && records.next().is_none());
    assert_eq!(records.notices(), [Notice::GuessedRule("freestyle".parse().unwrap())]);

    let centre = PlayedMove::unchosen(Move::Place(Point::new(7, 7)));
    let twice = Record::new(Variant::usual(Game::RENJU).start(), [centre; 2]);
    assert_eq!(twice.err().unwrap().to_string(), "move 2: h8 is already occupied");
}

#[test]
fn the_deepest_record_fits_on_a_small_stack() {
    // White's stones are in rows of four at most, and Black only passes.
    let points = Point::all(15).filter(|point| (point.x + 2 * point.y) % 5 != 0);
    let moves: String = points.map(|point| format!("(;B[pass](;W[{point}]")).collect();
    let depth = moves.matches('(').count();
    let text = format!("(;GM[4]{moves}{}{}", "(;C[a]".repeat(1500), ")".repeat(depth + 1501));
    let check = move || {
        let record = only_game(text);
        assert_eq!(record.moves().len(), depth);
        for format in [Format::Sgf, Format::Lib] {
            let mut back = only_game(written(format, std::slice::from_ref(&record)).unwrap());
            assert!(back.clone().branches == record.branches);
            back.truncate(depth - 1);
            assert!(back.branches != record.branches);
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(check).unwrap().join().unwrap();
}
