//! Files as text: UTF-8, or UTF-16 with a byte-order mark. This is the only place where bytes are
//! decoded. The mark is dropped, and every line end becomes a line feed. With the feature `logs`,
//! a file may be compressed with gzip.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::str::Utf8Error;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

#[cfg(feature = "logs")]
pub(crate) use crate::gzip::unpack;

/// The largest input that is read: 2 GiB.
pub const MAX_INPUT_BYTES: u64 = 1 << 31;

pub(crate) const NOT_TEXT: &str =
    "not UTF-8 text (nor UTF-16 with a byte-order mark); save the file as UTF-8";
/// A byte that UTF-8 never has.
const INVALID_BYTE: u8 = 0xff;
const CHUNK_BYTES: usize = 1 << 15;
/// Room for any character, and for an invalid byte after it.
const MIN_CHUNK_BYTES: usize = 16;
/// How files that are no text begin, what they are, and what makes text of them.
const SIGNATURES: [(&[u8], &str, &str); 3] = [
    (
        b"\x1f",
        "compressed with gzip",
        "unpack it, or pipe it in from gzip -dc",
    ),
    (
        b"PK\x03\x04",
        "a zip archive or a spreadsheet",
        "unpack it, or save it as CSV",
    ),
    (b"PAR1", "in Parquet format", "save it as CSV"),
];

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is longer than [`MAX_INPUT_BYTES`].
    #[error("the input is larger than the limit of 2 GiB")]
    TooLarge,
    /// The bytes are not text in an encoding that is read.
    #[error("line {line}: {NOT_TEXT}")]
    Encoding {
        /// The first line with such bytes, from 1.
        line: usize,
    },
    /// The bytes are a known kind of file that is not text.
    #[error("the file seems to be {kind}; {remedy}")]
    Binary {
        /// What it is, in words.
        kind: &'static str,
        /// What makes text of it.
        remedy: &'static str,
    },
}

/// Reads the file at `path`.
pub fn read_file(path: impl AsRef<Path>) -> Result<String, TextError> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_INPUT_BYTES {
        return Err(TextError::TooLarge);
    }
    read_into(&mut file, Vec::with_capacity(size as usize + 1))
}

/// Reads `reader` to its end, as [`read_file`] does.
pub fn read(mut reader: impl Read) -> Result<String, TextError> {
    read_into(&mut reader, Vec::new())
}

fn read_into(reader: &mut dyn Read, bytes: Vec<u8>) -> Result<String, TextError> {
    #[cfg(feature = "logs")]
    let reader = unpack(Box::new(reader))?;
    read_decoded(&mut decode(reader), bytes)
}

/// All that [`decode`] gives, after `bytes`.
pub(crate) fn read_decoded(
    decoded: &mut dyn Read,
    mut bytes: Vec<u8>,
) -> Result<String, TextError> {
    let mut limited = decoded.take(MAX_INPUT_BYTES + 1);
    limited.read_to_end(&mut bytes)?;
    if limited.limit() == 0 {
        return Err(TextError::TooLarge);
    }
    String::from_utf8(bytes).map_err(|error| not_text(error.as_bytes(), error.utf8_error()))
}

/// `bytes` as a stream that is valid UTF-8 if they are text. The caller checks that.
pub(crate) fn decode(bytes: impl Read) -> impl Read {
    let decoded = Decoded {
        bytes: BufReader::with_capacity(CHUNK_BYTES, bytes),
        decoder: Some(UTF_8.new_decoder()),
    };
    let decoded = BufReader::with_capacity(MIN_CHUNK_BYTES, decoded);
    Normalized {
        decoded,
        after_return: false,
    }
}

/// Why what [`decode`] gave is not text.
pub(crate) fn not_text(decoded: &[u8], error: Utf8Error) -> TextError {
    match SIGNATURES.iter().find(|known| decoded.starts_with(known.0)) {
        Some(&(_, kind, remedy)) => TextError::Binary { kind, remedy },
        None => TextError::Encoding {
            line: 1 + memchr::memchr_iter(b'\n', &decoded[..error.valid_up_to()]).count(),
        },
    }
}

