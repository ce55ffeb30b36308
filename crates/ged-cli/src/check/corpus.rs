//! Checked sentences in the formats of corpora.

use ged_detector::{Annotator, CheckedSentence, FlagKind};
use m2_labels::{Edit, M2Writer, Sentence, TsvWriter};

use super::{Out, Renderer, Written, for_stdout};
use crate::input::Origin;

pub struct Tsv;
pub struct M2;

impl Renderer for Tsv {
    fn sentence(&mut self, out: Out<'_>, origin: &Origin, sentence: CheckedSentence) -> Written {
        let folded = words(&sentence).zip(sentence.labels().folded()).collect();
        match comment(origin) {
            Some(id) => Ok(TsvWriter::new(out).write_commented(&folded, &id)?),
            None => Ok(TsvWriter::new(out).write(&folded)?),
        }
    }
}

impl Renderer for M2 {
    fn sentence(&mut self, out: Out<'_>, origin: &Origin, sentence: CheckedSentence) -> Written {
        let (mut block, annotator) = (Sentence::new(words(&sentence)), Annotator::default());
        let named = |edit: Edit| match comment(origin) {
            Some(id) => edit.with_comment(&id),
            None => edit,
        };
        for flag in sentence.flags() {
            let span = flag.index()..flag.index() + usize::from(flag.kind() == FlagKind::Word);
            // ERRANT's convention: an error that is found but not corrected repeats its words.
            let unchanged = block.tokens()[span.clone()].join(" ");
            block.push(named(Edit::new(span, "UNK", unchanged, annotator)))?;
        }
        if sentence.flags().is_empty() {
            block.push(named(Edit::noop(annotator)))?;
        }
        Ok(M2Writer::new(out).write(&block)?)
    }
}

/// Markdown's code may hold a line break, which neither format can.
fn words(sentence: &CheckedSentence) -> impl Iterator<Item = String> {
    let text = sentence.text();
    let typed = text.tokens().iter().map(|token| text.typed_token(token));
    typed.map(|word| for_stdout(&word.replace(['\t', '\r', '\n'], " ")).into_owned())
}

/// A record's id or, failing that, its file and line.
fn comment(origin: &Origin) -> Option<String> {
    origin.record.as_ref()?;
    let id = origin.id().map_or_else(|| origin.name(), ToString::to_string);
    Some(for_stdout(&id).into_owned())
}
