use std::collections::BTreeSet;

use super::*;
use crate::base::{Color, Move, ParseError, Point, Scanner, Symmetry};
use crate::renju::{Position, Rule};

fn read(rule: &str, text: &str) -> Result<Opening, ParseError> {
    let rule: OpeningRule = rule.parse().unwrap();
    Opening::new(rule, rule.usual_game(), 15).unwrap().parse(text, Notation::USUAL)
}

/// Checks a whole opening: who makes each decision (1 is the opener), the stones, and who then holds Black.
fn assert_legal(rule: &str, text: &str, deciders: &str, stones: &str, black: usize) {
    let whole = read(rule, text).unwrap();
    let (mut opening, mut found) = (read(rule, "").unwrap(), String::new());
    for decision in whole.decisions() {
        found += &(1 + opening.holder_of(opening.next().unwrap().0)).to_string();
        opening = opening.after(decision, Notation::USUAL).unwrap();
    }
    assert_eq!((whole.next(), found.as_str(), whole.text(Notation::USUAL).as_str()), (None, deciders, text));
    assert_eq!(whole.moves(), Scanner::new(stones).all_moves().unwrap());
    assert_eq!(1 + whole.holder_of(Color::Black), black, "{text}");
}

fn assert_illegal(rule: &str, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = read(rule, text).err().unwrap_or_else(|| panic!("{rule} allows {text}"));
        assert!(error.to_string().contains(cause), "{rule}, {text}: {error}");
    }
}

#[test]
fn rif() {
    assert_legal("rif", "h8 h9 j10 stay a1 offer g7 o15 keep o15", "1112212", "h8 h9 j10 a1 o15", 1);
    assert_legal("rif", "h8 g7 f6 swap pass offer g8 i8 keep g8", "1112121", "h8 g7 f6 pass g8", 2);
    assert_illegal(
        "rif",
        &[
            ("h9", "outside the central 1x1"),
            ("h8 h10", "outside the central 3x3"),
            ("h8 h9 k8", "outside the central 5x5"),
            ("h8 h9 pass", "move 3 may not be a pass"),
            ("h8 swap", "expected a move in the central 3x3"),
            ("h8 h9 h7 h6 swap", "expected offer and 2 points"),
            ("h8 h9 h7 h6 g7", "expected offer and 2 points"),
            ("h8 h9 h7 h6 offer g7 j7 k7", "expected offer and 2 points"),
            ("h8 h9 h7 h6 offer g7 h9", "h9 is already occupied"),
            ("h8 h9 h7 h6 offer g7 p1", "off the board"),
            ("h8 h9 h7 h6 offer g7 g7", "offered twice"),
            ("h8 h9 h7 h6 offer g7 j7 keep g8", "one of the offers"),
            ("h8 h9 h7 h6 offer g7 j7 keep g7 swap", "over"),
        ],
    );
}

#[test]
fn yamaguchi() {
    let text = "h8 i9 j6 declare 3 swap i8 offer g7 h7 i7 keep h7";
    assert_legal("yamaguchi", text, "11112121", "h8 i9 j6 i8 h7", 2);
    assert_illegal(
        "yamaguchi",
        &[
            ("h8 i9 j6 swap", "expected declare"),
            ("h8 i9 j6 declare 0", "from 1 to 32"),
            ("h8 i9 j6 declare 3 i8 swap", "offer and 3 points"),
            ("h8 i9 j6 declare 3 i8 offer g7 h7", "offer and 3 points"),
        ],
    );
}

#[test]
fn soosorv() {
    assert_legal(
        "soosorv-8",
        "h8 h9 h6 swap i8 declare 1 swap offer g7 keep g7",
        "111211212",
        "h8 h9 h6 i8 g7",
        1,
    );
    assert_legal(
        "soosorv",
        "h8 h9 h6 stay i8 declare 2 swap offer g7 a1 keep a1",
        "111222121",
        "h8 h9 h6 i8 a1",
        2,
    );
    assert!(read("soosorv", "h8 h9 h6 i8 declare 8").is_ok());
    assert_illegal(
        "soosorv-4",
        &[
            ("h8 h9 h6 declare 2", "expected swap or stay"),
            ("h8 h9 h6 i8 swap", "expected declare"),
            ("h8 h9 h6 i8 declare 5", "from 1 to 4"),
            ("h8 h9 h6 i8 declare 2 offer g7", "offer and 2 points"),
        ],
    );
}

#[test]
fn tarannikov() {
    assert_legal(
        "tarannikov",
        "h8 swap g7 stay j10 swap e5 stay l12 swap",
        "1212212112",
        "h8 g7 j10 e5 l12",
        2,
    );
    assert_illegal(
        "tarannikov",
        &[
            ("pass", "move 1 may not be a pass"),
            ("h8 swap swap", "expected a move"),
            ("h8 g7 j10 d5", "outside the central 7x7"),
            ("h8 g7 j10 e5 m12", "outside the central 9x9"),
            ("h8 g7 j10 e5 stay offer a1", "expected a move in the central 9x9"),
        ],
    );
}

