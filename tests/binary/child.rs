//! The program as a child process.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::Value;

pub const MONOKU: &str = env!("CARGO_BIN_EXE_monoku");
/// Only turns a hang into a failure; no test depends on speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn piped(program: &str, args: &[&str]) -> process::Child {
    let mut command = Command::new(program);
    command
        .args(args)
        .env_remove("RUST_LOG")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<process::Output> for Finished {
    fn from(output: process::Output) -> Finished {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs to the end with all of `input` at once.
pub fn run(args: &[&str], input: impl Into<Vec<u8>>) -> Finished {
    run_program(MONOKU, args, input)
}

pub fn run_program(program: &str, args: &[&str], input: impl Into<Vec<u8>>) -> Finished {
    let mut child = piped(program, args);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    // The program may rightly exit before it has read everything.
    std::thread::spawn(move || drop(stdin.write_all(&input)));
    child.wait_with_output().unwrap().into()
}

/// A conversation with the engine.
pub struct Engine {
    child: process::Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Engine {
    pub fn start(args: &[&str]) -> Engine {
        Engine::start_program(MONOKU, args)
    }

    pub fn start_program(program: &str, args: &[&str]) -> Engine {
        let mut child = piped(program, args);
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Engine { stdin: child.stdin.take(), child, lines }
    }

    /// Sends one or more lines in one write.
    pub fn send(&mut self, text: &str) {
        self.stdin.as_mut().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the engine does not answer"),
            result => result.ok(),
        }
    }

    pub fn line(&mut self) -> String {
        self.next_line().expect("the engine has exited")
    }

    pub fn line_where(&mut self, wanted: impl Fn(&str) -> bool) -> String {
        std::iter::repeat_with(|| self.line()).find(|line| wanted(line)).unwrap()
    }

    /// Closes the input, checks for a clean and silent exit, and gives the lines not yet read.
    pub fn finish(mut self) -> Vec<String> {
        self.stdin = None;
        let rest = std::iter::from_fn(|| self.next_line()).collect();
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!((self.child.wait().unwrap().code(), stderr.as_str()), (Some(0), ""));
        rest
    }

    #[cfg(target_os = "linux")]
    pub fn peak_bytes(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        1024 * line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Seeded lines made of a protocol's own words in the wrong places.
pub fn junk(seed: u64, commands: &[&str], lines: usize) -> Vec<u8> {
    let arguments: [&[u8]; 22] = [
        b"",
        b"0",
        b"1",
        b"5",
        b"15",
        b"-1",
        b"99999999999999999999999",
        b"1e308",
        b"nan",
        b"3,3",
        b"4,2,1",
        b"2,4,2",
        b"255,0",
        b"b",
        b"white",
        b"f5",
        b"pass",
        b"Z99",
        b"\xff\xfe",
        b"\xc3\xa95",
        b"\0",
        b"(;B[f5]W[",
    ];
    let mut rng = fastrand::Rng::with_seed(seed);
    let line = |_| {
        let mut words = vec![rng.choice(commands).unwrap().as_bytes()];
        words.extend((0..rng.choice([0, 1, 1, 1, 2, 2, 3]).unwrap()).map(|_| rng.choice(arguments).unwrap()));
        [words.join(&b' '), vec![b'\n']].concat()
    };
    (0..lines).flat_map(line).collect()
}
