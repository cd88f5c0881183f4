//! Othello boards that take more than one line: a row to a line, or the side to move on a line of its own.

use std::io::{self, Read};

use crate::base::{Color, LineReader, LineTooLong, Scanner, plain};
use crate::othello;

const SIZES: [usize; 4] = [4, 6, 8, 10];
const MAX_ROW_CELLS: usize = 10;

/// The cells of one line.
struct BoardRow {
    /// The row's number in the margin of a diagram.
    label: Option<u8>,
    cells: String,
}

impl BoardRow {
    fn parse(line: &str) -> Option<BoardRow> {
        let line = plain(line);
        let mut scanner = Scanner::new(line.trim());
        let label: Option<u8> = scanner.take_while(|symbol| symbol.is_ascii_digit()).parse().ok();
        let mut rest = scanner.rest();
        if label.is_some() {
            // `1. -- --` is a move number and passes.
            if !rest.starts_with([' ', '\t', '|', '(']) {
                return None;
            }
            rest = rest.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
        }
        let is_frame = |symbol: char| symbol.is_whitespace() || "|()".contains(symbol);
        let groups: Vec<&str> =
            rest.trim_end_matches(';').split(is_frame).filter(|group| !group.is_empty()).collect();
        let cells = groups.concat();
        if !othello::is_only_cells(&cells) {
            return None;
        }
        let is_row = (SIZES[0]..=MAX_ROW_CELLS).contains(&cells.len()) && !rest.ends_with(';');
        // A last symbol that stands apart is the side to move, after a cell too few.
        let is_even = groups.iter().all(|group| group.len() == groups[0].len());
        let is_board = is_even && SIZES.iter().any(|size| size * size == cells.len());
        (is_row || is_board).then_some(BoardRow { label, cells })
    }
}

/// `a b c d e f g h`, or `+-----+`.
fn is_border(line: &str) -> bool {
    let symbols = || line.chars().filter(|symbol| !symbol.is_whitespace() && *symbol != '|');
    let has_width = (SIZES[0]..=MAX_ROW_CELLS).contains(&symbols().count());
    let is_alphabet =
        has_width && symbols().zip('a'..).all(|(found, letter)| found.eq_ignore_ascii_case(&letter));
    is_alphabet || (line.trim().starts_with("+-") && symbols().all(|symbol| "+-".contains(symbol)))
}

/// The colour of `X`, `Black to move` or `turn: white`, and the moves or answers after it.
pub fn side_to_move(line: &str) -> Option<(Color, String)> {
    const BEFORE: [&str; 5] = ["side to move", "to move", "turn", "side", "next"];
    const AFTER: [&str; 7] = ["to move", "to play", "'s turn", "'s move", "moves", "番", "先"];
    const BLACK: [&str; 6] = ["black", "黒", "黑", "x", "*", "b"];
    const WHITE: [&str; 4] = ["white", "白", "o", "w"];
    let line = plain(line);
    let mut scanner = Scanner::new(line.trim());
    let eat_any = |scanner: &mut Scanner, words: &[&str]| words.iter().any(|word| scanner.eat(word));
    if eat_any(&mut scanner, &BEFORE) {
        scanner.take_while(|symbol| symbol.is_whitespace() || symbol == ':');
    }
    let color = if eat_any(&mut scanner, &BLACK) {
        Color::Black
    } else if eat_any(&mut scanner, &WHITE) {
        Color::White
    } else {
        return None;
    };
    if scanner.peek().is_some_and(|next| next.is_ascii_alphanumeric()) {
        return None;
    }
    let mut labelled = scanner.clone();
    labelled.take_while(|symbol| symbol.is_whitespace() || symbol == ':');
    if eat_any(&mut labelled, &AFTER) {
        scanner = labelled;
    }
    scanner.skip_space();
    let rest = scanner.rest();
    let goes_on_with_moves = scanner.next_move().is_ok();
    goes_on_with_moves.then(|| (color, rest.to_string()))
}

/// The cells of a board that has been read to its last row.
pub struct DrawnBoard {
    pub first_line: usize,
    pub cells: String,
    width: usize,
}

impl DrawnBoard {
    pub fn lacks_side(&self) -> bool {
        self.cells.len() == self.width * self.width
    }

