//! Games as data: JSON, CSV and PGN.

use super::{Read, only_game, outline, random_record, read_with, written};
use crate::base::Color;
use crate::record::{Ending, Format, Hints, Record, Writer};

const FORMATS: [Format; 3] = [Format::Json, Format::Csv, Format::Pgn];
const AWKWARD: [&str; 9] =
    ["", "=1+1", "'=x", "-5 @a", "a,b;c|d", "say \"f5\"] \\", "(;GM[2];B[fe])", "f5 d6", "末國 誠"];

fn described_at_random(rng: &mut fastrand::Rng) -> Record {
    let mut record = random_record(rng, false);
    let mut text = || rng.choice(AWKWARD).unwrap().to_string();
    record.tags.players = [text(), text()];
    (record.tags.event, record.tags.name, record.tags.reason) = (text(), text(), text());
    (record.notes.comment, record.tags.remarks) = (text(), text());
    if record.ending().is_none() {
        let winners = [Some(Color::Black), Some(Color::White), None];
        record.tags.ending = rng.choice(winners).filter(|_| rng.bool()).map(Ending::won_by);
    }
    record
}

#[test]
fn collections_of_any_games_read_back_with_their_facts() {
    let mut rng = fastrand::Rng::with_seed(47);
    for format in FORMATS {
        for _ in 0..12 {
            let records: Vec<Record> = (0..rng.usize(1..8)).map(|_| described_at_random(&mut rng)).collect();
            let text = String::from_utf8(written(format, &records).unwrap()).unwrap();
            let Read { games, faults } = read_with(&text, &Hints::default());
            assert_eq!((games.len(), faults), (records.len(), Vec::new()), "{text}");
            for (back, record) in games.iter().zip(&records) {
                assert!(back.start == record.start && back.end() == record.end(), "{text}");
                let facts = |record: &Record| {
                    let tags = crate::record::Tags { ending: record.ending(), ..record.tags.clone() };
                    (tags, record.notes.comment.clone())
                };
                assert_eq!(facts(back), facts(record), "{text}");
            }
        }
    }
}

#[test]
fn no_text_becomes_a_formula() {
    let mut rng = fastrand::Rng::with_seed(48);
    let records: Vec<Record> = (0..20).map(|_| described_at_random(&mut rng)).collect();
    let bytes = written(Format::Csv, &records).unwrap();
    for row in csv::Reader::from_reader(&bytes[..]).records() {
        let row = row.unwrap();
        let is_board = |cell: &str| cell.chars().all(|symbol| "-XO# ".contains(symbol));
        assert!(row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@']) || is_board(cell)), "{row:?}");
    }
}

#[test]
fn json_keeps_times_scores_and_comments_and_notices_a_lost_start() {
    let record = only_game("(;GM[Othello]TY[8]B[f5/1.50/2.25]W[d6];)");
    assert_eq!(
        only_game(written(Format::Json, std::slice::from_ref(&record)).unwrap()).branches,
        record.branches
    );
    assert_eq!(outline(r#"{"black":"Ann","moves":["h8","h9"]}"#), ["h8 h9"]);
    let lacks_start = r#"{"game":"renju","moves":["h8"],"position":"black: a1 h8; white: a2; turn: white"}"#;
    assert!(outline(lacks_start)[0].contains("do not lead to the position"));
    assert!(outline(r#"{"version":2,"moves":[]}"#)[0].contains("newer monoku"));
}

#[test]
fn a_position_keeps_the_game_s_result_and_names_the_next_move() {
    let record = only_game("[Result \"20-44\"]\n1. f5 d6 2. c3 d3 3. c4 f4");
    let line = Writer::new(Format::Json).add_position(&record, 5).unwrap();
    let object: serde_json::Value = serde_json::from_slice(&line).unwrap();
    assert_eq!([&object["result"], &object["next"], &object["opening"]], ["W+24", "f4", "Tiger"]);
    assert_eq!(object["position"], record.positions()[5].to_string());
}
