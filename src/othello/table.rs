//! The shared transposition table.
//!
//! An exact score cannot bear a false hit, so an entry holds the whole board. A cache line is a version
//! word and two entries of a board and its data, or one for 10x10. The version is a sequence lock that
//! nobody waits for: a reader who sees it change has a miss, and a writer who finds it taken drops the entry.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::bitboard::{Bitboard, Square};
use super::board::Board;
use super::ordering::ScoredMove;
use super::score::{DISC, Discs, Unit};
use super::selectivity::Selectivity;
use crate::base::Score;
use crate::cpu::{CacheLine, prefetch};
use crate::search::{Depth, Region, Window};

/// The solver's entries have this draft plus their level of selectivity.
const SOLVED: i32 = 128;
const UNBOUNDED: i16 = i16::MAX;
const NO_MOVE: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// In whole discs if they are the solver's, and otherwise in points.
    lower: i16,
    upper: i16,
    /// The best move, then the one that it displaced.
    moves: [u8; 2],
    /// How thorough the search was: the midgame's plies, or [`SOLVED`] and more.
    draft: u8,
    generation: u8,
}

impl Entry {
    /// What a midgame search of `window` has learnt.
    #[inline(always)]
    pub fn of_midgame(depth: Depth, window: Window, best: ScoredMove<Score>) -> Entry {
        Entry::new(depth.plies(), window.alpha, window.beta, best)
    }

    /// What the solver has learnt with a null window at `alpha`.
    #[inline(always)]
    pub fn of_solver(selectivity: Selectivity, alpha: Discs, best: ScoredMove<Discs>) -> Entry {
        Entry::new(SOLVED + selectivity.level(), alpha, alpha + 1, best)
    }

    #[inline(always)]
    fn new<U: Unit>(draft: i32, alpha: U, beta: U, best: ScoredMove<U>) -> Entry {
        let (is_lower_bound, is_upper_bound) = (best.score() > alpha, best.score() < beta);
        let score = best.score().raw() as i16;
        Entry {
            lower: if is_lower_bound { score } else { -UNBOUNDED },
            upper: if is_upper_bound { score } else { UNBOUNDED },
            moves: [if is_lower_bound { best.square().index() as u8 } else { NO_MOVE }, NO_MOVE],
            draft: draft as u8,
            generation: 0,
        }
    }

    #[inline(always)]
    fn is_solved(self) -> bool {
        i32::from(self.draft) >= SOLVED
    }

    /// The two stored moves as bitboards of at most one square.
    #[inline(always)]
    pub fn moves<B: Bitboard>(self) -> [B; 2] {
        self.moves
            .map(|index| if index == NO_MOVE { B::EMPTY } else { B::of(Square::from_index(index.into())) })
    }

    /// For the solver: a move to try at once, and one to favour in ranking the rest.
    ///
    /// A midgame search's move is only favoured. It is the likeliest to cut, but seldom the quickest to.
    #[inline(always)]
    pub fn solver_moves<B: Bitboard>(self) -> [B; 2] {
        let [first, second] = self.moves();
        if self.is_solved() { [first, second] } else { [B::EMPTY, first] }
    }

    /// The bound that settles a midgame search, if it came from one at least as deep or from the solver.
    #[inline(always)]
    pub fn midgame_cutoff(self, depth: Depth, window: Window) -> Option<Score> {
        if i32::from(self.draft) < depth.plies() {
            return None;
        }
        let unit = if self.is_solved() { DISC } else { 1 };
        let lower = Score::new(i32::from(self.lower) * unit);
        let upper = Score::new(i32::from(self.upper) * unit);
        if lower >= window.beta || lower == upper {
            Some(lower)
        } else {
            (upper <= window.alpha).then_some(upper)
        }
    }

    /// The bound that settles a null window at `alpha`, if it came from a solve that pruned no more.
    #[inline(always)]
    pub fn solver_cutoff(self, selectivity: Selectivity, alpha: Discs) -> Option<Discs> {
        if i32::from(self.draft) < SOLVED + selectivity.level() {
            return None;
        }
        let (lower, upper) = (Discs::new(self.lower.into()), Discs::new(self.upper.into()));
        if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
    }

    /// Joins what is known of one board. The deeper search wins; equal ones narrow the bounds.
    #[inline(always)]
    fn merged_with(mut self, old: Entry) -> Entry {
        if old.draft > self.draft {
            return Entry { generation: self.generation, ..old };
        }
        if old.draft == self.draft && old.lower <= self.upper && self.lower <= old.upper {
            self.lower = self.lower.max(old.lower);
            self.upper = self.upper.min(old.upper);
        }
        let [best, _] = self.moves;
        self.moves = if best == NO_MOVE || best == old.moves[0] { old.moves } else { [best, old.moves[0]] };
        self
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        let bytes = u32::from_le_bytes([self.moves[0], self.moves[1], self.draft, self.generation]);
        u64::from(self.lower as u16) | u64::from(self.upper as u16) << 16 | u64::from(bytes) << 32
    }

    #[inline(always)]
    fn unpack(word: u64) -> Entry {
        let [.., best, second, draft, generation] = word.to_le_bytes();
        Entry { lower: word as i16, upper: (word >> 16) as i16, moves: [best, second], draft, generation }
    }
}

/// Whether an entry's `words` begin with `board`.
#[inline(always)]
pub fn holds_board<B: Bitboard>(words: &[AtomicU64], board: Board<B>) -> bool {
    (0..Board::<B>::WORDS).all(|index| words[index].load(Relaxed) == board.word(index))
}

