use super::slices::OpenClaim;
use super::*;
use crate::base::{Move, Point};
use crate::renju::board::Board;
use crate::renju::model::Model;
use crate::renju::proof::{Flaw, Passes, Proof, Variation, Verifier, read_proofs, write_proofs};
use crate::renju::{Nnue, Position, Rule, parse_position, search};
use crate::search::{Control, Limits, Part, RootQuery, StopSignal, TestTables};

const PROVEN_VCF: Question = Question { wants_proof: true, ..Question::VCF };
const PROVEN_VCT: Question = Question { wants_proof: true, ..Question::VCT };

fn verify(proof: &Proof) -> Result<(), Flaw> {
    Verifier::unlimited(&StopSignal::default()).verify(proof)
}

fn verify_tree(position: &Position, tree: &[Variation]) -> Result<(), Flaw> {
    verify(&Proof::from_tree(position.clone(), position.turn(), tree)?)
}

struct Bench(TestTables);

impl Bench {
    fn new(threads: usize, table_bytes: usize) -> Bench {
        Bench(TestTables::new(threads, table_bytes).unwrap())
    }

    /// Every win that comes back has been verified, in each form of its proof.
    fn solve(&mut self, position: &Position, question: Question, limits: Limits) -> Solution {
        let control = Control::new(limits, StopSignal::default());
        let solution =
            self.0.run(&control, |shared| solve(shared, Nnue::built_in(), position, question, limits.depth));
        if question.wants_proof && solution.main.verdict.plies().is_some() {
            let proof = solution
                .proof
                .as_ref()
                .unwrap_or_else(|| panic!("no proof of {:?} {position}", position.rule()));
            let context = format!("{:?} {position}", position.rule());
            let tree = proof.to_tree(Passes::Always).unwrap();
            assert_eq!((verify(proof), verify_tree(&proof.position, &tree)), (Ok(()), Ok(())), "{context}");
            let compact = read_proofs(&write_proofs(std::slice::from_ref(proof))).unwrap();
            assert_eq!(compact.iter().try_for_each(verify), Ok(()), "{context}");
        }
        solution
    }
}

fn answer(rule: Rule, text: &str, question: Question) -> Solution {
    Bench::new(1, 1 << 20).solve(&parse_position(text, rule, 15).unwrap(), question, Limits::default())
}

