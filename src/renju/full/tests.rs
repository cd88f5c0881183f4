use std::collections::HashMap;
use std::sync::Arc;

use super::advice::best_advice;
use super::graph::Graph;
use super::job::{Attacks, Cost, Discovery, Key, Replies, Request};
use super::*;
use crate::base::{Color, Evaluation, Move, Outcome, Point, Shard};
use crate::renju::proof::{
    Answers, Checker, Flaw, Passes, Proof, Root, Strategy, Verifier, read_proofs, write_proofs,
};
use crate::renju::threat::Interner;
use crate::renju::{Nnue, Position, Rule, Solution, Verdict, parse_position};
use crate::search::{Control, Limits, StopSignal, TestTables};

const RULES: [Rule; 3] = [Rule::Renju, Rule::Standard, Rule::Freestyle];
const ENOUGH_NODES: u64 = 200_000_000;

fn solve(position: &Position, attacker: Color, threads: usize, nodes: u64) -> Solution {
    solve_keeping(100_000, position, attacker, threads, nodes)
}

fn solve_keeping(
    max_positions: usize,
    position: &Position,
    attacker: Color,
    threads: usize,
    nodes: u64,
) -> Solution {
    let stop = &StopSignal::default();
    let (adviser, progress) = (&|_: &Position| None, &|_: ProofProgress| {});
    let search = FullSearch {
        position,
        attacker,
        shard: Shard::WHOLE,
        max_positions,
        journals: None,
        adviser,
        progress,
        stop,
    };
    let control = Control::new(Limits { nodes: Some(nodes), ..Limits::default() }, stop.clone());
    let mut tables = TestTables::new(threads, 4 << 20).unwrap();
    tables.run(&control, |shared| solve_fully(shared, Nnue::built_in(), search)).unwrap()
}

fn verify(proof: &Proof) -> Result<(), Flaw> {
    Verifier::unlimited(&StopSignal::default()).verify(proof)
}

fn verify_as_tree(proof: &Proof) -> Result<(), Flaw> {
    let tree = proof.to_tree(Passes::Always).unwrap();
    verify(&Proof::from_tree(proof.position.clone(), proof.attacker(), &tree)?)
}

fn strategy_of(proof: &Proof) -> &Strategy {
    let Root::Attacks(strategies) = &proof.root else { panic!("the defender is to move") };
    &strategies[0]
}

/// By trying every move.
fn wins(position: &Position, attacker: Color, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome == Outcome::Win(attacker);
    }
    if let Some(&known) = known.get(position) {
        return known;
    }
    let mut next =
        position.legal_moves().into_iter().map(|mv| wins(&position.after(mv).unwrap(), attacker, known));
    let result = if position.turn() == attacker { next.any(|won| won) } else { next.all(|won| won) };
    known.insert(position.clone(), result);
    result
}

/// Whether a strategy wins against every legal move, with no short cut.
fn holds(position: &Position, attacker: Color, strategy: &Strategy) -> bool {
    let is_won = |position: &Position| position.outcome() == Some(Outcome::Win(attacker));
    if position.outcome().is_some() {
        return is_won(position);
    }
    if position.legal_moves().into_iter().any(|mv| is_won(&position.after(mv).unwrap())) {
        return true;
    }
    let Strategy::Attack(point, answers) = strategy else { return false };
    let Some(next) = position.after(Move::Place(*point)).ok().filter(|next| next.outcome().is_none()) else {
        return false;
    };
    next.legal_moves().into_iter().all(|mv| {
        holds(
            &next.after(mv).unwrap(),
            attacker,
            mv.point().and_then(|point| answers.to(point)).unwrap_or(&answers.otherwise),
        )
    })
}

/// A small board with few empty points, most of its stones of one colour, and no four.
fn crowded(rng: &mut fastrand::Rng, empty: usize) -> Position {
    let (rule, size, strong) = (rng.choice(RULES).unwrap(), rng.u8(6..8), rng.choice(Color::BOTH).unwrap());
    let mut points: Vec<Point> = Point::all(size).collect();
    rng.shuffle(&mut points);
    let mut stones = Vec::new();
    for &point in &points[empty..] {
        stones.push((point, strong));
        let position = Position::from_stones(rule, size, stones.clone(), strong);
        let has_four = !crate::renju::model::Model::of(&position).five_points(strong).is_empty();
        if has_four || position.outcome().is_some() || rng.u8(..8) == 0 {
            stones.last_mut().unwrap().1 = !strong;
        }
    }
    Position::from_stones(rule, size, stones, rng.choice(Color::BOTH).unwrap())
}

