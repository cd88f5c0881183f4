//! JSON values as text.

use serde_json::Value;

/// A string without its quotes, or anything else as JSON.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        // pandas writes 20 as 20.0.
        Value::Number(number) if number.is_f64() => number.to_string().trim_end_matches(".0").into(),
        other => other.to_string(),
    }
}
