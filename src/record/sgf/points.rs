//! SGF's two letters for a point, counted from the top left.

use crate::base::{Move, Point, Scanner, excerpt, plain};
use crate::game::Variant;
use crate::record::error::RecordError;

pub fn coordinates(mv: Move, variant: Variant) -> String {
    let Move::Place(point) = mv else { return String::new() };
    [point.x, variant.row_from_top(point.y)].into_iter().map(|index| char::from(b'a' + index)).collect()
}

/// Takes names such as `f5` and `PA` too, as Edax writes them.
pub fn read_coordinates(value: &str, variant: Variant) -> Result<Move, RecordError> {
    let text = plain(value).trim().to_ascii_lowercase();
    let index = |letter: u8| letter.checked_sub(b'a').filter(|&index| index < variant.size());
    if let &[x, y] = text.as_bytes()
        && let (Some(x), Some(y)) = (index(x), index(y))
    {
        return Ok(Move::Place(Point::new(x, variant.row_from_top(y))));
    }
    if text.is_empty() || text == "tt" {
        return Ok(Move::Pass);
    }
    match Scanner::new(&text).one_move() {
        Ok(mv) if mv.point().is_none_or(|point| point.fits(variant.size())) => Ok(mv),
        _ => Err(RecordError::NoPoint(excerpt(value))),
    }
}

/// No point, one, or the rectangle between two.
pub fn read_points(value: &str, variant: Variant) -> Result<Vec<Point>, RecordError> {
    if value.trim().is_empty() {
        return Ok(Vec::new());
    }
    let corner =
        |text| read_coordinates(text, variant)?.point().ok_or_else(|| RecordError::NoPoint(excerpt(value)));
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let (first, last) = (corner(first)?, corner(last)?);
    let mut points = Vec::new();
    for y in first.y.min(last.y)..=first.y.max(last.y) {
        for x in first.x.min(last.x)..=first.x.max(last.x) {
            points.push(Point::new(x, y));
        }
    }
    Ok(points)
}
