//! Dates as files write them, in the one form that SGF allows.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::tz::Offset;

use crate::base::{Scanner, plain};

/// `YYYY-MM-DD`, or as much of it as is known.
#[derive(Debug, PartialEq)]
pub struct IsoDate {
    pub text: String,
    /// The source went on, as with a time of day.
    pub is_shortened: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Year(i16),
    /// A month or a day.
    Number(i8),
    MonthName(i8),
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
        let word = scanner.take_while(|symbol| symbol.is_ascii_alphabetic());
        let name = if word.eq_ignore_ascii_case("sept") { "sep" } else { word };
        return strtime::parse("%B", name)
            .or_else(|_| strtime::parse("%b", name))
            .ok()?
            .month()
            .map(Part::MonthName);
    }
    for ordinal in ["st", "nd", "rd", "th"] {
        scanner.eat(ordinal);
    }
    match digits.len() {
        1 | 2 => digits.parse().ok().map(Part::Number),
        4 => digits.parse().ok().map(Part::Year),
        _ => None,
    }
}

/// `20230409`; or the time since 1970, which old GGS games count in seconds and pandas in milliseconds.
fn of_digits(text: &str) -> Option<IsoDate> {
    let moment = match (text.len(), text.parse().ok()?) {
        (8, _) => Date::strptime("%Y%m%d", text).ok()?.into(),
        (9 | 10, seconds) => Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?),
        (12 | 13, milliseconds) => Offset::UTC.to_datetime(Timestamp::from_millisecond(milliseconds).ok()?),
        _ => return None,
    };
    Some(IsoDate { text: moment.date().to_string(), is_shortened: moment.time() != Time::midnight() })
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
    if text.len() > "YYYY".len() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return of_digits(text);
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
    let is_day_first = |first: i8, second: i8| first > 12 || first == second || text.contains('.');
    let day_text = |year, month, day| Date::new(year, month, day).ok().map(|date| date.to_string());
    let iso = match parts[..] {
        [Year(year)] | [Year(year), Unknown] => format!("{year:04}"),
        [Year(year), Number(month) | MonthName(month)] | [Number(month) | MonthName(month), Year(year)] => {
            day_text(year, month, 1)?[.."YYYY-MM".len()].into()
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
