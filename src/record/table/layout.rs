//! Telling from the start of a text whether it is a table, and how it is laid out.

use std::io::Read;

use super::cell::value_of;
use super::column::{Column, Role, columns, is_known_name, is_play};
use crate::record::list::{are_moves, has_point, is_position};

const DELIMITERS: [u8; 4] = *b"\t,;|";
const SAMPLE_ROWS: usize = 50;
/// More than the largest board has points.
const MAX_COLUMNS: usize = 1000;

type Cells = Vec<String>;

pub struct Layout {
    pub delimiter: u8,
    /// How many rows stand above the names, or without names above the first game.
    pub titles: usize,
    pub has_names: bool,
    pub columns: Vec<Column>,
    /// A score sheet, which has one game in many rows.
    pub is_sheet: bool,
}

pub fn csv_reader<R: Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(source)
}

fn filled(row: &Cells) -> impl Iterator<Item = &String> {
    row.iter().filter(|cell| !cell.is_empty())
}

fn known_names(row: &Cells) -> usize {
    if filled(row).count() < 2 { 0 } else { row.iter().filter(|cell| is_known_name(cell)).count() }
}

/// Without known names, each row must have one whole game in the same column, and facts beside it.
fn are_games_with_facts(rows: &[Cells]) -> bool {
    let Some(column) = rows[0].iter().position(|cell| are_moves(cell, 3)) else { return false };
    let is_game_with_facts = |row: &Cells| {
        let facts: Vec<&String> = filled(row).filter(|&cell| row.get(column) != Some(cell)).collect();
        let is_label = |cell: &str| cell.len() <= 3 && column > 0;
        let are_facts = facts.iter().all(|cell| !has_point(cell) || is_label(cell));
        // A list may have a number before its moves, or a remark after them.
        let says_more =
            facts.len() > 1 || (column > 0 && facts.iter().any(|cell| cell.contains(char::is_alphabetic)));
        let is_list = row[0].ends_with('.') || row.iter().any(|cell| is_position(cell));
        row.len() == rows[0].len() && are_facts && says_more && !is_list
    };
    rows.iter().filter(|row| row.iter().any(|cell| has_point(cell))).all(is_game_with_facts)
}

impl Layout {
    pub fn of(head: &str) -> Option<Layout> {
        // A decimal comma may cut the rows as evenly as the real delimiter, but not the names.
        let layouts = DELIMITERS.into_iter().filter_map(|delimiter| Layout::with_delimiter(head, delimiter));
        layouts.min_by_key(|layout| !layout.has_names)
    }

    pub fn with_delimiter(head: &str, delimiter: u8) -> Option<Layout> {
        let records = csv_reader(head.as_bytes(), delimiter).into_records().take(SAMPLE_ROWS).flatten();
        let rows: Vec<Cells> =
            records.map(|record| record.iter().map(value_of).map(String::from).collect()).collect();
        if rows.iter().any(|row| row.len() > MAX_COLUMNS) {
            return None;
        }
        let first_game = rows.iter().position(|row| row.len() > 1 && row.iter().any(|cell| is_play(cell)))?;
        let above = &rows[..first_game];
        let best_names = (0..above.len()).max_by_key(|&index| known_names(&above[index]));
        let names = match best_names.filter(|&index| known_names(&above[index]) > 0) {
            Some(index) => Some(index),
            None if !are_games_with_facts(&rows[first_game..]) => return None,
            // Names in another language.
            None => first_game.checked_sub(1).filter(|&index| filled(&above[index]).count() > 1),
        };
        let titles = names.unwrap_or(first_game);
        let body = &rows[titles + usize::from(names.is_some())..];
        let column_names = names.map_or(vec![String::new(); body[0].len()], |index| rows[index].clone());
        let sample = |index: usize| -> Vec<&str> {
            let cells = body.iter().filter(|row| **row != column_names).filter_map(|row| row.get(index));
            cells.map(String::as_str).filter(|cell| !cell.is_empty()).collect()
        };
        let samples: Vec<Vec<&str>> = (0..column_names.len()).map(sample).collect();
        let columns = columns(&column_names, &samples);

        let moves: Vec<usize> =
            (0..columns.len()).filter(|&index| columns[index].role == Role::Moves).collect();
        let spills = body.iter().any(|row| row.iter().skip(columns.len()).any(|cell| is_play(cell)));
        let by_player = moves.iter().any(|&index| columns[index].is_for_a_player);
        // `Black, White` is then only the title of a list.
        if moves.is_empty() || (by_player && spills) {
            return None;
        }
        let has_games = |&index: &usize| {
            let is_more_than_a_move = |cell: &&str| are_moves(cell, 2) || is_position(cell);
            columns[index].is_for_games || samples[index].iter().any(is_more_than_a_move)
        };
        let has_start = columns.iter().any(|column| column.role == Role::Start);
        let is_sheet =
            by_player || (moves.len() <= 2 && !spills && !has_start && !moves.iter().any(has_games));
        Some(Layout { delimiter, titles, has_names: names.is_some(), columns, is_sheet })
    }

    /// Moves without quotes around them spill over from the last column.
    pub fn role(&self, index: usize) -> Option<Role> {
        let spilled = self.columns.last().filter(|last| last.role == Role::Moves && !self.is_sheet);
        self.columns.get(index).or(spilled).map(|column| column.role)
    }

    pub fn name(&self, index: usize) -> &str {
        self.columns.get(index).map_or("", |column| &column.name)
    }
}
