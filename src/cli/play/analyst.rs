//! The searches that a player asks for, of whichever position is on the board.

use std::io::{self, Write};

use anyhow::Result;

use super::keyboard::Keyboard;
use super::screen::{draw, say};
use crate::cli::render;
use crate::engine::{Engine, ForcedWin, Goal, Query, SearchResult};
use crate::game::Position;
use crate::renju::Question;
use crate::search::{Limits, Report};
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
        let result = self
            .keyboard
            .until_now(|stop| self.engine.search(&self.position, &query, stop, &mut |_| {}))??;
        diagram.add_scores(&result.report.lines);
        Ok(draw(&diagram, true)?)
    }

    /// A script has no key to press, so there the limits hold.
    pub fn analyze(mut self) -> Result<()> {
        let limits = if self.keyboard.is_interactive() { Limits::default() } else { self.limits };
        let only = self.position.distinct_moves().unwrap_or_default();
        let result = self.watch(&Query { goal: Goal::Lines(ANALYSIS_LINES), limits, only })?;
        Ok(say(render::report(&result.report, true).text)?)
    }

    pub fn solve(mut self) -> Result<()> {
        let limits = if self.keyboard.is_interactive() { Limits::default() } else { self.limits };
        let goal = match self.position {
            Position::Othello(_) => Goal::Solve(1),
            Position::FiveInARow(_) => Goal::Prove(Question::VCT),
        };
        let result = self.watch(&Query::new(goal, limits))?;
        let answer = match &result.solution {
            Some(solution) => render::forced_win(&ForcedWin::new(solution, Question::VCT)),
            None => render::report(&result.report, false),
        };
        Ok(say(answer.text)?)
    }

    fn watch(&mut self, query: &Query) -> Result<SearchResult> {
        let is_interactive = self.keyboard.is_interactive();
        if is_interactive {
            say("press any key to stop")?;
        }
        let mut show = |report: &Report| {
            if is_interactive {
                let _ = write!(
                    io::stdout(),
                    "{}\r\n",
                    render::iteration(&crate::engine::Analysis::new(report, false))
                );
            }
        };
        Ok(self
            .keyboard
            .until_any_key(|stop| self.engine.search(&self.position, query, stop, &mut show))??)
    }
}
