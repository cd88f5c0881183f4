//! The database's file: a count and the records, perhaps in an LZ4 frame.

use std::io::{BufRead, Read};

use encoding_rs::UTF_8;
use lz4_flex::frame::FrameDecoder;

use super::database::{Charset, Database};
use super::record::DbRecord;
use crate::book::error::BookError;
use crate::record::detect_encoding;

const LZ4_MAGIC: &[u8] = &[0x04, 0x22, 0x4d, 0x18];
/// The key of the first record, which names the text's encoding.
const CHARSET_KEY: [u8; 3] = [0; 3];
const UTF_8_CHARSET: &[u8] = b"charset=\"UTF-8\"";
const NUMBER_BYTES: usize = 5;
/// The limit on the unpacked file. Its records take about eight times as much memory.
const MAX_MEGABYTES: u64 = 256;

/// An old file that lacks the first record is not recognised here. Only its name tells what it is.
pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(LZ4_MAGIC) || head.get(4..).is_some_and(|rest| rest.starts_with(&[3, 0, 0, 0, 0]))
}

/// Takes a 16-bit length, and then that many bytes.
fn take_counted<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], BookError> {
    let split = rest
        .split_first_chunk()
        .and_then(|(&length, tail)| tail.split_at_checked(u16::from_le_bytes(length).into()));
    let (bytes, tail) = split.ok_or_else(|| BookError::damaged("it is cut short"))?;
    *rest = tail;
    Ok(bytes)
}

fn put_counted(bytes: &mut Vec<u8>, counted: &[u8]) {
    bytes.extend((counted.len() as u16).to_le_bytes());
    bytes.extend(counted);
}

fn text_of(body: &[u8]) -> &[u8] {
    body.get(NUMBER_BYTES..).unwrap_or_default()
}

impl Database {
    pub fn read(mut source: impl BufRead) -> Result<Database, BookError> {
        let is_packed = source.fill_buf()?.starts_with(LZ4_MAGIC);
        let source: Box<dyn Read> =
            if is_packed { Box::new(FrameDecoder::new(source)) } else { Box::new(source) };
        let mut bytes = Vec::new();
        let read = source.take((MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes);
        if read.map_err(|error| BookError::damaged(error.to_string()))? as u64 > MAX_MEGABYTES << 20 {
            return Err(BookError::TooLarge(MAX_MEGABYTES));
        }
        if bytes.is_empty() { Ok(Database::default()) } else { Database::decode(&bytes) }
    }

    fn decode(bytes: &[u8]) -> Result<Database, BookError> {
        let (&count, mut rest) =
            bytes.split_first_chunk().ok_or_else(|| BookError::damaged("it is cut short"))?;
        let mut pairs = Vec::new();
        for _ in 0..u32::from_le_bytes(count) {
            let key = take_counted(&mut rest)?;
            if !key.is_empty() {
                pairs.push((key, take_counted(&mut rest)?));
            }
        }
        if !rest.is_empty() {
            return Err(BookError::damaged("there is data after its end"));
        }
        let is_utf_8 =
            pairs.iter().any(|&(key, body)| key == CHARSET_KEY && text_of(body).starts_with(UTF_8_CHARSET));
        pairs.retain(|&(key, _)| key != CHARSET_KEY);
        let encoding = match is_utf_8 {
            true => UTF_8,
            false => detect_encoding(
                &pairs.iter().map(|(_, body)| text_of(body)).collect::<Vec<_>>().join(&b' '),
                true,
            ),
        };
        let mut database = Database::default();
        if encoding != UTF_8 {
            database.charset = Charset::CodePage(encoding);
        }
        for (key, body) in pairs {
            let numbers = std::array::from_fn(|index| body.get(index).copied().unwrap_or(0));
            let (text, _) = encoding.decode_without_bom_handling(text_of(body));
            if encoding.encode(&text).0 != text_of(body) {
                database.charset = Charset::Mixed;
            }
            database.records.insert(key.to_vec(), DbRecord::new(numbers, &text));
        }
        Ok(database)
    }

    /// Whether writing it gives all its old text the same bytes again, and can hold all its new text.
    pub fn can_keep_its_encoding(&self) -> bool {
        match self.charset {
            Charset::Utf8 => true,
            Charset::CodePage(encoding) => self.records.values().all(|record| {
                let (_, _, has_unknown_characters) = encoding.encode(&record.text());
                !has_unknown_characters
            }),
            Charset::Mixed => false,
        }
    }

    pub fn convert_to_utf_8(&mut self) {
        self.charset = Charset::Utf8;
    }

    /// The file without compression, which every reader takes. Fails if a text is too long for its record.
    pub fn to_bytes(&self) -> Result<Vec<u8>, BookError> {
        let encoding = if let Charset::CodePage(encoding) = self.charset { encoding } else { UTF_8 };
        let count = self.records.len() as u32 + u32::from(encoding == UTF_8);
        let mut bytes = count.to_le_bytes().to_vec();
        if encoding == UTF_8 {
            put_counted(&mut bytes, &CHARSET_KEY);
            put_counted(&mut bytes, &[&[0; NUMBER_BYTES], UTF_8_CHARSET].concat());
        }
        for (key, record) in self.in_file_order() {
            let body = [&record.numbers()[..], &encoding.encode(&record.text()).0].concat();
            if body.len() > u16::MAX.into() {
                return Err(BookError::Storage(
                    "a comment is longer than the 64 KB that Yixin's format holds".into(),
                ));
            }
            put_counted(&mut bytes, key);
            put_counted(&mut bytes, &body);
        }
        Ok(bytes)
    }
}
