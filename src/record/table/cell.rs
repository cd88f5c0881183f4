//! Cells as spreadsheets and pandas save them.

const MISSING: [&str; 7] = ["NaN", "nan", "NaT", "<NA>", "N/A", "#N/A", "NULL"];
const ERRORS: [&str; 7] = ["#NAME?", "#VALUE!", "#REF!", "#NUM!", "#DIV/0!", "#ERROR!", "Err:"];

/// Empty if the cell only says that it has no value.
pub fn value_of(cell: &str) -> &str {
    if MISSING.contains(&cell) { "" } else { cell }
}

/// What a spreadsheet saves in place of a board, which it has taken for a formula.
pub fn is_error(cell: &str) -> bool {
    ERRORS.iter().any(|error| cell.starts_with(error))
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

/// The two numbers before the year, the year, and any time of day.
fn split_date(cell: &str) -> Option<(u8, u8, &str, &str)> {
    let [first, second, rest] = cell.splitn(3, ['/', '-']).collect::<Vec<_>>()[..] else { return None };
    let (year, time) = rest.split_at_checked(4).filter(|(year, _)| year.parse::<u16>().is_ok())?;
    Some((first.parse().ok()?, second.parse().ok()?, year, time))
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
        (month <= 12).then(|| format!("{year}-{month:02}-{day:02}{time}"))
    }
}
