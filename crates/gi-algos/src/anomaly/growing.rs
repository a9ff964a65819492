//! A file that is read while it is written.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::thread;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

/// A file that never ends: reading waits for more, as `tail -f` does. If the file is cut back, it is
/// read again from its start.
#[derive(Debug)]
pub struct GrowingFile(File);

impl GrowingFile {
    /// Opens a regular file, at its start.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        File::open(path).map(Self)
    }
}

impl Read for GrowingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.0.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            if self.0.metadata()?.len() < self.0.stream_position()? {
                self.0.rewind()?;
            } else {
                thread::sleep(POLL);
            }
        }
    }
}
