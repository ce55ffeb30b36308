//! CSV as spreadsheets save it.

use std::io::Read;
use std::mem;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use text_input::{Error, Lines};

use super::{Essay, EssayFields, EssayId, MAX_ESSAY_BYTES, position, too_long};

/// How many lines of titles and notes may stand above the header.
const MOST_TITLES: usize = 10;

/// No line of text holds this, so with it a row is one cell.
const NO_DELIMITER: u8 = 0xff;

pub struct Table {
    parser: Reader,
    columns: usize,
    text: usize,
    id: Option<usize>,
}

/// The cells of a row so far, and the bytes of the next.
#[derive(Default)]
struct Row {
    cells: Vec<String>,
    open: Vec<u8>,
    /// The same bytes with their quotes, and the delimiter once it has come.
    typed: Vec<u8>,
    /// A cell that goes on after its closing quote. The parser allows that, but it is how a stray
    /// quote looks once it has swallowed the rows after it.
    misquoted: Option<String>,
    size: usize,
}

impl Table {
    /// Reads up to the header: the first line with a cell that names the text, whatever the
    /// delimiter. `None` if the input is empty.
    pub fn find(lines: &mut Lines<impl Read>, fields: &EssayFields) -> Result<Option<Self>, Error> {
        let mut missing = None;
        for _ in 0..=MOST_TITLES {
            let Some(line) = lines.next_line()? else { break };
            let absent = |name| line.malformed(format!("a column named `{name}`"), line.text());
            for delimiter in [NO_DELIMITER, b',', b';', b'\t', b'|'] {
                let mut parser = ReaderBuilder::new().delimiter(delimiter).build();
                let mut row = Row::default();
                let is_whole = row.feed(&mut parser, line.text()) || row.feed(&mut parser, "\n");
                let column = |name| position(row.cells.iter(), name);
                let (true, Some(text)) = (is_whole, column(&fields.text)) else { continue };
                return match (column(fields.id_name()), &fields.id) {
                    (None, Some(name)) => Err(absent(name)),
                    (id, _) => Ok(Some(Self { parser, columns: row.cells.len(), text, id })),
                };
            }
            if !line.text().trim().is_empty() {
                missing.get_or_insert_with(|| absent(&fields.text));
            }
        }
        missing.map_or(Ok(None), Err)
    }

    pub fn read(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Essay>, Error> {
        let (mut row, mut start, mut fault) = (Row::default(), None, None);
        let is_whole = loop {
            let Some(line) = lines.next_unchecked_line()? else { break false };
            if start.is_none() && line.text().trim().is_empty() {
                continue;
            }
            start.get_or_insert_with(|| line.location());
            fault = fault.or(line.check().err());
            let typed = line.with_ending();
            if row.feed(&mut self.parser, typed)
                || !typed.ends_with(['\r', '\n']) && row.feed(&mut self.parser, "\n")
            {
                break true;
            }
        };
        let Some(start) = start else { return Ok(None) };

        let id = self.id.and_then(|column| row.cells.get(column)).map(|id| id.trim());
        let id = id.filter(|id| !id.is_empty()).map(|id| EssayId::Text(id.into()));
        let extra = row.cells.iter().skip(self.columns).find(|cell| !cell.trim().is_empty());
        let malformed =
            |expected: &str, found| Err(Error::malformed(start.clone(), expected, found));
        let text = match (fault, extra) {
            _ if row.size > MAX_ESSAY_BYTES => Err(too_long(start.clone())),
            (Some(fault), _) => Err(fault),
            _ if !is_whole => {
                malformed("a quote that closes this cell", &String::from_utf8_lossy(&row.open))
            }
            _ if let Some(cell) = &row.misquoted => {
                malformed("a cell that ends at its closing quote, with inner quotes doubled", cell)
            }
            (_, Some(extra)) => {
                let columns = self.columns;
                let expected =
                    format!("{columns} cells, with quotes around any that holds the delimiter");
                malformed(&expected, extra)
            }
            _ if row.cells.len() <= self.text => {
                malformed(&format!("{} cells", self.columns), &row.cells.join(", "))
            }
            _ => Ok(row.cells.swap_remove(self.text)),
        };
        Ok(Some(Essay::new(start, id, text)))
    }
}

impl Row {
    /// Says whether the row ends in `text`. Past the limit it keeps nothing, and only finds the end.
    fn feed(&mut self, parser: &mut Reader, text: &str) -> bool {
        let (mut rest, mut buffer) = (text.as_bytes(), [0; 1024]);
        while !rest.is_empty() {
            let (result, read, written) = parser.read_field(rest, &mut buffer);
            self.size += read;
            if self.size <= MAX_ESSAY_BYTES {
                self.open.extend_from_slice(&buffer[..written]);
                self.typed.extend_from_slice(&rest[..read]);
                if matches!(result, ReadFieldResult::Field { .. }) {
                    self.close_cell();
                }
            }
            rest = &rest[read..];
            if result == (ReadFieldResult::Field { record_end: true }) {
                return true;
            }
        }
        false
    }

    fn close_cell(&mut self) {
        if let [b'"', inside @ .., _delimiter] = &self.typed[..]
            && !inside.trim_ascii_end().strip_suffix(b"\"").is_some_and(has_only_doubled_quotes)
        {
            self.misquoted.get_or_insert_with(|| String::from_utf8_lossy(&self.typed).into());
        }
        self.typed.clear();
        self.cells.push(String::from_utf8_lossy(&mem::take(&mut self.open)).into());
    }
}

fn has_only_doubled_quotes(text: &[u8]) -> bool {
    text.chunk_by(u8::eq).all(|run| run[0] != b'"' || run.len().is_multiple_of(2))
}
