//! A book as a repertoire: the lines to learn, and the moves that a drill plays and accepts.

use std::collections::HashMap;

use super::branch::end_of;
use super::error::BookError;
use super::filter::GameFilter;
use super::games::{storable_after, visited_by};
use super::key::Key;
use super::source::{BANNED_LABEL, FORCED_LABEL};
use super::store::Book;
use super::summary::{MoveSummary, Summary};
use crate::base::{Color, Move, Random};
use crate::game::{GameState, Position};
use crate::record::Record;
use crate::renju::{Decision, Notation, Task};

/// Less than the smallest difference between two scores, and more than their sums are rounded by.
const ROUNDING: f64 = 1e-6;

/// Which of a book's lines to list. By default all are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineOptions {
    /// Only lines whose moves lose no more than this in all, in discs or points. A move with no score is left out.
    pub within: Option<f64>,
    /// The learner's colour, which has only its first choice in each position.
    pub color: Option<Color>,
}

/// The moves labelled `!`, or else all but those labelled `x`.
fn approved(mut moves: Vec<MoveSummary>) -> Vec<MoveSummary> {
    let has_orders = moves.iter().any(|listed| listed.facts.label == FORCED_LABEL);
    moves.retain(|listed| match has_orders {
        true => listed.facts.label == FORCED_LABEL,
        false => listed.facts.label != BANNED_LABEL,
    });
    moves
}

/// The moves to follow, each with its loss.
fn continuations(summary: Summary, mover: Color, options: LineOptions) -> Vec<(Move, f64)> {
    let score = |listed: &MoveSummary| listed.facts.score.map(|score| score.number());
    let is_best_listed = summary.moves.iter().any(|listed| Some(listed.mv) == summary.best);
    // A position may have a score from a better move than the book has.
    let outside = summary.facts.score.filter(|_| !is_best_listed).map(|score| score.number());
    let moves = approved(summary.moves);
    let best = moves.iter().filter_map(score).chain(outside).fold(f64::NEG_INFINITY, f64::max);
    let with_loss = |listed: &MoveSummary| {
        let is_free = options.within.is_none() || listed.facts.label == FORCED_LABEL;
        Some((listed.mv, if is_free { 0.0 } else { best - score(listed)? }))
    };
    let count = if options.color == Some(mover) { 1 } else { moves.len() };
    moves.iter().filter_map(with_loss).take(count).collect()
}

/// A line that has yet to be followed further.
struct Stem {
    moves: Vec<Move>,
    position: Position,
    loss: f64,
}

struct Lines<'a> {
    book: &'a Book,
    start: Position,
    options: LineOptions,
    /// The next is last.
    pending: Vec<Stem>,
    /// The least loss with which each position has been followed.
    followed: HashMap<Key, f64>,
}

impl Lines<'_> {
    fn next_line(&mut self) -> Result<Option<Record>, BookError> {
        while let Some(stem) = self.pending.pop() {
            let is_first = self.followed.is_empty();
            let least = self.followed.entry(Key::of(&stem.position)).or_insert(f64::INFINITY);
            let mut longer = Vec::new();
            if stem.loss + ROUNDING < *least {
                *least = stem.loss;
                longer = self.longer(&stem)?;
            }
            if longer.is_empty() && !is_first {
                return Ok(Some(Record::of_line(self.start.clone(), &stem.moves)));
            }
            self.pending.extend(longer.into_iter().rev());
        }
        Ok(None)
    }

    fn longer(&self, stem: &Stem) -> Result<Vec<Stem>, BookError> {
        let summary = self.book.summary(&stem.position, &GameFilter::default())?;
        let mut longer = Vec::new();
        for (mv, loss) in continuations(summary, stem.position.turn(), self.options) {
            let loss = stem.loss + loss;
            if self.options.within.is_none_or(|within| loss <= within + ROUNDING)
                && let Some(position) = storable_after(&stem.position, mv)
            {
                longer.push(Stem { moves: [&stem.moves[..], &[mv]].concat(), position, loss });
            }
        }
        Ok(longer)
    }
}

