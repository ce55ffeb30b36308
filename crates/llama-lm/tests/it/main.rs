//! SmolLM2 and a tiny random model, against `transformers` and against themselves.

mod generation;
mod loading;
mod parity;
mod tuning;

use llama_lm::{GenerationOptions, LanguageModel, LoadOptions, ModelSource};
use model_runtime::{Precision, Runtime};

const TINY: &str = "tests/tiny";

fn exact() -> Runtime {
    Runtime::new(None, Some(Precision::F32)).unwrap()
}

fn load(name: impl AsRef<std::path::Path>) -> Result<LanguageModel, llama_lm::Error> {
    LanguageModel::load(
        &ModelSource::named(name),
        &LoadOptions { runtime: exact(), ..Default::default() },
    )
}

fn at_most(max_new_tokens: usize) -> GenerationOptions {
    GenerationOptions { max_new_tokens, ..GenerationOptions::default() }
}

/// Some tokens of the tiny model, none of them special.
fn text(seed: u32, length: u32) -> Vec<u32> {
    (0..length).map(|index| 4 + (seed * 31 + index * index * 7 + index * seed) % 370).collect()
}
