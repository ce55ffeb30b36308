use std::ops::Range;
use std::sync::Arc;

use m2_labels::Location;

use super::TaggedText;
use super::block::Block;
use super::markup::attribute;
use super::parser::Container;

/// A turn of a dialogue, a paragraph of an essay, or a line of plain text.
#[derive(Clone, Debug)]
pub struct Passage {
    pub(super) tagged: TaggedText,
    pub(super) location: Location,
    pub(super) containers: Vec<Arc<Container>>,
    pub(super) block: Arc<Block>,
    /// The part of the block that it is.
    pub(super) part: Range<usize>,
}

/// Who wrote a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker<'a> {
    /// The learner: a turn whose `type` is `student`, `learner` or absent, or text without turns.
    Learner,
    /// Someone else, named by the turn's `who` or else by its `type`.
    Other(&'a str),
}

impl Passage {
    /// The text and its tags.
    pub fn tagged(&self) -> &TaggedText {
        &self.tagged
    }

    /// The line on which it starts.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Who wrote it.
    pub fn speaker(&self) -> Speaker<'_> {
        let is_learner =
            |kind: &str| ["student", "learner"].iter().any(|name| kind.eq_ignore_ascii_case(name));
        match self.attribute("turn", "type").map(str::trim) {
            Some(kind) if !is_learner(kind) => {
                Speaker::Other(self.attribute("turn", "who").unwrap_or(kind))
            }
            _ => Speaker::Learner,
        }
    }

    /// Whether the learner wrote it.
    pub fn is_learners(&self) -> bool {
        self.speaker() == Speaker::Learner
    }

    /// An attribute of an element around it: `attribute("task", "type")`, `attribute("text", "age")`.
    pub fn attribute(&self, element: &str, name: &str) -> Option<&str> {
        attribute(&self.container(element)?.attributes, name)
    }

    /// Where the `<text>` around it opens. The passages of one dialogue or essay share it.
    pub(super) fn text_offset(&self) -> Option<usize> {
        self.container("text").map(|text| text.offset)
    }

    pub(super) fn container(&self, name: &str) -> Option<&Container> {
        let mut inside_out = self.containers.iter().rev().map(Arc::as_ref);
        inside_out.find(|container| container.name.eq_ignore_ascii_case(name))
    }
}
