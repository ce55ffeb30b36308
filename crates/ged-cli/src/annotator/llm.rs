//! The arguments that only a language model takes.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use ged_annotator::{
    Decoding, ExampleDraw, Faults, LlmOptions, LoadOptions, ModelSource, Prompting,
};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Language model (--method llm)")]
pub struct TuningArgs {
    /// A Llama-family chat model, by its name on the hub or its folder [default:
    /// HuggingFaceTB/SmolLM2-135M-Instruct]
    #[arg(long, value_name = "NAME|DIR")]
    language_model: Option<PathBuf>,
    /// Show K training turns with tags and K without in each prompt. The model folder keeps a few
    /// of them. [default: 6]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(0..=10))]
    examples: Option<u8>,
    /// Draw examples for each batch and not for each turn, which trains about three times as fast
    #[arg(long)]
    share_examples: bool,
    /// Show the 10 preceding turns in place of examples
    #[arg(long, conflicts_with_all = ["examples", "share_examples"])]
    context: bool,
    /// List the tags with their descriptions in each prompt
    #[arg(long)]
    describe_tags: bool,
    /// The rank of the adapters [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    rank: Option<u16>,
    /// Turns in each step [default: 4]
    #[arg(long, value_name = "N")]
    batch_size: Option<NonZeroUsize>,
}

impl TuningArgs {
    pub fn options(&self) -> LlmOptions {
        let mut options = LlmOptions::default();
        options.model = self.language_model.as_ref().map(ModelSource::named).unwrap_or_default();
        options.prompting = match self.examples {
            Some(count) => Prompting::Examples(count),
            None if self.context => Prompting::Context(10),
            None => options.prompting,
        };
        if self.share_examples {
            options.draw = ExampleDraw::EachBatch;
        }
        options.describe_tags = self.describe_tags;
        options.rank = self.rank.unwrap_or(options.rank);
        options.batch_size = self.batch_size.unwrap_or(options.batch_size);
        options
    }
}

#[derive(clap::Args)]
pub struct DecodingArgs {
    /// Let a language model write what it likes, and keep the tags that fit the learner's text
    #[arg(long)]
    free_decoding: bool,
    /// A folder that holds the language model that was tuned, in place of the hub
    #[arg(long, value_name = "DIR")]
    language_model: Option<PathBuf>,
}

impl DecodingArgs {
    pub fn apply(&self, options: &mut LoadOptions) {
        options.decoding = if self.free_decoding { Decoding::Free } else { Decoding::Constrained };
        options.language_model = self.language_model.clone().map(ModelSource::Folder);
    }
}

pub fn write_faults(out: &mut impl Write, faults: Faults) -> std::io::Result<()> {
    let Faults { answers, broken, malformed, unknown_tag, changed_text, cut_short } = faults;
    writeln!(
        out,
        "{broken} of {answers} answers broke a rule: {malformed} malformed, {unknown_tag} with an \
         unknown tag, {changed_text} with changed text, {cut_short} cut short"
    )
}