impl Book {
    /// The lines that go on from the end of `line`, best first. One that joins an earlier line ends there.
    pub fn lines<'a>(
        &'a self,
        line: &Record,
        options: LineOptions,
    ) -> Result<impl Iterator<Item = Result<Record, BookError>> + use<'a>, BookError> {
        let pending = vec![Stem { moves: line.moves(), position: end_of(line)?, loss: 0.0 }];
        let mut lines =
            Lines { book: self, start: line.start.clone(), options, pending, followed: HashMap::new() };
        Ok(std::iter::from_fn(move || lines.next_line().transpose()))
    }

    /// What the first game that reaches `next` played in `position`, if it was there in the same orientation.
    fn move_of_first_game(&self, position: &Position, next: &Key) -> Result<Option<Move>, BookError> {
        let Some(&first) = self.visitors(next, !position.turn(), |_| true)?.ids.first() else {
            return Ok(None);
        };
        let Some(game) = self.game(first)? else { return Ok(None) };
        Ok(visited_by(&game).zip(game.moves()).find(|(visited, _)| visited == position).map(|(_, mv)| mv))
    }

    /// The book's moves that a person has not ruled out, as decisions that may be made in `game`.
    fn choices(&self, game: &GameState, filter: &GameFilter) -> Result<Vec<(Decision, u64)>, BookError> {
        let (position, mut choices) = (game.position(), Vec::new());
        let children = Key::of_children(position);
        for listed in approved(self.summary(position, filter)?.moves) {
            // Of moves that mirror each other, the pupil knows the one that was entered. A rule may allow only another.
            let key = children.iter().find(|(mv, _)| *mv == listed.mv).map(|(_, key)| key);
            let mirrors = children.iter().filter(|(_, other)| Some(other) == key).map(|&(mv, _)| mv);
            let mut mirrors: Vec<Move> = mirrors.collect();
            let as_played = match key {
                Some(key) if mirrors.len() > 1 => self.move_of_first_game(position, key)?,
                _ => None,
            };
            mirrors.sort_by_key(|&mv| (Some(mv) != as_played, mv != listed.mv));
            let mut decisions = mirrors.into_iter().map(|mv| match (game.pending_task(), mv) {
                (Some(Task::Keep), Move::Place(point)) => Decision::Keep(point),
                _ => Decision::Place(mv),
            });
            let is_legal = |decision: &Decision| game.clone().decide(decision, Notation::USUAL).is_ok();
            choices.extend(decisions.find(is_legal).map(|decision| (decision, listed.played)));
        }
        Ok(choices)
    }

    /// The repertoire's moves, best or most played first. It has none for a decision that places no stone.
    pub fn repertoire(&self, game: &GameState) -> Result<Vec<Decision>, BookError> {
        Ok(self.choices(game, &GameFilter::default())?.into_iter().map(|(decision, _)| decision).collect())
    }

    /// Whether a legal decision leads to the same position as one of the repertoire's. None if that has no move here.
    pub fn is_in_repertoire(&self, game: &GameState, decision: &Decision) -> Result<Option<bool>, BookError> {
        let key_after = |decision: &Decision| {
            let mut next = game.clone();
            next.decide(decision, Notation::USUAL).ok().map(|()| Key::of(next.position()))
        };
        let (known, key) = (self.repertoire(game)?, key_after(decision));
        Ok((!known.is_empty()).then(|| known.iter().any(|known| key_after(known) == key)))
    }

    /// One of the repertoire's moves, each as often as the games of the filter played it. Where no game went on and
    /// there is no filter, all are as likely.
    pub fn drill_reply(
        &self,
        game: &GameState,
        filter: &GameFilter,
        seed: u64,
    ) -> Result<Option<Decision>, BookError> {
        let mut choices = self.choices(game, filter)?;
        if *filter == GameFilter::default() && choices.iter().all(|&(_, played)| played == 0) {
            choices.iter_mut().for_each(|(_, played)| *played = 1);
        }
        let total: u64 = choices.iter().map(|&(_, played)| played).sum();
        let mut ticket = Random::at(&[seed, game.moves().len() as u64]).below(total.max(1) as usize) as u64;
        for (decision, played) in choices {
            if ticket < played {
                return Ok(Some(decision));
            }
            ticket -= played;
        }
        Ok(None)
    }
}