#[test]
fn taraguchi_has_three_branches_after_move_four() {
    let (start, ten) = ("h8 stay g7 swap j10 stay e6", "offer a1 a2 a3 a4 a5 a6 a7 a8 a9 a10");
    assert_legal("taraguchi", &format!("{start} stay l12 stay"), "1221211221", "h8 g7 j10 e6 l12", 2);
    assert_legal("taraguchi", &format!("{start} swap d4 swap"), "1221211212", "h8 g7 j10 e6 d4", 2);
    assert_legal("taraguchi", &format!("{start} {ten} keep a4"), "122121121", "h8 g7 j10 e6 a4", 2);
    assert!(read("taraguchi-2", &format!("{start} offer a1 a2")).is_ok());
    assert_illegal(
        "taraguchi-10",
        &[
            (&format!("{start} swap {ten}"), "expected a move in the central 9x9"),
            (&format!("{start} {ten} swap"), "expected keep"),
            (&format!("{start} offer a1 a2 a3 a4 a5"), "offer and 10 points"),
            (&format!("{start} a1"), "outside the central 9x9"),
            ("h8 g7 j10 offer a1", "expected a move in the central 7x7"),
        ],
    );
}

#[test]
fn swap2() {
    assert_legal("swap2", "a1 o15 h8 swap", "1112", "a1 o15 h8", 2);
    assert_legal("swap2", "a1 o15 h8 stay", "1112", "a1 o15 h8", 1);
    assert_legal("swap2", "a1 o15 h8 add b2 c3 swap", "1112221", "a1 o15 h8 b2 c3", 2);
    assert_illegal(
        "swap2",
        &[
            ("a1 a2 swap", "expected a move"),
            ("a1 a2 a3 add b1 swap", "expected a move"),
            ("a1 a2 a3 add b1 b2 add", "expected swap or stay"),
            ("a1 a1", "occupied"),
        ],
    );
    let under_renju = Opening::new(OpeningRule::Swap2, Rule::Renju, 8).unwrap();
    assert!(under_renju.parse("a1 pass", Notation::USUAL).is_err());
}

#[test]
fn a_rule_needs_a_known_name_and_a_board_with_a_centre() {
    for name in ["", "rif2", "swap", "soosorv-0", "taraguchi-33", "taraguchi-99999999999999999999"] {
        assert!(name.parse::<OpeningRule>().is_err(), "{name}");
    }
    assert!([11, 14, 20].iter().all(|&size| Opening::new(OpeningRule::Rif, Rule::Renju, size).is_err()));
}

#[test]
fn offers_are_symmetric_by_the_stones_and_not_only_by_the_board() {
    for twin in ["g8", "i7", "i8"] {
        assert_illegal("rif", &[(&format!("h8 h9 h7 h6 offer g7 {twin}"), "are symmetric")]);
    }
    assert!(read("rif", "h8 h9 h7 h6 offer g7 g9").is_ok());
    // Mirroring across a line that exchanges the colours is no symmetry.
    assert!(read("rif", "h8 h9 i8 i9 offer h7 h10").is_ok());
}

#[test]
fn two_points_are_symmetric_exactly_when_they_give_the_same_shape() {
    let shape = |position: &Position, fifth: Point| {
        let stones: Vec<_> =
            position.stones().map(|(point, color)| (point, color.index())).chain([(fifth, 2)]).collect();
        let normalised = |symmetry: Symmetry| {
            let turned: Vec<_> =
                stones.iter().map(|&(point, kind)| (symmetry.map_point(point, 7), kind)).collect();
            let [left, bottom] =
                [|p: Point| p.x, |p: Point| p.y].map(|line| turned.iter().map(|s| line(s.0)).min().unwrap());
            turned
                .iter()
                .map(|&(point, kind)| (point.x - left, point.y - bottom, kind))
                .collect::<BTreeSet<_>>()
        };
        Symmetry::ALL.into_iter().map(normalised).min()
    };
    let (mut rng, mut twins) = (fastrand::Rng::with_seed(40), 0);
    for _ in 0..200 {
        let mut points: Vec<Point> =
            Point::all(3).map(|point| Point::new(point.x + 1, point.y + 2)).collect();
        rng.shuffle(&mut points);
        let stones = points.into_iter().take(4).zip(Color::BOTH.into_iter().cycle()).collect();
        let position = Position::from_stones(Rule::Renju, 7, stones, Color::Black);
        let free = Point::all(7).filter(|&point| position.stone(point).is_none());
        let shapes: Vec<_> = free.map(|point| (point, shape(&position, point))).collect();
        let symmetries = Symmetries::of(&position);
        for ((one, first), (other, second)) in
            shapes.iter().flat_map(|one| shapes.iter().map(move |other| (one, other)))
        {
            assert_eq!(symmetries.relate(*one, *other), first == second, "{position}: {one} {other}");
            twins += usize::from(first == second && one != other);
        }
    }
    assert!(twins > 500, "{twins}");
}

#[test]
fn the_184_starts_are_the_26_openings() {
    let start = read("rif", "h8").unwrap();
    let after =
        |opening: &Opening, point| opening.after(&Decision::Place(Move::Place(point)), Notation::USUAL).ok();
    let seconds = Point::all(15).filter_map(|point| after(&start, point));
    let starts: Vec<Opening> =
        seconds.flat_map(|second| Point::all(15).filter_map(move |point| after(&second, point))).collect();
    let names: BTreeSet<_> =
        starts.iter().map(|start| NamedOpening::of(start.moves(), 15).unwrap()).collect();
    assert_eq!((starts.len(), names.len()), (184, 26));

    let name = |text| {
        NamedOpening::of(&Scanner::new(text).all_moves().unwrap(), 15).map(|found| (found.id(), found.name()))
    };
    assert_eq!(name("h8 g8 i8 a1"), Some(("D8".into(), "Shogetsu")));
    assert_eq!(name("h8 g7 g9"), Some(("I7".into(), "Hogetsu")));
    assert_eq!([name("h8 h9"), name("h8 h10 h7"), name("h7 h9 h8")], [None, None, None]);
}
