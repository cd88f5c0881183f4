//! What a record has that a format cannot hold.

use std::collections::BTreeSet;

use super::Record;
use super::format::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Players,
}

impl Loss {
    pub fn add_all(record: &Record, format: Format, losses: &mut BTreeSet<Loss>) {
        let has_names = record.tags.players.iter().any(|name| !name.is_empty());
        if has_names && matches!(format, Format::Obf | Format::Lib | Format::Moves) {
            losses.insert(Loss::Players);
        }
    }

    pub fn warning(self, format: Format) -> String {
        format!("the {} format cannot hold the players' names", format.name())
    }
}
