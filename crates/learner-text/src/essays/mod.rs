//! Collections of essays: a record for each, with its text in one field.

mod json;
mod table;

use std::fmt;
use std::io::Read;

use serde::Serialize;
use text_input::{Error, Lines, Location};

use self::table::Table;

/// The longest record: 4 MiB, or some 700,000 words.
pub const MAX_ESSAY_BYTES: usize = 4 << 20;

/// The longest id.
pub const MAX_ID_BYTES: usize = 1024;

/// Which fields of a record are read. A name that matches none may match one in another case.
#[derive(Clone, Debug)]
pub struct EssayFields {
    /// The field with the text. The default is `text`.
    pub text: String,
    /// The field with the id, which each record must then have. The default is `id`, if it is there.
    pub id: Option<String>,
}

impl Default for EssayFields {
    fn default() -> Self {
        Self { text: "text".into(), id: None }
    }
}

impl EssayFields {
    fn id_name(&self) -> &str {
        self.id.as_deref().unwrap_or("id")
    }
}

/// What a collection calls a record. It serialises as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum EssayId {
    /// A JSON string, or any cell of a table.
    Text(String),
    /// A JSON number.
    Number(serde_json::Number),
}

impl fmt::Display for EssayId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// One record, good or bad.
#[derive(Debug)]
pub struct Essay {
    /// The line on which it starts.
    pub location: Location,
    /// Its id, if it has one that can be read.
    pub id: Option<EssayId>,
    /// Its text, or what is wrong with the record.
    pub text: Result<String, Error>,
}

impl Essay {
    fn new(location: Location, id: Option<EssayId>, text: Result<String, Error>) -> Self {
        match id {
            Some(EssayId::Text(id)) if id.len() > MAX_ID_BYTES => {
                let expected = format!("an id of at most {MAX_ID_BYTES} bytes");
                let text = Err(Error::malformed(location.clone(), expected, &id));
                Self { location, id: None, text }
            }
            id => Self { location, id, text },
        }
    }
}

/// Streams the records of JSON Lines or CSV, each as soon as its last line has come.
///
/// A bad record is an [`Essay`] whose text is an error, and those after it are still read. An error
/// in place of an essay is the whole input's, and the last item.
///
/// ```
/// use learner_text::{EssayFields, EssayReader};
/// use text_input::Lines;
///
/// let lines = Lines::from_reader("id;text\n7;\"Hello;\nworld\"\n".as_bytes(), "class.csv");
/// let essay = EssayReader::csv(lines, EssayFields::default()).next().unwrap()?;
/// assert_eq!((essay.id.unwrap().to_string(), essay.text?), ("7".into(), "Hello;\nworld".into()));
/// # Ok::<(), text_input::Error>(())
/// ```
pub struct EssayReader<R> {
    lines: Lines<R>,
    fields: EssayFields,
    state: State,
}

enum State {
    JsonLines,
    Header,
    Rows(Box<Table>),
    Ended,
}

impl<R: Read> EssayReader<R> {
    /// Reads an object from each line. A blank line is an empty essay.
    pub fn json_lines(lines: Lines<R>, fields: EssayFields) -> Self {
        Self { lines, fields, state: State::JsonLines }
    }

    /// Reads a table with a header row, and commas, semicolons, tabs or bars between its cells.
    pub fn csv(lines: Lines<R>, fields: EssayFields) -> Self {
        Self { lines, fields, state: State::Header }
    }

    fn read(&mut self) -> Result<Option<Essay>, Error> {
        match &mut self.state {
            State::JsonLines => {
                Ok(self.lines.next_unchecked_line()?.map(|line| json::read(line, &self.fields)))
            }
            State::Header => {
                self.state = State::Ended;
                if let Some(table) = Table::find(&mut self.lines, &self.fields)? {
                    self.state = State::Rows(Box::new(table));
                }
                self.read()
            }
            State::Rows(table) => table.read(&mut self.lines),
            State::Ended => Ok(None),
        }
    }
}

impl<R: Read> Iterator for EssayReader<R> {
    type Item = Result<Essay, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Which of the `names` is the `wanted` one.
fn position<'a>(
    mut names: impl Iterator<Item = &'a String> + Clone,
    wanted: &str,
) -> Option<usize> {
    let folded = |name: &str| crate::normalize(name.trim()).to_lowercase();
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| names.position(|name| folded(name) == folded(wanted)))
}

fn too_long(location: Location) -> Error {
    Error::TooLong { location, what: "record", limit: MAX_ESSAY_BYTES }
}
