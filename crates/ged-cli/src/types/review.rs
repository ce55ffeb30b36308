//! An edit with its likely types, for a person or a program to review.

use std::io::Write;

use error_types::{AnalyzedEdit, Candidate, Side};
use safe_text::spreadsheet_cell;
use ud_syntax::Word;

/// How many types a row of CSV offers.
const CHOICES: usize = 3;

pub const CSV_HEADING: &str = "sentence,annotator,start,end,context,source,correction,old_type,\
    type,probability,type_2,probability_2,type_3,probability_3\n";

#[derive(serde::Serialize)]
pub struct Record<'a> {
    /// Counted from 0, as the words are.
    sentence: usize,
    annotator: u32,
    start: usize,
    end: usize,
    /// The sentence, with the edit in brackets.
    context: String,
    source: String,
    correction: String,
    old_type: &'a str,
    #[serde(flatten)]
    best: Candidate<'a>,
    candidates: &'a [Candidate<'a>],
}

impl<'a> Record<'a> {
    /// `candidates` is not empty, and starts with the likeliest.
    pub fn new(sentence: usize, edit: &AnalyzedEdit<'a>, candidates: &'a [Candidate<'a>]) -> Self {
        let (side, span) = (edit.context.source, edit.context.source.range());
        let (source, correction) = (text(side.words()), text(edit.context.corrected.words()));
        let [before, after] = around(side).map(text);
        Self {
            sentence,
            annotator: edit.edit.annotator().0,
            start: span.start,
            end: span.end,
            context: format!("{before} [{source} → {correction}] {after}").trim().to_owned(),
            source,
            correction,
            old_type: edit.edit.error_type(),
            best: candidates[0],
            candidates,
        }
    }

    pub fn write_csv(&self, out: impl Write) -> csv::Result<()> {
        let numbers = [self.sentence, self.annotator as usize, self.start, self.end];
        let mut cells = Vec::from(numbers.map(|number| number.to_string()));
        let texts = [&self.context, &self.source, &self.correction, self.old_type];
        cells.extend(texts.map(spreadsheet_cell));
        cells.extend((0..CHOICES).flat_map(|rank| match self.candidates.get(rank) {
            Some(it) => [spreadsheet_cell(it.error_type), format!("{:.3}", it.probability)],
            None => Default::default(),
        }));
        csv::Writer::from_writer(out).write_record(cells)
    }
}

/// The words on either side of the edit, as many as a reader needs.
fn around(side: Side<'_>) -> [&[Word]; 2] {
    const MOST: usize = 40;
    let (words, span) = (side.sentence(), side.range());
    let (start, end) = (span.start.saturating_sub(MOST), words.len().min(span.end + MOST));
    [&words[start..span.start], &words[span.end..end]]
}

fn text(words: &[Word]) -> String {
    Vec::from_iter(words.iter().map(|word| &*word.form)).join(" ")
}
