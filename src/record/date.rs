//! Dates as files write them, in the one form that SGF allows.

use crate::base::{Scanner, plain};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// `YYYY-MM-DD`, or as much of it as is known.
#[derive(Debug, PartialEq)]
pub struct IsoDate {
    pub text: String,
    /// The source went on, as with a time of day.
    pub is_shortened: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    /// A month or a day.
    Number(u32),
    MonthName(u32),
    /// PGN's `??`.
    Unknown,
}

fn next_part(scanner: &mut Scanner) -> Option<Part> {
    scanner.take_while(|symbol| " -./,_年月년월".contains(symbol));
    if scanner.eat("??") {
        return Some(Part::Unknown);
    }
    let digits = scanner.take_while(|symbol| symbol.is_ascii_digit());
    if digits.is_empty() {
        let word = scanner.take_while(|symbol| symbol.is_ascii_alphabetic()).to_ascii_lowercase();
        let index = MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(&word))?;
        return Some(Part::MonthName(index as u32 + 1));
    }
    for ordinal in ["st", "nd", "rd", "th"] {
        scanner.eat(ordinal);
    }
    let number = digits.parse().ok()?;
    match digits.len() {
        1 | 2 => Some(Part::Number(number)),
        4 => Some(Part::Year(number)),
        _ => None,
    }
}

fn days_in(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn month_text(year: u32, month: u32) -> Option<String> {
    (1..=12).contains(&month).then(|| format!("{year:04}-{month:02}"))
}

fn day_text(year: u32, month: u32, day: u32) -> Option<String> {
    let start = month_text(year, month)?;
    (1..=days_in(year, month)).contains(&day).then(|| format!("{start}-{day:02}"))
}

/// Old GGS games are dated in seconds since 1970.
fn of_unix_time(seconds: u32) -> Option<String> {
    let (mut year, mut month, mut days) = (1970, 1, seconds / (24 * 60 * 60));
    while days >= days_in(year, month) {
        days -= days_in(year, month);
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
    day_text(year, month, days + 1)
}

/// `1996-05-06,07`: a game of several days.
pub fn is_sgf_date_list(text: &str) -> bool {
    let starts_with_year = text.find(['-', ',']) == Some("YYYY".len());
    starts_with_year && text.contains(',') && text.chars().all(|symbol| "0123456789-,".contains(symbol))
}

/// None if `text` is no date, or is one of SGF's lists of dates. Of `04/09/2023`, which could be either of
/// two days, only the year is certain.
pub fn iso_date(text: &str) -> Option<IsoDate> {
    use Part::{MonthName, Number, Unknown, Year};
    let text = plain(text);
    let text = text.trim();
    match (text.len(), text.parse::<u32>()) {
        (8, Ok(packed)) => {
            let text = day_text(packed / 10_000, packed / 100 % 100, packed % 100)?;
            return Some(IsoDate { text, is_shortened: false });
        }
        (9 | 10, Ok(seconds)) => return Some(IsoDate { text: of_unix_time(seconds)?, is_shortened: true }),
        _ => {}
    }
    // pandas writes milliseconds.
    if let (12 | 13, Ok(milliseconds)) = (text.len(), text.parse::<u64>()) {
        let text = of_unix_time((milliseconds / 1000).try_into().ok()?)?;
        return Some(IsoDate { text, is_shortened: !milliseconds.is_multiple_of(24 * 60 * 60 * 1000) });
    }
    if is_sgf_date_list(text) {
        return None;
    }
    let (mut scanner, mut parts) = (Scanner::new(text), Vec::new());
    let has_more = |scanner: &Scanner| scanner.rest().contains(|symbol: char| symbol.is_ascii_alphanumeric());
    while parts.len() < 3 && has_more(&scanner) {
        parts.push(next_part(&mut scanner)?);
    }
    // Nobody who writes dots puts the month first.
    let is_day_first = |first: u32, second: u32| first > 12 || first == second || text.contains('.');
    let iso = match parts[..] {
        [Year(year)] | [Year(year), Unknown] => format!("{year:04}"),
        [Year(year), Number(month) | MonthName(month)] | [Number(month) | MonthName(month), Year(year)] => {
            month_text(year, month)?
        }
        [Year(year), Number(month) | MonthName(month), Number(day)]
        | [Number(day), MonthName(month), Year(year)]
        | [MonthName(month), Number(day), Year(year)] => day_text(year, month, day)?,
        [Number(month), Number(day @ 13..), Year(year)] => day_text(year, month, day)?,
        [Number(day), Number(month), Year(year)] if is_day_first(day, month) => day_text(year, month, day)?,
        [Number(1..=12), Number(1..=12), Year(year)] => {
            return Some(IsoDate { text: format!("{year:04}"), is_shortened: true });
        }
        _ => return None,
    };
    // Spreadsheets and pandas put midnight after a bare day.
    let is_shortened =
        scanner.rest().contains(|symbol: char| symbol.is_ascii_alphanumeric() && !"0T".contains(symbol));
    Some(IsoDate { text: iso, is_shortened })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clear_form_gives_the_same_day() {
        let days = [
            "2023.04.09",
            "2023/4/9",
            "20230409",
            "2023年04月09日",
            "9 April 2023",
            "Apr 9th, 2023",
            "9.4.2023",
        ];
        let moments = ["2023.04.09_12:33:18.MST", "2023-04-09T10:00:00Z", "1681040000"];
        for (texts, is_shortened) in [(&days[..], false), (&moments, true)] {
            for text in texts {
                assert_eq!(
                    iso_date(text),
                    Some(IsoDate { text: "2023-04-09".into(), is_shortened }),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn only_what_is_certain_is_given() {
        for (text, expected) in [
            ("1977", Some("1977")),
            ("2023.??.??", Some("2023")),
            ("2023.04.??", Some("2023-04")),
            ("04/25/2023", Some("2023-04-25")),
            ("25/04/2023", Some("2023-04-25")),
            ("04/09/2023", Some("2023")),
            ("2023-02-29", None),
            ("1996-05-06,07", None),
            ("last spring", None),
        ] {
            assert_eq!(iso_date(text).map(|date| date.text).as_deref(), expected, "{text}");
        }
    }
}
