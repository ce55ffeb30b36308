use std::ops::Range;

/// One error in a [`TaggedText`](crate::TaggedText).
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// The kind of error, such as `FS`.
    pub name: String,
    /// The bytes that it covers. An omission covers none, and sits at the end of the word before.
    pub span: Range<usize>,
    /// What should stand there: empty for a deletion, `None` where it is unknown.
    pub correction: Option<String>,
    /// How sure the model that placed the tag was, from 0 to 1. A person's tag has none.
    pub confidence: Option<f32>,
}

impl Tag {
    /// A person's tag, without a correction.
    pub fn new(name: impl Into<String>, span: Range<usize>) -> Self {
        Self { name: name.into(), span, correction: None, confidence: None }
    }

    /// Whether the tag marks something missing, which files write as `\0`.
    pub fn is_omission(&self) -> bool {
        self.span.is_empty()
    }

    /// Whether the tag is marked as a model's.
    pub fn is_draft(&self) -> bool {
        self.confidence.is_some()
    }

    /// Whether the two overlap while neither holds the other, which markup cannot express.
    pub fn crosses(&self, other: &Self) -> bool {
        let straddles = |a: &Range<usize>, b: &Range<usize>| {
            a.start < b.start && b.start < a.end && a.end < b.end
        };
        straddles(&self.span, &other.span) || straddles(&other.span, &self.span)
    }
}
