//! The engine itself: its threads and tables, and the ways to search.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::assets::Assets;
use super::book::{OpeningBook, lines_from_book};
use super::level::Handicap;
use super::mirrors::Mirrors;
use super::perft;
use super::play_from_book;
use super::query::{Goal, Query};
use super::settings::Settings;
use super::workspace::{TableUse, Workspace};
use crate::game::{Position, Variant};
use crate::othello::{self, PerftMethod, Selectivity, SolveMode};
use crate::renju::{self, Question, Solution};
use crate::search::{Control, Limits, Progress, Report, RootQuery, Shared, StopSignal};

/// A time for one move that stands for no limit.
const NOMINAL_TIME: Duration = Duration::from_secs(20 * 60);

#[derive(Debug, thiserror::Error)]
#[error("cannot start the search threads or allocate their tables: {0}")]
pub struct ResourceError(io::Error);

// A derived `From` would make the cause a source too, and it would be printed twice.
impl From<io::Error> for ResourceError {
    fn from(cause: io::Error) -> ResourceError {
        ResourceError(cause)
    }
}

/// Threads and tables are made at the first search, so a new engine costs nothing.
pub struct Engine {
    pub(super) settings: Settings,
    pub(super) assets: Assets,
    pub(super) workspace: Workspace,
    /// What the searches of a game of five in a row have learnt in that variant, beside the main table's entries.
    histories: Option<(Variant, Box<renju::Histories>)>,
    allows_passes: bool,
    /// The searches are parts of one question, so each keeps what the earlier ones found.
    is_in_series: bool,
}

impl Engine {
    pub fn new(settings: Settings, assets: Assets) -> Engine {
        Engine {
            settings,
            assets,
            workspace: Workspace::default(),
            histories: None,
            is_in_series: false,
            allows_passes: true,
        }
    }

    /// An engine for Renju as Gomocup's managers play it, with no pass.
    pub fn without_passes(mut self) -> Engine {
        self.clear_tables();
        Engine { allows_passes: false, ..self }
    }

    /// Any change clears the tables, but only a new number of threads ends the old ones.
    pub fn configure(&mut self, settings: Settings) {
        if settings != self.settings {
            self.clear_tables();
        }
        if settings.threads != self.settings.threads {
            self.workspace = Workspace::default();
        }
        self.settings = settings;
    }

    /// Gives the tables' memory back until the next search. The threads stay.
    pub fn clear_tables(&mut self) {
        self.workspace.drop_tables();
        self.histories = None;
    }

    /// Runs `searches` as parts of one question. They start from an empty table and share it, whatever their limits.
    pub fn in_series<R>(&mut self, searches: impl FnOnce(&mut Engine) -> R) -> R {
        self.workspace.begin_series();
        self.is_in_series = true;
        let result = searches(self);
        self.is_in_series = false;
        result
    }

    /// For a question of several searches: a series under `limits` on depth or nodes, and else part of the game.
    pub(super) fn as_one_question<R>(
        &mut self,
        limits: Limits,
        searches: impl FnOnce(&mut Engine) -> R,
    ) -> R {
        if limits.has_depth_or_nodes() { self.in_series(searches) } else { searches(self) }
    }

    /// There is an answer however soon the search is stopped.
    pub fn search(
        &mut self,
        position: &Position,
        query: &Query,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        if let Goal::BestMove(skill) = query.goal
            && let Some(handicap) = Handicap::new(skill, position)
        {
            let root = handicap.weakened(query.at_root());
            let mut report =
                self.alpha_beta(TableUse::Level, position, query.goal, &root, stop, &mut |_| {})?;
            report.lines = vec![handicap.pick(report.lines)];
            return Ok(report);
        }
        let mut query = query.clone();
        if let Goal::BestMove(skill) = query.goal
            && let Some(book) = self.book()
            && let Some(report) = play_from_book(book, position, skill, &mut query)
        {
            return Ok(report);
        }
        let table = self.table_for(position.variant(), &query);
        self.alpha_beta(table, position, query.goal, &query.at_root(), stop, progress)
    }

