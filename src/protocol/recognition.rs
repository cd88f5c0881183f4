//! Telling the protocols apart, and spotting the lines that cannot wait their turn.

use super::kind::Protocol;
use super::{gomocup, gtp, nboard};
use crate::base::split_word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    /// Earlier searches answer now.
    Answer,
    /// The same, and the client has stopped listening.
    End,
}

impl Protocol {
    /// The protocol that knows this line's command.
    pub(super) fn of(line: &str) -> Option<Protocol> {
        let (word, rest) = split_word(line);
        let word = word.to_ascii_lowercase();
        // GTP and Gomocup both have `play`; only Gomocup's takes a pair of numbers.
        if word.starts_with('{') {
            Some(Protocol::Json)
        } else if gtp::recognises(line) && !(word == "play" && rest.contains(',')) {
            Some(Protocol::Gtp)
        } else if gomocup::recognises(&word) {
            Some(Protocol::Gomocup)
        } else {
            nboard::recognises(&word).then_some(Protocol::NBoard)
        }
    }

    /// Whose error an unknown first line gets. Only Gomocup is written in capitals.
    pub(super) fn likeliest(line: &str) -> Protocol {
        if line.trim_start().starts_with(|first: char| first.is_ascii_uppercase()) {
            Protocol::Gomocup
        } else {
            Protocol::Gtp
        }
    }

    pub(super) fn stop_kind(self, line: &str) -> Option<StopKind> {
        match (self, split_word(line).0.to_ascii_lowercase().as_str()) {
            (Protocol::Gomocup, "end") => Some(StopKind::End),
            (Protocol::Gomocup, "yxstop" | "stop") | (Protocol::NBoard, "ping") => Some(StopKind::Answer),
            (Protocol::Gtp, _) if gtp::is_stop(line) => Some(StopKind::Answer),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_command_tells_the_protocol() {
        for (protocol, lines) in [
            (Some(Protocol::Gomocup), &["START 15", "about", "info rule 4", "yxshowinfo", "PLAY 7,7"][..]),
            (Some(Protocol::Gtp), &["protocol_version", "7 name", "play b f5", "\tquit # now"]),
            (Some(Protocol::NBoard), &["nboard 2", "set depth 4", "ping 1"]),
            (None, &["", "# a comment", "hello"]),
        ] {
            lines.iter().for_each(|line| assert_eq!(Protocol::of(line), protocol, "{line}"));
        }
    }
}
