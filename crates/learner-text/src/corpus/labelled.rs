use std::collections::{BTreeMap, BTreeSet};

use m2_labels::{Annotator, Edit, Labels};

use super::{Annotation, Corpus, CorpusError, CorpusFormat, Entry, UNNAMED};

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
            annotators(entry).next().is_none() || annotators(entry).any(|one| one == annotator)
        });
        let (mut apart, mut folded) = (Vec::new(), Vec::new());
        for entry in &entries {
            match &entry.annotation {
                Annotation::Edits(sentence) => apart.push(sentence.labels(annotator)),
                Annotation::Folded(sentence) => folded.push(sentence.labels().to_vec()),
            }
        }
        let gold = match self.format {
            CorpusFormat::M2 => Gold::WordsAndGaps(apart),
            CorpusFormat::Tsv => Gold::Folded(folded),
        };
        Ok(Labelled { entries, gold, skipped })
    }

    /// Everyone who annotated a sentence, in ascending order.
    pub fn annotators(&self) -> BTreeSet<Annotator> {
        self.entries.iter().flat_map(annotators).collect()
    }

    fn check_has(&self, annotator: Annotator) -> Result<(), CorpusError> {
        let mut files = BTreeMap::<_, BTreeSet<_>>::new();
        for entry in &self.entries {
            files.entry(entry.file().unwrap_or(UNNAMED)).or_default().extend(annotators(entry));
        }
        if files.values().any(|found| !found.is_empty()) {
            files.retain(|_, found| !found.is_empty());
        }
        match files.into_iter().find(|(_, found)| !found.contains(&annotator)) {
            Some((name, found)) => Err(CorpusError::UnknownAnnotator {
                name: name.to_owned(),
                expected: annotator,
                found: found.into_iter().collect(),
            }),
            None => Ok(()),
        }
    }
}

fn annotators(entry: &Entry) -> impl Iterator<Item = Annotator> {
    let (edits, only) = match &entry.annotation {
        Annotation::Edits(sentence) => (sentence.edits(), None),
        Annotation::Folded(_) => (&[][..], Some(Annotator(0))),
    };
    edits.iter().map(Edit::annotator).chain(only)
}
