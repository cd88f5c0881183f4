//! What GTP's and NBoard's clients really do: their recorded traffic, their questions, and how they leave.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc::channel;

use crate::child::{MONOKU, PATIENCE, piped};

#[cfg(unix)]
#[test]
fn a_search_ends_when_nobody_reads_its_output() {
    // The first line of each is answered, and then a search begins that would last for days.
    for script in [
        "nboard 2\nset depth 60\ngo\n",
        "nboard 2\nset depth 60\nmove f5\nhint 4\nanalyze\n",
        "name\nmonoku-solve exact\n",
        "START 15\nINFO timeout_turn 100000000\nTURN 7,7\n",
    ] {
        let mut child = piped(MONOKU, &["--book", "none"]);
        child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        drop(child.stdin.take());
        let (sender, exit) = channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap().code()));
        assert_eq!(exit.recv_timeout(PATIENCE), Ok(Some(0)), "{script}");
    }
}
