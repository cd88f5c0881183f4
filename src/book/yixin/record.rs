//! What the database holds for one position.

use crate::base::{Point, Score};
use crate::book::entry::MAX_ESTIMATE;
use crate::book::entry::{BookScore, Source, UNKNOWN_PLIES, add_lines};

/// Labels are for the side that has just moved.
pub const WON: i8 = b'w' as i8;
pub const LOST: i8 = b'l' as i8;
const DRAWN: i8 = b'd' as i8;
pub const UNDECIDED: i8 = -1;
pub const NO_LABEL: i8 = 0;
/// A person's marks: always play this move, and never play it.
pub const FORCED: i8 = b'!' as i8;
pub const BANNED: i8 = b'x' as i8;
/// A record's length must fit 16 bits.
pub const MAX_COMMENT_BYTES: usize = 60_000;

/// Beyond this a value counts the plies to a five.
const DECIDED_VALUE: i32 = 29_500;
/// The points by which the odds of winning grow e times.
const WIN_RATE_SCALE: f64 = 200.0;
const BOARD_TEXTS: &str = "@BTXT@";
const END_OF_BOARD_TEXTS: char = '\x08';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DbRecord {
    pub label: i8,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    pub bound: Bound,
    /// Words on empty points, in the key's orientation.
    pub board_texts: Vec<(Point, String)>,
    pub comment: String,
}

fn read_board_text(line: &str) -> Option<(Point, String)> {
    let mut symbols = line.chars();
    let mut coordinate = || symbols.next()?.to_digit(36).map(|digit| digit as u8);
    Some((Point::new(coordinate()?, coordinate()?), symbols.as_str().into()))
}

impl DbRecord {
    /// A record with no result, which only shows that the position is known.
    pub fn undecided() -> DbRecord {
        DbRecord { label: UNDECIDED, ..DbRecord::default() }
    }

    /// Reads the five bytes of numbers and the text of a record in a file.
    pub fn new([label, low, high, depth_low, depth_high]: [u8; 5], text: &str) -> DbRecord {
        let depth_and_bound = i16::from_le_bytes([depth_low, depth_high]);
        let text = text.replace('\0', "");
        let (board_texts, comment) = match text.strip_prefix(BOARD_TEXTS) {
            Some(rest) => rest.split_once(END_OF_BOARD_TEXTS).unwrap_or((rest, "")),
            None => ("", text.as_str()),
        };
        DbRecord {
            label: label.cast_signed(),
            value: i16::from_le_bytes([low, high]),
            depth: depth_and_bound >> 2,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][depth_and_bound as usize & 3],
            board_texts: board_texts.lines().filter_map(read_board_text).collect(),
            comment: comment.replace(END_OF_BOARD_TEXTS, "\n"),
        }
    }

    pub fn text(&self) -> String {
        if self.board_texts.is_empty() && !self.comment.starts_with(BOARD_TEXTS) {
            return self.comment.clone();
        }
        let digit =
            |coordinate: u8| char::from_digit(coordinate.into(), 36).unwrap_or('0').to_ascii_uppercase();
        let line = |(point, word): &(Point, String)| format!("{}{}{word}", digit(point.x), digit(point.y));
        let lines: Vec<String> = self.board_texts.iter().map(line).collect();
        format!("{BOARD_TEXTS}{}{END_OF_BOARD_TEXTS}{}", lines.join("\n"), self.comment)
    }

    pub fn numbers(&self) -> [u8; 5] {
        let ([low, high], [depth_low, depth_high]) =
            (self.value.to_le_bytes(), (self.depth << 2 | self.bound as i16).to_le_bytes());
        [self.label.cast_unsigned(), low, high, depth_low, depth_high]
    }

    /// The label in lower case.
    pub fn kind(&self) -> i8 {
        self.label.cast_unsigned().to_ascii_lowercase().cast_signed()
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.kind(), WON | LOST)
    }

    /// The plies to a five, if the value tells them.
    pub fn plies(&self) -> Option<u32> {
        let size = i32::from(self.value).abs();
        (size > DECIDED_VALUE).then(|| (Score::WIN.points() - size).max(0) as u32)
    }

    /// A label that says nothing of the result, such as `!` or `x`.
    pub fn tag(&self) -> Option<char> {
        let letter = char::from(self.label.cast_unsigned());
        (letter.is_ascii_graphic() && !matches!(self.kind(), WON | LOST | DRAWN)).then_some(letter)
    }

    /// What a GUI writes on the move's point.
    pub fn shown(&self) -> String {
        let letter = char::from(self.label.cast_unsigned());
        match self.plies() {
            Some(plies) if self.is_decided() => format!("{letter}{}", plies + 1),
            None if self.is_decided() => format!("{letter}*"),
            _ if letter.is_ascii_graphic() => letter.into(),
            _ if self.label == UNDECIDED && self.bound == Bound::Exact => {
                let win_rate = 1.0 / (1.0 + (f64::from(self.value) / WIN_RATE_SCALE).exp());
                format!("{}%", ((100.0 * win_rate) as u32).min(99))
            }
            _ => String::new(),
        }
    }

    pub fn book_score(&self) -> Option<BookScore> {
        let plies = self.plies().unwrap_or(UNKNOWN_PLIES);
        let score = match self.kind() {
            WON => Score::loss_in(plies),
            LOST => Score::win_in(plies),
            DRAWN => Score::DRAW,
            _ if self.bound != Bound::Exact => return None,
            _ if self.plies().is_some() && self.value > 0 => Score::win_in(plies),
            _ if self.plies().is_some() => Score::loss_in(plies),
            _ => Score::new(i32::from(self.value).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)),
        };
        Some(BookScore::claimed(Source::Yixin, score, self.depth.max(0) as u32))
    }

    pub fn of_book_score(known: BookScore) -> DbRecord {
        let points = known.score.points();
        let (label, value) = match known.known_plies() {
            _ if !known.score.is_decided() => (UNDECIDED, points.clamp(-MAX_ESTIMATE, MAX_ESTIMATE)),
            plies => (if points < 0 { WON } else { LOST }, plies.map_or(0, |_| points)),
        };
        DbRecord {
            label,
            value: value as i16,
            depth: known.depth.min(1000) as i16,
            bound: Bound::Exact,
            ..DbRecord::default()
        }
    }

    /// Keeps the more decided result, or the deeper search, and the texts of both.
    pub fn merge(&mut self, other: DbRecord) {
        let rank = |record: &DbRecord| {
            let nearness = record.is_decided().then(|| i32::from(record.value).abs());
            let depth = i32::from(record.depth) + if record.bound == Bound::Exact { 3 } else { 0 };
            (nearness, record.bound != Bound::None, depth, record.label != NO_LABEL)
        };
        // A person's tag outlasts any search.
        let tagged =
            [&*self, &other].into_iter().find(|record| record.tag().is_some()).map(|record| record.label);
        if rank(&other) > rank(self) {
            (self.label, self.value, self.depth, self.bound) =
                (other.label, other.value, other.depth, other.bound);
        }
        self.label = tagged.unwrap_or(self.label);
        add_lines(&mut self.comment, &other.comment);
        for text in other.board_texts {
            if self.board_texts.iter().all(|(point, _)| *point != text.0) {
                self.board_texts.push(text);
            }
        }
    }
}
