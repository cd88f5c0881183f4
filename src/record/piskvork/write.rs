//! Writing `.psq`, with the winner and the rule in a last line as in Gomocup's archives.

use super::line::LineKind;
use crate::base::{Color, Point};
use crate::game::Game;
use crate::record::error::Unwritable;
use crate::record::tree::Record;

/// In lower case, which sets it apart from Gomocup's leagues.
pub fn own_league(game: Game, size: u8) -> String {
    format!("{}{size}", game.name())
}

/// A name must not read as a move, a status or a header.
fn name_line(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    let name = name.trim();
    let reads_as_itself = matches!(LineKind::of(name), LineKind::Text) && !name.ends_with(['"', ',']);
    match name {
        "" => "?".into(),
        _ if reads_as_itself => name.into(),
        _ => format!("\"{name}\""),
    }
}

pub fn write_psq(record: &Record) -> Result<String, Unwritable> {
    let variant = record.variant();
    if variant.game() == Game::Othello || !record.has_usual_start() {
        return Err(Unwritable::PsqBoard);
    }
    let mut lines = vec![format!("Piskvorky {0}x{0}, 11:11, 0", variant.size())];
    for branch in record.main_line() {
        let Point { x, y } = branch.played.mv.point().ok_or(Unwritable::PsqPass)?;
        let milliseconds = branch.played.micros.unwrap_or(0) / 1000;
        lines.push(format!("{},{},{milliseconds}", x + 1, variant.row_from_top(y) + 1));
    }
    lines.extend(record.tags.players.iter().map(|name| name_line(name)));
    let winner = match record.ending().map(|ending| ending.winner) {
        None => '?',
        Some(None) => '0',
        Some(Some(Color::Black)) => '1',
        Some(Some(Color::White)) => '2',
    };
    lines.push("-1".into());
    lines.push(format!("{winner},{}", own_league(variant.game(), variant.size())));
    Ok(lines.join("\r\n") + "\r\n")
}
