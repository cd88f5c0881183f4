use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::*;
use crate::engine::{Assets, Settings};
use crate::game::{Game, Variant};
use crate::record::{self, Format, Hints, Writer};

const FOUR_THREE: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

struct Client(Responder);

impl Client {
    fn new() -> Client {
        let mut assets = Assets::default();
        assets.book = built_in_book();
        let defaults =
            Defaults { settings: Settings::new(1, Some(4)), hash_is_given: true, ..Defaults::default() };
        Client(Responder::new(defaults, assets))
    }

    /// All the replies.
    fn stream(&mut self, request: Value) -> Vec<Value> {
        let mut replies = Vec::new();
        let last = self.0.respond(&request.to_string(), &Signals::default(), &mut |step| replies.push(step));
        replies.extend(last);
        replies
    }

    fn ask(&mut self, request: Value) -> Value {
        let reply = self.stream(request.clone()).remove(0);
        assert!(reply.get("error").is_none(), "{request}: {reply}");
        reply
    }
}

fn any_of(list: &Value, rng: &mut fastrand::Rng) -> Option<Value> {
    rng.choice(list.as_array().unwrap()).cloned()
}

#[test]
fn a_board_is_the_same_from_moves_from_text_and_from_its_own_cells() {
    let (mut client, mut rng) = (Client::new(), fastrand::Rng::with_seed(37));
    for about in client.ask(json!({"do": "about"}))["games"].as_array().unwrap() {
        for _ in 0..4 {
            let (game, size) = (&about["name"], any_of(&about["sizes"], &mut rng));
            let mut board = client.ask(json!({"do": "board", "game": game, "size": size}));
            let mut moves = Vec::new();
            while let Some(mv) = any_of(&board["legal"], &mut rng).filter(|_| moves.len() < 40) {
                moves.push(mv.as_str().unwrap().to_string());
                board = client.ask(json!({"do": "board", "game": game, "size": size, "moves": moves}));
            }
            assert_eq!((&board["start"], &board["line"]), (&json!(""), &json!(moves)));
            let typed =
                client.ask(json!({"do": "board", "game": game, "size": size, "position": moves.join(" ")}));
            assert_eq!((&typed["line"], &typed["text"]), (&board["line"], &board["text"]));
            let (cells, turn) = (&board["cells"], &board["turn"]);
            let set_up =
                client.ask(json!({"do": "board", "game": game, "size": size, "cells": cells, "turn": turn}));
            for field in ["text", "legal", "fouls", "outcome", "count"] {
                assert_eq!(set_up[field], board[field], "{game} {moves:?}");
            }
        }
    }
}

#[test]
fn a_board_names_its_points_as_it_draws_them() {
    let mut client = Client::new();
    for (game, point) in [("othello", "f5"), ("renju", "b3")] {
        let board = client.ask(json!({"do": "board", "game": game, "moves": [point]}));
        let place =
            |labels: &str, label: &str| board[labels].as_array().unwrap().iter().position(|it| it == label);
        let (column, row) = (place("columns", &point[..1]).unwrap(), place("rows", &point[1..]).unwrap());
        let index = row * board["size"].as_u64().unwrap() as usize + column;
        assert_eq!(board["cells"].as_str().unwrap().as_bytes()[index], b'X');
    }
    let fouled = client.ask(json!({"do": "board", "position": "g8 a1 i8 a3 h7 a5 h9 a7", "moves": ["h8"]}));
    assert_eq!((&fouled["outcome"], &fouled["legal"]), (&json!("white"), &json!([])));
    let later =
        client.ask(json!({"do": "board", "position": format!("{FOUR_THREE}; moves: h8"), "moves": ["i8"]}));
    assert_eq!((&later["start"], &later["line"]), (&json!(FOUR_THREE), &json!(["h8", "i8"])));
}

#[test]
fn every_opening_rule_can_be_played_through_by_what_the_board_offers_or_by_the_engine() {
    let (mut client, mut rng) = (Client::new(), fastrand::Rng::with_seed(38));
    for rule in client.ask(json!({"do": "about"}))["opening_rules"].as_array().unwrap() {
        let mut moves = Vec::new();
        loop {
            let board = client.ask(json!({"do": "board", "opening_rule": rule["name"], "moves": moves}));
            assert_eq!(board["game"], rule["game"]);
            let (due, point) = (&board["due"], any_of(&board["legal"], &mut rng));
            moves.push(match due["task"].as_str() {
                None => break,
                Some("place") => point.unwrap(),
                Some("keep") => format!("keep {}", point.unwrap().as_str().unwrap()).into(),
                Some("offer") => {
                    let request =
                        json!({"do": "play", "opening_rule": rule["name"], "moves": moves, "nodes": 500});
                    client.ask(request)["move"].clone()
                }
                Some(_) => any_of(&due["words"], &mut rng).unwrap(),
            });
        }
        let with_rule = client.ask(json!({"do": "board", "opening_rule": rule["name"], "moves": moves}));
        let without = client.ask(json!({"do": "board", "game": rule["game"], "moves": moves}));
        assert_eq!(with_rule["line"], without["line"]);
        assert!(with_rule["line"].as_array().unwrap().len() >= 3);
    }
}

