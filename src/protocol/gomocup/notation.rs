//! Points as Gomocup writes them: `x,y`, counted from 0.

use super::error::CommandError;
use crate::base::{Move, ParseError, Point, Scanner};
use crate::renju::Notation;

const PASS: &str = "-1,-1";

pub const NOTATION: Notation = Notation { read: read_move, write: move_name };

fn read_move(scanner: &mut Scanner) -> Result<Move, ParseError> {
    let column = scanner.column();
    let word = scanner.take_while(|symbol| !symbol.is_whitespace());
    if word == PASS {
        return Ok(Move::Pass);
    }
    parse_point(word).map(Move::Place).map_err(|cause| ParseError::new(column, cause.to_string()))
}

pub fn move_name(mv: Move) -> String {
    mv.point().map_or(PASS.into(), coordinates)
}

pub fn coordinates(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

/// Several points on one line.
pub fn coordinate_list(points: &[Point]) -> String {
    let names: Vec<String> = points.iter().copied().map(coordinates).collect();
    names.join(" ")
}

/// The whole numbers of a text that holds nothing else but commas and spaces.
pub fn numbers(text: &str) -> Option<Vec<i32>> {
    let fields = text.split(|symbol: char| symbol == ',' || symbol.is_whitespace());
    fields.filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect()
}

pub fn point_at(x: i32, y: i32) -> Result<Point, CommandError> {
    match (x.try_into(), y.try_into()) {
        (Ok(x), Ok(y)) => Ok(Point::new(x, y)),
        _ => Err(CommandError::OffBoard(x, y)),
    }
}

pub fn parse_point(text: &str) -> Result<Point, CommandError> {
    match numbers(text).as_deref() {
        Some(&[x, y]) => point_at(x, y),
        _ => Err(CommandError::expected("x,y", text)),
    }
}
