//! What heads see of the sources: frozen word vectors, and columns from a dependency parse.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use bart_features::{Encoder, EncoderIdentity, EncoderOptions, Pieces, StateWriter, WordStates};
use ged_detector::ParseSource;
use ged_heads::Features;
use model_store::TrainingFile;
use serde::{Deserialize, Serialize};
use ud_parser::{ParserModel, StateParser, TextParser};
use ud_syntax::{Coverage, FeatureLayout, FeatureSet, Parse, Parser, StoredParses, Tree};

use super::Args;
use super::audit::Part;
use super::cache::{Cache, Entry};
use super::specification::Specification;
use crate::files;
use crate::progress::{bar, note, timed};

/// How many sentences' trees are in memory at once, beside those that are stored.
const TREES: usize = 2048;

/// All that features depend on but the sentences.
#[derive(Serialize, Deserialize)]
pub struct Description {
    pub encoder: EncoderIdentity,
    pub encoder_files: Vec<TrainingFile>,
    /// The parser's manifest, which holds the hash of its weights, or else the CoNLL-U files.
    pub parser_files: Vec<TrainingFile>,
    pub syntax: Vec<FeatureLayout>,
    pub device: String,
    pub precision: String,
}

/// One partition's features, and what was learned of each sentence on the way.
pub struct Extracted {
    pub features: Features,
    /// Its subwords, special tokens included.
    pub pieces: Vec<usize>,
    /// Whether it has a finite subordinate clause, if it has a tree.
    pub subordinate: Vec<Option<bool>>,
    /// Of all the syntax columns, to notice a feature whose code has changed.
    pub syntax_sha256: String,
}

enum Trees {
    Parser { model: Box<ParserModel>, built_in: bool },
    Stored(Arc<StoredParses>),
}

pub struct Extractor {
    encoder: Encoder,
    options: EncoderOptions,
    trees: Trees,
    syntax: FeatureSet,
    cache: Cache,
    description: Description,
}

impl Extractor {
    pub fn new(specification: &Specification, args: &Args) -> anyhow::Result<Self> {
        let (runtime, source) = (args.hardware.start()?, specification.encoder());
        let (trees, parser_files) = Trees::open(specification)?;
        let options = EncoderOptions { runtime, progress: bar(), ..EncoderOptions::default() };
        let (encoder, folder) =
            (Encoder::load(&source, &options)?, source.fetch(&options.progress)?);
        let syntax = specification.syntax()?;
        let description = Description {
            encoder: encoder.identity().clone(),
            encoder_files: hashes(
                &["config.json", "tokenizer.json", "model.safetensors"]
                    .map(|name| folder.join(name)),
            )?,
            parser_files,
            syntax: syntax.layout(),
            device: runtime.device().to_string(),
            precision: runtime.precision().to_string(),
        };
        let cache = Cache::open(args.cache.as_deref())?;
        Ok(Self { encoder, options, trees, syntax, cache, description })
    }

    /// Frees the encoder and the cache, and says what the record and the stored heads must know.
    pub fn finish(self) -> (Description, ParseSource) {
        let parses = match self.trees {
            Trees::Parser { built_in: true, .. } => ParseSource::BuiltIn,
            Trees::Parser { model, .. } => ParseSource::Model(model),
            Trees::Stored(given) => ParseSource::Other(given),
        };
        (self.description, parses)
    }

    pub fn extract(&self, part: &Part<'_>) -> anyhow::Result<Extracted> {
        let tokens: Vec<Vec<&str>> = (part.entries.iter())
            .map(|entry| entry.tokens().iter().map(String::as_str).collect())
            .collect();
        let pieces = self.pieces(part)?;

        let Description { encoder_files, parser_files, device, precision, .. } = &self.description;
        let subwords: Vec<_> =
            pieces.iter().map(|one| (one.ids(), Vec::from_iter(one.words()))).collect();
        let states = self.cache.entry("states", &(encoder_files, device, precision, subwords))?;
        let parses = self.cache.entry("conllu", &(parser_files, device, precision, &tokens))?;
        if !states.exists() {
            let encode = || self.encode(part.name, &tokens, &pieces, &states, &parses);
            timed(format_args!("encoding {}", part.name), encode)?;
        }
        let cached;
        let trees = match &self.trees {
            Trees::Stored(given) => &**given,
            Trees::Parser { model, .. } => {
                if !parses.exists() {
                    let parse = || self.parse(model, &tokens, &parses);
                    timed(format_args!("parsing {}", part.name), parse)?;
                }
                cached =
                    StoredParses::from_paths([&parses.path]).with_context(|| damaged(&parses))?;
                &cached
            }
        };

        // A sentence without a tree keeps its vectors, and its syntax is unknown.
        let (mut columns, mut subordinate, mut coverage) = (vec![], vec![], Coverage::default());
        for tokens in tokens.chunks(TREES) {
            for (tokens, parse) in tokens.iter().zip(trees.parse(tokens)?) {
                self.syntax.write(tokens, &parse, &mut columns, &mut coverage)?;
                subordinate.push(parse.as_ref().ok().map(Tree::has_finite_subordinate_clause));
            }
        }
        if coverage.fallbacks() > 0 {
            note(format_args!("{}: {coverage}", part.name));
        }

        let states = self.map(&states, &tokens).with_context(|| damaged(&states))?;
        Ok(Extracted {
            features: Features::new(states, &columns, self.syntax.width())?,
            pieces: pieces.iter().map(|pieces| pieces.ids().len()).collect(),
            subordinate,
            syntax_sha256: files::sha256(bytemuck::cast_slice::<_, u8>(&columns)),
        })
    }

