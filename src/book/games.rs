//! The tables of games, and of the positions that they visit.

use std::ops::RangeInclusive;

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

#[derive(Clone, Default)]
pub struct GameFilter {
    /// Part of either player's name, in any case.
    pub player: Option<String>,
    pub years: Option<RangeInclusive<u32>>,
}

impl GameFilter {
    fn admits(&self, players: [String; 2], year: Option<u32>) -> bool {
        let is_named =
            |part: &String| players.iter().any(|name| name.to_lowercase().contains(&part.to_lowercase()));
        self.player.as_ref().is_none_or(is_named)
            && self.years.as_ref().is_none_or(|years| year.is_some_and(|year| years.contains(&year)))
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

fn parse_game(sgf: &str) -> Result<Record, BookError> {
    let game = record::read(sgf.as_bytes(), &Hints::default()).find_map(Result::ok);
    game.ok_or_else(|| BookError::damaged("a game cannot be read"))
}

impl Book {
    /// Visits wait in a table of their own, since the index takes them far quicker in order.
    pub(super) fn begin_games(&self) -> Result<(), BookError> {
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

        let mut insert = self.connection.prepare_cached("INSERT INTO new_visits VALUES (?1, ?2, ?3)")?;
        let mut moves = record.main_line().map(|branch| branch.played.mv);
        let next = |position: &Position| storable_after(position, moves.next()?);
        for position in std::iter::successors(Some(record.start.clone()), next) {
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
            DROP TABLE new_visits",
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

    /// How many games went from one position to the next. Those are the ones that visit both.
    pub(super) fn played(&self, parent: &Key, child: &Key) -> Result<u64, BookError> {
        let mut query = self.connection.prepare_cached(
            "SELECT count(*) FROM visits AS after CROSS JOIN visits AS before
            WHERE after.key = ?2 AND before.key = ?1 AND before.game = after.game
                AND before.result = iif(after.result = ?3, ?3, -after.result)",
        )?;
        Ok(query
            .query_row(params![parent.0, child.0, NO_RESULT], |row| row.get(0))
            .map(i64::cast_unsigned)?)
    }

    /// The games that reach `position`, or else all, in the order in which they were added.
    ///
    /// No lock is held between two games, so a slow caller keeps no writer waiting.
    pub fn games<'a>(
        &'a self,
        position: Option<&Position>,
        filter: &'a GameFilter,
    ) -> Result<impl Iterator<Item = Result<Record, BookError>> + use<'a>, BookError> {
        let key = position.map(|position| Key::of(position).0);
        let mut query = self.connection.prepare(match key {
            Some(_) => {
                "SELECT id FROM games WHERE id IN (SELECT game FROM visits WHERE key = ?1) ORDER BY id"
            }
            None => "SELECT id FROM games ORDER BY id",
        })?;
        let ids = query.query_map(rusqlite::params_from_iter(key), |row| row.get(0))?;
        let ids: Vec<i64> = ids.collect::<Result<_, _>>()?;
        Ok(ids.into_iter().filter_map(|id| self.game(id, filter).transpose()))
    }

    fn game(&self, id: i64, filter: &GameFilter) -> Result<Option<Record>, BookError> {
        let mut query =
            self.connection.prepare_cached("SELECT black, white, year, sgf FROM games WHERE id = ?1")?;
        let (black, white, year, sgf): (_, _, _, String) = query.query_row([id], |row| row.try_into())?;
        filter.admits([black, white], year).then(|| parse_game(&sgf)).transpose()
    }

    /// The visits whose game is gone, and the games that visit nothing.
    pub(super) fn stray_games(&self) -> Result<i64, BookError> {
        let query = "WITH visitors AS MATERIALIZED (SELECT DISTINCT game FROM visits)
            SELECT (SELECT count(*) FROM visitors WHERE game NOT IN (SELECT id FROM games))
                 + (SELECT count(*) FROM games WHERE id NOT IN visitors)";
        Ok(self.connection.query_row(query, [], |row| row.get(0))?)
    }
}
