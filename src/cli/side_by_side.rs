//! Solving a file's small Othello problems one to a thread, since many threads gain little on one of them.

use std::collections::VecDeque;
use std::iter::{self, Peekable};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::{Engine, Query, ResourceError, SearchResult};
use crate::game::Position;
use crate::search::StopSignal;

/// One thread solves such a position in a fraction of a second.
const MOST_EMPTIES: u32 = 22;
/// Of one round, which prints nothing until it is over.
const POSITIONS_PER_THREAD: usize = 32;

pub struct SideBySide<I: Iterator<Item = Position>> {
    /// The same positions as will be asked for.
    upcoming: Peekable<I>,
    /// With no result if there were too few to share out.
    round: VecDeque<(Position, Option<SearchResult>)>,
    engines: Vec<Engine>,
}

fn is_small(position: &Position) -> bool {
    matches!(position, Position::Othello(board) if board.empties() <= MOST_EMPTIES)
}

impl<I: Iterator<Item = Position>> SideBySide<I> {
    pub fn new(upcoming: I, whole: &Engine) -> SideBySide<I> {
        SideBySide {
            upcoming: upcoming.peekable(),
            round: VecDeque::new(),
            engines: whole.one_for_each_thread(),
        }
    }

    /// None if the position is left to the `whole` engine. Only one of the two keeps its tables.
    pub fn answer(
        &mut self,
        whole: &mut Engine,
        (position, query): (&Position, &Query),
        stop: &StopSignal,
    ) -> Result<Option<SearchResult>, ResourceError> {
        while self.round.front().is_some_and(|(next, _)| next != position) {
            self.round.pop_front();
        }
        if self.round.is_empty() && self.engines.len() > 1 && is_small(position) {
            let positions = self.small_ones_from(position);
            let mut results = Vec::new();
            if positions.len() >= 2 * self.engines.len() {
                whole.clear_tables();
                results = self.solve(&positions, query, stop)?;
            }
            let mut results = results.into_iter();
            self.round = positions.into_iter().map(|position| (position, results.next())).collect();
        }
        let result = self.round.pop_front().and_then(|(_, result)| result);
        if result.is_none() {
            self.engines.iter_mut().for_each(Engine::clear_tables);
        }
        Ok(result)
    }

    fn small_ones_from(&mut self, first: &Position) -> Vec<Position> {
        let first = self.upcoming.find(|position| position == first);
        let following = iter::from_fn(|| self.upcoming.next_if(is_small));
        first.into_iter().chain(following).take(POSITIONS_PER_THREAD * self.engines.len()).collect()
    }

    fn solve(
        &mut self,
        positions: &[Position],
        query: &Query,
        stop: &StopSignal,
    ) -> Result<Vec<SearchResult>, ResourceError> {
        let next = AtomicUsize::new(0);
        let work = |engine: &mut Engine| {
            let indices = iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let solve = |index| (index, engine.search(&positions[index], query, stop, &mut |_| {}));
            indices.take_while(|&index| index < positions.len()).map(solve).collect::<Vec<_>>()
        };
        let mut results = Vec::new();
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for engine in &mut self.engines {
                threads.push(std::thread::Builder::new().spawn_scoped(scope, || work(engine))?);
            }
            for thread in threads {
                results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            std::io::Result::Ok(())
        })?;
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
