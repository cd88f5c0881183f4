//! Driving a GTP engine. Optional commands are sent only if the engine lists them.

use std::time::Duration;

use super::interface::{Driver, Turn};
use super::replies::{babble, parse_decisions, parse_score, refusal};
use crate::arena::engine_config::EngineConfig;
use crate::arena::error::Unsuitable;
use crate::arena::process::{Failure, Process};
use crate::arena::result::Reason;
use crate::base::{Color, Move, Point, split_word};
use crate::game::{Game, Position, Variant};
use crate::protocol::gtp::{NOTATION, game_id, vertex, vertex_name};
use crate::renju::Decision;

/// The text of a success, or of an error.
type Response = Result<String, String>;

#[derive(Default)]
pub struct GtpDriver {
    /// Empty until the first response, before which anything is a banner.
    commands: Vec<String>,
    known_moves: usize,
}

impl GtpDriver {
    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    fn require(&self, command: &'static str, purpose: &'static str) -> Result<(), Failure> {
        if self.knows(command) {
            Ok(())
        } else {
            Err(Failure::Unsuitable(Unsuitable::GtpCommand { command, purpose }))
        }
    }

    /// monoku's own command for the limits that GTP lacks. With it, times need not be whole seconds.
    fn takes_limits(&self) -> bool {
        self.knows("monoku-limits")
    }

    fn seconds(&self, time: Duration, least: u64) -> String {
        if self.takes_limits() {
            format!("{:.3}", time.as_secs_f64())
        } else {
            time.as_secs().max(least).to_string()
        }
    }

    fn try_ask(&self, process: &mut Process, command: &str) -> Result<Response, Failure> {
        process.send(command);
        let mut text = loop {
            match process.line()? {
                line if line.starts_with(['=', '?']) => break line,
                line if line.is_empty() || self.commands.is_empty() => {}
                line => return Err(babble(&line)),
            }
        };
        while let line = process.line()?
            && !line.is_empty()
        {
            // Only the list of commands is long; a flood must not fill the memory.
            if text.len() < 1 << 16 {
                text = text + "\n" + &line;
            }
        }
        let body = text[1..].trim().to_string();
        Ok(if text.starts_with('=') { Ok(body) } else { Err(body) })
    }

    fn ask(&self, process: &mut Process, command: &str) -> Result<String, Failure> {
        self.try_ask(process, command)?.map_err(|text| refusal(command, &text))
    }

    /// Sends the board that an opening begins on.
    fn set_up(&self, process: &mut Process, start: &Position) -> Result<(), Failure> {
        if self.knows("monoku-position") {
            return self.ask(process, &format!("monoku-position {start}")).map(drop);
        }
        self.require("gogui-setup", "boards as openings")?;
        let mut command = String::from("gogui-setup");
        for point in Point::all(start.variant().size()) {
            if let Some(color) = start.piece(point) {
                command += &format!(" {color} {}", vertex_name(Move::Place(point)));
            }
        }
        self.ask(process, &command)?;
        if self.knows("gogui-setup_player") {
            self.ask(process, &format!("gogui-setup_player {}", start.turn()))?;
        }
        Ok(())
    }

    /// Sends the board and the moves that the engine has not seen.
    fn catch_up(&mut self, process: &mut Process, turn: &Turn) -> Result<(), Failure> {
        if self.known_moves == 0 && *turn.start != turn.start.variant().start() {
            self.set_up(process, turn.start)?;
        }
        for (ply, &mv) in turn.moves.iter().enumerate().skip(self.known_moves) {
            let color = Color::BOTH[(turn.start.turn().index() + ply) % 2];
            let command = format!("play {color} {}", vertex_name(mv));
            match self.try_ask(process, &command)? {
                // Some engines need a pass, and others refuse it and infer it from the next move.
                Err(reply) if mv != Move::Pass => return Err(refusal(&command, &reply)),
                _ => {}
            }
        }
        self.known_moves = turn.moves.len() + 1;
        Ok(())
    }

