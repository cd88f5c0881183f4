//! Preparing for a game: the table under an opening rule, filters, lines, audits, branches and drills.

use std::collections::HashSet;

use monoku::options::GameFilter;
use monoku::records::{self, Record};
use monoku::{Book, Game, Position, Variant};
use serde_json::{Value, json};

use crate::books::{show, stdout};
use crate::child::run;
use crate::folder::Folder;

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn answer(args: &str, position: &str) -> Value {
    let args: Vec<&str> = args.split(' ').chain(["--json", position]).collect();
    run(&args, "").objects().remove(0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

/// Whether a move is in the central square of that width.
fn is_central(mv: &Value, width: i64) -> bool {
    let (column, row) = mv.as_str().unwrap().split_at(1);
    let offsets = [i64::from(column.as_bytes()[0]) - i64::from(b'h'), row.parse::<i64>().unwrap() - 8];
    offsets.iter().all(|offset| offset.abs() <= width / 2)
}

#[test]
fn the_table_follows_from_the_books_fifth_moves_under_each_rule() {
    let table = |rule: &str| answer(&format!("book show --opening-rule {rule}"), "Meigetsu");
    let (taraguchi, rif) = (table("taraguchi"), table("rif"));
    let rows = list(&taraguchi["moves"]);
    assert!(rows.iter().all(|row| is_central(&row["move"], 7)));
    assert!(rows.is_sorted_by_key(|row| std::cmp::Reverse(row["worth"].as_i64())));
    let mut swaps = HashSet::new();
    // These leave no symmetry, so each of the book's fifth moves is an offer of its own.
    for fourth in ["i8", "g9", "i10", "j8", "g8", "h10", "g5", "h5"] {
        let row_in =
            |table: &Value| list(&table["moves"]).iter().find(|row| row["move"] == fourth).unwrap().clone();
        let (row, fifths) = (row_in(&taraguchi), answer("book show", &format!("Meigetsu {fourth}")));
        let fifths: Vec<&Value> = list(&fifths["moves"]).iter().filter(|mv| !mv["score"].is_null()).collect();
        let score = |rank: usize| number(&fifths[rank]["score"]);
        let central = fifths.iter().filter(|fifth| is_central(&fifth["move"], 9));
        let most_even = central.map(|fifth| number(&fifth["score"]).abs()).min().unwrap();
        let playable = fifths.iter().filter(|fifth| number(&fifth["score"]) >= -150);
        let playable: Vec<Value> =
            playable.map(|fifth| json!({"move": fifth["move"], "score": fifth["score"]})).collect();

        assert_eq!(row["fifths"], json!(playable), "{fourth}");
        assert_eq!((number(&row["last_offer"]), &row["swap"]), (score(9), &json!(score(9) < 0)), "{fourth}");
        assert_eq!(number(&row["worth"]), if score(9) < 0 { -most_even } else { -score(9) }, "{fourth}");
        assert_eq!(number(&row_in(&rif)["worth"]), -score(1), "{fourth}");
        swaps.insert(score(9) < 0);
    }
    assert_eq!(swaps.len(), 2);
}

#[test]
fn growing_under_a_rule_scores_every_allowed_fourth_move_first_and_resumes() {
    let folder = Folder::new();
    // Kansei is its own mirror image, so 25 of the 46 free points of the 7x7 are left.
    let grow = |searches| {
        format!("monoku book grow --book b --opening-rule taraguchi --depth 1 --positions {searches} Kansei")
    };
    stdout(&folder, &format!("{}; {}; monoku book check --book b", grow(10), grow(20)));
    let table = objects(&stdout(&folder, "monoku book show --book b --opening-rule taraguchi --json Kansei"))
        .remove(0);
    assert_eq!(list(&table["moves"]).iter().filter(|row| !row["last_offer"].is_null()).count(), 25);

    for (position, cause) in
        [("'h8 h10'", "outside the central 3x3"), ("--game othello f5", "no opening rules")]
    {
        let refused = folder.run(&format!("monoku book grow --book c --opening-rule taraguchi {position}"));
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn a_decisions_worth_is_the_same_however_many_are_ranked() {
    for (rule, position) in [
        ("taraguchi", "Sosei i10"),
        ("taraguchi-2", "Kagetsu e11"),
        ("taraguchi", "Sosei stay"),
        ("rif", "Sosei i10"),
        ("soosorv-3", "Sosei i10"),
        ("swap2", "h8 h9 j10"),
    ] {
        let ask = |more: &str| {
            answer(
                &format!("opening --threads 1 --book none --nodes 2000 --opening-rule {rule}{more}"),
                position,
            )
        };
        let (advice, few, many) = (ask("")["advice"].clone(), ask(" --multipv 2"), ask(" --multipv 5"));
        for ranked in list(&few["choices"]).iter().chain([&advice]) {
            let same = list(&many["choices"]).iter().find(|other| other["decision"] == ranked["decision"]);
            // Other moves may be picked for a longer list, but the other decisions are always there.
            assert!(same.is_some() || position.ends_with("stay"), "{rule} {position}");
            assert!(same.is_none_or(|same| same["score"] == ranked["score"]), "{rule} {position}");
        }
    }
}

#[test]
fn only_the_decisions_that_are_asked_for_are_ranked() {
    let ranked = |options: &str, position| {
        let answer = answer(&format!("opening --threads 1 --nodes 2000 {options}"), position);
        let mut names: Vec<&str> =
            list(&answer["choices"]).iter().map(|one| one["decision"].as_str().unwrap()).collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(ranked("--opening-rule taraguchi --only i10,e5,i10", "Sosei stay"), "e5 i10");
    assert_eq!(ranked("--opening-rule taraguchi --only stay", "Sosei i10"), "stay");
    assert_eq!(ranked("--only f4,f6", "f5"), "f4 f6");
    let refused = answer("opening --opening-rule taraguchi --only a1", "Sosei stay");
    assert!(refused["error"].as_str().unwrap().contains("--only: a1 is outside"), "{refused}");
}

#[test]
fn filters_count_only_their_games_also_in_a_book_without_a_table_of_events() {
    let folder = Folder::new();
    let game = |black: &str, white: &str, event: &str, year, result: &str, moves: &str| {
        format!("(;GM[2]PB[{black}]PW[{white}]EV[{event}]DT[{year}-01-01]RE[{result}];B[fe];W[{moves}])")
    };
    let games = [
        game("Li Wei", "Ann", "Spring Open", 2023, "B+2", "df"),
        game("Wei, Li", "Bob", "Autumn Open", 2024, "W+2", "df"),
        game("Li Wei", "Ann", "Spring Open", 2024, "0", "ff"),
        game("Ann", "Li Wei", "Spring Cup", 2024, "W+8", "fd"),
        game("Lionel Weiss", "Ann", "Spring Open", 2024, "B+4", "fd"),
    ];
    folder.write("a.sgf", &games.concat());
    stdout(&folder, "monoku book add --book b a.sgf");
    for (filter, expected) in [
        ("--player 'wei li'", 4),
        ("--player wei", 5),
        ("--player 'Li Wei' --color black", 3),
        ("--player 'Li Wei' --color black --year 2024", 2),
        ("--event 'open spring'", 3),
        ("--event open --player ann --year 2020-2023", 1),
        ("--player nobody", 0),
    ] {
        let shown =
            objects(&stdout(&folder, &format!("monoku book show --book b --json {filter} f5"))).remove(0);
        let listed = stdout(&folder, &format!("monoku book games --book b {filter} f5")).lines().count();
        assert_eq!((&shown["games"], listed), (&json!(expected), expected), "{filter}");
    }
    let shown = stdout(&folder, "monoku book show --book b --json --player 'Li Wei' --color black f5");
    let rows = list(&objects(&shown)[0]["moves"]).to_vec();
    let rows: Vec<Value> =
        rows.iter().map(|row| json!([row["move"], row["played"], row["share"], row["average"]])).collect();
    assert_eq!(rows, [json!(["d6", 2, 0.6667, 0.5]), json!(["f6", 1, 0.3333, 0.5])]);

    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.book");
    let count =
        |filter: &str| stdout(&folder, &format!("monoku book games --book old {filter}")).lines().count();
    stdout(&folder, &format!("cp {old} old"));
    let before = count("");
    assert_eq!((before > 0, count("--event ''"), count("--event spring")), (true, before, 0));
    stdout(&folder, "monoku book add --book old a.sgf; monoku book check --book old");
    assert_eq!((count("--event ''"), count("--event spring")), (before + 5, 4));
}

#[test]
fn lines_keep_within_their_loss_and_obey_marks() {
    let folder = Folder::new();
    // Each score is for the mover. After f5, d6 is best; f6 loses 2 and f4 loses 6. After d6, c4 loses 1.
    let tree = "(;GM[2];B[fe](;W[df]C[score +1](;B[cc]C[score -1])(;B[cd]C[score -2]))(;W[ff]C[score -1])(;W[fd]C[score -5]))";
    folder.write("a.sgf", tree);
    stdout(&folder, "monoku book add --book b a.sgf");
    let lines = |options: &str| {
        stdout(&folder, &format!("monoku book lines --book b {options} f5")).replace('\n', "; ")
    };
    assert_eq!(lines("--within 0"), "f5 d6 c3; ");
    assert_eq!(lines("--within 2"), "f5 d6 c3; f5 d6 c4; f5 f6; ");
    assert_eq!(lines("--within 9 --color black"), "f5 d6 c3; f5 f6; f5 f4; ");
    stdout(&folder, "monoku book note --book b --label x f5f6; monoku book note --book b --label ! f5d6c4");
    assert_eq!(lines(""), "f5 d6 c4; f5 f4; ");
}

#[test]
fn an_audit_proves_refutes_and_lists_what_is_unanswered() {
    let folder = Folder::new();
    // Black has an open three, and White is said to lose. Of the two blocks, only f8 gets a reply.
    // Ignoring the three is called lost at o1, which is true, and won at a1, which is false.
    let tree = ";B[hh];W[gi];B[gh];W[hg];B[ih]N[W](;W[fh];B[aa])(;W[oo]N[L8])(;W[ao]N[W40])";
    folder.write("a.sgf", &format!("(;GM[4]{tree})"));
    stdout(&folder, "monoku book add --book b a.sgf; cp b before");
    let finished = folder.run("monoku book audit --book b --nodes 20000 --json 'h8 g7 g8'");
    let audits = objects(&finished.stdout);
    let of = |last: &str| {
        audits.iter().find(|audit| audit["position"] == format!("h8 g7 g8 h9 i8{last}")).unwrap()
    };
    assert_eq!((finished.code, audits.len()), (Some(1), 3), "{}", finished.stdout);
    assert_eq!([" o1", " a1", ""].map(|last| &of(last)["verdict"]), ["proven", "refuted", "open"]);
    assert_eq!(of("")["unanswered"], json!(["j8"]));
    stdout(&folder, "cmp b before");

    // White's only move wins this ending. The score is for the side that has just moved.
    let ending = |score| format!("(;GM[2]SZ[4]AB[ba][dd]AW[aa]PL[W]C[score {score}](;W[ca])(;W[ca]))");
    for (score, verdict) in [("-2", "proven"), ("+2", "refuted")] {
        folder.write("end.sgf", &ending(score));
        let script = "rm -f c; monoku book add --book c end.sgf >&2; monoku book audit --book c --json";
        assert_eq!(objects(&folder.run(script).stdout)[0]["verdict"], verdict);
    }
}

fn random_othello(rng: &mut fastrand::Rng, plies: usize) -> Record {
    let mut game = Game::new(Position::new(Variant::OTHELLO));
    for _ in 0..plies {
        let moves = game.position().legal_moves();
        game.play(moves[rng.usize(..moves.len().min(2))]).unwrap();
    }
    Record::from(&game)
}

#[test]
fn a_branch_holds_the_games_that_reach_it_and_removing_it_leaves_all_the_others() {
    let mut rng = fastrand::Rng::with_seed(3);
    let folder = tempfile::tempdir().unwrap();
    let games: Vec<Record> = (0..40).map(|_| random_othello(&mut rng, 7)).collect();
    let mut book = Book::open_or_create(folder.path().join("all")).unwrap();
    book.add(&games).unwrap();
    games.iter().for_each(|game| book.note(game, None, Some("note")).unwrap());

    let mut top = Game::new(Position::new(Variant::OTHELLO));
    games[0].moves()[..3].iter().for_each(|&mv| top.play(mv).unwrap());
    let reaches = |game: &Record, position: &Position| {
        game.positions().iter().any(|other| other.canonical().0 == position.canonical().0)
    };
    let (inside, outside): (Vec<&Record>, Vec<&Record>) =
        games.iter().partition(|game| reaches(game, &top.position()));
    book.save_branch(&Record::from(&top), folder.path().join("branch")).unwrap();
    assert_eq!(book.remove(&Record::from(&top)).unwrap().games, inside.len() as u64);
    assert!(!outside.is_empty() && book.lookup(&top.position()).unwrap().is_empty());

    let branch = Book::open(folder.path().join("branch")).unwrap();
    for (part, kept) in [(&book, &outside), (&branch, &inside)] {
        for position in games.iter().flat_map(Record::positions) {
            let expected = kept.iter().filter(|game| reaches(game, &position)).count() as u64;
            assert_eq!(part.lookup(&position).unwrap().facts.counts.games, expected, "{position}");
        }
        for game in kept {
            assert_eq!(part.lookup(game.positions().last().unwrap()).unwrap().facts.comment, "note");
        }
    }
}

#[test]
fn removing_a_branch_keeps_what_another_move_order_leads_to() {
    let folder = Folder::new();
    let notes = [("shared", "'h8 h9 j10 g7 k7'"), ("other", "'j10 h9 k7 g7'"), ("gone", "'h8 h9 j10 a1'")];
    for (comment, position) in notes {
        stdout(&folder, &format!("monoku book note --book b --game renju --comment {comment} {position}"));
    }
    let comments = |options: &str| {
        let rows = objects(&stdout(&folder, &format!("monoku book export --book b --to json {options}")));
        let mut comments: Vec<&str> = rows.iter().filter_map(|row| row["comment"].as_str()).collect();
        comments.sort();
        comments.join(" ").trim().to_string()
    };
    assert_eq!(comments("--from Sosei"), "gone shared");
    stdout(&folder, "monoku book remove --book b Sosei; monoku book check --book b");
    assert_eq!(comments(""), "other shared");
    assert_eq!(show(&folder, "b", "h8 h9")["moves"], json!([]));
    assert_eq!(folder.run("monoku book remove --book b Sosei").code, Some(1));
    assert_eq!(folder.run("monoku book remove --book typo Sosei").code, Some(1));
    assert_eq!(folder.names(), ["b"]);
}

#[test]
fn a_drill_replies_as_often_as_the_games_did() {
    let folder = tempfile::tempdir().unwrap();
    let mut book = Book::open_or_create(folder.path().join("b")).unwrap();
    let games =
        records::read("f5d6c3\nf5d6c4\ne6f4e3\nf5f6e6\n".as_bytes()).collect::<Result<Vec<_>, _>>().unwrap();
    book.add(&games).unwrap();
    let game = Game::new("f5".parse().unwrap());
    let reply = |seed| book.drill_reply(&game, &GameFilter::default(), seed).unwrap().unwrap().to_string();
    let replies: Vec<String> = (0..400).map(reply).collect();
    let count = |name: &str| replies.iter().filter(|&reply| reply == name).count();
    assert!((270..=330).contains(&count("d6")) && count("d6") + count("f6") == 400, "{}", count("d6"));
}

#[test]
fn the_console_drills_and_shows_the_book_and_the_openings_name() {
    let folder = Folder::new();
    stdout(&folder, "monoku book add --book b 'h8 h9 j10 g7'");
    // In the second line the pupil insists on leaving the repertoire.
    folder.write("typed", "h8\nj10\nagain\nh8\nbook\na1\na1\nquit\n");
    let said = stdout(&folder, "monoku play --drill --book b --depth 1 < typed");
    let mut rest = said.as_str();
    for words in [
        "white: h9",
        "opening: D3 Sosei",
        "white: g7",
        "the repertoire ends here",
        "white: h9",
        "100%",
        "a1 leaves the repertoire",
        "black: a1",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("{words} in {said}")).1;
    }
    assert!(!rest.contains("repertoire"), "{said}");
}
