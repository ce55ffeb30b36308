//! `--verbose`: one sentence's scoring, in the layout of `errant_compare -v`.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use ged_metrics::{Beta, Breakdown, Counts, Edit, EditMode, Explanation, Pairing, Scores};

use crate::io::printable;

const RULE: &str = "----------------------------------------";

pub struct Step<'a> {
    pub index: usize,
    pub tokens: &'a [String],
    pub candidates: Vec<Explanation<'a>>,
    pub chosen: Pairing,
    /// The total of the earlier sentences.
    pub before: Counts,
}

pub fn write(out: &mut impl Write, step: &Step<'_>, mode: EditMode, beta: Beta) -> Result<()> {
    let index = step.index;
    writeln!(out, "{RULE}\nOriginal sentence {index}: {}", printable(&step.tokens.join(" ")))?;
    for candidate in &step.candidates {
        let Pairing { hypothesis, reference, counts } = candidate.pairing;
        writeln!(out, "{RULE}\nSENTENCE {index} - HYP {hypothesis} - REF {reference}")?;
        writeln!(out, "HYPOTHESIS EDITS : [{}]", tuples(&candidate.hypothesis, mode))?;
        writeln!(out, "REFERENCE EDITS  : [{}]", tuples(&candidate.reference, mode))?;
        for (scope, counts) in [("Local", counts), ("Global", step.before + counts)] {
            let Scores { precision, recall, f } = counts.errant_scores(beta).rounded();
            let (heading, Counts { tp, fp, fn_ }) = (format!("{scope} TP/FP/FN"), counts);
            writeln!(out, "{heading:17}: {tp} {fp} {fn_}")?;
            writeln!(out, "{scope} P/R/F{:?}  : {precision:?} {recall:?} {f:?}", beta.get())?;
        }
    }
    let Pairing { hypothesis, reference, .. } = step.chosen;
    writeln!(out, "{RULE}\n^^ HYP {hypothesis}, REF {reference} chosen for sentence {index}")?;
    let mut chosen = step.candidates.iter().filter(|candidate| candidate.pairing == step.chosen);
    chosen.try_for_each(|candidate| write_types(out, &candidate.by_type))
}

fn write_types(out: &mut impl Write, by_type: &Breakdown<&str>) -> Result<()> {
    let mut rows = vec![["Category", "TP", "FP", "FN"].map(str::to_owned)];
    rows.extend(by_type.iter().map(|(name, Counts { tp, fp, fn_ })| {
        [printable(name).into_owned(), tp.to_string(), fp.to_string(), fn_.to_string()]
    }));
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| widest(column).unwrap_or(0).min(200) + 3);
    writeln!(out, "Local results:")?;
    rows.iter()
        .try_for_each(|[name, tp, fp, fn_]| writeln!(out, "{name:>a$}{tp:>b$}{fp:>c$}{fn_:>d$}"))
}

/// Python tuples: what the mode compares, then the type of the first edit that has it.
fn tuples(edits: &[Edit<'_>], mode: EditMode) -> String {
    let mut distinct = BTreeMap::new();
    for edit in edits {
        let span = edit.span.clone().unwrap_or_default();
        let error_type = (mode == EditMode::TypedCorrection).then_some(edit.error_type);
        let correction = mode.is_correction().then_some(edit.correction);
        distinct.entry((span.start, span.end, [error_type, correction])).or_insert(edit.error_type);
    }
    let tuples = distinct.into_iter().map(|((start, end, compared), error_type)| {
        let texts: Vec<_> = compared.into_iter().flatten().chain([error_type]).map(quote).collect();
        format!("({start}, {end}, {})", texts.join(", "))
    });
    tuples.collect::<Vec<_>>().join(", ")
}

fn quote(text: &str) -> String {
    let text = printable(text).replace('\\', "\\\\");
    if text.contains('\'') && !text.contains('"') {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', "\\'"))
    }
}
