//! Errors, warnings, notes, progress bars and the log. Whatever they quote, it cannot steer a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::printable;

fn say(kind: &str, message: impl Display) {
    // With stderr closed there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}

pub fn complain(message: impl Display) {
    say("error", message);
}

/// For something that was lost or changed, though the command succeeds.
pub fn warn(message: impl Display) {
    say("warning", message);
}

/// Only for a person at a terminal, and for the log.
pub fn note(message: impl Display) {
    log::info!("{message}");
    if io::stderr().is_terminal() {
        say("note", message);
    }
}

/// It shows only on a terminal, and is cleared when it ends.
pub fn progress_bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// For work whose length is not known.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = progress_bar(None, "{spinner} {msg}  {elapsed}").with_message(message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}

/// The log is silent unless `RUST_LOG` asks for it.
pub fn start_log() {
    let environment = env_logger::Env::default().default_filter_or("off");
    let mut logger = env_logger::Builder::from_env(environment);
    logger.format(|out, record| {
        let message = record.args().to_string();
        writeln!(out, "[{:<5} {}] {}", record.level(), record.target(), printable(&message))
    });
    logger.init();
}
