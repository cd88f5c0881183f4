//! Playing a match's pending games, several at a time.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use parking_lot::Mutex;

use super::error::Error;
use super::handshake::Handshakes;
use super::journal::{Journal, Match};
use super::openings::{OpeningLine, Openings};
use super::referee::Referee;
use super::result::GameResult;
use super::standings::{Performance, Standings, sprt_of};
use super::stats::SprtState;
use super::watchdog::Watchdog;
use crate::search::StopSignal;

/// The match so far, for a progress display.
pub struct MatchProgress<'a> {
    pub played: usize,
    pub planned: usize,
    /// The games of the first engine.
    pub first: Performance,
    pub sprt: Option<SprtState>,
    /// The game that has just ended; none in the first call.
    pub latest: Option<&'a GameResult>,
}

impl MatchProgress<'_> {
    fn of(games: &Match) -> MatchProgress<'static> {
        MatchProgress {
            played: games.results.len(),
            planned: games.results.len() + games.pending().len(),
            first: Standings::of(games).engines[0].total,
            sprt: sprt_of(games),
            latest: None,
        }
    }

    /// Counts a game that `games` has just gained.
    fn add(&mut self, games: &Match, result: &GameResult) {
        self.played += 1;
        if games.plan.setup.seating(result.game).engines.contains(&0) {
            self.first.add_game(result.first_engines_half_points());
        }
        if let Some(sprt) = &mut self.sprt {
            sprt.advance(|pair| games.half_points_of_pair(pair));
        }
    }

    fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted().is_some())
    }
}

/// `None` for a game that was given up.
type Played = Result<Option<GameResult>, Error>;

/// What the threads that play the games share.
struct Schedule<'a> {
    referee: Referee<'a>,
    openings: &'a Openings,
    /// The games that have not begun, in order.
    waiting: Mutex<std::vec::IntoIter<usize>>,
    /// By round. One that has begun keeps its opening, even if a later version would generate another.
    chosen_openings: Mutex<HashMap<usize, OpeningLine>>,
}

impl<'a> Schedule<'a> {
    fn new(games: &Match, referee: Referee<'a>, openings: &'a Openings) -> Schedule<'a> {
        let mut chosen_openings = HashMap::new();
        for result in games.results.values() {
            chosen_openings.insert(games.plan.setup.seating(result.game).round, result.opening());
        }
        let waiting = Mutex::new(games.pending().into_iter());
        Schedule { referee, openings, waiting, chosen_openings: Mutex::new(chosen_openings) }
    }

    /// One thread's work.
    fn play_games(&self, finished: &Sender<Played>) {
        while !self.referee.abort.is_raised() {
            let Some(game) = self.waiting.lock().next() else { return };
            if finished.send(self.play(game)).is_err() {
                return;
            }
        }
    }

    fn play(&self, game: usize) -> Played {
        let round = self.referee.setup.seating(game).round;
        let known = self.chosen_openings.lock().get(&round).cloned();
        let opening = match known {
            Some(opening) => opening,
            None => self.openings.of_round(round)?,
        };
        self.chosen_openings.lock().insert(round, opening.clone());
        self.referee.play(game, &opening)
    }

    /// The games in progress are played out.
    fn start_no_more(&self) {
        *self.waiting.lock() = Vec::new().into_iter();
    }
}

/// Plays until the plan is done, the SPRT ends or the `interrupt` comes. Every finished game is saved.
pub fn play_match(
    journal: &mut Journal,
    openings: &Openings,
    concurrency: usize,
    patience: Duration,
    launcher: &[OsString],
    interrupt: StopSignal,
    mut progress: impl FnMut(&MatchProgress),
) -> Result<(), Error> {
    let mut tally = MatchProgress::of(journal.games());
    progress(&tally);
    if tally.is_decided() {
        return Ok(());
    }
    let threads = concurrency.min(tally.planned - tally.played);
    let setup = journal.games().plan.setup.clone();
    let watchdog = Watchdog::start(launcher).map_err(Error::System)?;
    // An error that ends the match gives up the games in progress, just as an interrupt does.
    let (abort, abort_switch) = interrupt.with_own_switch();
    let referee = Referee { setup: &setup, patience, watchdog: &watchdog, abort: &abort };
    let schedule = &Schedule::new(journal.games(), referee, openings);
    let mut handshakes = Handshakes::of(journal.games());

    std::thread::scope(|scope| {
        let mut play_and_save = || {
            let (sender, finished) = channel();
            for sender in std::iter::repeat_n(sender, threads) {
                let work = move || schedule.play_games(&sender);
                std::thread::Builder::new().spawn_scoped(scope, work).map_err(Error::System)?;
            }
            for played in finished {
                let Some(result) = played? else { continue };
                journal.append(result.clone())?;
                tally.add(journal.games(), &result);
                handshakes.add(&setup, &result);
                if tally.is_decided() || handshakes.are_hopeless() {
                    schedule.start_no_more();
                }
                progress(&MatchProgress { latest: Some(&result), ..tally });
            }
            handshakes.check(&setup)
        };
        play_and_save().inspect_err(|_| abort_switch.stop_requests_before(u64::MAX))
    })
}
