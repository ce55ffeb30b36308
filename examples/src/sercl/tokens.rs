//! Changes of tag counted by token, as in the matrices that the paper's authors published
//! (borgr/GEC_UD_divergences), whose sums are its counts for UEDIN-MS.

use error_types::{Analysis, AnalyzedEdit, EditInContext, Representatives, Sercl, Side};
use m2_labels::Sentence;
use ud_syntax::Parser;

/// The source tokens whose counterpart has another tag, whether or not an edit touches them.
/// The sentences have one annotator, whose edits are in order.
pub fn retagged(sentences: &[Sentence], parser: &dyn Parser) -> anyhow::Result<usize> {
    let analysis = Analysis::new(sentences, Some(parser))?;
    let mut count = 0;
    for edits in Vec::from_iter(analysis.edits()).chunk_by(|a, b| a.sentence == b.sentence) {
        let EditInContext { source, corrected } = edits[0].context;
        let (source, corrected) = (source.sentence(), corrected.sentence());
        let mut start = 0;
        for (index, end) in ends(edits, source.len()).into_iter().enumerate() {
            // An added word goes with the next token, and a removed one with the token before.
            let end = if index + 1 == source.len() { usize::MAX } else { end.max(1) };
            let end = end.min(corrected.len());
            let token = EditInContext {
                source: Side::new(source, index..index + 1)?,
                corrected: Side::new(corrected, start.min(end.saturating_sub(1))..end)?,
            };
            start = end;
            count += usize::from(Representatives::of(&token).is_some_and(|words| {
                Sercl::Pos.is_syntactic(&words) && !matches!(words.pos().0, "INTJ" | "SYM" | "X")
            }));
        }
    }
    Ok(count)
}

/// Where each source token's counterpart ends in the corrected sentence.
fn ends(edits: &[AnalyzedEdit<'_>], tokens: usize) -> Vec<usize> {
    let (mut ends, mut done) = (Vec::new(), 0);
    for edit in edits {
        let (source, corrected) = (edit.context.source.range(), edit.context.corrected.range());
        ends.extend((done + 1..).take(source.start.saturating_sub(ends.len())));
        // A replacement goes word for word, and its last token takes the rest.
        ends.extend((1..=source.len()).map(|words| match words == source.len() {
            true => corrected.end,
            false => corrected.end.min(corrected.start + words),
        }));
        done = corrected.end;
    }
    ends.extend((done + 1..).take(tokens.saturating_sub(ends.len())));
    ends.truncate(tokens);
    ends
}