    /// Five in a row: looks for a forced win by threats.
    pub fn prove(
        &mut self,
        position: &renju::Position,
        question: Question,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Solution, ResourceError> {
        let table = TableUse::for_proof(Variant::of_five_in_a_row(position), limits);
        let assets = self.assets.clone();
        let nnue = renju::Nnue { evaluator: assets.renju(), backend: self.settings.backend };
        self.run(table, limits, stop, |shared| renju::solve(shared, nnue, position, question, limits.depth))
    }

    pub fn book(&self) -> Option<&dyn OpeningBook> {
        Some(self.assets.book.as_deref()?)
    }

    pub fn set_book(&mut self, book: Option<Arc<dyn OpeningBook + Send + Sync>>) {
        self.assets.book = book;
    }

    /// What the book says to a query for lines, if it knows enough. A search looks in the book only for a move to play.
    pub fn book_lines(&self, position: &Position, query: &Query) -> Option<Report> {
        lines_from_book(self.book()?, position, query)
    }

    /// Searches the opponent's replies until `stop`. The table and the histories keep what it learns.
    pub fn ponder(&mut self, position: &Position, stop: &StopSignal) {
        let root = RootQuery { keeps_histories: true, ..RootQuery::analysis(Limits::default()) };
        let table = TableUse::Main(position.variant());
        // A failure shows again when a move is asked for.
        let _ = self.alpha_beta(table, position, Goal::Lines(1), &root, stop, &mut |_| {});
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
        self.run(TableUse::Fresh, Limits::default(), &StopSignal::default(), count)
    }

    /// A search starts from empty tables wherever that makes its answer the same in every run.
    fn table_for(&self, variant: Variant, query: &Query) -> TableUse {
        let (is_timed, is_counted) = (query.limits.time.is_some(), query.limits.has_depth_or_nodes());
        let is_fresh = match query.goal {
            _ if self.is_in_series => return TableUse::Series(variant),
            // Gomocup's clients always send a time, so for a game at a fixed depth they send a huge one.
            Goal::BestMove(_) => match query.limits.time {
                Some(time) => time.deadline >= NOMINAL_TIME && query.limits.may_end_early(),
                None => is_counted,
            },
            Goal::Lines(_) => is_counted,
            // A solve needs no limit to end. On several threads its course differs from run to run anyway.
            _ => is_counted || (!is_timed && self.settings.threads == 1),
        };
        if is_fresh { TableUse::Fresh } else { TableUse::Main(variant) }
    }

    fn alpha_beta(
        &mut self,
        table: TableUse,
        position: &Position,
        goal: Goal,
        root: &RootQuery,
        stop: &StopSignal,
        progress: Progress,
    ) -> Result<Report, ResourceError> {
        let backend = self.settings.backend;
        let assets = self.assets.clone();
        let mirrors = Mirrors::new(position, root);
        let root = &RootQuery { allows_passes: self.allows_passes, ..mirrors.narrowed(root) };
        let progress = &mut |report: &Report| progress(&mirrors.completed(report));
        let variant = position.variant();
        let mut kept = self.histories.take();
        let report = self.run(table, root.limits, stop, |shared| match position {
            Position::Othello(board) => {
                let evaluator = assets.othello(board.geometry().family());
                let params = othello::SearchParams { evaluator, backend, selectivity: Selectivity::MIDGAME };
                othello::search(shared, params, board, root, solve_mode(goal), progress)
            }
            Position::FiveInARow(board) => {
                let nnue = renju::Nnue { evaluator: assets.renju(), backend };
                if !root.keeps_histories || table != TableUse::Main(variant) {
                    return renju::search(shared, nnue, board, root, progress);
                }
                kept.take_if(|(kept_for, _)| *kept_for != variant);
                let (_, histories) = kept.get_or_insert_with(|| (variant, renju::Histories::new()));
                renju::search_with_histories(shared, nnue, board, root, histories, progress)
            }
        });
        self.histories = kept;
        Ok(mirrors.completed(&report?).into_owned())
    }

    pub(super) fn run<R: Send>(
        &mut self,
        table: TableUse,
        limits: Limits,
        stop: &StopSignal,
        search: impl FnOnce(Shared) -> R + Send,
    ) -> Result<R, ResourceError> {
        // The clock starts first, since making threads and tables takes from the same time.
        let control = Control::new(limits, stop.clone());
        let result = self.workspace.run(self.settings, table, &control, search)?;
        log::debug!("{} nodes in {:?} under {limits:?}", control.nodes(), control.elapsed());
        Ok(result)
    }
}

fn solve_mode(goal: Goal) -> SolveMode {
    match goal {
        Goal::BestMove(_) | Goal::Lines(_) => SolveMode::Play,
        Goal::Solve(_) => SolveMode::Exact,
        Goal::Outcome(_) => SolveMode::Outcome,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};
    use std::time::Duration;

    use super::*;
    use crate::base::{Move, Point};
    use crate::engine::{Level, Skill};
    use crate::game::Game;
    use crate::search::Certainty;

    fn new_engine() -> Engine {
        Engine::new(Settings::new(1, Some(1)), Assets::default())
    }

    fn ask(engine: &mut Engine, position: &Position, goal: Goal, limits: Limits) -> Report {
        engine.search(position, &Query::new(goal, limits), &StopSignal::default(), &mut |_| {}).unwrap()
    }

    fn search(engine: &mut Engine, game: Game, text: &str, goal: Goal) -> Report {
        ask(engine, &Variant::usual(game).parse(text).unwrap(), goal, Limits::nodes(20_000))
    }

    /// None in Othello.
    fn prove(
        engine: &mut Engine,
        position: &Position,
        question: Question,
        limits: Limits,
    ) -> Option<Solution> {
        let Position::FiveInARow(board) = position else { return None };
        Some(engine.prove(board, question, limits, &StopSignal::default()).unwrap())
    }

    fn at_level(level: i64, seed: u64) -> Goal {
        Goal::BestMove(Skill { level: Level::nearest(level), seed, at_random: false })
    }

    fn random_position(rng: &mut fastrand::Rng) -> Position {
        let (game, plies) =
            if rng.bool() { (Game::Othello, rng.u32(..52)) } else { (Game::RENJU, rng.u32(..12)) };
        let mut position = Variant::usual(game).start();
        let is_central = |mv: &Move| mv.point().is_some_and(|at| at.x.abs_diff(7).max(at.y.abs_diff(7)) <= 2);
        for _ in 0..plies {
            let mut moves = position.legal_moves();
            moves.retain(|mv| game == Game::Othello || is_central(mv));
            position = rng.choice(moves).map_or(position.clone(), |mv| position.after(mv).unwrap());
        }
        position
    }

    #[test]
    fn under_depth_or_nodes_no_earlier_search_changes_an_answer() {
        let mut rng = fastrand::Rng::with_seed(30);
        let mut used = new_engine();
        let goals = [
            Goal::Lines(1),
            Goal::Lines(3),
            Goal::Solve(2),
            Goal::Outcome(1),
            at_level(5, 1),
            at_level(10, 1),
        ];
        let searched = |report: Report| (report.lines, report.depth, report.nodes);
        let proven = |found: Solution| (found.main.verdict, found.main.pv, found.nodes);
        for _ in 0..30 {
            let position = random_position(&mut rng);
            ask(&mut used, &position, at_level(10, 1), Limits::time(Duration::from_millis(2)));
            for _ in 0..4 {
                let depth = rng.bool().then(|| rng.u32(1..7));
                let limits = Limits { depth, ..Limits::nodes(rng.u64(100..20_000)) };
                let goal = rng.choice(goals).unwrap();
                let answer = |engine: &mut Engine| searched(ask(engine, &position, goal, limits));
                assert_eq!(answer(&mut used), answer(&mut new_engine()), "{position} {goal:?} {limits:?}");

                let question = if rng.bool() { Question::VCF } else { Question::VCT };
                let answer = |engine: &mut Engine| prove(engine, &position, question, limits).map(proven);
                assert_eq!(
                    answer(&mut used),
                    answer(&mut new_engine()),
                    "{position} {question:?} {limits:?}"
                );
            }
        }
    }

    #[test]
    fn the_same_discs_among_other_blocks_are_evaluated_anew() {
        let open = "---------------------------OX------XXX-------------------------- O";
        let boards = [open.into(), open.replacen('-', "#", 3), open.replacen('-', "#", 9)];
        let lines =
            |engine: &mut Engine, text: &str| search(engine, Game::Othello, text, Goal::Lines(1)).lines;
        let mut used = new_engine();
        for text in &boards {
            assert_eq!(lines(&mut used, text), lines(&mut new_engine(), text));
        }
    }

    #[test]
    fn one_thread_needs_no_more_than_a_megabyte_of_the_caller_s_stack() {
        let searches = || {
            let (mut rng, mut engine) = (fastrand::Rng::with_seed(31), new_engine());
            for _ in 0..10 {
                let position = random_position(&mut rng);
                for goal in [Goal::Lines(2), Goal::Solve(1), Goal::Outcome(1), at_level(10, 1)] {
                    ask(&mut engine, &position, goal, Limits::nodes(20_000));
                }
                prove(&mut engine, &position, Question::VCT, Limits::nodes(20_000));
            }
        };
        std::thread::Builder::new().stack_size(1 << 20).spawn(searches).unwrap().join().unwrap();
    }

    #[test]
    fn a_series_shares_its_table_and_repeats() {
        let mut engine = new_engine();
        let position = Variant::usual(Game::Othello).parse("f5 d6").unwrap();
        let twice = |engine: &mut Engine| {
            [(); 2].map(|()| ask(engine, &position, Goal::Lines(1), Limits::depth(8)).nodes)
        };
        let [first, second] = engine.in_series(twice);
        assert!(second < first);
        assert_eq!(engine.in_series(twice), [first, second]);
        assert_eq!(twice(&mut engine), [first, first]);
    }

    #[test]
    fn moves_that_mirror_each_other_get_one_score_and_legal_lines() {
        let mut engine = new_engine();
        for (game, text, count) in
            [(Game::Othello, "", 4), (Game::RENJU, "h8", 12), (Game::RENJU, "h8 h9", 7)]
        {
            let position = Variant::usual(game).parse(text).unwrap();
            let lines = search(&mut engine, game, text, Goal::Lines(count)).lines;
            let mut scores = HashMap::new();
            for line in &lines {
                let (key, _) = position.after(line.pv[0]).unwrap().canonical();
                assert_eq!(*scores.entry(key).or_insert(line.score), line.score);
                assert!(line.pv.iter().try_fold(position.clone(), |next, &mv| next.after(mv)).is_ok());
            }
            assert_eq!(HashSet::<Move>::from_iter(lines.iter().map(|line| line.pv[0])).len(), count);
            assert!(scores.len() < count);
        }
    }

    #[test]
    fn only_timed_moves_and_pondering_keep_histories_and_nothing_else_drops_them() {
        let position = Variant::usual(Game::RENJU).parse("h8 h9 j10").unwrap();
        let limits = Limits::depth(2).with_time(Duration::from_secs(600));
        let mut engine = new_engine();
        let has_histories = [Goal::Lines(2), at_level(3, 1), at_level(10, 1), Goal::Lines(2)].map(|goal| {
            ask(&mut engine, &position, goal, limits);
            engine.histories.is_some()
        });
        assert_eq!(has_histories, [false, false, true, true]);
        prove(&mut engine, &position, Question::VCF, limits);
        assert!(engine.histories.is_some());

        engine.clear_tables();
        assert!(engine.histories.is_none());
        let (stopped, switch) = StopSignal::default().with_own_switch();
        switch.stop_requests_before(1);
        engine.ponder(&position, &stopped);
        assert!(engine.histories.is_some());
    }

    #[test]
    fn each_goal_gets_its_own_kind_of_answer() {
        let mut engine = new_engine();
        let endgame = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
        let solved = search(&mut engine, Game::Othello, endgame, Goal::Solve(2));
        let margins: Vec<_> = solved.lines.iter().map(|line| (line.score.number(), line.proof)).collect();
        assert_eq!(margins, [(2.0, Certainty::Exact), (0.0, Certainty::Exact)]);
        let outcome = search(&mut engine, Game::Othello, endgame, Goal::Outcome(1));
        assert_eq!((outcome.best().score.number(), outcome.best().proof), (1.0, Certainty::Outcome));

        let four_three = Variant::usual(Game::RENJU).parse("black: e8 f8 g8 h9 h10; white: d8; turn: black");
        let proven = prove(&mut engine, &four_three.unwrap(), Question::VCF, Limits::nodes(20_000)).unwrap();
        assert_eq!(proven.main.verdict.plies(), Some(5));
        assert_eq!(search(&mut engine, Game::RENJU, "h8 h9", Goal::Lines(3)).lines.len(), 3);
    }

    #[test]
    fn every_level_opens_five_in_a_row_in_the_centre() {
        let mut engine = new_engine();
        for level in 1..=10 {
            for seed in 0..4 {
                let report = search(&mut engine, Game::RENJU, "", at_level(level, seed));
                assert_eq!(report.best_move(), Some(Move::Place(Point::new(7, 7))), "level {level}");
            }
        }
    }
}
