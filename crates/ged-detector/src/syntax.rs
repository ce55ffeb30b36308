//! The syntax columns beside an encoder's vectors.

use std::fmt;
use std::sync::Arc;

use bart_features::{Encoder, EncoderOptions, EncoderSource, Pieces, WordStates};
use ud_parser::{ParserModel, StateParser, TextParser};
use ud_syntax::{Coverage, FeatureSet, Parse, Parser};

use crate::manifest::SyntaxLayout;
use crate::{Error, TokenizedSentence};

/// Where the trees behind syntax features come from.
#[derive(Clone, Default)]
pub enum ParseSource {
    /// The built-in English parser.
    #[default]
    BuiltIn,
    /// A parser that you trained.
    Model(Box<ParserModel>),
    /// Anything else, such as the [`StoredParses`](ud_syntax::StoredParses) of a CoNLL-U file.
    Other(Arc<dyn Parser + Send + Sync>),
}

impl ParseSource {
    /// What a manifest keeps. `None` if there are no features.
    pub(crate) fn layout(&self, features: &FeatureSet) -> Option<SyntaxLayout> {
        let built_in_parser = matches!(self, Self::BuiltIn);
        (!features.is_empty())
            .then(|| SyntaxLayout { features: features.layout(), built_in_parser })
    }
}

impl fmt::Debug for ParseSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BuiltIn => "BuiltIn",
            Self::Model(_) => "Model(..)",
            Self::Other(_) => "Other(..)",
        })
    }
}

pub struct Syntax {
    features: FeatureSet,
    parser: Engine,
}

enum Engine {
    /// It reads the detector's own encoder, so each sentence is encoded once.
    Shared(Box<StateParser>),
    Separate(Box<TextParser>),
    Other(Arc<dyn Parser + Send + Sync>),
}

/// The syntax of one sentence.
#[derive(Clone, Default)]
pub struct Columns {
    /// A row for each word.
    pub values: Vec<f32>,
    pub unknown: bool,
}

impl Syntax {
    /// `None` if there are no features. `source` is where the user keeps the detector's encoder.
    pub fn load(
        features: &FeatureSet,
        parses: &ParseSource,
        encoder: &Encoder,
        source: Option<&EncoderSource>,
        options: &EncoderOptions,
    ) -> Result<Option<Self>, Error> {
        let load = |model: &ParserModel| -> Result<_, Error> {
            if model.encoder() == encoder.identity() {
                return Ok(Engine::Shared(Box::new(StateParser::new(model, options.runtime)?)));
            }
            let source =
                source.filter(|_| model.encoder().fingerprint == encoder.identity().fingerprint);
            let options = EncoderOptions { adapters: None, ..options.clone() };
            Ok(Engine::Separate(Box::new(TextParser::load(model, source, &options)?)))
        };
        let parser = match parses {
            _ if features.is_empty() => return Ok(None),
            ParseSource::BuiltIn => load(&ParserModel::english()?)?,
            ParseSource::Model(model) => load(model)?,
            ParseSource::Other(parser) => Engine::Other(Arc::clone(parser)),
        };
        Ok(Some(Self { features: features.clone(), parser }))
    }

    pub fn width(&self) -> usize {
        self.features.width()
    }

    /// Each sentence's columns, and the encoder's vectors if parsing computed them on its way.
    pub fn columns(
        &self,
        encoder: &Encoder,
        texts: &[TokenizedSentence],
        pieces: &[Pieces],
        coverage: &mut Coverage,
    ) -> Result<(Vec<Columns>, Option<WordStates>), Error> {
        // Another tool saw the words as they were typed, and ours sees them as the encoder does.
        let as_typed = matches!(self.parser, Engine::Other(_));
        let words = &texts.iter().map(|text| words(text, as_typed)).collect::<Vec<_>>();
        let (parses, states): (Vec<Parse>, _) = match &self.parser {
            Engine::Shared(parser) => {
                let layers = [parser.layers(), &[encoder.identity().depth]].concat();
                let mut states = encoder.encode_layers(pieces, &layers)?;
                let last = states.pop();
                (parser.parse(words, &states)?, last)
            }
            Engine::Separate(parser) => (parser.parse(words)?, None),
            Engine::Other(parser) => (parser.parse(words)?, None),
        };
        if parses.len() != words.len() {
            return Err(Error::Inference(
                "the parser did not give one parse for each sentence".into(),
            ));
        }
        let columns = words.iter().zip(&parses).map(|(words, parse)| {
            let (mut values, before) = (Vec::new(), coverage.fallbacks());
            self.features.write(words, parse, &mut values, coverage)?;
            Ok(Columns { values, unknown: coverage.fallbacks() > before && !words.is_empty() })
        });
        Ok((columns.collect::<Result<_, Error>>()?, states))
    }
}

fn words(text: &TokenizedSentence, as_typed: bool) -> Vec<&str> {
    let tokens = text.tokens().iter();
    tokens.map(|token| if as_typed { text.typed_token(token) } else { token.text() }).collect()
}

/// The vectors and the syntax columns of some sentences, in as few passes as can be.
pub fn encode(
    encoder: &Encoder,
    syntax: Option<&Syntax>,
    texts: &[TokenizedSentence],
    pieces: &[Pieces],
    coverage: &mut Coverage,
) -> Result<(WordStates, Vec<Columns>), Error> {
    let (columns, states) = match syntax {
        Some(syntax) => syntax.columns(encoder, texts, pieces, coverage)?,
        None => (vec![Columns::default(); texts.len()], None),
    };
    Ok((states.map_or_else(|| encoder.encode(pieces), Ok)?, columns))
}

/// What heads see. Without syntax, their `width` columns are zeros.
pub fn features<'a>(
    states: WordStates,
    columns: impl IntoIterator<Item = &'a Columns>,
    width: usize,
) -> Result<ged_heads::Features, Error> {
    let values: Vec<f32> =
        columns.into_iter().flat_map(|columns| &columns.values).copied().collect();
    if values.is_empty() {
        return Ok(ged_heads::Features::with_zero_columns(states, width));
    }
    Ok(ged_heads::Features::new(states, &values, width)?)
}
