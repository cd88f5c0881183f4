//! What the targets in `fuzz/` run. It exists only under `cargo fuzz` and in tests.
//!
//! Each function gives any bytes to one family of parsers, uses what they accept, and returns how much that
//! was. A panic is a finding. Where there is a choice of board or protocol, the first byte makes it.

mod books;
mod files;
#[cfg(test)]
mod tests;

pub use books::books;
pub use files::{matches, records, weights};

use std::io::Cursor;

use flate2::Compression;
use serde_json::{Map, Value};

use crate::base::{Archive, plain, split_word};
use crate::engine::{Assets, Engine, Goal, Level, Query, Settings, Skill};
use crate::game::{Game, Position, Variant};
use crate::protocol::{self, Options, Protocol};
use crate::renju::{self, Notation, Opening, OpeningRule, Passes, Question, Verifier};
use crate::search::{Limits, StopSignal};
use crate::{arena, record};

const LIMITS: Limits = Limits { time: None, depth: None, nodes: Some(200), confidence: None };

fn settings() -> Settings {
    Settings::new(1, Some(0))
}

fn choice(data: &[u8]) -> (usize, &[u8]) {
    data.split_first().map_or((0, data), |(&first, rest)| (first.into(), rest))
}

fn variant(choice: usize) -> Variant {
    let (game, size) = (Game::ALL[choice % Game::ALL.len()], [15, 8, 4, 5, 6, 10, 22][choice % 7]);
    Variant::new(game, Some(size)).unwrap_or(Variant::usual(game))
}

fn assert_a_legal_move_is_found(position: &Position, engine: &mut Engine) {
    let query = Query::new(Goal::Lines(1), LIMITS);
    let result = engine.search(position, &query, &StopSignal::default(), &mut |_| {});
    match result.expect("there is memory").best_move() {
        Some(mv) => assert!(position.after(mv).is_ok(), "{mv} in {position}"),
        None => assert!(position.legal_moves().is_empty(), "no move in {position}"),
    }
}

/// A client's lines, in Gomocup, GTP or NBoard.
pub fn protocols(data: &[u8]) -> usize {
    let (choice, lines) = choice(data);
    // These two take no limit from the options.
    let letters: String =
        String::from_utf8_lossy(lines).to_lowercase().matches(char::is_alphabetic).collect();
    let is_endless = letters.contains("monokusolve") || letters.contains("monokuanalyze");
    let input = [lines, if is_endless { b"\nmonoku-stop\n" } else { b"" }].concat();
    replies_to(Protocol::ALL[..3].get(choice % 4).copied(), input).lines().count()
}

/// A client's JSON requests. Each reply must be a JSON object.
pub fn json(data: &[u8]) -> usize {
    let text = String::from_utf8_lossy(data);
    let requests = text.split(['\n', '\r']).filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut is_endless = false;
    for request in requests {
        // These rightly take all the memory or the time that they are told to.
        if ["hash", "threads"].iter().any(|name| request[name].as_u64() > Some(2)) {
            return 0;
        }
        is_endless |= request["do"] == "review" || request["exact"].as_u64() > Some(10);
    }
    let input = [data, if is_endless { b"\n{\"do\":\"stop\"}\n" } else { b"" }].concat();
    let replies = replies_to(Some(Protocol::Json), input);
    let objects = replies.lines().map(|line| serde_json::from_str::<Map<_, _>>(line).expect("a JSON object"));
    objects.filter(|reply| !reply.contains_key("error")).count()
}

fn replies_to(protocol: Option<Protocol>, input: Vec<u8>) -> String {
    let options = Options {
        protocol,
        variant: None,
        settings: settings(),
        hash_is_given: true,
        book_is_given: false,
        limits: LIMITS,
        ponder: false,
        writes_nothing: true,
        seed_is_given: true,
        skill: Skill { seed: 1, at_random: false, level: Level::FULL },
    };
    let mut output = Vec::new();
    protocol::serve(options, Assets::default(), Cursor::new(input), &mut output).expect("memory is no pipe");
    String::from_utf8(output).expect("replies are UTF-8")
}

/// An engine's lines, as a match hears them.
pub fn replies(data: &[u8]) -> usize {
    let (choice, output) = choice(data);
    let protocol = Protocol::ALL[choice % 3];
    let game = if protocol == Protocol::NBoard { Game::Othello } else { Game::RENJU };
    let rule = ["", "swap2", "taraguchi", "soosorv"][choice / 3 % 4].parse().ok();
    arena::fuzz::hear(output, protocol, Variant::usual(game), rule)
}

/// Position text, and an opening rule with its decisions.
pub fn positions(data: &[u8]) -> usize {
    let (choice, text) = choice(data);
    let (variant, text) = (variant(choice), String::from_utf8_lossy(text));
    let _ = Game::of_text(&text, None);
    let (rule, decisions) = split_word(&text);
    if let Ok(rule) = rule.parse::<OpeningRule>()
        && let Ok(start) = Opening::new(rule, rule.usual_game(), variant.size())
        && let Ok(opening) = start.clone().parse(&plain(decisions), Notation::USUAL)
    {
        let again = start.parse(&opening.text(Notation::USUAL), Notation::USUAL).expect("it was legal");
        assert_eq!(again.moves(), opening.moves());
        return 1;
    }
    let Ok(position) = variant.parse(&text) else { return 0 };
    let again = variant.parse(&position.to_string()).expect("its own text reads back");
    assert_eq!(again.to_string(), position.to_string());
    let mut engine = Engine::new(settings(), Assets::default());
    assert_a_legal_move_is_found(&position, &mut engine);
    if let Position::FiveInARow(board) = &position {
        let question = Question { wants_proof: true, ..Question::VCT };
        let solution = engine.prove(board, question, LIMITS, &StopSignal::default());
        if let Some(proof) = solution.expect("there is memory").proof {
            assert_eq!(Verifier::unlimited(&StopSignal::default()).verify(&proof), Ok(()), "{position}");
        }
    }
    1
}

/// Proof files. No mutation gets past a checksum, so bytes that are no SGF are wrapped in a valid one.
pub fn proofs(data: &[u8]) -> usize {
    let proofs = if data.first().is_some_and(|&first| first < 5) {
        let wrapping = Archive { kind: "proof", version: 2, longest: 0, compression: Compression::none() };
        renju::read_proofs(&wrapping.pack(data)).unwrap_or_default()
    } else {
        record::sgf::proof::read(&String::from_utf8_lossy(data), Game::RENJU).flatten().collect()
    };
    let verifier = Verifier::for_file(data.len(), &StopSignal::default());
    let sound = proofs.iter().filter(|proof| verifier.verify(proof).is_ok());
    sound.filter(|proof| proof.to_tree(Passes::Always).is_ok()).count()
}
