//! One game: it asks the players, keeps their clocks, and names the reason for every ending.

use std::time::{Duration, Instant};

use super::driver::{self, Driver, Turn};
use super::engine_config::EngineConfig;
use super::error::Error;
use super::openings::OpeningLine;
use super::plan::MatchSetup;
use super::process::{Failure, Process};
use super::result::{GameResult, Reason};
use super::watchdog::Watchdog;
use crate::base::{Color, IllegalMove, Move, Outcome};
use crate::game::{GameState, Position, Seat};
use crate::record::PlayedMove;
use crate::renju::{Decision, Notation};
use crate::search::Clock;
use crate::search::StopSignal;

/// How long after its time a move is still waited for, to tell a late engine from a hung one.
const LATE: Duration = Duration::from_secs(1);
/// A job scheduler signals the engines along with the match. After a crash, this is how long the match
/// waits to see whether it has been interrupted too.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

pub struct Referee<'a> {
    pub setup: &'a MatchSetup,
    /// How long any reply may take that no clock limits.
    pub patience: Duration,
    pub watchdog: &'a Watchdog,
    pub abort: &'a StopSignal,
}

struct Contestant<'a> {
    config: &'a EngineConfig,
    process: Process<'a>,
    driver: Box<dyn Driver>,
    clock: Clock,
}

struct RefereedGame<'a> {
    /// By seat.
    contestants: [Contestant<'a>; 2],
    state: GameState,
    /// The state's moves, with their times and scores.
    log: Vec<PlayedMove>,
}

struct Adjudication {
    winner: Option<Color>,
    reason: Reason,
    detail: String,
}

impl<'a> Referee<'a> {
    /// Plays game number `number` from a legal `opening`. An interrupted game has no result.
    pub fn play(&self, number: usize, opening: &OpeningLine) -> Result<Option<GameResult>, Error> {
        let [first, second] = self.setup.seating(number).engines.map(|engine| &self.setup.engines[engine]);
        let contestants = [self.launch(first)?, self.launch(second)?];
        let mut state = self.setup.new_game(number).expect("the plan is checked when it is made or read");
        if !opening.board.is_empty() {
            let start =
                state.variant().parse(&opening.board).expect("openings are checked when they are read");
            state = GameState::new(start);
        }
        let mut game = RefereedGame { contestants, state, log: Vec::new() };
        for &mv in &opening.moves {
            game.play(PlayedMove::unchosen(mv)).expect("openings are checked when they are read");
        }

        let mut unresponsive = None;
        let handshake = self.shake_hands(&mut game, self.setup.seed_of(number));
        let no_greeting = handshake.is_err();
        let mut adjudication = match handshake.and_then(|()| self.conduct(&mut game)) {
            Ok(adjudication) => adjudication,
            Err((seat, Failure::Loses(reason, detail))) => {
                if matches!(reason, Reason::Hang | Reason::Crash) {
                    unresponsive = Some(seat);
                }
                Adjudication { winner: Some(!game.state.color_of(seat)), reason, detail }
            }
            Err((seat, Failure::Unsuitable(cause))) => {
                let name = game.contestants[seat.index()].config.name.clone();
                return Err(Error::Engine { name, cause });
            }
            Err((_, Failure::Interrupted)) => return Ok(None),
        };

        let RefereedGame { mut contestants, state, log } = game;
        for contestant in &mut contestants {
            contestant.process.send(contestant.driver.quit_command());
        }
        let mut cpu_micros = [0; 2];
        for (seat, contestant) in Seat::BOTH.into_iter().zip(contestants) {
            let is_responsive = unresponsive != Some(seat);
            let exit = contestant.process.finish(is_responsive);
            cpu_micros[state.color_of(seat).index()] = exit.cpu.as_micros() as u64;
            if adjudication.reason == Reason::Crash && !is_responsive {
                adjudication.detail = exit.description;
            }
        }
        if adjudication.reason == Reason::Crash {
            std::thread::sleep(SIGNAL_DELAY);
            if self.abort.is_raised() {
                return Ok(None);
            }
        }

        let margin = match state.position() {
            Position::Othello(position) if adjudication.reason == Reason::DiscCount => {
                Some(position.black_margin().abs())
            }
            _ => None,
        };
        Ok(Some(GameResult {
            game: number,
            winner: adjudication.winner,
            margin,
            reason: adjudication.reason,
            detail: adjudication.detail,
            cpu_micros,
            board: opening.board.clone(),
            opening_plies: opening.moves.len(),
            moves: log,
            decisions: state.opening().map_or(String::new(), |opening| opening.text(Notation::USUAL)),
            swapped: state.color_of(Seat::First) == Color::White,
            no_greeting,
        }))
    }

