use std::collections::HashSet;

use super::ranking::Scored;
use crate::base::{Evaluation, Move, Point};
use crate::engine::{BookMove, Engine, Level, OpeningBook, Probe, Settings, Skill};
use crate::game::Position;
use crate::renju::{Decision, Notation, Opening, OpeningRule};
use crate::search::{Certainty, Limits, StopSignal};

const RULES: [&str; 6] = ["rif", "yamaguchi", "soosorv-8", "tarannikov", "taraguchi-10", "swap2"];

fn engine() -> Engine {
    Engine::new(Settings::new(1, Some(1)), Default::default())
}

fn read(rule: &str, text: &str) -> Opening {
    let rule: OpeningRule = rule.parse().unwrap();
    Opening::new(rule, rule.usual_game(), 15).unwrap().parse(text, Notation::USUAL).unwrap()
}

fn advise(engine: &mut Engine, opening: &Opening, skill: Skill, nodes: u64) -> Option<Decision> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    engine.advise(opening, skill, limits, &StopSignal::default()).unwrap().map(|advice| advice.decision)
}

fn negotiate(rule: &str, skill: Skill, nodes: u64) -> String {
    let (mut engine, mut opening) = (engine(), read(rule, ""));
    while let Some(decision) = advise(&mut engine, &opening, skill, nodes) {
        opening = opening.after(&decision, Notation::USUAL).unwrap();
    }
    opening.text(Notation::USUAL)
}

#[test]
fn every_decision_is_legal_however_small_the_effort_and_the_seed_varies_them() {
    for (rule, at_random) in RULES.into_iter().flat_map(|rule| [(rule, false), (rule, true)]) {
        let openings = |nodes| {
            (0..6).map(move |seed| negotiate(rule, Skill { seed, at_random, level: Level::FULL }, nodes))
        };
        assert_eq!(openings(1).count(), 6);
        assert!(openings(3000).collect::<HashSet<_>>().len() > 3, "{rule}");
        assert_eq!(openings(3000).next(), openings(3000).next());
    }
}

#[test]
fn plainly_good_and_bad_openings_are_judged_so() {
    let decide = |rule, text| {
        let decision = advise(
            &mut engine(),
            &read(rule, text),
            Skill { seed: 1, at_random: false, level: Level::FULL },
            60_000,
        );
        decision.unwrap().text(Notation::USUAL)
    };
    assert_eq!(decide("swap2", "h8 a1 i8"), "swap");
    assert_eq!(decide("swap2", "a1 h8 o15"), "stay");
    assert_eq!(decide("swap2", "a1 h8 o15 add h9 a15"), "swap");
    assert_eq!(decide("rif", "h8 h9 i9"), "swap");
    assert_eq!(decide("rif", "h8 h9 i9 g7 offer i8 a1"), "keep a1");
    assert_eq!(decide("soosorv", "h8 h9 i9 a1 declare 1"), "stay");
    assert_eq!(decide("soosorv", "h8 h9 i9 a1"), "declare 8");
    assert!(decide("taraguchi-2", "h8 h9 i9 e11").starts_with("offer"));
}

/// Has two fifth moves, and nothing else.
struct TwoOffers;

impl OpeningBook for TwoOffers {
    fn probe(&self, position: &Position) -> Probe {
        let scored = |x, y, points| BookMove {
            mv: Move::Place(Point::new(x, y)),
            score: Some(Evaluation::Points(points)),
            depth: 20,
            proof: Certainty::Estimate,
            is_trusted: true,
            mark: None,
        };
        if position.empty_points() != 15 * 15 - 4 {
            return Probe::default();
        }
        let moves = vec![scored(0, 14, 900), scored(14, 0, -900)];
        Probe { moves, ceiling: Some(Evaluation::Points(-900)), ..Probe::default() }
    }
}

#[test]
fn offers_keep_the_books_scores_however_many_are_asked_for() {
    let position = read("rif", "h8 h9 j10 g7").position().clone();
    let mut engine = engine();
    engine.assets.book = Some(std::sync::Arc::new(TwoOffers));
    let limits = Limits::nodes(5000);
    let mut scores = |count| -> Vec<f64> {
        let offers = engine.best_offers(&position, count, limits, &StopSignal::default()).unwrap();
        offers.into_iter().map(Scored::points).collect()
    };
    assert_eq!(scores(2), [900.0, -900.0]);
    assert_eq!(scores(4), [900.0, -900.0, -900.0, -900.0]);
}
