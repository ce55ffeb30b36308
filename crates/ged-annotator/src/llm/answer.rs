//! From what a model wrote to tags on the learner's text, and the rules that it broke.

use std::collections::BTreeSet;
use std::ops::{AddAssign, Range};

use learner_text::{MAX_TAG_DEPTH, Tag, TaggedText};
use serde::{Deserialize, Serialize};

use super::grammar::CORRECTION;
use super::original::Original;

/// How many of a language model's answers broke each rule. One answer may break several.
/// Constrained decoding can only be cut short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Faults {
    /// How many answers there were: one for each turn, or for each part of a long one.
    pub answers: usize,
    /// Those that broke any rule.
    pub broken: usize,
    /// Those with markup that is not a whole tag, or with tags that do not pair up.
    pub malformed: usize,
    /// Those with a tag outside the tag set.
    pub unknown_tag: usize,
    /// Those that are not the learner's text once their tags are removed.
    pub changed_text: usize,
    /// Those that reached the limit of new tokens. The tags that they had closed are kept.
    pub cut_short: usize,
}

impl AddAssign for Faults {
    fn add_assign(&mut self, other: Self) {
        self.answers += other.answers;
        self.broken += other.broken;
        self.malformed += other.malformed;
        self.unknown_tag += other.unknown_tag;
        self.changed_text += other.changed_text;
        self.cut_short += other.cut_short;
    }
}

#[derive(Default)]
pub struct Answer {
    bytes: Vec<u8>,
    /// For each byte, the index of its token.
    tokens: Vec<usize>,
    log_probabilities: Vec<f32>,
    pub is_finished: bool,
}

/// An answer with its markup taken out.
#[derive(Default)]
struct Reading<'a> {
    text: Vec<u8>,
    /// In the order in which they open.
    tags: Vec<Written<'a>>,
    has_stray_markup: bool,
}

struct Written<'a> {
    name: &'a [u8],
    correction: &'a [u8],
    /// Where it opens and closes in the text.
    start: usize,
    end: Option<usize>,
    /// The bytes of the answer that chose where it opens, its name, and where it closes.
    choices: [Range<usize>; 2],
}

impl Answer {
    pub fn push(&mut self, bytes: &[u8], log_probability: f32) {
        self.bytes.extend(bytes);
        self.tokens.resize(self.bytes.len(), self.log_probabilities.len());
        self.log_probabilities.push(log_probability);
    }

    /// The whole, known tags that can be put on the learner's text together.
    pub fn tags(&self, original: &Original, names: &[&str]) -> (Vec<Tag>, Faults) {
        let reading = self.read();
        let known =
            |written: &Written<'_>| names.iter().find(|name| name.as_bytes() == written.name);
        let mut tags = Vec::<Tag>::new();
        for written in &reading.tags {
            let span =
                written.end.and_then(|end| locate(&reading.text, written.start..end, original));
            let (Some(name), Some(span)) = (known(written), span) else { continue };
            let tag = Tag {
                correction: correction(written.correction),
                confidence: Some(self.probability(&written.choices)),
                ..Tag::new(*name, span)
            };
            if fits(&tag, &tags) {
                tags.push(tag);
            }
        }

        let (text, expected) = (reading.text.trim_ascii_end(), original.escaped.as_bytes());
        let is_unclosed = reading.tags.iter().any(|written| written.end.is_none());
        let broken = [
            reading.has_stray_markup || (is_unclosed && self.is_finished),
            reading.tags.iter().any(|written| known(written).is_none()),
            if self.is_finished { text != expected } else { !expected.starts_with(text) },
            !self.is_finished,
        ];
        let [malformed, unknown_tag, changed_text, cut_short] = broken.map(usize::from);
        let broken = broken.contains(&true).into();
        (tags, Faults { answers: 1, broken, malformed, unknown_tag, changed_text, cut_short })
    }

    fn read(&self) -> Reading<'_> {
        let (mut reading, mut open, mut at) = (Reading::default(), Vec::new(), 0);
        while let rest @ [byte, ..] = &self.bytes[at..] {
            let here = reading.text.len();
            if let Some(markup) = markup(rest) {
                if let Some((name, correction)) = opening(markup) {
                    open.push(reading.tags.len());
                    let choices = [at..at + name.len() + 2, 0..0];
                    reading.tags.push(Written {
                        name,
                        correction,
                        start: here,
                        end: None,
                        choices,
                    });
                } else if let Some(index) =
                    open.pop_if(|last| markup.strip_prefix(b"/") == Some(reading.tags[*last].name))
                {
                    let tag = &mut reading.tags[index];
                    (tag.end, tag.choices[1]) = (Some(here), at..at + 2);
                } else {
                    reading.has_stray_markup = true;
                }
                at += markup.len() + 2;
            } else if !self.is_finished && is_unfinished_markup(rest) {
                break;
            } else if rest.starts_with(br"\0") && !open.is_empty() {
                at += 2;
            } else {
                reading.has_stray_markup |= *byte == b'<';
                // A space on each side of an omission is not a change to the text.
                if !byte.is_ascii_whitespace() {
                    reading.text.push(*byte);
                } else if reading.text.last().is_some_and(|&last| last != b' ') {
                    reading.text.push(b' ');
                }
                at += 1;
            }
        }
        reading
    }

    /// The joint probability of the tokens that hold these bytes.
    fn probability(&self, bytes: &[Range<usize>]) -> f32 {
        let tokens: BTreeSet<_> =
            bytes.iter().flat_map(|range| &self.tokens[range.clone()]).collect();
        tokens.into_iter().map(|&token| self.log_probabilities[token]).sum::<f32>().exp()
    }
}

