//! Books, from a shell and in the protocols.

use std::time::Duration;

use serde_json::{Value, json};

use crate::child::run;
use crate::folder::Folder;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

pub fn stdout(folder: &Folder, script: &str) -> String {
    let finished = folder.run(&format!("set -e\n{script}"));
    assert_eq!(finished.code, Some(0), "{script}\n{}", finished.stderr);
    finished.stdout
}

pub fn show(folder: &Folder, book: &str, position: &str) -> Value {
    serde_json::from_str(&stdout(folder, &format!("monoku book show --json --book {book} '{position}'")))
        .unwrap()
}

#[test]
fn games_are_counted_once_found_by_any_move_order_and_filtered() {
    let folder = Folder::new();
    let game = |black: &str, date, result, moves| {
        format!("[Black \"{black}\"]\n[Date \"{date}\"]\n[Result \"{result}\"]\n{moves}\n\n")
    };
    let sly = "x'); DROP TABLE games; --";
    folder.write(
        "a.pgn",
        &[game("Émile", 2023, "1-0", "f5 d6 c3 d3 c4"), game(sly, 2024, "0-1", "e6 f4 d3 c4 c3 d6")].concat(),
    );
    stdout(
        &folder,
        "monoku book add --book b a.pgn; monoku convert a.pgn --out a.sgf; monoku book add --book b a.sgf a.pgn",
    );
    let tiger = show(&folder, "b", "Tiger");
    assert_eq!(["games", "black_wins", "draws", "white_wins"].map(|field| &tiger[field]), [2, 1, 0, 1]);
    assert_eq!((&tiger["moves"][0]["move"], &tiger["score"]), (&json!("f4"), &Value::Null));

    let games = |options: &str| stdout(&folder, &format!("monoku book games --book b {options} Tiger"));
    assert_eq!(games("--player éMI --to moves"), "f5 d6 c3 d3 c4\n");
    assert!(games("--year 2024-2030").starts_with(&format!("2024\t{sly}\t")));
    assert_eq!(folder.names(), ["a.pgn", "a.sgf", "b"]);
}

#[test]
fn a_grown_book_agrees_with_the_solver_and_its_shards_merge() {
    let folder = Folder::new();
    let grow = "monoku book grow --game othello --size 4 --depth 3 --threads 1";
    stdout(&folder, &format!("{grow} --book whole --positions 2000"));
    let start: Value =
        serde_json::from_str(&stdout(&folder, "monoku book show --json --book whole --size 4")).unwrap();
    assert_eq!((&start["score"], &start["proof"]), (&json!(-10), &json!("exact")));

    let grow = "monoku book grow --depth 4 --threads 1 --positions 40 f5d6";
    stdout(&folder, &format!("{grow} --book 1 --shard 1/2; {grow} --book 2 --shard 2/2"));
    let changes = |books: &str| stdout(&folder, &format!("monoku book add --json --book all {books}"));
    assert!(["1", "2"].iter().all(|book| !changes(book).contains("\"changes\":0")));
    assert_eq!(changes("1 2 all"), "{\"games\":0,\"changes\":0}\n");
    stdout(&folder, "monoku book check --book all");
    let merged = show(&folder, "all", "f5d6");
    assert_eq!(merged["score"], merged["moves"][0]["score"]);
}

#[test]
fn growing_to_a_number_of_plies_covers_every_line_and_goes_no_further() {
    let folder = Folder::new();
    stdout(&folder, "monoku book grow --book b --depth 2 --positions 1000 --plies 2 f5");
    let scored = |position: &str| show(&folder, "b", position)["moves"].as_array().unwrap().len();
    assert_eq!(["f5", "f5d6", "f5f6", "f5f4"].map(scored), [3, 5, 4, 5]);
    assert_eq!(scored("f5d6c3"), 0);
}

