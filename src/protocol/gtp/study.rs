//! The private commands that search without playing, and GoGui's menu of them.

use super::error::{Answer, CommandError};
use super::session::Gtp;
use super::wire::{number, pairs, seconds, vertex, vertex_name, vertex_names};
use crate::base::split_word;
use crate::engine::{Goal, Query};
use crate::game::{Game, Position};
use crate::protocol::proving;
use crate::search::{Budget, Clock, Limits, Line, Report, StopSignal};
use crate::study::{Diagram, score_label};

struct SearchOptions {
    limits: Limits,
    lines: usize,
}

/// A line for each entry: how to show its answer, its label, and its command.
pub fn gogui_menu(game: Game) -> String {
    let for_any_game = [
        "pspairs/Scores/monoku-scores",
        "var/Best Line/monoku-line",
        "string/Best Moves/monoku-analyze multipv 5",
        "string/Book Moves/monoku-book",
        "plist/Legal Moves/gogui-rules_legal_moves",
    ];
    let its_own: &[&str] = match game {
        Game::Othello => &["string/Solve/monoku-solve exact", "string/Solve Win or Loss/monoku-solve wld"],
        Game::FiveInARow(_) => &[
            "string/Win by Fours/monoku-solve vcf",
            "string/Win by Threats/monoku-solve vct",
            "string/Defences/monoku-solve vct defend",
            "pspairs/Fouls/monoku-fouls",
        ],
    };
    [&for_any_game, its_own].concat().join("\n")
}

/// Without limits of its own, it has those of a move.
fn timed_search(
    gtp: &mut Gtp,
    goal: impl FnOnce(usize) -> Goal,
    arguments: &str,
    stop: &StopSignal,
) -> Result<Report, CommandError> {
    let SearchOptions { mut limits, lines } = parse_options(arguments)?;
    if limits == Limits::default() {
        limits = gtp.options.move_limits(Clock::default(), 1, None, None);
    }
    Ok(gtp.engine.search(gtp.game.position(), &Query::new(goal(lines), limits), stop, &mut |_| {})?)
}

pub fn analyze(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    Ok(describe(&timed_search(gtp, Goal::Lines, arguments, stop)?))
}

pub fn best_line(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    Ok(vertex_names(&timed_search(gtp, |_| Goal::Lines(1), arguments, stop)?.best().pv))
}

pub fn scores(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    let goal = Diagram::goal_for_scores(gtp.game.position());
    let report = timed_search(gtp, |_| goal, arguments, stop)?;
    let pair = |line: &Line| Some(format!("{} {}", vertex_name(*line.pv.first()?), score_label(line)));
    Ok(report.lines.iter().filter_map(pair).collect::<Vec<_>>().join("\n"))
}

/// A line for each move in the book: its score and proof, or `none none`, and its number of games.
pub fn book_moves(gtp: &mut Gtp) -> String {
    let position = gtp.game.position();
    let Some(book) = gtp.engine.book() else { return String::new() };
    let mut lines = Vec::new();
    for known in book.probe(position).moves {
        let score = known.score.map_or("none none".into(), |score| format!("{score} {}", known.proof.name()));
        let games = position.after(known.mv).ok().and_then(|next| book.games(&next)).unwrap_or(0);
        lines.push(format!("{} {score} games {games}", vertex_name(known.mv)));
    }
    lines.join("\n")
}

pub fn solve(gtp: &mut Gtp, arguments: &str, stop: &StopSignal) -> Answer {
    let position = gtp.game.position();
    if let Position::FiveInARow(_) = position {
        let (mut question, options) = proving::parse_question(arguments, position, vertex)?;
        question.limits = parse_options(&options)?.limits;
        return Ok(proving::answer(&mut gtp.engine, position, &question, stop, vertex_name)?.join("\n"));
    }
    let (mode, options) = split_word(arguments);
    let goal = match mode.to_ascii_lowercase().as_str() {
        "exact" => Goal::Solve,
        "wld" => Goal::Outcome,
        _ => return Err(CommandError::Expected("the mode exact or wld")),
    };
    let SearchOptions { limits, lines } = parse_options(options)?;
    Ok(describe(&gtp.engine.search(position, &Query::new(goal(lines), limits), stop, &mut |_| {})?))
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
