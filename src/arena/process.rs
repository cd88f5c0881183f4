//! An engine's process. Threads of its own serve its three pipes, so nothing it does can block the referee.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::engine_config::EngineConfig;
use super::error::Unsuitable;
use super::group::Group;
use super::result::Reason;
use super::watchdog::Watchdog;
use crate::base::{LineReader, LineTooLong};
use crate::search::StopSignal;

/// More lines than this for one request are a flood.
const MAX_LINES: usize = 200_000;
const QUEUED_LINES: usize = 256;
/// How often a wait looks whether the match has been given up.
const POLL: Duration = Duration::from_millis(50);
/// How long an engine may take to leave by itself.
const EXIT_TIME: Duration = Duration::from_millis(500);

/// Why an engine's part in a game ends early.
#[derive(Debug)]
pub enum Failure {
    /// The engine loses, for this reason and with this detail.
    Loses(Reason, String),
    /// The match is set up wrongly, and no game of this engine could be played.
    Unsuitable(Unsuitable),
    Interrupted,
}

pub struct Exit {
    pub cpu: Duration,
    /// The exit status, and the last line on stderr if there was one.
    pub description: String,
}

pub struct Process<'a> {
    /// `None` once it has been waited for.
    group: Option<Group>,
    name: &'a str,
    watchdog: &'a Watchdog,
    abort: &'a StopSignal,
    requests: Option<Sender<String>>,
    replies: Receiver<(Result<String, LineTooLong>, Instant)>,
    last_stderr_line: Receiver<String>,
    deadline: Instant,
    lines_left: usize,
    last_arrival: Instant,
}

impl<'a> Process<'a> {
    pub fn spawn(
        config: &'a EngineConfig,
        watchdog: &'a Watchdog,
        abort: &'a StopSignal,
    ) -> io::Result<Process<'a>> {
        // A relative path is the user's, from where the match was started, whatever `dir` is.
        let program = Path::new(&config.program);
        let has_folder = program.components().count() > 1;
        let mut command =
            Command::new(if has_folder { std::path::absolute(program)? } else { PathBuf::from(program) });
        command.args(&config.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = &config.dir {
            command.current_dir(dir);
        }
        let mut group = watchdog.spawn(command)?;
        let child = group.leader();
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };

        let (requests, to_write) = channel::<String>();
        let (reply_sender, replies) = sync_channel(QUEUED_LINES);
        let (stderr_sender, last_stderr_line) = channel();
        let process = Process {
            group: Some(group),
            name: &config.name,
            watchdog,
            abort,
            requests: Some(requests),
            replies,
            last_stderr_line,
            deadline: Instant::now(),
            lines_left: 0,
            last_arrival: Instant::now(),
        };
        // None of these is joined: each ends when its pipe closes.
        let helper = thread::Builder::new;
        helper().spawn(move || to_write.into_iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        helper()
            .spawn(move || lines_of(stdout).try_for_each(|line| reply_sender.send((line, Instant::now()))))?;
        helper().spawn(move || {
            let last = lines_of(stderr).flatten().filter(|line| !line.trim().is_empty()).last();
            last.map(|line| stderr_sender.send(line))
        })?;
        Ok(process)
    }

    /// Stands in for an engine that has written `output` and ended.
    #[cfg(any(fuzzing, test))]
    pub fn finished(output: &[u8], watchdog: &'a Watchdog, abort: &'a StopSignal) -> Process<'a> {
        let (now, (sender, replies)) = (Instant::now(), channel());
        lines_of(output).for_each(|line| drop(sender.send((line, now))));
        Process {
            group: None,
            name: "",
            watchdog,
            abort,
            requests: None,
            replies,
            last_stderr_line: channel().1,
            deadline: now,
            lines_left: 0,
            last_arrival: now,
        }
    }

    /// Starts a wait: the replies to what is sent next must come within `time`.
    pub fn allow(&mut self, time: Duration) {
        self.deadline = Instant::now() + time;
        self.lines_left = MAX_LINES;
    }

    /// Sends one or more lines. An engine that has died is noticed when its reply is due.
    pub fn send(&mut self, text: impl std::fmt::Display) {
        log::debug!("{} <- {:?}", self.name, text.to_string());
        if let Some(requests) = &self.requests {
            let _ = requests.send(format!("{text}\n"));
        }
    }

    /// The next line, without the spaces around it.
    pub fn line(&mut self) -> Result<String, Failure> {
        loop {
            if let Some(line) = self.line_within(POLL)? {
                return Ok(line);
            }
        }
    }

    /// The next line, if it comes within `time`.
    pub fn line_within(&mut self, time: Duration) -> Result<Option<String>, Failure> {
        if self.abort.is_raised() {
            return Err(Failure::Interrupted);
        }
        let left = self.deadline.saturating_duration_since(Instant::now());
        match self.replies.recv_timeout(left.min(time)) {
            Ok((line, arrival)) if arrival <= self.deadline => self.accept(line, arrival).map(Some),
            Err(RecvTimeoutError::Timeout) if !left.is_zero() => {
                self.close_if_exited();
                Ok(None)
            }
            Err(RecvTimeoutError::Disconnected) => Err(Failure::Loses(Reason::Crash, String::new())),
            _ => Err(Failure::Loses(Reason::Hang, "no answer came".into())),
        }
    }

    /// A dead engine's own children may hold its pipe open, which would make a crash look like a hang.
    fn close_if_exited(&mut self) {
        if let Some(group) = &mut self.group
            && group.has_exited()
        {
            self.watchdog.kill(group);
        }
    }

    fn accept(&mut self, line: Result<String, LineTooLong>, arrival: Instant) -> Result<String, Failure> {
        log::debug!("{} -> {line:?}", self.name);
        let babble = |detail| Failure::Loses(Reason::Babble, detail);
        self.last_arrival = arrival;
        self.lines_left =
            self.lines_left.checked_sub(1).ok_or_else(|| babble(format!("over {MAX_LINES} lines")))?;
        line.map(|line| line.trim().into()).map_err(|error| babble(error.to_string()))
    }

    /// When the last line came out of the pipe, so that the referee's own delays are charged to nobody.
    pub fn last_arrival(&self) -> Instant {
        self.last_arrival
    }

    /// Ends the process and all that it started. If it was asked to quit, it gets a moment to do so.
    pub fn finish(mut self, asked_to_quit: bool) -> Exit {
        self.requests = None;
        let deadline = Instant::now() + if asked_to_quit { EXIT_TIME } else { Duration::ZERO };
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.replies.recv_timeout(left).is_ok()
        {}
        let Some(usage) = self.reap() else {
            return Exit { cpu: Duration::ZERO, description: "lost".into() };
        };
        let mut description = usage.status.to_string();
        if !asked_to_quit && let Ok(line) = self.last_stderr_line.recv_timeout(POLL) {
            description += &format!("; stderr ends {:?}", line.chars().take(200).collect::<String>());
        }
        Exit { cpu: usage.rusage.utime + usage.rusage.stime, description }
    }

    fn reap(&mut self) -> Option<wait4::ResUse> {
        let mut group = self.group.take()?;
        self.watchdog.kill(&mut group);
        group.wait().ok()
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.reap();
    }
}

fn lines_of(pipe: impl Read) -> impl Iterator<Item = Result<String, LineTooLong>> {
    let mut reader = LineReader::new(pipe);
    std::iter::from_fn(move || reader.read_line().ok()?)
}