    fn limit_commands(&self, config: &EngineConfig) -> Result<Vec<String>, Failure> {
        let clock = config.clock();
        let mut commands = Vec::new();
        match (clock.remaining, clock.per_move) {
            _ if !self.knows("time_settings") => {}
            (Some(main), _) => commands.push(format!("time_settings {} 0 0", self.seconds(main, 1))),
            (None, Some(time)) => commands.push(format!("time_settings 0 {} 1", self.seconds(time, 1))),
            (None, None) => {}
        }
        if self.takes_limits() {
            let mut command = format!("monoku-limits increment {}", self.seconds(clock.increment, 0));
            if let Some(time) = clock.per_move {
                command += &format!(" time {}", self.seconds(time, 0));
            }
            if let Some(depth) = config.depth {
                command += &format!(" depth {depth}");
            }
            if let Some(nodes) = config.nodes {
                command += &format!(" nodes {nodes}");
            }
            commands.push(command);
        } else if config.depth.is_some() || config.nodes.is_some() {
            return Err(Failure::Unsuitable(Unsuitable::GtpSearchLimit));
        }
        Ok(commands)
    }
}

impl Driver for GtpDriver {
    fn start(
        &mut self,
        process: &mut Process,
        config: &EngineConfig,
        variant: Variant,
        seed: Option<u64>,
    ) -> Result<(), Failure> {
        let listed = self.try_ask(process, "list_commands")?.unwrap_or_default();
        self.commands = listed.split_whitespace().chain(["list_commands"]).map(String::from).collect();
        let mut commands = Vec::new();
        if self.knows("set_game") {
            commands.push(format!("set_game {}", game_id(variant.game())));
        } else if self.knows("kata-set-rule") && variant.game() != Game::Othello {
            commands.push(format!("kata-set-rule basicrule {}", variant.game().name().to_ascii_uppercase()));
        }
        commands.extend([format!("boardsize {}", variant.size()), "clear_board".into()]);
        let blocked: Vec<String> = variant.blocked().map(|point| vertex_name(Move::Place(point))).collect();
        if !blocked.is_empty() {
            self.require("monoku-blocked", "blocked squares")?;
            commands.push(format!("monoku-blocked {}", blocked.join(" ")));
        }
        if let Some(seed) = seed
            && self.knows("monoku-seed")
        {
            commands.push(format!("monoku-seed {seed}"));
        }
        commands.extend(self.limit_commands(config)?);
        commands.extend(config.options.iter().map(|(name, value)| format!("{name} {value}")));
        for command in &commands {
            self.ask(process, command)?;
        }
        Ok(())
    }

    fn prepare(&mut self, process: &mut Process, turn: &Turn) -> Result<(), Failure> {
        if turn.opening.is_none() {
            self.catch_up(process, turn)?;
        }
        if let Some(remaining) = turn.clock.remaining
            && self.knows("time_left")
        {
            let left = match turn.clock.per_move {
                // An engine that cannot be told of both limits hears the tighter.
                Some(per_move) if !self.takes_limits() => per_move.min(remaining),
                _ => remaining,
            };
            self.ask(process, &format!("time_left {} {} 0", turn.color, self.seconds(left, 0)))?;
        }
        Ok(())
    }

    fn choose(&mut self, process: &mut Process, turn: &Turn) -> Result<Move, Failure> {
        let reply = self.ask(process, &format!("genmove {}", turn.color))?;
        match split_word(&reply) {
            (word, "") if word.eq_ignore_ascii_case("resign") => {
                Err(Failure::Loses(Reason::Resignation, String::new()))
            }
            _ => vertex(&reply).map_err(|_| babble(&reply)),
        }
    }

    fn decide(&mut self, process: &mut Process, turn: &Turn) -> Result<Vec<Decision>, Failure> {
        self.require("monoku-opening", "opening rules")?;
        let reply = self.ask(process, &format!("monoku-opening {}", turn.opening_words(NOTATION)))?;
        parse_decisions(&reply, NOTATION)
    }

    fn score(&mut self, process: &mut Process) -> Result<Option<f64>, Failure> {
        if !self.knows("monoku-score") {
            return Ok(None);
        }
        Ok(self.try_ask(process, "monoku-score")?.ok().as_deref().and_then(parse_score))
    }

    fn quit_command(&self) -> &'static str {
        "quit"
    }
}
