//! A match's progress bar and notices. They appear on a terminal's stderr, and in the log.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use indicatif::ProgressBar;

use crate::arena::{MatchPlan, MatchProgress, Openings};
use crate::base::printable;
use crate::cli::stderr::progress_bar;

pub struct ProgressDisplay<'a> {
    bar: ProgressBar,
    plan: &'a MatchPlan,
    out: &'a Path,
}

impl<'a> ProgressDisplay<'a> {
    pub fn new(plan: &'a MatchPlan, openings: &Openings, out: &'a Path) -> ProgressDisplay<'a> {
        let bar = progress_bar(Some(0), "{bar:24} {pos}/{len}  {elapsed}, {eta} left  {wide_msg}");
        let display = ProgressDisplay { bar, plan, out };
        display.notice(&format!("Saving games in {}", out.display()));
        if let Openings::Listed(list) = openings
            && 2 * list.len() < plan.games
        {
            display.notice(&format!(
                "Warning: only {} openings, so games may repeat and the intervals be too narrow",
                list.len()
            ));
        }
        display
    }

    fn notice(&self, text: &str) {
        log::info!("{text}");
        if io::stderr().is_terminal() {
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "{}", printable(text)));
        }
    }

    pub fn update(&self, tally: &MatchProgress) {
        let first = &tally.first;
        let llr = tally.sprt.map_or(String::new(), |state| format!("  LLR {:.2}", state.llr));
        let name = printable(&self.plan.setup.engines[0].name);
        self.bar.set_message(format!("{name} +{} ={} -{}{llr}", first.wins, first.draws, first.losses));
        self.bar.set_length(tally.planned as u64);
        self.bar.set_position(tally.played as u64);
        let Some(result) = tally.latest else { return self.bar.reset_eta() };

        let tags = result.record(&self.plan.setup).tags;
        let [black, white] = &tags.players;
        let verdict =
            result.winner.map_or("drawn".into(), |winner| format!("{} wins", tags.players[winner.index()]));
        let text = format!("Game {}, {black} against {white}: {verdict} ({})", tags.name, tags.reason);
        if result.reason.is_fault() { self.notice(&text) } else { log::info!("{text}") }
    }

    pub fn finish(self, interrupted: bool) {
        if interrupted {
            self.notice(&format!(
                "Interrupted. To resume, repeat the command with --out {}",
                self.out.display()
            ));
        }
    }
}
