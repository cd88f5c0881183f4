//! `monoku samples`, with the test as the teacher.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::child::{Finished, MONOKU, piped, run};

const HEADER_BYTES: usize = 20;
const CANDIDATE: u8 = 8;

struct Record {
    label: f32,
    best: i16,
    facts: Vec<u8>,
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn read_records(stream: &mut impl Read) -> Vec<Record> {
    let mut records = Vec::new();
    loop {
        let mut header = [[0; 4]; 2];
        stream.read_exact(header.as_flattened_mut()).unwrap();
        let [size, count] = header.map(|field| u32::from_le_bytes(field) as usize);
        if count == 0 {
            return records;
        }
        for _ in 0..count {
            let mut bytes = vec![0; HEADER_BYTES + 5 * size * size];
            stream.read_exact(&mut bytes).unwrap();
            records.push(Record {
                label: f32::from_le_bytes(*bytes.first_chunk().unwrap()),
                best: i16::from_le_bytes([bytes[16], bytes[17]]),
                facts: bytes[HEADER_BYTES..].iter().step_by(5).copied().collect(),
            });
        }
    }
}

fn planes(file: &Path) -> Vec<Record> {
    let output = piped(MONOKU, &["samples", "planes", text(file)]).wait_with_output().unwrap();
    read_records(&mut &output.stdout[..])
}

fn some_games(folder: &Path) -> PathBuf {
    let round = "games=60,nodes=100,branches=10,plies=100";
    let options = ["--from", "built-in", "--round", round, "--shard", "1/10", "--dir", text(folder)];
    assert_eq!(run(&[&["train", "--game", "renju"], &options[..]].concat(), "").code, Some(0));
    folder.join("round-01/00000.samples")
}

/// The teacher gives every position the same value, and the point that `choose` picks eight times.
fn relabel(file: &Path, out: &Path, bits: f32, choose: impl Fn(&Record) -> usize) -> Finished {
    let mut child = piped(MONOKU, &["samples", "relabel", text(file), "--out", text(out)]);
    let mut answers = Vec::new();
    for record in read_records(child.stdout.as_mut().unwrap()) {
        answers.extend(bits.to_le_bytes());
        answers.extend((choose(&record) as u16).to_le_bytes().repeat(8));
    }
    // A refusal closes the pipe early.
    _ = child.stdin.take().unwrap().write_all(&answers);
    child.wait_with_output().unwrap().into()
}

fn first_candidate(record: &Record) -> usize {
    let empty = record.facts.iter().position(|facts| facts & 3 == 0);
    record.facts.iter().position(|facts| facts & CANDIDATE != 0).or(empty).unwrap()
}

#[test]
fn a_record_has_alternating_stones_and_a_best_move_on_an_empty_point() {
    let folder = tempfile::tempdir().unwrap();
    let records = planes(&some_games(folder.path()));
    assert!(records.len() > 100);
    for record in records {
        let [own, enemy] = [1, 2].map(|bit| record.facts.iter().filter(|&facts| facts & bit != 0).count());
        assert!(enemy == own || enemy == own + 1);
        assert!(record.best == -1 || record.facts[record.best as usize] & 3 == 0);
        assert!((0.0..=1.0).contains(&record.label));
    }
}

#[test]
fn the_teacher_s_values_and_moves_are_what_a_fit_learns() {
    let folder = tempfile::tempdir().unwrap();
    let (games, labelled) = (some_games(folder.path()), folder.path().join("labelled"));
    std::fs::create_dir(&labelled).unwrap();
    let file = labelled.join("1.samples");
    assert_eq!(relabel(&games, &file, 1.0, first_candidate).code, Some(0));
    let records = planes(&file);
    assert!(records.len() > 2 * planes(&games).len());
    // Odds of two to one, or else what the search has proven.
    for record in &records {
        assert!([0.0, 2.0 / 3.0, 1.0].iter().any(|label| (record.label - label).abs() < 0.001));
    }

    let [check, dir] = ["check", "fit"].map(|name| folder.path().join(name));
    std::fs::create_dir(&check).unwrap();
    std::fs::copy(&file, check.join("1.samples")).unwrap();
    let fit = ["train", "--game", "renju", "--json", "--from", "built-in", "--dir", text(&dir)];
    let fit =
        [&fit[..], &["--round", "games=0,hindsight=0,epochs=30", "--samples", text(&labelled)]].concat();
    assert!(run(&fit, "").stderr.contains("no games needs --samples and --validation"));
    let summary = run(&[&fit[..], &["--validation", text(&check)]].concat(), "").objects().remove(0);
    assert!(
        summary["error"].as_f64().unwrap() < 0.6 * summary["error_before"].as_f64().unwrap(),
        "{summary}"
    );
}

#[test]
fn an_answer_that_cannot_be_right_is_refused_and_nothing_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (games, out) = (some_games(folder.path()), folder.path().join("out.samples"));
    let stone = |record: &Record| record.facts.iter().position(|facts| facts & 3 != 0).unwrap();
    for (finished, cause) in [
        (relabel(&games, &out, f32::NAN, first_candidate), "a value is not a number"),
        (relabel(&games, &out, 0.0, stone), "is no empty point"),
        (relabel(&games, &out, 0.0, |_| 400), "400 is no empty point"),
    ] {
        assert!(finished.code == Some(1) && finished.stderr.contains(cause), "{}", finished.stderr);
    }
    assert!(!out.exists());
}