#[test]
fn the_full_level_plays_the_book_s_move_and_a_lower_one_does_not() {
    let mut client = Client::new();
    let book = client.ask(json!({"do": "book", "position": "f5"}));
    let played = client.ask(json!({"do": "play", "position": "f5"}));
    assert_eq!((&played["move"], &played["book"]), (&book["move"], &json!(true)));
    assert_eq!(client.ask(json!({"do": "play", "position": "f5", "level": 3}))["book"], false);
    assert_eq!(client.ask(json!({"do": "book", "game": "caro"}))["moves"], json!([]));
}

#[test]
fn a_review_tells_its_progress_and_takes_a_game_as_text_or_as_moves() {
    let mut client = Client::new();
    let mut replies =
        client.stream(json!({"do": "review", "position": "f5d6c3", "depth": 2, "stream": true}));
    let review = replies.pop().unwrap();
    assert_eq!(replies, [1, 2, 3].map(|done| json!({"done": done, "total": 3, "final": false})));
    let of_moves = client.ask(json!({"do": "review", "position": "f5", "moves": ["d6", "c3"], "depth": 2}));
    assert_eq!(of_moves["moves"], review["moves"]);
}

#[test]
fn a_game_s_puzzle_can_be_posed_and_answered_to_its_end() {
    let mut client = Client::new();
    let game = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X b2";
    let found = &client.ask(json!({"do": "puzzles", "position": game}))["puzzles"][0];
    let wrong = client.ask(json!({"do": "judge", "position": found["position"], "move": "b2"}));
    assert_eq!((&found["move"], &wrong["verdict"]), (&json!("b3"), &json!("wrong")));

    let mut position = found["position"].clone();
    loop {
        let puzzle = &client.ask(json!({"do": "puzzle", "position": position}))["puzzle"];
        let judgement = client.ask(json!({"do": "judge", "position": position, "move": puzzle["move"]}));
        assert_eq!(judgement["verdict"], "right");
        if judgement["solved"] == true {
            break;
        }
        assert_ne!(judgement["position"], position);
        position = judgement["position"].clone();
    }
}

#[test]
fn a_proof_beats_any_defence_within_the_plies_that_it_claims() {
    let (mut client, mut rng) = (Client::new(), fastrand::Rng::with_seed(39));
    for (game, position) in [
        ("renju", FOUR_THREE),
        ("renju", "h8 a1 i9 a15 j8 o1"),
        ("freestyle", "h8 a1 i9 a15 j8 o1"),
        ("caro", "h8 a1 i9 a15 j8 o1"),
    ] {
        let solved =
            client.ask(json!({"do": "solve", "game": game, "position": position, "certificate": true}));
        for _ in 0..40 {
            let (mut moves, mut most_plies) = (Vec::new(), u64::MAX);
            let outcome = loop {
                let step =
                    client.ask(json!({"do": "follow", "certificate": solved["certificate"], "moves": moves}));
                let board =
                    client.ask(json!({"do": "board", "game": game, "position": position, "moves": moves}));
                let plies = step["plies_to_five"].as_u64().unwrap();
                assert!(plies < most_plies, "{game} {moves:?}");
                most_plies = plies;
                if !board["outcome"].is_null() {
                    break board["outcome"].clone();
                }
                let named = any_of(&step["defences"], &mut rng).filter(|_| rng.u8(..3) > 0);
                moves.push(match named {
                    _ if board["turn"] == step["winner"] => step["move"].clone(),
                    Some(defence) => defence["move"].clone(),
                    None => any_of(&board["legal"], &mut rng).unwrap(),
                });
            };
            assert_eq!((outcome, most_plies), (json!("black"), 0), "{game} {moves:?}");
        }
    }
}