    /// The whole position, if `line` has the rest of it.
    pub fn completed_by(&self, line: &str) -> Option<String> {
        if self.lacks_side() {
            let (color, rest) = side_to_move(line)?;
            return Some(format!("{} {} {rest}", self.cells, color.symbol()));
        }
        let lacks_a_row = self.cells.len() + self.width == self.width * self.width;
        (lacks_a_row && othello::starts_with_cells(&plain(line))).then(|| format!("{}{line}", self.cells))
    }

    /// Whose turn it is if nobody has passed.
    pub fn side_by_count(&self) -> Color {
        let discs = self.cells.chars().filter(|cell| !"-.#".contains(*cell)).count();
        Color::BOTH[discs % 2]
    }
}

/// Gathers the rows of a board.
#[derive(Default)]
pub struct BoardRows {
    first_line: usize,
    rows: Vec<BoardRow>,
}

impl BoardRows {
    fn width(&self) -> usize {
        let length = self.rows.first().map_or(0, |row| row.cells.len());
        if length > MAX_ROW_CELLS { length.isqrt() } else { length }
    }

    fn is_full(&self) -> bool {
        let cells: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        cells > 0 && cells >= self.width().pow(2)
    }

    /// Lines of dashes or stars are also drawn as ornaments.
    fn is_ornament(&self) -> bool {
        let is_empty = |row: &BoardRow| row.cells.chars().all(|cell| "-.".contains(cell));
        let is_uniform = |row: &BoardRow| row.cells.bytes().all(|cell| cell == row.cells.as_bytes()[0]);
        match &self.rows[..] {
            [only] => is_uniform(only),
            rows => rows.iter().all(is_empty),
        }
    }

    /// Whether `line` belongs to the board so far, or starts the first.
    pub fn push(&mut self, number: usize, line: &str) -> bool {
        let Some(row) = BoardRow::parse(line) else { return is_border(line) };
        let is_whole_board = row.cells.len() > MAX_ROW_CELLS;
        let is_another = self.is_full() || is_whole_board;
        if self.is_ornament() && (is_another || row.cells.len() != self.width()) {
            self.rows.clear();
        }
        if self.rows.is_empty() {
            self.first_line = number;
        } else if is_another {
            return false;
        }
        self.rows.push(row);
        true
    }

    pub fn take(&mut self) -> Option<DrawnBoard> {
        let (width, is_ornament) = (self.width(), self.is_ornament());
        let mut rows = std::mem::take(&mut self.rows);
        if is_ornament {
            return None;
        }
        // Programs made for Go draw row 1 at the bottom.
        if rows.len() > 1 && rows.last().is_some_and(|row| row.label == Some(1)) {
            rows.reverse();
        }
        let cells = rows.into_iter().map(|row| row.cells).collect();
        Some(DrawnBoard { first_line: self.first_line, cells, width })
    }
}

type NumberedLine = (usize, Result<String, LineTooLong>);

/// The positions of a file, one to a line but for drawn boards. Blank lines and `%` comments are left out.
pub struct PositionLines<R> {
    reader: LineReader<R>,
    lines_read: usize,
    /// The line that showed a board to be over.
    held: Option<NumberedLine>,
}

impl<R: Read> PositionLines<R> {
    pub fn new(source: R) -> PositionLines<R> {
        PositionLines { reader: LineReader::of_file(source), lines_read: 0, held: None }
    }

    fn next_line(&mut self) -> io::Result<Option<NumberedLine>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        while let Some(line) = self.reader.read_line()? {
            self.lines_read += 1;
            let is_skipped = |text: &String| text.trim().is_empty() || text.trim_start().starts_with('%');
            if !line.as_ref().is_ok_and(is_skipped) {
                return Ok(Some((self.lines_read, line)));
            }
        }
        Ok(None)
    }

    /// The next position's text, and the number of its first line.
    pub fn next_position(&mut self) -> io::Result<Option<NumberedLine>> {
        let mut rows = BoardRows::default();
        loop {
            let next = self.next_line()?;
            let text = match &next {
                Some((number, Ok(text))) if rows.push(*number, text) => continue,
                Some((_, Ok(text))) => text.as_str(),
                _ => "",
            };
            let Some(board) = rows.take() else { return Ok(next) };
            let whole = board.completed_by(text);
            if whole.is_none() {
                self.held = next;
            }
            return Ok(Some((board.first_line, Ok(whole.unwrap_or(board.cells)))));
        }
    }
}
