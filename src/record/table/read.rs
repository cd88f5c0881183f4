//! Reading a table row by row.

use std::io::{Read, Take};

use csv::StringRecord;

use super::cell::{is_error, value_of};
use super::column::Role;
use super::layout::{Layout, csv_reader};
use super::row::Row;
use super::sheet::Sheet;
use crate::base::excerpt;
use crate::record::decode::{MAX_PIECE_BYTES, Text, too_long};
use crate::record::error::RecordError;
use crate::record::header::{Fact, Header};
use crate::record::list::{Draft, has_point, holds_moves};
use crate::record::sink::{Progress, Sink};

pub struct Parser<R> {
    rows: csv::Reader<Take<Text<R>>>,
    rows_read: usize,
    layout: Layout,
    games: Games,
}

#[derive(Default)]
struct Games {
    /// What stood above the names. It describes the first game.
    titles: Header,
    /// Held until the next begins, since a row of remarks may follow it.
    draft: Option<Draft>,
    sheet: Sheet,
}

impl<R: Read> Parser<R> {
    pub fn new(text: Text<R>, layout: Layout) -> Parser<R> {
        Parser {
            rows: csv_reader(text.take(0), layout.delimiter),
            rows_read: 0,
            layout,
            games: Games::default(),
        }
    }

    pub fn text(&self) -> &Text<R> {
        self.rows.get_ref().get_ref()
    }

    pub fn step(&mut self, sink: &mut Sink) -> Result<Progress, RecordError> {
        let mut cells = StringRecord::new();
        self.rows.get_mut().set_limit(MAX_PIECE_BYTES as u64);
        let has_row = self.rows.read_record(&mut cells)?;
        if self.rows.get_ref().limit() == 0 {
            return Err(too_long());
        }
        let Some(position) = cells.position().filter(|_| has_row) else {
            self.games.finish(sink);
            return Ok(Progress::Done);
        };
        let values = cells.iter().map(value_of).collect();
        let row = Row { line: position.line() as usize, cells: &values, layout: &self.layout };
        self.rows_read += 1;
        if self.rows_read <= self.layout.titles {
            self.games.title(&row, sink);
        } else if !row.repeats_names() && values.iter().any(|cell| !cell.is_empty()) {
            self.games.row(&row, sink);
            let facts: usize = row.facts().map(|(name, _)| name.len()).sum();
            self.games.draft.iter_mut().try_for_each(|draft| draft.count(values.as_slice().len() + facts))?;
        }
        Ok(Progress::More)
    }
}

fn add_fact(header: &mut Header, name: &str, value: &str) {
    if name.is_empty() { header.remark(value) } else { header.set(name, value) }
}

impl Games {
    fn title(&mut self, row: &Row, sink: &mut Sink) {
        let text = row.text();
        let filled: Vec<&str> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
        match filled[..] {
            // Excel's way to name the delimiter.
            ["sep="] => {}
            [name, value] if Fact::named(name).is_some() => self.titles.set(name, value),
            _ if has_point(&text) && holds_moves(&text) => {
                sink.game(Some(row.line), Err(RecordError::StrayMoves(excerpt(&text))));
            }
            _ => self.titles.remark(&text),
        }
    }

    fn finish(&mut self, sink: &mut Sink) {
        let Some(draft) = self.draft.take() else { return };
        sink.game(Some(draft.first_line), draft.finish(&sink.hints))
    }

    fn row(&mut self, row: &Row, sink: &mut Sink) {
        let stray = row.stray_moves();
        let players =
            row.facts().filter(|(name, _)| matches!(Fact::named(name), Some(Fact::Player(_)))).count();
        let is_game = row.has_play() || stray.is_some() || (players == 2 && !row.layout.is_sheet);
        if !is_game {
            self.remark(row);
            return;
        }
        let starts_game = self.draft.is_none() || !row.layout.is_sheet || self.sheet.is_ended_by(row);
        if starts_game {
            self.finish(sink);
            self.sheet = Sheet::default();
        }
        let draft = self.draft.get_or_insert_with(|| Draft::new(row.line, std::mem::take(&mut self.titles)));
        if let Some(cell) = stray {
            draft.spoil(RecordError::StrayMoves(excerpt(cell)).at_line(row.line));
        }
        if let Some(cell) =
            row.with_role(Role::Start).chain(row.with_role(Role::Moves)).find(|cell| is_error(cell))
        {
            draft.spoil(RecordError::SpreadsheetError(excerpt(cell)).at_line(row.line));
        }
        if row.layout.is_sheet {
            self.sheet.add(row, starts_game, draft, &sink.hints);
            return;
        }
        for (name, value) in row.facts() {
            add_fact(&mut draft.header, name, &value);
            if Fact::named(name) == Some(Fact::Size) && draft.header.hints(&sink.hints).size.is_none() {
                draft.spoil(RecordError::expected("the size of a square board", &value));
            }
        }
        for cell in row.with_role(Role::Start).chain(row.with_role(Role::Moves)) {
            draft.add_text(row.line, cell, &sink.hints);
        }
    }

    /// A total, a note, or a line of a score sheet that was never used.
    fn remark(&mut self, row: &Row) {
        let text = row.text();
        let is_unused_line =
            row.layout.is_sheet && row.facts().next().is_none() && !text.contains(char::is_alphabetic);
        match &mut self.draft {
            _ if is_unused_line => {}
            Some(draft) => draft.header.remark(&text),
            None => self.titles.remark(&text),
        }
    }
}
