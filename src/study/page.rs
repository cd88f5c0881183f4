//! Reviews as one HTML page that needs no other file.

use serde_json::{Value, json};

use super::review::Review;
use super::summary::Summary;
use crate::base::{Color, Point};
use crate::game::Position;

const TEMPLATE: &str = include_str!("page.html");

/// The board from the top left, with `f` at Black's fouls.
fn cells(position: &Position) -> String {
    let (variant, fouls) = (position.variant(), position.fouls());
    let points = Point::all(variant.size()).map(|point| Point::new(point.x, variant.row_from_top(point.y)));
    points.map(|point| if fouls.contains(&point) { 'f' } else { position.symbol(point) }).collect()
}

/// With scores from the side of `view`.
pub fn html_page(reviews: &[Review], view: Color) -> String {
    let mut games = Vec::new();
    for review in reviews {
        let mut game = Summary { review, view }.json();
        game["boards"] = review.record.positions().iter().map(cells).collect();
        game["line"] = json!(review.record.moves());
        games.push(game);
    }
    // With no `<` in it, no name can close the script element.
    let data = Value::Array(games).to_string().replace('<', "\\u003c");
    TEMPLATE.replace("GAMES_AS_JSON", &data)
}
