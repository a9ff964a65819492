//! Files as text: UTF-8, or UTF-16 with a byte-order mark.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The largest input that is read: 2 GiB.
pub const MAX_INPUT_BYTES: u64 = 1 << 31;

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
    #[error(
        "line {line}: not UTF-8 text (nor UTF-16 with a byte-order mark); save the file as UTF-8"
    )]
    Encoding {
        /// The first line with such bytes, from 1.
        line: usize,
    },
}

/// Reads the file at `path`. If its lines end in a carriage return alone, those become line feeds.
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

fn read_into(reader: &mut dyn Read, mut bytes: Vec<u8>) -> Result<String, TextError> {
    if reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT_BYTES {
        return Err(TextError::TooLarge);
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    // NUL is valid UTF-8, but no text has it: it means a binary file, or UTF-16 without its mark.
    let bad = if malformed {
        text.find(char::REPLACEMENT_CHARACTER)
    } else {
        text.find('\0')
    };
    if let Some(at) = bad {
        return Err(TextError::Encoding {
            line: 1 + text[..at].matches('\n').count(),
        });
    }
    match text {
        _ if !text.contains('\n') && text.contains('\r') => Ok(text.replace('\r', "\n")),
        // Keeping the buffer halves the peak memory of a large plain file.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|_| TextError::Encoding { line: 1 })
        }
        text => Ok(text.into_owned()),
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
