//! One row of a table, seen through its layout.

use csv::StringRecord;

use super::column::Role;
use super::formula::unguarded;
use super::layout::Layout;
use crate::record::header::Fact;
use crate::record::list::{are_moves, has_point};

pub struct Row<'a> {
    pub line: usize,
    pub cells: &'a StringRecord,
    pub layout: &'a Layout,
}

impl<'a> Row<'a> {
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'a str> {
        let layout = self.layout;
        self.cells
            .iter()
            .enumerate()
            .filter(move |&(index, _)| layout.role(index) == Some(role))
            .map(|(_, cell)| cell)
    }

    /// The name and the text of each cell that is not empty and holds no play.
    pub fn facts(&self) -> impl Iterator<Item = (&'a str, String)> {
        let layout = self.layout;
        let is_fact = move |index| match layout.role(index) {
            Some(Role::Moves | Role::Start | Role::End) => false,
            Some(Role::Number | Role::Mover) => !layout.is_sheet,
            Some(Role::Doubtful | Role::Other) | None => true,
        };
        let cells =
            self.cells.iter().enumerate().filter(move |&(index, cell)| is_fact(index) && !cell.is_empty());
        cells.map(move |(index, cell)| match layout.columns.get(index) {
            Some(column) => (column.name.as_str(), column.tidied(unguarded(cell))),
            None => ("", unguarded(cell).into()),
        })
    }

    pub fn text(&self) -> String {
        self.cells.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn has_play(&self) -> bool {
        self.with_role(Role::Moves).chain(self.with_role(Role::Start)).any(|cell| !cell.is_empty())
    }

    pub fn repeats_names(&self) -> bool {
        self.layout.has_names
            && self.cells.iter().eq(self.layout.columns.iter().map(|column| column.name.as_str()))
    }

    /// A delimiter too many or too few shifts the moves into another column, and an open quote swallows rows.
    pub fn stray_moves(&self) -> Option<&'a str> {
        let width = self.layout.columns.len();
        let is_shifted = self.cells.len() != width && self.layout.role(width).is_none();
        let is_in_place = self.with_role(Role::Moves).any(has_point);
        let delimiter = self.layout.delimiter;
        let is_swallowed_row =
            |line: &str| line.bytes().filter(|&byte| byte == delimiter).count() + 1 >= width;
        let first_moves = self.layout.columns.iter().position(|column| column.role == Role::Moves)?;
        self.cells.iter().enumerate().find_map(|(index, cell)| {
            let role = self.layout.role(index);
            let is_comment = Fact::named(self.layout.name(index)) == Some(Fact::Comment);
            // Trimming hides a line break at the start of a cell. A comment's first line is its own,
            // unless it starts as a row does.
            let starts_row =
                cell.bytes().next().is_some_and(|first| first.is_ascii_digit() || first == delimiter);
            let own_lines = usize::from(!starts_row && role != Some(Role::End));
            let swallows_rows =
                cell.lines().skip(own_lines).any(|line| is_swallowed_row(line) && has_point(line));
            let is_stray = match role {
                Some(Role::Moves | Role::Start) => false,
                None | Some(Role::Number) => has_point(cell),
                _ if swallows_rows => true,
                Some(Role::End) => false,
                _ if is_shifted && index > first_moves => are_moves(cell, 1) && has_point(cell),
                _ if is_in_place || (is_comment && !is_shifted) => false,
                _ => are_moves(cell, 2) || (is_shifted && has_point(cell)),
            };
            is_stray.then_some(cell)
        })
    }
}
