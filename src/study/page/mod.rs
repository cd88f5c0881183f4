//! Reviews as one HTML page that needs no other file.

use serde_json::{Value, json};

use super::commentary::Commentary;
use super::review::{Review, ReviewedMove};
use crate::base::{Color, Move, Point};
use crate::game::Position;
use crate::renju::Variation;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// In the order in which they use each other.
const SCRIPTS: [&str; 3] = [include_str!("board.js"), include_str!("graph.js"), include_str!("page.js")];
/// Of a larger proof, only the main line is shown.
const MAX_PROOF_MOVES: usize = 3000;

/// The board from the top left.
fn cells(position: &Position) -> String {
    let variant = position.variant();
    let points = Point::all(variant.size()).map(|point| Point::new(point.x, variant.row_from_top(point.y)));
    points.map(|point| position.symbol(point)).collect()
}

fn fouls(position: &Position) -> Value {
    let points = if position.outcome().is_none() { position.fouls() } else { Vec::new() };
    points.into_iter().map(Move::Place).map(|mv| json!(mv)).collect()
}

fn count_moves(variation: &Variation) -> usize {
    1 + variation.next.iter().map(count_moves).sum::<usize>()
}

/// The move, Black's foul points after it, and the moves that may follow.
fn tree_json(position: &Position, variation: &Variation) -> Value {
    // A proof's pass stands for any other move, even where the rules have none.
    let next = match position.after_even_a_foul(variation.mv) {
        Ok(next) => next,
        Err(_) => position.with_setup(&[], !position.turn()),
    };
    let later: Value = variation.next.iter().map(|variation| tree_json(&next, variation)).collect();
    json!({"move": variation.mv, "fouls": fouls(&next), "next": later})
}

/// What to step through in place of a mistake in five in a row: the proof of a win, or else the better line.
fn better_tree(reviewed: &ReviewedMove, position: &Position) -> Option<Value> {
    if let Some(proof) = reviewed.proof.as_ref().filter(|proof| count_moves(proof) <= MAX_PROOF_MOVES) {
        let mut tree = tree_json(position, proof);
        tree["is_proof"] = true.into();
        return Some(tree);
    }
    let is_wanted =
        matches!(position, Position::FiveInARow(_)) && (reviewed.is_mistake() || reviewed.missed_a_win());
    let moves = reviewed.best.line.iter().rev();
    let line = moves.fold(Vec::new(), |next, &mv| vec![Variation { mv, next }]);
    line.first().filter(|_| is_wanted).map(|variation| tree_json(position, variation))
}

fn game_json(review: &Review, view: Color) -> Value {
    let positions = review.record.positions();
    let mut game = json!(Commentary { review, view }.report());
    game["start"] = json!({"cells": cells(&positions[0]), "turn": positions[0].turn()});
    game["line"] = json!(review.record.moves());
    game["comment"] = json!(review.record.notes.comment);
    game["comments"] = review.record.main_line().map(|branch| json!(branch.notes.comment)).collect();
    game["fouls"] = positions.iter().map(fouls).collect();
    for (index, reviewed) in review.moves.iter().enumerate() {
        let object = &mut game["moves"][index];
        object["tree"] = json!(better_tree(reviewed, &positions[reviewed.ply]));
        // The page has these in other forms.
        if let Value::Object(fields) = object {
            fields.retain(|key, _| key != "position" && key != "pv");
        }
    }
    game
}

/// With scores from the side of `view`.
pub fn html_page(reviews: &[Review], view: Color) -> String {
    let games: Value = reviews.iter().map(|review| game_json(review, view)).collect();
    // With no `<` in it, no name can close the script element.
    let data = games.to_string().replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a place to fill.
    TEMPLATE
        .replace("THE_STYLE", STYLE)
        .replace("THE_SCRIPTS", &SCRIPTS.concat())
        .replace("GAMES_AS_JSON", &data)
}
