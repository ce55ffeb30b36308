//! The examiners' edits in TLE's `error_annotation` comments.
//!
//! `<ns type="TV"><i>go</i><c>went</c></ns>` marks the incorrect text and its correction. Edits
//! nest, and the outermost counts. It is not XML: some attributes have no quotes.

use std::ops::Range;

use ud_syntax::Word;

/// An edit's Cambridge code, and its words in the learner's sentence and in the corrected one.
#[derive(Debug, PartialEq)]
pub struct MarkedEdit {
    pub code: String,
    pub spans: [Range<usize>; 2],
}

/// Why a sentence's markup is of no use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damage {
    /// A tag has no partner, mostly because the edit crosses a sentence break.
    Unbalanced,
    /// It does not spell the words of the trees.
    OtherWords,
}

/// The edits between the learner's words and the corrected ones.
pub fn edits(markup: &str, sides: [&[Word]; 2]) -> Result<Vec<MarkedEdit>, Damage> {
    // Each side's text so far, and the edits as ranges of its bytes.
    let (mut texts, mut edits) = ([String::new(), String::new()], Vec::new());
    let mut open = Vec::new();
    for piece in markup.split_inclusive('>') {
        let (text, tag) = piece.split_once('<').unwrap_or((piece, ""));
        for (side, other_sides_tag) in texts.iter_mut().zip(['c', 'i']) {
            if !open.contains(&other_sides_tag) {
                *side += &squeezed(&text.replace("&amp;", "&"));
            }
        }
        let lengths = texts.each_ref().map(String::len);
        match tag.chars().next() {
            None => {}
            Some('/') => {
                let edit = open.pop().and(edits.last_mut()).ok_or(Damage::Unbalanced)?;
                let MarkedEdit { spans: [source, corrected], .. } = edit;
                [source.end, corrected.end] = lengths;
            }
            Some(name) => {
                if open.is_empty() {
                    let code = tag.split(['"', ' ']).nth(2).unwrap_or_default().to_owned();
                    edits.push(MarkedEdit { code, spans: lengths.map(|at| at..at) });
                }
                open.push(name);
            }
        }
    }
    if !open.is_empty() {
        return Err(Damage::Unbalanced);
    }
    for (side, (words, text)) in sides.into_iter().zip(texts).enumerate() {
        let forms = Vec::from_iter(words.iter().map(|word| squeezed(&word.form)));
        if forms.concat() != text {
            return Err(Damage::OtherWords);
        }
        edits.iter_mut().for_each(|edit| edit.spans[side] = touched(&forms, &edit.spans[side]));
    }
    Ok(edits)
}

/// The trees' words are tokenised, and those typed in capitals were recased.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

/// The words that a range of their joined bytes covers or cuts.
fn touched(forms: &[String], bytes: &Range<usize>) -> Range<usize> {
    let (mut words, mut at) = (0..0, 0);
    for form in forms {
        words.end += usize::from(at < bytes.end);
        at += form.len();
        words.start += usize::from(at <= bytes.start);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(markup: &str, source: &str, corrected: &str) -> Result<Vec<MarkedEdit>, Damage> {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(Word::new));
        edits(markup, [&words(source), &words(corrected)])
    }

    #[test]
    fn the_outermost_edits_are_placed_on_both_sides() {
        let markup = r#"OWLS <ns type="TV" new=true><i> <ns type="S"><i>dont</i><c>don't</c></ns></i><c>didn't</c></ns> see <ns type="MD"><c>the</c></ns> moon."#;
        let edits = read(markup, "Owls dont see moon .", "Owls did n't see the moon .").unwrap();
        let edit = |code: &str, spans| MarkedEdit { code: code.into(), spans };
        assert_eq!(edits, [edit("TV", [1..2, 1..3]), edit("MD", [3..3, 4..5])]);
    }

    #[test]
    fn damage_is_named() {
        assert_eq!(read(r#"Go <ns type="RP"><i>."#, "Go .", "Go ,"), Err(Damage::Unbalanced));
        assert_eq!(read("So</i><c>so</c></ns>", "So", "so"), Err(Damage::Unbalanced));
        assert_eq!(read("Go.", "Go .", "Run ."), Err(Damage::OtherWords));
    }
}
