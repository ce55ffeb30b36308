use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use m2_labels::Location;

use super::markup::{Edge, edges, escaped, is_tag_name};
use super::spacing::Spacing;
use super::{Tag, TagError, parser, plain};

/// The deepest that tags may nest.
pub const MAX_TAG_DEPTH: usize = 32;

/// A text as a model sees it, with tags that nest.
///
/// The text holds no trace of its tags: `\0` is gone, and white space is collapsed and trimmed.
/// It is parsed from inline form and displays in it, with `<`, `>` and `&` escaped.
///
/// ```
/// use learner_text::TaggedText;
///
/// let tagged: TaggedText = r#"She is <GA corr="a">\0</GA> <FS corr="">techer</FS> & cook"#.parse()?;
/// assert_eq!(tagged.text(), "She is techer & cook");
/// let [article, spelling] = tagged.tags() else { panic!() };
/// assert_eq!((article.span.clone(), article.correction.as_deref()), (6..6, Some("a")));
/// assert_eq!((tagged.covered(spelling), &spelling.correction), ("techer", &None));
/// assert_eq!(
///     tagged.to_string(),
///     r#"She is<GA corr="a">\0</GA> <FS corr="">techer</FS> &amp; cook"#
/// );
/// # Ok::<(), learner_text::TagError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaggedText {
    text: String,
    tags: Vec<Tag>,
}

impl TaggedText {
    /// Puts tags on a text. Its white space is collapsed, and their spans move with it and lose the
    /// white space at their ends. Of tags that share a span, the one given first is the outer.
    pub fn new(text: &str, tags: impl IntoIterator<Item = Tag>) -> Result<Self, TagError> {
        let spacing = Spacing::of(text);
        let moved = tags.into_iter().map(|tag| match text.get(tag.span.clone()) {
            _ if !is_tag_name(&tag.name) => Err(TagError::Name(tag.name)),
            None => Err(TagError::Span { name: tag.name, span: tag.span }),
            Some(_) => Ok(Tag { span: spacing.collapse(&tag.span), ..tag }),
        });
        let mut tags = moved.collect::<Result<Vec<_>, _>>()?;
        tags.sort_by_key(|tag| (tag.span.start, !tag.is_omission(), Reverse(tag.span.end)));
        check_nesting(&tags)?;
        Ok(Self { text: spacing.collapsed, tags })
    }

    /// A text without tags. Markup in it stays text.
    pub fn untagged(text: &str) -> Self {
        Self { text: Spacing::of(text).collapsed, tags: Vec::new() }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tags in the order in which they open.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The text under one of these tags. An omission has none.
    pub fn covered(&self, tag: &Tag) -> &str {
        self.text.get(tag.span.clone()).unwrap_or_default()
    }

    /// The same text with the tags that `change` returns.
    pub fn filter_map(&self, change: impl FnMut(Tag) -> Option<Tag>) -> Result<Self, TagError> {
        Self::new(&self.text, self.tags.iter().cloned().filter_map(change))
    }
}

fn check_nesting(tags: &[Tag]) -> Result<(), TagError> {
    let mut open: Vec<&Tag> = Vec::new();
    for (edge, index) in edges(tags) {
        let tag = &tags[index];
        match (edge, open.last()) {
            (Edge::Close, _) => drop(open.pop()),
            (Edge::Open, Some(outer)) if outer.crosses(tag) => {
                return Err(TagError::Crossing(outer.name.clone(), tag.name.clone()));
            }
            (Edge::Open, _) if open.len() == MAX_TAG_DEPTH => return Err(TagError::TooDeep),
            (Edge::Open, _) => open.push(tag),
        }
    }
    Ok(())
}

/// Reads inline tags. A `<` or `&` that starts neither a tag nor an escape is text.
impl FromStr for TaggedText {
    type Err = TagError;

    fn from_str(inline: &str) -> Result<Self, TagError> {
        let location = Location { name: "the text".into(), line: 1 };
        let block = parser::fragment(&plain::as_xml(inline), 0, &location)?;
        block.tagged(&(0..block.typed.len()), &block.elements)
    }
}

impl fmt::Display for TaggedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut inline, mut done) = (String::new(), 0);
        for (edge, index) in edges(&self.tags) {
            let tag = &self.tags[index];
            let offset = if let Edge::Open = edge { tag.span.start } else { tag.span.end };
            inline += &escaped(&self.text[done..offset]);
            edge.write(tag, &mut inline);
            done = offset;
        }
        write!(f, "{inline}{}", escaped(&self.text[done..]))
    }
}
