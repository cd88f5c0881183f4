//! The tables of games, and of the positions that they visit.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;

use super::error::BookError;
use super::key::Key;
use super::store::Book;
use crate::base::{Color, Move, scramble};
use crate::game::Position;
use crate::record::{self, Hints, Record, iso_date, sgf};

/// A visit's result, for the side to move.
const LOST: i64 = -1;
const DRAWN: i64 = 0;
const WON: i64 = 1;
const NO_RESULT: i64 = 2;

/// The games that reach a position. Those with no result count only in the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// All of them.
    pub games: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that White won.
    pub white_wins: u64,
}

impl Counts {
    /// The average result for `color` from 0 to 1, if any game has a result.
    pub(crate) fn average_for(self, color: Color) -> Option<f64> {
        let wins = if color == Color::Black { self.black_wins } else { self.white_wins };
        fraction(2 * wins + self.draws, 2 * (self.black_wins + self.draws + self.white_wins))
    }
}

/// To the four places that answers give.
pub fn fraction(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| (part as f64 / whole as f64 * 1e4).round() / 1e4)
}

/// Some games that reach a position.
pub(super) struct Visitors {
    pub counts: Counts,
    /// In rising order.
    pub ids: Vec<i64>,
}

impl Visitors {
    /// How many of them went on to the position of `next`. Those are the ones that visit both.
    pub fn played(&self, next: &Visitors) -> u64 {
        next.ids.iter().filter(|id| self.ids.binary_search(id).is_ok()).count() as u64
    }
}

fn year_of(record: &Record) -> Option<u32> {
    iso_date(&record.tags.date)?.text.get(..4)?.parse().ok()
}

/// The same for one game in any format: it takes only what they all hold.
fn fingerprint(record: &Record, winner: Option<Option<Color>>) -> Vec<u8> {
    let moves: String = record.moves().iter().map(Move::to_string).collect();
    let [black, white] = &record.tags.players;
    let result = winner.map_or('?', |winner| winner.map_or('0', Color::initial));
    let (game, size, year) =
        (record.variant().game().name(), record.variant().size(), year_of(record).unwrap_or(0));
    let text = format!("{game}\n{size}\n{}\n{moves}\n{black}\n{white}\n{year}\n{result}", record.start);
    let hash = |seed: u64| text.bytes().fold(seed, |hash, byte| scramble(hash ^ u64::from(byte)));
    [hash(0), hash(1 << 32)].map(u64::to_be_bytes).concat()
}

/// The position after `mv`, unless a foul or a second pass ends the game there: no key can say so.
pub fn storable_after(position: &Position, mv: Move) -> Option<Position> {
    position.after(mv).ok().filter(|next| mv != Move::Pass || next.outcome().is_none())
}

/// The positions at which a game is counted.
pub(super) fn visited_by(record: &Record) -> impl Iterator<Item = Position> {
    let mut moves = record.main_line().map(|branch| branch.played.mv);
    std::iter::successors(Some(record.start.clone()), move |position| storable_after(position, moves.next()?))
}

fn parse_game(sgf: &str) -> Result<Record, BookError> {
    let game = record::read(sgf.as_bytes(), &Hints::default()).find_map(Result::ok);
    game.ok_or_else(|| BookError::damaged("a game cannot be read"))
}

impl Book {
    /// Visits wait in a table of their own, since the index takes them far quicker in order.
    pub(super) fn begin_games(&self) -> Result<(), BookError> {
        self.list_missing_events()?;
        Ok(self.connection.execute_batch(
            "CREATE TEMP TABLE IF NOT EXISTS new_visits (key, result, game);
            CREATE TEMP TABLE IF NOT EXISTS copies (fingerprint PRIMARY KEY, count) WITHOUT ROWID;
            DELETE FROM copies",
        )?)
    }

    /// Returns whether the game is new. Games that are alike count apart if they come since one
    /// [`Book::begin_games`], as those of one file do.
    pub(super) fn insert_game(&self, record: &Record) -> Result<bool, BookError> {
        let winner = record.ending().map(|ending| ending.winner);
        let fingerprint = fingerprint(record, winner);
        let copy: i64 = self
            .connection
            .prepare_cached("INSERT INTO copies VALUES (?1, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count")?
            .query_row([&fingerprint], |row| row.get(0))?;
        let [black, white] = &record.tags.players;
        let id: Option<i64> = self
            .connection
            .prepare_cached("INSERT OR IGNORE INTO games VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6) RETURNING id")?
            .query_row(params![fingerprint, copy, black, white, year_of(record), sgf::write(record)], |row| {
                row.get(0)
            })
            .optional()?;
        let Some(id) = id else { return Ok(false) };
        self.insert_event(id, &record.tags.event)?;

        let mut insert = self.connection.prepare_cached("INSERT INTO new_visits VALUES (?1, ?2, ?3)")?;
        for position in visited_by(record) {
            let result = match winner {
                None => NO_RESULT,
                Some(None) => DRAWN,
                Some(Some(color)) if color == position.turn() => WON,
                Some(Some(_)) => LOST,
            };
            insert.execute(params![Key::of(&position).0, result, id])?;
        }
        Ok(true)
    }

    pub(super) fn finish_games(&self) -> Result<(), BookError> {
        Ok(self.connection.execute_batch(
            "INSERT OR IGNORE INTO visits SELECT * FROM new_visits ORDER BY key, result, game;
            DROP TABLE new_visits;
            CREATE INDEX IF NOT EXISTS games_by_player ON games (black, white, year)",
        )?)
    }

