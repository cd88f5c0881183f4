//! Driving a Gomocup engine.

use std::time::Duration;

use super::interface::{Driver, Turn};
use super::replies::{babble, parse_decisions, parse_score, refusal};
use crate::arena::engine_config::EngineConfig;
use crate::arena::process::{Failure, Process};
use crate::arena::result::Reason;
use crate::base::{Move, Point, split_word};
use crate::game::Variant;
use crate::protocol::gomocup::{NOTATION, coordinates, numbers, rule_code};
use crate::renju::{Decision, OpeningRule};

const UNLIMITED: Duration = Duration::from_millis(i32::MAX as u64);

#[derive(Default)]
pub struct GomocupDriver {
    /// How many moves the engine's board holds, once it has been given one.
    known_moves: Option<usize>,
    score: Option<f64>,
    /// The engine's answer to `ABOUT`, if it has one.
    about: Option<String>,
}

impl GomocupDriver {
    /// The line, unless it is one that an engine may send at any time.
    fn reply_in(&mut self, line: String) -> Option<String> {
        if self.about.as_ref() == Some(&line) {
            return None;
        }
        let (word, text) = split_word(&line);
        if !["", "MESSAGE", "DEBUG", "INFO"].contains(&word.to_ascii_uppercase().as_str()) {
            return Some(line);
        }
        if let Some(score) = score_in(text) {
            self.score = Some(score);
        }
        None
    }

    /// Waits until the engine is listening. Rapfi drops its input for a moment after it has printed a move,
    /// which would cost it games against a quick opponent. `ABOUT` is safe to lose and safe to repeat.
    fn synchronise(&mut self, process: &mut Process) -> Result<(), Failure> {
        let mut wait = Duration::from_millis(2);
        loop {
            process.send("ABOUT");
            while let Some(line) = process.line_within(wait)? {
                if self.about.as_ref() == Some(&line) {
                    return Ok(());
                }
                self.hear_unasked(line)?;
            }
            wait = (wait * 2).min(Duration::from_millis(250));
        }
    }

    /// A stray line, such as a second move, must not be taken for the next answer. Before the first
    /// request it is still the banner.
    fn hear_unasked(&mut self, line: String) -> Result<(), Failure> {
        match self.reply_in(line) {
            Some(line) if self.known_moves.is_some() => Err(babble(&line)),
            Some(line) if is_error(&line) => Err(refusal("INFO", &line)),
            _ => Ok(()),
        }
    }
}

/// The word after `ev` or `eval` in a message.
fn score_in(message: &str) -> Option<f64> {
    let is_label = |word: &&str| word.eq_ignore_ascii_case("ev") || word.eq_ignore_ascii_case("eval");
    let mut words = message.split_whitespace();
    words.find(is_label)?;
    parse_score(words.next()?)
}

fn ask(process: &mut Process, turn: &Turn, request: &str) {
    let left = turn.clock.remaining.unwrap_or(UNLIMITED).min(UNLIMITED);
    process.send(format_args!("INFO time_left {}\n{request}", left.as_millis()));
}

/// The whole game, for the engine that is to move.
fn board_block(moves: &[Move]) -> String {
    let mut block = String::from("BOARD\n");
    for (ply, mv) in moves.iter().enumerate() {
        let Some(point) = mv.point() else { continue };
        let is_own = (moves.len() - ply).is_multiple_of(2);
        block += &format!("{},{}\n", coordinates(point), if is_own { 1 } else { 2 });
    }
    block + "DONE"
}

/// `SWAP2BOARD` answers for a whole turn, in which `SWAP` takes Black and a single point takes White.
fn swap2_decisions(stones: usize, answer: Vec<Decision>) -> Vec<Decision> {
    match (stones, &answer[..]) {
        (3, [Decision::Place(_)]) => [vec![Decision::Stay], answer].concat(),
        (3, [_, _]) => [vec![Decision::Add], answer].concat(),
        (5, [Decision::Swap]) => vec![Decision::Stay],
        (5, [Decision::Place(_)]) => [vec![Decision::Swap], answer].concat(),
        _ => answer,
    }
}

fn is_error(line: &str) -> bool {
    ["ERROR", "UNKNOWN"].contains(&split_word(line).0.to_ascii_uppercase().as_str())
}