fn first_moves(findings: &[Finding]) -> String {
    let mut names: Vec<String> = findings.iter().map(|finding| finding.pv[0].to_string()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn wins_by_fours_and_their_shortest_agree_with_an_exhaustive_model_under_every_rule() {
    let mut rng = fastrand::Rng::with_seed(14);
    for rule in Rule::ALL {
        let (mut bench, mut long_wins, mut failures) = (Bench::new(1, 0), 0, 0);
        for round in 0..400 {
            let position = Model::scatter(&mut rng, rule, 8, (0.2, 0.2));
            let (mut model, attacker, shortest) = (Model::of(&position), position.turn(), round % 2 == 0);
            let found = bench.solve(&position, Question { shortest, ..PROVEN_VCF }, Limits::default()).main;
            let context = format!("{rule:?} {position}: {found:?}");
            assert_eq!(found.verdict != Verdict::None, model.has_vcf(attacker, u32::MAX), "{context}");
            let Verdict::Win(plies) = found.verdict else {
                failures += 1;
                continue;
            };
            assert!(model.is_vcf_line(&found.pv, attacker) && plies as usize >= found.pv.len(), "{context}");
            assert!(!shortest || plies == 1 || !model.has_vcf(attacker, plies / 2 - 1), "{context}");
            long_wins += usize::from(found.pv.len() > 1);
        }
        assert!(long_wins > 15 && failures > 15, "{rule:?}: {long_wins} long wins, {failures} failures");
    }
}

/// Small crowded boards, where counter-fours and fouls are everywhere.
#[test]
fn wins_by_threats_verify_under_every_rule_on_any_threads_and_table() {
    let mut rng = fastrand::Rng::with_seed(31);
    for (index, rule) in Rule::ALL.into_iter().chain([Rule::Renju; 3]).enumerate() {
        let (mut bench, mut wins) = (Bench::new(1 + index % 3, (index % 2) << 20), 0);
        for _ in 0..250 {
            let shares = (0.08 + rng.f32() / 6.0, 0.08 + rng.f32() / 12.0);
            let position = Model::scatter(&mut rng, rule, 9, shares);
            if bench.solve(&position, Question::VCF, Limits::default()).main.verdict == Verdict::None {
                wins +=
                    usize::from(bench.solve(&position, PROVEN_VCT, Limits::nodes(100_000)).proof.is_some());
            }
        }
        assert!(wins > 10, "{rule:?}: {wins} wins");
    }
}

/// Whether the mover wins within `plies` if every legal move of both sides is tried.
fn wins_by_any_threats(position: &Position, plies: u32) -> bool {
    let attacker = position.turn();
    let placements = |position: &Position| -> Vec<Position> {
        Point::all(position.size()).filter_map(|point| position.after(Move::Place(point)).ok()).collect()
    };
    Model::of(position).has_vcf(attacker, (plies - 1) / 2)
        || (plies >= 5
            && placements(position).iter().any(|next| {
                Model::of(next).has_vcf(attacker, (plies - 3) / 2)
                    && placements(next)
                        .iter()
                        .all(|reply| reply.outcome().is_none() && wins_by_any_threats(reply, plies - 2))
            }))
}

#[test]
fn the_shortest_win_by_threats_is_that_of_a_full_width_search() {
    let mut rng = fastrand::Rng::with_seed(32);
    let mut by_threats = 0;
    for round in 0..400 {
        let position = Model::scatter(&mut rng, Rule::ALL[round % 5], 7, (0.14, 0.14));
        let limits = Limits::depth(7);
        let found =
            Bench::new(1, 1 << 20).solve(&position, Question { shortest: true, ..PROVEN_VCT }, limits).main;
        let expected = [1, 3, 5, 7].into_iter().find(|&plies| wins_by_any_threats(&position, plies));
        assert_eq!(found.verdict.plies(), expected, "{:?} {position}", position.rule());
        by_threats += usize::from(expected.is_some() && !Model::of(&position).has_vcf(position.turn(), 3));
    }
    assert!(by_threats > 3, "{by_threats}");
}

/// Whether the mover wins with so many turns `left`, if every legal move of both sides is tried.
fn wins_in_turns(position: &Position, left: u32, is_in_run: bool) -> bool {
    let (attacker, mut model) = (position.turn(), Model::of(position));
    if !model.five_points(attacker).is_empty() {
        return true;
    }
    let is_forced = !model.five_points(!attacker).is_empty();
    if left == 0 && !is_in_run {
        return false;
    }
    if !is_forced && model.has_vcf(attacker, u32::MAX) {
        return true;
    }
    let placements = |position: &Position| -> Vec<Position> {
        position.legal_points().into_iter().map(|point| position.after(Move::Place(point)).unwrap()).collect()
    };
    placements(position).iter().any(|next| {
        let mut model = Model::of(next);
        let is_four = !model.five_points(attacker).is_empty();
        let goes_on = is_four && is_in_run;
        let (left, is_in_run) = match (is_forced || goes_on, left) {
            (true, _) => (left, goes_on),
            (false, 0) => return false,
            (false, _) => (left - 1, is_four),
        };
        if next.outcome().is_some() || !model.five_points(!attacker).is_empty() {
            return false;
        }
        let replies = match model.five_points(attacker)[..] {
            [] if left == 0 || !model.has_vcf(attacker, u32::MAX) => return false,
            [] => placements(next),
            [five] => Vec::from_iter(next.after(Move::Place(five)).ok()),
            _ => Vec::new(),
        };
        replies.iter().all(|reply| reply.outcome().is_none() && wins_in_turns(reply, left, is_in_run))
    })
}

#[test]
fn wins_within_turns_are_those_of_a_full_width_search() {
    let (mut rng, mut bench, mut wins) = (fastrand::Rng::with_seed(34), Bench::new(1, 1 << 20), [0; 3]);
    for round in 0..150 {
        let position = Model::scatter(&mut rng, Rule::ALL[round % 3], 7, (0.16, 0.16));
        for turns in 1..=3 {
            let question = Question { turns: Some(turns), ..PROVEN_VCT };
            let is_won = bench.solve(&position, question, Limits::default()).proof.is_some();
            assert_eq!(
                is_won,
                wins_in_turns(&position, turns, false),
                "{:?} {position} in {turns}",
                position.rule()
            );
            if is_won {
                wins[turns as usize - 1] += 1;
                break;
            }
        }
    }
    assert!(wins.iter().all(|&count| count > 0), "{wins:?}");
}

#[test]
fn slices_of_few_turns_find_wins_and_refute_nothing() {
    const SHALLOW_SLICE: u64 = 9;
    let (mut rng, mut tables) = (fastrand::Rng::with_seed(36), TestTables::new(1, 1 << 20).unwrap());
    let mut counts = [0; 2];
    for round in 0..60 {
        let position = Model::scatter(&mut rng, Rule::ALL[round % 3], 7, (0.16, 0.16));
        let open = OpenClaim::new(Claim::quick(position.turn()));
        let control = Control::new(Limits::default(), StopSignal::default());
        tables.run(&control, |shared| {
            let tables = ProverTables::new(shared.part(Part::ProofsAlone), shared.part(Part::DeadEnds), 1);
            let mut prover = Prover::new(Board::new(&position), Nnue::built_in(), &tables, &control);
            open.advance(&mut prover, Question::VCT.threat_fours, SHALLOW_SLICE).unwrap();
        });
        let ruling = open.result.get();
        assert!(
            ruling.is_none_or(|ruling| ruling.is_win() && wins_in_turns(&position, 3, false)),
            "{position}"
        );
        counts[usize::from(ruling.is_some())] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
}

#[test]
fn a_second_solution_is_found_at_any_turn_but_the_last() {
    let uniqueness = |text: &str, question: Question| {
        answer(Rule::Renju, text, Question { unique: true, ..question }).uniqueness.unwrap()
    };
    let four_three = "black: e8 f8 g8 h9 h10; white: d8; turn: black";
    assert_eq!(uniqueness(four_three, Question::VCF), Uniqueness::Unique);
    assert!(matches!(
        uniqueness(four_three, Question { turns: Some(3), ..Question::VCT }),
        Uniqueness::Second(_)
    ));
    let two_four_threes = "black: e8 f8 g8 h9 h10 i7 i6; white: d8; turn: black";
    let Uniqueness::Second(line) = uniqueness(two_four_threes, Question::VCF) else { panic!() };
    assert!(["h8", "i8"].contains(&line[0].to_string().as_str()));

    let (mut rng, mut bench, mut later) = (fastrand::Rng::with_seed(35), Bench::new(2, 1 << 20), 0);
    for _ in 0..1500 {
        let position = Model::scatter(&mut rng, Rule::Renju, 9, (0.2, 0.2));
        let found = bench.solve(&position, Question { unique: true, ..Question::VCF }, Limits::default());
        let Some(uniqueness) = found.uniqueness else { continue };
        let all = bench.solve(&position, Question { ask: Ask::AllMoves, ..Question::VCF }, Limits::default());
        let leaves_at_once = matches!(&uniqueness, Uniqueness::Second(line) if line[0] != found.main.pv[0]);
        assert_eq!(leaves_at_once, all.moves.len() > 1, "{position}");
        if let (Uniqueness::Second(line), false) = (uniqueness, leaves_at_once) {
            assert!(
                line != found.main.pv && Model::of(&position).is_vcf_line(&line, position.turn()),
                "{position}"
            );
            later += 1;
        }
    }
    assert!(later > 0);
}

/// Each tree that lacks one of the defender's variations.
fn without_one_defence(attack: &Variation) -> Vec<Variation> {
    let mut damaged = Vec::new();
    for (index, defence) in attack.next.iter().enumerate() {
        damaged.push(Variation {
            mv: attack.mv,
            next: [&attack.next[..index], &attack.next[index + 1..]].concat(),
        });
        for answer in defence.next.iter().flat_map(without_one_defence) {
            let mut copy = attack.clone();
            copy.next[index].next = vec![answer];
            damaged.push(copy);
        }
    }
    damaged
}

#[test]
fn no_defence_can_be_left_out_of_a_proof() {
    let mut rng = fastrand::Rng::with_seed(33);
    let mut tried = 0;
    for round in 0..100 {
        let position = Model::scatter(&mut rng, Rule::ALL[round % 5], 9, (0.1, 0.1));
        let Some(proof) = Bench::new(1, 1 << 20).solve(&position, PROVEN_VCT, Limits::nodes(5000)).proof
        else {
            continue;
        };
        for attack in without_one_defence(&proof.to_tree(Passes::Always).unwrap()[0]) {
            assert!(verify_tree(&position, &[attack]).is_err(), "{position}");
            tried += 1;
        }
    }
    assert!(tried > 200, "{tried}");
}

#[test]
fn white_wins_by_forcing_black_onto_a_foul() {
    let text = "black: d8 i7 i9 h7 j9; white: e8 f8 g8; turn: white";
    let found = answer(Rule::Renju, text, PROVEN_VCF).main;
    assert_eq!((found.verdict, found.pv[0].to_string()), (Verdict::Win(3), "h8".into()));
    assert_eq!(answer(Rule::Standard, text, PROVEN_VCF).main.verdict, Verdict::None);
}

#[test]
fn a_depth_limit_gives_unknown_and_never_none() {
    let position = parse_position("black: e8 f8 g8 h9 h10; white: d8; turn: black", Rule::Renju, 15).unwrap();
    for question in [PROVEN_VCF, PROVEN_VCT] {
        let within = |plies| {
            Bench::new(1, 0).solve(&position, question, Limits { depth: Some(plies), ..Limits::default() })
        };
        assert_eq!([4, 5].map(|plies| within(plies).main.verdict), [Verdict::Unknown, Verdict::Win(5)]);
    }
}

#[test]
fn a_given_move_is_proven_or_refuted_by_its_answer() {
    let text = "black: f8 g8 h9 h10; white: a1 a3 o1 o3; turn: black";
    let tried =
        |rule, point| answer(rule, text, Question { ask: Ask::Move(Move::Place(point)), ..PROVEN_VCT }).main;
    assert_eq!(tried(Rule::Freestyle, Point::new(7, 7)).verdict, Verdict::Win(5));
    assert_eq!(tried(Rule::Freestyle, Point::new(0, 14)).verdict, Verdict::None);
    let lone_three = Question { ask: Ask::Move(Move::Place(Point::new(7, 7))), ..PROVEN_VCT };
    let found = answer(Rule::Renju, "black: f8 g8; white: a1 a3; turn: black", lone_three).main;
    assert!(
        found.verdict == Verdict::None && ["e8", "i8"].contains(&found.pv[1].to_string().as_str()),
        "{found:?}"
    );
}

#[test]
fn black_defends_by_unmaking_a_foul_and_white_by_making_one() {
    let defend = Question { ask: Ask::Defences, ..PROVEN_VCF };
    let mut rng = fastrand::Rng::with_seed(34);
    let trap =
        parse_position("black: d8 i7 i9 h7 j9; white: e8 f8 g8; turn: black", Rule::Renju, 15).unwrap();
    // i10 turns a three through i8 into a four, so that Black may block there.
    assert!(first_moves(&Bench::new(1, 0).solve(&trap, defend, Limits::default()).moves).contains("i10"));
    for position in (0..60).map(|_| Model::scatter(&mut rng, Rule::Renju, 8, (0.25, 0.12))).chain([trap]) {
        let solution = Bench::new(2, 0).solve(&position, defend, Limits::default());
        let holds = |mv: &Move| {
            let next = position.after(*mv).unwrap();
            *mv != Move::Pass
                && (next.outcome().is_some() || !Model::of(&next).has_vcf(next.turn(), u32::MAX))
        };
        if solution.proof.is_some() {
            let found: Vec<Move> = solution.moves.iter().map(|finding| finding.pv[0]).collect();
            assert_eq!(
                found,
                position.legal_moves().into_iter().filter(holds).collect::<Vec<_>>(),
                "{position}"
            );
        }
    }
}

/// Checks `count` positions from quick games, and returns how many wins by fours and by threats they had.
fn check_self_play(count: usize) -> [usize; 2] {
    let mut rng = fastrand::Rng::with_seed(35);
    let (mut nnue, mut bench, mut wins) =
        (TestTables::new(1, 1 << 20).unwrap(), Bench::new(1, 16 << 20), [0; 2]);
    let (mut position, mut checked) = (Position::new(Rule::Renju, 15), 0);
    while checked < count {
        let stones = position.stones().count();
        let mv = if stones < 5 {
            Move::Place(Point::new(rng.u8(4..11), rng.u8(4..11)))
        } else {
            let limits = Limits::depth(2);
            let report = nnue.run(&Control::new(limits, StopSignal::default()), |shared| {
                search(shared, Nnue::built_in(), &position, &RootQuery::game_move(limits), &mut |_| {})
            });
            let by_fours =
                bench.solve(&position, PROVEN_VCF, Limits::default()).main.verdict != Verdict::None;
            assert_eq!(by_fours, Model::of(&position).has_vcf(position.turn(), u32::MAX), "{position}");
            wins[0] += usize::from(by_fours);
            wins[1] += usize::from(
                !by_fours && bench.solve(&position, PROVEN_VCT, Limits::nodes(200_000)).proof.is_some(),
            );
            checked += 1;
            report.best_move().unwrap()
        };
        position = position.after(mv).unwrap_or(position);
        if position.outcome().is_some() || stones > 70 {
            position = Position::new(Rule::Renju, 15);
        }
    }
    wins
}

#[test]
fn self_play_positions_agree_with_the_model() {
    let wins = check_self_play(100);
    assert!(wins.iter().all(|&count| count > 0), "{wins:?}");
}

#[test]
#[ignore = "takes minutes"]
fn five_thousand_self_play_positions_agree_with_the_model() {
    let [by_fours, by_threats] = check_self_play(5000);
    println!("{by_fours} wins by fours and {by_threats} by threats, all verified");
    assert!(by_fours > 100 && by_threats > 100);
}
