//! The wrapping of monoku's binary files: the line `monoku KIND VERSION`, then one gzip stream.
//!
//! The stream's checksum catches damage. Numbers inside are little-endian.

use std::io::{self, BufRead, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::excerpt;

const MAX_HEADER_BYTES: u64 = 80;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("not a file of {0}")]
    Foreign(&'static str),
    #[error("holds {}, not {wanted}", excerpt(found))]
    OtherKind { found: String, wanted: &'static str },
    #[error("format version {found} needs a newer monoku; this one reads {known}")]
    Version { found: u32, known: u32 },
    #[error("damaged: it is too long")]
    TooLong,
    #[error("damaged: {0}")]
    Damaged(String),
}

pub struct Archive {
    pub kind: &'static str,
    /// The one that is written. Earlier ones are read too.
    pub version: u32,
    /// No genuine body is longer, so a crafted file cannot fill the memory.
    pub longest: usize,
    pub compression: Compression,
}

impl Archive {
    pub fn pack(&self, body: &[u8]) -> Vec<u8> {
        let header = format!("monoku {} {}\n", self.kind, self.version);
        let mut encoder = GzEncoder::new(header.into_bytes(), self.compression);
        encoder.write_all(body).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
    }

    pub fn unpack(&self, source: impl BufRead) -> Result<Vec<u8>, ArchiveError> {
        self.unpack_with_version(source).map(|(_, body)| body)
    }

    /// For a format whose earlier versions differ.
    pub fn unpack_with_version(&self, mut source: impl BufRead) -> Result<(u32, Vec<u8>), ArchiveError> {
        let version = self.read_header(&mut source)?;
        let mut body = Vec::with_capacity(self.longest.min(8 << 20) + 1);
        let read = GzDecoder::new(&mut source).take(self.longest as u64 + 1).read_to_end(&mut body);
        let damage = match read {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => "it is cut short".into(),
            Err(error) => error.to_string(),
            Ok(length) if length > self.longest => return Err(ArchiveError::TooLong),
            Ok(_) if !source.fill_buf()?.is_empty() => "there is data after its end".into(),
            Ok(_) => return Ok((version, body)),
        };
        Err(ArchiveError::Damaged(damage))
    }

    /// Returns the version.
    fn read_header(&self, source: &mut impl BufRead) -> Result<u32, ArchiveError> {
        let mut line = Vec::new();
        source.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line);
        let fields = line.strip_prefix("monoku ").and_then(|rest| rest.strip_suffix('\n')?.split_once(' '));
        match fields.and_then(|(kind, version)| Some((kind, version.parse().ok()?))) {
            None => Err(ArchiveError::Foreign(self.kind)),
            Some((kind, _)) if kind != self.kind => {
                Err(ArchiveError::OtherKind { found: kind.into(), wanted: self.kind })
            }
            Some((_, found)) if !(1..=self.version).contains(&found) => {
                Err(ArchiveError::Version { found, known: self.version })
            }
            Some((_, found)) => Ok(found),
        }
    }
}

/// Takes fixed-size fields from the front of a body.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    pub fn take<const N: usize>(&mut self) -> Result<[u8; N], ArchiveError> {
        let (field, rest) =
            self.0.split_first_chunk().ok_or_else(|| ArchiveError::Damaged("it is too short".into()))?;
        self.0 = rest;
        Ok(*field)
    }

    pub fn fill<T, const N: usize>(
        &mut self,
        values: &mut [T],
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<(), ArchiveError> {
        values.iter_mut().try_for_each(|value| self.take().map(|field| *value = decode(field)))
    }

    pub fn finish(self) -> Result<(), ArchiveError> {
        if self.0.is_empty() { Ok(()) } else { Err(ArchiveError::Damaged("it is too long".into())) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTES: Archive =
        Archive { kind: "notes", version: 1, longest: 100, compression: Compression::best() };

    fn refusal(bytes: &[u8]) -> String {
        NOTES.unpack(bytes).unwrap_err().to_string()
    }

    #[test]
    fn no_flipped_bit_or_cut_changes_the_body_unnoticed() {
        let body: Vec<u8> = (0..100).map(|n| n % 7 * 31).collect();
        let packed = NOTES.pack(&body);
        assert_eq!(NOTES.unpack(&packed[..]).unwrap(), body);
        for at in 0..packed.len() {
            assert!(NOTES.unpack(&packed[..at]).is_err());
            for bit in 0..8 {
                let mut damaged = packed.clone();
                damaged[at] ^= 1 << bit;
                assert!(NOTES.unpack(&damaged[..]).ok().is_none_or(|read| read == body));
            }
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        let packed = NOTES.pack(b"body");
        assert_eq!(refusal(b"\x89PNG"), "not a file of notes");
        assert_eq!(refusal(&packed[..packed.len() - 3]), "damaged: it is cut short");
        assert_eq!(refusal(&[&packed[..], b"x"].concat()), "damaged: there is data after its end");
        assert_eq!(refusal(&NOTES.pack(&[0; 101])), "damaged: it is too long");
        assert!(refusal(&Archive { version: 2, ..NOTES }.pack(b"")).contains("version 2 needs a newer"));
        assert!(refusal(&Archive { kind: "maps", ..NOTES }.pack(b"")).contains("maps"));
    }
}
