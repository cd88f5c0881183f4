//! The private commands that search without playing: `monoku-analyze` and `monoku-solve`.

use super::Gtp;
use super::wire::{number, pairs, seconds, unknown_key, vertex_name, vertex_names};
use crate::game::Position;
use crate::othello::Goal;
use crate::protocol::split_word;
use crate::search::{Budget, Clock, Limits, Line, Query, Report, StopSignal};

impl Gtp {
    pub(super) fn analyze(&mut self, arguments: &str, stop: &StopSignal) -> Result<String, String> {
        let mut query = parse_query(arguments)?;
        if query.limits == Limits::default() {
            query.limits = self.options.move_limits(Clock::default(), 1, None, None);
        }
        let report = self.engine.analyze(&self.position, &query, stop, &mut |_| {});
        report.map(|report| describe(&report)).map_err(|error| error.to_string())
    }

    pub(super) fn solve(&mut self, arguments: &str, stop: &StopSignal) -> Result<String, String> {
        let (mode, options) = split_word(arguments);
        let query = parse_query(options)?;
        let answer = match (&self.position, mode.to_ascii_lowercase().as_str()) {
            (Position::Othello(position), mode @ ("exact" | "wld")) => {
                let goal = if mode == "exact" { Goal::Exact } else { Goal::Outcome };
                self.engine
                    .search_othello(position, &query, goal, stop, &mut |_| {})
                    .map(|report| describe(&report))
            }
            (Position::FiveInARow(position), "vcf") => {
                self.engine.solve_vcf(position, query.limits, stop).map(|solution| {
                    format!("{} {}", solution.verdict.name(), vertex_names(&solution.pv)).trim_end().into()
                })
            }
            (Position::Othello(_), _) => return Err("syntax error: expected the mode exact or wld".into()),
            (Position::FiveInARow(_), _) => return Err("syntax error: expected the mode vcf".into()),
        };
        answer.map_err(|error| error.to_string())
    }
}

/// Pairs of `time`, `depth`, `nodes` or `multipv` and a number.
fn parse_query(arguments: &str) -> Result<Query, String> {
    let mut query = Query::analysis(Limits::default());
    for (key, value) in pairs(arguments) {
        match key.as_str() {
            "time" => query.limits.time = Some(Budget::fixed(seconds(value)?)),
            "depth" => query.limits.depth = Some(number(value)?),
            "nodes" => query.limits.nodes = Some(number(value)?),
            "multipv" => query.lines = number(value)?,
            _ => return Err(unknown_key(&key, "time, depth, nodes or multipv")),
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
