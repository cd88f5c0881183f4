//! Noticing an engine that never answers the protocol's first exchange, as when its command or protocol is wrong.

use std::collections::HashSet;

use super::error::Error;
use super::journal::Match;
use super::plan::MatchSetup;
use super::result::GameResult;

/// One failure may be an accident.
const TRIES: usize = 2;

pub struct Handshakes {
    /// The engines that have begun any game of the match.
    heard: HashSet<usize>,
    /// In this run, the engine of each failure and what it did.
    failures: Vec<(usize, String)>,
}

impl Handshakes {
    pub fn of(games: &Match) -> Handshakes {
        let begun = games.results.values().filter(|result| !result.no_greeting);
        let heard = begun.flat_map(|result| result.engines(&games.plan.setup)).collect();
        Handshakes { heard, failures: Vec::new() }
    }

    pub fn add(&mut self, setup: &MatchSetup, result: &GameResult) {
        let engines = result.engines(setup);
        match result.winner.filter(|_| result.no_greeting) {
            Some(winner) => self.failures.push((engines[(!winner).index()], result.full_reason())),
            None => self.heard.extend(engines),
        }
    }

    fn silent_engines(&self) -> impl Iterator<Item = &(usize, String)> {
        self.failures.iter().filter(|(engine, _)| !self.heard.contains(engine))
    }

    /// Whether it is no use to go on.
    pub fn are_hopeless(&self) -> bool {
        let failures_of =
            |wanted: usize| self.failures.iter().filter(|(engine, _)| *engine == wanted).count();
        self.silent_engines().any(|&(engine, _)| failures_of(engine) >= TRIES)
    }

    pub fn check(&self, setup: &MatchSetup) -> Result<(), Error> {
        match self.silent_engines().next() {
            Some((engine, reason)) => {
                Err(Error::NoGreeting { name: setup.engines[*engine].name.clone(), reason: reason.clone() })
            }
            None => Ok(()),
        }
    }
}
