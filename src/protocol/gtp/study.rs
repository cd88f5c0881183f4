//! The private commands that search without playing: `monoku-analyze` and `monoku-solve`.

use super::error::{Answer, CommandError};
use super::session::Gtp;
use super::wire::{number, pairs, seconds, vertex, vertex_name, vertex_names};
use crate::base::split_word;
use crate::engine::{Goal, Query};
use crate::game::Position;
use crate::protocol::proving;
use crate::search::{Budget, Clock, Limits, Line, Report, StopSignal};

struct SearchOptions {
    limits: Limits,
    lines: usize,
}

pub fn analyze(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    let SearchOptions { mut limits, lines } = parse_options(arguments)?;
    if limits == Limits::default() {
        limits = gtp.options.move_limits(Clock::default(), 1, None, None);
    }
    search(gtp, &Query::new(Goal::Lines(lines), limits), stop)
}

pub fn solve(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    if let Position::FiveInARow(position) = gtp.game.position() {
        let (question, options) = proving::parse_question(arguments, position, vertex)?;
        let limits = parse_options(&options)?.limits;
        return Ok(
            proving::answer(&mut gtp.engine, position, question, limits, stop, vertex_name)?.join("\n")
        );
    }
    let (mode, options) = split_word(arguments);
    let goal = match mode.to_ascii_lowercase().as_str() {
        "exact" => Goal::Solve,
        "wld" => Goal::Outcome,
        _ => return Err(CommandError::Expected("the mode exact or wld")),
    };
    let SearchOptions { limits, lines } = parse_options(options)?;
    search(gtp, &Query::new(goal(lines), limits), stop)
}

fn search(gtp: &mut Gtp, query: &Query, stop: &StopSignal) -> Answer {
    let result = gtp.engine.search(gtp.game.position(), query, stop, &mut |_| {})?;
    Ok(describe(&result.report))
}

/// Pairs of `time`, `depth`, `nodes` or `multipv` and a number.
fn parse_options(arguments: &str) -> Result<SearchOptions, CommandError> {
    let mut options = SearchOptions { limits: Limits::default(), lines: 1 };
    for (key, value) in pairs(arguments) {
        match key.as_str() {
            "time" => options.limits.time = Some(Budget::fixed(seconds(value)?)),
            "depth" => options.limits.depth = Some(number(value)?),
            "nodes" => options.limits.nodes = Some(number(value)?),
            "multipv" => options.lines = number(value)?,
            _ => return Err(CommandError::UnknownKey { key, known: "time, depth, nodes or multipv" }),
        }
    }
    Ok(options)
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
