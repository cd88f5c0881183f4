//! The program against answers that other programs agree on. `tests/data/README.md` has the layouts.

use serde_json::Value;

use crate::child::run;

fn answers(args: &[&str], positions: impl Iterator<Item = String>) -> Vec<Value> {
    let positions: Vec<String> = positions.collect();
    let finished = run(&[args, &["--json", "--file", "-"]].concat(), positions.join("\n"));
    assert_eq!((finished.code, finished.objects().len()), (Some(0), positions.len()), "{}", finished.stdout);
    finished.objects()
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().map(|line| line.split('\t').collect()).collect()
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[test]
fn every_endgame_move_has_its_exact_score() {
    let file = include_str!("../data/endgames.obf");
    for (line, answer) in
        file.lines().zip(answers(&["solve", "--all", "--threads", "2"], file.lines().map(Into::into)))
    {
        let known = line.split(';').skip(1).map(str::trim).filter(|field| !field.is_empty());
        let moves = answer["moves"].as_array().unwrap();
        let field = |solved: &Value| {
            assert_eq!(solved["proof"], "exact");
            let prefix =
                solved["move"].as_str().map_or(String::new(), |mv| format!("{}:", mv[..2].to_uppercase()));
            format!("{prefix}{:+}", solved["score"].as_i64().unwrap())
        };
        let found = if moves.is_empty() { vec![field(&answer)] } else { sorted(moves.iter().map(field)) };
        assert_eq!(found, sorted(known.map(Into::into)), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn problems_that_are_solved_side_by_side_are_answered_in_order() {
    let problems = include_str!("../data/endgames.obf");
    let folder = crate::folder::Folder::new();
    let first = problems.lines().next().unwrap();
    let others = "no position\nblack: e8 f8 g8 h8; turn: black";
    folder.write("mixed.txt", &format!("{problems}{first}\n{others}\n{first}\n{others}\n{problems}"));
    let solve = |threads: u32| {
        let finished = folder.run(&format!("monoku solve --json --threads {threads} --file mixed.txt"));
        let facts = |answer: Value| ["position", "score", "result", "line"].map(|key| answer[key].clone());
        (finished.code, finished.objects().into_iter().map(facts).collect::<Vec<_>>())
    };
    let one_by_one = solve(1);
    assert_eq!((one_by_one.0, one_by_one.1.len()), (Some(1), 2 * problems.lines().count() + 6));
    assert_eq!(solve(3), one_by_one);
}

#[test]
fn foul_points() {
    let rows = rows(include_str!("../data/fouls.tsv"));
    let positions = rows.iter().map(|row| format!("black: {}; white: {}; turn: black", row[0], row[1]));
    for (row, answer) in rows.iter().zip(answers(&["forbid"], positions)) {
        let found =
            answer["fouls"].as_array().unwrap().iter().map(|foul| foul["move"].as_str().unwrap().into());
        assert_eq!(sorted(found), sorted(row[2].split_whitespace().map(Into::into)), "{row:?}");
    }
}

#[test]
fn wins_by_continuous_fours_are_proven_and_played() {
    let rows = rows(include_str!("../data/vcf.tsv"));
    let positions =
        || rows.iter().map(|row| format!("black: {}; white: {}; turn: {}", row[0], row[1], row[2]));
    let solved = answers(&["solve", "--mode", "vcf"], positions());
    let played = answers(&["analyze", "--depth", "1"], positions());
    for (row, all) in rows.iter().zip(answers(&["solve", "--mode", "vcf", "--all"], positions())) {
        let found = all["moves"].as_array().unwrap().iter().map(|win| win["move"].as_str().unwrap().into());
        assert_eq!(sorted(found), sorted(row[4].split_whitespace().map(Into::into)), "{row:?}");
    }
    for ((row, solved), played) in rows.iter().zip(solved).zip(played) {
        let wins = |answer: &Value| row[4].split_whitespace().any(|first| answer["move"] == first);
        assert_eq!(solved["result"], row[3], "{row:?}");
        assert!(row[3] == "none" || (wins(&solved) && played["proof"] == "outcome"), "{row:?}");
    }
}

#[test]
fn perft_counts() {
    for (args, count) in [
        ("--game othello --depth 11", "212258800"),
        ("--game othello --depth 9 --plain --portable", "3005288"),
        ("--game othello --depth 0", "1"),
        ("--game freestyle --size 5 --depth 3", "13800"),
        // 25 points and then 24 or a pass, or a pass and then 25 points or another.
        ("--game renju --size 5 --depth 2", "651"),
    ] {
        let args: Vec<&str> = ["perft"].into_iter().chain(args.split(' ')).collect();
        assert_eq!(run(&args, "").stdout.trim_end(), count, "{args:?}");
    }
}

#[test]
fn the_other_othello_boards_have_their_published_counts_and_4x4_its_solution() {
    for (size, depth, count) in [("4", "18", "60060"), ("6", "10", "14976792"), ("10", "9", "3045812")] {
        assert_eq!(
            run(&["perft", "--game", "othello", "--size", size, "--depth", depth], "").stdout.trim(),
            count
        );
    }
    let solved = run(&["solve", "--json", "--game", "othello", "--size", "4"], "").objects().remove(0);
    assert!(solved["score"] == -10 && solved["proof"] == "exact", "{solved}");
}

#[test]
fn nothing_flips_across_a_block_and_it_does_not_count() {
    let solve =
        |cells: &str| run(&["solve", "--json", &format!("{cells}------------ X")], "").objects().remove(0);
    assert!(solve("XOO-")["score"] == 16 && solve("XO-#")["score"] == 15);
    assert!(solve("X#O-")["move"].is_null() && solve("XO#-")["move"].is_null());
}
