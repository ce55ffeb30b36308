//! `ged fetch`: downloads encoders and language models ahead of time.

use std::io::Write;
use std::path::{Path, PathBuf};

use ged_annotator::{AnnotatorModel, BaseModel};
use ged_detector::{EncoderSource, Error, PinnedEncoder};
use model_store::Error::WrongKind;
use ud_parser::ParserModel;

use crate::{detector, io, parser, runtime};

/// Download what a model needs, so that it runs with no network, and print where that is kept
#[derive(clap::Args)]
pub struct Args {
    /// Built-in models, model folders, or encoders such as roberta-base [default: english]
    #[arg(value_name = "NAME|DIR")]
    names: Vec<PathBuf>,
    /// One more, named as other commands take it
    #[arg(long, visible_alias = "encoder", value_name = "NAME|DIR")]
    model: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut names = [args.names, args.model].concat();
    if names.is_empty() {
        names.push(parser::ENGLISH.into());
    }
    // A misspelt name is an error before any download starts.
    let wanted = names.iter().map(|name| sources(name)).collect::<Result<Vec<_>, _>>()?.concat();
    let progress = runtime::progress();
    for (index, source) in wanted.iter().enumerate() {
        if !wanted[..index].contains(source) {
            writeln!(std::io::stdout(), "{}", source.fetch(&progress)?.display())?;
        }
    }
    if wanted.is_empty() {
        io::note("note: the model has no encoder, so there is nothing to fetch");
    }
    Ok(())
}

fn sources(name: &Path) -> anyhow::Result<Vec<BaseModel>> {
    let encoders = |sources: Vec<_>| sources.into_iter().map(BaseModel::Encoder).collect();
    if let source @ EncoderSource::Hub(_) = EncoderSource::named(name) {
        return Ok(vec![BaseModel::Encoder(source)]);
    }
    if name == parser::ENGLISH {
        // The name of a detector and of a parser.
        let mut sources = Vec::new();
        if cfg!(feature = "research-models") {
            sources = detector::open(name)?.encoder_sources()?;
        }
        sources.push(ParserModel::english()?.encoder().source());
        return Ok(encoders(sources));
    }
    match detector::open(name) {
        Ok(model) => Ok(encoders(model.encoder_sources()?)),
        Err(error) => match error.downcast_ref() {
            Some(Error::Store(WrongKind { found, .. })) if found == "parser" => {
                Ok(vec![BaseModel::Encoder(ParserModel::open(name)?.encoder().source())])
            }
            Some(Error::Store(WrongKind { found, .. })) if found == "annotator" => {
                Ok(vec![AnnotatorModel::open(name)?.base()])
            }
            _ if name.exists() => Err(error),
            _ => {
                let known: Vec<_> = PinnedEncoder::ALL.iter().map(|pinned| pinned.name).collect();
                anyhow::bail!("{error:#}; the encoders are {}", known.join(", "))
            }
        },
    }
}
