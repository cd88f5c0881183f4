use std::fs;
use std::path::{Path, PathBuf};

use crate::child::{Finished, run};

const ROUNDS: [&str; 2] =
    ["games=1500,depth=1,exact=6,hindsight=100,epochs=8", "games=200,depth=2,exact=7,epochs=2,window=2"];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn train(dir: &Path, rounds: &[&str], options: &[&str]) -> Finished {
    let mut args = vec!["train", "--game", "othello", "--json", "--dir", text(dir)];
    args.extend(rounds.iter().flat_map(|round| ["--round", round]));
    run(&[&args, options].concat(), "")
}

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn resume_stored(name: &str, game: &str, round: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("round-01")).unwrap();
    for entry in fs::read_dir(stored(name)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join("round-01").join(entry.file_name())).unwrap();
    }
    run(&["train", "--game", game, "--json", "--dir", text(folder.path()), "--round", round], "")
}

fn score(weights: &Path, position: &str) -> f64 {
    let answer = run(&["analyze", "--json", "--depth", "1", "--weights", text(weights), position], "");
    answer.objects()[0]["score"].as_f64().unwrap()
}

#[test]
fn a_run_learns_and_gives_the_same_weights_however_it_is_split() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, pieces, out] = ["whole", "pieces", "out.weights"].map(|name| folder.path().join(name));
    let finished = train(&whole, &ROUNDS, &["--threads", "1", "--out", text(&out)]);
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    let first = &finished.objects()[0];
    assert!(first["error"].as_f64().unwrap() < 0.95 * first["error_before"].as_f64().unwrap(), "{first}");
    assert_ne!(score(&out, "f5d6c3"), 0.0);

    for shard in ["2/2", "1/2"] {
        assert_eq!(train(&pieces, &ROUNDS, &["--shard", shard]).stdout, "");
        assert_eq!(pieces.join("round-01/00000.samples").exists(), shard == "1/2");
    }
    assert_eq!(train(&pieces, &ROUNDS[..1], &["--threads", "3"]).code, Some(0));
    train(&pieces, &ROUNDS, &["--shard", "1/3"]);
    assert_eq!(train(&pieces, &ROUNDS, &["--threads", "3"]).stdout, finished.stdout);
    assert!(fs::read(pieces.join("round-02/weights")).unwrap() == fs::read(&out).unwrap());
}

#[test]
fn a_fit_that_is_killed_resumes_from_its_last_epoch_to_the_same_weights() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, killed] = ["whole", "killed"].map(|name| folder.path().join(name));
    let round = "games=100,depth=1,exact=6,epochs=30";
    let mut child = crate::child::piped(
        crate::child::MONOKU,
        &["train", "--game", "othello", "--dir", text(&killed), "--round", round],
    );
    while !killed.join("round-01/checkpoint").exists() {
        assert!(child.try_wait().unwrap().is_none() || killed.join("round-01/checkpoint").exists());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(train(&killed, &[round], &[]).stdout, train(&whole, &[round], &[]).stdout);
    let [resumed, straight] = [killed, whole].map(|dir| fs::read(dir.join("round-01/weights")).unwrap());
    assert!(resumed == straight);
}

#[test]
fn another_plan_or_a_damaged_sample_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let round = ["games=20,depth=1,exact=4,epochs=1"];
    train(folder.path(), &round, &["--shard", "1/1"]);
    let reseeded = train(folder.path(), &round, &["--seed", "2"]);
    assert!(reseeded.code == Some(1) && reseeded.stderr.contains("plan.json: begun with another"));

    let part = folder.path().join("round-01/00003.samples");
    fs::write(&part, &fs::read(&part).unwrap()[..60]).unwrap();
    let refused = train(folder.path(), &round, &[]);
    assert!(refused.stderr.ends_with("00003.samples: damaged: it is cut short\n"), "{}", refused.stderr);
    assert_eq!(train(folder.path(), &["depth=0"], &[]).code, Some(2));
}

