//! Lines of input in bounded memory, whatever the bytes are.

use std::io::{self, BufRead, BufReader, Read};

const LONGEST_LINE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than {LONGEST_LINE} bytes")]
pub struct LineTooLong;

/// Yields each line without its ending or a byte-order mark. Bytes that are not UTF-8 become U+FFFD.
pub struct LineReader<R>(BufReader<R>);

impl<R: Read> LineReader<R> {
    pub fn new(source: R) -> LineReader<R> {
        LineReader(BufReader::new(source))
    }

    /// Whether the next line has arrived already, so that reading it cannot block.
    pub fn has_line(&self) -> bool {
        self.0.buffer().contains(&b'\n')
    }

    pub fn read_line(&mut self) -> io::Result<Option<Result<String, LineTooLong>>> {
        let mut bytes = Vec::new();
        if self.0.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() > LONGEST_LINE && !bytes.ends_with(b"\n") {
            self.0.skip_until(b'\n')?;
            return Ok(Some(Err(LineTooLong)));
        }
        let text = String::from_utf8_lossy(&bytes);
        Ok(Some(Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_string())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_spoils_the_next() {
        let input = [b"\xef\xbb\xbfone\r\n\xff\n".to_vec(), vec![b'x'; 3 * LONGEST_LINE], b"\nlast".to_vec()]
            .concat();
        let mut reader = LineReader::new(&input[..]);
        let lines: Vec<_> = std::iter::from_fn(|| reader.read_line().unwrap()).collect();
        assert_eq!(lines, [Ok("one".into()), Ok("\u{fffd}".into()), Err(LineTooLong), Ok("last".into())]);
    }
}
