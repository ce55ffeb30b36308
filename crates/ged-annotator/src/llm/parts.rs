//! A long text is asked about in parts, so that each answer fits in the limit of new tokens.

use std::ops::Range;

use learner_text::{Tag, TagError, TaggedText};

/// About 200 tokens of English, which leaves four times as many for tags.
const PART_BYTES: usize = 800;

/// Cuts a text after a sentence where it can, else at a space, and inside one of `tags` only if it
/// must. The spaces between parts belong to neither.
pub fn parts(text: &str, tags: &[Tag]) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while text.len() - start > PART_BYTES {
        let limit = text.floor_char_boundary(start + PART_BYTES);
        let merit = |&end: &usize| {
            let cuts_tag = tags.iter().any(|tag| tag.span.start < end && end < tag.span.end);
            let is_late = end - start > PART_BYTES / 4;
            (!cuts_tag, is_late && text[..end].ends_with(['.', '?', '!', '。']))
        };
        let spaces = text[start..limit].match_indices(' ').map(|(at, _)| start + at);
        let stops =
            text[start..limit].match_indices('。').map(|(at, stop)| start + at + stop.len());
        let end = spaces.chain(stops).max_by_key(|end| (merit(end), *end)).unwrap_or(limit);
        parts.push(start..end);
        start = end + usize::from(text[end..].starts_with(' '));
    }
    parts.extend((start < text.len()).then_some(start..text.len()));
    parts
}

/// Each part with the tags that lie within it.
pub fn tagged_parts(tagged: &TaggedText) -> Result<Vec<TaggedText>, TagError> {
    let part = |part: Range<usize>| {
        let within = |tag: &&Tag| part.start <= tag.span.start && tag.span.end <= part.end;
        let moved = |tag: &Tag| Tag {
            span: tag.span.start - part.start..tag.span.end - part.start,
            confidence: None,
            ..tag.clone()
        };
        TaggedText::new(
            &tagged.text()[part.clone()],
            tagged.tags().iter().filter(within).map(moved),
        )
    };
    parts(tagged.text(), tagged.tags()).into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_texts_are_cut_between_sentences_and_keep_their_tags() {
        let sentence = r#"We <FS corr="">has a</FS> cat<QM corr=",">\0</QM> you know. "#;
        let parts = tagged_parts(&sentence.repeat(100).parse().unwrap()).unwrap();
        assert_eq!(parts.iter().map(|part| part.tags().len()).sum::<usize>(), 200);
        assert!(
            parts.iter().all(|part| part.text().len() <= PART_BYTES && part.text().ends_with('.'))
        );

        let unbroken = "東".repeat(1000);
        let parts = super::parts(&unbroken, &[]).into_iter().map(|part| &unbroken[part]);
        assert_eq!(parts.collect::<String>(), unbroken);
        assert!(super::parts("", &[]).is_empty());
    }
}