#[test]
fn a_record_of_any_format_loses_nothing_on_its_way_through_a_tree() {
    let mut client = Client::new();
    let mut files = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/seeds/records")).unwrap()
    {
        let path = entry.unwrap().path();
        let file = std::fs::read(&path).unwrap();
        let Ok(records) = record::read(&file[..], &Hints::default()).collect::<Result<Vec<_>, _>>() else {
            continue;
        };
        let mut writer = Writer::new(Format::Sgf);
        let direct: Vec<u8> = records.iter().flat_map(|record| writer.add(record).unwrap()).collect();

        let games = &client.ask(json!({"do": "read", "base64": BASE64_STANDARD.encode(file)}))["games"];
        let written = client.ask(json!({"do": "write", "format": "sgf", "games": games}));
        let through_tree = BASE64_STANDARD.decode(written["base64"].as_str().unwrap()).unwrap();
        assert_eq!(String::from_utf8(through_tree), String::from_utf8(direct), "{}", path.display());
        files += 1;
    }
    assert!(files > 15);
}

#[test]
fn a_tree_keeps_the_order_of_its_variations_and_a_bad_game_keeps_its_place() {
    let mut client = Client::new();
    let text = "(;GM[4]CA[Shift_JIS]PB[井山];B[hh](;W[hg]C[第一];B[ig])(;W[ig]))(;GM[2];B[aa])(;GM[2];B[fe])";
    let games = &client.ask(json!({"do": "read", "text": text}))["games"];
    let nodes = json!([
        {"parent": -1},
        {"parent": 0, "move": "h8"},
        {"parent": 1, "move": "h9", "comment": "第一"},
        {"parent": 2, "move": "i9"},
        {"parent": 1, "move": "i9"},
    ]);
    assert_eq!((&games[0]["black"], &games[0]["nodes"]), (&json!("井山"), &nodes));
    assert!(games[1]["error"].as_str().unwrap().starts_with("game 2"));
    assert_eq!(games[2]["game"], "othello");

    let library = client.ask(json!({"do": "write", "format": "lib", "games": [games[0]]}));
    assert_eq!(client.ask(json!({"do": "read", "base64": library["base64"]}))["games"][0]["nodes"], nodes);
    let preferred = json!(Variant::new("caro".parse::<Game>().unwrap(), Some(19)).unwrap());
    let pasted = &client.ask(json!({"do": "read", "text": "h8 h9 i9", "preferred": preferred}))["games"][0];
    assert_eq!((&pasted["game"], &pasted["size"]), (&json!("caro"), &json!(19)));
}

#[test]
fn each_bad_request_names_its_fault() {
    let mut client = Client::new();
    let solved = client.ask(json!({"do": "solve", "position": FOUR_THREE, "certificate": true}));
    let write =
        |nodes: Value| json!({"do": "write", "games": [{"game": "othello", "size": 8, "nodes": nodes}]});
    let set_up = |cells: String| json!({"do": "board", "game": "freestyle", "size": 5, "cells": cells, "turn": "black"});
    for (request, fault) in [
        (
            json!({"do": "board", "position": "f5", "moves": ["d6", "d6"]}),
            "moves, item 2: d6 is already occupied",
        ),
        (json!({"do": "board", "position": "f5", "moves": ["swap"]}), "expected a move, found swap"),
        (json!({"do": "board", "opening_rule": "rif", "moves": ["a1"]}), "a1 is outside the central 1x1"),
        (json!({"do": "board", "game": "renju", "cells": "X"}), "a set-up has cells and turn"),
        (set_up("X".into()), "cells: expected 25, found 1"),
        (set_up("é".repeat(25)), "cells: a5 is"),
        (set_up("#".repeat(25)), "only othello has blocked squares"),
        (set_up(format!("XXXXXOOOOO{}", "-".repeat(15))), "both colours have a five"),
        (json!({"do": "play", "position": "f5", "level": 11}), "level: expected a level from 1 to 10"),
        (json!({"do": "follow", "certificate": "AAAA"}), "certificate: "),
        (
            json!({"do": "follow", "certificate": solved["certificate"], "moves": ["a1"]}),
            "a1 is not the proof's move",
        ),
        (json!({"do": "read", "text": "hello"}), "no game was found"),
        (json!({"do": "read", "text": "(;GM[2];B[aa])"}), "a1 flips no disc"),
        (json!({"do": "read"}), "either text or base64"),
        (write(json!([])), "node 0 must be the root"),
        (write(json!([{"parent": -1}, {"parent": 1, "move": "f5"}])), "node 1 needs a move, and a parent"),
        (
            write(json!([{"parent": -1}, {"parent": 0, "move": "a1"}])),
            "games, item 1: node 1: a1 flips no disc",
        ),
        (write(json!([{"parent": -1, "extra": {"properties": [[";B[aa]C", ""]]}}])), "node 0 has a property"),
    ] {
        let reply = client.stream(request.clone()).remove(0);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(fault)), "{request}: {reply}");
    }
}
