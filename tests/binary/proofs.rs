use std::fs;

use serde_json::json;

use crate::child::run;

const DOUBLE_THREE: &str = "black: f8 g8 h9 h10; white: a1 a3 o1 o3; turn: black";
const STORED: &str = include_str!("../data/version-1.proof.sgf");

fn verdict(proof: &str) -> (Option<i32>, String) {
    let finished = run(&["solve", "--verify", "-"], proof);
    (finished.code, finished.stdout + &finished.stderr)
}

#[test]
fn each_win_of_a_batch_is_written_and_verifies_and_no_win_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wins.sgf");
    let solve = ["solve", "--game", "standard", "--size", "20", "--json", "--proof", path.to_str().unwrap()];
    let answers =
        run(&[&solve[..], &[DOUBLE_THREE, "h8", "black: s20 s19 s18; turn: black"]].concat(), "").objects();
    assert_eq!(answers.iter().map(|answer| &answer["result"]).collect::<Vec<_>>(), ["win", "none", "none"]);
    let written = fs::read_to_string(&path).unwrap();
    assert_eq!(run(&[&solve[..], &["h8"]].concat(), "").code, Some(0));
    assert_eq!(fs::read_to_string(&path).unwrap(), written);
    let checked = run(&["solve", "--json", "--verify", "-"], written.repeat(2));
    assert_eq!(checked.objects(), vec![json!({"valid": true, "winner": "black", "moves": ["h8"]}); 2]);
}

#[test]
fn a_proof_of_format_version_1_verifies_but_not_without_any_of_its_variations() {
    assert_eq!(verdict(STORED).0, Some(0));
    let leaves = STORED.lines().filter(|line| line.starts_with("(;") && line.contains(')'));
    assert!(leaves.clone().count() > 3);
    for line in leaves {
        let variation = &line[..=line.find(')').unwrap()];
        let (code, text) = verdict(&STORED.replacen(variation, "", 1));
        assert!(code == Some(1) && text.contains("has no answer"), "{variation}: {text}");
    }
}

#[test]
fn false_and_damaged_proofs_are_refused_with_their_place_and_cause() {
    let double_three = "(;RU[renju]AB[fh][gh][hg][hf]PL[B];B[hh];W[];B[ih])";
    for (proof, cause) in [
        (double_three, "at the start: h8 is not a legal move"),
        (&double_three.replace("renju", "freestyle"), "after h8: the defence e8 has no answer"),
        ("(;AB[fh][gh][hh]AW[aa][ab][ac][ad]PL[B];B[ih])", "after i8: the defender makes a five at a11"),
        ("(;AB[fh][gh]PL[B];B[hh];W[];B[aa];W[];B[ih])", "after h8 pass a15: the defence e8 has no answer"),
        // Each of these wins, but lists a line that does not.
        ("(;AB[fh][gh][hh]PL[B];B[ih](;W[])(;W[];B[aa]))", "after i8: the defence pass is listed twice"),
        ("(;AB[fh][gh][hh]PL[B];B[ih];W[];B[aa])", "after i8 pass: the attacker has a five to make"),
        ("(;AB[fh][gh][hh][ih]PL[B];B[jh];W[aa])", "at the start: the attacker has a five to make"),
        ("(;AB[fh][gh][hh]PL[B];B[ih];W[ih])", "after i8: i8 is not a legal move"),
        ("(;AB[fh][gh][hh]PL[W]WINNER[B];W[](;B[ih])(;B[aa]))", "after pass: the attacker has more than one"),
        ("(;START[2];B[hh](;W[aa])(;W[ab]))", "START: it must count moves before any variation"),
        ("(;AB[hh]PL[B])", "the attacker has no move"),
        ("(;AB[aa][ab][ac][ad][ae]PL[W];W[hh])", "the game is over"),
        ("(;PL[B]\n;W[hh])", "line 2, column 1: expected one move by black"),
        ("(;PL[B];B[zz])", "\"zz\" is not a point of the board"),
        ("(;AB[aa]AW[aa]PL[B])", "a15 has two stones"),
        ("(;AB[eh][fh][gh]AE[fh]PL[B];B[hh])", "f8 has two stones, or is both set and erased"),
        ("(;SZ[99]PL[B])", "sizes 5 to 22"),
        ("(;PROOF[2])", "needs a newer monoku"),
        ("(;PL[B];B[hh", "never closed"),
        ("", "holds no SGF tree"),
    ] {
        let (code, text) = verdict(proof);
        assert!(code == Some(1) && text.contains(cause), "{proof}: {text}");
    }
}

#[test]
fn a_move_that_is_illegal_in_one_position_fails_only_that_one() {
    let finished =
        run(&["solve", "--json", "--move", "h8", DOUBLE_THREE, "black: f8 g8 i8; turn: black"], "");
    let answers = finished.objects();
    assert!(finished.code == Some(1) && answers[0]["error"].as_str().unwrap().contains("h8"));
    assert_eq!((&answers[1]["result"], &answers[1]["plies_to_five"]), (&json!("win"), &json!(3)));
}

#[cfg(target_os = "linux")]
#[test]
fn shards_of_a_full_proof_join_and_a_torn_journal_loses_only_its_end() {
    let folder = crate::folder::Folder::new();
    let solve = |options: &str| {
        let finished = folder
            .run(&format!("monoku solve --mode full --json --threads 1 --state s {options} 'h8 h9 i9 a1'"));
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
        finished.objects().remove(0)
    };
    let first = solve("--shard 1/2");
    assert_eq!(first["result"], "unknown");
    folder.run("truncate -s -3 s/*");
    solve("--shard 2/2");
    assert_eq!(solve("--proof a.proof")["result"], "win");
    assert!(folder.run("monoku solve --verify a.proof").stdout.starts_with("valid  black wins"));

    let again = solve("--proof a.lib");
    assert_eq!((&again["result"], &again["nodes"]), (&"win".into(), &0.into()));
    assert_eq!(folder.run("monoku convert --until 4 --to moves a.lib").stdout, "h8 h9 i9 a1\n");
}

