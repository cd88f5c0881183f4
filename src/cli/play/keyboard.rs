//! What the player types: at a terminal with line editing, or else through a pipe.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::editor::Editor;
use super::script::Script;
use crate::search::StopSignal;

pub enum Keyboard {
    Editor(Box<Editor>),
    Script(Script),
}

impl Keyboard {
    pub fn new() -> Result<Keyboard> {
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            Ok(Keyboard::Editor(Box::new(Editor::new()?)))
        } else {
            Ok(Keyboard::Script(Script::new()?))
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Keyboard::Editor(_))
    }

    /// None at the end of the input.
    pub fn wait_for_line(&mut self, prompt: &str) -> Result<Option<String>> {
        match self {
            Keyboard::Editor(editor) => editor.wait_for_line(prompt),
            Keyboard::Script(script) => Ok(script.wait_for_line(prompt)?),
        }
    }

    pub fn line_if_typed(&mut self) -> Option<String> {
        match self {
            Keyboard::Editor(editor) => editor.line_if_typed(),
            Keyboard::Script(script) => script.line_if_typed(),
        }
    }

    /// Runs a search that the line `now` stops.
    pub fn until_now<T>(&mut self, search: impl FnOnce(&StopSignal) -> T) -> io::Result<T> {
        match self {
            Keyboard::Editor(editor) => editor.until_now(search),
            Keyboard::Script(script) => Ok(search(&script.stop())),
        }
    }

    /// At a terminal any key stops it, and each line that it prints meanwhile must end in CR LF.
    pub fn until_any_key<T>(&mut self, search: impl FnOnce(&StopSignal) -> T) -> io::Result<T> {
        match self {
            Keyboard::Editor(editor) => editor.until_any_key(search),
            Keyboard::Script(script) => Ok(search(&script.stop())),
        }
    }
}
