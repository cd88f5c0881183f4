//! The engine itself: its threads and tables, and the one way to search.

use std::io;

use super::book::{BookChoice, Shelf};
use super::knowledge::Knowledge;
use super::level::Handicap;
use super::perft;
use super::query::{Goal, Query, SearchResult};
use super::settings::Settings;
use crate::book::{Book, BookError};
use crate::game::{Game, Position, Variant};
use crate::othello::{self, PerftMethod, Selectivity, SolveMode};
use crate::renju;
use crate::search::{Control, Limits, Progress, Report, RootQuery, Shared, StopSignal, Workspace};

/// Enough for the depths of the levels, and quick for the system to supply.
const LEVEL_TABLE_BYTES: usize = 2 << 20;

#[derive(Debug, thiserror::Error)]
#[error("cannot start the search threads or allocate their tables: {0}")]
pub struct ResourceError(io::Error);

// A derived `From` would make the cause a source too, and it would be printed twice.
impl From<io::Error> for ResourceError {
    fn from(cause: io::Error) -> ResourceError {
        ResourceError(cause)
    }
}

/// Whose entries the tables hold. No search may read another's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableOwner {
    Search(Variant),
    Prover(Variant),
    /// One move below full strength. Entries left by any other search would raise the level.
    Level,
}

/// Threads and tables are made at the first search, so a new engine costs nothing.
pub struct Engine {
    pub(super) settings: Settings,
    pub(super) knowledge: Knowledge,
    pub(super) shelf: Shelf,
    workspace: Option<Workspace>,
    /// None while there are no tables.
    table_owner: Option<TableOwner>,
    allows_passes: bool,
}

impl Engine {
    pub fn new(settings: Settings, knowledge: Knowledge) -> Engine {
        Engine {
            settings,
            shelf: Shelf::new(knowledge.book.clone()),
            knowledge,
            workspace: None,
            table_owner: None,
            allows_passes: true,
        }
    }

    /// An engine for Renju as Gomocup's managers play it, with no pass.
    pub fn without_passes(mut self) -> Engine {
        self.clear_tables();
        Engine { allows_passes: false, ..self }
    }

    /// Engines that share this one's threads and memory.
    pub fn one_for_each_thread(&self) -> Vec<Engine> {
        let settings = self.settings.within_address_space(2);
        let part = || Engine::new(settings.divided(settings.threads), self.knowledge.clone());
        std::iter::repeat_with(part).take(settings.threads).collect()
    }

    /// Any change clears the tables, but only a new number of threads ends the old ones.
    pub fn configure(&mut self, settings: Settings) {
        if settings != self.settings {
            self.clear_tables();
        }
        if settings.threads != self.settings.threads {
            self.workspace = None;
        }
        self.settings = settings;
    }

    /// Gives the tables' memory back until the next search. The threads stay.
    pub fn clear_tables(&mut self) {
        self.table_owner = None;
        if let Some(workspace) = &mut self.workspace {
            workspace.clear_tables();
        }
    }

