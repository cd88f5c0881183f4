//! One conversation: each line goes to a responder, and its replies to the output.

use std::io;
use std::ops::ControlFlow;

use serde_json::json;

use crate::engine::Assets;
use crate::protocol::options::Options;
use crate::protocol::session::{Output, Request, Session};
use crate::requests::{Defaults, Responder, Signals};
use crate::search::StopSignal;

pub struct Json(Responder);

impl Json {
    pub fn new(options: Options, assets: Assets) -> Json {
        let Options { variant, settings, hash_is_given, book_is_given, limits, skill, .. } = options;
        let (level, seed) = (skill.level, options.seed_is_given.then_some(skill.seed));
        let defaults = Defaults { variant, settings, hash_is_given, book_is_given, limits, level, seed };
        Json(Responder::new(defaults, assets))
    }
}

impl Session for Json {
    fn handle(&mut self, request: &Request, output: &mut Output) -> io::Result<ControlFlow<()>> {
        let signals = Signals { stop: request.stop.clone(), input_ended: request.ended.clone() };
        let last = match &request.line {
            // A write that fails stops the search, and fails again below.
            Ok(line) => self.0.respond(line, &signals, &mut |reply| drop(output.line(reply))),
            Err(too_long) => Some(json!({"error": too_long.to_string()})),
        };
        last.map_or(Ok(()), |reply| output.line(reply)).map(ControlFlow::Continue)
    }

    fn ponder(&mut self, _: &StopSignal) {}
}
