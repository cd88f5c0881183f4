//! The public API, as another crate sees it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use monoku::answers::Evaluation;
use monoku::options::{AnalysisOptions, Mode, OpeningOptions, ReviewOptions, SolveOptions};
use monoku::records::{self, Format, Record};
use monoku::{
    Book, Decision, Engine, Error, Game, Limits, Move, OpeningRule, Point, Position, Proof, Symmetry, Variant,
};

const VARIANTS: [Variant; 6] = [
    Variant::OTHELLO,
    Variant::RENJU,
    Variant::FREESTYLE,
    Variant::STANDARD,
    Variant::CARO,
    Variant::CARO_EXACT,
];
const FOUR_THREE: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

/// Mostly small, and sometimes at the edge of a type's range.
fn any_number(rng: &mut Rng) -> u32 {
    if rng.u8(..4) > 0 { rng.u32(..12) } else { rng.choice([33, 255, 256, 1000, u32::MAX]).unwrap() }
}

fn any_count(rng: &mut Rng) -> usize {
    if rng.u8(..10) > 0 { any_number(rng) as usize } else { usize::MAX }
}

fn any_point(rng: &mut Rng) -> Point {
    Point::new(any_number(rng) as u8, any_number(rng) as u8)
}

fn any_move(rng: &mut Rng) -> Move {
    if rng.u8(..8) > 0 { Move::Place(any_point(rng)) } else { Move::Pass }
}

fn sometimes<T>(rng: &mut Rng, value: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u8(..4) == 0).then(|| value(rng))
}

/// Always with few nodes, so that every search is short.
fn any_limits(rng: &mut Rng) -> Limits {
    let limits = Limits::nodes(rng.u64(..300));
    match rng.u8(..6) {
        0 => limits.with_depth(any_number(rng)),
        1 => limits.with_time(rng.choice([Duration::ZERO, Duration::MAX]).unwrap()),
        2 => limits.with_confidence(rng.u8(..)),
        _ => limits,
    }
}

fn any_decision(rng: &mut Rng) -> Decision {
    match rng.u8(..9) {
        0 => Decision::Swap,
        1 => Decision::Stay,
        2 => Decision::Add,
        3 => Decision::Declare(any_count(rng)),
        4 => Decision::Offer((0..rng.u8(..3)).map(|_| any_point(rng)).collect()),
        5 => Decision::Keep(any_point(rng)),
        _ => Decision::Place(any_move(rng)),
    }
}

fn any_game(rng: &mut Rng) -> Game {
    let usual = rng.choice(VARIANTS).unwrap();
    let sized = usual.with_size(any_number(rng)).unwrap_or(usual);
    let variant = sized.with_blocked(&[any_point(rng), any_point(rng)]).unwrap_or(sized);
    let offers = any_count(rng);
    let rules = [
        OpeningRule::Yamaguchi,
        OpeningRule::Soosorv(offers),
        OpeningRule::Taraguchi(offers),
        OpeningRule::Swap2,
    ];
    let ruled = Game::with_opening_rule(variant, rng.choice(rules).unwrap());
    let mut game = ruled.ok().filter(|_| rng.bool()).unwrap_or(Game::new(Position::new(variant)));
    for _ in 0..rng.u32(..150) {
        let before = (game.position(), game.task());
        let legal = rng.choice(before.0.legal_moves()).filter(|_| rng.bool());
        let result = match legal {
            Some(mv) => game.play(mv),
            None => game.decide(&any_decision(rng)),
        };
        assert!(result.is_ok() || before == (game.position(), game.task()));
    }
    game
}

