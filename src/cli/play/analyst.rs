//! The searches that a player asks for, of whichever position is on the board.

use std::io::{self, Write};

use anyhow::Result;

use super::keyboard::Keyboard;
use super::screen::{draw, say};
use crate::cli::render;
use crate::engine::{Analysis, AnalysisOptions, Engine, Query, SolveOptions, SolveProgress};
use crate::game::Position;
use crate::search::{Limits, StopSignal};
use crate::study::Diagram;

const ANALYSIS_LINES: usize = 3;

pub struct Analyst<'a> {
    pub engine: &'a mut Engine,
    pub keyboard: &'a mut Keyboard,
    /// Those of the engine's moves.
    pub limits: Limits,
    pub position: Position,
}

impl Analyst<'_> {
    pub fn show_scores(self, mut diagram: Diagram) -> Result<()> {
        let query = Query::new(Diagram::goal_for_scores(&self.position), self.limits);
        let report = self
            .keyboard
            .until_now(|stop| self.engine.search(&self.position, &query, stop, &mut |_| {}))??;
        diagram.add_scores(&report.lines);
        Ok(draw(&diagram, true)?)
    }

    /// A script has no key to press, so there the limits hold.
    pub fn analyze(self) -> Result<()> {
        let infinite = self.keyboard.is_interactive();
        let options = AnalysisOptions { infinite, multipv: Some(ANALYSIS_LINES), ..self.limits.into() };
        let analysis =
            watch(self.keyboard, |stop, show| self.engine.analyze(&self.position, &options, stop, show))??;
        Ok(say(render::analysis(&analysis).text)?)
    }

    pub fn solve(self) -> Result<()> {
        let options =
            if self.keyboard.is_interactive() { SolveOptions::default() } else { self.limits.into() };
        let solved = watch(self.keyboard, |stop, show| {
            self.engine.solve(&self.position, &options, stop, &mut |progress| {
                if let SolveProgress::Iteration(analysis) = progress {
                    show(analysis);
                }
            })
        })??;
        Ok(say(render::solved(&solved).text)?)
    }
}

/// Runs `search`. At a terminal it shows each iteration, and any key stops it.
fn watch<T>(
    keyboard: &mut Keyboard,
    search: impl FnOnce(&StopSignal, &mut (dyn FnMut(&Analysis) + Send)) -> T,
) -> io::Result<T> {
    let is_interactive = keyboard.is_interactive();
    if is_interactive {
        say("press any key to stop")?;
    }
    let mut show = |analysis: &Analysis| {
        if is_interactive {
            let _ = write!(io::stdout(), "{}\r\n", render::iteration(analysis));
        }
    };
    keyboard.until_any_key(|stop| search(stop, &mut show))
}
