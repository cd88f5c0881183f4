//! Making sure that no engine outlives the match, even if the match is killed outright.
//!
//! Each engine leads a process group, which takes in whatever it starts. A helper process hears of every
//! group through a pipe; when the pipe closes, however that came about, it kills the groups still listed.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::process::{Child, Command, ExitCode, Stdio};

/// The hidden subcommand that runs [`stand_guard`].
pub const WARDEN_COMMAND: &str = "match-warden";

pub struct Warden(Child);

impl Warden {
    pub fn start() -> io::Result<Warden> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WARDEN_COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        lead_group(&mut command).spawn().map(Warden)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        lead_group(command).spawn().inspect(|child| self.tell('+', child.id()))
    }

    /// Kills the child and its group. It must not have been waited for, or its number may be another's.
    pub fn kill(&self, child: &mut Child) {
        kill_group(child.id());
        let _ = child.kill();
        self.tell('-', child.id());
    }

    fn tell(&self, sign: char, id: u32) {
        // One short write to a pipe is atomic. Without the helper, the match still cleans up by itself.
        if let Some(mut pipe) = self.0.stdin.as_ref() {
            let _ = pipe.write_all(format!("{sign}{id}\n").as_bytes());
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// The helper's side.
pub fn stand_guard() -> ExitCode {
    // A signal sent to every process of a job must not end the one that cleans up.
    let _ = ctrlc::set_handler(|| {});
    let mut groups = HashSet::new();
    for change in io::stdin().lock().lines().map_while(Result::ok).filter_map(|line| line.parse::<i32>().ok())
    {
        if change > 0 {
            groups.insert(change.unsigned_abs());
        } else {
            groups.remove(&change.unsigned_abs());
        }
    }
    groups.into_iter().for_each(kill_group);
    ExitCode::SUCCESS
}

/// A group of its own also keeps Ctrl-C at the terminal from reaching a child and looking like a crash.
fn lead_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // Group 1 would mean every process.
    if let Some(group) = i32::try_from(id).ok().filter(|&id| id > 1).and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_id: u32) {}

/// Whether the child has ended. It is not waited for, so its number and its CPU time stay available.
#[cfg(unix)]
pub fn has_exited(child: &mut Child) -> bool {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    waitid(WaitId::Pid(Pid::from_child(child)), options).is_ok_and(|status| status.is_some())
}

#[cfg(not(unix))]
pub fn has_exited(child: &mut Child) -> bool {
    child.try_wait().is_ok_and(|status| status.is_some())
}
