//! What a record has that a format cannot hold.

use std::time::Duration;

use super::ending::Ending;
use super::format::Format;
use super::hints::FIVE_IN_A_ROW;
use super::tree::{Branch, Notes, Record};
use super::{facts, ggf, list, renlib, sgf};
use crate::game::{Game, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Moves,
    Boundaries,
    Variations,
    Rule,
    Size,
    Players,
    Result,
    ResultDetail,
    Name,
    Event,
    Date,
    Opening,
    Remarks,
    Comments,
    Labels,
    Clocks,
    Times,
    Scores,
    OtherProperties,
}

impl Loss {
    /// Those that `format` may suffer.
    pub fn possible_in(format: Format) -> &'static [Loss] {
        use Loss::*;
        match format {
            Format::Sgf => &[Clocks],
            Format::Ggf => {
                &[Variations, ResultDetail, Name, Opening, Remarks, Comments, Labels, Clocks, OtherProperties]
            }
            Format::Psq => &[
                Variations,
                ResultDetail,
                Name,
                Event,
                Date,
                Opening,
                Remarks,
                Comments,
                Labels,
                Clocks,
                Scores,
                OtherProperties,
            ],
            Format::Lib => &[
                Rule,
                Players,
                Result,
                Name,
                Event,
                Date,
                Opening,
                Remarks,
                Clocks,
                Times,
                Scores,
                OtherProperties,
            ],
            Format::Json => &[Variations, Labels, Clocks, OtherProperties],
            Format::Csv => &[Variations, Comments, Labels, Clocks, Times, Scores, OtherProperties],
            Format::Pgn => &[Variations, ResultDetail, Labels, Clocks, Times, Scores, OtherProperties],
            Format::Obf | Format::Moves => &[
                Moves,
                Variations,
                Rule,
                Size,
                Players,
                Result,
                Name,
                Event,
                Date,
                Opening,
                Remarks,
                Comments,
                Labels,
                Clocks,
                Times,
                Scores,
                OtherProperties,
            ],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Loss::Moves => "the moves",
            Loss::Boundaries => "where each of these games begins",
            Loss::Variations => "variations",
            Loss::Rule => "the rule",
            Loss::Size => "the board's size",
            Loss::Players => "the players' names",
            Loss::Result => "the result",
            Loss::ResultDetail => "the exact result",
            Loss::Name => "the game's name",
            Loss::Event => "the event",
            Loss::Date => "the date",
            Loss::Opening => "the opening's decisions",
            Loss::Remarks => "remarks on the game",
            Loss::Comments => "comments",
            Loss::Labels => "labels",
            Loss::Clocks => "the time control",
            Loss::Times => "the moves' times",
            Loss::Scores => "the moves' scores",
            Loss::OtherProperties => "other properties, such as ratings and marks",
        }
    }

    /// Whether `record` suffers it, in a format where it is possible.
    pub fn befalls(self, record: &Record, format: Format) -> bool {
        let (tags, variant) = (&record.tags, record.variant());
        let any_move = |test: fn(&Branch) -> bool| record.all_branches().any(test);
        let is_five_in_a_row = variant.game() != Game::Othello;
        match self {
            Loss::Moves => format == Format::Obf && !record.branches.is_empty(),
            // It takes two games to show.
            Loss::Boundaries => false,
            Loss::Variations => record.branches.len() > 1 || any_move(|branch| branch.next.len() > 1),
            Loss::Rule => is_five_in_a_row && variant.game() != FIVE_IN_A_ROW[0],
            Loss::Size => is_five_in_a_row && variant.size() != Variant::usual(variant.game()).size(),
            Loss::Players => tags.players.iter().any(|name| !name.is_empty()),
            Loss::Result => {
                let is_not_shown = |ending| Ending::on_the_board(&record.end()) != Some(ending);
                !record.written_result.is_empty() || tags.ending.is_some_and(is_not_shown)
            }
            Loss::ResultDetail if format == Format::Ggf => !ggf::holds_result(record),
            Loss::ResultDetail if format == Format::Pgn => !list::pgn::holds_result(record),
            Loss::ResultDetail => {
                !record.written_result.is_empty()
                    || tags.ending.is_some_and(|ending| ending.forfeit.is_some())
            }
            Loss::Name => !tags.name.is_empty(),
            Loss::Event => !tags.event.is_empty(),
            Loss::Date => !tags.date.is_empty(),
            Loss::Opening => !tags.opening.is_empty(),
            Loss::Remarks => !tags.reason.is_empty() || !tags.remarks.is_empty(),
            // A position keeps its answers.
            Loss::Comments if format == Format::Obf && record.branches.is_empty() => false,
            Loss::Comments if format == Format::Csv => any_move(|branch| !branch.notes.comment.is_empty()),
            Loss::Comments => all_notes(record).any(|notes| !notes.comment.is_empty()),
            Loss::Labels => {
                all_notes(record).any(|notes| !notes.label.is_empty() || notes.property("LB").is_some())
            }
            Loss::Clocks => loses_clocks(record, format),
            Loss::Times => any_move(|branch| branch.played.micros.is_some()),
            Loss::Scores => any_move(|branch| branch.played.score.is_some()),
            Loss::OtherProperties => loses_properties(record, format),
        }
    }
}

fn all_notes(record: &Record) -> impl Iterator<Item = &Notes> {
    std::iter::once(&record.notes).chain(record.all_branches().map(|branch| &branch.notes))
}

fn loses_clocks(record: &Record, format: Format) -> bool {
    let mut clocks = record.tags.clocks.iter().filter_map(|clock| Some([clock.remaining?, clock.increment]));
    let has_fraction = |time: &Duration| time.subsec_nanos() != 0;
    match format {
        Format::Sgf => !sgf::holds_clocks(record),
        Format::Ggf => clocks.any(|times| times.iter().any(has_fraction)),
        _ => clocks.next().is_some(),
    }
}

fn loses_properties(record: &Record, format: Format) -> bool {
    let is_lost = |notes: &Notes, (name, value): &(String, String)| match format {
        Format::Lib => !renlib::holds_property(name, value),
        // Labels are named on their own.
        _ if name == "LB" => false,
        Format::Ggf if std::ptr::eq(notes, &record.notes) => !ggf::holds_property(record, name, value),
        Format::Json | Format::Csv | Format::Pgn if std::ptr::eq(notes, &record.notes) => {
            !facts::PROPERTIES.contains(&name.as_str())
        }
        _ => true,
    };
    all_notes(record).any(|notes| notes.other.iter().any(|property| is_lost(notes, property)))
}
