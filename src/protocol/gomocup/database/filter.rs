//! Which moves `YXDELETEDATABASEALL` deletes.

use crate::base::split_word;
use crate::book::yixin::{DbRecord, LOST, WON};
use crate::protocol::gomocup::error::CommandError;

#[derive(Clone, Copy)]
enum Unwanted {
    All,
    Labelled(i8),
    Decided,
    Undecided,
    OfUnknownLength,
    Within(u32),
}

/// Which children are deleted.
#[derive(Clone, Copy)]
pub struct Filter {
    unwanted: Unwanted,
    /// It also looks below those that stay.
    pub is_recursive: bool,
}

impl Filter {
    pub fn parse(argument: &str) -> Result<Filter, CommandError> {
        let (word, number) = split_word(argument);
        let word = word.to_ascii_lowercase();
        let unwanted = match (word.trim_end_matches("recursive"), number.parse()) {
            ("", _) => Unwanted::All,
            ("w", _) => Unwanted::Labelled(WON),
            ("l", _) => Unwanted::Labelled(LOST),
            ("wl", _) => Unwanted::Decided,
            ("nonwl", _) => Unwanted::Undecided,
            ("wlnostep", _) => Unwanted::OfUnknownLength,
            ("wlinstep", Ok(steps)) => Unwanted::Within(steps),
            _ => return Err(CommandError::expected("w, l, wl, nonwl, wlnostep or wlinstep N", argument)),
        };
        Ok(Filter { unwanted, is_recursive: word.ends_with("recursive") })
    }

    pub fn picks(self, record: &DbRecord) -> bool {
        match self.unwanted {
            Unwanted::All => true,
            Unwanted::Labelled(label) => record.kind() == label,
            Unwanted::Decided => record.is_decided(),
            Unwanted::Undecided => !record.is_decided(),
            Unwanted::OfUnknownLength => record.is_decided() && record.plies().is_none(),
            Unwanted::Within(steps) => {
                record.is_decided() && record.plies().is_some_and(|plies| plies < steps)
            }
        }
    }
}
