//! Books lose nothing, invent nothing, and keep nobody waiting.

use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::books::{show, stdout};
use crate::folder::Folder;

fn refusal(folder: &Folder, script: &str) -> String {
    let finished = folder.run(script);
    assert_eq!(finished.code, Some(1), "{script}\n{}", finished.stderr);
    finished.stderr
}

/// The labels of the moves after `h8 h9` that have a score, once a tree with these labels has been added.
fn scored_labels(labels: &[&str]) -> Vec<Value> {
    let folder = Folder::new();
    let moves = ('a'..).zip(labels).map(|(row, label)| format!("(;B[a{row}]N[{label}])"));
    folder.write("a.sgf", &format!("(;GM[4]SZ[15];B[hh];W[hg](;B[hi]){})", moves.collect::<String>()));
    stdout(
        &folder,
        "monoku convert a.sgf --out a.lib; for f in sgf lib; do monoku book add --book $f a.$f; done",
    );
    let answer = show(&folder, "lib", "h8 h9");
    assert_eq!(answer, show(&folder, "sgf", "h8 h9"));
    let moves = answer["moves"].as_array().unwrap().iter();
    moves.filter(|listed| !listed["score"].is_null()).map(|listed| listed["label"].clone()).collect()
}

#[test]
fn a_letter_is_a_score_only_where_the_tree_plainly_uses_it_so() {
    for lettering in [&["a"][..], &["a", "b", "c"], &["K", "L", "M"], &["V", "W"]] {
        assert_eq!(scored_labels(lettering), [""; 0], "{lettering:?}");
    }
    assert_eq!(scored_labels(&["a", "c", "A"]), ["a", "c"]);
    assert_eq!(scored_labels(&["W", "v30", "L"]), ["W", "", "L"]);
}

#[test]
fn no_export_turns_a_note_into_a_score() {
    let folder = Folder::new();
    let notes = [("a", "score +900"), ("c", "+900 1.000s"), ("W25", "'score +1"), ("'v30", "plain")];
    let mut script = "monoku book add --book b '(;GM[4]SZ[15];B[hh];W[ii]N[L])'\n".to_string();
    for (row, (label, comment)) in (1..).zip(notes) {
        script +=
            &format!("monoku book note --book b --label \"{label}\" --comment \"{comment}\" 'h8 a{row}'\n");
    }
    stdout(&folder, &script);
    let notes_in = |book| {
        let moves = show(&folder, book, "h8")["moves"].as_array().unwrap().clone();
        Vec::from_iter(
            moves.iter().map(|listed| json!([listed["score"], listed["label"], listed["comment"]])),
        )
    };
    for format in ["lib", "sgf"] {
        stdout(
            &folder,
            &format!(
                "monoku book export --book b --out b.{format}; monoku book add --book {format} b.{format}"
            ),
        );
        assert_eq!(notes_in(format), notes_in("b"), "{format}");
    }
}

#[test]
fn a_labelled_move_and_the_root_of_a_tree_keep_their_scores() {
    let folder = Folder::new();
    for (position, format) in [("h8 h9 j10", "lib"), ("black: h8 a1; white: c3; turn: white", "sgf")] {
        stdout(&folder, &format!(
            "monoku book grow --book b --positions 1 --depth 3 '{position}'; monoku book note --book b --label A '{position}'
            monoku book export --book b --out b.{format}; monoku book add --book {format} b.{format}"
        ));
        let [ours, read_back] = ["b", format].map(|book| show(&folder, book, position));
        assert!(ours["score"].is_i64());
        assert_eq!(json!([read_back["score"], read_back["label"]]), json!([ours["score"], "A"]));
    }
}

#[test]
fn growing_tests_a_claimed_win_and_overrules_it() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;GM[4]SZ[15];B[hh];W[hg];B[jf](;W[ig]N[c]C[title\x08body])(;W[ih]))");
    stdout(&folder, "monoku book add --book b a.sgf");
    let claimed = show(&folder, "b", "Sosei i9");
    let facts = json!([claimed["score"], claimed["proof"], claimed["comment"]]);
    assert_eq!(facts, json!([29400, "estimate", "title\nbody"]));
    stdout(
        &folder,
        "monoku book grow --book b --positions 2 --depth 3 'Sosei i9'; monoku book check --book b",
    );
    let searched = show(&folder, "b", "Sosei i9");
    assert!(searched["source"] == "monoku" && searched["score"].as_i64() < Some(20_000), "{searched}");
}

#[test]
fn a_note_on_a_foul_is_refused_and_replaces_no_other() {
    let (folder, before) = (Folder::new(), "g8 a1 i8 a3 h7 a5 h9 a7");
    stdout(&folder, &format!("monoku book note --book b --comment good '{before}'"));
    assert!(
        refusal(&folder, &format!("monoku book note --book b --comment bad '{before} h8'")).contains("foul")
    );
    assert_eq!(show(&folder, "b", before)["comment"], "good");
}

#[test]
fn a_book_names_its_best_move_and_starts_othello_at_f5() {
    let folder = Folder::new();
    stdout(&folder, "monoku book grow --book b --positions 1 --depth 4 f5");
    assert_eq!(show(&folder, "b", "")["move"], Value::Null);
    assert_eq!(show(&folder, "b", "")["moves"][0]["move"], "f5");
    // The same leaf in two orientations has no moves in the book, but knows the one that its search found.
    for first in ["f5", "c4"] {
        let leaf = format!("{first} {}", show(&folder, "b", first)["move"].as_str().unwrap());
        let reply = show(&folder, "b", &leaf);
        assert_eq!(reply["moves"], json!([]));
        stdout(&folder, &format!("monoku show '{leaf} {}'", reply["move"].as_str().unwrap()));
    }
}

