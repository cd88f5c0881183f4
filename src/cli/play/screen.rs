//! What the player sees.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crate::base::printable;
use crate::study::Diagram;

pub fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(&text.to_string()))
}

fn wants_color() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdout().is_terminal() && !is_refused && !is_dumb
}

/// `with_state` adds who is to move, or who has won.
pub fn draw(diagram: &Diagram, with_state: bool) -> io::Result<()> {
    if !wants_color() {
        return say(format_args!("\n{}", if with_state { diagram.text() } else { diagram.board_text() }));
    }
    say(format_args!("\n{}", diagram.title()))?;
    writeln!(io::stdout(), "{}", super::colored::board(diagram))?;
    if with_state { say(diagram.state()) } else { Ok(()) }
}
