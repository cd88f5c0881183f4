//! The targets that read files.

use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;

use super::{assert_a_legal_move_is_found, choice, settings, variant};
use crate::arena::{self, EngineConfig, Standings};
use crate::base::Archive;
use crate::engine::{Assets, Engine};
use crate::game::{Game, Variant};
use crate::othello::Family;
use crate::record::{self, Format, Hints, Record, Writer};
use crate::study::Diagram;
use crate::train::{self, Round};
use crate::{othello, renju};

pub(super) fn with_file<R>(extension: &str, bytes: &[u8], read: impl FnOnce(&Path) -> R) -> R {
    let path = std::env::temp_dir().join(format!("monoku-fuzz-{}.{extension}", std::process::id()));
    std::fs::write(&path, bytes).expect("the folder for temporary files is writable");
    let result = read(&path);
    let _ = std::fs::remove_file(path);
    result
}

fn games_in(bytes: &[u8]) -> Vec<Record> {
    record::read(bytes, &Hints::default()).flatten().collect()
}

/// Game records in every format. What is read must survive being written as SGF.
pub fn records(data: &[u8]) -> usize {
    let games = games_in(data);
    for game in games.iter().take(3) {
        assert_eq!(game.positions().len(), game.moves().len() + 1, "a move is illegal");
        let _ = Diagram::of(game).svg();
        for format in Format::ALL {
            let mut writer = Writer::new(format);
            let Ok(first) = writer.add(game) else { continue };
            let bytes = [first, writer.finish()].concat();
            if format == Format::Sgf {
                let again: Vec<_> = games_in(&bytes).iter().map(Record::moves).collect();
                assert_eq!(again, [game.moves()], "{}", String::from_utf8_lossy(&bytes));
            }
        }
    }
    games.len()
}

/// Weights and samples. No mutation gets past a checksum, so most choices wrap the bytes in a valid one.
pub fn weights(data: &[u8]) -> usize {
    let (choice, bytes) = choice(data);
    let pack_as = |kind, version, body: &[u8]| {
        Archive { kind, version, longest: 0, compression: Compression::none() }.pack(body)
    };
    let pack = |kind, body: &[u8]| pack_as(kind, 1, body);
    // With the bytes repeated to the length of genuine weights, after the first `kept` of those.
    let like = |kind, version, genuine: Vec<u8>, kept: usize| {
        let (start, mut body) = (genuine.iter().position(|&byte| byte == b'\n').unwrap_or(0) + 1, Vec::new());
        GzDecoder::new(&genuine[start..]).read_to_end(&mut body).expect("it was just packed");
        body[kept..].iter_mut().zip(bytes.iter().cycle()).for_each(|(old, new)| *old = *new);
        pack_as(kind, version, &body)
    };
    let small_board = Variant::Othello(Family::Four.open());
    let (file, variant) = match choice % 8 {
        0 => (pack("othello-samples", bytes), None),
        1 => (pack("othello-board-samples", bytes), None),
        2 => (pack("renju-samples", bytes), None),
        3 => (pack("othello-4x4-weights", bytes), None),
        4 => (
            like("othello-4x4-weights", 2, othello::eval::Weights::untrained(Family::Four).to_bytes(), 2),
            Some(small_board),
        ),
        5 => {
            let dimensions = renju::eval::Dimensions {
                width: 32,
                hidden: 32,
                regions: true,
                mixing: true,
                tiles: 1,
                codes: true,
                rays: true,
                links: true,
            };
            let genuine = renju::eval::Weights::zeroed(dimensions).to_bytes();
            (like("renju-weights", 6, genuine, size_of::<[u16; 8]>()), Some(Variant::usual(Game::RENJU)))
        }
        _ => (bytes.to_vec(), None),
    };
    with_file("weights", &file, |path| {
        let mut assets = Assets::default();
        let is_loaded = assets.load(&file).is_ok();
        if let Some(variant) = variant.filter(|_| is_loaded) {
            let position = variant.parse(if variant == small_board { "b1" } else { "h8 h9 i10" });
            assert_a_legal_move_is_found(
                &position.expect("it is legal"),
                &mut Engine::new(settings(), assets),
            );
        }
        usize::from(is_loaded) + train::count_samples(path)
    })
}

/// A match's state, its list of openings, and the settings of an engine or a round of training.
pub fn matches(data: &[u8]) -> usize {
    let (choice, bytes) = choice(data);
    let (variant, text) = (variant(choice), String::from_utf8_lossy(bytes));
    let saved = with_file("match", bytes, |path| arena::merge(path, &[])).map_or(0, |games| {
        Standings::of(&games).engines.iter().for_each(|engine| _ = engine.total.elo());
        games
            .results
            .values()
            .map(|result| record::sgf::write(&result.record(&games.plan.setup)))
            .collect::<Vec<_>>()
            .len()
    });
    let entrant =
        EngineConfig::blank(variant.game()).with(&text).and_then(|entrant| entrant.complete(variant.game()));
    saved
        + arena::parse_openings(bytes, variant).map_or(0, |list| list.len())
        + usize::from(entrant.map(|entrant| entrant.clock()).is_ok())
        + usize::from(Round::parse(&text, variant.game()).is_ok_and(|round| round.parts() > 0))
}
