//! A reviewed game as the page reads it. `web/review/types.d.ts` describes the fields.

use serde_json::{Value, json};

use super::lines::{cells, fouls, fouls_along, proof_steps};
use crate::base::{Color, Move};
use crate::game::{Game, Position};
use crate::record::{Ending, Forfeit, Record, iso_date};
use crate::study::commentary::Commentary;
use crate::study::review::{Review, ReviewedMove};

/// The ISO form, which the page spells out. A date of which only the year is certain stays as it was written.
fn date(written: &str) -> String {
    let iso = iso_date(written).filter(|iso| iso.text.len() > "YYYY".len() || !iso.is_shortened);
    iso.map_or_else(|| written.into(), |iso| iso.text)
}

fn ending(ending: Ending) -> Value {
    let forfeit = ending.forfeit.map(|forfeit| match forfeit {
        Forfeit::Resignation => "resignation",
        Forfeit::Time => "time",
        Forfeit::Other => "other",
    });
    json!({"winner": ending.winner, "margin": ending.margin, "forfeit": forfeit})
}

/// Othello: Black's and White's score, in which the empty squares go to the winner. None unless the game
/// was played out, with the result that the record states.
fn final_count(record: &Record, end: &Position) -> Option<[i32; 2]> {
    let Position::Othello(board) = end else { return None };
    let (stated, played) = (record.ending()?, Ending::on_the_board(end)?);
    let squares = cells(end).chars().filter(|&cell| cell != '#').count() as i32;
    let black = (squares + board.black_margin()) / 2;
    // A record may count the discs alone, which gives a smaller margin.
    let least_margin = played.margin.unwrap_or(0) - end.empty_points() as i32;
    let margin_agrees =
        stated.margin.is_none_or(|margin| Some(margin) == played.margin || margin == least_margin);
    let white = black - board.black_margin();
    (stated.winner == played.winner && margin_agrees).then_some([black, white])
}

fn remove_fields(object: &mut Value, names: &[&str]) {
    if let Value::Object(fields) = object {
        fields.retain(|name, _| !names.contains(&name.as_str()));
    }
}

/// The lines that the reader can follow. Of two that start alike, the page takes the first.
fn lines_from(reviewed: &ReviewedMove) -> Vec<Vec<Move>> {
    let choices = reviewed.choices().into_iter().map(|choice| choice.line.clone());
    let Some(oversight) = &reviewed.oversight else { return choices.collect() };
    let mut lines = Vec::new();
    if let Some(threat) = &oversight.threat {
        lines.push([&[Move::Pass], &threat.pv[..]].concat());
    }
    lines.extend(choices);
    lines.extend(oversight.defences.iter().map(|&defence| vec![defence]));
    lines
}

/// With scores from the side of `view`.
pub fn page_data(review: &Review, view: Color) -> Value {
    let record = &review.record;
    let positions = record.positions();
    let mut game = json!(Commentary { review, view }.report());
    game["date"] = date(&record.tags.date).into();
    game["written_result"] = json!(record.written_result);
    game["ending"] = json!(record.ending().map(ending));
    game["count"] = json!(final_count(record, &record.end()));
    game["start"] = json!({"cells": cells(&positions[0]), "turn": positions[0].turn()});
    game["line"] = json!(record.moves());
    game["comment"] = json!(record.notes.comment);
    game["comments"] = record.main_line().map(|branch| json!(branch.notes.comment)).collect();
    game["fouls"] = positions.iter().map(|position| json!(fouls(position))).collect();

    let has_fouls = record.variant().game() == Game::RENJU;
    for (index, reviewed) in review.moves.iter().enumerate() {
        let (object, position) = (&mut game["moves"][index], &positions[reviewed.ply]);
        if let Some(steps) = reviewed.proof.as_ref().and_then(|proof| proof_steps(position, proof)) {
            object["steps"] = json!(steps);
        }
        let with_fouls = |line: &Vec<Move>| json!({"pv": line, "fouls": if has_fouls { fouls_along(position, line) } else { Vec::new() }});
        object["lines"] = lines_from(reviewed).iter().map(with_fouls).collect();
        // The page has these in other forms.
        remove_fields(object, &["position", "pv", "refutation"]);
        for choice in object["choices"].as_array_mut().into_iter().flatten() {
            remove_fields(choice, &["pv"]);
        }
    }
    game
}
