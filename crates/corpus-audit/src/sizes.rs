use std::collections::HashSet;

use learner_text::{Corpus, CorpusFormat, Entry, Gold};
use m2_labels::Annotator;
use serde::Serialize;

use crate::Error;

/// What a corpus holds. A count that its files cannot give is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Sizes {
    /// Sentences.
    pub sentences: usize,
    /// Groups, where every sentence has one.
    pub groups: Option<usize>,
    /// Documents, where every sentence has one.
    pub documents: Option<usize>,
    /// Words, punctuation included.
    pub words: usize,
    /// Words marked wrong, if there is any annotation. Token TSV also marks the word after a gap.
    pub positive_words: Option<usize>,
    /// Gaps, one more than a sentence has words. Token TSV has none.
    pub gaps: Option<usize>,
    /// Gaps that lack a word.
    pub positive_gaps: Option<usize>,
    /// Sentences that the annotator left with no positive word or gap.
    pub clean_sentences: Option<usize>,
    /// Sentences that only other annotators marked. They are neither positive nor clean.
    pub unlabelled_sentences: usize,
}

impl Sizes {
    /// Counts a corpus, by one annotator's labels. A corpus that nobody annotated has no labels.
    pub fn of(corpus: &Corpus, annotator: Annotator) -> Result<Self, Error> {
        let entries = corpus.entries();
        let words = entries.iter().map(|entry| entry.tokens().len()).sum();
        let groups: Option<HashSet<_>> = entries.iter().map(Entry::group).collect();
        let documents: Option<HashSet<_>> = entries
            .iter()
            .map(|entry| entry.origin().filter(|one| one.document.is_some()))
            .collect();
        let mut sizes = Self {
            sentences: entries.len(),
            groups: groups.map(|groups| groups.len()),
            documents: documents.map(|documents| documents.len()),
            words,
            gaps: (corpus.format() == CorpusFormat::M2).then_some(words + entries.len()),
            ..Self::default()
        };
        if corpus.annotators().is_empty() {
            return Ok(sizes);
        }
        let labelled = corpus.labelled(annotator)?;
        sizes.unlabelled_sentences = labelled.skipped.len();
        let positives = |labels: &[bool]| labels.iter().filter(|&&label| label).count();
        match labelled.gold {
            Gold::WordsAndGaps(all) => {
                sizes.positive_words = Some(all.iter().map(|one| positives(one.words())).sum());
                sizes.positive_gaps = Some(all.iter().map(|one| positives(one.gaps())).sum());
                sizes.clean_sentences = Some(all.iter().filter(|one| one.is_clean()).count());
            }
            Gold::Folded(all) => {
                sizes.positive_words = Some(all.iter().map(|one| positives(one)).sum());
                sizes.clean_sentences = Some(all.iter().filter(|one| !one.contains(&true)).count());
            }
        }
        Ok(sizes)
    }

    /// The names of [`Sizes::columns`].
    pub const COLUMNS: [&str; 7] =
        ["sentences", "groups", "documents", "words", "positive_words", "gaps", "positive_gaps"];

    /// The counts that a table of partitions shows.
    pub fn columns(&self) -> [Option<usize>; 7] {
        let Self {
            sentences, groups, documents, words, positive_words, gaps, positive_gaps, ..
        } = *self;
        [Some(sentences), groups, documents, Some(words), positive_words, gaps, positive_gaps]
    }
}
