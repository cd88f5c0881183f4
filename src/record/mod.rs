//! Game records: one file to a format, to and from one checked tree of moves.

mod decode;
mod fit;
mod format;
pub mod ggf;
mod list;
mod loss;
mod psq;
mod read;
mod renlib;
mod rif;
pub mod sgf;
#[cfg(test)]
mod tests;
mod writer;
mod wthor;

pub use decode::Text;
pub use fit::{Hints, Lines};
pub use format::Format;
pub use read::{Found, read};
pub use writer::Writer;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::{Color, Move};
use crate::game::{Position, Variant};
use crate::search::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedMove {
    #[serde(rename = "move")]
    pub mv: Move,
    /// `None` for a move that no player chose: the opening, or a forced pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    /// The mover's own, for itself, in its own units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl PlayedMove {
    pub fn unchosen(mv: Move) -> PlayedMove {
        PlayedMove { mv, micros: None, score: None }
    }

    pub fn time(&self) -> Option<Duration> {
        self.micros.map(Duration::from_micros)
    }
}

/// How a game was lost, if not on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resignation,
    Time,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub winner: Option<Color>,
    /// Othello: the winner's lead.
    pub margin: Option<i32>,
    pub forfeit: Option<Forfeit>,
}

impl Ending {
    pub fn won_by(winner: Option<Color>) -> Ending {
        Ending { winner, margin: None, forfeit: None }
    }

    pub fn by_black_s_lead(lead: i32) -> Ending {
        let winner = (lead != 0).then_some(if lead > 0 { Color::Black } else { Color::White });
        Ending { winner, margin: winner.map(|_| lead.saturating_abs()), forfeit: None }
    }

    /// None unless the game is over.
    pub fn on_the_board(position: &Position) -> Option<Ending> {
        position.outcome().map(|outcome| match position {
            Position::Othello(position) => Ending::by_black_s_lead(position.black_margin()),
            Position::FiveInARow(_) => Ending::won_by(outcome.winner()),
        })
    }
}

/// What a record says about its game. Text that is unknown is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    /// Black, then White.
    pub players: [String; 2],
    pub name: String,
    pub event: String,
    pub date: String,
    pub ending: Option<Ending>,
    pub reason: String,
    pub clocks: [Clock; 2],
    /// An opening rule and its decisions.
    pub opening: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub comment: String,
    pub label: String,
    /// SGF properties that mean nothing here, kept for when SGF is written.
    pub other: Vec<(String, String)>,
}

/// A legal move and what may follow it, the main line first. Passes are all there, so the colours alternate.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub played: PlayedMove,
    pub notes: Notes,
    pub next: Vec<Branch>,
}

impl Branch {
    pub fn line(moves: impl DoubleEndedIterator<Item = PlayedMove>) -> Vec<Branch> {
        moves.rfold(Vec::new(), |next, played| vec![Branch { played, notes: Notes::default(), next }])
    }
}

#[derive(Clone)]
pub struct Record {
    pub start: Position,
    pub tags: Tags,
    pub notes: Notes,
    pub branches: Vec<Branch>,
}

impl Record {
    /// The moves must be legal.
    pub fn new(start: Position, moves: impl DoubleEndedIterator<Item = PlayedMove>) -> Record {
        Record { start, tags: Tags::default(), notes: Notes::default(), branches: Branch::line(moves) }
    }

    pub fn variant(&self) -> Variant {
        self.start.variant()
    }

    pub fn has_usual_start(&self) -> bool {
        self.start == self.variant().start()
    }

    pub fn main_line(&self) -> impl Iterator<Item = &Branch> {
        std::iter::successors(self.branches.first(), |branch| branch.next.first())
    }

    pub fn moves(&self) -> Vec<Move> {
        self.main_line().map(|branch| branch.played.mv).collect()
    }

    /// The start, and the position after each move of the main line.
    pub fn positions(&self) -> Vec<Position> {
        let mut moves = self.main_line();
        let after = |position: &Position| position.after_even_a_foul(moves.next()?.played.mv).ok();
        std::iter::successors(Some(self.start.clone()), after).collect()
    }

    pub fn end(&self) -> Position {
        self.positions().pop().unwrap_or_else(|| self.start.clone())
    }

    /// The record's own word, or else the board's.
    pub fn ending(&self) -> Option<Ending> {
        self.tags.ending.or_else(|| Ending::on_the_board(&self.end()))
    }

    /// Cuts every line after so many moves, as players count them.
    pub fn truncate(&mut self, moves: usize) {
        fn cut(branches: &mut Vec<Branch>, left: usize, variant: Variant) {
            branches.retain(|branch| left > 0 || !variant.is_numbered(branch.played.mv));
            for Branch { played, next, .. } in branches {
                cut(next, left - usize::from(variant.is_numbered(played.mv)), variant);
            }
        }
        let (before, variant) = (self.main_line().count(), self.variant());
        cut(&mut self.branches, moves, variant);
        if self.main_line().count() < before {
            self.tags.ending = None;
        }
    }

    /// One record for each line of play, with no variations of its own.
    pub fn variations(&self) -> impl Iterator<Item = Record> {
        let (mut line, mut pending) = (Vec::new(), vec![self.branches.iter()]);
        let lines = std::iter::from_fn(move || {
            loop {
                let Some(branch) = pending.last_mut()?.next() else {
                    pending.pop();
                    continue;
                };
                line.truncate(pending.len() - 1);
                line.push(branch.played);
                if branch.next.is_empty() {
                    return Some(line.clone());
                }
                pending.push(branch.next.iter());
            }
        });
        lines.chain(self.branches.is_empty().then(Vec::new)).enumerate().map(|(index, line)| {
            let tags = Tags { ending: self.tags.ending.filter(|_| index == 0), ..self.tags.clone() };
            Record { tags, ..Record::new(self.start.clone(), line.into_iter()) }
        })
    }
}
