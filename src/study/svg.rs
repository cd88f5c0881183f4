//! A diagram as SVG.

use quick_xml::escape::partial_escape;

use super::diagram::Diagram;
use crate::base::{Color, Point};
use crate::game::Game;

/// From one point to the next. The first is one step from the left and the top.
const STEP: u32 = 40;
const HALF_STEP: u32 = STEP / 2;
const PIECE_RADIUS: u32 = 17;
const LABEL_RADIUS: u32 = 19;
const CAPTION_HEIGHT: u32 = 22;
/// From the middle of a line of text down to its baseline.
const BASELINE_DROP: u32 = 5;
const FONT: &str = r#"font-family="sans-serif" font-size="14" text-anchor="middle""#;

fn text([x, y]: [u32; 2], color: &str, text: &str) -> String {
    let baseline = y + BASELINE_DROP;
    format!(r#"<text x="{x}" y="{baseline}" fill="{color}">{}</text>"#, partial_escape(text))
}

fn circle([x, y]: [u32; 2], radius: u32, paint: &str) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
}

fn square([left, top]: [u32; 2], side: u32, color: &str) -> String {
    format!(r#"<rect x="{left}" y="{top}" width="{side}" height="{side}" fill="{color}"/>"#)
}

fn cross([x, y]: [u32; 2]) -> String {
    let (left, top) = (x - 8, y - 8);
    format!(r##"<path d="M{left} {top}l16 16m0-16l-16 16" stroke="#c62214" stroke-width="4"/>"##)
}

impl Diagram {
    fn centre(&self, point: Point) -> [u32; 2] {
        let row = self.position.variant().row_from_top(point.y);
        [point.x, row].map(|line| STEP * (u32::from(line) + 1))
    }

    /// The empty board, with its coordinates.
    fn grid(&self) -> Vec<String> {
        let variant = self.position.variant();
        let side = STEP * u32::from(variant.size());
        // Discs lie in squares, and stones on crossings.
        let (color, first, last) = match variant.game() {
            Game::Othello => ("#2c8057", HALF_STEP, side + HALF_STEP),
            Game::FiveInARow(_) => ("#e2bb78", STEP, side),
        };
        let mut lines = String::new();
        for at in (first..=last).step_by(STEP as usize) {
            lines += &format!("M{at} {first}V{last}M{first} {at}H{last}");
        }
        let mut parts = vec![square([HALF_STEP, HALF_STEP], side, color)];
        parts.push(format!(r##"<path d="{lines}" stroke="#333"/>"##));

        let margin = HALF_STEP / 2;
        for line in 0..variant.size() {
            let [x, y] = self.centre(Point::new(line, line));
            parts.push(text([x, margin], "#555", &char::from(b'a' + line).to_string()));
            parts.push(text([margin, y], "#555", &(line + 1).to_string()));
        }
        parts
    }

    /// What lies on a point, under any label.
    fn figure(&self, point: Point) -> Option<String> {
        let centre = self.centre(point);
        let is_blocked = self.position.variant().blocked().any(|blocked| blocked == point);
        Some(match self.position.piece(point) {
            Some(Color::Black) => circle(centre, PIECE_RADIUS, r##"fill="#161616""##),
            Some(Color::White) => circle(centre, PIECE_RADIUS, r##"fill="#f7f7f2" stroke="#333""##),
            None if self.labels.contains_key(&point) => circle(centre, LABEL_RADIUS, r##"fill="#cfe3ff""##),
            None if self.fouls.contains(&point) => cross(centre),
            None if is_blocked => square(centre.map(|middle| middle - HALF_STEP), STEP, "#555"),
            None => return None,
        })
    }

    fn marks(&self, point: Point) -> Vec<String> {
        let centre = self.centre(point);
        let mut parts = Vec::from_iter(self.figure(point));
        if self.last == Some(point) {
            parts.push(circle(centre, PIECE_RADIUS, r##"fill="none" stroke="#e5412f" stroke-width="3""##));
        }
        if let Some(label) = self.labels.get(&point) {
            let ink = if self.position.piece(point) == Some(Color::Black) { "#fff" } else { "#111" };
            parts.push(text(centre, ink, label));
        }
        parts
    }

    pub fn svg(&self) -> String {
        let size = self.position.variant().size();
        let mut captions = vec![self.title.clone(), self.state()];
        captions.retain(|caption| !caption.is_empty());
        let width = STEP * (u32::from(size) + 1);
        let height = width + CAPTION_HEIGHT * captions.len() as u32;
        let extent = format!(r#"width="{width}" height="{height}""#);

        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" {extent} viewBox="0 0 {width} {height}" {FONT}>"#
            ),
            format!(r##"<rect {extent} fill="#fff"/>"##),
        ];
        parts.extend(self.grid());
        for point in Point::all(size) {
            parts.extend(self.marks(point));
        }
        for (row, caption) in (0..).zip(&captions) {
            parts.push(text([width / 2, width + CAPTION_HEIGHT * row], "#111", caption));
        }
        parts.push("</svg>".into());
        parts.join("\n")
    }
}
