//! Yixin-Board's database as a file: what is saved, when, and what is left alone.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, tempdir};

use crate::child::{Engine, run};

const NAMES: [&str; 2] = ["y.db", "y.book"];
/// "Black wins" in Chinese, in the GBK encoding.
const GBK_TEXT: &[u8] = b"\xba\xda\xb1\xd8\xca\xa4";
const PLAY: &str = "BOARD\n7,7,2\n0,0,1\n9,9,2\nDONE";

fn opened(path: &Path) -> Engine {
    let mut engine = Engine::start(&["--book", "none"]);
    engine.send(&format!("START 15\nINFO rule 2\nINFO max_depth 2\nyxsetdatabase\n{}", path.display()));
    engine.line_where(|line| line.ends_with("LOAD DONE"));
    engine
}

/// All the replies to `commands`.
fn ask(engine: &mut Engine, commands: &str) -> Vec<String> {
    engine.send(&format!("{commands}\nABOUT"));
    let replies = std::iter::repeat_with(|| engine.line()).take_while(|line| !line.starts_with("name="));
    replies.map(|line| line.replace("MESSAGE DATABASE ", "")).collect()
}

fn note(comment: &str, moves: &str) -> String {
    format!("yxedittextdatabase \"{comment}\"{}\ndone", moves.replace(' ', "\n"))
}

fn query(kind: &str, moves: &str) -> String {
    format!("yxquerydatabase{kind}\n{}\ndone", moves.replace(' ', "\n"))
}

/// A database in which h8 has the comment `text`. `charset` is the first record's text, if there is one.
fn old_database(folder: &TempDir, charset: Option<&[u8]>, text: &[u8]) -> (PathBuf, Vec<u8>) {
    let counted = |bytes: &[u8]| [&(bytes.len() as u16).to_le_bytes(), bytes].concat();
    let record =
        |key: &[u8], text: &[u8]| [counted(key), counted(&[b"\xff\0\0\0\0", text].concat())].concat();
    let mut bytes = (1 + u32::from(charset.is_some())).to_le_bytes().to_vec();
    bytes.extend(charset.map_or(Vec::new(), |charset| record(&[0; 3], charset)));
    bytes.extend(record(&[2, 15, 15, 7, 7], text));
    let path = folder.path().join("old.db");
    fs::write(&path, &bytes).unwrap();
    (path, bytes)
}

#[test]
fn edits_and_searches_outlast_a_kill() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        let mut engine = opened(&path);
        ask(&mut engine, &format!("{}\n{PLAY}", note("mine", "7,7")));
        engine.send("yxedittvddatabase 7 119 -29991 12\n7,7\n7,8\ndone");
        assert!(engine.line().ends_with("w10"));
        drop(engine);

        let mut engine = opened(&path);
        assert_eq!(ask(&mut engine, &query("text", "7,7")), ["TEXT \"mine\""], "{name}");
        assert_eq!(ask(&mut engine, &query("one", "7,7 7,8")), ["ONE 119 -29991 12 3 w10"], "{name}");
        assert!(ask(&mut engine, &query("one", "7,7 0,0 9,9"))[0].ends_with('%'), "{name}");
    }
}

#[test]
fn two_writers_keep_each_others_edits() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        let (mut one, mut other) = (opened(&path), opened(&path));
        let points: Vec<String> = (0..8).map(|y| format!("0,{y}")).collect();
        // Both write to the same records at the same time, each to its own fields.
        for point in &points {
            one.send(&format!("{}\nINFO rule 2", note(point, point)));
            other.send(&format!("yxedittvddatabase 6 0 55 5\n{point}\ndone\nINFO rule 2"));
        }
        assert!(ask(&mut other, "").iter().all(|line| line.starts_with("ONE -1 55 5 3")), "{name}");
        assert_eq!(ask(&mut one, ""), [""; 0], "{name}");
        for point in &points {
            assert_eq!(ask(&mut other, &query("text", point)), [format!("TEXT \"{point}\"")], "{name}");
            assert_eq!(ask(&mut one, &query("one", point)), ["ONE -1 55 5 3 43%"], "{name}");
        }
    }
}

#[test]
fn an_edit_of_a_book_keeps_a_note_from_the_shell() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("y.book");
    let book =
        |args: &[&str]| run(&[&["book"], args, &["--book", path.to_str().unwrap(), "h8"]].concat(), "");
    let mut engine = opened(&path);
    ask(&mut engine, &query("allt", "7,7"));
    assert_eq!(book(&["note", "--label", "A", "--comment", "shell"]).code, Some(0));
    ask(&mut engine, "yxedittvddatabase 6 0 55 5\n7,7\ndone");
    engine.finish();
    let shown = &book(&["show", "--json"]).objects()[0];
    assert!(shown["label"] == "A" && shown["comment"] == "shell" && shown["score"] == 55, "{shown}");
}

#[test]
fn browsing_writes_nothing_until_an_edit_needs_the_path() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        let browse = [query("allt", "7,7"), query("allt", "7,7 6,6")].join("\n");
        let first_moves = ["REFRESH", "7 7 -1 0 0 0 0", "DONE"];
        let mut engine = opened(&path);
        ask(&mut engine, &browse);
        assert_eq!(ask(&mut engine, &query("all", "")), first_moves, "{name}");
        engine.finish();
        assert!(!path.exists(), "{name}");

        ask(&mut opened(&path), &format!("{browse}\n{}", note("deep", "7,7 6,6")));
        assert_eq!(ask(&mut opened(&path), &query("all", "")), first_moves, "{name}");
    }
}

