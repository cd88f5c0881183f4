//! The book that an engine consults.

use std::path::PathBuf;
use std::time::Instant;

use super::level::Skill;
use super::query::{Goal, Query};
use crate::base::Move;
use crate::book::{Book, BookError, BookMove, Node, Verdict};
use crate::game::{Game, Position};
use crate::search::{Line, Proof, Report};

/// Of a line from the book. Each of its moves takes a look at every move.
const LONGEST_LINE: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum BookChoice {
    #[default]
    None,
    BuiltIn,
    File(PathBuf),
}

/// Opens its book at the first need. One that cannot be read counts as empty: a game must go on.
pub struct Shelf {
    pub choice: BookChoice,
    /// With the game that it was opened for.
    open: Option<(Game, Option<Book>)>,
}

impl Shelf {
    pub fn new(choice: BookChoice) -> Shelf {
        Shelf { choice, open: None }
    }

    /// Lets go of the file until the next need.
    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn read<T>(
        &mut self,
        game: Game,
        read: impl FnOnce(&Book) -> Result<Option<T>, BookError>,
    ) -> Option<T> {
        let result =
            self.book(game).and_then(|book| book.map_or(Ok(None), |book| book.snapshot(|| read(book))));
        result.inspect_err(|error| log::warn!("cannot read the book: {error}")).ok().flatten()
    }

    fn book(&mut self, game: Game) -> Result<Option<&Book>, BookError> {
        if self.open.as_ref().is_none_or(|(opened_for, _)| *opened_for != game) {
            let book = match &self.choice {
                BookChoice::None => None,
                BookChoice::BuiltIn => Book::built_in(game)?,
                BookChoice::File(path) => Some(Book::open_without_waiting(path)?),
            };
            self.open = Some((game, book));
        }
        Ok(self.open.as_ref().and_then(|(_, book)| book.as_ref()))
    }

    /// None once the game is past the book's end, so that a long game on a short clock loses no time to it.
    pub fn node(&mut self, position: &Position) -> Option<Node> {
        let node = |book: &Book| book.reaches_past(position)?.then(|| book.node(position)).transpose();
        self.read(position.variant().game(), node)
    }

    /// A move to play; or else none, with the moves that the book bans left out of `query`.
    pub fn choose(&mut self, position: &Position, skill: Skill, query: &mut Query) -> Option<Report> {
        let began = Instant::now();
        let node = self.node(position)?;
        let allowed = |mv: Move| query.only.is_empty() || query.only.contains(&mv);
        if let Some(chosen) = node.choose(allowed, &mut skill.random_at(&position.to_string())) {
            return Some(report(vec![line_of(&node, chosen, Vec::new())], chosen, began));
        }
        let banned: Vec<Move> = node.banned().collect();
        if !banned.is_empty() {
            let mut moves = position.legal_moves();
            moves.retain(|&mv| allowed(mv) && !banned.contains(&mv) && mv != Move::Pass);
            if !moves.is_empty() {
                query.only = moves;
            }
        }
        None
    }

    /// The lines that `query` asks for, if the book is sure of its best move and has scores for so many.
    pub fn lines(&mut self, position: &Position, query: &Query) -> Option<Report> {
        let Goal::Lines(wanted) = query.goal else { return None };
        let began = Instant::now();
        self.read(position.variant().game(), |book| {
            let node = book.node(position)?;
            let allowed = |mv: Move| query.only.is_empty() || query.only.contains(&mv);
            let moves: Vec<(&BookMove, Verdict)> =
                node.scored().filter(|(book_move, _)| allowed(book_move.mv)).take(wanted).collect();
            let choices = position.legal_moves().into_iter().filter(|&mv| allowed(mv)).count();
            let Some(&(best, verdict)) = moves.first() else { return Ok(None) };
            if moves.len() < choices && (moves.len() < wanted || !node.outdoes_the_rest(verdict)) {
                return Ok(None);
            }
            let mut lines = Vec::new();
            for (book_move, _) in &moves {
                let Ok(next) = position.after(book_move.mv) else { continue };
                lines.push(line_of(&node, book_move, book.best_line(&next, LONGEST_LINE)?));
            }
            // A move's exact score is not the position's while another might be better.
            if let (Some(first), false) =
                (lines.first_mut(), node.entry.value.is_some_and(Verdict::is_proven))
            {
                first.proof = Proof::Estimate;
            }
            Ok(Some(report(lines, best, began)))
        })
    }
}

/// A move that is played for its label may have no score.
fn line_of(node: &Node, book_move: &BookMove, mut pv: Vec<Move>) -> Line {
    let verdict = book_move.verdict.unwrap_or(Verdict::EVEN);
    pv.insert(0, book_move.mv);
    Line { score: verdict.evaluation(node.game()), proof: verdict.proof, pv }
}

fn report(lines: Vec<Line>, best: &BookMove, began: Instant) -> Report {
    let depth = best.verdict.map_or(0, |verdict| verdict.depth);
    Report { lines, depth, nodes: 0, elapsed: began.elapsed(), is_from_book: true }
}
