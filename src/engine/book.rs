//! What the engine asks of an opening book, and how it plays from one.

use std::path::Path;
use std::time::Duration;

use super::level::Skill;
use super::query::{Goal, Query};
use crate::base::{Evaluation, Move};
use crate::game::{Game, Position};
use crate::renju;
use crate::search::{Certainty, Line, Report};

/// The longest line that is read from a book. Each of its moves costs a probe.
const MAX_LINE: usize = 8;

/// A source of moves that need no search.
pub trait OpeningBook {
    /// All that the book knows of a position. A book that cannot be read knows nothing: a game must go on.
    fn probe(&self, position: &Position) -> Probe;

    /// How many of the book's games reach a position. None if the position is not in the book.
    fn games(&self, _position: &Position) -> Option<u64> {
        None
    }

    /// The file that a client may teach games to.
    fn file(&self) -> Option<&Path> {
        None
    }
}

#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// For the side to move.
    pub score: Option<Evaluation>,
    pub is_proven: bool,
    /// Legal moves, best first, and those with no score last.
    pub moves: Vec<BookMove>,
    /// No move that lacks a score is thought to be better than this.
    pub ceiling: Option<Evaluation>,
}

#[derive(Clone, Copy, Debug)]
pub struct BookMove {
    pub mv: Move,
    /// For the mover.
    pub score: Option<Evaluation>,
    pub depth: u32,
    pub proof: Certainty,
    /// Its score is known to be about as good as that of any move outside the book.
    pub is_trusted: bool,
    pub mark: Option<Mark>,
}

/// A person's order about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Always,
    Never,
}

/// Scores this close are about equal: half a disc, or 12 points.
pub fn tolerance(game: Game) -> f64 {
    if game == Game::Othello { 0.5 } else { 12.0 }
}

impl Probe {
    /// The moves that have a score, best first.
    pub fn scored(&self) -> impl Iterator<Item = (&BookMove, Evaluation)> {
        self.moves.iter().filter_map(|book_move| Some((book_move, book_move.score?)))
    }

    /// The best move, unless a search might find a better one.
    pub fn best(&self) -> Option<(&BookMove, Evaluation)> {
        self.scored().next().filter(|(book_move, _)| book_move.is_trusted)
    }

    /// The `allowed` moves that may be played: those marked so, or else those near the best.
    fn candidates(&self, game: Game, allowed: impl Fn(Move) -> bool) -> Vec<&BookMove> {
        let is_ordered = |book_move: &&BookMove| {
            book_move.mark == Some(Mark::Always) && book_move.mv != Move::Pass && allowed(book_move.mv)
        };
        let ordered: Vec<&BookMove> = self.moves.iter().filter(is_ordered).collect();
        if !ordered.is_empty() {
            return ordered;
        }
        let mut playable: Vec<_> = self.scored().collect();
        playable.retain(|(book_move, score)| {
            // In a lost game, a search finds the longest defence.
            let is_lost = matches!(score, Evaluation::LossIn(_));
            book_move.is_trusted && book_move.mark.is_none() && allowed(book_move.mv) && !is_lost
        });
        let Some(&(best, best_score)) = playable.first() else { return Vec::new() };
        // In a won game, only the quickest win is sure to end it.
        let is_decided = best.proof >= Certainty::Outcome || matches!(best_score, Evaluation::WinIn(_));
        let least = best_score.number() - if is_decided { 0.0 } else { tolerance(game) };
        playable.iter().take_while(|(_, score)| score.number() >= least).map(|near| near.0).collect()
    }
}

impl BookMove {
    /// A move that is played for its mark may have no score, and then counts as even.
    pub fn line(&self, game: Game) -> Line {
        let even = if game == Game::Othello { Evaluation::Discs(0.0) } else { Evaluation::Points(0) };
        Line { score: self.score.unwrap_or(even), proof: self.proof, pv: vec![self.mv] }
    }
}

fn report(lines: Vec<Line>, depth: u32, is_from_book: bool) -> Report {
    Report { lines, depth, nodes: 0, elapsed: Duration::ZERO, is_from_book }
}

/// The mover's five, or its short win by fours.
fn short_win(position: &Position) -> Option<Line> {
    let Position::FiveInARow(board) = position else { return None };
    let (plies, pv) = renju::short_vcf(board)?;
    Some(Line { score: Evaluation::WinIn(plies), proof: Certainty::Outcome, pv })
}

/// Whether the opponent has a short win after `mv`, as after any move that ignores a four.
fn loses_at_once(position: &Position, mv: Move) -> bool {
    position.after(mv).is_ok_and(|next| short_win(&next).is_some())
}

/// The move to play without a search, if `book` has one. Otherwise the moves that it bans are taken out of `query`.
///
/// A book may be wrong, so a five, a forced block and a short win by fours come before anything that it says.
pub fn play_from_book(
    book: &dyn OpeningBook,
    position: &Position,
    skill: Skill,
    query: &mut Query,
) -> Option<Report> {
    let (probe, game) = (book.probe(position), position.variant().game());
    let allowed = |mv: Move| query.only.is_empty() || query.only.contains(&mv);
    let is_banned =
        |mv: Move| probe.moves.iter().any(|known| known.mv == mv && known.mark == Some(Mark::Never));
    let has_bans = probe.moves.iter().any(|known| known.mark == Some(Mark::Never));
    let mut candidates = probe.candidates(game, allowed);
    if candidates.is_empty() && !has_bans {
        return None;
    }

    if let Some(win) = short_win(position).filter(|win| allowed(win.pv[0])) {
        let depth = win.pv.len() as u32;
        return Some(report(vec![win], depth, false));
    }
    candidates.retain(|candidate| !loses_at_once(position, candidate.mv));
    if !candidates.is_empty() {
        let chosen = candidates[skill.random_at(&position.to_string()).below(candidates.len())];
        return Some(report(vec![chosen.line(game)], chosen.depth, true));
    }

    let mut others = position.legal_moves();
    others.retain(|&mv| mv != Move::Pass && allowed(mv) && !is_banned(mv));
    if has_bans && others.iter().any(|&mv| !loses_at_once(position, mv)) {
        query.only = others;
    }
    None
}

