//! Answers each line of standard input, and times that. `benches/generate.py` runs it.
//!
//! The arguments are the model, the precision, the batch size and the most new tokens. The output
//! is one JSON object with the seconds, the answers and their number of tokens.

use std::error::Error;
use std::time::Instant;

use llama_lm::{GenerationOptions, LanguageModel, LoadOptions, Message, ModelSource};
use model_runtime::Runtime;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, model, precision, batch_size, max_new_tokens] = &Vec::from_iter(std::env::args())[..]
    else {
        return Err("usage: generate MODEL f32|bf16 BATCH_SIZE MAX_NEW_TOKENS < QUESTIONS".into());
    };
    model_runtime::keep_freed_memory();
    let runtime = Runtime::new(None, Some(precision.parse()?))?;
    let model = LanguageModel::load(
        &ModelSource::named(model),
        &LoadOptions { runtime, ..Default::default() },
    )?;
    let (batch_size, max_new_tokens) = (batch_size.parse()?, max_new_tokens.parse()?);
    let options = GenerationOptions { batch_size, max_new_tokens, ..Default::default() };
    let questions = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;

    let (start, tokenizer) = (Instant::now(), model.tokenizer());
    let prompts = questions.iter().map(|question| tokenizer.chat(&[Message::User(question)]));
    let answers = model.generate(&prompts.collect::<Result<Vec<_>, _>>()?, &options)?;
    let texts: Vec<_> = answers.iter().map(|answer| tokenizer.decode(answer)).collect();
    let (seconds, tokens) = (start.elapsed().as_secs_f64(), answers.concat().len());
    println!("{}", serde_json::json!({"seconds": seconds, "tokens": tokens, "answers": texts}));
    Ok(())
}
