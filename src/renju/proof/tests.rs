use std::sync::Arc;

use flate2::Compression;

use super::*;
use crate::base::{Archive, Color, Move, Point, Scanner};
use crate::renju::{Position, Rule, parse_position};
use crate::search::StopSignal;

fn point(name: &str) -> Point {
    Scanner::new(name).one_move().unwrap().point().unwrap()
}

fn attack(name: &str, listed: Vec<(Point, Strategy)>, otherwise: Strategy) -> Strategy {
    Strategy::Attack(point(name), Arc::new(Answers::new(listed, otherwise)))
}

fn open_four(name: &str) -> Strategy {
    attack(name, Vec::new(), Strategy::Five)
}

fn verify(proof: &Proof) -> Result<(), String> {
    Verifier::unlimited(&StopSignal::default()).verify(proof).map_err(|flaw| flaw.to_string())
}

/// Black has two open threes, and wins by i8 or h7. One more reply is listed, which stops neither.
fn with_needless_reply(answer: Strategy) -> Proof {
    let text = "black: f8 g8 h8 h9 h10; white: a1 a15 o1 o15; turn: white";
    let mut listed = Vec::from_iter(["d8", "e8", "i8", "j8"].map(|name| (point(name), open_four("h7"))));
    listed.push((point("c3"), answer));
    let strategy = attack("a2", listed, open_four("i8"));
    Proof::new(parse_position(text, Rule::Renju, 15).unwrap(), Color::Black, strategy)
}

#[test]
fn a_listed_reply_is_either_checked_or_never_followed() {
    let c3 = Move::Place(point("c3"));
    let follows_c3 = |proof: &Proof| {
        let Root::Defence(answers) = &proof.root else { panic!("the attacker is to move") };
        replies(&proof.position, answers).iter().any(|&(mv, _)| mv == c3)
    };
    assert_eq!(verify(&with_needless_reply(open_four("h7"))), Ok(()));

    let idle = attack("m3", vec![(point("d3"), Strategy::Five)], open_four("m5"));
    let quiet = with_needless_reply(attack("m1", vec![(point("e3"), Strategy::Five)], idle));
    assert!(verify(&quiet).unwrap_err().starts_with("after c3 m1"));

    // A win by threats may come from another position, where c3 was a defence.
    let reused = with_needless_reply(open_four("m1"));
    assert_eq!(verify(&reused), Ok(()));
    assert!(!follows_c3(&reused) && !reused.longest_line().contains(&c3));

    // A tree is written for its position, so all of it is checked.
    let mut tree = reused.to_tree(Passes::Always).unwrap();
    tree.push(Variation { mv: c3, next: vec![Variation { mv: Move::Place(point("m1")), next: Vec::new() }] });
    let listed = Proof::from_tree(reused.position, Color::Black, &tree).unwrap();
    assert!(verify(&listed).unwrap_err().starts_with("after c3 m1"));
}

/// A file for the empty board, with `count` copies of one node.
fn file_of(node: &[u8], count: u32) -> Vec<u8> {
    let body = [&[2, 15, 0, 0][..], &[0; 225], &count.to_le_bytes(), &node.repeat(count as usize), &[255]];
    Archive { kind: "proof", version: 2, longest: 0, compression: Compression::fast() }.pack(&body.concat())
}

#[test]
fn a_small_file_cannot_take_much_memory_or_list_a_reply_twice() {
    let refusal = |file: Vec<u8>| read_proofs(&file).err().map(|error| error.to_string());
    assert_eq!(refusal(file_of(&[255, 0, 0], 1000)), None);
    for count in [2_000_000, 10_000_000] {
        assert!(refusal(file_of(&[255, 0, 0], count)).unwrap().contains("MB of memory"), "{count}");
    }
    assert!(refusal(file_of(&[255, 2, 0, 7, 7, 255, 7, 7, 255], 1)).unwrap().contains("a reply twice"));
}

#[test]
fn many_proofs_that_are_alike_read_back() {
    let proof = Proof::new(Position::new(Rule::Renju, 5), Color::Black, Strategy::Five);
    assert_eq!(read_proofs(&write_proofs(&vec![proof; 40_000])).unwrap().len(), 40_000);
}

/// Black has two open threes, and makes idle moves first. Each multiplies the lines by 400, but adds only one node.
#[test]
fn a_small_file_cannot_take_much_work() {
    let position = parse_position("black: b2 c2 d2 b9 c9 d9; turn: black", Rule::Freestyle, 22).unwrap();
    let after_idle_moves = |idle: &[&str]| {
        let is_idle_point = |reply: Point| idle.iter().any(|&name| point(name) == reply);
        let matters = |&reply: &Point| [1, 8].contains(&reply.y) || is_idle_point(reply);
        let win_at_once = |reply: Point| (reply, open_four(if reply.y == 1 { "e9" } else { "e2" }));
        let strategy = idle.iter().fold(open_four("e2"), |rest, name| {
            let mut answers = Answers::new(Point::all(22).filter(matters).map(win_at_once).collect(), rest);
            answers.is_reusable = false;
            Strategy::Attack(point(name), Arc::new(answers))
        });
        let proof = Proof::new(position.clone(), Color::Black, strategy);
        Verifier::for_file(1000, &StopSignal::default()).verify(&proof).map_err(|flaw| flaw.to_string())
    };
    assert_eq!(after_idle_moves(&["a20", "h20"]), Ok(()));
    assert!(after_idle_moves(&["a20", "h20", "o20"]).unwrap_err().contains("the limit for a file"));
}
