//! Tags as edits of raw text.

use m2_labels::Annotator;

use super::{Passage, Tag, TaggedText};
use crate::{BeaDocument, CharacterEdit, Origin};

impl TaggedText {
    /// A tag's correction, unless it is missing or says nothing: annotators also write `?` for
    /// words that they cannot correct, or repeat the text.
    pub fn known_correction<'a>(&self, tag: &'a Tag) -> Option<&'a str> {
        let covered = self.covered(tag);
        let is_doubt = |text: &str| text == "?" && covered.contains(char::is_alphanumeric);
        tag.correction.as_deref().filter(|&text| text != covered && !is_doubt(text))
    }
}

impl Passage {
    /// The dialogue or essay that it belongs to. Its writer is known by the `id` of its `<text>`,
    /// or else by where that stands. Plain text has no origin.
    pub fn origin(&self) -> Option<Origin> {
        let whole = self.container("text").or(self.containers.first().map(AsRef::as_ref))?;
        let document = format!("{}:{}+{}", self.location.name, whole.line, whole.offset);
        let id = self.attribute("text", "id").map(str::trim).filter(|id| !id.is_empty());
        Some(Origin { group: id.unwrap_or(&document).into(), document: Some(document.into()) })
    }

    /// The passage with each tag as an edit by annotator 0, whose type is the tag's name.
    pub(crate) fn edited(&self) -> BeaDocument {
        let text = self.tagged.text();
        let starts: Vec<_> = text.char_indices().map(|(start, _)| start).collect();
        let character = |byte| starts.partition_point(|&start| start < byte);
        let edits = self.tagged.tags().iter().map(|tag| CharacterEdit {
            annotator: Annotator(0),
            characters: character(tag.span.start)..character(tag.span.end),
            correction: self.tagged.known_correction(tag).map(str::to_owned),
            error_type: Some(tag.name.clone()),
        });
        BeaDocument {
            id: String::new(),
            userid: None,
            cefr: None,
            text: text.to_owned(),
            annotators: vec![Annotator(0)],
            edits: edits.collect(),
            location: self.location.clone(),
        }
    }
}
