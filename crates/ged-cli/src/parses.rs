//! Where a command's lemmas, tags and trees come from.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Context;
use learner_text::{Corpus, Cut, Entry};
use ud_syntax::{Parser, StoredParses};

use crate::english;

/// A parser, or the trees that one wrote.
#[derive(clap::Args)]
pub struct ParseArgs {
    /// A parser's model folder [default: the built-in English parser]
    #[arg(long, value_name = "DIR")]
    #[cfg_attr(not(feature = "models"), arg(hide = true))]
    pub parser: Option<PathBuf>,
    /// A CoNLL-U file with the sentences' trees, in place of a parser; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "parser")]
    pub parses: Vec<PathBuf>,
}

/// The choice of a command that can also do without trees.
#[derive(clap::Args)]
#[group(id = "parsing")]
#[command(next_help_heading = "Parses")]
pub struct Args {
    #[command(flatten)]
    trees: ParseArgs,
    /// Use only the words as written, which is far quicker and suits any language
    #[arg(long, conflicts_with_all = ["parser", "parses"])]
    no_parse: bool,
    /// The text is Japanese: take its words and tags from the MeCab dictionary in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["parser", "parses", "no_parse"])]
    #[cfg_attr(not(feature = "japanese"), arg(hide = true))]
    japanese: Option<PathBuf>,
    /// A folder that holds the parser's encoder, in place of the hub
    #[cfg(feature = "models")]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["parses", "no_parse", "japanese"])]
    encoder: Option<PathBuf>,
    #[cfg(feature = "models")]
    #[command(flatten)]
    runtime: crate::runtime::Args,
}

/// What [`Args`] chose, loaded.
pub struct Parses {
    parser: Option<Rc<dyn Parser>>,
    tokenizer: Option<Box<Tokenizer>>,
}

type Tokenizer = dyn Fn(&str) -> Vec<String>;

impl Parses {
    /// None with `--no-parse`, and by default in a build without libtorch.
    pub fn parser(&self) -> Option<&dyn Parser> {
        self.parser.as_deref()
    }

    /// SErCl cannot do without one.
    pub fn parser_for_sercl(&self) -> anyhow::Result<&dyn Parser> {
        self.parser().context("SErCl needs parses: give a parser, or --parses FILE")
    }

    pub fn is_japanese(&self) -> bool {
        self.tokenizer.is_some()
    }

    /// How raw text is cut into the words that the parser expects.
    pub fn raw_cut(&self) -> Cut<'_> {
        self.tokenizer.as_deref().map_or(Cut::Raw, |tokenize| Cut::With(tokenize))
    }
}

impl Args {
    /// Loads what is to parse `corpus`, and warns if that is for another language.
    pub fn load_for(&self, corpus: &Corpus) -> anyhow::Result<Parses> {
        self.note_foreign(corpus.entries().iter().map(Entry::tokens));
        self.load()
    }

    /// Warns if the built-in parser is chosen for text that is not English.
    pub fn note_foreign<'a>(&self, sentences: impl IntoIterator<Item = &'a [String]>) {
        let has_trees = self.trees.parser.is_some() || !self.trees.parses.is_empty();
        if cfg!(feature = "models") && !has_trees && !self.no_parse && self.japanese.is_none() {
            let advice =
                "the built-in parser is for English; see --parser, --parses and --no-parse";
            english::note_foreign(sentences, advice);
        }
    }

    pub fn load(&self) -> anyhow::Result<Parses> {
        if let Some(dictionary) = &self.japanese {
            return japanese(dictionary);
        }
        let parser: Option<Rc<dyn Parser>> = match &self.trees.parses[..] {
            [] if self.no_parse => None,
            [] => self.model()?,
            files => Some(Rc::new(StoredParses::from_paths(files)?)),
        };
        Ok(Parses { parser, tokenizer: None })
    }

    #[cfg(feature = "models")]
    fn model(&self) -> anyhow::Result<Option<Rc<dyn Parser>>> {
        let folder = self.trees.parser.as_deref();
        let parser = crate::parser::load(folder, self.encoder.as_deref(), &self.runtime)?;
        Ok(Some(Rc::new(learner_text::Normalizing(parser))))
    }

    #[cfg(not(feature = "models"))]
    fn model(&self) -> anyhow::Result<Option<Rc<dyn Parser>>> {
        anyhow::ensure!(
            self.trees.parser.is_none(),
            "this build of ged cannot run a parser; give its output with --parses, or use --no-parse"
        );
        Ok(None)
    }
}

#[cfg(feature = "japanese")]
fn japanese(dictionary: &Path) -> anyhow::Result<Parses> {
    use japanese_text::Analyzer;

    let analyzer = Rc::new(match dirs::cache_dir() {
        Some(cache) => Analyzer::cached(dictionary, cache.join("ged/dictionaries"))?,
        None => Analyzer::build(dictionary)?,
    });
    let parser: Rc<dyn Parser> = analyzer.clone();
    Ok(Parses { parser: Some(parser), tokenizer: Some(Box::new(move |text| analyzer.words(text))) })
}

#[cfg(not(feature = "japanese"))]
fn japanese(_: &Path) -> anyhow::Result<Parses> {
    anyhow::bail!("this build of ged has no Japanese; build it with `--features japanese`")
}
