//! Driving an NBoard engine. As the protocol requires, lines that are not understood are ignored.

use super::interface::{Driver, Turn};
use super::replies::{babble, parse_score};
use crate::arena::engine_config::EngineConfig;
use crate::arena::error::Unsuitable;
use crate::arena::process::{Failure, Process};
use crate::base::{Move, Scanner};
use crate::game::{Position, Variant};
use crate::record::ggf;
use crate::renju::Decision;
use crate::search::Clock;

/// Engines need a depth before they will move; this one leaves the limit to the clock.
const ANY_DEPTH: u32 = 60;

#[derive(Default)]
pub struct NBoardDriver {
    pings: u32,
    score: Option<f64>,
}

impl NBoardDriver {
    /// Waits until the engine has dealt with everything sent so far.
    fn synchronise(&mut self, process: &mut Process) -> Result<(), Failure> {
        self.pings += 1;
        process.send(format_args!("ping {}", self.pings));
        let pong = format!("pong {}", self.pings);
        while process.line()? != pong {}
        Ok(())
    }
}

fn only_othello() -> Failure {
    Failure::Unsuitable(Unsuitable::NBoardForFiveInARow)
}

impl Driver for NBoardDriver {
    fn start(
        &mut self,
        process: &mut Process,
        config: &EngineConfig,
        _: Variant,
        _: Option<u64>,
    ) -> Result<(), Failure> {
        process.send("nboard 2");
        let clock = config.clock();
        let is_timed = clock.remaining.is_some() || clock.per_move.is_some();
        if let Some(depth) = config.depth.or(is_timed.then_some(ANY_DEPTH)) {
            process.send(format_args!("set depth {depth}"));
        }
        for (key, value) in &config.options {
            process.send(format_args!("set {key} {value}"));
        }
        self.synchronise(process)
    }

    fn prepare(&mut self, process: &mut Process, turn: &Turn) -> Result<(), Failure> {
        let Position::Othello(position) = turn.position else {
            return Err(only_othello());
        };
        // A record is the only way to send a clock. One that starts here gives the time left exactly, and
        // a limit for the move becomes a clock that is refilled after it.
        let clock = match turn.clock.per_move {
            Some(time) if turn.clock.remaining.is_none_or(|left| time < left) => {
                Clock { remaining: Some(time), increment: time, ..turn.clock }
            }
            _ => turn.clock,
        };
        process.send(format_args!("set game {}", ggf::write_position(*position, clock)));
        self.synchronise(process)
    }

    fn choose(&mut self, process: &mut Process, _: &Turn) -> Result<Move, Failure> {
        process.send("go");
        loop {
            let line = process.line()?;
            if let Some(answer) = line.strip_prefix("===") {
                let mut fields = answer.trim_start().split(['/', ' ']);
                let mv = Scanner::new(fields.next().unwrap_or("")).one_move().map_err(|_| babble(&line))?;
                self.score = fields.next().and_then(parse_score);
                return Ok(mv);
            }
        }
    }

    fn decide(&mut self, _: &mut Process, _: &Turn) -> Result<Vec<Decision>, Failure> {
        Err(only_othello())
    }

    fn score(&mut self, _: &mut Process) -> Result<Option<f64>, Failure> {
        Ok(self.score)
    }

    fn quit_command(&self) -> &'static str {
        "quit"
    }
}
