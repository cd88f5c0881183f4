//! Making sure that no engine outlives the match, even if the match is killed outright.
//!
//! A helper process hears of every engine's group through a pipe. When the pipe closes, however that came
//! about, it kills the groups still listed. Only Unix lets it do that.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::process::{ChildStdin, Command, ExitCode, Stdio};

use super::group::Group;

/// The hidden subcommand that runs [`run_watchdog`].
pub const WATCHDOG_COMMAND: &str = "match-watchdog";

pub struct Watchdog {
    helper: Group,
    /// Closing it ends the helper.
    pipe: Option<ChildStdin>,
}

impl Watchdog {
    /// `launcher` is the command line that starts monoku. It is empty if this process's own program does.
    pub fn start(launcher: &[OsString]) -> io::Result<Watchdog> {
        let mut command = Command::new(match launcher.first() {
            Some(program) => program.into(),
            None => std::env::current_exe()?,
        });
        command.args(launcher.iter().skip(1));
        command.arg(WATCHDOG_COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut helper = Group::spawn(command)?;
        Ok(Watchdog { pipe: helper.leader().stdin.take(), helper })
    }

    pub fn spawn(&self, command: Command) -> io::Result<Group> {
        let group = Group::spawn(command)?;
        self.tell('+', group.id());
        Ok(group)
    }

    pub fn kill(&self, group: &mut Group) {
        group.kill();
        self.tell('-', group.id());
    }

    fn tell(&self, sign: char, id: u32) {
        // One short write to a pipe is atomic. Without the helper, the match still cleans up by itself.
        if let Some(mut pipe) = self.pipe.as_ref() {
            let _ = pipe.write_all(format!("{sign}{id}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.pipe = None;
        let _ = self.helper.leader().wait();
    }
}

/// The helper's side.
pub fn run_watchdog() -> ExitCode {
    // A signal sent to every process of a job must not end the one that cleans up.
    let _ = ctrlc::set_handler(|| {});
    let mut groups = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        let Ok(change) = line.parse::<i32>() else { continue };
        if change > 0 {
            groups.insert(change);
        } else {
            groups.remove(&change.saturating_neg());
        }
    }
    groups.into_iter().for_each(kill_group);
    ExitCode::SUCCESS
}

#[cfg(unix)]
fn kill_group(id: i32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // Group 1 would mean every process.
    if let Some(group) = Pid::from_raw(id).filter(|_| id > 1) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_id: i32) {}
