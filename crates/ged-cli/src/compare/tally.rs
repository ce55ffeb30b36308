//! Hands one system's sentences to the scorer that the mode names, and keeps the results.

use std::io::Write;

use anyhow::ensure;
use ged_metrics::{Breakdown, Counts, Decisions, DetectionCounts, EditScorer, View};
use m2_labels::{Annotator, Edit, Sentence};

use super::args::{Args, Mode, Scoring};
use super::input::{Kind, Sentences};
use super::trace;
use crate::io;

pub struct Tally<'a> {
    args: &'a Args,
    pub name: String,
    pub sentences: Vec<Counts>,
    scorer: Scorer,
    /// The types of `--filt` that no edit has had so far.
    unmet_types: Vec<&'a str>,
}

enum Scorer {
    Edits(EditScorer, Option<Spellings>),
    Labels(LabelScorer),
}

struct LabelScorer {
    view: View,
    annotator: Annotator,
    /// Token TSV cannot tell words from gaps.
    knows_gaps: bool,
    total: DetectionCounts,
    by_type: Breakdown<String>,
    /// Sentences that only other annotators have read.
    passed_over: usize,
    met_annotator: bool,
}

/// How the two sides write corrections, where that would lower a score in silence.
#[derive(Default)]
struct Spellings {
    hypothesis: Spelling,
    reference: Spelling,
}

#[derive(Default)]
struct Spelling {
    unknown: bool,
    known: bool,
    empty: bool,
    none: bool,
    alternatives: bool,
}

impl<'a> Tally<'a> {
    pub fn new(args: &'a Args, mode: Mode, system: &Sentences, reference: &Sentences) -> Self {
        let scorer = match mode.scoring() {
            Scoring::Edits(mode) => Scorer::Edits(
                match args.tier() {
                    Some(_) => EditScorer::new(args.edit_options(mode)),
                    None => EditScorer::totals_only(args.edit_options(mode)),
                },
                mode.is_correction().then(Spellings::default),
            ),
            Scoring::Labels(view) => Scorer::Labels(LabelScorer {
                view,
                annotator: Annotator(args.annotator.unwrap_or(0)),
                knows_gaps: system.kind != Kind::Tsv && reference.kind != Kind::Tsv,
                total: DetectionCounts::default(),
                by_type: Breakdown::new(),
                passed_over: 0,
                met_annotator: false,
            }),
        };
        let unmet_types = args.filt.iter().map(String::as_str).collect();
        Self { args, name: system.name.clone(), sentences: Vec::new(), scorer, unmet_types }
    }

    /// Scores the next sentence, and with `--verbose` writes how.
    pub fn add(
        &mut self,
        hypothesis: &Sentence,
        gold: &Sentence,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let edits = || hypothesis.edits().iter().chain(gold.edits());
        self.unmet_types.retain(|&name| edits().all(|edit| edit.error_type() != name));
        let counts = match &mut self.scorer {
            Scorer::Labels(scorer) => scorer.add(hypothesis, gold)?,
            Scorer::Edits(scorer, spellings) => {
                if let Some(spellings) = spellings {
                    spellings.hypothesis.observe(hypothesis);
                    spellings.reference.observe(gold);
                }
                let (proposed, wanted) = (borrow_edits(hypothesis), borrow_edits(gold));
                let before = scorer.total();
                let chosen = scorer.add(&proposed, &wanted)?;
                if self.args.verbose {
                    let step = trace::Step {
                        index: self.sentences.len(),
                        tokens: hypothesis.tokens(),
                        candidates: scorer.explain(&proposed, &wanted)?,
                        chosen,
                        before,
                    };
                    trace::write(out, &step, scorer.options().mode, self.args.beta)?;
                }
                chosen.counts
            }
        };
        self.sentences.push(counts);
        Ok(())
    }

    /// Says what the figures alone would hide.
    pub fn finish(&self) -> anyhow::Result<()> {
        let warn = |warning: &str| io::note(format_args!("warning: {}: {warning}", self.name));
        for name in &self.unmet_types {
            warn(&format!(
                "no edit has the type {name}; --filt takes whole types, as --cat 3 shows"
            ));
        }
        match &self.scorer {
            Scorer::Labels(LabelScorer {
                annotator,
                passed_over: count @ 1..,
                met_annotator,
                ..
            }) => {
                ensure!(*met_annotator, "the reference has no annotator {annotator}");
                warn(&format!("left out the sentences that annotator {annotator} lacks: {count}"));
            }
            Scorer::Edits(_, Some(Spellings { hypothesis, reference })) => {
                if hypothesis.unknown && !hypothesis.known {
                    warn("it has only UNK edits, which correct nothing; try --mode folded");
                } else if hypothesis.may_miss(reference) && !self.args.equivalent_corrections {
                    warn(
                        "`-NONE-` and `a||b` are compared letter by letter, as ERRANT does; \
                         --equivalent-corrections reads them as meant",
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn by_type(&self) -> &Breakdown<String> {
        match &self.scorer {
            Scorer::Edits(scorer, _) => scorer.by_type(),
            Scorer::Labels(scorer) => &scorer.by_type,
        }
    }

    /// Every view at once, where the mode and the files give them.
    pub fn detection(&self) -> Option<DetectionCounts> {
        match &self.scorer {
            Scorer::Labels(scorer) if scorer.knows_gaps => Some(scorer.total),
            _ => None,
        }
    }
}

impl LabelScorer {
    fn add(&mut self, hypothesis: &Sentence, gold: &Sentence) -> anyhow::Result<Counts> {
        if !gold.has_labels_by(self.annotator) {
            self.passed_over += 1;
            return Ok(Counts::default());
        }
        self.met_annotator |= !gold.edits().is_empty();
        let lowest = hypothesis.edits().iter().map(Edit::annotator).min();
        let flags = hypothesis.labels(lowest.unwrap_or_default());
        let flags = Decisions::new(flags.words(), flags.gaps())?;
        let labels = gold.labels(self.annotator);
        let counts =
            DetectionCounts::of_sentence(Decisions::new(labels.words(), labels.gaps())?, flags)?;
        self.total += counts;

        for edit in gold.edits_by(self.annotator) {
            let Some(span) = edit.span() else { continue };
            let found = flags.found(span, self.view)?;
            if found != Counts::default() {
                self.by_type.add_borrowed(edit.error_type(), found);
            }
        }
        Ok(counts.view(self.view))
    }
}

impl Spelling {
    fn observe(&mut self, sentence: &Sentence) {
        for edit in sentence.edits().iter().filter(|edit| edit.span().is_some()) {
            let correction = edit.correction_field();
            if edit.error_type() == "UNK" {
                self.unknown = true;
            } else {
                self.known = true;
                self.empty |= correction.is_empty();
                self.none |= correction == "-NONE-";
                self.alternatives |= correction.as_bytes().windows(2).any(|pair| pair == b"||");
            }
        }
    }

    fn may_miss(&self, other: &Self) -> bool {
        self.alternatives
            || other.alternatives
            || self.empty && other.none
            || self.none && other.empty
    }
}

fn borrow_edits(sentence: &Sentence) -> Vec<ged_metrics::Edit<'_>> {
    let edits = sentence.edits().iter().map(|edit| ged_metrics::Edit {
        span: edit.span(),
        error_type: edit.error_type(),
        correction: edit.correction_field(),
        annotator: edit.annotator().0,
    });
    edits.collect()
}