#[test]
fn verdicts_on_small_boards_are_those_of_trying_every_move() {
    let (mut rng, mut counts) = (fastrand::Rng::with_seed(1), [0; 2]);
    for round in 0..150 {
        let position = crowded(&mut rng, 3 + round % 5);
        for attacker in Color::BOTH.into_iter().filter(|_| position.outcome().is_none()) {
            let is_won = wins(&position, attacker, &mut HashMap::new());
            let max_positions = if round % 3 == 0 && round % 5 < 3 { 20 } else { 100_000 };
            let solution = solve_keeping(max_positions, &position, attacker, 1 + round % 2, ENOUGH_NODES);
            let verdict = solution.main.verdict;
            assert_eq!(solution.proof.iter().try_for_each(verify_as_tree), Ok(()), "{position}");
            assert!(
                verdict != Verdict::Unknown && verdict.plies().is_some() == is_won,
                "{:?} {position} {attacker}",
                position.rule()
            );
            counts[usize::from(is_won)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

/// With one reply dropped or one move changed, somewhere along a random line.
fn damaged(strategy: &Strategy, size: u8, rng: &mut fastrand::Rng) -> Strategy {
    let Strategy::Attack(point, answers) = strategy else { return Strategy::Five };
    let (mut point, mut listed, mut otherwise) = (*point, answers.listed.to_vec(), answers.otherwise.clone());
    match (rng.u8(..5), rng.usize(..=listed.len())) {
        (0, _) => point = Point::new(rng.u8(..size), rng.u8(..size)),
        (1, index) if index < listed.len() => drop(listed.remove(index)),
        (_, index) if index < listed.len() => listed[index].1 = damaged(&listed[index].1, size, rng),
        _ => otherwise = damaged(&otherwise, size, rng),
    }
    Strategy::Attack(point, Arc::new(Answers::new(listed, otherwise)))
}

#[test]
fn the_checker_accepts_no_damaged_proof_that_a_move_refutes() {
    let (mut rng, mut counts) = (fastrand::Rng::with_seed(2), [0; 2]);
    while counts[0] < 400 {
        let position = crowded(&mut rng, 16);
        let attacker = position.turn();
        let found = solve(&position, attacker, 1, 20_000);
        let Some(sound) = found.proof.filter(|proof| proof.plies() > 3) else { continue };
        for _ in 0..30 {
            let mut proof = sound.clone();
            // One more stone of either colour may make or unmake a foul, or a four.
            let extra = rng.choice(position.legal_moves()).unwrap().point().filter(|_| rng.bool());
            let stones =
                position.stones().chain(extra.map(|point| (point, rng.choice(Color::BOTH).unwrap())));
            proof.position =
                Position::from_stones(position.rule(), position.size(), stones.collect(), attacker);
            if extra.is_none() {
                proof.root = Root::Attacks(vec![damaged(strategy_of(&sound), position.size(), &mut rng)]);
            }
            let is_accepted = verify(&proof).is_ok();
            assert!(!is_accepted || wins_by(&proof), "{:?} {}", position.rule(), proof.position);
            counts[usize::from(is_accepted)] += 1;
        }
    }
    assert!(counts[1] > 50, "{counts:?}");
}

/// The checker may find a win sooner than the strategy does, so the strategy is not the only witness.
fn wins_by(proof: &Proof) -> bool {
    holds(&proof.position, proof.attacker(), strategy_of(proof))
        || wins(&proof.position, proof.attacker(), &mut HashMap::new())
}

#[test]
fn a_strategy_that_fails_is_not_saved_by_one_that_won_the_same_position() {
    let position =
        parse_position("black: f8 g8 h9 h10; white: a1 a3 o1 o3; turn: black", Rule::Freestyle, 15).unwrap();
    let sound = strategy_of(&solve(&position, Color::Black, 1, ENOUGH_NODES).proof.unwrap()).clone();
    let Strategy::Attack(point, _) = sound else { panic!() };
    let hollow = Strategy::Attack(point, Arc::new(Answers::new(Vec::new(), Strategy::Five)));
    let verifier = Verifier::unlimited(&StopSignal::default());
    let mut checker = Checker::new(&position, Color::Black, &verifier);
    assert_eq!([&sound, &hollow].map(|strategy| checker.attack(strategy).is_ok()), [true, false]);
}

#[test]
fn a_win_that_needs_a_quiet_move_is_proven_and_its_file_reads_back() {
    let position = parse_position("h8 h9 i9 a1", Rule::Renju, 15).unwrap();
    let proof = solve(&position, Color::Black, 2, ENOUGH_NODES).proof.unwrap();
    assert!(strategy_of(&proof).has_quiet_move());
    assert_eq!(verify_as_tree(&proof), Ok(()));
    let bytes = write_proofs(std::slice::from_ref(&proof));
    let [again] = &read_proofs(&bytes[..]).unwrap()[..] else { panic!() };
    assert!(again.position == position && write_proofs(std::slice::from_ref(again)) == bytes);
    assert!(read_proofs(&bytes[..bytes.len() - 1]).is_err());

    let end =
        proof.longest_line().into_iter().fold(position.clone(), |position, mv| position.after(mv).unwrap());
    assert!(
        end.outcome().is_some() || !crate::renju::model::Model::of(&end).five_points(Color::Black).is_empty()
    );
    let for_white = Proof::new(position, Color::White, strategy_of(&proof).clone());
    assert!(verify(&for_white).is_err());
}

#[test]
fn a_search_that_forgets_all_the_time_still_ends_with_a_proof() {
    let position = parse_position("h8 h9 i9 a1", Rule::Renju, 15).unwrap();
    assert!(solve_keeping(30, &position, Color::Black, 2, ENOUGH_NODES).proof.is_some());
}

#[test]
fn a_proven_move_is_suggested_for_the_same_stones_a_little_way_off() {
    let parse = |text| parse_position(text, Rule::Renju, 15).unwrap();
    let (known, i7) = (parse("h8 h9 i8 g8"), Point::new(8, 6));
    let advise = |text, is_proven_win| {
        let advice = Advice { point: i7, score: Evaluation::WinIn(31), is_proven_win };
        let found = best_advice(&|position| (*position == known).then_some(advice), &parse(text))?;
        Some((found.point.to_string(), found.is_proven_win))
    };
    assert_eq!(advise("h8 h9 i8 g8", true), Some(("i7".into(), true)));
    assert_eq!(advise("i6 i7 j6 h6", true), Some(("j5".into(), false)));
    assert_eq!(advise("i6 i7 j6 h6", false), None);
    assert_eq!(advise("k8 k9 l8 j8", true), None);
    assert_eq!(advise("b1 b2 c1 a1", true), None);
}

#[test]
fn an_attack_that_holds_up_much_work_is_reconsidered_and_its_stale_estimates_are_dropped() {
    let (position, interner) = (parse_position("h8 h9", Rule::Renju, 15).unwrap(), Interner::default());
    let mut graph = Graph::new(&position, Color::Black, Shard::WHOLE, &interner);
    let attack = |point, cost: Cost, spent| {
        Discovery::Attacks(Attacks {
            moves: vec![(point, cost)],
            next_cost: 1e6,
            spent,
            templates: Vec::new(),
        })
    };
    let (first, reply, second) = (Point::new(8, 8), Move::Place(Point::new(6, 6)), Point::new(9, 9));
    let root = Key::of(&position, Color::Black);
    let defence = root.after(Move::Place(first), Color::Black);
    let later = defence.after(reply, Color::White);
    graph.record(later, attack(second, 1000.0, 10.0));
    graph.record(defence, Discovery::Replies(Replies { open: vec![(reply, 1.0)], ..Replies::default() }));
    graph.record(root, attack(first, 1000.0, 1.0));

    let job = graph.next_job(root, true).unwrap();
    assert!(job.key == root && matches!(job.request, Request::Reconsider { effort } if effort > 1.0));
    graph.record(root, attack(first, 900.0, 0.0));
    assert!(graph.cost(later).is_some());
    graph.record(root, attack(first, 2.0, 0.0));
    assert_eq!((graph.cost(defence), graph.cost(later)), (None, None));
    assert!(graph.cost(root) < Some(3.0));
}

#[test]
fn a_search_keeps_to_its_nodes() {
    let position = parse_position("h8 h9", Rule::Renju, 15).unwrap();
    for limit in [1000, 100_000] {
        let nodes = solve(&position, Color::Black, 1, limit).nodes;
        assert!((limit..limit + 2000).contains(&nodes), "{nodes}");
    }
}

#[test]
fn a_reply_stands_for_its_mirror_images_only_in_a_symmetric_position() {
    let parse = |white: &str| {
        parse_position(&format!("black: g7 i7 g9 i9; white: {white}; turn: white"), Rule::Freestyle, 15)
            .unwrap()
    };
    let proof = solve(&parse("h8"), Color::Black, 2, ENOUGH_NODES).proof.unwrap();
    let Root::Defence(answers) = &proof.root else { panic!("the defender is to move") };
    // An eighth of the board has 36 points, and two of them are taken.
    assert_eq!(answers.listed.len(), 34);
    assert_eq!(verify_as_tree(&proof), Ok(()));

    let without_the_last = Answers::new(answers.listed[..33].to_vec(), answers.listed[0].1.clone());
    assert!(verify(&Proof { root: Root::Defence(Arc::new(without_the_last)), ..proof.clone() }).is_err());
    let lopsided = Proof { position: parse("h8 b1"), ..proof.clone() };
    assert!(verify(&lopsided).is_err());
}