#[test]
fn bad_weights_are_refused_with_the_cause_before_any_reply() {
    let folder = tempfile::tempdir().unwrap();
    let good = fs::read(stored("version-1.weights")).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() - 6] ^= 1;
    for (bytes, cause) in [
        (&good[..good.len() / 2], "damaged: it is cut short"),
        (&flipped, "damaged: "),
        (b"", "not a file of weights"),
        (b"monoku othello-weights 9\n", "format version 9 needs a newer monoku"),
        (b"monoku othello-samples 1\n", "not weights"),
    ] {
        let path = folder.path().join("bad");
        fs::write(&path, bytes).unwrap();
        let finished = run(&["--weights", text(&path)], "name\n");
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(1), ""));
        assert!(
            finished.stderr.contains(cause) && finished.stderr.contains(text(&path)),
            "{}",
            finished.stderr
        );
    }
}

#[test]
fn files_of_format_version_1_still_open() {
    assert_eq!(score(&stored("version-1.weights"), "f5d6c3"), 0.41);
    let finished = resume_stored("version-1-run", "othello", "games=2,depth=1,exact=4,epochs=1");
    assert_eq!(finished.objects()[0]["positions"], 58);
}

#[test]
fn a_five_in_a_row_run_gives_the_same_weights_however_it_is_split_and_they_play() {
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, options: &str| {
        let (dir, round) = (folder.path().join(name), "games=20,nodes=50,epochs=2");
        let args = ["train", "--game", "renju", "--json", "--dir", text(&dir), "--round", round];
        let finished = run(&args.into_iter().chain(options.split(' ')).collect::<Vec<_>>(), "");
        (finished.code, finished.stdout, fs::read(dir.join("round-01/weights")).ok())
    };
    assert_eq!(train("pieces", "--shard 2/2"), (Some(0), String::new(), None));
    let whole = train("whole", "--threads 1");
    assert!(whole.2.is_some() && train("pieces", "--threads 3") == whole);
    assert_ne!(
        score(&folder.path().join("whole/round-01/weights"), "h8 h9"),
        score(&stored("version-1.weights"), "h8 h9")
    );
    assert_eq!(train("whole", "--round exact=5").0, Some(2));
}

#[test]
fn five_in_a_row_files_of_format_version_1_still_open() {
    assert_eq!(score(&stored("version-1-renju.weights"), "h8 h9"), -1.0);
    let finished = resume_stored("version-1-renju-run", "renju", "games=2,nodes=50,epochs=1");
    // Of its 39 positions, two have a short win by fours and so are not fitted.
    assert_eq!(finished.objects()[0]["positions"], 37);
}

#[test]
fn an_othello_fit_of_older_samples_alone_keeps_to_its_rate() {
    let folder = tempfile::tempdir().unwrap();
    let small = ["--size", "4", "--from", "built-in"];
    let [older, check] = ["1", "2"].map(|seed| {
        let dir = folder.path().join(seed);
        train(
            &dir,
            &["games=20,depth=1,exact=6"],
            &[&small[..], &["--seed", seed, "--shard", "1/1"]].concat(),
        );
        dir
    });
    let [slow, fast] = ["rate=1", "rate=400"].map(|rate| {
        let (dir, round) = (folder.path().join(rate), format!("games=0,depth=1,exact=6,epochs=20,{rate}"));
        let samples = ["--samples", text(&older), "--validation", text(&check)];
        let summary = train(&dir, &[&round], &[small, samples].concat()).objects().remove(0);
        (summary["error"].as_f64().unwrap() - summary["error_before"].as_f64().unwrap()).abs()
    });
    assert!(slow < fast, "{slow} {fast}");
}

#[test]
fn each_othello_board_has_weights_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, out) = (folder.path().join("run"), folder.path().join("out"));
    let round = ["games=40,depth=1,exact=6,epochs=2"];
    assert_eq!(train(&dir, &round, &["--size", "6", "--out", text(&out)]).code, Some(0));
    assert!(train(&dir, &round, &["--blocked"]).stderr.contains("begun with another game, board"));
    let (six, others) = ("--------------OX----XO-------------- X", stored("version-1.weights"));
    assert_ne!(score(&out, six), score(&others, six));
    assert_eq!(score(&out, "f5d6c3"), score(&stored("version-1-renju.weights"), "f5d6c3"));
}

