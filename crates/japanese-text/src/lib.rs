//! Japanese words, tags and base forms, from a MeCab dictionary.
//!
//! An [`Analyzer`] cuts raw text into words. It is also a [`ud_syntax::Parser`], which tags words
//! that are already cut. It reads IPADIC and UniDic from their source folders.
//!
//! ```
//! use japanese_text::Analyzer;
//! use ud_syntax::Parser;
//!
//! # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dictionary");
//! // Such as /usr/share/mecab/dic/ipadic, from Debian's mecab-ipadic.
//! let analyzer = Analyzer::build(folder)?;
//! assert_eq!(analyzer.words("猫が走った"), ["猫", "が", "走っ", "た"]);
//!
//! let tree = analyzer.parse(&[vec!["猫", "が", "走っ", "た"]])?.remove(0)?;
//! assert_eq!((&*tree.words()[2].lemma, &*tree.words()[2].upos), ("走る", "VERB"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyzer;
mod cache;
mod entry;
mod error;
mod sources;

pub use analyzer::Analyzer;
pub use error::Error;
