//! The commands of Leela Zero and KataGo that report on a search while it runs.

use std::collections::HashSet;
use std::io;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::error::CommandError;
use super::session::Gtp;
use super::wire::{self, vertex_name, vertex_names};
use crate::base::{Color, Evaluation, Move, Point};
use crate::engine::{Goal, Query};
use crate::game::Position;
use crate::protocol::session::{Output, Request};
use crate::renju::SIZES;
use crate::search::{Certainty, Limits, Line, Report, StopSignal};

const USUAL_LINES: usize = 6;
const POLL: Duration = Duration::from_millis(2);
/// Othello has no win rate of its own. So many discs stand for odds of two to one.
const DISCS_PER_BIT: f64 = 4.0;
const NODES_PER_VISIT: u64 = 100;
/// Sabaki shows no score for a move with fewer visits.
const MIN_VISITS: u64 = 10;
/// Lizzie adds the visits up in 32 bits.
const MAX_VISITS: u64 = 1 << 29;

#[derive(Clone, Copy)]
pub enum ReportFormat {
    /// Win rates in ten-thousandths.
    Leela,
    /// Win rates from 0 to 1, and a lead.
    Kata,
}

/// A command that writes its own response, a line at a time.
pub type LiveHandler = fn(&mut Gtp, LiveRequest, &Request, &mut Output) -> io::Result<()>;

pub const LIVE_COMMANDS: [(&str, ReportFormat, LiveHandler); 4] = [
    ("lz-analyze", ReportFormat::Leela, analyze),
    ("kata-analyze", ReportFormat::Kata, analyze),
    ("lz-genmove_analyze", ReportFormat::Leela, genmove),
    ("kata-genmove_analyze", ReportFormat::Kata, genmove),
];

/// What a live command asks for.
pub struct LiveRequest {
    format: ReportFormat,
    color: Color,
    position: Position,
    lines: usize,
    /// The moves to choose from; empty means every move.
    only: Vec<Move>,
    interval: Duration,
}

impl LiveRequest {
    /// `[COLOR] [CENTISECONDS]`, and then keys with their values. Keys that mean nothing here are ignored.
    pub fn parse(gtp: &Gtp, arguments: &str, format: ReportFormat) -> Result<LiveRequest, CommandError> {
        let mut words = arguments.split_whitespace().peekable();
        let named = words.next_if(|word| Color::from_name(word).is_some());
        let color = named.and_then(Color::from_name).unwrap_or(gtp.game.turn());
        let position = gtp.position_for(color)?;
        let mut centiseconds: u32 =
            words.next_if(|word| word.parse::<u32>().is_ok()).map_or(Ok(0), wire::number)?;
        let mut lines = USUAL_LINES;
        let mut allowed: Option<HashSet<Move>> = None;
        let mut avoided = HashSet::new();
        while let Some(key) = words.next() {
            let mut value = || words.next().ok_or(CommandError::Expected("a value after each key"));
            match key.to_ascii_lowercase().as_str() {
                "interval" => centiseconds = wire::number(value()?)?,
                "maxmoves" => lines = wire::number::<usize>(value()?)?.max(1),
                "minmoves" => lines = lines.max(wire::number(value()?)?),
                key @ ("allow" | "avoid") => {
                    let (whose, moves, _plies) = (wire::color(value()?)?, move_list(value()?)?, value()?);
                    if whose == color {
                        let set = if key == "allow" { allowed.get_or_insert_default() } else { &mut avoided };
                        set.extend(moves);
                    }
                }
                _ => drop(value()?),
            }
        }
        let only = choices(&position, allowed.as_ref(), &avoided)?;
        let interval = Duration::from_millis(10 * u64::from(centiseconds));
        Ok(LiveRequest { format, color, position, lines, only, interval })
    }
}

/// A list like `A1,H8:J9,pass,resign`, in which `H8:J9` is the rectangle with those corners.
fn move_list(text: &str) -> Result<HashSet<Move>, CommandError> {
    let mut moves = HashSet::new();
    // The engine never resigns, so there is nothing to allow or avoid.
    for item in text.split(',').filter(|item| !item.is_empty() && !item.eq_ignore_ascii_case("resign")) {
        let Some((from, to)) = item.split_once(':') else {
            moves.insert(wire::vertex(item)?);
            continue;
        };
        let (from, to) = (wire::point(from)?, wire::point(to)?);
        let columns = from.x.min(to.x)..=from.x.max(to.x);
        let rows = from.y.min(to.y)..=from.y.max(to.y);
        let inside = |point: &Point| columns.contains(&point.x) && rows.contains(&point.y);
        moves.extend(Point::all(*SIZES.end()).filter(inside).map(Move::Place));
    }
    Ok(moves)
}

