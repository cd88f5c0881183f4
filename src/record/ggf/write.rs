//! Writing GGF. NBoard refuses a game with any property that it does not know, so only those are written.

use std::time::Duration;

use super::read::KEPT;
use super::time::Time;
use crate::base::{Color, Move};
use crate::game::Position;
use crate::othello;
use crate::record::ending::{Ending, Forfeit, split_sgf_result};
use crate::record::tree::{PlayedMove, Record};
use crate::search::Clock;

pub fn move_name(mv: Move) -> String {
    mv.point().map_or("PA".into(), |point| point.to_string().to_ascii_uppercase())
}

/// GGF cannot escape brackets, so in text they become parentheses.
fn add(text: &mut String, name: &str, value: &str) {
    let value = value.replace('[', "(").replace(']', ")").replace(char::is_control, " ").replace(";)", "; )");
    if !value.is_empty() {
        *text += &format!("{name}[{value}]");
    }
}

fn board_value(position: othello::Position) -> String {
    format!("{} {}", position.geometry().size(), position.to_string().replace('X', "*"))
}

/// A game with no moves, which starts at `position` with `clock` for both sides.
pub fn write_position(position: othello::Position, clock: Clock) -> String {
    let mut text = String::from("(;GM[Othello]PB[black]PW[white]");
    add(&mut text, "TI", &Time::of(clock, Duration::ZERO).map_or(String::new(), Time::exact_text));
    add(&mut text, "TY", &position.geometry().size().to_string());
    add(&mut text, "BO", &board_value(position));
    text + ";)"
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && !text.contains(char::is_alphabetic)
}

/// Whether one of the record's SGF properties is written.
pub fn holds_property(record: &Record, name: &str, value: &str) -> bool {
    let is_komi_game = || record.notes.property("TY").is_some_and(|kind| kind.contains('k'));
    match name {
        "BR" | "WR" => is_number(value),
        "PC" => record.tags.event.is_empty(),
        "TY" => value.chars().all(|symbol| symbol.is_ascii_digit() || "skbwr".contains(symbol)),
        "KB" | "KW" | "KM" => is_komi_game(),
        _ => name == "CP",
    }
}

fn held<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.notes.property(name).filter(|value| holds_property(record, name, value))
}

/// The winner's lead: as the record has it, or else as the board shows it.
fn margin(record: &Record, ending: Ending) -> Option<f64> {
    let written = split_sgf_result(&record.written_result).and_then(|(_, lead)| lead.parse().ok());
    let on_the_board =
        || Ending::on_the_board(&record.end()).filter(|shown| shown.winner == ending.winner)?.margin;
    let counted = ending.margin.or_else(on_the_board).map(f64::from);
    written.filter(|lead: &f64| lead.is_normal()).or(counted)
}

/// A result is a number, with a letter for a resignation or a loss on time.
pub fn holds_result(record: &Record) -> bool {
    let is_a_number = split_sgf_result(&record.written_result).is_some_and(|(_, lead)| is_number(lead));
    if !record.written_result.is_empty() && !is_a_number {
        return false;
    }
    record.tags.ending.is_none_or(|ending| match ending.forfeit {
        Some(forfeit) => forfeit != Forfeit::Other,
        None => ending.winner.is_none() || margin(record, ending).is_some(),
    })
}

/// A win by an unknown margin is written as a resignation, the only kind that needs none.
fn result_value(record: &Record, squares: i32) -> String {
    let Some(ending) = record.ending() else { return String::new() };
    let Some(winner) = ending.winner else { return "+0.00".into() };
    let margin = margin(record, ending);
    let letter = match (ending.forfeit, margin) {
        (None, Some(_)) => "",
        (Some(Forfeit::Time), _) => ":t",
        _ => ":r",
    };
    let (sign, lead) = (if winner == Color::Black { '+' } else { '-' }, margin.unwrap_or(squares.into()));
    // Two decimals, or as many as a komi has made it need.
    let rounded = format!("{lead:.2}");
    if rounded.parse() == Ok(lead) {
        format!("{sign}{rounded}{letter}")
    } else {
        format!("{sign}{lead}{letter}")
    }
}

fn move_value(played: &PlayedMove) -> String {
    let score = played.score.map_or(String::new(), |score| format!("{score:.2}"));
    let time = played.time().map_or(String::new(), |time| format!("{:.3}", time.as_secs_f64()));
    format!("{}/{score}/{time}", move_name(played.mv)).trim_end_matches('/').into()
}

/// One line; none unless the game is Othello.
pub fn write(record: &Record) -> Option<String> {
    let (Position::Othello(start), tags) = (&record.start, &record.tags) else { return None };
    let mut text = String::from("(;GM[Othello]");
    add(&mut text, "PC", held(record, "PC").unwrap_or(&tags.event));
    add(&mut text, "DT", &tags.date);
    for (name, player) in ["PB", "PW"].into_iter().zip(&tags.players) {
        // Readers expect both names.
        add(&mut text, name, if player.is_empty() { "?" } else { player });
    }
    add(&mut text, "RE", &result_value(record, start.geometry().squares()));
    for (name, color) in [("TB", Color::Black), ("TW", Color::White)] {
        let time = Time::of(tags.clocks[color.index()], record.grace[color.index()]);
        add(&mut text, name, &time.map_or(String::new(), Time::text));
    }
    let size = start.geometry().size().to_string();
    for (name, in_sgf) in KEPT {
        let usual = if name == "TY" { size.as_str() } else { "" };
        add(&mut text, name, held(record, in_sgf).unwrap_or(usual));
    }
    add(&mut text, "BO", &board_value(*start));
    let mut mover = start.turn();
    for branch in record.main_line() {
        text += &format!("{}[{}]", mover.initial(), move_value(&branch.played));
        mover = !mover;
    }
    Some(text + ";)\n")
}
