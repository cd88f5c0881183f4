use serde_json::{Value, json};

use crate::child::{Engine, run};

const ENDGAME: &str = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
const FOUR_THREE: &str = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

fn replies(args: &[&str], requests: &[Value]) -> Vec<Value> {
    let finished = run(args, requests.iter().map(|request| format!("{request}\n")).collect::<String>());
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    finished.objects()
}

fn next(engine: &mut Engine) -> Value {
    serde_json::from_str(&engine.line()).unwrap()
}

fn without_time(mut answer: Value) -> Value {
    answer.as_object_mut().unwrap().remove("seconds");
    answer
}

/// The command line that asks the same as a request.
fn shell_arguments(request: &Value) -> Vec<String> {
    let mut args = vec![request["do"].as_str().unwrap().to_string(), "--json".into()];
    if request["do"] != "forbid" && request.get("threads").is_none() {
        args.push("--threads=1".into());
    }
    for (name, value) in request.as_object().unwrap() {
        let (flag, text) = (name.replace('_', "-"), value.as_str().map_or(value.to_string(), String::from));
        match (name.as_str(), value) {
            ("do", _) => {}
            ("position", _) => args.push(text),
            (_, Value::Bool(true)) => args.push(format!("--{flag}")),
            _ => args.push(format!("--{flag}={text}")),
        }
    }
    args
}

#[test]
fn each_request_gets_the_shells_answer_whatever_came_before() {
    let requests = [
        json!({"do": "analyze", "position": "f5d6", "depth": 5, "multipv": 3}),
        json!({"do": "analyze", "position": "f5", "book": "built-in", "depth": 2}),
        json!({"do": "analyze", "position": "f5", "depth": 2, "only": "f4,f6", "hash": 1, "portable": true}),
        json!({"do": "analyze", "game": "freestyle", "size": 20, "position": "k10 k11", "nodes": 3000}),
        json!({"do": "analyze", "blocked": "random", "seed": 5, "depth": 3}),
        json!({"do": "analyze", "position": ENDGAME, "exact": 12, "depth": 1}),
        json!({"do": "solve", "position": ENDGAME, "all": true}),
        json!({"do": "solve", "position": ENDGAME, "wld": true}),
        json!({"do": "solve", "position": format!("{ENDGAME}; B3:+4;"), "check": true}),
        json!({"do": "solve", "position": FOUR_THREE, "mode": "vcf", "shortest": true, "within": 3}),
        json!({"do": "solve", "position": FOUR_THREE, "move": "h8", "threat_depth": 2}),
        json!({"do": "solve", "position": FOUR_THREE, "threats": true}),
        json!({"do": "solve", "position": "h8 a1 i8 a3 j8", "defend": true, "mode": "vcf"}),
        json!({"do": "forbid", "position": "g8 a1 i8 a3 h7 a5 h9 a7"}),
        json!({"do": "opening", "position": "Tiger"}),
        json!({"do": "opening", "position": "Sosei", "opening_rule": "rif", "multipv": 2, "nodes": 5000}),
        json!({"do": "opening", "position": "h8 h9 j10 g7", "offers": 2, "nodes": 5000}),
        json!({"do": "review", "position": "Tiger f4", "depth": 2, "skip": 2, "view": "white"}),
        json!({"do": "review", "position": "(;GM[4];B[aa])(;GM[4];B[hh];W[hg];B[aa])", "pick": 2, "until": 2, "nodes": 500}),
    ];
    let answers = replies(&[], &requests);
    assert_eq!(answers.len(), requests.len());
    for (request, answer) in requests.iter().zip(answers) {
        let args = shell_arguments(request);
        let shell = run(&args.iter().map(String::as_str).collect::<Vec<_>>(), "");
        assert_eq!(answer.get("error"), None, "{request}");
        assert_eq!(
            vec![without_time(answer)],
            Vec::from_iter(shell.objects().into_iter().map(without_time)),
            "{request}"
        );
    }
}

