//! The database commands, and how their arguments are read.

use crate::base::{Point, split_word};
use crate::book::yixin::{DbRecord, LOST, WON};
use crate::protocol::gomocup::error::CommandError;
use crate::protocol::gomocup::notation::{numbers, parse_point};

/// Those that are followed by the moves of a position.
pub enum DatabaseCommand {
    Children,
    Comment,
    ChildrenAndComment,
    One,
    EditResult {
        label: Option<i8>,
        value: Option<i16>,
        depth: Option<i16>,
    },
    EditComment(String),
    EditBoardText(Point, String),
    /// Marks the last move as the one to play, or takes the mark away.
    SetBest(bool),
    DeleteOne,
    DeleteBelow(Filter),
    /// One that no engine of today answers.
    Ignored,
}

/// Those that are followed by a file's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileCommand {
    Open,
    AddLibrary,
    Merge,
    Split,
    ToLibrary,
    ToText { all_boards: bool },
}

impl FileCommand {
    pub fn of(word: &str) -> Option<FileCommand> {
        Some(match word {
            "yxsetdatabase" => FileCommand::Open,
            "yxlibtodb" => FileCommand::AddLibrary,
            "yxdbmerge" => FileCommand::Merge,
            "yxdbsplit" => FileCommand::Split,
            "yxdbtolib" => FileCommand::ToLibrary,
            "yxdbtotxt" => FileCommand::ToText { all_boards: false },
            "yxdbtotxtall" => FileCommand::ToText { all_boards: true },
            _ => return None,
        })
    }
}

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
    fn parse(argument: &str) -> Result<Filter, CommandError> {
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

impl DatabaseCommand {
    /// `word` is in lower case. A comment comes as [`FreeText`](crate::protocol::gomocup::FreeText) has quoted it.
    pub fn parse(word: &str, argument: &str) -> Result<DatabaseCommand, CommandError> {
        Ok(match word {
            "yxquerydatabaseall" => DatabaseCommand::Children,
            "yxquerydatabasetext" => DatabaseCommand::Comment,
            "yxquerydatabaseallt" => DatabaseCommand::ChildrenAndComment,
            "yxquerydatabaseone" => DatabaseCommand::One,
            "yxedittvddatabase" => parse_result(argument)?,
            "yxedittextdatabase" => {
                let comment = serde_json::from_str(argument);
                DatabaseCommand::EditComment(
                    comment.map_err(|_| CommandError::expected("a quoted comment", argument))?,
                )
            }
            "yxeditlabeldatabase" => {
                let (point, word) = split_word(argument);
                DatabaseCommand::EditBoardText(parse_point(point)?, word.into())
            }
            "yxsetbestmovedatabase" => DatabaseCommand::SetBest(true),
            "yxclearbestmovedatabase" => DatabaseCommand::SetBest(false),
            "yxdeletedatabaseone" => DatabaseCommand::DeleteOne,
            "yxdeletedatabaseall" => DatabaseCommand::DeleteBelow(Filter::parse(argument)?),
            _ => DatabaseCommand::Ignored,
        })
    }
}

/// The first number's bits say which of the others count.
fn parse_result(argument: &str) -> Result<DatabaseCommand, CommandError> {
    let Some(&[mask, label, value, depth]) = numbers(argument).as_deref() else {
        return Err(CommandError::expected("a mask, a label, a value and a depth", argument));
    };
    Ok(DatabaseCommand::EditResult {
        label: (mask & 1 != 0).then_some(label.clamp(-1, i8::MAX.into()) as i8),
        value: (mask & 2 != 0).then_some(value.clamp(-30_000, 30_000) as i16),
        depth: (mask & 4 != 0).then_some(depth.clamp(-1000, 1000) as i16),
    })
}
