//! The Treebank of Learner English: gold trees of learners' sentences and of their corrections.

use std::path::Path;

use anyhow::{Context, ensure};
use error_types::{EditInContext, Profile, Side, Survey};
use ud_syntax::{Parser, Reader, Sentence, Tree};

use super::markup::{self, Damage, MarkedEdit};

/// One or more of TLE's parts, less the damaged entries.
#[derive(Default)]
pub struct Tle {
    /// The learner's tree, and the corrected one.
    trees: Vec<[Tree; 2]>,
    edits: Vec<Vec<MarkedEdit>>,
    pub skipped: Skipped,
}

/// How many entries are damaged, and how.
#[derive(Default)]
pub struct Skipped {
    pub not_a_tree: usize,
    pub unbalanced: usize,
    pub other_words: usize,
}

impl Tle {
    pub fn read(data: &Path, parts: &[&str]) -> anyhow::Result<Self> {
        let mut tle = Self::default();
        for part in parts {
            for [source, corrected] in pairs(data, part)? {
                let (Ok(source), Ok(corrected)) =
                    (Tree::try_from(source), Tree::try_from(corrected))
                else {
                    tle.skipped.not_a_tree += 1;
                    continue;
                };
                let markup = source.sentence().comment("error_annotation").unwrap_or_default();
                match markup::edits(markup, [source.words(), corrected.words()]) {
                    Ok(edits) => {
                        tle.trees.push([source, corrected]);
                        tle.edits.push(edits);
                    }
                    Err(Damage::Unbalanced) => tle.skipped.unbalanced += 1,
                    Err(Damage::OtherWords) => tle.skipped.other_words += 1,
                }
            }
        }
        Ok(tle)
    }

    pub fn sentence_count(&self) -> usize {
        self.trees.len()
    }

    /// The edits, typed from the gold trees.
    pub fn gold(&self) -> anyhow::Result<Profile> {
        self.profile(&self.trees)
    }

    /// The same edits, typed from a parser's trees.
    pub fn parsed(&self, parser: &dyn Parser) -> anyhow::Result<Profile> {
        let words = self.trees.as_flattened().iter().map(|tree| tree.sentence().forms());
        let trees: Result<Vec<_>, _> = parser.parse(&Vec::from_iter(words))?.into_iter().collect();
        self.profile(trees.context("a sentence of TLE got no tree")?.as_chunks().0)
    }

    fn profile(&self, trees: &[[Tree; 2]]) -> anyhow::Result<Profile> {
        let mut survey = Survey::default();
        for ([source, corrected], edits) in trees.iter().zip(&self.edits) {
            for MarkedEdit { code, spans: [before, after] } in edits {
                let source = Side::new(source.words(), before.clone())?;
                let corrected = Side::new(corrected.words(), after.clone())?;
                survey.add(&EditInContext { source, corrected }, code);
            }
        }
        Ok(Profile::from_survey(survey, trees.iter().flat_map(|[source, _]| source.words())))
    }
}

/// Each learner's sentence in `train`, `dev` or `test`, with its correction.
pub fn pairs(data: &Path, part: &str) -> anyhow::Result<Vec<[Sentence; 2]>> {
    let read = |side: &str| -> Result<Vec<_>, _> {
        Reader::from_path(data.join(format!("tle/en_{side}-ud-{part}.conllu")))?.collect()
    };
    let (sources, corrections) = (read("esl")?, read("cesl")?);
    let (written, corrected) = (sources.len(), corrections.len());
    ensure!(written == corrected, "TLE {part} has {written} sentences and {corrected} corrections");
    Ok(sources.into_iter().zip(corrections).map(Into::into).collect())
}
