//! Score sheets, whose rows are the moves of a game.

use super::cell::without_zero_fraction;
use super::column::Role;
use super::row::Row;
use crate::base::excerpt;
use crate::record::error::RecordError;
use crate::record::header::{Fact, key_of};
use crate::record::hints::Hints;
use crate::record::list::{Draft, has_point};

/// Where the game of a score sheet has got to.
#[derive(Default)]
pub struct Sheet {
    /// The facts in its first row.
    facts: Vec<(String, String)>,
    number: Option<usize>,
    /// Cells left empty since the last move. Before another, they are passes.
    gaps: usize,
}

fn number_of(row: &Row) -> Option<usize> {
    without_zero_fraction(row.with_role(Role::Number).next()?).parse().ok()
}

/// Whether a column of a score sheet is about the game, not the row's move.
fn is_about_the_game(name: &str) -> bool {
    !matches!(Fact::named(name), None | Some(Fact::Comment | Fact::Discs(_))) && key_of(name) != "score"
}

impl Sheet {
    /// The numbers start again, or the row names another game.
    pub fn is_ended_by(&self, row: &Row) -> bool {
        let starts_again =
            number_of(row).zip(self.number).is_some_and(|(number, last)| number <= 1 && number < last);
        let names_another = row.facts().any(|(name, value)| {
            let is_changed = self.facts.iter().any(|(known, first)| known == name && *first != value);
            is_changed && key_of(name) != "id" && Fact::named(name) != Some(Fact::Date)
        });
        starts_again || names_another
    }

    pub fn add(&mut self, row: &Row, is_first: bool, draft: &mut Draft, hints: &Hints) {
        let cells: Vec<&str> = row.with_role(Role::Moves).collect();
        let width = row.layout.columns.iter().filter(|column| column.role == Role::Moves).count();
        if width > 2 {
            draft.spoil(RecordError::Unsupported("score sheets side by side are"));
        }
        if let Some(column) = row.layout.columns.iter().find(|column| column.role == Role::Doubtful) {
            draft.spoil(RecordError::UnclearColumn(excerpt(&column.name)));
        }
        let lacks_its_number = width == 2 && row.with_role(Role::Number).any(str::is_empty);
        if lacks_its_number {
            draft.spoil(RecordError::Malformed("this row has moves but no number").at_line(row.line));
        }
        if let Some(number) = number_of(row) {
            // A row of two moves may count either moves or pairs.
            let is_next =
                self.number.map_or(number <= 1, |last| (last..=last.saturating_add(width)).contains(&number));
            if !is_next {
                draft.spoil(
                    RecordError::expected("the next move's number", &number.to_string()).at_line(row.line),
                );
            }
            self.number = Some(number);
        }
        for column in 0..width {
            match cells.get(column) {
                None | Some(&"") => self.gaps += 1,
                Some(cell) => {
                    let gaps = std::mem::take(&mut self.gaps);
                    if gaps > 0 && has_point(cell) {
                        draft.add_text(row.line, "--", hints);
                    }
                    draft.add_text(row.line, if *cell == "-" { "--" } else { cell }, hints);
                }
            }
        }
        for (name, value) in row.facts() {
            let value = value.as_str();
            let is_known = self.facts.iter().any(|(known, first)| known == name && first == value);
            if is_about_the_game(name) && is_first {
                self.facts.push((name.into(), value.into()));
            }
            match name {
                _ if is_known => {}
                _ if is_about_the_game(name) => draft.header.set(name, value),
                _ if name.is_empty() || Fact::named(name) == Some(Fact::Comment) => draft.remark(value),
                _ => draft.remark(&format!("{name}: {value}")),
            }
        }
    }
}
