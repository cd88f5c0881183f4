//! Reading a table row by row.

use std::io::Read;

use csv::StringRecord;

use super::cell::{is_error, value_of};
use super::column::Role;
use super::layout::{Layout, csv_reader};
use super::row::Row;
use super::sheet::Sheet;
use crate::base::excerpt;
use crate::record::decode::{LONGEST_PIECE, Text, too_long};
use crate::record::error::RecordError;
use crate::record::header::{Fact, Header};
use crate::record::list::{Draft, has_point, holds_moves};
use crate::record::sink::{Halt, Sink};

struct Reader<'a, 'b> {
    sink: &'a mut Sink<'b>,
    /// What stood above the names. It describes the first game.
    titles: Header,
    /// Held until the next begins, since a row of remarks may follow it.
    draft: Option<Draft>,
    sheet: Sheet,
}

pub fn read(text: &mut Text<impl Read>, layout: &Layout, sink: &mut Sink) -> Result<(), Halt> {
    let mut rows = csv_reader(text.take(0), layout.delimiter);
    let mut reader = Reader { sink, titles: Header::default(), draft: None, sheet: Sheet::default() };
    let mut cells = StringRecord::new();
    for index in 0.. {
        rows.get_mut().set_limit(LONGEST_PIECE as u64);
        let has_row = rows.read_record(&mut cells).map_err(RecordError::from)?;
        if rows.get_ref().limit() == 0 {
            return Err(too_long().into());
        }
        let Some(position) = cells.position().filter(|_| has_row) else { break };
        let values = cells.iter().map(value_of).collect();
        let row = Row { line: position.line() as usize, cells: &values, layout };
        if index < layout.titles {
            reader.title(&row)?;
        } else if !row.repeats_names() && values.iter().any(|cell| !cell.is_empty()) {
            reader.row(&row)?;
        }
    }
    reader.finish()
}

fn add_fact(header: &mut Header, name: &str, value: &str) {
    if name.is_empty() { header.remark(value) } else { header.set(name, value) }
}

impl Reader<'_, '_> {
    fn title(&mut self, row: &Row) -> Result<(), Halt> {
        let text = row.text();
        let filled: Vec<&str> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
        match filled[..] {
            // Excel's way to name the delimiter.
            ["sep="] => {}
            [name, value] if Fact::named(name).is_some() => self.titles.set(name, value),
            _ if has_point(&text) && holds_moves(&text) => {
                self.sink.game(Some(row.line), Err(RecordError::StrayMoves(excerpt(&text))))?;
            }
            _ => self.titles.remark(&text),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Halt> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        self.sink.game(Some(draft.first_line), draft.finish(self.sink.hints))
    }

    fn row(&mut self, row: &Row) -> Result<(), Halt> {
        let stray = row.stray_moves();
        let players =
            row.facts().filter(|(name, _)| matches!(Fact::named(name), Some(Fact::Player(_)))).count();
        let is_game = row.has_play() || stray.is_some() || (players == 2 && !row.layout.is_sheet);
        if !is_game {
            self.remark(row);
            return Ok(());
        }
        let starts_game = self.draft.is_none() || !row.layout.is_sheet || self.sheet.is_ended_by(row);
        if starts_game {
            self.finish()?;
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
            self.sheet.add(row, starts_game, draft, self.sink.hints);
            return Ok(());
        }
        for (name, value) in row.facts() {
            add_fact(&mut draft.header, name, &value);
            if Fact::named(name) == Some(Fact::Size) && draft.header.hints(self.sink.hints).size.is_none() {
                draft.spoil(RecordError::expected("the size of a square board", &value));
            }
        }
        for cell in row.with_role(Role::Start).chain(row.with_role(Role::Moves)) {
            draft.add_text(row.line, cell, self.sink.hints);
        }
        Ok(())
    }

    /// A total, a note, or a line of a score sheet that was never used.
    fn remark(&mut self, row: &Row) {
        let text = row.text();
        let is_unused_line =
            row.layout.is_sheet && row.facts().next().is_none() && !text.contains(char::is_alphabetic);
        match &mut self.draft {
            _ if is_unused_line => {}
            Some(draft) => {
                if draft.has_room_for(&text) {
                    draft.header.remark(&text);
                }
            }
            None => self.titles.remark(&text),
        }
    }
}
