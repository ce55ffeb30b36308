//! Oyama, Komachi and Matsumoto (2013): an edit's error type, from a maximum-entropy classifier
//! that sees the wrong words, the corrected ones and their context.
//!
//! The paper's Japanese corpora cannot be had, so its experiments run on English and Russian.

mod experiment;
mod tables;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use learner_text::Corpus;
use ud_syntax::Parser;

use self::experiment::{Design, Experiment};
use crate::progress::timed;
use crate::report::Report;
use crate::{files, parses, russian};

/// As in the paper.
const FOLDS: usize = 10;

/// Error types from a maximum-entropy classifier, in English and Russian
///
/// A study that was stopped resumes when it is given the same command again.
#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds `fce`, `wi+locness`, `russian-learner` and `ud-russian`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = "target/study/maxent")]
    out: PathBuf,
    /// Run only these parts
    #[arg(long, value_name = "PART,…", value_delimiter = ',')]
    only: Vec<Part>,
    /// Give the classifiers only the words as written, and run no parser
    #[arg(long)]
    no_parse: bool,
    #[command(flatten)]
    parses: parses::Args,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Cambridge's codes in FCE, in 10 folds
    Fce,
    /// GERA's tags, in 10 folds
    Gera,
    /// RLC-Test's tags, in 10 folds
    Rlc,
    /// ERRANT's types, from W&I train to FCE test
    CrossCorpus,
    /// Cambridge's codes, from FCE train to FCE test
    FceTest,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let _lock = files::lock(&args.out)?;
    let wanted = |part: &&Part| args.only.is_empty() || args.only.contains(part);
    let mut results = Vec::new();
    for &part in Part::value_variants().iter().filter(wanted) {
        // 1. From each annotated sentence come the wrong part, the corrected part and their type.
        let experiment = args.experiment(part)?;
        // 2. A parser gives both sentences their tags and base forms.
        let parser = match part {
            _ if args.no_parse => None,
            Part::Gera | Part::Rlc => Some(args.parses.russian(&args.data)?),
            _ => Some(args.parses.english()?),
        };
        // 3. A classifier is trained and scored with the baseline, each window and our own features.
        let parser = parser.as_ref().map(|parser| parser as &dyn Parser);
        let scores = timed(experiment.title, || experiment.run(parser, &args.out.join("runs")))?;
        results.push((experiment.title, experiment.name, scores));
    }
    // 4. Their accuracies and each type's F-measure stand side by side.
    let mut report = Report::new("Maximum-entropy error types", &args.out);
    tables::write(&results, &mut report)?;
    Ok(io::stdout().write_all(report.finish()?.as_bytes())?)
}

impl Args {
    fn experiment(&self, part: Part) -> anyhow::Result<Experiment> {
        let read = |names: Vec<String>| Corpus::from_paths(names.iter().map(|n| self.data.join(n)));
        let fce = |parts: &[&str]| {
            read(parts.iter().map(|part| format!("fce/json/fce.{part}.json")).collect())
        };
        let in_folds = |corpus| Design::Folds { corpus, count: FOLDS };
        let (name, title, design) = match part {
            // The paper's first experiment, within one corpus.
            Part::Fce => ("fce", "FCE, 10 folds", in_folds(fce(&["train", "dev", "test"])?)),
            Part::Gera => {
                let corpus = Corpus::from_iter(russian::gera(&self.data)?);
                ("gera", "GERA, 10 folds", in_folds(corpus))
            }
            Part::Rlc => {
                let corpus = Corpus::from_iter(russian::rlc_test(&self.data)?.sentences);
                ("rlc", "RLC-Test, 10 folds", in_folds(corpus))
            }
            // Its second, on other learners and another annotation.
            Part::CrossCorpus => {
                let level = |level| format!("wi+locness/m2/{level}.train.gold.bea19.m2");
                let train = read(["A", "B", "C"].map(level).into())?;
                let test = read(vec!["fce/m2/fce.test.gold.bea19.m2".into()])?;
                ("cross-corpus", "W&I train to FCE test", Design::transfer(train, test))
            }
            Part::FceTest => {
                let design = Design::transfer(fce(&["train"])?, fce(&["test"])?);
                ("fce-test", "FCE train to FCE test", design)
            }
        };
        Ok(Experiment { name, title, design })
    }
}
