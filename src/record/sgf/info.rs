//! The properties that describe a game as a whole, to and from a record's tags.

use std::time::Duration;

use super::tree::Node;
use crate::record::date::{is_sgf_date_list, iso_date};
use crate::record::hints::names_only_a_rule;
use crate::record::remarks::{remarks_text, take_remarks};
use crate::record::tree::{Record, append_line};
use crate::search::Clock;

/// Moves the properties that a record has tags for out of its notes.
pub fn take_info(record: &mut Record) {
    let (mut result, mut remarks, mut others) = (String::new(), String::new(), Vec::new());
    for (name, value) in std::mem::take(&mut record.notes.other) {
        let (tags, text) = (&mut record.tags, value.trim());
        let place = match name.as_str() {
            "GN" => &mut tags.name,
            "EV" => &mut tags.event,
            "DT" => &mut tags.date,
            "PB" => &mut tags.players[0],
            "PW" => &mut tags.players[1],
            "RE" => &mut result,
            "GC" => &mut remarks,
            "OPENING" => &mut tags.opening,
            // The RU that is written is the rule for fives, so an opening rule needs another place.
            "RU" => {
                if !text.is_empty() && !names_only_a_rule(text) {
                    append_line(&mut remarks, &format!("Rules: {text}"));
                }
                continue;
            }
            _ => {
                others.push((name, value));
                continue;
            }
        };
        // Only remarks add up. A game further down the tree may have other players than its root.
        if name != "GC" {
            place.clear();
        }
        if text != "?" {
            append_line(place, text);
        }
    }
    record.notes.other = others;
    take_remarks(&mut record.tags, &remarks);
    if !result.is_empty() {
        record.set_result(&result);
    }
    take_clocks(record);
}

fn seconds(text: &str) -> Option<Duration> {
    const MAX_SECONDS: f64 = 1e9;
    let seconds: f64 = text.trim().parse().ok()?;
    (0.001..MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// The increment and the grace time of `5 fischer, 120 grace`. None for any other kind of overtime.
fn overtime(text: &str) -> Option<(Duration, Duration)> {
    let (mut increment, mut grace) = (Duration::ZERO, Duration::ZERO);
    for part in text.split_terminator(',') {
        match part.trim().split_once(' ')? {
            (time, "fischer") => increment = seconds(time)?,
            (time, "grace") => grace = seconds(time)?,
            _ => return None,
        }
    }
    Some((increment, grace))
}

fn take_clocks(record: &mut Record) {
    let Some(main_time) = record.notes.property("TM").and_then(seconds) else { return };
    let Some((increment, grace)) = overtime(record.notes.property("OT").unwrap_or("")) else { return };
    record.tags.clocks = [Clock { remaining: Some(main_time), increment, ..Clock::default() }; 2];
    record.grace = [grace; 2];
    record.notes.other.retain(|(name, _)| name != "TM" && name != "OT");
}

/// SGF has one clock for both players.
pub fn holds_clocks(record: &Record) -> bool {
    record.tags.clocks[0] == record.tags.clocks[1] && record.grace[0] == record.grace[1]
}

fn add_clocks(root: &mut Node, record: &Record) {
    let clock = record.tags.clocks[0];
    let Some(main_time) = clock.remaining.filter(|_| holds_clocks(record)) else { return };
    root.add("TM", main_time.as_secs_f64());
    let mut parts = Vec::new();
    for (time, kind) in [(clock.increment, "fischer"), (record.grace[0], "grace")] {
        if !time.is_zero() {
            parts.push(format!("{} {kind}", time.as_secs_f64()));
        }
    }
    if !parts.is_empty() {
        root.add("OT", parts.join(", "));
    }
}

/// What `DT` can hold of a date, and whether that is all of it.
fn date_value(text: &str) -> (String, bool) {
    match iso_date(text) {
        Some(date) => (date.text, !date.is_shortened),
        None if is_sgf_date_list(text) => (text.into(), true),
        None => (String::new(), text.is_empty()),
    }
}

pub fn add_info(root: &mut Node, record: &Record) {
    let tags = &record.tags;
    let (date, is_whole_date) = date_value(&tags.date);
    let mut remarks = remarks_text(tags);
    if !is_whole_date {
        append_line(&mut remarks, &format!("Date: {}", tags.date));
    }
    let result = record.result_text();
    let texts = [
        ("GN", &tags.name),
        ("EV", &tags.event),
        ("DT", &date),
        ("PB", &tags.players[0]),
        ("PW", &tags.players[1]),
        ("RE", &result),
        ("GC", &remarks),
        ("OPENING", &tags.opening),
    ];
    for (name, text) in texts {
        match name {
            _ if text.is_empty() => {}
            "GC" => root.add(name, text),
            _ => root.add(name, text.replace('\n', " ")),
        }
    }
    add_clocks(root, record);
}
