//! Cells as spreadsheets and pandas save them.

const MISSING: [&str; 7] = ["NaN", "nan", "NaT", "<NA>", "N/A", "#N/A", "NULL"];

/// Empty if the cell only says that it has no value.
pub fn value_of(cell: &str) -> &str {
    if MISSING.contains(&cell) { "" } else { cell }
}

/// What a spreadsheet saves in place of a board, which it has taken for a formula: `#NAME?` or `#VALUE!` in any
/// language, or LibreOffice's `Err:502`.
pub fn is_error(cell: &str) -> bool {
    let is_one_word = !cell.contains(char::is_whitespace);
    (is_one_word && cell.starts_with('#') && cell.ends_with(['?', '!'])) || cell.starts_with("Err:")
}

/// `20` for `20.0`. One gap in a column of whole numbers makes pandas write them all so.
pub fn without_zero_fraction(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((whole, "" | "0" | "00")) if whole.parse::<i64>().is_ok() => whole,
        _ => cell,
    }
}

/// Which comes first in a column of dates such as `3/5/2024`.
#[derive(Clone, Copy, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The three parts of a date, and any time of day.
fn date_parts(cell: &str) -> Option<([&str; 3], &str)> {
    let (date, time) = cell.split_at(cell.find(' ').unwrap_or(cell.len()));
    Some((date.split(['/', '-']).collect::<Vec<_>>().try_into().ok()?, time))
}

/// The two numbers before the year, the year, and any time of day.
fn split_date(cell: &str) -> Option<(u8, u8, &str, &str)> {
    let ([first, second, year], time) = date_parts(cell)?;
    Some((first.parse().ok()?, second.parse().ok()?, year, time))
}

/// Whether a date cannot start with its year, as `3/5/24` and `11/23/24` cannot, and `23/11/24` can.
pub fn shows_year_is_last(cell: &str) -> bool {
    date_parts(cell).is_some_and(|([first, second, _], _)| {
        first.len() == 1 || second.parse::<u8>().is_ok_and(|day| day > 12)
    })
}

/// `3/5/2024` for `3/5/24`. The century is the one that spreadsheets assume.
pub fn with_century(cell: &str) -> Option<String> {
    let ([first, second, short], time) = date_parts(cell)?;
    if first.len() > 2 || short.len() != 2 {
        return None;
    }
    let year = short.parse::<u16>().ok()?;
    let century = if year < 30 { 2000 } else { 1900 };
    Some(format!("{first}/{second}/{}{time}", century + year))
}

impl DateOrder {
    /// None unless some days are past the 12th, and all those are on the same side.
    pub fn of(cells: &[&str]) -> Option<DateOrder> {
        let mut orders = cells.iter().filter_map(|cell| match split_date(cell)? {
            (13.., ..) => Some(DateOrder::DayFirst),
            (_, 13.., ..) => Some(DateOrder::MonthFirst),
            _ => None,
        });
        let first = orders.next()?;
        orders.all(|order| order == first).then_some(first)
    }

    /// The date as `YYYY-MM-DD`, if it has this order.
    pub fn rewrite(self, cell: &str) -> Option<String> {
        let (first, second, year, time) = split_date(cell)?;
        let (month, day) = if self == DateOrder::MonthFirst { (first, second) } else { (second, first) };
        (month <= 12 && year.len() == 4).then(|| format!("{year}-{month:02}-{day:02}{time}"))
    }
}
