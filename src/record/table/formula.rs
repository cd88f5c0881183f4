//! Keeping text from being run as a spreadsheet's formula, by an apostrophe before it.

/// Text that already has the apostrophe gets another, so that it comes back as it was.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

pub fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
