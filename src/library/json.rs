//! The JSON protocol, for a client in the same process.

use crate::engine::Assets;
use crate::requests::{Defaults, Responder, Signals, built_in_book};
use crate::search::StopSignal;

/// Answers the requests of the JSON protocol, as `monoku --protocol json` does.
///
/// ```
/// let mut session = monoku::JsonSession::new();
/// let reply = session.answer(r#"{"do": "moves", "position": "f5"}"#, || false, |_| {});
/// assert_eq!(reply.unwrap(), r#"{"moves":["f4","d6","f6"],"turn":"white","outcome":null,"position":"f5"}"#);
/// ```
pub struct JsonSession(Responder);

impl JsonSession {
    /// Tables and networks are made at the first search, so a new session costs nothing.
    pub fn new() -> JsonSession {
        let mut assets = Assets::default();
        assets.book = built_in_book();
        JsonSession(Responder::new(Defaults::default(), assets))
    }

    /// The last reply to a request, as one line of JSON. A bad request gets a reply with `error`, and only a
    /// blank line or a `stop` gets none.
    ///
    /// `progress` takes the earlier replies of a request with `stream`. A search gives its answer so far once
    /// `should_stop` returns true. It calls that every few tens of microseconds.
    pub fn answer(
        &mut self,
        request: &str,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
        mut progress: impl FnMut(&str) + Send,
    ) -> Option<String> {
        let signals = Signals { stop: StopSignal::default().or_when(should_stop), ..Signals::default() };
        let last = self.0.respond(request, &signals, &mut |reply| progress(&reply.to_string()))?;
        Some(last.to_string())
    }
}

impl Default for JsonSession {
    fn default() -> JsonSession {
        JsonSession::new()
    }
}