#[test]
fn a_book_can_be_read_while_it_grows_and_is_sound_after_a_kill() {
    let folder = Folder::new();
    stdout(&folder, "monoku book note --book b --comment kept 'h8 h9 j10'");
    let mut grower =
        folder.start("exec monoku book grow --book b --positions 100000 --nodes 300 --threads 1 'h8 h9 j10'");
    while show(&folder, "b", "h8 h9 j10")["moves"].as_array().unwrap().len() < 3 {
        assert!(grower.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    grower.kill().unwrap();
    grower.wait().unwrap();
    stdout(&folder, "monoku book check --book b");
    assert_eq!(show(&folder, "b", "h8 i8 j10")["comment"], "kept");
}

#[test]
fn notes_and_scores_survive_each_export() {
    let folder = Folder::new();
    stdout(&folder, "monoku book grow --book b --positions 3 --depth 3 'h8 h9 j10'");
    stdout(&folder, "monoku book note --book b --label A --comment '=my ] line' 'h8 h9 j10'");
    let original = show(&folder, "b", "h8 h9 j10");
    for format in ["lib", "sgf", "db", "book"] {
        stdout(
            &folder,
            &format!(
                "monoku book export --book b --out b.{format}; monoku book add --book {format} b.{format}"
            ),
        );
        let again = show(&folder, format, "h8 h9 j10");
        let facts = |answer: &Value| {
            json!([answer["label"], answer["comment"], answer["games"], answer["moves"][0]["score"]])
        };
        assert_eq!(facts(&again), facts(&original), "{format}");
    }
    assert!(stdout(&folder, "monoku book export --book b --to csv").contains(",A,'=my ] line\n"));
}

#[test]
fn a_foreign_newer_or_damaged_file_is_refused_and_left_as_it_is() {
    let folder = Folder::new();
    let patch = |at: usize| {
        format!(
            "cp {DATA}/version-1.book b; printf '\\11\\11' | dd of=b bs=1 seek={at} conv=notrunc 2>/dev/null"
        )
    };
    let cases = [
        ("echo text > b".to_string(), "not a monoku book"),
        (patch(68), "not a monoku book"),
        (patch(62), "needs a newer monoku"),
        (patch(4096), "damaged"),
    ];
    for (spoil, cause) in cases {
        stdout(&folder, &format!("{spoil}; cp b copy"));
        for command in ["add f5d6", "grow --depth 1 f5", "note --label a f5", "show f5", "check"] {
            let finished = folder.run(&format!("monoku book {command} --book b"));
            assert!(
                finished.code == Some(1) && finished.stderr.contains(cause),
                "{command}: {}",
                finished.stderr
            );
            stdout(&folder, "cmp b copy");
        }
    }
}

#[test]
fn a_version_1_book_opens_whole() {
    let folder = Folder::new();
    stdout(&folder, &format!("cp {DATA}/version-1.book b; monoku book check --book b"));
    let (othello, renju) = (show(&folder, "b", "f5"), show(&folder, "b", "h8 h9 j10"));
    assert_eq!(
        json!([othello["games"], othello["comment"], othello["depth"].is_u64()]),
        json!([1, "first", true])
    );
    assert_eq!((&renju["label"], &renju["score"]), (&json!("A"), &renju["moves"][0]["score"]));
}

#[test]
fn the_built_in_books_are_sound_and_small() {
    for (game, file) in [("othello", "othello.book.gz"), ("renju", "renju.book")] {
        assert_eq!(run(&["book", "check", "--game", game], "").code, Some(0));
        let path = format!("{}/books/{file}", env!("CARGO_MANIFEST_DIR"));
        assert!(std::fs::metadata(path).unwrap().len() <= 2_000_000);
    }
}

#[test]
fn the_built_in_book_has_a_proven_answer_to_every_second_move() {
    let seconds = ('a'..='o').flat_map(|column| (1..=15).map(move |row| format!("h8 {column}{row}\n")));
    let seconds: String = seconds.filter(|line| line != "h8 h8\n").collect();
    for game in ["renju", "standard", "freestyle"] {
        let shown =
            run(&["book", "show", "--json", "--game", game, "--file", "-"], seconds.as_str()).objects();
        assert_eq!(shown.len(), 224);
        for position in shown {
            let best = &position["moves"][0];
            assert_eq!((&best["proof"], &best["winrate"]), (&json!("outcome"), &json!(1.0)), "{position}");
        }
    }
}

#[test]
fn the_built_in_book_knows_that_white_loses_the_proven_openings() {
    for opening in ["Kagetsu", "Hogetsu", "Ugetsu"] {
        let shown = show(&Folder::new(), "built-in", opening);
        assert_eq!((&shown["proof"], &shown["winrate"]), (&json!("outcome"), &json!(0.0)), "{opening}");
    }
}

#[test]
fn swap_advice_from_the_built_in_book_is_the_same_with_more_effort() {
    let advice = |nodes: u32| {
        let command = format!("monoku opening --opening-rule rif --nodes {nodes} Meigetsu Suisei");
        let lines = stdout(&Folder::new(), &command);
        lines.split_whitespace().filter(|word| ["swap", "stay"].contains(word)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([advice(20_000), advice(500_000)], ["swap stay", "swap stay"]);
}

#[test]
fn each_protocol_says_when_a_move_is_from_the_book_and_low_levels_do_without() {
    let conversations = [
        ("START 15\nINFO rule 4\nBOARD\n7,7,2\n7,8,1\n9,9,2\nDONE\n", " book pv "),
        ("genmove black\nmonoku-from-book\n", "= true"),
        ("nboard 2\ngo\n", "\nbook "),
    ];
    for (input, sign) in conversations {
        let says_so =
            |options: &[&str]| run(&[&["--depth", "2"], options].concat(), input).stdout.contains(sign);
        assert_eq!(
            [says_so(&[]), says_so(&["--book", "none"]), says_so(&["--level", "5"])],
            [true, false, false],
            "{input}"
        );
    }
}

#[test]
fn nboard_learns_a_game_and_a_review_marks_where_another_leaves_it() {
    let folder = Folder::new();
    let replies = stdout(
        &folder,
        "printf 'nboard 2\\nset depth 3\\nmove F5\\nmove D6\\nlearn\\nhint 1\\n' | monoku --book b",
    );
    assert!(replies.contains("learned\n") && replies.contains("\nbook "), "{replies}");
    assert_eq!(show(&folder, "b", "f5d6")["games"], 1);
    assert!(stdout(&folder, "monoku analyze --book b --json f5").contains("\"book\":true"));
    let review = stdout(&folder, "monoku review --book b --depth 2 f5d6c7f6");
    assert!(
        review.lines().any(|line| line.contains(" c7 ") && line.ends_with("leaves the book")),
        "{review}"
    );
}

#[test]
fn yixin_board_edits_a_database_or_a_book_and_finds_its_edits_again() {
    for name in ["my.db", "my.book"] {
        let folder = Folder::new();
        let session = |commands: &str| {
            folder.write("in", &format!("START 15\nINFO rule 2\nINFO max_depth 2\nINFO folder kept\nyxsetdatabase\n../{name}\n{commands}"));
            stdout(&folder, "monoku < in")
                .split_once("LOAD DONE\n")
                .unwrap()
                .1
                .replace("MESSAGE DATABASE ", "")
        };
        let edits = "yxedittvddatabase 7 119 -29991 12\n7,7\n7,8\ndone\nyxeditlabeldatabase 8,7 ab\n7,7\ndone\n\
                     yxedittextdatabase \"End\n\\\"game\\\"\"7,7\n7,8\ndone\n";
        assert_eq!(session(edits), "ONE 119 -29991 12 3 w10\n");
        assert_eq!(session("yxquerydatabasetext\n7,7\n6,7\ndone\n"), "TEXT \"End\n\\\"game\\\"\"\n");
        let children = session("yxquerydatabaseall\n7,7\ndone\n");
        assert_eq!(children.lines().nth(1), Some("7 6 7811376 -29991 12 3 1 ab"));
        assert!(session("BOARD\n7,7,2\nDONE\n").contains(" book pv "));
        assert_eq!(session("info database_readonly 1\nyxdeletedatabaseall\n7,7\ndone\n"), "");
        assert_eq!(session("yxdeletedatabaseall w\n7,7\ndone\n"), "REFRESH\nDONE\n");
        assert_eq!(session("yxquerydatabaseone\n7,7\n7,8\ndone\n"), "ONE 0 0 0 0\n");
        assert_eq!(stdout(&folder, "find . -type f | sort"), format!("./in\n./kept/monoku/{name}\n"));
    }
}

#[test]
fn the_attacks_of_a_proof_become_proven_wins() {
    let folder = Folder::new();
    stdout(&folder, &format!("monoku book add --book b {DATA}/version-2.proof; monoku book check --book b"));
    let best = &show(&folder, "b", "h8 h9 i9 a1")["moves"][0];
    assert_eq!(json!([best["move"], best["proof"], best["winrate"]]), json!(["i7", "outcome", 1.0]));
}