/// The moves that are left to choose from, or none if the search may choose as it always does.
fn choices(
    position: &Position,
    allowed: Option<&HashSet<Move>>,
    avoided: &HashSet<Move>,
) -> Result<Vec<Move>, CommandError> {
    let mut usual = position.legal_moves();
    // The search passes only when it must, or is told that it may.
    if usual.len() > 1 && !allowed.is_some_and(|allowed| allowed.contains(&Move::Pass)) {
        usual.retain(|&mv| mv != Move::Pass);
    }
    let mut left = usual.clone();
    left.retain(|mv| allowed.is_none_or(|allowed| allowed.contains(mv)) && !avoided.contains(mv));
    if left == usual {
        Ok(Vec::new())
    } else if left.is_empty() {
        Err(CommandError::Expected("a move that is allowed"))
    } else {
        Ok(left)
    }
}

fn winrate(line: &Line) -> f64 {
    match line.score {
        Evaluation::Discs(discs) if line.proof >= Certainty::Outcome => 0.5 + 0.5 * discs.clamp(-1.0, 1.0),
        Evaluation::Discs(discs) => 1.0 / (1.0 + (-discs / DISCS_PER_BIT).exp2()),
        score => score.winrate().unwrap_or(0.5),
    }
}

/// Clients rank by visits, so each move gets half as many as the move before it.
fn info(report: &Report, format: ReportFormat) -> String {
    let mut parts = Vec::new();
    for (order, line) in (0u32..).zip(&report.lines) {
        let Some(&mv) = line.pv.first() else { continue };
        let total = (report.nodes / NODES_PER_VISIT).min(MAX_VISITS);
        let visits = MIN_VISITS + total.checked_shr(order + 1).unwrap_or(0);
        let rate = match format {
            ReportFormat::Leela => format!("{:.0}", 1e4 * winrate(line)),
            ReportFormat::Kata => format!("{:.4}", winrate(line)),
        };
        let lead = match (format, line.score) {
            (ReportFormat::Kata, Evaluation::Discs(discs)) => {
                format!(" scoreMean {discs:.2} scoreLead {discs:.2}")
            }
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

/// Searches until the client's next line.
fn analyze(gtp: &mut Gtp, live: LiveRequest, request: &Request, output: &mut Output) -> io::Result<()> {
    let LiveRequest { format, position, lines, only, interval, .. } = live;
    let query = Query { only, ..Query::new(Goal::Lines(lines), Limits::default()) };
    let (sender, updates) = channel();
    std::thread::scope(|scope| {
        let search = move || {
            let mut send = |report: &Report| drop(sender.send(info(report, format)));
            // A failure shows again when a move is asked for.
            if let Ok(report) = gtp.engine.search(&position, &query, &request.followed, &mut send) {
                send(&report);
            }
        };
        std::thread::Builder::new().spawn_scoped(scope, search)?;
        relay(updates, interval, &request.followed, output)
    })
}

/// Like `genmove`, with reports on the way, and last a line `play VERTEX`.
fn genmove(gtp: &mut Gtp, live: LiveRequest, request: &Request, output: &mut Output) -> io::Result<()> {
    let (mut unsent, mut last_sent) = (None, Instant::now());
    let mut progress = |report: &Report| {
        unsent = Some(info(report, live.format)).filter(|text| !text.is_empty());
        if let Some(text) = unsent.take_if(|_| last_sent.elapsed() >= live.interval) {
            // A failed write shows again when the move is sent.
            let _ = output.line(text);
            last_sent = Instant::now();
        }
    };
    let answer = gtp.choose_and_play(live.color, live.only, &request.stop, &mut progress);
    if let Some(text) = unsent {
        output.line(text)?;
    }
    match answer {
        Ok(vertex) => output.line(format_args!("play {vertex}")),
        Err(cause) => output.line(cause),
    }
}