    /// There is an answer however soon the search is stopped.
    pub fn search(
        &mut self,
        position: &Position,
        query: &Query,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<SearchResult, ResourceError> {
        if let (Goal::Prove(question), Position::FiveInARow(board)) = (query.goal, position) {
            let owner = TableOwner::Prover(position.variant());
            let knowledge = self.knowledge.clone();
            let player = renju::Player { evaluator: knowledge.renju(), backend: self.settings.backend };
            let prove = |shared: Shared| renju::solve(shared, player, board, question, query.limits.depth);
            return Ok(self.run(owner, query.limits, stop, prove)?.into());
        }
        if let Goal::BestMove(skill) = query.goal
            && let Some(handicap) = Handicap::new(skill, position)
        {
            let root = handicap.weakened(query.at_root());
            let mut report =
                self.alpha_beta(TableOwner::Level, position, query.goal, &root, stop, &mut |_| {})?;
            self.clear_tables();
            report.lines = vec![handicap.pick(report.lines)];
            return Ok(report.into());
        }
        let mut query = query.clone();
        if let Goal::BestMove(skill) = query.goal
            && let Some(report) = self.shelf.choose(position, skill, &mut query)
        {
            return Ok(report.into());
        }
        let owner = TableOwner::Search(position.variant());
        Ok(self.alpha_beta(owner, position, query.goal, &query.at_root(), stop, progress)?.into())
    }

    pub fn book_choice(&self) -> &BookChoice {
        &self.shelf.choice
    }

    /// What the book says to a query for lines, if it knows enough. A search looks in the book only for a move to play.
    pub fn book_lines(&mut self, position: &Position, query: &Query) -> Option<Report> {
        self.shelf.lines(position, query)
    }

    /// None if there is no book for `game`, or it cannot be read.
    pub fn read_book<T>(
        &mut self,
        game: Game,
        read: impl FnOnce(&Book) -> Result<T, BookError>,
    ) -> Option<T> {
        self.shelf.read(game, |book| read(book).map(Some))
    }

    /// Before the book's file is written to.
    pub fn close_book(&mut self) {
        self.shelf.close();
    }

    /// Searches the opponent's replies until `stop`. The table and the histories keep what it learns.
    pub fn ponder(&mut self, position: &Position, stop: &StopSignal) {
        let root = RootQuery { keeps_histories: true, ..RootQuery::analysis(Limits::default()) };
        let owner = TableOwner::Search(position.variant());
        // A failure shows again when a move is asked for.
        let _ = self.alpha_beta(owner, position, Goal::Lines(1), &root, stop, &mut |_| {});
    }

    /// The number of lines of play `depth` plies long. A pass is a ply, and an ended game is one line.
    pub fn perft(
        &mut self,
        position: &Position,
        depth: u32,
        method: PerftMethod,
    ) -> Result<u128, ResourceError> {
        let backend = self.settings.backend;
        let count = |_: Shared| perft::count_lines(backend, position, depth, method);
        self.run(TableOwner::Search(position.variant()), Limits::default(), &StopSignal::default(), count)
    }

    fn alpha_beta(
        &mut self,
        owner: TableOwner,
        position: &Position,
        goal: Goal,
        root: &RootQuery,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let backend = self.settings.backend;
        let knowledge = self.knowledge.clone();
        let root = &RootQuery { allows_passes: self.allows_passes, ..root.clone() };
        self.run(owner, root.limits, stop, |shared| match position {
            Position::Othello(board) => {
                let evaluator = knowledge.othello(board.geometry().family());
                let player = othello::Player { evaluator, backend, selectivity: Selectivity::MIDGAME };
                othello::search(shared, player, board, root, solve_mode(goal), progress)
            }
            Position::FiveInARow(board) => {
                let player = renju::Player { evaluator: knowledge.renju(), backend };
                renju::search(shared, player, board, root, progress)
            }
        })
    }

    /// Runs `search` on the threads, with tables that hold none but `owner`'s entries.
    pub(super) fn run<R: Send>(
        &mut self,
        owner: TableOwner,
        limits: Limits,
        stop: &StopSignal,
        search: impl FnOnce(Shared) -> R + Send,
    ) -> Result<R, ResourceError> {
        // The clock starts first, since making threads and tables takes from the same time.
        let control = Control::new(limits, stop.clone());
        if self.table_owner != Some(owner) {
            self.clear_tables();
        }
        let Settings { threads, hash_bytes, .. } = self.settings;
        let workspace = match &mut self.workspace {
            Some(workspace) => workspace,
            none => none.insert(Workspace::without_tables(threads, hash_bytes)?),
        };
        if self.table_owner.is_none() {
            let is_level = owner == TableOwner::Level;
            workspace.make_tables(if is_level { hash_bytes.min(LEVEL_TABLE_BYTES) } else { hash_bytes })?;
            self.table_owner = Some(owner);
        }
        let result = workspace.run(&control, search);
        log::debug!("{} nodes in {:?} under {limits:?}", control.nodes(), control.elapsed());
        Ok(result)
    }
}

fn solve_mode(goal: Goal) -> SolveMode {
    match goal {
        Goal::BestMove(_) | Goal::Lines(_) => SolveMode::Play,
        Goal::Solve(_) => SolveMode::Exact,
        Goal::Outcome(_) | Goal::Prove(_) => SolveMode::Outcome,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::atomic::Ordering::Relaxed;
    use std::thread::ThreadId;

    use super::*;
    use crate::base::{Evaluation, Move, Point};
    use crate::cpu::Backend;
    use crate::engine::{Level, Skill};
    use crate::game::Game;
    use crate::renju::Question;
    use crate::search::Proof;

    fn settings(threads: usize) -> Settings {
        Settings { threads, hash_bytes: 1 << 20, backend: Backend::detect() }
    }

    fn search(engine: &mut Engine, game: Game, text: &str, goal: Goal) -> SearchResult {
        let position = Variant::usual(game).parse(text).unwrap();
        let query = Query::new(goal, Limits { nodes: Some(20_000), ..Limits::default() });
        engine.search(&position, &query, &StopSignal::default(), &mut |_| {}).unwrap()
    }

    fn at_level(level: i64, seed: u64) -> Goal {
        Goal::BestMove(Skill { level: Level::nearest(level), seed, at_random: false })
    }

    /// The engine's threads, and how many earlier visits its table remembers.
    fn visit(engine: &mut Engine) -> (HashSet<ThreadId>, u64) {
        let owner = TableOwner::Search(Variant::usual(Game::Othello));
        let look = |shared: Shared| {
            let threads = rayon::broadcast(|_| std::thread::current().id());
            (HashSet::from_iter(threads), shared.storage.line(0).0[0].fetch_add(1, Relaxed))
        };
        engine.run(owner, Limits::default(), &StopSignal::default(), look).unwrap()
    }

    #[test]
    fn whatever_clears_the_tables_ends_no_thread() {
        let mut engine = Engine::new(settings(2), Knowledge::default());
        let (threads, _) = visit(&mut engine);
        assert_eq!(visit(&mut engine), (threads.clone(), 1));
        let clearings: [fn(&mut Engine); 5] = [
            Engine::clear_tables,
            |engine| engine.configure(Settings { hash_bytes: 2 << 20, ..settings(2) }),
            |engine| drop(search(engine, Game::RENJU, "h8", Goal::Lines(1))),
            |engine| drop(search(engine, Game::RENJU, "h8", Goal::Prove(Question::VCF))),
            |engine| drop(search(engine, Game::Othello, "f5", at_level(3, 1))),
        ];
        for clear in clearings {
            clear(&mut engine);
            assert_eq!(visit(&mut engine), (threads.clone(), 0));
        }
        engine.configure(settings(3));
        assert_eq!(visit(&mut engine).0.len(), 3);
    }

    #[test]
    fn each_goal_gets_its_own_kind_of_answer() {
        let mut engine = Engine::new(settings(1), Knowledge::default());
        let endgame = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
        let solved = search(&mut engine, Game::Othello, endgame, Goal::Solve(2)).report;
        let margins: Vec<_> = solved.lines.iter().map(|line| (line.score.number(), line.proof)).collect();
        assert_eq!(margins, [(2.0, Proof::Exact), (0.0, Proof::Exact)]);
        let outcome = search(&mut engine, Game::Othello, endgame, Goal::Prove(Question::VCT)).report;
        assert_eq!((outcome.best().score.number(), outcome.best().proof), (1.0, Proof::Outcome));

        let four_three = "black: e8 f8 g8 h9 h10; white: d8; turn: black";
        let proven = search(&mut engine, Game::RENJU, four_three, Goal::Prove(Question::VCF));
        assert_eq!(proven.report.best().score, Evaluation::WinIn(5));
        assert_eq!(proven.solution.unwrap().main.pv, proven.report.best().pv);
        assert_eq!(search(&mut engine, Game::RENJU, "h8 h9", Goal::Lines(3)).report.lines.len(), 3);
    }

    #[test]
    fn every_level_opens_five_in_a_row_in_the_centre() {
        let mut engine = Engine::new(settings(1), Knowledge::default());
        for level in 1..=10 {
            for seed in 0..4 {
                let report = search(&mut engine, Game::RENJU, "", at_level(level, seed)).report;
                assert_eq!(report.best_move(), Some(Move::Place(Point::new(7, 7))), "level {level}");
            }
        }
    }
}
