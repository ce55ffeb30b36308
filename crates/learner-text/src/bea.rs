//! The JSON releases of the BEA-2019 corpora: a document on each line.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use m2_labels::{Annotator, Location};
use serde::Deserialize;
use serde_json::Value;
use text_input::{Error, Line, Lines};

use crate::Origin;

/// One essay or answer, as its writer typed it.
///
/// ```
/// use learner_text::BeaDocument;
/// use text_input::Lines;
///
/// let json = r#"{"id": "e1", "userid": "7", "text": "He walk.", "edits": [[0, [[3, 7, "walks"]]]]}"#;
/// let documents = BeaDocument::read_lines(Lines::from_reader(json.as_bytes(), "essays.json"))?;
/// assert_eq!(documents[0].group(), "7");
/// assert_eq!(documents[0].edits[0].characters, 3..7);
/// # Ok::<(), text_input::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BeaDocument {
    /// The essay's identifier. In FCE it is the script's, which two answers share.
    pub id: String,
    /// The writer's identifier, where the release gives one.
    pub userid: Option<String>,
    /// The writer's level, such as `B1.ii`, where the release gives one.
    pub cefr: Option<String>,
    /// The raw text.
    pub text: String,
    /// Everyone who read the text, including those who found nothing to change.
    pub annotators: Vec<Annotator>,
    /// Every annotator's edits, as the file has them.
    pub edits: Vec<CharacterEdit>,
    /// The document's line.
    pub location: Location,
}

/// An edit of raw text. It may cut a word, cross a sentence break or lie inside another edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CharacterEdit {
    /// Who made it.
    pub annotator: Annotator,
    /// What it covers, counted in characters (Unicode scalar values). It lies inside the text.
    pub characters: Range<usize>,
    /// What should stand there: empty for a deletion, `None` where the error is left uncorrected.
    pub correction: Option<String>,
    /// The corpus's own error code, where it has one, as FCE does.
    pub error_type: Option<String>,
}

impl BeaDocument {
    /// Reads a file's documents.
    pub fn read_path(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        Self::read_lines(Lines::from_path(path)?)
    }

    /// Reads a document from each remaining line that is not blank.
    pub fn read_lines(mut lines: Lines<impl Read>) -> Result<Vec<Self>, Error> {
        let mut documents = Vec::new();
        while let Some(line) = lines.next_line()? {
            if !line.text().trim().is_empty() {
                documents.push(Self::parse(line)?);
            }
        }
        Ok(documents)
    }

    /// The writer as far as it is known: `userid`, or else `id`.
    pub fn group(&self) -> &str {
        self.userid.as_deref().unwrap_or(&self.id)
    }

    /// What the document's sentences share. It is named by its line, since FCE repeats an `id`.
    pub fn origin(&self) -> Origin {
        Origin { document: Some(self.location.to_string().into()), group: self.group().into() }
    }

    fn parse(line: Line<'_>) -> Result<Self, Error> {
        let raw: RawDocument = serde_json::from_str(line.text()).map_err(|error| {
            let reason = error.to_string().replace("at line 1 column", "at column");
            let reason: String = reason.chars().take(200).collect();
            line.malformed(format!("one document as a JSON object a line ({reason})"), line.text())
        })?;
        let length = raw.text.chars().count();
        let (mut annotators, mut edits) = (Vec::new(), Vec::new());
        for (annotator, raw_edits) in raw.edits.unwrap_or_default() {
            let annotator = Annotator(annotator);
            annotators.push(annotator);
            for RawEdit(start, end, correction, error_type) in raw_edits {
                if start > end || end > length {
                    let expected = format!("an edit with 0 ≤ start ≤ end ≤ {length}");
                    return Err(line.malformed(expected, &format!("{start}, {end}")));
                }
                let characters = start..end;
                let error_type = error_type.filter(|code| !code.trim().is_empty());
                edits.push(CharacterEdit { annotator, characters, correction, error_type });
            }
        }
        let no_id = || line.malformed("a document with an `id`", line.text());
        Ok(Self {
            id: identifier(raw.id, line)?.ok_or_else(no_id)?,
            userid: identifier(raw.userid, line)?,
            cefr: raw.cefr,
            text: raw.text,
            annotators,
            edits,
            location: line.location(),
        })
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `text`")]
struct RawDocument {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    userid: Value,
    cefr: Option<String>,
    text: String,
    edits: Option<Vec<(u32, Vec<RawEdit>)>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an edit as [start, end, correction]")]
struct RawEdit(usize, usize, Option<String>, #[serde(default)] Option<String>);

/// A writer must keep one name whether a tool exported it as `"7"`, `7` or `7.0`.
fn identifier(value: Value, line: Line<'_>) -> Result<Option<String>, Error> {
    match value {
        Value::Null => Ok(None),
        Value::String(name) => Ok(Some(name.trim().to_owned()).filter(|name| !name.is_empty())),
        Value::Number(number) => Ok(Some(number.to_string().trim_end_matches(".0").to_owned())),
        other => Err(line.malformed("a string or a number as an identifier", &other.to_string())),
    }
}
