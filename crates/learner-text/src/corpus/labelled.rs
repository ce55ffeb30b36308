use std::collections::BTreeSet;

use m2_labels::{Annotator, Labels};

use super::{Annotation, Corpus, CorpusError, CorpusFormat, Entry};

/// The sentences that one annotator judged, with their labels.
#[derive(Clone, Debug)]
pub struct Labelled<'a> {
    /// The sentences, in the corpus's order.
    pub entries: Vec<&'a Entry>,
    /// Their labels, in the same order.
    pub gold: Gold,
    /// The sentences left out because only other annotators marked them. Tell the user.
    pub skipped: Vec<&'a Entry>,
}

/// The labels of each sentence of a corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gold {
    /// Words and gaps apart, as edits give them.
    WordsAndGaps(Vec<Labels>),
    /// [Folded](Labels::folded) labels, one a word. Token TSV has no gap labels.
    Folded(Vec<Vec<bool>>),
}

impl Gold {
    /// The [folded](Labels::folded) view, which every format has.
    pub fn folded(&self) -> Vec<Vec<bool>> {
        match self {
            Self::WordsAndGaps(all) => all.iter().map(|labels| labels.folded().collect()).collect(),
            Self::Folded(all) => all.clone(),
        }
    }
}

impl Corpus {
    /// One annotator's labels. Token TSV has a single annotator, number 0.
    ///
    /// A block without `A` lines has no edit. A sentence that only others marked may never have
    /// been read by this annotator, so it is [skipped](Labelled::skipped). It is an error when a
    /// file has other annotators and not this one, or when no file has any.
    pub fn labelled(&self, annotator: Annotator) -> Result<Labelled<'_>, CorpusError> {
        self.check_has(annotator)?;
        let (entries, skipped): (Vec<_>, _) = self.entries.iter().partition(|entry| {
            entry.sentence().is_none_or(|sentence| sentence.has_labels_by(annotator))
        });
        let (mut apart, mut folded) = (Vec::new(), Vec::new());
        for entry in &entries {
            match &entry.annotation {
                Annotation::Edits(sentence) => apart.push(sentence.labels(annotator)),
                Annotation::Folded(sentence) => folded.push(sentence.labels().to_vec()),
            }
        }
        let gold = match self.format {
            CorpusFormat::M2 | CorpusFormat::BeaJson | CorpusFormat::Uclee => {
                Gold::WordsAndGaps(apart)
            }
            CorpusFormat::Tsv => Gold::Folded(folded),
        };
        Ok(Labelled { entries, gold, skipped })
    }

    /// Everyone who annotated the files that the sentences came from.
    pub fn annotators(&self) -> BTreeSet<Annotator> {
        self.files.values().flatten().copied().collect()
    }

    fn check_has(&self, annotator: Annotator) -> Result<(), CorpusError> {
        let nobody = self.annotators().is_empty();
        let lacks =
            |found: &BTreeSet<_>| nobody || !found.is_empty() && !found.contains(&annotator);
        match self.files.iter().find(|(_, found)| lacks(found)) {
            Some((name, found)) => Err(CorpusError::UnknownAnnotator {
                name: name.clone(),
                expected: annotator,
                found: found.iter().copied().collect(),
            }),
            None => Ok(()),
        }
    }
}
