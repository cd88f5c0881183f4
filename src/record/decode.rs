//! Text in any encoding as a stream of UTF-8, and cutting it into lines or bracketed games.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::error::RecordError;

pub const CHUNK_BYTES: usize = 64 << 10;
/// Of one line, or one game with all its variations.
pub const MAX_PIECE_BYTES: usize = 32 << 20;
/// What old programs put at the end of a file.
const END_OF_FILE_MARK: char = '\x1a';

pub fn too_long() -> RecordError {
    RecordError::TooLong(MAX_PIECE_BYTES)
}

/// What SGF's `CA` or XML's `encoding` names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let text = String::from_utf8_lossy(bytes);
    let (_, rest) = ["CA[", "encoding=\"", "encoding='"].into_iter().find_map(|key| text.split_once(key))?;
    let (label, _) = rest.split_once([']', '"', '\''])?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}

/// Programs write `CA[UTF-8]` whatever their text is in, and editors save as UTF-8 whatever `CA` says.
fn is_belied(declared: &'static Encoding, bytes: &[u8]) -> bool {
    /// Fewer bytes of another encoding may be UTF-8 by chance.
    const TELLING_BYTES: usize = 8;
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    if declared == UTF_8 { 4 * broken > sound } else { broken == 0 && sound >= TELLING_BYTES }
}

/// The likeliest encoding of `bytes`, which more may follow unless they are the `last`.
pub fn detect(bytes: &[u8], last: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, last);
    detector.guess(None, Utf8Detection::Allow)
}

/// A game of SGF or GGF, and what came before it.
pub struct Bracketed {
    /// The text since the last game, and the number of its first line.
    pub before: (usize, String),
    /// From `(;` to its closing bracket, and the number of its first line. None at the end of the file.
    pub game: Option<(usize, String)>,
}

/// Text with every line ending made LF, in the declared encoding or else the detected one.
pub struct Text<R> {
    source: R,
    /// None until the text has more than ASCII, which reads alike in them all.
    decoder: Option<Decoder>,
    declared: Option<&'static Encoding>,
    decoded: String,
    offset: usize,
    is_after_return: bool,
    is_finished: bool,
    /// Of the next byte, from 1.
    pub line: usize,
    pub detected: Option<&'static Encoding>,
    pub has_broken_characters: bool,
}

impl<R: Read> Text<R> {
    /// A byte-order mark outranks `encoding`.
    pub fn new(source: R, encoding: Option<&'static Encoding>) -> Text<R> {
        Text {
            source,
            decoder: encoding.map(Encoding::new_decoder),
            declared: None,
            decoded: String::new(),
            offset: 0,
            is_after_return: false,
            is_finished: false,
            line: 1,
            detected: None,
            has_broken_characters: false,
        }
    }

    pub fn is_in_last_chunk(&self) -> bool {
        self.is_finished
    }

    fn read_chunk(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let length = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(bytes)?;
        self.is_finished = length < CHUNK_BYTES;
        Ok(())
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.read_chunk(&mut bytes)?;
        if self.decoder.is_none() {
            self.choose_decoder(&mut bytes)?;
        }
        // No byte becomes more than three.
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        match &mut self.decoder {
            Some(decoder) => {
                let (_, _, had_errors) = decoder.decode_to_string(&bytes, &mut text, self.is_finished);
                self.has_broken_characters |= had_errors;
            }
            None => text.push_str(&String::from_utf8_lossy(&bytes)),
        }
        self.decoded = self.with_plain_line_ends(text);
        self.offset = 0;
        Ok(())
    }

    fn choose_decoder(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        self.declared = marked.or(declared(bytes)).or(self.declared);
        if bytes.is_ascii() {
            return Ok(());
        }
        // The first other character may be at the very end of the chunk, and too little to go by.
        if !self.is_finished {
            self.read_chunk(bytes)?;
        }
        let encoding = match self.declared.filter(|&encoding| marked.is_some() || !is_belied(encoding, bytes))
        {
            Some(encoding) => encoding,
            None => *self.detected.insert(detect(bytes, self.is_finished)),
        };
        self.decoder = Some(encoding.new_decoder());
        Ok(())
    }

    fn with_plain_line_ends(&mut self, mut text: String) -> String {
        if self.is_after_return && text.starts_with('\n') {
            text.remove(0);
        }
        self.is_after_return = text.ends_with('\r');
        if self.is_finished && text.ends_with(END_OF_FILE_MARK) {
            text.pop();
        }
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
    }

    /// The text up to and with the first ASCII byte that `is_last`, or to the end; none at the end.
    pub fn piece(&mut self, mut is_last: impl FnMut(u8) -> bool) -> Result<Option<String>, RecordError> {
        let mut piece = Vec::new();
        loop {
            let rest = self.fill_buf()?;
            let end = rest.iter().position(|&byte| is_last(byte));
            let length = end.map_or(rest.len(), |last| last + 1);
            piece.extend(&rest[..length]);
            self.consume(length);
            if piece.len() > MAX_PIECE_BYTES {
                return Err(too_long());
            } else if piece.is_empty() {
                return Ok(None);
            } else if end.is_some() || length == 0 {
                return Ok(Some(String::from_utf8_lossy(&piece).into_owned()));
            }
        }
    }

    /// The next line and its number.
    pub fn next_line(&mut self) -> Result<Option<(usize, String)>, RecordError> {
        let number = self.line;
        let Some(line) = self.piece(|byte| byte == b'\n')? else { return Ok(None) };
        Ok(Some((number, line.trim_end().trim_start_matches('\u{feff}').into())))
    }

    /// In SGF a backslash `escapes`.
    pub fn next_game(&mut self, escapes: bool) -> Result<Bracketed, RecordError> {
        let first_line = self.line;
        let (mut previous, mut is_open) = (0, false);
        let opens = |byte: u8| {
            if !byte.is_ascii_whitespace() {
                is_open = previous == b'(' && byte == b';';
                previous = byte;
            }
            is_open
        };
        let mut before = self.piece(opens)?.unwrap_or_default();
        if !is_open {
            return Ok(Bracketed { before: (first_line, before), game: None });
        }
        before.truncate(before.rfind('(').unwrap_or(0));

        let game_line = self.line;
        let (mut depth, mut is_in_value, mut is_escaped) = (1usize, false, false);
        let closes = |byte: u8| {
            match (is_in_value, byte) {
                (true, b']') => is_in_value = is_escaped,
                (false, b'[') => is_in_value = true,
                (false, b'(') => depth += 1,
                (false, b')') => depth -= 1,
                _ => {}
            }
            is_escaped = escapes && byte == b'\\' && !is_escaped;
            depth == 0
        };
        let rest = self.piece(closes)?.unwrap_or_default();
        Ok(Bracketed { before: (first_line, before), game: Some((game_line, format!("(;{rest}"))) })
    }
}

impl<R: Read> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.offset == self.decoded.len() && !self.is_finished {
            self.decode_more()?;
        }
        Ok(&self.decoded.as_bytes()[self.offset..])
    }

    fn consume(&mut self, bytes: usize) {
        let consumed = &self.decoded.as_bytes()[self.offset..][..bytes];
        self.line += consumed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset += bytes;
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