fn train_renju(dir: &Path, options: &[&str]) -> Finished {
    run(&[&["train", "--game", "renju", "--json", "--dir", text(dir)], options].concat(), "")
}

#[test]
fn a_run_goes_on_from_given_weights_and_keeps_its_own_copy() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, start] = ["first", "second", "start"].map(|name| folder.path().join(name));
    let round = "games=20,nodes=100,epochs=1";
    let foreseen = |finished: Finished| finished.objects()[0]["policy_accuracy"].as_f64().unwrap();
    assert!(
        foreseen(train_renju(&first, &["--from", "built-in", "--round", round, "--out", text(&start)])) > 0.3
    );
    assert!(foreseen(train_renju(&second, &["--from", text(&start), "--round", round])) > 0.3);
    assert!(fs::read(second.join("start.weights")).unwrap() == fs::read(&start).unwrap());

    let refused = train_renju(&second, &["--from", "built-in", "--round", round]);
    assert!(refused.code == Some(1) && refused.stderr.contains("--from"), "{}", refused.stderr);
    let other_game = stored("version-1.weights");
    let refused = train_renju(&folder.path().join("third"), &["--from", text(&other_game), "--round", round]);
    assert!(refused.code == Some(1) && refused.stderr.contains("not renju-weights"), "{}", refused.stderr);
}

#[test]
fn a_network_grows_in_any_round_and_keeps_its_dimensions_in_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, grown) =
        ("games=10,nodes=50,epochs=1", "games=10,nodes=50,epochs=1,width=64,regions=1,mixing=1,tiles=2");
    let finished = train_renju(folder.path(), &["--round", plain, "--round", grown, "--round", plain]);
    assert_eq!((finished.code, finished.objects().len()), (Some(0), 3));
    let size = |round| fs::metadata(folder.path().join(round).join("checkpoint")).unwrap().len();
    assert!(size("round-01") < size("round-02") && size("round-02") == size("round-03"));
    assert!(score(&folder.path().join("round-03/weights"), "h8 h9").abs() < 6000.0);
    assert!(train_renju(folder.path(), &["--round", "width=48"]).stderr.contains("32, 64, 96 or 128"));
}

#[test]
fn a_fit_adds_older_samples_of_its_own_rule_and_is_measured_on_a_fixed_set() {
    let folder = tempfile::tempdir().unwrap();
    let [caro, standard] = ["caro", "standard"].map(|rule| {
        let (dir, round) = (folder.path().join(rule), format!("games=10,nodes=50,rule={rule}"));
        train_renju(&dir, &["--from", "built-in", "--round", &round, "--shard", "1/1"]);
        dir
    });
    let fit = |name: &str, options: &[&str]| {
        let round = ["--from", "built-in", "--round", "games=2,nodes=50,epochs=1,rule=caro", "--seed"];
        train_renju(&folder.path().join(name), &[&round, options].concat()).objects().remove(0)
    };
    let alone = fit("alone", &["2"]);
    assert_eq!(fit("other-rule", &["2", "--samples", text(&standard)]), alone);
    let with_older = fit("older", &["2", "--samples", text(&caro)]);
    assert!(with_older["positions"].as_u64() > alone["positions"].as_u64());
    assert_eq!(fit("twice", &["2", "--samples", text(&caro), "--samples", text(&caro)]), with_older);

    let measured = fit("measured", &["2", "--samples", text(&caro), "--validation", text(&caro)]);
    assert_eq!(measured["positions"], alone["positions"]);
    assert_eq!(
        fit("reseeded", &["3", "--validation", text(&caro)])["error_before"],
        measured["error_before"]
    );

    let empty = tempfile::tempdir().unwrap();
    let refused = train_renju(&folder.path().join("refused"), &["--samples", text(empty.path())]);
    assert!(refused.stderr.contains("it holds no .samples file"), "{}", refused.stderr);
}
