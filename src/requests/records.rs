//! Reading a file's games as trees, and writing trees as a file.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::fields::{Fields, Refusal};
use crate::game::{BoardOptions, SpeltOut, Variant};
use crate::record::{self, FlatRecord, Format, Hints, RecordError, Writer};

/// A game as people type it may begin with the name of its opening.
pub fn with_name_spelt_out(text: &str, size: Option<u32>) -> String {
    SpeltOut::of(text, Variant::size_for_openings(size)).map_or(text.into(), |spelt| spelt.with_decisions)
}

pub fn read(mut fields: Fields, default: Option<Variant>) -> Result<Value, Refusal> {
    let BoardOptions { game, size, blocks } = fields.board(default, None)?;
    let hints = Hints { game, size, blocks, preferred: fields.take("preferred")?, ..Hints::default() };
    let file = match (fields.take::<String>("text")?, fields.take::<String>("base64")?) {
        // The text is decoded already. The mark says so, whatever encoding the record names.
        (Some(text), None) => {
            format!("\u{feff}{}", with_name_spelt_out(text.trim_start_matches('\u{feff}'), size)).into_bytes()
        }
        (None, Some(text)) => {
            BASE64_STANDARD.decode(text).map_err(|cause| Refusal::of_field("base64", cause))?
        }
        _ => return Err("give the file as either text or base64".into()),
    };
    fields.finish()?;

    let mut records = record::read(&file[..], &hints);
    let (mut games, mut warnings) = (Vec::new(), Vec::new());
    for item in records.by_ref() {
        match item {
            Ok(record) => games.push(Ok(FlatRecord::of(&record))),
            Err(error) if error.game.is_some_and(|number| number > games.len()) => games.push(Err(error)),
            Err(error) if games.is_empty() => return Err(error.into()),
            // A faulty variation, or a fault in the rest of the file.
            Err(error) => warnings.push(error.to_string()),
        }
    }
    if !games.iter().any(Result::is_ok) {
        let first_error = games.into_iter().find_map(Result::err);
        return Err(first_error.unwrap_or(RecordError::NoGame.into()).into());
    }
    let (losses, notes): (Vec<_>, Vec<_>) = records.notices().iter().partition(|notice| notice.is_warning());
    warnings.extend(losses.iter().map(|notice: &&record::Notice| notice.to_string()));
    let games = games.into_iter().map(|game| match game {
        Ok(tree) => json!(tree),
        Err(error) => json!({"error": error.to_string()}),
    });
    // `json!` would copy the trees.
    let fields = [
        ("games", Value::from_iter(games)),
        ("warnings", warnings.into()),
        ("notes", notes.iter().map(|notice| notice.to_string()).collect()),
    ];
    Ok(Value::from_iter(fields))
}

pub fn write(mut fields: Fields) -> Result<Value, Refusal> {
    let format: Format = fields.parsed("format")?.unwrap_or(Format::Sgf);
    let games: Vec<FlatRecord> = fields.required("games")?;
    fields.finish()?;
    let (mut writer, mut file) = (Writer::new(format), Vec::new());
    for (index, game) in games.into_iter().enumerate() {
        let record = game.into_record().map_err(|cause| Refusal::of_item("games", index, cause))?;
        file.extend(writer.add(&record).map_err(|cause| Refusal::of_item("games", index, cause))?);
    }
    let warnings = writer.warnings();
    file.extend(writer.finish());
    Ok(json!({"base64": BASE64_STANDARD.encode(file), "warnings": warnings}))
}
