use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::{Error, Location};

/// The longest line that is read: 64 MiB. It bounds the memory that a wrong file can take.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads UTF-8, or UTF-16 with a byte-order mark, one line at a time.
///
/// A line ends at LF, CRLF or CR. After an error there are no more lines.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    location: Location,
    buffer: Vec<u8>,
    failed: bool,
}

/// One line, borrowed from its [`Lines`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    with_ending: &'a str,
    location: &'a Location,
}

impl Lines<File> {
    /// Opens a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Ok(Self::from_reader(file, &name)),
            Err(source) => Err(Error::Io { name, source }),
        }
    }
}

impl<R: Read> Lines<R> {
    /// Reads from anything, which errors call `name`. The reader need not be buffered.
    pub fn from_reader(reader: R, name: &str) -> Self {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self {
            reader: BufReader::with_capacity(1 << 16, decoder),
            location: Location { name: name.into(), line: 0 },
            buffer: Vec::new(),
            failed: false,
        }
    }

    /// The input's name.
    pub fn name(&self) -> &Arc<str> {
        &self.location.name
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        if self.failed {
            return Ok(None);
        }
        self.failed = true;
        self.fill().map_err(|source| Error::Io { name: self.name().to_string(), source })?;
        if self.buffer.is_empty() {
            return Ok(None);
        }
        self.location.line += 1;
        if self.buffer.len() > MAX_LINE_BYTES {
            return Err(Error::LineTooLong(self.location.clone()));
        }
        // NUL is valid UTF-8, but only binary files and UTF-16 without its mark hold it.
        match str::from_utf8(&self.buffer) {
            Ok(with_ending) if !self.buffer.contains(&0) => {
                self.failed = false;
                Ok(Some(Line { with_ending, location: &self.location }))
            }
            _ => Err(Error::Encoding(self.location.clone())),
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.clear();
        while self.buffer.len() <= MAX_LINE_BYTES {
            let waiting = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                waiting => waiting?,
            };
            let taken = if self.buffer.ends_with(b"\r") {
                usize::from(waiting.starts_with(b"\n"))
            } else {
                memchr::memchr2(b'\n', b'\r', waiting).map_or(waiting.len(), |end| end + 1)
            };
            self.buffer.extend_from_slice(&waiting[..taken]);
            self.reader.consume(taken);
            if taken == 0 || self.buffer.ends_with(b"\n") {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Line<'a> {
    /// The line without its ending, or the byte-order mark that joining files leaves at its start.
    pub fn text(&self) -> &'a str {
        self.with_ending.trim_end_matches(['\r', '\n']).trim_start_matches('\u{feff}')
    }

    /// The line as typed, with its ending, for those who count offsets.
    pub fn with_ending(&self) -> &'a str {
        self.with_ending
    }

    /// Where the line is.
    pub fn location(&self) -> Location {
        self.location.clone()
    }

    /// An [`Error::Malformed`] at this line.
    pub fn malformed(&self, expected: impl Into<String>, found: &str) -> Error {
        Error::malformed(self.location(), expected, found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reader: impl Read) -> Result<Vec<String>, Error> {
        let mut lines = Lines::from_reader(reader, "input");
        let mut texts = Vec::new();
        while let Some(line) = lines.next_line()? {
            texts.push(line.text().to_owned());
        }
        Ok(texts)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = "\u{feff}café\r\n\r\n🙂\r\n".encode_utf16();
        for saved in [
            "café\n\n🙂\n".as_bytes().to_vec(),
            "café\n\n🙂".into(),
            "café\r\r🙂\r".into(),
            "\u{feff}café\r\n\r\n\u{feff}🙂\r\n".into(),
            utf16.clone().flat_map(u16::to_le_bytes).collect(),
            utf16.flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(read(&saved[..]).unwrap(), ["café", "", "🙂"]);
        }
    }

    #[test]
    fn an_ending_split_between_reads_is_one_ending() {
        assert_eq!(read(b"one\r".chain(&b"\ntwo"[..])).unwrap(), ["one", "two"]);
    }

    #[test]
    fn bytes_that_are_not_text_name_their_line() {
        for bytes in [&b"fine\ncaf\xe9\n"[..], b"fine\nn\0o\0"] {
            assert!(matches!(read(bytes), Err(Error::Encoding(at)) if at.line == 2));
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert!(matches!(read(io::repeat(b'a')), Err(Error::LineTooLong(_))));
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = Lines::from_path("no/such.txt").err().unwrap();
        assert_eq!(error.to_string(), "cannot read no/such.txt");
    }
}
