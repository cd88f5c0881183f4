//! The table of positions.

use rusqlite::{OptionalExtension, Row, params};

use super::entry::{BookScore, Entry, Rest, Source};
use super::error::BookError;
use super::key::Key;
use super::store::Book;
use crate::base::{Move, Scanner, Score};
use crate::game::{Position, Variant};
use crate::search::Certainty;

/// A proof's code is its place here.
const PROOFS: [Certainty; 3] = [Certainty::Estimate, Certainty::Outcome, Certainty::Exact];
/// The rows that are fetched at a time, so that a caller may change the table between them.
const PAGE: i64 = 4096;

fn out_of_range(column: usize, number: i64) -> rusqlite::Error {
    rusqlite::Error::IntegralValueOutOfRange(column, number)
}

fn read_score(row: &Row, column: usize) -> rusqlite::Result<Option<Score>> {
    match row.get::<_, Option<i16>>(column)? {
        Some(points) if i32::from(points).abs() > Score::INFINITE.points() => {
            Err(out_of_range(column, points.into()))
        }
        points => Ok(points.map(|points| Score::new(points.into()))),
    }
}

fn read_code<T: Copy>(row: &Row, column: usize, meanings: &[T]) -> rusqlite::Result<T> {
    let code: u8 = row.get(column)?;
    meanings.get(usize::from(code)).copied().ok_or(out_of_range(column, code.into()))
}

/// From four columns, beginning at `first`.
fn read_value(row: &Row, first: usize) -> rusqlite::Result<Option<BookScore>> {
    let Some(score) = read_score(row, first)? else { return Ok(None) };
    Ok(Some(BookScore {
        score,
        depth: row.get::<_, u16>(first + 1)?.into(),
        proof: read_code(row, first + 2, &PROOFS)?,
        source: read_code(row, first + 3, &Source::ALL)?,
    }))
}

fn value_cells(value: Option<BookScore>) -> [Option<i64>; 4] {
    let Some(BookScore { score, depth, proof, source }) = value else { return [None; 4] };
    let proof = PROOFS.iter().position(|&known| known == proof).unwrap_or(0);
    [score.points().into(), depth.min(u16::MAX.into()).into(), proof as i64, source as i64].map(Some)
}

/// From all columns, in the schema's order.
fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    let rest = match read_score(row, 10)? {
        Some(ceiling) => {
            Some(Rest { ceiling, depth: row.get::<_, u16>(11)?.into(), is_proven: row.get(12)? })
        }
        None => None,
    };
    let best: Option<String> = row.get(9)?;
    Ok(Entry {
        value: read_value(row, 1)?,
        own: read_value(row, 5)?,
        best: best.and_then(|name| Scanner::new(&name).one_move().ok()),
        rest,
        label: row.get(13)?,
        comment: row.get(14)?,
    })
}

pub fn position_of(key: &Key) -> Result<Position, BookError> {
    key.position().ok_or_else(|| {
        let digits: String = key.0.iter().take(40).map(|byte| format!("{byte:02X}")).collect();
        BookError::Damaged(format!("the key {digits} is no position"))
    })
}

impl Book {
    pub fn entry(&self, key: &Key) -> Result<Option<Entry>, BookError> {
        let mut query = self.connection.prepare_cached("SELECT * FROM positions WHERE key = ?1")?;
        Ok(query.query_row([&key.0], read_entry).optional()?)
    }

    /// False if the book has nothing as far on as the moves of `position`. It costs far less than looking for each.
    pub fn reaches_past(&self, position: &Position) -> Result<bool, BookError> {
        let mut query = self.connection.prepare_cached(
            "SELECT 1 FROM positions WHERE key >= ?1 AND key < ?2
            UNION ALL SELECT 1 FROM visits WHERE key >= ?1 AND key < ?2",
        )?;
        Ok(query.exists(Key::of(position).range_of_children())?)
    }

    pub(super) fn put(&self, key: &Key, entry: &Entry) -> Result<(), BookError> {
        let [score, depth, proof, source] = value_cells(entry.value);
        let [own_score, own_depth, own_proof, own_source] = value_cells(entry.own);
        let mut insert = self.connection.prepare_cached(
            "INSERT OR REPLACE INTO positions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
        )?;
        insert.execute(params![
            key.0,
            score,
            depth,
            proof,
            source,
            own_score,
            own_depth,
            own_proof,
            own_source,
            entry.best.as_ref().map(Move::to_string),
            entry.rest.map(|rest| rest.ceiling.points()),
            entry.rest.map(|rest| rest.depth),
            entry.rest.map(|rest| rest.is_proven),
            entry.label,
            entry.comment,
        ])?;
        Ok(())
    }

    /// Hands `take` every entry, those of later positions first.
    pub fn each_entry(
        &self,
        mut take: impl FnMut(Key, Entry) -> Result<(), BookError>,
    ) -> Result<(), BookError> {
        let mut below = vec![u8::MAX];
        loop {
            let page = self.page_below(&below)?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            // Only a damaged tree of pages is out of order, and it could go round for ever.
            if last.0 >= below {
                return Err(BookError::damaged("its positions are out of order"));
            }
            below.clone_from(&last.0);
            page.into_iter().try_for_each(|(key, entry)| take(key, entry))?;
        }
    }

    fn page_below(&self, key: &[u8]) -> Result<Vec<(Key, Entry)>, BookError> {
        let mut query = self
            .connection
            .prepare_cached("SELECT * FROM positions WHERE key < ?1 ORDER BY key DESC LIMIT ?2")?;
        let rows = query.query_map(params![key, PAGE], |row| Ok((Key(row.get(0)?), read_entry(row)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Hands `take` every position that has an entry or is reached by a game, the earlier ones first.
    pub fn each_key(&self, mut take: impl FnMut(Key) -> Result<(), BookError>) -> Result<(), BookError> {
        let text = "SELECT key FROM positions UNION SELECT key FROM visits ORDER BY key";
        let mut query = self.connection.prepare(text)?;
        for key in query.query_map([], |row| row.get(0))? {
            take(Key(key?))?;
        }
        Ok(())
    }

    /// The number of entries, and of games.
    pub fn size(&self) -> Result<(u64, u64), BookError> {
        let query = "SELECT (SELECT count(*) FROM positions), (SELECT count(*) FROM games)";
        let (entries, games): (i64, i64) =
            self.connection.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok((entries as u64, games as u64))
    }

    /// The number of entries that have a label or a comment.
    pub(super) fn notes(&self) -> Result<u64, BookError> {
        let query = "SELECT count(*) FROM positions WHERE label != '' OR comment != ''";
        Ok(self.connection.query_row(query, [], |row| row.get(0)).map(i64::cast_unsigned)?)
    }

    /// The game of all its positions, if they are of one. The size is the usual one unless they share another.
    pub fn only_variant(&self) -> Result<Option<Variant>, BookError> {
        let mut variants = Vec::new();
        // Keys are ordered by game and size, so the first and the last tell.
        for query in [
            "SELECT min(key) FROM positions",
            "SELECT max(key) FROM positions",
            "SELECT min(key) FROM visits",
            "SELECT max(key) FROM visits",
        ] {
            let key: Option<Vec<u8>> = self.connection.query_row(query, [], |row| row.get(0))?;
            variants.extend(key.and_then(|key| Key(key).variant()));
        }
        variants.dedup();
        Ok(match variants[..] {
            [only] => Some(only),
            [first, ..] if variants.iter().all(|other| other.game() == first.game()) => {
                Some(Variant::usual(first.game()))
            }
            _ => None,
        })
    }
}