/// The lines that `query` asks for, if the book is sure of its best move and has scores for so many.
pub(super) fn lines_from_book(book: &dyn OpeningBook, position: &Position, query: &Query) -> Option<Report> {
    let Goal::Lines(wanted) = query.goal else { return None };
    let (probe, game) = (book.probe(position), position.variant().game());
    let allowed = |mv: Move| query.only.is_empty() || query.only.contains(&mv);
    let scored = probe.scored().map(|(book_move, _)| book_move);
    let moves: Vec<&BookMove> = scored.filter(|book_move| allowed(book_move.mv)).take(wanted).collect();
    let best = moves.first()?;
    let has_every_move = moves.len() >= position.legal_moves().into_iter().filter(|&mv| allowed(mv)).count();
    let has_enough = has_every_move || (moves.len() == wanted && best.is_trusted);
    if !has_enough || short_win(position).is_some() || loses_at_once(position, best.mv) {
        return None;
    }

    let mut lines: Vec<Line> = moves.iter().map(|book_move| book_move.line(game)).collect();
    for line in &mut lines {
        line.pv.extend(best_line(book, position.after(line.pv[0]).ok()?));
    }
    // A move's exact score is not the position's while another might be better.
    if !probe.is_proven {
        lines[0].proof = Certainty::Estimate;
    }
    Some(report(lines, best.depth, true))
}

/// The book's best moves from a position on.
fn best_line(book: &dyn OpeningBook, mut position: Position) -> Vec<Move> {
    let mut line = Vec::new();
    while line.len() < MAX_LINE
        && let Some(mv) = book.probe(&position).best().map(|(best, _)| best.mv)
        && let Ok(next) = position.after(mv)
    {
        line.push(mv);
        position = next;
    }
    line
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::Scanner;
    use crate::engine::Level;
    use crate::game::Variant;
    use crate::search::Limits;

    /// A book that says the same of every position.
    impl OpeningBook for Vec<BookMove> {
        fn probe(&self, _: &Position) -> Probe {
            Probe { moves: self.clone(), ..Probe::default() }
        }
    }

    fn entry(name: &str, score: Option<Evaluation>, mark: Option<Mark>) -> BookMove {
        let mv = Scanner::new(name).one_move().unwrap();
        BookMove { mv, score, depth: 9, proof: Certainty::Estimate, is_trusted: true, mark }
    }

    /// The moves that are played under any seed, and how many are left to a search that has been narrowed.
    fn played(game: Game, text: &str, book: Vec<BookMove>) -> (String, usize) {
        let position = Variant::usual(game).parse(text).unwrap();
        let (mut moves, mut narrowed) = (BTreeSet::new(), 0);
        for seed in 0..20 {
            let skill = Skill { level: Level::FULL, seed, at_random: false };
            let mut query = Query::new(Goal::BestMove(skill), Limits::default());
            let report = play_from_book(&book, &position, skill, &mut query);
            moves.extend(report.and_then(|report| report.best_move()).map(|mv| mv.to_string()));
            narrowed = query.only.len();
        }
        (Vec::from_iter(moves).join(" "), narrowed)
    }

    #[test]
    fn play_varies_among_near_equal_moves_and_obeys_marks() {
        let with_marks = |marks: [Option<Mark>; 3]| {
            let scores = [("d6", 0.0), ("f6", -0.3), ("f4", -6.0)].into_iter().zip(marks);
            let book = scores.map(|((name, discs), mark)| entry(name, Some(Evaluation::Discs(discs)), mark));
            played(Game::Othello, "f5", book.collect()).0
        };
        assert_eq!(with_marks([None; 3]), "d6 f6");
        assert_eq!(with_marks([Some(Mark::Never), None, None]), "f6");
        assert_eq!(with_marks([None, None, Some(Mark::Always)]), "f4");
    }

    #[test]
    fn a_five_a_block_or_a_short_vcf_comes_before_any_book_move() {
        for wrong in [entry("o1", Some(Evaluation::WinIn(3)), None), entry("o1", None, Some(Mark::Always))] {
            for (position, expected) in [
                ("h8 h9", "o1"),
                ("black: e8 f8 g8 h8; white: d8; turn: black", "i8"),
                ("black: e8 f8 g8 h9 h10; white: d8; turn: black", "h8"),
                // A four and an open three must be blocked, which is left to the search.
                ("black: e8 f8 g8 h8; white: d8; turn: white", ""),
                ("black: f8 g8 h8; white: a1; turn: white", ""),
            ] {
                assert_eq!(played(Game::RENJU, position, vec![wrong]).0, expected, "{position}");
            }
        }
    }

    #[test]
    fn a_ban_holds_unless_it_is_on_a_five_or_the_only_defence() {
        let banning_i8 = |text| played(Game::RENJU, text, vec![entry("i8", None, Some(Mark::Never))]);
        assert_eq!(banning_i8("h8"), (String::new(), 223));
        assert_eq!(banning_i8("black: e8 f8 g8 h8; white: d8; turn: black"), ("i8".into(), 0));
        assert_eq!(banning_i8("black: e8 f8 g8 h8; white: d8; turn: white"), (String::new(), 0));
    }
}
