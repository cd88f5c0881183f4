//! Junk anywhere in a good file gives the same moves or an error, never other moves.

use super::{Read, read_with};
use crate::record::{Hints, list};

macro_rules! samples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../tests/data/seeds/records/", $name)))),*]
    };
}

const SAMPLES: [(&str, &str); 19] = samples![
    "contest.c5",
    "diagram.txt",
    "games.csv",
    "lists.txt",
    "othello.ggf",
    "othello.obf",
    "othello.pgn",
    "othello.sgf",
    "own.csv",
    "own.json",
    "piskvork.rec",
    "quest.json",
    "quest.sgf",
    "renju.psq",
    "renju.rif",
    "renju.sgf",
    "sheet.tsv",
    "swap.pgn",
    "yixin.sav"
];

/// None of it is a move, a part of one or `%`, which would make another good file.
const JUNK: [&str; 25] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    "\"",
    "\\",
    "?",
    "!",
    "#",
    "&",
    ";",
    ":",
    "é",
    "е",
    "三",
    "\u{fffd}",
    "\u{200b}",
    "huh",
    " huh ",
    " (good) ",
    " 0.5s ",
    "\nthen this\n",
];

/// Every line of play, and whether anything was reported.
fn lines_of(text: &str) -> (Vec<String>, bool) {
    let Read { games, faults } = read_with(text, &Hints::default());
    let lines = games.iter().flat_map(|game| game.variations());
    (lines.map(|line| list::write(&line)).collect(), !faults.is_empty())
}

/// Words there leave a shorter number and a remark: `i10` becomes `i1 huh 0`.
fn splits_a_number(text: &str, place: usize) -> bool {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    text[..place].ends_with(is_digit) && text[place..].starts_with(is_digit)
}

#[test]
fn junk_in_any_text_format_gives_the_same_moves_or_an_error() {
    let mut rng = fastrand::Rng::with_seed(46);
    for (name, clean) in SAMPLES {
        let (expected, has_faults) = lines_of(clean);
        assert!(!has_faults && !expected.is_empty(), "{name}");
        let places: Vec<usize> = (0..=clean.len()).filter(|&place| clean.is_char_boundary(place)).collect();
        for _ in 0..2000 {
            let (place, junk) = (*rng.choice(&places).unwrap(), rng.choice(JUNK).unwrap());
            if junk.starts_with(char::is_whitespace) && splits_a_number(clean, place) {
                continue;
            }
            let mut text = clean.to_string();
            text.insert_str(place, junk);
            let (found, has_faults) = lines_of(&text);
            assert!(has_faults || found == expected, "{found:?} from {text}");
        }
    }
}

#[test]
fn a_mistyped_move_in_the_root_is_an_error_even_beside_a_good_one() {
    assert_eq!(lines_of("(;GM[4]SZ[15]B[hh])"), (lines_of("(;GM[4]SZ[15];B[hh])").0, false));
    for text in ["(;GM[4]SZ[15]BW[gg];B[hh])", "(;GM[4]SZ[15]BW[gg]B[hh])", "(;GM[4]SZ[15]B[hh]WW[gg])"] {
        assert!(lines_of(text).1, "{text}");
    }
}

#[test]
fn a_control_character_does_not_hide_a_mistyped_move() {
    assert!(lines_of("(;GM[4]SZ[15];B[hh];WW[gg\u{15}])").1);
}