#[inline(always)]
pub fn write_board<B: Bitboard>(words: &[AtomicU64], board: Board<B>) {
    (0..Board::<B>::WORDS).for_each(|index| words[index].store(board.word(index), Relaxed));
}

/// A board's words, and then its entry.
#[derive(Clone, Copy)]
struct Slot<'a>(&'a [AtomicU64]);

impl<'a> Slot<'a> {
    /// They are one and the same if only one fits.
    #[inline(always)]
    fn pair<B: Bitboard>(line: &'a CacheLine) -> [Slot<'a>; 2] {
        let words = Board::<B>::WORDS + 1;
        let last = (line.0.len() - 1) / words - 1;
        [Slot(&line.0[1..][..words]), Slot(&line.0[1 + last * words..][..words])]
    }

    #[inline(always)]
    fn data(self) -> &'a AtomicU64 {
        &self.0[self.0.len() - 1]
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry::unpack(self.data().load(Relaxed))
    }

    /// Roughly the work that losing the entry would cost this search.
    #[inline(always)]
    fn keep_priority(self, generation: u8) -> i32 {
        let entry = self.entry();
        let empties = (self.0[0].load(Relaxed) | self.0[1].load(Relaxed)).count_zeros() as i32;
        let work = if entry.is_solved() { empties } else { entry.draft.into() };
        work + if entry.generation == generation { 64 } else { 0 }
    }
}

#[derive(Clone, Copy)]
pub struct TranspositionTable<'a>(pub Region<'a>);

impl TranspositionTable<'_> {
    #[inline(always)]
    pub fn prefetch<B: Bitboard>(self, board: Board<B>) {
        prefetch(self.0.line(board.hash()));
    }

    #[inline(always)]
    pub fn probe<B: Bitboard>(self, board: Board<B>) -> Option<Entry> {
        let line = self.0.line(board.hash());
        let version = line.0[0].load(Acquire);
        let entry = Slot::pair::<B>(line).into_iter().find(|slot| holds_board(slot.0, board))?.entry();
        fence(Acquire);
        (version.is_multiple_of(2) && line.0[0].load(Relaxed) == version).then_some(entry)
    }

    #[inline(always)]
    pub fn store<B: Bitboard>(self, board: Board<B>, entry: Entry) {
        let line = self.0.line_to_write(board.hash());
        let version = line.0[0].load(Relaxed) & !1;
        if line.0[0].compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let generation = self.0.generation();
        let entry = Entry { generation, ..entry };
        let [first, second] = Slot::pair::<B>(line);
        if let Some(slot) = [first, second].into_iter().find(|slot| holds_board(slot.0, board)) {
            slot.data().store(entry.merged_with(slot.entry()).pack(), Relaxed);
        } else {
            let slot = if first.keep_priority(generation) <= second.keep_priority(generation) {
                first
            } else {
                second
            };
            write_board(slot.0, board);
            slot.data().store(entry.pack(), Relaxed);
        }
        line.0[0].store(version + 2, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Storage;

    const START: Board = Board { player: 0x0008_1000_0000, opponent: 0x0010_0800_0000 };

    fn searched(plies: i32, points: i32, square: Square) -> Entry {
        let best = ScoredMove::new(Score::new(points), square);
        Entry::of_midgame(Depth::from_plies(plies), Window::above(Score::DRAW), best)
    }

    fn solved(alpha: i32, discs: i32, square: Square) -> Entry {
        Entry::of_solver(Selectivity::Exact, Discs::new(alpha), ScoredMove::new(Discs::new(discs), square))
    }

    #[test]
    fn bounds_of_one_depth_narrow_and_a_proof_is_kept() {
        let storage = Storage::new(0).unwrap();
        let (table, board) = (TranspositionTable(storage.whole()), START);
        let [d3, c4] = [19, 26].map(Square::from_index);
        table.store(board, searched(5, 300, d3));
        table.store(board, solved(-5, -2, c4));
        table.store(board, solved(5, 4, d3));
        table.store(board, searched(9, 900, d3));
        let entry = table.probe(board).unwrap();
        let cutoffs = [-3, 0, 4].map(|alpha| entry.solver_cutoff(Selectivity::Exact, Discs::new(alpha)));
        assert_eq!(cutoffs, [Some(Discs::new(-2)), None, Some(Discs::new(4))]);
        let in_points = entry.midgame_cutoff(Depth::from_plies(30), Window::above(Score::new(450)));
        assert_eq!(in_points, Some(Score::new(400)));
        assert_eq!(entry.moves::<u64>(), [c4, d3].map(u64::of));
        assert_eq!(table.probe(board.passed()), None);
    }

    #[test]
    fn racing_writers_never_give_a_board_another_entry() {
        let storage = Storage::new(0).unwrap();
        let table = TranspositionTable(storage.whole());
        let line = |board: Board| std::ptr::from_ref(storage.whole().line(board.hash()));
        let rivals: Vec<Board> = (1..)
            .map(|n| Board { player: n, opponent: n << 32 })
            .filter(|&board| line(board) == line(START))
            .take(5)
            .collect();
        std::thread::scope(|scope| {
            for seed in 0..3 {
                let rivals = &rivals;
                scope.spawn(move || {
                    let mut rng = fastrand::Rng::with_seed(seed);
                    for _ in 0..500_000 {
                        let (written, read) = (rng.usize(..5), rng.usize(..5));
                        table.store(rivals[written], solved(-9, written as i32, Square::from_index(0)));
                        assert!(table.probe(rivals[read]).is_none_or(|entry| entry.lower == read as i16));
                    }
                });
            }
        });
    }
}
