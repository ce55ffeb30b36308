//! Learners' text as sentences and tokens with offsets, and corpora in one shape.
//!
//! [`split`] cuts raw text in the convention of the learner corpora, and [`SentenceReader`] does
//! the same for a stream. A [`Token`] holds the form that a model sees, and where it was typed.
//! [`split_markdown`] cuts only a document's prose, and [`EssayReader`] reads JSON Lines and CSV.
//!
//! ```
//! let text = "🙂 I don’t know. She is teacher.";
//! let sentences = learner_text::split(text);
//! let tokens = sentences[0].tokens();
//! assert!(tokens.iter().map(|token| token.text()).eq(["🙂", "I", "do", "n't", "know", "."]));
//!
//! let span = tokens[3].span();
//! assert_eq!(&text[span.bytes()], "n’t");
//! assert_eq!((span.chars(), span.utf16()), (6..9, 7..10));
//! ```

mod breaks;
mod essays;
mod language;
mod layout;
mod lexicon;
mod markdown;
mod normalize;
mod offset;
mod outline;
mod reader;
mod sentence;
mod shape;
mod splitter;
mod tokens;

pub use essays::{Essay, EssayFields, EssayId, EssayReader, MAX_ESSAY_BYTES, MAX_ID_BYTES};
pub use language::{Language, LanguageCheck};
pub use markdown::split_markdown;
pub use normalize::normalize;
pub use offset::{Offset, Span};
pub use reader::SentenceReader;
pub use sentence::{Token, TokenizedSentence};
pub use shape::MAX_TOKEN_CHARS;
pub use splitter::{MAX_SENTENCE_TOKENS, split};

mod bea;
mod corpus;
mod token_edits;

pub use bea::{BeaDocument, CharacterEdit};
pub use corpus::{Annotation, Corpus, CorpusError, CorpusFormat, Entry, Gold, Labelled, Origin};

mod align;
mod normalizing;

pub use align::{
    AlignOptions, AlignedPairs, Aligner, Change, Costs, Cut, MAX_ALIGNED_TOKENS, MAX_PARSED_TOKENS,
    Merge, Pair, PairError, PairReader, TooCostly, WordView, align,
};
pub use normalizing::Normalizing;

mod uclee;

pub use uclee::{
    MAX_TAG_DEPTH, Passage, Speaker, Tag, TagCategory, TagDefinition, TagError, TagSet,
    TaggedDocument, TaggedText,
};
