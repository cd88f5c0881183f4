//! Watching a search: each iteration on a terminal's stderr, or as an answer of its own under `--stream`.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use super::batch::{Answer, BatchItem};
use super::render;
use crate::engine::Analysis;
use crate::search::StopSignal;

#[derive(clap::Args)]
pub struct WatchOptions {
    /// Print an answer after each iteration; in JSON, `final` marks the last
    #[arg(long)]
    pub stream: bool,
}

impl WatchOptions {
    /// Runs `search` with a signal to stop at, and a callback for its iterations.
    pub fn follow<T>(
        &self,
        item: &BatchItem,
        stop: &StopSignal,
        search: impl FnOnce(&StopSignal, &mut (dyn FnMut(&Analysis) + Send)) -> T,
    ) -> io::Result<T> {
        if !self.stream {
            return Ok(search(stop, &mut |analysis| show_iteration(analysis, item)));
        }
        // Nobody is left to read the rest of a search whose pipe has closed.
        let (stop, give_up) = stop.with_own_switch();
        let mut written = Ok(());
        let result = search(&stop, &mut |analysis| {
            if written.is_ok() {
                written = item.print(self.marked(render::analysis(analysis), false));
            }
            if written.is_err() {
                give_up.stop_requests_before(u64::MAX);
            }
        });
        written.map(|()| result)
    }

    pub fn marked(&self, mut answer: Answer, is_final: bool) -> Answer {
        if self.stream {
            answer.json["final"] = is_final.into();
        }
        answer
    }
}

fn show_iteration(analysis: &Analysis, item: &BatchItem) {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    log::info!("{}", render::iteration(analysis));
    if !*IS_TERMINAL {
        return;
    }
    if item.bar.is_hidden() {
        let _ = writeln!(io::stderr(), "{}", render::iteration(analysis));
    } else {
        item.bar.set_message(render::iteration(analysis));
    }
}