impl Driver for GomocupDriver {
    fn start(
        &mut self,
        process: &mut Process,
        config: &EngineConfig,
        variant: Variant,
        seed: Option<u64>,
    ) -> Result<(), Failure> {
        process.send(format_args!("ABOUT\nSTART {}", variant.size()));
        loop {
            let line = process.line()?;
            match split_word(&line).0.to_ascii_uppercase().as_str() {
                "OK" => break,
                "ERROR" => return Err(refusal("START", &line)),
                word if word.contains("=\"") => self.about = Some(line),
                // A banner, or UNKNOWN from an engine without ABOUT.
                _ => {}
            }
        }
        let clock = config.clock();
        let millis = |time: Duration| Some(time.as_millis() as u64);
        // Engines read a turn limit of zero, or none at all, in different ways; so there always is one.
        let settings = [
            ("rule", variant.rule().map(|rule| rule_code(rule).into())),
            ("timeout_turn", millis(clock.per_move.or(clock.remaining).unwrap_or(UNLIMITED))),
            ("timeout_match", millis(clock.remaining.unwrap_or_default())),
            ("time_increment", clock.remaining.and(millis(clock.increment))),
            ("game_type", Some(1)),
            ("max_depth", config.depth.map(u64::from)),
            ("max_node", config.nodes),
            ("seed", seed),
        ];
        for (key, value) in settings {
            if let Some(value) = value {
                process.send(format_args!("INFO {key} {value}"));
            }
        }
        for (key, value) in &config.options {
            process.send(format_args!("INFO {key} {value}"));
        }
        Ok(())
    }

    fn prepare(&mut self, process: &mut Process, _: &Turn) -> Result<(), Failure> {
        while let Some(line) = process.line_within(Duration::ZERO)? {
            self.hear_unasked(line)?;
        }
        if self.about.is_some() {
            self.synchronise(process)?;
        }
        self.score = None;
        Ok(())
    }

    fn choose(&mut self, process: &mut Process, turn: &Turn) -> Result<Move, Failure> {
        let played = turn.moves.len();
        let request = match turn.moves.last().copied() {
            None => "BEGIN".into(),
            Some(Move::Place(point)) if self.known_moves == Some(played - 1) => {
                format!("TURN {}", coordinates(point))
            }
            // The opening, or a pass, for which there is no command.
            Some(_) => board_block(turn.moves),
        };
        ask(process, turn, &request);
        self.known_moves = Some(played + 1);

        loop {
            let Some(line) = self.reply_in(process.line()?) else { continue };
            if let ("SUGGEST", point) = split_word(&line.to_ascii_uppercase()) {
                // The engine waits to be told to play it, and then says it again.
                process.send(format_args!("PLAY {point}"));
                continue;
            }
            return match numbers(&line).as_deref() {
                Some([-1, -1]) => Ok(Move::Pass),
                Some(&[x, y]) if (0..26).contains(&x) && (0..26).contains(&y) => {
                    Ok(Move::Place(Point::new(x as u8, y as u8)))
                }
                Some([_, _]) => Err(Failure::Loses(Reason::IllegalMove, format!("{line} is off the board"))),
                _ if is_error(&line) => Err(refusal("a move request", &line)),
                _ => Err(babble(&line)),
            };
        }
    }

    fn decide(&mut self, process: &mut Process, turn: &Turn) -> Result<Vec<Decision>, Failure> {
        // Swap2 has a command that other engines know too.
        let is_swap2 = turn.opening.is_some_and(|opening| opening.rule() == OpeningRule::Swap2);
        let stones: String = turn.moves.iter().map(|&mv| (NOTATION.write)(mv) + "\n").collect();
        let (command, rest) = match is_swap2 {
            true => ("SWAP2BOARD", format!("\n{stones}DONE")),
            false => ("OPENING", format!(" {}", turn.opening_words(NOTATION))),
        };
        ask(process, turn, &format!("{command}{rest}"));
        // The first move after the opening is asked for with the whole board.
        self.known_moves = Some(0);
        loop {
            match self.reply_in(process.line()?) {
                None => {}
                Some(line) if is_error(&line) => return Err(refusal(command, &line)),
                Some(line) if is_swap2 => {
                    return Ok(swap2_decisions(turn.moves.len(), parse_decisions(&line, NOTATION)?));
                }
                Some(line) => return parse_decisions(&line, NOTATION),
            }
        }
    }

    fn score(&mut self, _: &mut Process) -> Result<Option<f64>, Failure> {
        Ok(self.score)
    }

    fn quit_command(&self) -> &'static str {
        "END"
    }
}
