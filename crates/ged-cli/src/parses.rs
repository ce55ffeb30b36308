//! Where a command's lemmas, tags and trees come from.

use std::path::PathBuf;

use learner_text::Cut;
use ud_syntax::{Parser, StoredParses};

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
    /// A folder that holds the parser's encoder, in place of the hub
    #[cfg(feature = "models")]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["parses", "no_parse"])]
    encoder: Option<PathBuf>,
    #[cfg(feature = "models")]
    #[command(flatten)]
    runtime: crate::runtime::Args,
}

/// What [`Args`] chose, loaded.
pub struct Parses {
    parser: Option<Box<dyn Parser>>,
}

impl Parses {
    /// None with `--no-parse`, and by default in a build without libtorch.
    pub fn parser(&self) -> Option<&dyn Parser> {
        self.parser.as_deref()
    }

    /// How raw text is cut into the words that the parser expects.
    pub fn raw_cut(&self) -> Cut<'_> {
        Cut::Raw
    }
}

impl Args {
    pub fn load(&self) -> anyhow::Result<Parses> {
        let parser: Option<Box<dyn Parser>> = match &self.trees.parses[..] {
            [] if self.no_parse => None,
            [] => self.model()?,
            files => Some(Box::new(StoredParses::from_paths(files)?)),
        };
        Ok(Parses { parser })
    }

    #[cfg(feature = "models")]
    fn model(&self) -> anyhow::Result<Option<Box<dyn Parser>>> {
        let folder = self.trees.parser.as_deref();
        let parser = crate::parser::load(folder, self.encoder.as_deref(), &self.runtime)?;
        Ok(Some(Box::new(learner_text::Normalizing(parser))))
    }

    #[cfg(not(feature = "models"))]
    fn model(&self) -> anyhow::Result<Option<Box<dyn Parser>>> {
        anyhow::ensure!(
            self.trees.parser.is_none(),
            "this build of ged cannot run a parser; give its output with --parses, or use --no-parse"
        );
        Ok(None)
    }
}
