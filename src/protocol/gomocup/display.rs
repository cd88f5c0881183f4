//! A search's report as `MESSAGE` lines, and as the lines that Yixin-Board paints on its board.

use super::opening::NOTATION;
use crate::base::{Evaluation, Move, Point};
use crate::search::{Line, Report};

fn joined(moves: &[Move], name: impl Fn(Move) -> String) -> String {
    moves.iter().copied().map(name).collect::<Vec<_>>().join(" ")
}

/// `flipped` is the board size when points are row, column.
fn letters(moves: &[Move], flipped: Option<u8>) -> String {
    joined(moves, |mv| match (mv.point(), flipped) {
        (Some(point), Some(size)) => Point::new(point.y, size - 1 - point.x).to_string(),
        _ => mv.to_string(),
    })
}

/// One `MESSAGE` for each line of a report.
pub fn analysis_lines(report: &Report, flipped: Option<u8>) -> Vec<String> {
    let millis = report.elapsed.as_millis();
    let lines = report.lines.iter().filter(|line| !line.pv.is_empty()).enumerate().map(|(index, line)| {
        let rank = if report.lines.len() > 1 { format!(" multipv {}", index + 1) } else { String::new() };
        format!(
            "MESSAGE depth {}-{}{rank} ev {} n {} n/ms {} tm {millis} pv {}",
            report.depth,
            line.pv.len().max(report.depth as usize),
            line.score,
            report.nodes,
            u128::from(report.nodes) / millis.max(1),
            letters(&line.pv, flipped),
        )
    });
    lines.collect()
}

/// Other clients would take these for a move. The GUI checks no point, so a pass is never named.
pub fn painted_lines(report: &Report, size: u8) -> Vec<String> {
    let lines: Vec<&Line> =
        report.lines.iter().filter(|line| line.pv.first().is_some_and(|&mv| mv != Move::Pass)).collect();
    let mut text = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let first = (NOTATION.write)(line.pv[0]);
        text.extend([
            format!("INFO PV {index}"),
            format!("INFO NUMPV {}", lines.len()),
            format!("INFO DEPTH {}", report.depth),
            format!("INFO EVAL {}", line.score),
            format!("INFO WINRATE {:.4}", line.score.winrate().unwrap_or(0.5)),
            format!("INFO BESTLINE {}", joined(&line.pv, NOTATION.write)),
            "INFO PV DONE".into(),
        ]);
        text.extend(
            matches!(line.score, Evaluation::LossIn(_)).then(|| format!("MESSAGE REALTIME LOSE {first}")),
        );
        if index == 0 {
            text.extend([
                format!("MESSAGE REALTIME BEST {first}"),
                format!("MESSAGE REALTIME VAL {}", line.score.number()),
                // The GUI copies this into a short buffer.
                format!("MESSAGE REALTIME PV {}", letters(&line.pv[..line.pv.len().min(20)], Some(size))),
            ]);
        }
    }
    text
}
