//! The database commands, and how their arguments are read.

use super::edit::DbEdit;
use super::filter::Filter;
use crate::base::split_word;
use crate::protocol::gomocup::error::CommandError;
use crate::protocol::gomocup::notation::{numbers, parse_point};

/// Those that are followed by the moves of a position.
pub enum DatabaseCommand {
    Children,
    Comment,
    ChildrenAndComment,
    One,
    Edit(DbEdit),
    /// One that no engine of today answers.
    Ignored,
}

/// Those that copy records from or to the file that the next line names.
#[derive(Clone, Copy)]
pub enum FileCommand {
    AddLibrary,
    Merge,
    Export(Export),
}

#[derive(Clone, Copy)]
pub enum Export {
    Branch,
    Library,
    Table { all_boards: bool },
}

impl FileCommand {
    pub fn of(word: &str) -> Option<FileCommand> {
        Some(match word {
            "yxlibtodb" => FileCommand::AddLibrary,
            "yxdbmerge" => FileCommand::Merge,
            "yxdbsplit" => FileCommand::Export(Export::Branch),
            "yxdbtolib" => FileCommand::Export(Export::Library),
            "yxdbtotxt" => FileCommand::Export(Export::Table { all_boards: false }),
            "yxdbtotxtall" => FileCommand::Export(Export::Table { all_boards: true }),
            _ => return None,
        })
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
            _ => parse_edit(word, argument)?.map_or(DatabaseCommand::Ignored, DatabaseCommand::Edit),
        })
    }
}

fn parse_edit(word: &str, argument: &str) -> Result<Option<DbEdit>, CommandError> {
    Ok(Some(match word {
        "yxedittvddatabase" => parse_result(argument)?,
        "yxedittextdatabase" => match serde_json::from_str(argument) {
            Ok(comment) => DbEdit::Comment(comment),
            Err(_) => return Err(CommandError::expected("a quoted comment", argument)),
        },
        "yxeditlabeldatabase" => {
            let (point, word) = split_word(argument);
            DbEdit::BoardText(parse_point(point)?, word.into())
        }
        "yxsetbestmovedatabase" => DbEdit::SetBest(true),
        "yxclearbestmovedatabase" => DbEdit::SetBest(false),
        "yxdeletedatabaseone" => DbEdit::DeleteOne,
        "yxdeletedatabaseall" => DbEdit::DeleteBelow(Filter::parse(argument)?),
        _ => return Ok(None),
    }))
}

/// The first number's bits say which of the others count.
fn parse_result(argument: &str) -> Result<DbEdit, CommandError> {
    let Some(&[mask, label, value, depth]) = numbers(argument).as_deref() else {
        return Err(CommandError::expected("a mask, a label, a value and a depth", argument));
    };
    Ok(DbEdit::Result {
        label: (mask & 1 != 0).then_some(label.clamp(-1, i8::MAX.into()) as i8),
        value: (mask & 2 != 0).then_some(value.clamp(-30_000, 30_000) as i16),
        depth: (mask & 4 != 0).then_some(depth.clamp(-1000, 1000) as i16),
    })
}