    fn pieces(&self, part: &Part<'_>) -> anyhow::Result<Vec<Pieces>> {
        let cut = |(words, entry): (&Vec<_>, &&learner_text::Entry)| {
            let place = || entry.location().map_or(part.name.to_owned(), ToString::to_string);
            self.encoder.tokenizer().pieces(words).with_context(place)
        };
        part.words.iter().zip(&part.entries).map(cut).collect()
    }

    /// Fills `states`, and in the same pass `parses` if the parser reads this encoder.
    fn encode(
        &self,
        name: &str,
        tokens: &[Vec<&str>],
        pieces: &[Pieces],
        states: &Entry,
        parses: &Entry,
    ) -> anyhow::Result<()> {
        let (encoder, runtime) = (&self.encoder, self.encoder.runtime());
        let parser = match &self.trees {
            Trees::Parser { model, .. }
                if model.encoder() == encoder.identity() && !parses.exists() =>
            {
                Some(StateParser::new(model, runtime)?)
            }
            _ => None,
        };
        let mut layers = parser.as_ref().map_or(Vec::new(), |parser| parser.layers().to_vec());
        let (parser_layers, last) = (layers.len(), encoder.identity().depth);
        if layers.last() != Some(&last) {
            layers.push(last);
        }

        let (mut conllu, mut done) = (String::new(), 0);
        states.fill(|file| {
            let mut writer = StateWriter::new(file, encoder.width(), runtime);
            for chunk in bart_features::chunks(pieces) {
                let encoded = encoder.encode_layers(chunk, &layers)?;
                writer.append(&encoded[layers.len() - 1])?;
                if let Some(parser) = &parser {
                    let tokens = &tokens[done..][..chunk.len()];
                    conllu.extend(blocks(parser.parse(tokens, &encoded[..parser_layers])?));
                }
                done += chunk.len();
                self.options.progress.report(&format!("encoding {name}"), done, pieces.len());
            }
            Ok(())
        })?;
        parser.map_or(Ok(()), |_| parses.fill(|mut file| Ok(file.write_all(conllu.as_bytes())?)))
    }

    /// Fills `parses` in a pass of the parser's own.
    fn parse(
        &self,
        model: &ParserModel,
        tokens: &[Vec<&str>],
        parses: &Entry,
    ) -> anyhow::Result<()> {
        let (parser, mut done) = (TextParser::load(model, None, &self.options)?, 0);
        parses.fill(|mut file| {
            for chunk in tokens.chunks(TREES) {
                file.write_all(String::from_iter(blocks(parser.parse(chunk)?)).as_bytes())?;
                done += chunk.len();
                self.options.progress.report("parsing", done, tokens.len());
            }
            Ok(())
        })
    }

    fn map(&self, states: &Entry, tokens: &[Vec<&str>]) -> anyhow::Result<WordStates> {
        let (file, lengths) = (File::open(&states.path)?, tokens.iter().map(Vec::len).collect());
        Ok(WordStates::from_file(&file, lengths, self.encoder.width(), self.encoder.runtime())?)
    }
}

impl Trees {
    fn open(specification: &Specification) -> anyhow::Result<(Self, Vec<TrainingFile>)> {
        let paths: Vec<_> =
            specification.parses.iter().map(|path| specification.resolve(path)).collect();
        if !paths.is_empty() {
            return Ok((Self::Stored(StoredParses::from_paths(&paths)?.into()), hashes(&paths)?));
        }
        let model = match &specification.parser {
            Some(folder) => ParserModel::open(specification.resolve(folder))?,
            None => ParserModel::english()?,
        };
        let files = vec![crate::parses::manifest(&model)?];
        Ok((Self::Parser { model: model.into(), built_in: specification.parser.is_none() }, files))
    }
}

fn hashes(paths: &[PathBuf]) -> anyhow::Result<Vec<TrainingFile>> {
    paths.iter().map(|path| Ok(TrainingFile::from_path(path)?)).collect()
}

/// The CoNLL-U of the sentences that have a tree.
fn blocks(parses: Vec<Parse>) -> impl Iterator<Item = String> {
    parses.into_iter().flatten().map(|tree| tree.sentence().to_string())
}

fn damaged(entry: &Entry) -> String {
    format!("cannot use the cached {}; delete it, and it is made again", entry.path.display())
}
