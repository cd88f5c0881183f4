//! A diagram in a terminal's colours.

use crossterm::style::{Color as Paint, Stylize};

use crate::base::{Color, Point};
use crate::game::Game;
use crate::study::Diagram;

// From the 256 colours, which unlike the first 16 look the same under every theme.
const BAIZE: Paint = Paint::AnsiValue(29);
const WOOD: Paint = Paint::AnsiValue(179);
const BLOCK: Paint = Paint::AnsiValue(240);
const BLACK: Paint = Paint::AnsiValue(16);
const WHITE: Paint = Paint::AnsiValue(231);
const LAST_MOVE: Paint = Paint::AnsiValue(167);
const FOUL: Paint = Paint::AnsiValue(124);

fn cell(diagram: &Diagram, point: Point, width: usize) -> String {
    let is_othello = diagram.position.variant().game() == Game::Othello;
    let (text, ink) = match (diagram.labels.get(&point), diagram.position.piece(point)) {
        (_, Some(color)) => ("●", if color == Color::Black { BLACK } else { WHITE }),
        (Some(label), None) => (label.as_str(), if is_othello { WHITE } else { BLACK }),
        _ if diagram.fouls.contains(&point) => ("x", FOUL),
        _ => ("·", BLACK),
    };
    let paper = match diagram.position.variant() {
        _ if diagram.last == Some(point) => LAST_MOVE,
        variant if variant.blocked().any(|blocked| blocked == point) => BLOCK,
        _ if is_othello => BAIZE,
        _ => WOOD,
    };
    format!("{text:^width$}").with(ink).on(paper).to_string()
}

/// It has none of a record's own text.
pub fn board(diagram: &Diagram) -> String {
    let variant = diagram.position.variant();
    let width = diagram.labels.values().map(|label| label.len() + 1).max().unwrap_or(0).max(3);
    let letters = (b'a'..b'a' + variant.size()).map(|letter| format!("{:^width$}", char::from(letter)));
    let mut lines = vec![format!("   {}", String::from_iter(letters))];
    for y in (0..variant.size()).map(|row| variant.row_from_top(row)) {
        let cells = (0..variant.size()).map(|x| cell(diagram, Point::new(x, y), width));
        lines.push(format!("{:>2} {}", y + 1, String::from_iter(cells)));
    }
    lines.join("\n")
}
