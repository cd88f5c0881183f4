//! A match's report, as text and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::arena::{MatchPlan, Performance, Reason, SprtState, Standing, Standings};
use crate::base::Shard;
use crate::cli::render::seconds;
use crate::game::Game;

const HEADINGS: [&str; 12] = [
    "Engine",
    "Rating",
    "Elo",
    "95% interval",
    "Score",
    "Won",
    "Drawn",
    "Lost",
    "Discs",
    "CPU s",
    "a game",
    "Faults",
];

fn counts_text(counts: &BTreeMap<Reason, usize>) -> String {
    counts.iter().map(|(reason, count)| format!("{count} {}", reason.name())).collect::<Vec<_>>().join(", ")
}

/// The first column is left-aligned, and so is the last if it is text. The rest are right-aligned.
fn table(rows: &[Vec<String>], last_is_text: bool) -> String {
    let columns = rows[0].len();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..columns {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let is_text = column == 0 || (last_is_text && column + 1 == columns);
        for (line, row) in lines.iter_mut().zip(rows) {
            let cell = &row[column];
            *line += &if is_text { format!("{cell:<width$}  ") } else { format!("{cell:>width$}  ") };
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Each engine's points against each other one, both in the given `order`.
fn cross_table(engines: &[Standing], order: &[usize]) -> String {
    let mut heading = vec![String::new()];
    heading.extend(order.iter().map(|&engine| engines[engine].name.clone()));
    let mut rows = vec![heading];
    for &engine in order {
        let mut row = vec![engines[engine].name.clone()];
        for &opponent in order {
            let met = engines[engine].against[opponent];
            row.push(if met.games() > 0 { format!("{}/{}", met.points(), met.games()) } else { "-".into() });
        }
        rows.push(row);
    }
    table(&rows, false)
}

fn signed(number: Option<f64>, decimals: usize) -> String {
    number.map_or("-".into(), |number| format!("{number:+.decimals$}"))
}

fn ranking_row(engine: &Standing) -> Vec<String> {
    let total = &engine.total;
    let [low, high] = total.pairs.elo_interval();
    let games = total.games().max(1) as f64;
    vec![
        engine.name.clone(),
        signed(engine.rating, 0),
        signed(total.elo(), 0),
        format!("{low:+.0} to {high:+.0}"),
        format!("{:.1}%", 100.0 * total.points() / games),
        total.wins.to_string(),
        total.draws.to_string(),
        total.losses.to_string(),
        signed(engine.discs(), 1),
        format!("{:.1}", seconds(engine.cpu)),
        format!("{:.2}", seconds(engine.cpu) / games),
        counts_text(&engine.faults),
    ]
}

fn sprt_text(state: &SprtState) -> String {
    let [lower, upper] = state.test.bounds();
    let verdict = state.accepted().map_or("undecided".into(), |hypothesis| format!("{hypothesis} accepted"));
    let (elo0, elo1) = (state.test.elo0, state.test.elo1);
    format!(
        "SPRT {elo0},{elo1}: {verdict} after {} pairs, LLR {:.2} ({lower:.2}, {upper:.2})",
        state.pairs, state.llr
    )
}

pub fn text(plan: &MatchPlan, standings: &Standings) -> String {
    let (variant, engines) = (plan.setup.variant, &standings.engines);
    let shard = if plan.shard == Shard::WHOLE { String::new() } else { format!(", shard {}", plan.shard) };
    let (played, planned) = (standings.played, standings.played + standings.missing);
    let title =
        format!("{} {1}x{1}{shard}: {played} of {planned} games", variant.game().name(), variant.size());

    let mut order: Vec<usize> = (0..engines.len()).collect();
    let rating = |engine: usize| engines[engine].rating.unwrap_or(f64::NEG_INFINITY);
    order.sort_by(|&one, &other| rating(other).total_cmp(&rating(one)));
    let mut ranking = vec![HEADINGS.map(String::from).to_vec()];
    ranking.extend(order.iter().map(|&engine| ranking_row(&engines[engine])));
    let is_needless = |heading: &str| match heading {
        "Rating" => engines.len() == 2,
        "Discs" => variant.game() != Game::Othello,
        _ => false,
    };
    for column in (0..HEADINGS.len()).rev().filter(|&column| is_needless(HEADINGS[column])) {
        ranking.iter_mut().for_each(|row| drop(row.remove(column)));
    }

    let mut notes = vec![format!("Endings: {}", counts_text(&standings.endings))];
    if let [first, _] = &engines[..] {
        notes.push(format!("Pairs in which {} scored 0 to 2 points: {:?}", first.name, first.total.pairs.0));
    }
    notes.extend(standings.sprt.as_ref().map(sprt_text));
    [title, table(&ranking, true), cross_table(engines, &order), notes.join("\n")].join("\n\n")
}

/// To a fixed number of decimals, so that every platform prints the same. JSON has no infinity: it is null.
fn rounded(number: f64, decimals: i32) -> Value {
    json!((number * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0)
}

fn performance_json(mut object: Value, performance: &Performance) -> Value {
    let fields = [
        ("games", json!(performance.games())),
        ("wins", json!(performance.wins)),
        ("draws", json!(performance.draws)),
        ("losses", json!(performance.losses)),
        ("score", rounded(performance.score(), 4)),
        ("elo", performance.elo().map_or(Value::Null, |elo| rounded(elo, 1))),
        ("elo_interval", json!(performance.pairs.elo_interval().map(|elo| rounded(elo, 1)))),
        ("pentanomial", json!(performance.pairs.0)),
    ];
    fields.into_iter().for_each(|(key, value)| object[key] = value);
    object
}

pub fn json(plan: &MatchPlan, standings: &Standings) -> Value {
    let engines = standings.engines.iter().map(|engine| {
        let object =
            json!({"name": engine.name, "cpu_seconds": seconds(engine.cpu), "faults": engine.faults});
        let mut object = performance_json(object, &engine.total);
        object["rating"] = json!(engine.rating.map(|rating| rounded(rating, 1)));
        if plan.setup.variant.game() == Game::Othello {
            object["discs"] = json!(engine.discs().map(|discs| rounded(discs, 2)));
        }
        object
    });
    let pairings = plan.setup.pairings().into_iter().map(|[first, second]| {
        let [first_name, second_name] = [first, second].map(|engine| &standings.engines[engine].name);
        performance_json(
            json!({"first": first_name, "second": second_name}),
            &standings.engines[first].against[second],
        )
    });
    let sprt = standings.sprt.map(|state| {
        let mut object = json!(state.test);
        object["pairs"] = json!(state.pairs);
        object["llr"] = rounded(state.llr, 3);
        object["bounds"] = json!(state.test.bounds().map(|bound| rounded(bound, 3)));
        object["accepted"] = json!(state.accepted());
        object
    });
    json!({
        "game": plan.setup.variant.game().name(),
        "size": plan.setup.variant.size(),
        "shard": plan.shard.to_string(),
        "games": standings.played,
        "missing": standings.missing,
        "engines": engines.collect::<Value>(),
        "pairings": pairings.collect::<Value>(),
        "endings": standings.endings,
        "sprt": sprt,
    })
}
