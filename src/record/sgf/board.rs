//! The games and boards that the root of a tree leaves possible.

use super::points::read_points;
use super::tree::Node;
use crate::base::plain;
use crate::game::{Game, Variant};
use crate::record::error::RecordError;
use crate::record::hints::{FIVE_IN_A_ROW, Hints, rule_named};

/// `15`, or `15:15`.
pub fn read_size(value: &str) -> Result<u32, RecordError> {
    let text = plain(value);
    let (width, height) = text.split_once(':').unwrap_or((&text, &text));
    match width.trim().parse() {
        Ok(size) if width.trim() == height.trim() => Ok(size),
        _ => Err(RecordError::expected("the size of a square board", value).in_property("SZ")),
    }
}

fn with_blocks(variant: Variant, root: &Node) -> Result<Variant, RecordError> {
    let Some(mut geometry) = variant.geometry() else { return Ok(variant) };
    for value in root.values("BLOCKED") {
        geometry = geometry.without(read_points(value, variant)?);
    }
    Ok(Variant::Othello(geometry))
}

/// Likeliest first. `GM` is often wrong or missing, so it only decides what the size and the rule leave open.
pub fn variants(root: &Node, hints: &Hints) -> Result<Vec<Variant>, RecordError> {
    let game_number = root.value("GM").map_or("", str::trim);
    let size = root.value("SZ").map(read_size).transpose()?;
    let games = match root.value("RU").and_then(rule_named) {
        Some(game) => vec![game],
        None if game_number == "4" => [&FIVE_IN_A_ROW[..], &[Game::Othello]].concat(),
        None => [&[Game::Othello], &FIVE_IN_A_ROW[..]].concat(),
    };
    let usual_sizes = if game_number == "4" { vec![15, 8] } else { vec![8, 15] };
    let mut variants = hints.variants(&games, &size.map_or(usual_sizes, |size| vec![size]))?;
    let is_sized = size.is_some() || hints.size.is_some();
    if !is_sized {
        variants.retain(|variant| variant.size() == Variant::usual(variant.game()).size());
    }
    // Any Othello moves are legal in five in a row, so a slip in them would change the game.
    let is_othello = |variant: &Variant| variant.game() == Game::Othello;
    let says_othello = game_number == "2" || (is_sized && game_number != "4");
    if says_othello && variants.iter().any(is_othello) {
        variants.retain(is_othello);
    }
    variants.into_iter().map(|variant| with_blocks(variant, root)).collect()
}
