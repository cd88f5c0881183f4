//! The table of commands, and the way from a line to its handler.

use std::io;
use std::ops::ControlFlow;

use super::error::{Answer, CommandError};
use super::live::{LIVE_COMMANDS, LiveRequest};
use super::session::Gtp;
use super::wire::{self, Command};
use super::{setup, study, views};
use crate::game::Game;
use crate::protocol::session::{NAME, Output, Request, Session, VERSION};
use crate::search::StopSignal;

/// Takes a command's arguments.
type Handler = fn(&mut Gtp, &str, &StopSignal) -> Answer;

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _, _| Ok("2".into())),
    ("name", |_, _, _| Ok(NAME.into())),
    ("version", |_, _, _| Ok(VERSION.into())),
    ("known_command", |_, name, _| Ok(is_known(name).to_string())),
    ("list_commands", |_, _, _| Ok(command_names().join("\n"))),
    ("quit", nothing),
    ("list_games", |_, _, _| Ok(Game::ALL.map(views::game_id).join("\n"))),
    ("set_game", |gtp, name, _| setup::set_game(gtp, name)),
    ("boardsize", |gtp, size, _| setup::boardsize(gtp, size)),
    ("clear_board", |gtp, _, _| setup::clear_board(gtp)),
    ("loadsgf", |gtp, arguments, _| setup::loadsgf(gtp, arguments)),
    ("komi", |_, komi, _| wire::number::<f64>(komi).map(|_| String::new())),
    ("play", |gtp, arguments, _| gtp.play(arguments)),
    ("genmove", Gtp::genmove),
    ("reg_genmove", Gtp::reg_genmove),
    ("undo", |gtp, _, _| gtp.undo()),
    ("time_settings", |gtp, arguments, _| gtp.time_settings(arguments)),
    ("time_left", |gtp, arguments, _| gtp.time_left(arguments)),
    ("final_score", |gtp, _, _| views::final_score(gtp.game.position())),
    ("showboard", |gtp, _, _| Ok(views::diagram(gtp.game.position()))),
    ("gogui-analyze_commands", |gtp, _, _| Ok(study::gogui_menu(gtp.game.variant().game()))),
    ("gogui-interrupt", nothing),
    ("gogui-setup", |gtp, pieces, _| setup::place_pieces(gtp, pieces)),
    ("gogui-setup_player", |gtp, color, _| setup::set_player(gtp, color)),
    ("gogui-rules_game_id", |gtp, _, _| Ok(views::game_id(gtp.game.variant().game()))),
    ("gogui-rules_board_size", |gtp, _, _| Ok(gtp.game.variant().size().to_string())),
    ("gogui-rules_board", |gtp, _, _| Ok(views::gogui_board(gtp.game.position()))),
    ("gogui-rules_side_to_move", |gtp, _, _| Ok(gtp.game.turn().to_string())),
    ("gogui-rules_legal_moves", |gtp, _, _| Ok(wire::vertex_names(&gtp.game.position().legal_moves()))),
    ("gogui-rules_final_result", |gtp, _, _| Ok(views::final_result(gtp.game.position()))),
    ("monoku-rule", |gtp, _, _| Ok(gtp.game.variant().game().name().into())),
    ("monoku-position", |gtp, text, _| setup::position(gtp, text)),
    ("monoku-blocked", |gtp, arguments, _| setup::blocked(gtp, arguments)),
    ("monoku-opening", Gtp::negotiate),
    ("monoku-level", |gtp, level, _| gtp.set_level(level)),
    ("monoku-seed", |gtp, seed, _| gtp.set_seed(seed)),
    ("monoku-analyze", study::analyze),
    ("monoku-scores", study::scores),
    ("monoku-line", study::best_line),
    ("monoku-solve", study::solve),
    ("monoku-fouls", |gtp, _, _| Ok(views::fouls(gtp.game.position()))),
    ("monoku-limits", |gtp, arguments, _| gtp.set_limits(arguments)),
    ("monoku-score", |gtp, _, _| gtp.last_score()),
    ("monoku-book", |gtp, _, _| Ok(study::book_moves(gtp))),
    ("monoku-from-book", |gtp, _, _| Ok(gtp.last_is_from_book.to_string())),
    ("monoku-stop", nothing),
];

fn nothing(_: &mut Gtp, _: &str, _: &StopSignal) -> Answer {
    Ok(String::new())
}

fn command_names() -> Vec<&'static str> {
    COMMANDS.iter().map(|&(name, _)| name).chain(LIVE_COMMANDS.map(|(name, ..)| name)).collect()
}

fn is_known(name: &str) -> bool {
    command_names().iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn handler(name: &str) -> Option<Handler> {
    COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, handler)| handler)
}

pub fn recognises(line: &str) -> bool {
    Command::parse(line).is_some_and(|command| is_known(&command.name))
}

/// GoGui interrupts with a comment, which needs no reply.
pub fn is_stop(line: &str) -> bool {
    line.trim() == "# interrupt" || Command::parse(line).is_some_and(|command| command.name == "monoku-stop")
}

impl Session for Gtp {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let line = match &request.line {
            Ok(line) => line,
            &Err(error) => {
                output.line(wire::response("", Err(error.into())))?;
                return Ok(ControlFlow::Continue(()));
            }
        };
        let Some(command) = Command::parse(line) else { return Ok(ControlFlow::Continue(())) };
        if let Some(&(_, format, handler)) = LIVE_COMMANDS.iter().find(|(name, ..)| *name == command.name) {
            match LiveRequest::parse(self, &command.arguments, format) {
                Ok(live) => {
                    output.line(format_args!("={} ", command.id))?;
                    handler(self, live, request, output)?;
                    output.line("")?;
                }
                Err(error) => output.line(wire::response(&command.id, Err(error)))?,
            }
            return Ok(ControlFlow::Continue(()));
        }
        let answer = match handler(&command.name) {
            Some(handler) => handler(self, &command.arguments, &request.stop),
            None => Err(CommandError::UnknownCommand),
        };
        output.line(wire::response(&command.id, answer))?;
        Ok(if command.name == "quit" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn ponder(&mut self, stop: &StopSignal) {
        if self.options.ponder && self.has_moved_last() {
            self.engine.ponder(self.game.position(), stop);
        }
    }
}
