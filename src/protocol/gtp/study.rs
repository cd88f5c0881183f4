//! The private commands that search without playing: `monoku-analyze` and `monoku-solve`.

use super::error::{Answer, CommandError};
use super::session::Gtp;
use super::wire::{number, pairs, seconds, vertex, vertex_name, vertex_names};
use crate::base::split_word;
use crate::game::Position;
use crate::othello::Goal;
use crate::protocol::proving;
use crate::search::{Budget, Clock, Limits, Line, Query, Report, StopSignal};

pub fn analyze(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    let mut query = parse_query(arguments)?;
    if query.limits == Limits::default() {
        query.limits = gtp.options.move_limits(Clock::default(), 1, None, None);
    }
    let report = gtp.engine.analyze(gtp.game.position(), &query, stop, &mut |_| {})?;
    Ok(describe(&report))
}

pub fn solve(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    match gtp.game.position() {
        Position::Othello(position) => {
            let (mode, options) = split_word(arguments);
            let goal = match mode.to_ascii_lowercase().as_str() {
                "exact" => Goal::Exact,
                "wld" => Goal::Outcome,
                _ => return Err(CommandError::Expected("the mode exact or wld")),
            };
            let report =
                gtp.engine.search_othello(position, &parse_query(options)?, goal, stop, &mut |_| {})?;
            Ok(describe(&report))
        }
        Position::FiveInARow(position) => {
            let (question, options) = proving::parse_question(arguments, position, vertex)?;
            let solution = gtp.engine.prove(position, question, parse_query(&options)?.limits, stop)?;
            Ok(proving::describe(&solution, question, vertex_name).join("\n"))
        }
    }
}

/// Pairs of `time`, `depth`, `nodes` or `multipv` and a number.
fn parse_query(arguments: &str) -> Result<Query, CommandError> {
    let mut query = Query::analysis(Limits::default());
    for (key, value) in pairs(arguments) {
        match key.as_str() {
            "time" => query.limits.time = Some(Budget::fixed(seconds(value)?)),
            "depth" => query.limits.depth = Some(number(value)?),
            "nodes" => query.limits.nodes = Some(number(value)?),
            "multipv" => query.lines = number(value)?,
            _ => return Err(CommandError::UnknownKey { key, known: "time, depth, nodes or multipv" }),
        }
    }
    Ok(query)
}

fn describe(report: &Report) -> String {
    let line = |line: &Line| match line.pv.first() {
        Some(&mv) => {
            format!("{} {} {} pv {}", vertex_name(mv), line.score, line.proof.name(), vertex_names(&line.pv))
        }
        None => format!("none {} {}", line.score, line.proof.name()),
    };
    report.lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