/// The decoder as a stream, which ends with an invalid byte at the first broken character. It must
/// be asked for at least [`MIN_CHUNK_BYTES`].
struct Decoded<R> {
    bytes: BufReader<R>,
    /// It is gone once the stream has ended.
    decoder: Option<Decoder>,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let room = buffer.len() - 1;
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], is_last);
            self.bytes.consume(read);
            if let DecoderResult::Malformed(..) = result {
                buffer[written] = INVALID_BYTE;
                written += 1;
                self.decoder = None;
            } else if is_last {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

/// Turns every line end into a line feed. It also makes NUL invalid, since no format has a use
/// for it, and it would otherwise be learned as a symbol.
struct Normalized<R> {
    decoded: R,
    /// Whether the last byte was a carriage return, whose line feed may open the next chunk.
    after_return: bool,
}

impl<R> Normalized<R> {
    /// Rewrites a chunk that is not empty in place, and returns its new length.
    fn rewrite(&mut self, chunk: &mut [u8]) -> usize {
        let mut from = usize::from(self.after_return && chunk[0] == b'\n');
        self.after_return = chunk.ends_with(b"\r");
        let mut length = 0;
        while let Some(offset) = memchr::memchr2(b'\r', 0, &chunk[from..]) {
            let (replacement, width) = match chunk[from + offset..] {
                [b'\r', b'\n', ..] => (b'\n', 2),
                [b'\r', ..] => (b'\n', 1),
                _ => (INVALID_BYTE, 1),
            };
            chunk.copy_within(from..from + offset, length);
            chunk[length + offset] = replacement;
            length += offset + 1;
            from += offset + width;
        }
        if from > length {
            chunk.copy_within(from.., length);
        }
        length + chunk.len() - from
    }
}

impl<R: Read> Read for Normalized<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.decoded.read(buffer)?;
            if read == 0 {
                return Ok(0);
            }
            // A chunk that was only the end of a CRLF must not look like the end of the file.
            let length = self.rewrite(&mut buffer[..read]);
            if length > 0 {
                return Ok(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_give_the_plain_text() {
        for bytes in [
            &b"\xc3\xa9\n"[..],
            b"\xef\xbb\xbf\xc3\xa9\n",
            b"\xff\xfe\xe9\0\n\0",
            b"\xfe\xff\0\xe9\0\n",
            b"\xc3\xa9\r",
        ] {
            assert_eq!(read(bytes).unwrap(), "é\n");
        }
    }

    #[test]
    fn line_ends_become_line_feeds_wherever_a_chunk_ends() {
        let bytes = b"one\r\ntwo\r\rthree\n\r\n\r";
        for at in 0..bytes.len() {
            let chunks = bytes[..at].chain(&bytes[at..=at]).chain(&bytes[at + 1..]);
            assert_eq!(read(chunks).unwrap(), "one\ntwo\n\nthree\n\n\n");
        }
    }

    #[test]
    fn a_broken_character_in_utf16_is_refused_with_its_line() {
        for bytes in [&b"\xff\xfea\0\n\0\0\xd8b\0"[..], b"\xfe\xff\0a\0\n\0"] {
            assert!(matches!(read(bytes), Err(TextError::Encoding { line: 2 })));
        }
        assert_eq!(read(&b"\xff\xfe\xfd\xff"[..]).unwrap(), "\u{fffd}");
    }

    #[test]
    fn other_encodings_are_refused_with_their_line() {
        assert!(matches!(
            read(&b"a\ncaf\xe9\n"[..]),
            Err(TextError::Encoding { line: 2 })
        ));
        assert!(matches!(
            read(&b"a\0\n\0"[..]),
            Err(TextError::Encoding { line: 1 })
        ));
    }
}