/// What stands between a `<` at the start and its `>`.
fn markup(bytes: &[u8]) -> Option<&[u8]> {
    let inner = bytes.strip_prefix(b"<")?;
    let end = inner.iter().position(|byte| b"<>".contains(byte))?;
    (inner[end] == b'>').then(|| &inner[..end])
}

fn is_unfinished_markup(rest: &[u8]) -> bool {
    rest == b"\\" || (rest.starts_with(b"<") && !rest.contains(&b'>'))
}

/// The name and the correction in `NAME corr="correction"`.
fn opening(markup: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, rest) = markup.split_at(markup.iter().position(|&byte| byte == b' ')?);
    let correction = rest.strip_prefix(CORRECTION)?.strip_suffix(b"\"")?;
    (!correction.contains(&b'"')).then_some((name, correction))
}

/// Reads a correction as a file's would be read. One that no file could hold is unknown.
fn correction(written: &[u8]) -> Option<String> {
    let written = str::from_utf8(written).ok().filter(|text| !text.contains(char::is_control))?;
    let tagged: TaggedText = format!(r#"<X corr="{written}">x</X>"#).parse().ok()?;
    tagged.tags().first()?.correction.clone()
}

/// Where the learner wrote a span of the answer's text: the nearest place with the same words. An
/// omission follows the word that it followed in the answer.
fn locate(text: &[u8], span: Range<usize>, original: &Original) -> Option<Range<usize>> {
    let covered = text[span.clone()].trim_ascii();
    let before = text[..span.end].trim_ascii_end();
    let last_word = before.rsplit(|&byte| byte == b' ').next()?;
    let wanted = if covered.is_empty() { last_word } else { covered };
    let escaped = original.escaped.as_bytes();
    let ends = (0..=escaped.len()).filter(|&end| escaped[..end].ends_with(wanted));
    let spans = ends.filter_map(|end| {
        Some((
            end.abs_diff(before.len()),
            original.offset(end - covered.len())?..original.offset(end)?,
        ))
    });
    spans.min_by_key(|(distance, _)| *distance).map(|(_, span)| span)
}

/// Whether a file can hold a tag beside others, and it says something that they do not.
fn fits(tag: &Tag, others: &[Tag]) -> bool {
    let repeats = |other: &Tag| {
        (&other.name, &other.span) == (&tag.name, &tag.span)
            && (!tag.is_omission() || other.correction == tag.correction)
    };
    let overlaps =
        |other: &&Tag| other.span.start < tag.span.end && tag.span.start < other.span.end;
    !others.iter().any(|other| other.crosses(tag) || repeats(other))
        && others.iter().filter(overlaps).count() < MAX_TAG_DEPTH
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads an answer whose tokens are split by `|`, and each have the probability 1/2.
    fn read(text: &str, tokens: &str, is_finished: bool) -> (TaggedText, [usize; 4]) {
        let mut answer = Answer { is_finished, ..Answer::default() };
        tokens.split('|').for_each(|token| answer.push(token.as_bytes(), 0.5f32.ln()));
        let (tags, faults) = answer.tags(&Original::new(text, |_| true), &["FS", "GA"]);
        let counts = [faults.malformed, faults.unknown_tag, faults.changed_text, faults.cut_short];
        assert_eq!(faults.broken, usize::from(counts != [0; 4]));
        (TaggedText::new(text, tags).unwrap(), counts)
    }

    #[test]
    fn a_tag_has_its_correction_and_the_probability_of_its_name_and_edges() {
        let answer =
            r#"a &lt; <|FS| corr|="|R&amp;D|">|b|</|FS|> <GA corr="\0">c</GA> <GA corr="">\0</GA>"#;
        let (tagged, faults) = read("a < b c", answer, true);
        let tags = tagged.tags().iter().map(|tag| (tag.span.clone(), tag.correction.as_deref()));
        assert_eq!(Vec::from_iter(tags), [(4..5, Some("R&D")), (6..7, Some("")), (7..7, None)]);
        assert!((tagged.tags()[0].confidence.unwrap() - 1.0 / 16.0).abs() < 1e-6);
        assert_eq!(faults, [0; 4]);
    }

    #[test]
    fn each_broken_rule_is_counted_and_the_sound_tags_are_kept() {
        for (rest, is_finished, expected) in [
            (r#" <GA corr="">it"#, true, [1, 0, 0, 0]),
            (" it</GA>", true, [1, 0, 0, 0]),
            (r#" <XY corr="">it</XY>"#, true, [0, 1, 0, 0]),
            (r#" <GA corr="">that</GA>"#, true, [0, 0, 1, 0]),
            (r#" it <FS corr="">liek</FS>"#, true, [0, 0, 1, 0]),
            (r#" <GA corr="th"#, false, [0, 0, 0, 1]),
        ] {
            let answer = format!(r#"I <FS corr="like">liek</FS>{rest}"#);
            let (tagged, faults) = read("I liek it", &answer, is_finished);
            assert_eq!((faults, tagged.tags().len()), (expected, 1), "{rest}");
        }
        let (moved, _) =
            read("I liek it", r#"Sure! I <FS corr="">liek</FS><GA corr="">\0</GA> it"#, true);
        assert_eq!(Vec::from_iter(moved.tags().iter().map(|tag| tag.span.clone())), [2..6, 6..6]);
    }
}
