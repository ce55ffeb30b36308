//! A model's tags as a spreadsheet, one to a row.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use ged_annotator::{Tag, TaggedDocument, TaggedText};
use safe_text::spreadsheet_cell;

pub const HEADING: &str = "file,context,tag,confidence,correction,line\n";

/// How many characters are shown on each side of a tag.
const CONTEXT: usize = 40;

/// Fails unless `path` is free or holds an earlier review. One with a column added is someone's work.
pub fn check_replaceable(path: &Path) -> anyhow::Result<()> {
    if path.is_file() {
        let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            old.is_empty() || old.starts_with(HEADING.as_bytes()),
            "{} exists and is not a review as ged writes it; delete it, or give --review another name",
            path.display()
        );
    }
    Ok(())
}

/// The rows of one annotated document, without the heading.
pub fn rows(document: &TaggedDocument) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for passage in document.learner_passages() {
        for tag in passage.tagged().tags() {
            let Some(confidence) = tag.confidence else { continue };
            let correction = tag.correction.as_deref().map_or("", or_nothing);
            let (context, confidence) =
                (context(passage.tagged(), tag), format!("{confidence:.2}"));
            let line = passage.location().line.to_string();
            let row = [document.name(), &context, &tag.name, &confidence, correction, &line];
            csv.write_record(row.map(spreadsheet_cell))?;
        }
    }
    Ok(csv.into_inner()?)
}

fn or_nothing(text: &str) -> &str {
    if text.is_empty() { r"\0" } else { text }
}

/// The tag's text in square brackets, among its neighbours.
fn context(tagged: &TaggedText, tag: &Tag) -> String {
    let (before, after) = (&tagged.text()[..tag.span.start], &tagged.text()[tag.span.end..]);
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((cut, _)) => format!("…{}", &before[cut..]),
        None => before.to_owned(),
    };
    let after = match after.char_indices().nth(CONTEXT) {
        Some((cut, _)) => format!("{}…", &after[..cut]),
        None => after.to_owned(),
    };
    format!("{before}[{}]{after}", or_nothing(tagged.covered(tag)))
}
