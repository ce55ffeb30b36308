//! Which types the edits get.

use std::path::PathBuf;

use error_types::{Analysis, Sercl, TypeModel};
use learner_text::AlignedPairs;
use m2_labels::Sentence;

use crate::parses::Parses;
use crate::types::classify::Scheme;

#[derive(clap::Args)]
#[group(id = "typing", multiple = false)]
#[command(next_help_heading = "Types")]
pub struct Args {
    /// A built-in scheme of types [default: errant, if it is built in and the text is not Japanese]
    #[arg(long, value_enum, value_name = "NAME")]
    scheme: Option<Scheme>,
    /// A model folder from `ged train types`, in place of a scheme
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// Give only the operation: M (missing), U (unnecessary) or R (replacement)
    #[arg(long)]
    no_types: bool,
}

pub enum Typing {
    Operations,
    Syntax(Sercl),
    Model(Box<TypeModel>),
}

impl Args {
    pub fn load(&self, parses: &Parses) -> anyhow::Result<Typing> {
        if let Some(scheme) = self.scheme.and_then(Scheme::sercl) {
            return parses.parser_for_sercl().map(|_| Typing::Syntax(scheme));
        }
        let has_default = cfg!(feature = "research-types") && !parses.is_japanese();
        if self.no_types || (self.scheme.is_none() && self.model.is_none() && !has_default) {
            return Ok(Typing::Operations);
        }
        Ok(Typing::Model(Box::new(crate::types::open(self.model.as_deref())?)))
    }

    /// Warns if `typing` is the built-in model, and the text is not English.
    pub fn note_foreign<'a>(
        &self,
        typing: &Typing,
        sentences: impl IntoIterator<Item = &'a [String]>,
    ) {
        if matches!(typing, Typing::Model(_)) {
            crate::types::note_foreign(self.model.as_deref(), sentences);
        }
    }
}

impl Typing {
    /// It reuses the parses that alignment made.
    pub fn apply(&self, aligned: AlignedPairs) -> anyhow::Result<Vec<Sentence>> {
        let analysis = || Analysis::new(&aligned.sentences, Some(&aligned.parses));
        Ok(match self {
            Self::Operations => aligned.sentences,
            Self::Syntax(scheme) => analysis()?.retyped(|edit| scheme.error_type(&edit.context)),
            Self::Model(model) => analysis()?.retyped(|edit| model.classify(&edit.context)),
        })
    }
}
