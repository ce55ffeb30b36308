//! A stretch of text, and where each part of it stands in its file.

use std::ops::Range;

use super::{Tag, TagError, TaggedText};
use crate::split;

/// A turn, a line of plain text, or the text between two elements of an essay.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    /// The text with escapes resolved and without `\0`.
    pub typed: String,
    /// They cover `typed` in order, and none is empty.
    pub runs: Vec<Run>,
    /// In the order in which they open.
    pub elements: Vec<Element>,
}

/// Text that the file spells as it is, or one character that it spells otherwise.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub typed: Range<usize>,
    pub source: Range<usize>,
    pub in_cdata: bool,
    /// The innermost element around it.
    pub parent: Option<usize>,
}

/// An element inside a block.
#[derive(Clone, Debug)]
pub(super) struct Element {
    /// `None` for other markup, such as `<i>`. Its span is not set.
    pub tag: Option<Tag>,
    pub typed: Range<usize>,
    /// Its place in the file, with and without its own markup.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
    pub line: usize,
    pub parent: Option<usize>,
}

impl Block {
    /// A part of the block, with the tags among `elements`, which lie inside it.
    pub fn tagged(
        &self,
        part: &Range<usize>,
        elements: &[Element],
    ) -> Result<TaggedText, TagError> {
        let tags = elements.iter().filter_map(|element| {
            let span = element.typed.start - part.start..element.typed.end - part.start;
            Some(Tag { span, ..element.tag.clone()? })
        });
        TaggedText::new(&self.typed[part.clone()], tags)
    }

    /// Cuts the block at each line break that ends a sentence and lies in no element.
    /// Each part comes with its elements.
    pub fn paragraphs(&self) -> Vec<(Range<usize>, &[Element])> {
        let (mut parts, mut start, mut rest) = (Vec::new(), 0, &self.elements[..]);
        for pair in split(&self.typed).windows(2) {
            let between = pair[0].span().bytes().end..pair[1].span().bytes().start;
            let Some(offset) = self.typed[between.clone()].find(['\n', '\r']) else { continue };
            let cut = between.start + offset;
            if self.run_at(cut).is_some_and(|run| run.parent.is_none()) {
                let own = rest.partition_point(|element| element.typed.start <= cut);
                parts.push((start..cut, &rest[..own]));
                (start, rest) = (cut, &rest[own..]);
            }
        }
        parts.push((start..self.typed.len(), rest));
        parts
    }

    /// The run that holds a byte of `typed`.
    pub fn run_at(&self, byte: usize) -> Option<&Run> {
        self.runs.get(self.runs.partition_point(|run| run.typed.end <= byte))
    }

    /// The elements around a run, from the inside out.
    pub fn around(&self, run: &Run) -> impl Iterator<Item = &Element> {
        let element = |index: Option<usize>| index.map(|index| &self.elements[index]);
        std::iter::successors(element(run.parent), move |inner| element(inner.parent))
    }
}

impl Run {
    /// Where an offset in the run, or at its end, stands in the file.
    pub fn source_at(&self, offset: usize) -> usize {
        if offset == self.typed.end {
            return self.source.end;
        }
        self.source.start + offset - self.typed.start
    }
}
