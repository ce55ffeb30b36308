use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Decoder, DecoderResult};

use crate::{Encoding, Error, Location};

/// The longest line that is read: 64 MiB. It bounds the memory that a wrong file can take.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// Stands for bytes that do not decode. Only binary files and UTF-16 without its mark hold a NUL of
/// their own, so they are refused alike.
const UNDECODED: char = '\0';

/// How much is read and decoded at once.
const CHUNK_BYTES: usize = 1 << 16;

/// Reads UTF-8, UTF-16 with a byte-order mark, or a named [`Encoding`], one line at a time.
///
/// A line ends at LF, CRLF or CR. After an error there are no more lines.
pub struct Lines<R> {
    reader: BufReader<R>,
    decoder: Decoder,
    /// The lines that have not been given out start at `start`.
    decoded: String,
    start: usize,
    /// The last line was too long, and was given out before its end.
    overflowing: bool,
    ended: bool,
    failed: bool,
    location: Location,
}

/// One line, borrowed from its [`Lines`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    with_ending: &'a str,
    location: &'a Location,
    encoding: Encoding,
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
        Self::with_encoding(reader, name, Encoding::default())
    }

    /// Reads text in `encoding`, unless it starts with the byte-order mark of another.
    pub fn with_encoding(reader: R, name: &str, encoding: Encoding) -> Self {
        Self {
            reader: BufReader::with_capacity(CHUNK_BYTES, reader),
            decoder: encoding.0.new_decoder(),
            decoded: String::new(),
            start: 0,
            overflowing: false,
            ended: false,
            failed: false,
            location: Location { name: name.into(), line: 0 },
        }
    }

    /// The input's name.
    pub fn name(&self) -> &Arc<str> {
        &self.location.name
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        let Some(range) = self.advance()? else { return Ok(None) };
        self.line(range.clone()).check().inspect_err(|_| self.failed = true)?;
        Ok(Some(self.line(range)))
    }

    /// The next line even if it fails its [`check`](Line::check), for formats in which one bad
    /// record must not cost the others. Bytes that do not decode come out as NUL, and a line that
    /// is too long comes out without its end.
    pub fn next_unchecked_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        Ok(self.advance()?.map(|range| self.line(range)))
    }

    /// All the remaining text as typed, which must be no longer than `limit` bytes of UTF-8.
    pub fn read_to_string(&mut self, limit: usize) -> Result<String, Error> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            if text.len() + line.with_ending.len() > limit {
                return Err(Error::TooLong { location: line.location(), what: "text", limit });
            }
            text.push_str(line.with_ending);
        }
        Ok(text)
    }

    fn line(&self, range: Range<usize>) -> Line<'_> {
        let encoding = Encoding(self.decoder.encoding());
        Line { with_ending: &self.decoded[range], location: &self.location, encoding }
    }

    /// Where the next line lies in `decoded`.
    fn advance(&mut self) -> Result<Option<Range<usize>>, Error> {
        while !self.failed {
            let is_overflow = self.overflowing;
            let len = self.line_len().map_err(|source| {
                self.failed = true;
                Error::Io { name: self.name().to_string(), source }
            })?;
            if len == 0 {
                break;
            }
            self.start += len;
            if !is_overflow {
                self.location.line += 1;
                return Ok(Some(self.start - len..self.start));
            }
        }
        Ok(None)
    }

    /// Reads no further than the end of the next line, so that a pipe's writer gets its answer.
    fn line_len(&mut self) -> io::Result<usize> {
        let mut searched = 0;
        loop {
            let waiting = &self.decoded.as_bytes()[self.start..];
            let ending = memchr::memchr2(b'\n', b'\r', &waiting[searched..]);
            searched = ending.map_or(waiting.len(), |at| searched + at);
            self.overflowing = ending.is_none() && searched > MAX_LINE_BYTES;
            match waiting[searched..] {
                [b'\r', b'\n', ..] => return Ok(searched + 2),
                [b'\n', ..] | [b'\r', _, ..] => return Ok(searched + 1),
                _ if self.ended || self.overflowing => return Ok(waiting.len()),
                _ => self.decode_more()?,
            }
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        self.decoded.drain(..self.start);
        self.start = 0;
        let bytes = match self.reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            bytes => bytes?,
        };
        let (mut rest, len, mut buffer) = (bytes, bytes.len(), [0; 1 << 13]);
        let text = str::from_utf8_mut(&mut buffer).expect("NUL is UTF-8");
        self.ended = bytes.is_empty();
        loop {
            let (result, read, written) =
                self.decoder.decode_to_str_without_replacement(rest, text, self.ended);
            self.decoded.push_str(&text[..written]);
            rest = &rest[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.decoded.push(UNDECODED),
            }
        }
        self.reader.consume(len);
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

    /// Fails if the line is too long or is not text. Those of [`Lines::next_line`] always pass.
    pub fn check(&self) -> Result<(), Error> {
        if self.with_ending.len() > MAX_LINE_BYTES {
            return Err(Error::LineTooLong(self.location()));
        }
        match memchr::memchr(UNDECODED as u8, self.with_ending.as_bytes()) {
            None => Ok(()),
            Some(_) if self.encoding == Encoding::default() => {
                Err(Error::Encoding(self.location()))
            }
            Some(_) => Err(Error::WrongEncoding(self.location(), self.encoding)),
        }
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
    fn a_named_encoding_decodes_strictly_and_yields_to_a_mark() {
        let read = |bytes: &[u8], name: &str| {
            Lines::with_encoding(bytes, "input", name.parse().unwrap()).read_to_string(99)
        };
        assert_eq!(read(b"caf\xe9 \x93a\x94", "windows-1252").unwrap(), "café “a”");
        assert_eq!(read(b"\x93\xfa\x96\x7b", "Shift_JIS").unwrap(), "日本");
        assert_eq!(read(b"n\0o\0", "utf-16le").unwrap(), "no");
        assert_eq!(read("\u{feff}café".as_bytes(), "latin1").unwrap(), "café");
        for (bytes, name) in [(&b"a\n\x93"[..], "shift_jis"), (b"\xff\xfe\n\0\0\xd8a\0", "utf-8")] {
            let error = read(bytes, name).unwrap_err();
            assert!(error.to_string().contains("--encoding"));
            assert!(matches!(error, Error::WrongEncoding(at, _) if at.line == 2));
        }
        assert!(matches!(read(&[b'a'; 100], "utf-8"), Err(Error::TooLong { limit: 99, .. })));
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn a_short_first_line_comes_without_reading_on() {
        struct Waiting;
        impl Read for Waiting {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("a pipe would wait here");
            }
        }
        assert!(Lines::from_reader(b"\n".chain(Waiting), "input").next_line().unwrap().is_some());
    }

    #[test]
    fn unchecked_reading_goes_on_after_bad_lines() {
        let long = io::repeat(b'a').take((MAX_LINE_BYTES + 2 * CHUNK_BYTES) as u64);
        let mut lines = Lines::from_reader(long.chain(&b"\r\n\xff\nfine"[..]), "input");
        let mut next = || lines.next_unchecked_line().unwrap().map(|line| line.check());
        assert!(matches!(next(), Some(Err(Error::LineTooLong(at))) if at.line == 1));
        assert!(matches!(next(), Some(Err(Error::Encoding(at))) if at.line == 2));
        assert!(matches!([next(), next()], [Some(Ok(())), None]));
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
