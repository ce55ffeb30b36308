//! The training or the development sentences, as heads learn from them.

use std::collections::BTreeSet;

use bart_features::{Encoder, Pieces, StateWriter, chunks};
use ged_heads::{Examples, Features, Target, Task};
use learner_text::{Entry, Gold, Labelled};
use m2_labels::{Edit, Position, Positions, Scores};
use ud_syntax::Coverage;

use super::teacher::TEACHER_SHARE;
use crate::manifest::Types;
use crate::syntax::{self, Columns, Syntax};
use crate::{Annotator, Error, ErrorType, Labels, Operation, Progress, TokenizedSentence};

pub struct Part<'a> {
    pub name: &'static str,
    pub entries: Vec<&'a Entry>,
    pub texts: Vec<TokenizedSentence>,
    /// Folded labels are word labels, with no gap marked.
    labels: Vec<Labels>,
    annotator: Annotator,
}

impl<'a> Part<'a> {
    pub fn new(name: &'static str, labelled: Labelled<'a>, annotator: Annotator) -> Self {
        let labels = match labelled.gold {
            Gold::WordsAndGaps(labels) => labels,
            Gold::Folded(labels) => labels.iter().map(|words| on_words(words)).collect(),
        };
        let texts = labelled
            .entries
            .iter()
            .map(|entry| TokenizedSentence::from_tokens(entry.tokens()))
            .collect();
        Self { name, entries: labelled.entries, texts, labels, annotator }
    }

    pub fn marks(&self, task: Task) -> bool {
        self.labels.iter().any(|labels| task.of(labels).contains(&true))
    }

    /// Moves each gap's label to the word after it.
    pub fn fold(&mut self) {
        for labels in &mut self.labels {
            *labels = on_words(&labels.folded().collect::<Vec<_>>());
        }
    }

    pub fn pieces(&self, encoder: &Encoder) -> Result<Vec<Pieces>, Error> {
        let cut = |(text, entry): (&TokenizedSentence, &&Entry)| {
            encoder
                .tokenizer()
                .pieces(text.tokens())
                .map_err(|error| Error::from(error).at(entry.location()))
        };
        self.texts.iter().zip(&self.entries).map(cut).collect()
    }

    pub fn examples<'f>(&self, features: &'f Features, task: Task) -> Result<Examples<'f>, Error> {
        Ok(Examples::new(features, task, self.labels.iter().map(|labels| task.of(labels)))?)
    }

    pub fn labels(&self, task: Task) -> Vec<bool> {
        self.labels.iter().flat_map(|labels| task.of(labels)).copied().collect()
    }

    /// Encodes every sentence into a temporary file. Heads have `width` syntax columns.
    pub fn encode(
        &self,
        encoder: &Encoder,
        syntax: Option<&Syntax>,
        width: usize,
        coverage: &mut Coverage,
        progress: &Progress,
    ) -> Result<Features, Error> {
        let pieces = self.pieces(encoder)?;
        let mut states = StateWriter::temporary(encoder.width(), encoder.runtime())?;
        let mut columns: Vec<Columns> = Vec::new();
        for chunk in chunks(&pieces) {
            let (vectors, more) = syntax::encode(
                encoder,
                syntax,
                &self.texts[columns.len()..][..chunk.len()],
                chunk,
                coverage,
            )?;
            states.append(&vectors)?;
            columns.extend(more);
            progress.report(
                &format!("encoding the {} sentences", self.name),
                columns.len(),
                pieces.len(),
            );
        }
        syntax::features(states.finish()?, &columns, width)
    }

    /// The types of the edits, and those of a starting model with the same scheme.
    /// Beside ERRANT's, the types of other schemes would only confuse.
    pub fn types(&self, inherited: Option<&Types>) -> Types {
        let edits = (0..self.entries.len()).flat_map(|index| self.typed_edits(index));
        let mut types: BTreeSet<_> = edits.map(|(found, _)| found).collect();
        let has_errants = types.iter().any(ErrorType::is_errants);
        if let Some(inherited) = inherited
            && !types.is_empty()
            && inherited.all().any(ErrorType::is_errants) == has_errants
        {
            types.extend(inherited.all().cloned());
        }
        types.retain(|found| found.is_errants() == has_errants);
        let (gap, word) =
            types.into_iter().partition(|found| found.operation() == Operation::Missing);
        Types { word, gap }
    }

    /// Each sentence's labels, drawn towards any teacher's scores, with the types of those that
    /// are among `types`.
    pub fn targets(&self, types: &Types, taught: Option<&[Scores]>) -> Vec<Positions<Target>> {
        let sentence = |(index, labels): (usize, &Labels)| {
            let mut targets = labels.map(|position, &label| {
                let label = f32::from(label);
                let score = taught.map_or(label, |scores| scores[index][position]);
                Target { wrong: label + TEACHER_SHARE * (score - label), error_type: None }
            });
            for (found, edit) in self.typed_edits(index) {
                let known = [&types.word, &types.gap]
                    .into_iter()
                    .find_map(|types| types.binary_search(&found).ok());
                edit.positions().for_each(|position| {
                    targets[position].error_type = known.map(|index| index as u16)
                });
            }
            targets
        };
        self.labels.iter().enumerate().map(sentence).collect()
    }

    fn typed_edits(&self, index: usize) -> impl Iterator<Item = (ErrorType, &Edit)> {
        let edits = self.entries[index]
            .sentence()
            .into_iter()
            .flat_map(|sentence| sentence.edits_by(self.annotator));
        edits.filter_map(|edit| Some((ErrorType::of(edit)?, edit)))
    }
}

fn on_words(words: &[bool]) -> Labels {
    Labels::from_fn(
        words.len(),
        |position| matches!(position, Position::Word(index) if words[index]),
    )
}
