//! A search's report as `MESSAGE` lines, and as the lines that Yixin-Board paints on its board.

use super::notation::move_name;
use crate::base::{Evaluation, Move, Point};
use crate::search::{Line, Report};

/// Yixin-Board copies a line of play into a short buffer.
const MAX_PAINTED_MOVES: usize = 20;

/// How one client is shown a search.
#[derive(Clone, Copy)]
pub struct ReportStyle {
    pub size: u8,
    /// Yixin-Board counts rows first and from the top.
    pub is_yixin_board: bool,
    pub show_detail: bool,
}

impl ReportStyle {
    pub fn lines(self, report: &Report) -> Vec<String> {
        let mut lines = self.analysis_lines(report);
        // Other clients would take these for a move.
        if self.is_yixin_board && self.show_detail {
            lines.extend(self.painted_lines(report));
        }
        lines
    }

    /// Moves in letters, as the client labels its board.
    fn letters(self, moves: &[Move]) -> String {
        joined(moves, |mv| match mv {
            Move::Place(point) if self.is_yixin_board => {
                Point::new(point.y, self.size - 1 - point.x).to_string()
            }
            _ => mv.to_string(),
        })
    }

    /// One `MESSAGE` for each line of a report.
    fn analysis_lines(self, report: &Report) -> Vec<String> {
        let (depth, nodes) = (report.depth, report.nodes);
        let millis = report.elapsed.as_millis();
        let speed = u128::from(nodes) / millis.max(1);
        let book = if report.is_from_book { " book" } else { "" };
        let mut text = Vec::new();
        for (index, line) in report.lines.iter().filter(|line| !line.pv.is_empty()).enumerate() {
            let rank = if report.lines.len() > 1 { format!(" multipv {}", index + 1) } else { String::new() };
            let seldepth = line.pv.len().max(depth as usize);
            let (score, pv) = (line.score, self.letters(&line.pv));
            text.push(format!(
                "MESSAGE depth {depth}-{seldepth}{rank} ev {score} n {nodes} n/ms {speed} tm {millis}{book} pv {pv}"
            ));
        }
        text
    }

    /// The GUI checks no point, so a pass is never named.
    fn painted_lines(self, report: &Report) -> Vec<String> {
        let places_a_stone = |line: &&Line| matches!(line.pv.first(), Some(Move::Place(_)));
        let lines: Vec<&Line> = report.lines.iter().filter(places_a_stone).collect();
        let mut text = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let first = move_name(line.pv[0]);
            text.extend([
                format!("INFO PV {index}"),
                format!("INFO NUMPV {}", lines.len()),
                format!("INFO DEPTH {}", report.depth),
                format!("INFO EVAL {}", line.score),
                format!("INFO WINRATE {:.4}", line.score.winrate().unwrap_or(0.5)),
                format!("INFO BESTLINE {}", joined(&line.pv, move_name)),
                "INFO PV DONE".into(),
            ]);
            if matches!(line.score, Evaluation::LossIn(_)) {
                text.push(format!("MESSAGE REALTIME LOSE {first}"));
            }
            if index == 0 {
                let shown = &line.pv[..line.pv.len().min(MAX_PAINTED_MOVES)];
                text.extend([
                    format!("MESSAGE REALTIME BEST {first}"),
                    format!("MESSAGE REALTIME VAL {}", line.score.number()),
                    format!("MESSAGE REALTIME PV {}", self.letters(shown)),
                ]);
            }
        }
        text
    }
}

fn joined(moves: &[Move], name: impl Fn(Move) -> String) -> String {
    moves.iter().copied().map(name).collect::<Vec<_>>().join(" ")
}
