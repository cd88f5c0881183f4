//! Reviewing a game, finding its puzzles, and judging the answers to them.

use serde_json::{Value, json};

use super::fields::Refusal;
use super::question::{Progress, Question};
use super::records::with_name_spelt_out;
use crate::game::BoardOptions;
use crate::record::{self, Hints, Record};
use crate::renju::{Notation, OpeningRule};
use crate::study::{self, PuzzleOptions, ReviewOptions};

impl Question<'_> {
    pub fn review(mut self, progress: Progress) -> Result<Value, Refusal> {
        let usual = ReviewOptions::default();
        let options = ReviewOptions {
            limits: self.limits()?,
            exact: self.fields.take("exact")?.unwrap_or(usual.exact),
            skip: self.fields.take("skip")?.unwrap_or(usual.skip),
            view: self.fields.take("view")?.unwrap_or(usual.view),
            opening_rule: self.fields.parsed("opening_rule")?,
        };
        let record = self.prepare_record(options.opening_rule)?;
        let on_move = |done, total| progress(json!({"done": done, "total": total}));
        Ok(json!(study::report_with_progress(self.engine, record, &options, self.stop, on_move)?))
    }

    pub fn puzzles(mut self) -> Result<Value, Refusal> {
        let options = PuzzleOptions {
            limits: self.limits()?,
            empties: self.fields.take("empties")?.unwrap_or(PuzzleOptions::default().empties),
            within: self.fields.count("within", u32::MAX)?,
            missed: self.fields.flag("missed")?,
        };
        let record = self.prepare_record(None)?;
        Ok(json!({"puzzles": study::find_puzzles(self.engine, &record, &options, self.stop)?}))
    }

    pub fn puzzle(mut self) -> Result<Value, Refusal> {
        let limits = self.limits()?;
        self.prepare_engine(false)?;
        let position = self.position(None)?;
        Ok(json!({"puzzle": study::pose(self.engine, &position, limits, self.stop)?}))
    }

    pub fn judge(mut self) -> Result<Value, Refusal> {
        let (limits, mv) = (self.limits()?, self.fields.required("move")?);
        self.prepare_engine(false)?;
        let position = self.position(None)?;
        Ok(json!(study::judge(self.engine, &position, mv, limits, self.stop)?))
    }

    /// Reads the last fields, prepares the engine, and returns the game to study.
    fn prepare_record(&mut self, rule: Option<OpeningRule>) -> Result<Record, Refusal> {
        let (pick, until) = (self.fields.count("pick", usize::MAX)?, self.fields.take("until")?);
        self.prepare_engine(false)?;
        let mut record = match pick {
            _ if self.steps.is_empty() => self.record_of_text(pick)?,
            None => self.record_of_steps(rule)?,
            Some(_) => return Err(Refusal::of_field("pick", "it cannot go with moves")),
        };
        if let Some(moves) = until {
            record.truncate(moves);
        }
        Ok(record)
    }

    /// The text's only game, or the one to `pick`.
    fn record_of_text(&self, pick: Option<usize>) -> Result<Record, Refusal> {
        let BoardOptions { game, size, blocks } = self.board.clone();
        let hints = Hints { game, size, blocks, ..Hints::default() };
        let text = with_name_spelt_out(self.text, size);
        let mut records = record::read(text.as_bytes(), &hints);
        if let Some(number) = pick {
            return Ok(records.game(number).ok_or_else(|| format!("there is no game {number}"))??);
        }
        match (records.next().transpose()?, records.next().transpose()?) {
            (Some(record), None) => Ok(record),
            _ => Err("position must hold one game, unless pick chooses one".into()),
        }
    }

    fn record_of_steps(&self, rule: Option<OpeningRule>) -> Result<Record, Refusal> {
        let game = self.game(rule)?;
        let mut record = Record::of_line(game.start().clone(), game.moves());
        if let Some(opening) = game.opening() {
            record.tags.opening = format!("{} {}", opening.rule(), opening.text(Notation::USUAL));
        }
        Ok(record)
    }
}
