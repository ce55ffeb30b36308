//! Tags put into a file and taken out of it, with no other byte changed.

use std::collections::HashSet;
use std::ops::Range;

use super::block::{Block, Element, Run};
use super::markup::{Edge, NOTHING, edges};
use super::spacing::Spacing;
use super::{Passage, Tag, TagError, TaggedDocument, TaggedText};

impl TaggedDocument {
    /// The document with more tags: one text for each of the
    /// [learner's passages](Self::learner_passages), in order.
    ///
    /// The tags that it has stay as they are. A new one is left out if it would cross one of them,
    /// if it starts or ends in one of its own name, or if its gap already has an omission.
    pub fn with_tags<'a>(
        &self,
        texts: impl IntoIterator<Item = &'a TaggedText>,
    ) -> Result<Self, TagError> {
        let mut texts = texts.into_iter();
        let mut changes = Vec::new();
        for passage in self.learner_passages() {
            match texts.next() {
                Some(text) if text.text() == passage.tagged.text() => {
                    changes.extend(insertions(passage, text.tags()));
                }
                _ => return Err(TagError::OtherText(passage.location.to_string())),
            }
        }
        match texts.next() {
            Some(_) => Err(TagError::OtherText(self.name().to_owned())),
            None => self.changed(changes),
        }
    }

    /// The document without the tags that are marked as a model's.
    pub fn without_drafts(&self) -> Result<Self, TagError> {
        let drafts = self.tags().filter(|(tag, _)| tag.is_draft());
        let cuts = drafts.flat_map(|(_, Element { outer, inner, .. })| {
            let is_omission = &self.source()[inner.clone()] == NOTHING;
            let kept_until = if is_omission { inner.start } else { inner.end };
            [outer.start..inner.start, kept_until..outer.end]
        });
        self.changed(cuts.map(|cut| (cut, String::new())).collect())
    }

    /// Replaces parts of the source. Insertions at one place keep their order.
    fn changed(&self, mut changes: Vec<(Range<usize>, String)>) -> Result<Self, TagError> {
        changes.sort_by_key(|(place, _)| (place.start, place.end));
        let (mut source, mut done) = (String::new(), 0);
        for (place, text) in changes {
            source.extend([&self.source()[done..place.start], &text]);
            done = place.end;
        }
        self.rewritten(source + &self.source()[done..])
    }
}

/// A place in the file where markup can go.
#[derive(Clone, Copy)]
struct Point {
    offset: usize,
    in_cdata: bool,
}

impl Point {
    fn within(run: &Run, typed: usize) -> Self {
        Self { offset: run.source_at(typed), in_cdata: run.in_cdata }
    }

    fn beside_markup(offset: usize) -> Self {
        Self { offset, in_cdata: false }
    }
}

fn insertions(passage: &Passage, tags: &[Tag]) -> Vec<(Range<usize>, String)> {
    let omissions = passage.tagged.tags().iter().filter(|tag| tag.is_omission());
    let filled: HashSet<_> = omissions.map(|tag| &tag.span).collect();
    let typed = &passage.block.typed[passage.part.clone()];
    let layout =
        Layout { block: &passage.block, start: passage.part.start, spacing: Spacing::of(typed) };
    let places: Vec<_> =
        tags.iter().map(|tag| layout.place(tag).filter(|_| !filled.contains(&tag.span))).collect();
    let insertion = |(edge, index): (Edge, usize)| {
        let (open, close) = places[index]?;
        let Point { offset, in_cdata } = if let Edge::Open = edge { open } else { close };
        let mut markup = String::new();
        edge.write(&tags[index], &mut markup);
        Some((offset..offset, if in_cdata { format!("]]>{markup}<![CDATA[") } else { markup }))
    };
    edges(tags).into_iter().filter_map(insertion).collect()
}

/// The way from a passage's text back to its file.
struct Layout<'a> {
    block: &'a Block,
    start: usize,
    spacing: Spacing,
}

impl Layout<'_> {
    /// Where a tag opens and closes, if it fits among the elements that are there.
    fn place(&self, tag: &Tag) -> Option<(Point, Point)> {
        let [start, end] = [tag.span.start, tag.span.end].map(|offset| self.typed(offset));
        if tag.is_omission() {
            return self.gap(tag.span.start).map(|point| (point, point));
        }
        let (first, last) = (self.block.run_at(start)?, self.block.run_at(end - 1)?);
        let (mut open, mut close) = (Point::within(first, start), Point::within(last, end));
        for element in self.block.around(first).chain(self.block.around(last)) {
            let span = self.span_of(element);
            if element.tag.as_ref().is_some_and(|placed| placed.name == tag.name) {
                return None;
            } else if span.start <= tag.span.start && tag.span.end <= span.end {
                continue;
            } else if span.start < tag.span.start || tag.span.end < span.end {
                return None;
            }
            if element.outer.start < open.offset {
                open = Point::beside_markup(element.outer.start);
            }
            if element.outer.end > close.offset {
                close = Point::beside_markup(element.outer.end);
            }
        }
        Some((open, close))
    }

    /// Where an omission goes: outside the elements that end or start at its gap.
    fn gap(&self, offset: usize) -> Option<Point> {
        let typed = self.typed(offset);
        let run = self.block.run_at(if offset == 0 { typed } else { typed - 1 })?;
        let beside = self.block.around(run).filter_map(|element| match offset {
            0 => Some(element.outer.start),
            _ => (self.span_of(element).end == offset).then_some(element.outer.end),
        });
        Some(beside.last().map_or_else(|| Point::within(run, typed), Point::beside_markup))
    }

    fn typed(&self, offset: usize) -> usize {
        self.start + self.spacing.typed(offset)
    }

    fn span_of(&self, element: &Element) -> Range<usize> {
        self.spacing.collapse(&(element.typed.start - self.start..element.typed.end - self.start))
    }
}
