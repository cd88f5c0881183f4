//! `lz-analyze` and `kata-analyze`: an analysis that goes on until the client's next line.

use std::io;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::error::CommandError;
use super::session::Gtp;
use super::wire::{self, Command, vertex_name, vertex_names};
use crate::base::{Color, Evaluation, Move};
use crate::engine::{Goal, Query};
use crate::game::Position;
use crate::protocol::session::Output;
use crate::search::{Limits, Line, Proof, Report, StopSignal};

const USUAL_LINES: usize = 6;
const POLL: Duration = Duration::from_millis(2);
/// Othello has no win rate of its own. So many discs stand for odds of two to one.
const DISCS_PER_BIT: f64 = 4.0;
const NODES_PER_VISIT: u64 = 100;
/// Sabaki shows no score below the first, and Lizzie adds them up in 32 bits.
const VISITS: [u64; 2] = [10, 1 << 29];

#[derive(Clone, Copy)]
pub enum Style {
    /// Win rates in ten-thousandths.
    Leela,
    /// Win rates from 0 to 1, and a lead.
    Kata,
}

pub const LIVE_COMMANDS: [(&str, Style); 2] = [("lz-analyze", Style::Leela), ("kata-analyze", Style::Kata)];

struct Analysis {
    position: Position,
    query: Query,
    interval: Duration,
}

/// `[COLOR] [CENTISECONDS]`, and then keys with their values. Those that mean nothing here are passed over.
fn parse(gtp: &Gtp, arguments: &str) -> Result<Analysis, CommandError> {
    let mut words = arguments.split_whitespace().peekable();
    let named = words.next_if(|word| Color::from_name(word).is_some());
    let color = named.and_then(Color::from_name).unwrap_or(gtp.game.turn());
    let position = gtp.game.position_for(color).map_err(|cause| CommandError::CannotMove { color, cause })?;
    let mut centiseconds: u32 =
        words.next_if(|word| word.parse::<u32>().is_ok()).map_or(Ok(0), wire::number)?;
    let (mut lines, mut moves) = (USUAL_LINES, position.legal_moves());
    let all = moves.len();
    while let Some(key) = words.next() {
        let mut value = || words.next().ok_or(CommandError::Expected("a value after each key"));
        match key {
            "interval" => centiseconds = wire::number(value()?)?,
            "maxmoves" => lines = wire::number::<usize>(value()?)?.max(1),
            "minmoves" => lines = lines.max(wire::number(value()?)?),
            "allow" | "avoid" => {
                let (whose, vertices, _until) = (wire::color(value()?)?, value()?, value()?);
                let listed: Vec<Move> = vertices.split(',').map(wire::vertex).collect::<Result<_, _>>()?;
                moves.retain(|mv| whose != color || listed.contains(mv) == (key == "allow"));
            }
            _ => drop(value()?),
        }
    }
    if moves.is_empty() && all > 0 {
        return Err(CommandError::Expected("a move that is allowed"));
    }
    let only = if moves.len() < all { moves } else { Vec::new() };
    let query = Query { goal: Goal::Lines(lines), limits: Limits::default(), only };
    Ok(Analysis { position, query, interval: Duration::from_millis(10 * u64::from(centiseconds)) })
}

fn winrate(line: &Line) -> f64 {
    match line.score {
        Evaluation::Discs(discs) if line.proof >= Proof::Outcome => 0.5 + 0.5 * discs.clamp(-1.0, 1.0),
        Evaluation::Discs(discs) => 1.0 / (1.0 + (-discs / DISCS_PER_BIT).exp2()),
        score => score.winrate().unwrap_or(0.5),
    }
}

/// Clients rank by visits, so each move gets half of those of the one before.
fn info(report: &Report, style: Style) -> String {
    let mut parts = Vec::new();
    for (order, line) in (0u32..).zip(&report.lines) {
        let Some(&mv) = line.pv.first() else { continue };
        let most = (report.nodes / NODES_PER_VISIT).min(VISITS[1]);
        let visits = VISITS[0] + most.checked_shr(order + 1).unwrap_or(0);
        let rate = match style {
            Style::Leela => format!("{:.0}", 1e4 * winrate(line)),
            Style::Kata => format!("{:.4}", winrate(line)),
        };
        let lead = match (style, line.score) {
            (Style::Kata, Evaluation::Discs(discs)) => format!(" scoreMean {discs:.2} scoreLead {discs:.2}"),
            _ => String::new(),
        };
        let (mv, pv) = (vertex_name(mv), vertex_names(&line.pv));
        parts.push(format!(
            "info move {mv} visits {visits} winrate {rate} lcb {rate}{lead} order {order} pv {pv}"
        ));
    }
    parts.join(" ")
}

/// Passes on the latest of `updates` at most once an `interval`, until the client's next line.
fn relay(
    updates: Receiver<String>,
    interval: Duration,
    followed: &StopSignal,
    output: &mut Output,
) -> io::Result<()> {
    let (mut latest, mut last_sent) = (None, Instant::now());
    while !followed.is_raised() {
        std::thread::sleep(POLL);
        latest = updates.try_iter().last().or(latest);
        if let Some(text) = latest.take_if(|text| !text.is_empty() && last_sent.elapsed() >= interval) {
            output.line(text)?;
            last_sent = Instant::now();
        }
    }
    Ok(())
}

pub fn analyze(
    gtp: &mut Gtp,
    command: &Command,
    style: Style,
    followed: &StopSignal,
    output: &mut Output,
) -> io::Result<()> {
    let Analysis { position, query, interval } = match parse(gtp, &command.arguments) {
        Ok(analysis) => analysis,
        Err(error) => return output.line(wire::response(&command.id, Err(error))),
    };
    output.line(format_args!("={} ", command.id))?;
    let (stop, give_up) = followed.with_own_switch();
    let (sender, updates) = channel();
    std::thread::scope(|scope| {
        let search = move || {
            let mut send = |report: &Report| drop(sender.send(info(report, style)));
            // A failure shows again when a move is asked for.
            if let Ok(result) = gtp.engine.search(&position, &query, &stop, &mut send) {
                send(&result.report);
            }
        };
        std::thread::Builder::new().spawn_scoped(scope, search)?;
        relay(updates, interval, followed, output).inspect_err(|_| give_up.stop_requests_before(u64::MAX))
    })?;
    output.line("")
}