#[test]
fn no_call_panics_on_any_input() {
    let rng = &mut Rng::with_seed(32);
    let mut engine = Engine::builder().hash_megabytes(1).build().unwrap();
    for _ in 0..300 {
        let game = any_game(rng);
        let position = game.position();
        assert_eq!(
            Position::parse(position.variant(), &position.to_string()).unwrap().turn(),
            position.turn()
        );
        let (point, symmetry) = (any_point(rng), rng.choice(Symmetry::ALL).unwrap());
        let _ = (position.piece(point), symmetry.map_point(point, any_number(rng) as u8), point.to_string());
        let score = rng.choice([Evaluation::WinIn, Evaluation::LossIn]).unwrap()(any_number(rng));
        let _ = (score.number(), score.winrate(), score.to_string(), -Evaluation::Points(i32::MIN));

        let mv = engine.best_move(&position, any_limits(rng)).unwrap();
        assert_eq!(mv.is_some_and(|mv| position.legal_moves().contains(&mv)), position.outcome().is_none());
        let (limits, multipv) = (any_limits(rng), sometimes(rng, any_count));
        let only = Vec::from_iter(sometimes(rng, any_move)).repeat(2);
        let _ = engine.analyze(&position, AnalysisOptions { limits, multipv, only, ..Default::default() });
        let options = SolveOptions {
            limits: any_limits(rng),
            all: rng.u8(..4) == 0,
            defend: rng.u8(..4) == 0,
            mode: sometimes(rng, |rng| rng.choice([Mode::Vcf, Mode::Vct]).unwrap()),
            within: sometimes(rng, any_number),
            threat_depth: sometimes(rng, any_number),
            first: sometimes(rng, any_move),
            ..Default::default()
        };
        let _ = (engine.solve(&position, options.clone()), engine.prove(&position, options));
        let offers = sometimes(rng, any_count);
        let _ = engine.advise(&game, OpeningOptions { limits, offers, multipv, ..Default::default() });

        let (record, mut file) = (Record::from(&game), Vec::new());
        let skip = any_count(rng).max(game.moves().len().saturating_sub(2));
        engine.review(&record, ReviewOptions { limits, skip, exact: 0, ..Default::default() }).unwrap();
        let _ = records::write(&mut file, rng.choice(Format::ALL).unwrap(), [&record]);
        file.truncate(rng.usize(..=file.len()));
        records::read(&file[..]).for_each(drop);
        assert!(Proof::verify(&file).is_err() && Engine::builder().weights(&file).is_err());
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    let builder = Engine::builder;
    for wrong in
        [builder().threads(0), builder().threads(257), builder().hash_megabytes(0), builder().level(11)]
    {
        assert!(matches!(wrong.build(), Err(Error::InvalidOption(_))));
    }
    assert!(Game::with_opening_rule(Variant::RENJU, OpeningRule::Soosorv(0)).is_err());
}

#[test]
fn an_answer_serializes_as_the_shell_prints_it() {
    let position: Position = "h8 h9 j10".parse().unwrap();
    let analysis = Engine::builder().build().unwrap().analyze(&position, Limits::nodes(5000)).unwrap();
    let args = ["analyze", "--json", "--threads", "1", "--nodes", "5000", "h8 h9 j10"];
    let printed =
        std::process::Command::new(env!("CARGO_BIN_EXE_monoku")).args(args).output().unwrap().stdout;
    let shell: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    for (name, value) in serde_json::json!(analysis).as_object().unwrap() {
        assert!(name == "seconds" || shell[name] == *value, "{name}");
    }
}

#[test]
fn a_stop_ends_one_call_and_a_callback_needs_no_thread() {
    let position: Position = "h8 h9".parse().unwrap();
    let endless = AnalysisOptions { infinite: true, ..Default::default() };
    let mut engine = Engine::builder().threads(2).build().unwrap();
    let stop = engine.stop_handle();
    let (position_there, endless_there) = (position.clone(), endless.clone());
    let searching =
        std::thread::spawn(move || engine.analyze(&position_there, endless_there).map(|_| engine));
    stop.stop();
    let mut engine = searching.join().unwrap().unwrap();
    assert_eq!(engine.analyze(&position, Limits::depth(6)).unwrap().depth, 6);

    let polls = AtomicU32::new(0);
    let mut engine = Engine::builder().stop_when(move || polls.fetch_add(1, Relaxed) > 100).build().unwrap();
    assert!(engine.analyze(&position, endless).unwrap().best.mv.is_some());
}

#[test]
fn a_proof_reads_back_from_sgf_and_a_false_one_is_refused() {
    let mut engine = Engine::builder().build().unwrap();
    let proof = engine.prove(&FOUR_THREE.parse().unwrap(), Limits::default()).unwrap().unwrap();
    let sgf = proof.to_sgf().unwrap();
    assert_eq!(Proof::verify_sgf(&sgf).unwrap()[0].main_line(), proof.main_line());
    assert!(sgf.contains("[hf]"), "{sgf}");
    assert!(Proof::verify_sgf(&sgf.replacen("[hf]", "[aa]", 1)).is_err());
    assert!(engine.prove(&"h8 h9".parse().unwrap(), Limits::nodes(1000)).unwrap().is_none());
}

#[test]
fn an_engine_plays_the_move_that_its_book_marks() {
    let folder = tempfile::tempdir().unwrap();
    let mut book = Book::open_or_create(folder.path().join("a.book")).unwrap();
    let line = records::read("f5 f4".as_bytes()).next().unwrap().unwrap();
    book.add([&line]).unwrap();
    book.note(&line, Some("!"), None).unwrap();
    let position: Position = "f5".parse().unwrap();
    assert_eq!(book.games(&position).unwrap().count(), 1);
    let mut engine = Engine::builder().book(&book).build().unwrap();
    assert_eq!(engine.best_move(&position, Limits::depth(4)).unwrap(), "f4".parse().ok());
}