    fn launch(&self, config: &'a EngineConfig) -> Result<Contestant<'a>, Error> {
        let process = Process::spawn(config, self.watchdog, self.abort).map_err(|cause| {
            let command = match &config.dir {
                Some(dir) => format!("{} in {dir}", config.program),
                None => config.program.clone(),
            };
            Error::CannotRun { name: config.name.clone(), command, cause }
        })?;
        Ok(Contestant {
            config,
            process,
            driver: driver::for_protocol(config.protocol),
            clock: config.clock(),
        })
    }

    fn shake_hands(&self, game: &mut RefereedGame, seed: Option<u64>) -> Result<(), (Seat, Failure)> {
        for seat in Seat::BOTH {
            let Contestant { config, process, driver, .. } = &mut game.contestants[seat.index()];
            process.allow(self.patience);
            driver.start(process, config, game.state.variant(), seed).map_err(|failure| (seat, failure))?;
        }
        Ok(())
    }

    /// Plays to an ending on the board, or to one player's failure.
    fn conduct(&self, game: &mut RefereedGame) -> Result<Adjudication, (Seat, Failure)> {
        while game.state.pending_opening().is_some() {
            let seat = game.state.seat_to_act();
            self.take_decisions(game).map_err(|failure| (seat, failure))?;
        }
        loop {
            if let Some(adjudication) = self.adjudicate(&game.state) {
                return Ok(adjudication);
            }
            let seat = game.state.seat_to_act();
            self.take_move(game).map_err(|failure| (seat, failure))?;
        }
    }

    fn adjudicate(&self, state: &GameState) -> Option<Adjudication> {
        let outcome = state.position().outcome();
        let is_at_move_limit = self.setup.draw_after.is_some_and(|plies| state.moves().len() >= plies);
        let reason = match (outcome, state.position()) {
            (None, _) if is_at_move_limit => Reason::MoveLimit,
            (None, _) => return None,
            (Some(_), Position::Othello(_)) => Reason::DiscCount,
            (Some(Outcome::Win(_)), _) => Reason::Five,
            (Some(Outcome::Draw), Position::FiveInARow(position)) if position.empty_points() == 0 => {
                Reason::FullBoard
            }
            (Some(Outcome::Draw), _) => Reason::TwoPasses,
        };
        Some(Adjudication { winner: outcome.and_then(Outcome::winner), reason, detail: String::new() })
    }

    /// One answer in the opening. It may hold several decisions, and end with the first move after the opening.
    fn take_decisions(&self, game: &mut RefereedGame) -> Result<(), Failure> {
        let seat = game.state.seat_to_act();
        let (decisions, spent) = self.ask(game, |driver, process, turn| driver.decide(process, turn))?;
        // The first move among them is charged with the whole time.
        let mut micros = Some(spent.as_micros() as u64);
        for decision in decisions {
            if game.state.seat_to_act() != seat {
                let detail = format!("{decision} {}", IllegalMove::OutOfTurn);
                return Err(Failure::Loses(Reason::IllegalMove, detail));
            }
            if let (None, Decision::Place(mv)) = (game.state.pending_opening(), &decision) {
                game.play(PlayedMove { mv: *mv, micros: micros.take(), score: None })?;
                continue;
            }
            if let Err(cause) = game.state.decide(&decision, Notation::USUAL) {
                return Err(Failure::Loses(Reason::IllegalMove, cause.to_string()));
            }
            if let Some(&mv) = game.state.moves().get(game.log.len()) {
                game.log.push(PlayedMove { mv, micros: micros.take(), score: None });
            }
        }
        Ok(())
    }

    fn take_move(&self, game: &mut RefereedGame) -> Result<(), Failure> {
        // Engines disagree on how to be asked for a forced pass, and Gomocup has none, so no engine is asked.
        // In Renju a pass is forced when Black has only fouls left.
        if game.state.position().legal_moves() == [Move::Pass] {
            return game.play(PlayedMove::unchosen(Move::Pass));
        }
        let (mv, spent) = self.ask(game, |driver, process, turn| driver.choose(process, turn))?;
        let Contestant { process, driver, .. } = &mut game.contestants[game.state.seat_to_act().index()];
        process.allow(self.patience);
        let score = driver.score(process)?;
        game.play(PlayedMove { mv, micros: Some(spent.as_micros() as u64), score })
    }

    /// Puts a `question` to the player who is to act, on its clock. Returns the answer and the time taken.
    fn ask<T>(
        &self,
        game: &mut RefereedGame,
        question: impl FnOnce(&mut dyn Driver, &mut Process, &Turn) -> Result<T, Failure>,
    ) -> Result<(T, Duration), Failure> {
        let Contestant { process, driver, clock, .. } =
            &mut game.contestants[game.state.seat_to_act().index()];
        let turn = Turn::of(&game.state, *clock);
        process.allow(self.patience);
        driver.prepare(process, &turn)?;

        let limit = clock.remaining.into_iter().chain(clock.per_move).min();
        process.allow(limit.map_or(self.patience, |limit| limit + self.setup.margin() + LATE));
        let asked = Instant::now();
        let answer = question(driver.as_mut(), process, &turn)?;
        let spent = process.last_arrival().saturating_duration_since(asked);
        if let Some(limit) = limit.filter(|&limit| spent > limit + self.setup.margin()) {
            let detail = format!("took {:.3} s of {:.3} s", spent.as_secs_f64(), limit.as_secs_f64());
            return Err(Failure::Loses(Reason::TimeLoss, detail));
        }
        clock.remaining = clock.remaining.map(|left| left.saturating_sub(spent) + clock.increment);
        Ok((answer, spent))
    }
}

impl RefereedGame<'_> {
    fn play(&mut self, played: PlayedMove) -> Result<(), Failure> {
        let mv = played.mv;
        let (reason, cause) = match self.state.play(mv) {
            Ok(()) => {
                self.log.push(played);
                return Ok(());
            }
            // A foul is a move of the game, and the record shows it.
            Err(IllegalMove::Foul) => {
                self.log.push(played);
                (Reason::Foul, IllegalMove::Foul)
            }
            Err(cause) => (Reason::IllegalMove, cause),
        };
        Err(Failure::Loses(reason, format!("{mv} {cause}")))
    }
}
