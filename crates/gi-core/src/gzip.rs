//! Files that are compressed with gzip.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::MultiGzDecoder;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER_BYTES: usize = 1 << 15;

/// `bytes`, unpacked if they are gzip. It waits for the first of them.
pub fn unpack<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
    let start = bytes.fill_buf()?;
    Ok(if start.starts_with(&MAGIC) || start == &MAGIC[..1] {
        Box::new(Unpacked {
            decoder: MultiGzDecoder::new(bytes),
            line: 1,
        })
    } else {
        Box::new(bytes)
    })
}

/// The decoder, with the line that it has reached for its errors.
struct Unpacked<R> {
    decoder: MultiGzDecoder<R>,
    line: usize,
}

impl<R: BufRead> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer).map_err(|error| {
            let fault = match error.kind() {
                ErrorKind::UnexpectedEof => "is cut short",
                ErrorKind::InvalidInput | ErrorKind::InvalidData => "is damaged, here or before",
                _ => return error,
            };
            io::Error::other(format!("line {}: the gzip archive {fault}", self.line))
        })?;
        self.line += memchr::memchr_iter(b'\n', &buffer[..read]).count();
        Ok(read)
    }
}