#[test]
fn the_attacker_need_not_be_the_side_to_move() {
    let position = "black: f8 g8 h8 h9 h10; white: a1 a15 o1 o15; turn: white";
    let result = |side| {
        let options =
            ["solve", "--json", "--mode", "full", "--nodes", "2000000", "--attacker", side, position];
        run(&options, "").objects().remove(0)["result"].clone()
    };
    assert_eq!([result("black"), result("white")], ["win", "none"]);
}

#[test]
fn a_version_2_proof_verifies_unless_it_is_cut_short() {
    let proof = include_bytes!("../data/version-2.proof");
    assert!(run(&["solve", "--verify", "-"], proof).stdout.starts_with("valid  black wins"));
    let cut = run(&["solve", "--verify", "-"], &proof[..proof.len() - 9]);
    assert!(cut.code == Some(1) && cut.stderr.contains("damaged"));
}

#[cfg(target_os = "linux")]
#[test]
fn each_form_of_a_proof_reads_back() {
    let folder = crate::folder::Folder::new();
    let lost = "--attacker black 'black: f8 g8 h8 h9 h10; white: a1 a15 o1 o15; turn: white'";
    for (question, winning_moves) in [
        ("--mode full 'h8 h9 i9 a1'", 1),
        (&format!("--mode full --game freestyle {lost}"), 0),
        ("--mode vcf --all 'black: e8 f8 g8; white: a1; turn: black'", 2),
        ("--defend 'h8 h9 i9 g7 g9 j10 i7'", 1),
    ] {
        let solve = format!("monoku solve --threads 1 {question} >/dev/null --proof");
        let verified = folder.run(&format!("{solve} p.sgf && monoku solve --json --verify p.sgf"));
        let moves = verified.objects()[0]["moves"].as_array().map(Vec::len);
        assert_eq!(moves, Some(winning_moves), "{question}: {}", verified.stdout);
        let viewed = folder.run(&format!("{solve} p.lib && monoku convert --to sgf p.lib"));
        assert!(viewed.code == Some(0) && viewed.stdout.contains("B[hh]"), "{question}: {}", viewed.stderr);
    }
    assert!(folder.run("monoku solve --verify p.lib").stderr.contains("only for viewing"));
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_written_is_refused_before_the_search() {
    let folder = crate::folder::Folder::new();
    folder.run("echo old > kept.sgf; chmod a-w kept.sgf");
    for (options, cause) in [
        ("--proof missing/a.sgf", "cannot write missing/a.sgf"),
        ("--proof kept.sgf", "cannot write kept.sgf"),
        ("--mode full --proof missing/a.proof", "cannot write missing/a.proof"),
        ("--mode full --state kept.sgf/state", "cannot write kept.sgf/state"),
        ("--mode full --size 20 --proof a.lib", "RenLib holds only 15x15"),
    ] {
        let finished = folder.run(&format!("monoku solve --nodes 1000 {options} 'h8 h9 j10 i9'"));
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(1), ""), "{options}");
        assert!(finished.stderr.contains(cause), "{options}: {}", finished.stderr);
    }
    assert_eq!(folder.names(), ["kept.sgf"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_branch_that_does_not_win_enters_no_book() {
    let folder = crate::folder::Folder::new();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/unchecked-branch.proof");
    let added = folder.run(&format!("monoku book add --book b '{path}'"));
    assert!(added.code == Some(1) && added.stderr.contains("it is no proof: after c3"), "{}", added.stderr);
    let position = "black: f8 g8 h8 h9 h10; white: a1 a15 o1 o15; turn: white; moves: c3 m3 d3 m5 e3 m13";
    let shown = folder.run(&format!("monoku book show --book b --json '{position}'"));
    assert_eq!(shown.objects()[0]["score"], json!(null));
}

#[test]
fn defend_says_so_when_no_defence_holds() {
    let finished = run(&["solve", "--threads", "1", "--defend", "h8 h9 i9 g7 g9 j10 i7"], "");
    assert!(finished.stdout.contains("\nno defence holds\n"), "{}", finished.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn moves_that_mirror_each_other_get_one_result_and_a_proof_each() {
    let folder = crate::folder::Folder::new();
    let solve = "monoku solve --json --threads 1 --nodes 30000 --game freestyle --all --proof p.sgf";
    let answer = folder.run(&format!("{solve} 'black: g8 i8 h9 h10; white: a1 o1; turn: black'")).objects();
    let moves = answer[0]["moves"].as_array().unwrap();
    let mirrored = |name: &str| format!("{}{}", char::from(b'a' + b'o' - name.as_bytes()[0]), &name[1..]);
    for line in moves {
        let image =
            moves.iter().find(|other| other["move"] == mirrored(line["move"].as_str().unwrap())).unwrap();
        assert_eq!((&image["result"], &image["plies_to_five"]), (&line["result"], &line["plies_to_five"]));
    }
    let wins = moves.iter().filter(|line| line["result"] == "win").count();
    let verified = folder.run("monoku solve --json --verify p.sgf").objects();
    assert!(wins > 2 && verified[0]["moves"].as_array().unwrap().len() == wins, "{verified:?}");
}
