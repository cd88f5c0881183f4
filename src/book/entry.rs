//! What a book knows of one position, and which of two opinions of it counts.

use std::collections::HashSet;

use serde::Serialize;

use crate::base::{Evaluation, Move, Score};
use crate::game::{Game, Position};
use crate::othello::DISC;
use crate::search::{Certainty, Line};

/// Longer than any game, so it stands for a five at an unknown distance.
pub const UNKNOWN_PLIES: u32 = 600;
/// The most that a score short of a five may be.
pub const MAX_ESTIMATE: i32 = 6000;
/// Searches that differ by no more plies than this count as equally good.
pub const DEPTH_SLACK: u32 = 6;

/// Whose word a score is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// monoku's own search or proof.
    Monoku,
    /// A book of Edax's.
    Edax,
    /// A book of Egaroucid's.
    Egaroucid,
    /// A database of Yixin's or Rapfi's.
    Yixin,
    /// A score or a label in a tree of moves.
    Record,
}

impl Source {
    pub(crate) const ALL: [Source; 5] =
        [Source::Monoku, Source::Edax, Source::Egaroucid, Source::Yixin, Source::Record];

    pub(crate) fn name(self) -> &'static str {
        ["monoku", "edax", "egaroucid", "yixin", "record"][self as usize]
    }
}

/// A position's score for the side to move, and what it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookScore {
    /// In Othello, hundredths of a disc.
    pub score: Score,
    pub depth: u32,
    /// Never selective, and an estimate unless it is monoku's own.
    pub proof: Certainty,
    pub source: Source,
}

impl BookScore {
    /// For a move that must have a score, and has none.
    pub const EVEN: BookScore =
        BookScore { score: Score::DRAW, depth: 0, proof: Certainty::Estimate, source: Source::Monoku };

    pub fn claimed(source: Source, score: Score, depth: u32) -> BookScore {
        BookScore { score, depth, proof: Certainty::Estimate, source }
    }

    /// Of a search's line at `depth`. An Othello line must have a margin, not just an outcome.
    pub fn of_line(line: &Line, depth: u32) -> BookScore {
        let points = match line.score {
            Evaluation::Discs(discs) => discs * f64::from(DISC),
            other => other.number(),
        };
        let proof = if line.proof >= Certainty::Outcome { line.proof } else { Certainty::Estimate };
        BookScore { score: Score::new(points.round() as i32), depth, proof, source: Source::Monoku }
    }

    /// None unless the game is over.
    pub fn of_finished(position: &Position) -> Option<BookScore> {
        let score = match (position.outcome()?.winner(), position) {
            (_, Position::Othello(board)) => Score::new(board.margin() * DISC),
            (None, _) => Score::DRAW,
            (Some(winner), _) if winner == position.turn() => Score::win_in(0),
            (Some(_), _) => Score::loss_in(0),
        };
        Some(BookScore { score, proof: Certainty::Exact, ..BookScore::EVEN })
    }

    pub fn evaluation(self, game: Game) -> Evaluation {
        match game {
            Game::Othello => Evaluation::Discs(f64::from(self.score.points()) / f64::from(DISC)),
            Game::FiveInARow(_) => Evaluation::of_points(self.score),
        }
    }

    pub fn is_proven(self) -> bool {
        self.proof >= Certainty::Outcome
    }

    /// Another program's word, which monoku has not checked.
    pub fn is_claim(self) -> bool {
        self.source != Source::Monoku
    }

    /// It is proven, or names a five.
    pub fn is_decided(self) -> bool {
        self.is_proven() || self.score.is_decided()
    }

    /// No further search is wanted.
    pub fn is_final(self) -> bool {
        self.is_decided() && !self.is_claim()
    }

    /// The plies to a five, if there is one and they are known.
    pub fn known_plies(self) -> Option<u32> {
        self.score.plies_to_end().filter(|&plies| plies < UNKNOWN_PLIES - 100)
    }

