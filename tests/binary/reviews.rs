//! A review can be believed: its scores agree, and each loss goes to the player who caused it.

use serde_json::{Value, json};

use crate::child::run;

const CLUB_GAMES: &str = include_str!("../data/club-games.pgn");
const ENDGAME: &str = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";

fn reviews(args: &[&str], games: &str) -> Vec<Value> {
    run(&[&["review", "--json", "--threads=1"], args].concat(), games).objects()
}

fn review(args: &[&str], game: &str) -> Value {
    reviews(args, game).remove(0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The mistakes among a review's moves and decisions, each as its player and its first word.
fn mistakes(review: &Value) -> Vec<String> {
    let steps = list(&review["moves"]).iter().chain(list(&review["decisions"]));
    let describe = |step: &Value| {
        let text = step["move"].as_str().or(step["decision"].as_str()).unwrap();
        format!("{} {}", step["player"].as_str().unwrap_or("?"), text.split(' ').next().unwrap())
    };
    steps.filter(|step| step["mistake"] == true).map(describe).collect()
}

#[test]
fn a_position_has_one_score_in_both_of_its_rows() {
    let mut all = reviews(&["--depth=4", "--exact=8"], CLUB_GAMES);
    all.extend(reviews(&["--depth=4", "--book=built-in"], "f5d6c3d3c4f4f6f3e6e7d7g6g5b4c2"));
    all.extend(reviews(&["--nodes=3000"], "h8 h9 j10 j11 g11 k11 g9 f10 i11 i10 g8 g10"));
    for review in &all {
        for pair in list(&review["moves"]).windows(2) {
            assert_eq!(
                (&pair[0]["score"], &pair[0]["proof"]),
                (&pair[1]["best_score"], &pair[1]["best_proof"])
            );
        }
    }
}

#[test]
fn every_lost_game_turns_on_a_move_of_its_loser() {
    for review in reviews(&["--depth=4", "--exact=8"], CLUB_GAMES).iter().filter(|game| game["result"] != "0")
    {
        let turn =
            list(&review["moves"]).iter().find(|step| step["number"] == review["turning_point"]).unwrap();
        let loser = if review["result"].as_str().unwrap().starts_with('B') { "white" } else { "black" };
        assert!(turn["color"] == loser && number(&turn["loss"]) > 0.0, "{turn}");
    }
    // White never has more than a small chance in Renju with a free opening.
    assert_eq!(review(&["--nodes=3000"], "h8 a1 i8 a3 g8 a5 f8 a7 e8")["turning_point"], 2);
}

#[test]
fn a_win_that_is_thrown_away_to_a_draw_is_the_turning_point() {
    let drawn = review(&[], "XOOOOOOOXOOOOO--XOOXXOO-XOOOOOOOXOXOOXXXXXOXOOXXXXXXXXXXOOOOOOOO X h2 g2 h3");
    assert_eq!((&drawn["result"], &drawn["turning_point"]), (&json!("0"), &json!(1)));
    assert_eq!(drawn["moves"][0]["remarks"], json!(["turning point", "missed win"]));
}

#[test]
fn a_proven_loss_is_a_mistake_though_the_position_is_not_solved() {
    // The position has nine empty squares, and only those after it are solved.
    let reviewed = &review(&["--depth=1", "--exact=8"], &format!("{ENDGAME} b2"))["moves"][0];
    assert_eq!((&reviewed["score"], &reviewed["proof"]), (&json!(-6), &json!("exact")));
    assert!(reviewed["mistake"] == true && number(&reviewed["loss"]) <= 8.0, "{reviewed}");
}

#[test]
fn a_book_s_deeper_scores_replace_those_of_the_search() {
    let reviewed = review(&["--depth=2", "--book=built-in"], "f5f4e3");
    let known = run(&["book", "show", "--json", "f5"], "").objects().remove(0);
    let in_book = list(&known["moves"]).iter().find(|known| known["move"] == "f4").unwrap();
    let second = &reviewed["moves"][1];
    assert_eq!(number(&second["score"]), -number(&in_book["score"]));
    assert_eq!((&second["best"], number(&second["best_score"])), (&known["move"], -number(&known["score"])));
}

#[test]
fn black_answers_for_the_offers_and_white_for_the_choice() {
    let judged =
        |decisions: &str| review(&["--nodes=4000", "--skip=4"], &format!("rif h8 h9 j10 g7 {decisions}"));
    let punished = judged("offer i9 a1 keep a1");
    assert_eq!(mistakes(&punished), ["black offer"]);
    assert_eq!((&punished["moves"][0]["loss"], &punished["total_loss"]["white"]), (&json!(0), &json!(0)));
    assert_eq!(mistakes(&judged("offer i9 a1 keep i9")), ["black offer", "white keep"]);
}

#[test]
fn a_swap_and_the_stones_before_it_are_charged_to_their_players() {
    // The opener wastes Black's second stone, so the other player ought to stay White.
    let judged =
        |choice: &str| review(&["--nodes=20000", "--skip=2"], &format!("swap2 h8 h9 a1 {choice} i9"));
    let (stayed, swapped) = (judged("stay"), judged("swap"));
    assert_eq!(mistakes(&stayed), ["black a1"]);
    assert_eq!(mistakes(&swapped), ["white a1", "black swap"]);
    assert_eq!(swapped["decisions"][0]["remarks"], json!(["turning point"]));
}

#[test]
fn what_a_record_leaves_out_of_an_opening_is_charged_to_nobody() {
    let bare = review(&["--nodes=2000", "--opening-rule=rif"], "h8 h9 j10 g7 a1");
    assert_eq!((&bare["opening_rule"], &bare["decisions"]), (&json!("rif"), &json!([])));
    assert_eq!((&bare["moves"][3]["player"], &bare["moves"][4]["loss"]), (&Value::Null, &json!(0)));
    assert_eq!(bare["total_loss"], json!({"black": 0, "white": 0}));
}

#[test]
fn a_losing_move_names_the_threat_and_only_the_defences_that_leave_a_game() {
    let judged = |game: &str, skip: &str| review(&["--nodes=5000", "--skip", skip], game)["moves"][0].clone();
    let four = judged("e8 d8 f8 h9 g8 i9 h8 a1", "7");
    assert_eq!(
        (&four["threat"], &four["refutation"]),
        (&json!({"kind": "five", "pv": ["i8"]}), &json!(["i8"]))
    );
    assert_eq!(four["defences"], json!(["i8"]));

    let game = "h8 h9 i9 g7 i8";
    let ignored = judged(&format!("{game} a1"), "5");
    assert_eq!(ignored["threat"]["kind"], "vct");
    let defences = list(&ignored["defences"]);
    let escapes =
        run(&["solve", "--threads=1", "--defend", "--nodes=100000", "--json", game], "").objects().remove(0);
    assert!(!defences.is_empty() && defences.len() < list(&escapes["moves"]).len(), "{ignored}");
    for defence in defences {
        let after = format!("{game} {}", defence.as_str().unwrap());
        let blacks =
            run(&["analyze", "--threads=1", "--nodes=10000", "--json", &after], "").objects().remove(0);
        assert!(number(&blacks["winrate"]) < 0.85, "{after}: {blacks}");
    }
}

#[test]
fn a_summary_adds_up_the_reviews_by_player_and_phase() {
    let options = ["--depth=2", "--exact=8"];
    let (games, rows) =
        (reviews(&options, CLUB_GAMES), reviews(&[&options[..], &["--summary"]].concat(), CLUB_GAMES));
    assert_eq!(rows.iter().map(|row| number(&row["games"])).sum::<f64>(), 2.0 * games.len() as f64);
    for row in &rows {
        for (phase, numbers) in [("opening", 1..=20), ("midgame", 21..=40), ("endgame", 41..=60)] {
            let mut moves = Vec::new();
            for game in &games {
                let is_counted = |step: &&Value| {
                    game[step["color"].as_str().unwrap()] == row["player"]
                        && numbers.contains(&step["number"].as_u64().unwrap())
                };
                moves.extend(list(&game["moves"]).iter().filter(is_counted));
            }
            let loss: f64 = moves.iter().map(|step| number(&step["loss"])).sum();
            assert!((number(&row[phase]["loss"]) - loss).abs() < 0.005, "{row}");
            assert_eq!(row[phase]["moves"], moves.len());
            assert_eq!(row[phase]["mistakes"], moves.iter().filter(|step| step["mistake"] == true).count());
        }
    }
}

#[test]
fn a_name_stays_text_in_a_summary_s_csv() {
    let csv =
        run(&["review", "--summary", "--to=csv", "--depth=1"], "(;GM[2]PB[=1+1]PW[Li, Bo];B[fe])").stdout;
    let rows: Vec<&str> = csv.lines().collect();
    assert!(rows[0].starts_with("player,scale,games,moves,loss,mistakes,"), "{csv}");
    assert!(
        rows[1].starts_with("'=1+1,discs,1,1,0,0,") && rows[2].starts_with("\"Li, Bo\",discs,1,0,"),
        "{csv}"
    );
}