    /// `turn` is the side to move in the position.
    pub fn counts(&self, key: &Key, turn: Color) -> Result<Counts, BookError> {
        let mut query =
            self.connection.prepare_cached("SELECT count(*) FROM visits WHERE key = ?1 AND result = ?2")?;
        let mut count =
            |result: i64| query.query_row(params![key.0, result], |row| row.get(0)).map(i64::cast_unsigned);
        let (won, draws, lost) = (count(WON)?, count(DRAWN)?, count(LOST)?);
        let (black_wins, white_wins) = if turn == Color::Black { (won, lost) } else { (lost, won) };
        Ok(Counts { games: won + draws + lost + count(NO_RESULT)?, black_wins, draws, white_wins })
    }

    pub fn is_visited(&self, key: &Key) -> Result<bool, BookError> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM visits WHERE key = ?1")?.exists([&key.0])?)
    }

    /// Those whose numbers it `admits`. `turn` is the side to move in the position.
    pub(super) fn visitors(
        &self,
        key: &Key,
        turn: Color,
        admits: impl Fn(i64) -> bool,
    ) -> Result<Visitors, BookError> {
        let mut query =
            self.connection.prepare_cached("SELECT game FROM visits WHERE key = ?1 AND result = ?2")?;
        let (mut ids, mut counts) = (Vec::new(), Counts::default());
        let winners = if turn == Color::Black { [WON, LOST] } else { [LOST, WON] };
        for (result, count) in [
            (winners[0], &mut counts.black_wins),
            (DRAWN, &mut counts.draws),
            (winners[1], &mut counts.white_wins),
            (NO_RESULT, &mut 0),
        ] {
            for id in query.query_map(params![key.0, result], |row| row.get(0))? {
                let id = id?;
                if admits(id) {
                    ids.push(id);
                    *count += 1;
                }
            }
        }
        // The stable sort merges the four runs, which are in order already.
        ids.sort();
        Ok(Visitors { counts: Counts { games: ids.len() as u64, ..counts }, ids })
    }

    /// In rising order.
    pub(super) fn game_ids(&self) -> Result<Vec<i64>, BookError> {
        let mut query = self.connection.prepare("SELECT id FROM games ORDER BY id")?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// No lock is held between two games, so a slow caller keeps no writer waiting.
    pub(super) fn games_numbered(&self, ids: Vec<i64>) -> impl Iterator<Item = Result<Record, BookError>> {
        ids.into_iter().filter_map(|id| self.game(id).transpose())
    }

    /// None if it has been removed.
    pub(super) fn game(&self, id: i64) -> Result<Option<Record>, BookError> {
        let mut query = self.connection.prepare_cached("SELECT sgf FROM games WHERE id = ?1")?;
        query.query_row([id], |row| row.get(0)).optional()?.map(|sgf: String| parse_game(&sgf)).transpose()
    }

    pub(super) fn delete_game(&self, id: i64) -> Result<(), BookError> {
        let Some(game) = self.game(id)? else { return Ok(()) };
        let mut delete = self.connection.prepare_cached(
            "DELETE FROM visits WHERE key = ?1 AND result IN (?3, ?4, ?5, ?6) AND game = ?2",
        )?;
        for position in visited_by(&game) {
            delete.execute(params![Key::of(&position).0, id, LOST, DRAWN, WON, NO_RESULT])?;
        }
        self.connection.execute("DELETE FROM games WHERE id = ?1", [id])?;
        if self.has_events()? {
            self.connection.execute("DELETE FROM events WHERE game = ?1", [id])?;
        }
        Ok(())
    }

    /// A book that version 0.1 made has no table of events, and that version adds no rows to one.
    fn has_events(&self) -> Result<bool, BookError> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'events'")?.exists([])?)
    }

    fn insert_event(&self, id: i64, event: &str) -> Result<(), BookError> {
        self.connection
            .prepare_cached("INSERT OR REPLACE INTO events VALUES (?1, ?2)")?
            .execute(params![id, event])?;
        Ok(())
    }

    fn list_missing_events(&self) -> Result<(), BookError> {
        self.connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS events (game INTEGER PRIMARY KEY, event TEXT NOT NULL)",
        )?;
        let last =
            self.connection.query_row("SELECT ifnull(max(game), 0) FROM events", [], |row| row.get(0))?;
        self.each_event_after(last, |id, event| self.insert_event(id, event))
    }

    /// Hands `take` each game's number and event.
    pub(super) fn each_event(
        &self,
        mut take: impl FnMut(i64, &str) -> Result<(), BookError>,
    ) -> Result<(), BookError> {
        let mut last = 0;
        if self.has_events()? {
            let mut query = self.connection.prepare("SELECT game, event FROM events ORDER BY game")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                last = row.get(0)?;
                take(last, row.get_ref(1)?.as_str().map_err(rusqlite::Error::from)?)?;
            }
        }
        self.each_event_after(last, take)
    }

    /// The slow way, which reads the games themselves.
    fn each_event_after(
        &self,
        id: i64,
        mut take: impl FnMut(i64, &str) -> Result<(), BookError>,
    ) -> Result<(), BookError> {
        let mut query = self.connection.prepare("SELECT id, sgf FROM games WHERE id > ?1 ORDER BY id")?;
        for row in query.query_map([id], |row| <(i64, String)>::try_from(row))? {
            let (id, sgf) = row?;
            take(id, &parse_game(&sgf)?.tags.event)?;
        }
        Ok(())
    }

    /// The visits whose game is gone, and the games that visit nothing.
    pub(super) fn stray_games(&self) -> Result<i64, BookError> {
        let query = "WITH visitors AS MATERIALIZED (SELECT DISTINCT game FROM visits)
            SELECT (SELECT count(*) FROM visitors WHERE game NOT IN (SELECT id FROM games))
                 + (SELECT count(*) FROM games WHERE id NOT IN visitors)";
        Ok(self.connection.query_row(query, [], |row| row.get(0))?)
    }
}