#[test]
fn a_read_only_file_is_played_from_but_never_replaced() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        ask(&mut opened(&path), &note("old", "7,7"));
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        let before = fs::read(&path).unwrap();

        let mut engine = opened(&path);
        let replies = ask(&mut engine, &format!("{}\n{PLAY}\nyxsavedatabase", query("all", "3,3")));
        assert_eq!(replies.len(), 4, "{replies:?}");
        let refusal = ask(&mut engine, &note("new", "7,7")).concat();
        assert!(refusal.starts_with("ERROR ") && refusal.ends_with("read-only"), "{refusal}");
        assert_eq!(ask(&mut engine, &query("text", "7,7")), ["TEXT \"old\""]);
        engine.finish();
        assert!(fs::read(&path).unwrap() == before, "{name}");
    }
}

#[test]
fn text_in_an_old_encoding_keeps_its_bytes() {
    let folder = tempdir().unwrap();
    let (path, original) = old_database(&folder, None, GBK_TEXT);
    let mut engine = opened(&path);
    ask(&mut engine, &query("allt", "7,7 6,7"));
    engine.finish();
    assert_eq!(fs::read(&path).unwrap(), original);

    ask(&mut opened(&path), &format!("{PLAY}\n{}", note("plain", "3,3")));
    let saved = fs::read(&path).unwrap();
    let holds = |text: &[u8]| saved.windows(text.len()).any(|window| window == text);
    assert_eq!([GBK_TEXT, b"plain", b"UTF-8"].map(holds), [true, true, false]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_whose_text_must_be_converted_is_kept_as_a_backup() {
    // No old encoding of the first file has this letter, and the second is not the UTF-8 that it claims to be.
    for (charset, comment) in [(None, "ḁ"), (Some(&b"charset=\"UTF-8\""[..]), "a")] {
        let folder = tempdir().unwrap();
        let (path, original) = old_database(&folder, charset, GBK_TEXT);
        let mut engine = opened(&path);
        ask(&mut engine, &note(comment, "3,3"));
        ask(&mut engine, &note("again", "4,4"));
        assert_eq!(ask(&mut opened(&path), &query("text", "3,3")), [format!("TEXT \"{comment}\"")]);
        assert_eq!(fs::read(folder.path().join("old.db.~1~")).unwrap(), original);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

#[test]
fn the_table_has_rapfis_cells() {
    let folder = tempdir().unwrap();
    let table = folder.path().join("t.csv");
    let edits = [
        note("=1\n\\\"two\\\"", "7,7"),
        "yxedittvddatabase 7 119 -29991 12\n7,7\n7,8\ndone".into(),
        "INFO rule 0\nyxsetbestmovedatabase\n0,0\ndone\nINFO rule 2".into(),
    ];
    let mut engine = opened(&folder.path().join("y.db"));
    ask(&mut engine, &edits.join("\n"));
    let mut written = |command: &str| {
        ask(&mut engine, &format!("{command}\n{}", table.display()));
        fs::read_to_string(&table).unwrap()
    };
    let expected = r#"index,key,label,value,depth,bound,text
0,r-15-15-h8--w,(none),0,0,none,"'=1\n""two"""
1,r-15-15-h8-g8-b,w,-29991,12,exact,""
"#;
    assert_eq!(written("yxdbtotxt"), expected);
    assert_eq!(written("yxdbtotxtall").lines().nth(1), Some(r#"0,f-15-15-a1--w,!,0,0,none,"""#));
}

#[test]
fn a_split_copies_the_line_to_a_position_and_all_that_follows_it() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let part = folder.path().join("part.db");
        let lines = ["7,7", "7,7 6,6", "7,7 6,6 5,7", "7,7 6,7"];
        let mut engine = opened(&folder.path().join(name));
        ask(&mut engine, &lines.map(|line| note("kept", line)).join("\n"));
        ask(&mut engine, &format!("yxboard\n7,7,1\n6,6,2\ndone\nyxdbsplit\n{}", part.display()));
        let mut engine = opened(&part);
        let is_copied = lines.map(|line| ask(&mut engine, &query("text", line)) == ["TEXT \"kept\""]);
        assert_eq!(is_copied, [true, true, true, false], "{name}");
    }
}

#[test]
fn a_loss_that_the_search_finds_overrules_a_claimed_win() {
    for name in NAMES {
        let folder = tempdir().unwrap();
        let mut engine = opened(&folder.path().join(name));
        // White's only move to search is 0,4, which leaves Black's open three alone.
        let ignored = "7,7 0,0 7,8 0,2 7,9 0,4";
        ask(&mut engine, &format!("yxedittvddatabase 7 119 -29998 90\n{}\ndone", ignored.replace(' ', "\n")));
        assert!(ask(&mut engine, &query("one", ignored))[0].starts_with("ONE 119 "));
        let others = (0..225).map(|point| format!("{},{}\n", point / 15, point % 15));
        let blocked: String = others.filter(|point| point != "0,4\n").collect();
        ask(
            &mut engine,
            &format!("yxboard\n7,7,2\n0,0,1\n7,8,2\n0,2,1\n7,9,2\ndone\nyxblock\n{blocked}done\nyxnbest 1"),
        );
        let stored = ask(&mut engine, &query("one", ignored));
        assert!(stored[0].starts_with("ONE 108 "), "{name}: {stored:?}");
    }
}
