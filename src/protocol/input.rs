//! The thread that reads the client's lines, so that a stop is seen in the middle of a search.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::gomocup::FreeText;
use super::json::Stops;
use super::kind::Protocol;
use super::recognition::StopKind;
use super::session::{Request, Switches};
use crate::base::LineReader;

/// How many lines may wait behind a search before reading pauses.
const QUEUED_LINES: usize = 4096;

/// The requests in order; the channel closes at the end of the input.
pub fn spawn_reader(
    input: impl Read + Send + 'static,
    protocol: Option<Protocol>,
    switches: Switches,
) -> io::Result<Receiver<io::Result<Request>>> {
    let (sender, receiver) = sync_channel(QUEUED_LINES);
    std::thread::Builder::new().name("input".into()).spawn(move || {
        let result = read_all(LineReader::new(input), protocol, &switches, &sender);
        switches.followed.stop_requests_before(u64::MAX);
        if let Err(error) = result {
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(receiver)
}

fn read_all(
    mut reader: LineReader<impl Read>,
    mut protocol: Option<Protocol>,
    switches: &Switches,
    sender: &SyncSender<io::Result<Request>>,
) -> io::Result<()> {
    let mut free_text = FreeText::default();
    let mut json_stops = Stops::default();
    let mut batch = Vec::new();
    let mut number = 0;
    while let Some(line) = reader.read_line()? {
        protocol = protocol.or_else(|| Protocol::of(line.as_deref().unwrap_or("")));
        let lines = if protocol == Some(Protocol::Gomocup) { free_text.wrap(line) } else { vec![line] };
        for line in lines {
            let text = line.as_deref().unwrap_or("");
            if let Some(kind) = protocol.and_then(|protocol| protocol.stop_kind(text)) {
                if kind == StopKind::End {
                    switches.ended.stop_requests_before(number);
                }
                switches.stop.stop_requests_before(number);
            }
            switches.followed.stop_requests_before(number);
            let [mut stop, ended, followed] =
                [&switches.stop, &switches.ended, &switches.followed].map(|switch| switch.signal_for(number));
            if protocol == Some(Protocol::Json) {
                stop = json_stops.notice(text, stop);
            }
            batch.push(Request { line, protocol, stop, ended, followed });
            number += 1;
        }
        // Lines that came together are handed over together, so that their effect does not depend on
        // which thread runs first.
        if reader.has_line() {
            continue;
        }
        for request in batch.drain(..) {
            if sender.send(Ok(request)).is_err() {
                return Ok(());
            }
        }
    }
    if protocol == Some(Protocol::Json) {
        switches.ended.stop_requests_before(u64::MAX);
    }
    Ok(())
}