    /// For the player who moved into the position.
    pub fn one_ply_earlier(self) -> BookScore {
        let plies = i32::from(self.known_plies().is_some());
        BookScore { score: -self.score.seen_from(plies), depth: self.depth + 1, ..self }
    }

    /// For the position after the move that has this score.
    pub fn one_ply_later(self) -> BookScore {
        let plies = i32::from(self.known_plies().is_some_and(|plies| plies > 0));
        BookScore { score: -self.score.seen_from(-plies), depth: self.depth.saturating_sub(1), ..self }
    }

    /// In order of weight: a proof outranks an estimate, our own search a claim, a five a score in points, a nearer
    /// five a further one, and a deeper search a shallower one.
    pub fn outranks(self, other: BookScore) -> bool {
        let rank = |value: BookScore| {
            let nearness = value.score.is_decided().then_some(value.score.points().abs());
            (value.proof, !value.is_claim(), nearness, value.depth)
        };
        rank(self) > rank(other)
    }
}

/// What the searches of an expanded position say of its moves that have no score in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rest {
    /// None of them is better.
    pub ceiling: Score,
    /// Of the shallowest of those searches.
    pub depth: u32,
    pub is_proven: bool,
}

impl Rest {
    /// The ceiling once every move has a score.
    pub const NONE_LEFT: Score = Score::new(-Score::INFINITE.points());
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// What the book says: backed up from the moves, or else `own`.
    pub value: Option<BookScore>,
    /// From one search of the position, or from another engine.
    pub own: Option<BookScore>,
    /// The move that goes with `own`, in the key's orientation.
    pub best: Option<Move>,
    pub rest: Option<Rest>,
    /// Of the move that leads here.
    pub label: String,
    pub comment: String,
}

impl Entry {
    pub fn scored(own: BookScore) -> Entry {
        Entry { own: Some(own), ..Entry::default() }
    }

    /// Takes in whatever `other` knows better or in addition. Doing so again changes nothing.
    pub fn merge(&mut self, other: Entry) {
        if other.own.is_some_and(|new| self.own.is_none_or(|old| new.outranks(old))) {
            (self.own, self.best) = (other.own, other.best);
        } else if other.own == self.own {
            self.best = self.best.or(other.best);
        }
        // Either holds for the moves that neither book has. The lower one says more.
        let rank = |rest: Rest| (rest.is_proven, rest.depth / (DEPTH_SLACK + 1), -rest.ceiling);
        if other.rest.is_some_and(|new| self.rest.is_none_or(|old| rank(new) > rank(old))) {
            self.rest = other.rest;
        }
        self.add_notes([(other.label.as_str(), other.comment.as_str())]);
    }

    /// Takes in pairs of a label and a comment. There is room for one label, so another joins the comment.
    pub fn add_notes<'a>(&mut self, notes: impl IntoIterator<Item = (&'a str, &'a str)>) {
        let mut texts = Vec::new();
        for (label, comment) in notes {
            texts.push(comment);
            if self.label.is_empty() {
                self.label = label.into();
            } else if self.label != label {
                texts.push(label);
            }
        }
        add_texts(&mut self.comment, &texts);
    }

    pub fn has_notes(&self) -> bool {
        !self.label.is_empty() || !self.comment.is_empty()
    }
}

/// Appends `lines` to `comment`, unless they are in it already.
pub fn add_lines(comment: &mut String, lines: &str) {
    add_texts(comment, &[lines]);
}

/// Appends each of `texts` that has a line which `comment` lacks.
fn add_texts(comment: &mut String, texts: &[&str]) {
    let old = comment.clone();
    let mut known: HashSet<&str> = old.lines().collect();
    for text in texts {
        if text.lines().all(|line| known.contains(line)) {
            continue;
        }
        known.extend(text.lines());
        if !comment.is_empty() {
            comment.push('\n');
        }
        comment.push_str(text);
    }
}
