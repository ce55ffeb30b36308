use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::{iter, slice, thread};

use clap::builder::PossibleValuesParser;
use learner_text::TokenizedSentence;
use ud_syntax::{Coverage, FeatureSet, Parse, Parser, Sentence, StoredParses, Tree, Value, Word};

use super::ModelArgs;
use crate::input::Origin;
use crate::{input, io};

/// The most sentences that are parsed together.
const BATCH: usize = 1024;

/// Tag, lemmatise and parse text, and print CoNLL-U
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Syntax features to show on each word, in the MISC column
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = feature_names())]
    features: Vec<String>,
    /// Take the trees from this CoNLL-U file, and run no model; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "encoder"])]
    parses: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
}

fn feature_names() -> PossibleValuesParser {
    // Clap keeps its values for as long as the program runs.
    PossibleValuesParser::new(Box::leak(Box::new(FeatureSet::builtin())).names())
}

/// A sentence that waits for its tree.
struct Pending {
    /// What is printed, with the words as they were typed.
    block: Sentence,
    /// What the parser sees.
    tokens: Vec<String>,
    origin: Origin,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let features = FeatureSet::builtin().select(&args.features)?;
    let mut sentences = args.input.sentences()?;
    // Reading ahead fills the batches, and whoever types a line still gets an answer at once.
    let (sender, waiting) = mpsc::sync_channel(BATCH);
    thread::spawn(move || sentences.try_for_each(|item| sender.send(item).ok()));
    let parser: Box<dyn Parser> = match &args.parses[..] {
        [] => Box::new(args.model.load()?),
        files => Box::new(StoredParses::from_paths(files)?),
    };

    let (mut out, mut coverage, mut numbers) = (io::stdout(), Coverage::default(), 1..);
    let mut failed = false;
    let mut fail = |origin: &Origin, error| {
        io::note_error(&origin.blame(error));
        failed = true;
    };
    while let Ok(first) = waiting.recv() {
        let mut batch = Vec::new();
        for (origin, text) in iter::once(first).chain(waiting.try_iter()).take(BATCH) {
            match text {
                Ok(text) if text.tokens().is_empty() => {}
                Ok(text) => {
                    batch.extend(numbers.next().map(|number| Pending::new(origin, &text, number)))
                }
                Err(error) => fail(&origin, error),
            }
        }
        for (parse, Pending { block, tokens, origin }) in
            parse_each(&*parser, &batch).into_iter().zip(batch)
        {
            match parse {
                Ok(parse) => {
                    write(&mut out, &annotated(block, coverage.admit(&tokens, &parse), &features)?)?
                }
                Err(error) => fail(&origin, error),
            }
        }
        out.flush()?;
    }
    if coverage.fallbacks() > 0 {
        io::note(coverage);
    }
    if failed { Err(io::Reported.into()) } else { Ok(()) }
}

impl Pending {
    fn new(mut origin: Origin, text: &TokenizedSentence, number: usize) -> Self {
        let (block, tokens) = match origin.block.take() {
            Some(block) => {
                let forms = block.forms().into_iter().map(String::from).collect();
                (block, forms)
            }
            None => (
                typed_block(text, number, &origin),
                text.tokens().iter().map(|token| token.text().into()).collect(),
            ),
        };
        Self { block, tokens, origin }
    }
}

/// The words as typed, with the comments and spacing that UD's validator wants.
fn typed_block(text: &TokenizedSentence, number: usize, origin: &Origin) -> Sentence {
    let (tokens, mut words, mut line) = (text.tokens(), Vec::new(), String::new());
    for (index, token) in tokens.iter().enumerate() {
        let mut word = Word::new(text.typed_token(token));
        line += &word.form;
        match tokens.get(index + 1) {
            Some(next) if next.span().start == token.span().end => {
                word.set_misc("SpaceAfter", "No")
            }
            Some(_) => line.push(' '),
            None => {}
        }
        words.push(word);
    }
    let mut block = Sentence::new(words);
    block.add_comment("sent_id", &number.to_string());
    origin.id().iter().for_each(|id| block.add_comment("record_id", &id.to_string()));
    block.add_comment("text", &line);
    block
}

/// A sentence that the parser refuses does not cost the results of the others.
fn parse_each(parser: &dyn Parser, batch: &[Pending]) -> Vec<anyhow::Result<Parse>> {
    let sentences: Vec<_> =
        batch.iter().map(|pending| pending.tokens.iter().map(String::as_str).collect()).collect();
    match parser.parse(&sentences) {
        Ok(parses) => parses.into_iter().map(Ok).collect(),
        Err(error) if batch.len() == 1 => vec![Err(error.into())],
        Err(_) => batch.iter().flat_map(|one| parse_each(parser, slice::from_ref(one))).collect(),
    }
}

/// The block with the tree's annotation in place of its own.
fn annotated(
    mut block: Sentence,
    tree: Option<&Tree>,
    features: &FeatureSet,
) -> anyhow::Result<Sentence> {
    block.drop_enhanced();
    let values = tree.map(|tree| features.values(tree)).transpose()?;
    for (index, word) in block.words_mut().iter_mut().enumerate() {
        let parsed = tree.map_or_else(|| Word::new("_"), |tree| tree.words()[index].clone());
        *word =
            Word { form: word.form.clone(), deps: "_".into(), misc: word.misc.clone(), ..parsed };
        for (feature, name) in features.names().enumerate() {
            let value = values.as_ref().map_or(&Value::Unknown, |values| &values[feature].1[index]);
            word.set_misc(name, &value.to_string());
        }
    }
    Ok(block)
}

/// A file gets the words exactly, and a terminal gets none that it would obey.
fn write(out: &mut impl Write, block: &Sentence) -> std::io::Result<()> {
    if !std::io::stdout().is_terminal() {
        return write!(out, "{block}");
    }
    block.to_string().lines().try_for_each(|line| {
        writeln!(out, "{}", line.split('\t').map(io::printable).collect::<Vec<_>>().join("\t"))
    })
}
