//! Watching a search: each iteration on a terminal's stderr, or as an answer of its own under `--stream`.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use super::batch::{Answer, Task};
use super::render;
use crate::engine::{Engine, Query, SearchResult};
use crate::game::Position;
use crate::search::{Report, StopSignal};

#[derive(clap::Args)]
pub struct WatchOptions {
    /// Print an answer after each iteration; in JSON, `final` marks the last
    #[arg(long)]
    pub stream: bool,
}

impl WatchOptions {
    /// `as_list` is as for [`render::report`].
    pub fn search(
        &self,
        engine: &mut Engine,
        (position, query): (&Position, &Query),
        task: &Task,
        as_list: bool,
        stop: &StopSignal,
    ) -> Result<SearchResult> {
        // Nobody is left to read the rest of a search whose pipe has closed.
        let (stop, give_up) = stop.with_own_switch();
        let mut written = Ok(());
        let mut show = |report: &Report| {
            if !self.stream {
                return show_iteration(report, task);
            }
            if written.is_ok() {
                written = task.print(self.marked(render::report(report, as_list), false));
            }
            if written.is_err() {
                give_up.stop_requests_before(u64::MAX);
            }
        };
        let result = engine.search(position, query, &stop, &mut show)?;
        written?;
        Ok(result)
    }

    pub fn marked(&self, mut answer: Answer, is_final: bool) -> Answer {
        if self.stream {
            answer.json["final"] = is_final.into();
        }
        answer
    }
}

fn show_iteration(report: &Report, task: &Task) {
    let text = render::iteration(report);
    log::info!("{text}");
    if !task.bar.is_hidden() {
        task.bar.set_message(text);
    } else if io::stderr().is_terminal() {
        let _ = writeln!(io::stderr(), "{text}");
    }
}