#[test]
fn a_listing_of_positions_is_not_taken_for_games() {
    let folder = Folder::new();
    folder.write("edax.txt", "---------------------------OX------XO--------------------------- X,18,d3,-1\n");
    stdout(
        &folder,
        "monoku book note --book b --label A f5d6; for f in csv json; do monoku book export --book b --out b.$f; done",
    );
    for input in ["b.csv", "b.json", "edax.txt", "- < b.csv"] {
        assert!(
            refusal(&folder, &format!("monoku book add --book c {input}")).contains("cannot be read back")
        );
    }
}

#[test]
fn comments_of_many_games_are_each_kept_once() {
    let folder = Folder::new();
    let game = |number| format!("(;GM[2]PB[p{number}];B[fe]C[note {}];W[df])\n", number % 50);
    folder.write("a.sgf", &(0..100).map(game).collect::<String>());
    stdout(&folder, "monoku book add --book b a.sgf; monoku book add --book b a.sgf");
    let expected: Vec<String> = (0..50).map(|number| format!("note {number}")).collect();
    assert_eq!(show(&folder, "b", "f5")["comment"], expected.join("\n"));
}

/// A writer that has saved something in `book`, and goes on.
fn start_growing(folder: &Folder, book: &str) -> Child {
    stdout(folder, &format!("monoku book note --book {book} --comment old f5"));
    let grower = folder
        .start(&format!("exec monoku book grow --book {book} --positions 999999 --depth 2 --threads 1 f5"));
    while show(folder, book, "f5")["score"].is_null() {
        std::thread::sleep(Duration::from_millis(20));
    }
    grower
}

#[test]
fn a_copy_is_refused_over_a_running_writer_and_whole_over_a_killed_one() {
    let folder = Folder::new();
    stdout(
        &folder,
        "monoku book note --book new --comment new f5; touch real.book; chmod 600 real.book; ln -s real.book link.book",
    );
    let mut grower = start_growing(&folder, "real.book");
    let copy = "monoku book export --book new --out link.book";
    let refused = refusal(&folder, copy);
    grower.kill().unwrap();
    grower.wait().unwrap();
    assert!(refused.contains("locked"));

    stdout(&folder, &format!("{copy}; monoku book check --book real.book; test -L link.book"));
    assert_eq!(show(&folder, "real.book", "f5"), show(&folder, "new", "f5"));
    assert!(show(&folder, "real.book.~1~", "f5")["score"].is_number());
    assert!(stdout(&folder, "ls -l real.book").starts_with("-rw-------"));
    assert_eq!(folder.names(), ["link.book", "new", "real.book", "real.book.~1~"]);
}

#[test]
fn a_read_only_book_is_read_and_never_changed() {
    let folder = Folder::new();
    let mut grower = start_growing(&folder, "b");
    grower.kill().unwrap();
    grower.wait().unwrap();
    // The reader takes in the killed writer's log, and leaves the book marked as having one.
    stdout(&folder, "monoku book check --book b; monoku book add --book other f5d6; cp b copy; chmod a-w b");
    for command in [
        "add --book b f5f6",
        "note --book b --label A f5",
        "grow --book b f5",
        "export --book other --to book --out b",
    ] {
        assert!(refusal(&folder, &format!("monoku book {command}")).contains("read-only"), "{command}");
    }
    stdout(&folder, "monoku book check --book b; cmp b copy");
    assert_eq!(folder.names(), ["b", "copy", "other"]);
}

#[test]
fn a_reader_that_waits_for_its_pipe_keeps_no_writer_waiting() {
    let folder = Folder::new();
    let game = |number| format!("(;GM[2]PB[p{number}];B[fe]C[{number}{}];W[df])\n", "x".repeat(2000));
    folder.write("a.sgf", &(0..200).map(game).collect::<String>());
    stdout(&folder, "monoku book add --book b a.sgf");
    for reader in ["games --to sgf", "export --to sgf"] {
        // The writer starts once the reader has begun, and the pipe is emptied only after it has ended.
        let writer = "head -c 1; monoku book note --book b --label A f5d6; cat";
        stdout(&folder, &format!("monoku book {reader} --book b | ({writer}) >/dev/null"));
    }
}

#[test]
fn a_book_of_one_rule_keeps_to_it_unless_another_is_named() {
    let folder = Folder::new();
    stdout(
        &folder,
        "monoku book add --book b --game freestyle --size 20 'h8 g9 j8'
        monoku book add --book b 'h8 i9' 'd4 e5'
        monoku book note --book b --label A 'h8 g9' 'black: h8 a1; white: c3; turn: white'
        monoku book grow --book b --positions 1 --depth 1 </dev/null",
    );
    let games = "monoku book export --book b --to csv | tail -n +2 | cut -d, -f1,2 | sort -u";
    assert_eq!(stdout(&folder, games), "freestyle,20\n");
    stdout(&folder, "monoku book add --book b '(;GM[4]SZ[15]RU[renju];B[hh];W[hg])'");
    assert_eq!(stdout(&folder, games), "freestyle,20\nrenju,15\n");
}

#[test]
fn threads_change_nothing_in_a_book_that_grows_by_depth() {
    let grown = |threads: usize| {
        let grow = format!("monoku book grow --book b --depth 2 --positions 40 --threads {threads} f5");
        Folder::new().run(&format!("{grow} && monoku book export --book b --to csv")).stdout
    };
    assert!(grown(1).lines().count() > 40);
    assert_eq!(grown(5), grown(1));
}