#[test]
fn a_bad_request_names_its_cause_and_spoils_only_itself() {
    let cases = [
        (r#"{"id":3,"#, "not a JSON object"),
        ("[1]", "not a JSON object"),
        (r#"{"id":1}"#, "do must be"),
        (r#"{"id":1,"do":"dance"}"#, "not \"dance\""),
        (r#"{"id":1,"do":"stop","now":true}"#, "unknown field \"now\""),
        (r#"{"id":1,"do":"moves","position":"f5 f5"}"#, "column 4: f5 is already occupied"),
        (r#"{"id":1,"do":"moves"}"#, "cannot tell which game"),
        (r#"{"id":1,"do":"moves","game":"renju","size":99}"#, "sizes 5 to 22"),
        (r#"{"id":1,"do":"moves","position":"f5","depth":3}"#, "unknown field \"depth\""),
        (r#"{"id":1,"do":"forbid","game":"othello"}"#, "Othello has no fouls"),
        (r#"{"id":1,"do":"analyze","position":"f5","depth":0}"#, "depth: it must be at least 1"),
        (r#"{"id":1,"do":"analyze","position":"f5","depth":"3"}"#, "depth: invalid type"),
        (r#"{"id":1,"do":"analyze","position":"f5","time":-1}"#, "time: expected"),
        (r#"{"id":1,"do":"analyze","position":"f5","only":["a1"]}"#, "a1 flips no disc"),
        (r#"{"id":1,"do":"analyze","position":"f5","book":"my.book"}"#, "book: expected built-in or none"),
        (r#"{"id":1,"do":"analyze","position":"f5","infinite":true,"time":1}"#, "infinite: it cannot"),
        (r#"{"id":1,"do":"solve","position":"h8","proof":"x.sgf"}"#, "unknown field \"proof\""),
        (r#"{"id":1,"do":"solve","position":"h8","wld":true}"#, "is for Othello"),
        (r#"{"id":1,"do":"review","position":"(;GM[2];B[fe])(;GM[2];B[fe])"}"#, "one game"),
    ];
    let mut engine = Engine::start(&["--protocol", "json"]);
    for (line, cause) in cases {
        engine.send(line);
        let reply = next(&mut engine);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(cause)), "{line}: {reply}");
        assert_eq!(reply["id"] == 1, line.contains(r#""id":1"#));
    }
    engine.send(r#"{"id":[1,{"a":null}],"do":"moves","game":"othello","position":"d3c3b3d2e1d6d7e3f4"}"#);
    let reply = next(&mut engine);
    assert_eq!(reply["id"], json!([1, {"a": null}]));
    assert_eq!((&reply["moves"], &reply["outcome"]), (&json!([]), &json!("black")));
    assert!(engine.finish().is_empty());
}

#[test]
fn a_stop_ends_the_request_with_its_id_or_else_all() {
    let endless =
        |id| json!({"id": id, "do": "analyze", "position": "h8 h9", "infinite": true, "stream": true});
    let mut engine = Engine::start(&[]);
    engine.send(&[endless(1), endless(2), endless(3)].map(|request| request.to_string()).join("\n"));
    engine.send(r#"{"do":"stop","id":2}"#);
    for depth in 1..=6 {
        let reply = next(&mut engine);
        assert_eq!(
            (&reply["id"], &reply["depth"], &reply["final"]),
            (&json!(1), &json!(depth), &json!(false))
        );
    }
    let mut last_of = |command: &str| {
        engine.send(command);
        let reply = engine.line_where(|line| line.contains(r#""final":true"#));
        serde_json::from_str::<Value>(&reply).unwrap()["id"].clone()
    };
    assert_eq!([r#"{"do":"stop","id":1}"#, "", r#"{"do":"stop"}"#].map(&mut last_of), [1, 2, 3]);

    // A stop never reaches a later request, even one with the same id.
    engine.send(r#"{"id":1,"do":"analyze","position":"h8 h9","depth":7}"#);
    assert_eq!(next(&mut engine)["depth"], 7);
    engine.send(&endless(4).to_string());
    assert!(engine.finish().last().unwrap().contains(r#""final":true"#));
}

#[test]
fn the_command_line_gives_the_usual_game_and_caps_each_search() {
    let requests = [
        json!({"do": "moves"}),
        json!({"do": "moves", "game": "othello"}),
        json!({"do": "analyze", "position": "e5", "depth": 9}),
        json!({"do": "analyze", "position": "e5", "infinite": true}),
    ];
    let answers = replies(&["--game", "freestyle", "--size", "9", "--depth", "2"], &requests);
    assert_eq!([0, 1].map(|index| answers[index]["moves"].as_array().unwrap().len()), [81, 4]);
    assert_eq!([&answers[2]["depth"], &answers[3]["depth"]], [2, 2]);
}
