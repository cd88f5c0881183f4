//! Lines of input in bounded memory, whatever the bytes are.

use std::io::{self, BufRead, BufReader, Read};

const MAX_LINE_BYTES: usize = 64 << 10;
/// A file with a longer line holds no lines at all, and may never end.
const MAX_SKIPPED_FILE_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than {MAX_LINE_BYTES} bytes")]
pub struct LineTooLong;

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Yields each line without its ending (LF, CR LF or CR) or a byte-order mark. Bytes that are not UTF-8
/// become U+FFFD.
pub struct LineReader<R> {
    source: BufReader<R>,
    /// A line is refused as soon as it is too long, and its rest is skipped before the next is read.
    is_within_a_line: bool,
    /// A line is given as soon as its CR comes, so an LF may still follow.
    is_after_return: bool,
    longest_skip: usize,
}

/// Why reading a line stopped.
#[derive(PartialEq)]
enum Boundary {
    LineEnd,
    InputEnd,
    Limit,
}

impl<R: Read> LineReader<R> {
    /// For a conversation, which outlasts any line.
    pub fn new(source: R) -> LineReader<R> {
        let source = BufReader::new(source);
        LineReader { source, is_within_a_line: false, is_after_return: false, longest_skip: usize::MAX }
    }

    pub fn of_file(source: R) -> LineReader<R> {
        LineReader { longest_skip: MAX_SKIPPED_FILE_BYTES, ..LineReader::new(source) }
    }

    /// Whether the next line has arrived already, so that reading it cannot block.
    pub fn has_line(&self) -> bool {
        let mut is_after_return = self.is_after_return;
        let mut ends_needed = 1 + usize::from(self.is_within_a_line);
        for &byte in self.source.buffer() {
            let completes_an_ending = is_after_return && byte == b'\n';
            is_after_return = byte == b'\r';
            if is_line_end(byte) && !completes_an_ending {
                ends_needed -= 1;
            }
            if ends_needed == 0 {
                return true;
            }
        }
        false
    }

    pub fn read_line(&mut self) -> io::Result<Option<Result<String, LineTooLong>>> {
        if self.is_within_a_line {
            self.is_within_a_line = false;
            if self.read_at_most(self.longest_skip, |_| {})? == Boundary::Limit {
                let megabytes = self.longest_skip >> 20;
                return Err(io::Error::other(format!("a line is longer than {megabytes} MB")));
            }
        }
        let mut bytes = Vec::new();
        match self.read_at_most(MAX_LINE_BYTES, |piece| bytes.extend_from_slice(piece))? {
            Boundary::InputEnd if bytes.is_empty() => Ok(None),
            Boundary::InputEnd | Boundary::LineEnd => {
                let text = String::from_utf8_lossy(&bytes);
                Ok(Some(Ok(text.trim_start_matches('\u{feff}').to_string())))
            }
            Boundary::Limit => {
                self.is_within_a_line = true;
                Ok(Some(Err(LineTooLong)))
            }
        }
    }

    /// Hands the rest of the line to `take`, piece by piece, unless it has more than `limit` bytes.
    fn read_at_most(&mut self, mut limit: usize, mut take: impl FnMut(&[u8])) -> io::Result<Boundary> {
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let Some(&first) = buffer.first() else { return Ok(Boundary::InputEnd) };
            if std::mem::take(&mut self.is_after_return) && first == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| is_line_end(byte));
            let length = end.unwrap_or(buffer.len());
            if length > limit {
                return Ok(Boundary::Limit);
            }
            take(&buffer[..length]);
            if end.is_some() {
                self.is_after_return = buffer[length] == b'\r';
                self.source.consume(length + 1);
                return Ok(Boundary::LineEnd);
            }
            self.source.consume(length);
            limit -= length;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_spoils_the_next() {
        let input =
            [b"\xef\xbb\xbfone\r\n\xff\n".to_vec(), vec![b'x'; 3 * MAX_LINE_BYTES], b"\nlast".to_vec()]
                .concat();
        let mut reader = LineReader::new(&input[..]);
        let lines: Vec<_> = std::iter::from_fn(|| reader.read_line().unwrap()).collect();
        assert_eq!(lines, [Ok("one".into()), Ok("\u{fffd}".into()), Err(LineTooLong), Ok("last".into())]);
    }

    #[test]
    fn every_line_ending_ends_one_line_even_across_reads() {
        let input = (&b"a\rb\r"[..]).chain(&b"\n"[..]).chain(&b"c\n\r\nd"[..]);
        let mut reader = LineReader::new(input);
        let lines: Vec<String> = std::iter::from_fn(|| reader.read_line().unwrap()).flatten().collect();
        assert_eq!(lines, ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn the_second_half_of_an_ending_is_not_a_line_that_has_arrived() {
        for (input, has_line) in [("a\r\n", false), ("a\r\nb", false), ("a\r\n\n", true), ("a\rb\r", true)] {
            let mut reader = LineReader::new(input.as_bytes());
            reader.read_line().unwrap();
            assert_eq!(reader.has_line(), has_line, "{input:?}");
        }
    }

    #[test]
    fn an_endless_line_is_refused_at_once_and_ends_a_file() {
        let mut reader = LineReader::of_file(io::repeat(0));
        assert_eq!(reader.read_line().unwrap(), Some(Err(LineTooLong)));
        assert!(!reader.has_line());
        assert_eq!(reader.read_line().unwrap_err().to_string(), "a line is longer than 32 MB");
    }
}
