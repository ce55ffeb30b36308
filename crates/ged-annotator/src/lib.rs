//! Drafts inline error tags in learners' writing, having learned from files that people tagged.
//!
//! ```
//! use ged_annotator::{
//!     Annotator, LoadOptions, Method, TaggedDocument, TaggerOptions, TrainingData,
//!     TrainingOptions, Turn, train,
//! };
//!
//! let line = |thing| format!("<DMCC corr=\"I\">i</DMCC> like {thing}.\n");
//! let lines = ["tea", "rain", "cats", "jazz", "maps", "figs"].map(line).concat().repeat(20);
//! let tagged = TaggedDocument::from_bytes(lines.as_bytes(), "tagged.txt")?;
//! let data = TrainingData::hold_out(Turn::all(&tagged), None, 1)?;
//!
//! // One layer keeps this example quick.
//! let (mut options, mut tagger) = (TrainingOptions::default(), TaggerOptions::default());
//! tagger.depth = Some(1);
//! options.method = Method::Tagger(Box::new(tagger));
//! let annotator = Annotator::load(&train(&data, &options)?.model, &LoadOptions::default())?;
//!
//! let draft = annotator.annotate_text("i like snow.")?;
//! assert!(draft.to_string().starts_with(r#"<DMCC corr="I" by="model" confidence="#));
//! # Ok::<(), ged_annotator::Error>(())
//! ```
//!
//! A program that uses this crate calls `libtorch_link::link()` in its `build.rs`.

mod annotator;
mod data;
mod error;
mod evaluation;
mod llm;
mod model;
mod tagger;
mod training;
mod turn;
mod worker;

pub use annotator::{Annotator, LoadOptions};
pub use data::{Granularity, TrainingData};
pub use error::Error;
pub use evaluation::{Corrections, Evaluation};
pub use ged_detector::{DetectorModel, EncoderSource, Progress, Provenance, Runtime};
pub use ged_metrics::TagCounts;
pub use learner_text::{Tag, TagSet, TaggedDocument, TaggedText};
pub use llama_lm::ModelSource;
pub use llm::{Decoding, ExampleDraw, Faults, LlmOptions, Prompting};
pub use model::{AnnotatorModel, BaseModel};
pub use tagger::TaggerOptions;
pub use training::{Method, Trained, TrainingOptions, train};
pub use turn::{Turn, Utterance};
