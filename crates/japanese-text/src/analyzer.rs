use std::ops::Range;
use std::path::Path;

use ud_syntax::{Parse, Parser, Sentence, Tree, Word};
use vibrato::{Dictionary, Tokenizer};

use crate::entry::Entry;
use crate::sources::Sources;
use crate::{Error, cache};

/// Text is analysed in pieces of this size, so that the costs of a path cannot overflow.
const PIECE_BYTES: usize = 16 << 10;

/// MeCab's limit on the length of an unknown word.
const UNKNOWN_CHARS: usize = 24;

/// Cuts and tags Japanese. Threads can share it.
///
/// A dictionary knows no syntax. So in the trees that it gives as a [`Parser`], each word hangs on
/// the one before it, as particles and auxiliaries do, and no relation is named.
pub struct Analyzer {
    tokenizer: Tokenizer,
}

impl Analyzer {
    /// Compiles the dictionary in `folder`, which takes some seconds. The folder holds `*.csv`,
    /// `matrix.def`, `char.def` and `unk.def`, in UTF-8 or EUC-JP.
    pub fn build(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let sources = Sources::find(folder.as_ref())?;
        Self::new(sources.compile()?, &sources)
    }

    /// Like [`build`](Self::build), but keeps the compiled dictionary in the folder `cache`, and
    /// uses it until the sources change. A cache that cannot be written only costs time.
    pub fn cached(folder: impl AsRef<Path>, cache: impl AsRef<Path>) -> Result<Self, Error> {
        let sources = Sources::find(folder.as_ref())?;
        let path = cache.as_ref().join(format!("{:016x}.dic", sources.stamp()?));
        let compile = || sources.compile().inspect(|compiled| drop(cache::write(&path, compiled)));
        Self::new(cache::read(&path).map_or_else(compile, Ok)?, &sources)
    }

    fn new(dictionary: Dictionary, sources: &Sources) -> Result<Self, Error> {
        let tokenizer =
            Tokenizer::new(dictionary).max_grouping_len(UNKNOWN_CHARS).ignore_space(true);
        Ok(Self { tokenizer: tokenizer.map_err(|reason| sources.malformed(reason))? })
    }

    /// The words of raw text, as typed. White space separates words and is none itself.
    pub fn words(&self, text: &str) -> Vec<String> {
        let text = text.replace(char::is_whitespace, " ");
        self.morphemes(&text).into_iter().map(|(bytes, _)| text[bytes].to_owned()).collect()
    }

    fn morphemes(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let (mut worker, mut morphemes, mut start) = (self.tokenizer.new_worker(), Vec::new(), 0);
        while start < text.len() {
            let end = text.floor_char_boundary(start + PIECE_BYTES);
            worker.reset_sentence(&text[start..end]);
            worker.tokenize();
            morphemes.extend(worker.token_iter().map(|token| {
                let bytes = token.range_byte();
                (start + bytes.start..start + bytes.end, token.feature())
            }));
            start = end;
        }
        morphemes
    }

    fn tag(&self, tokens: &[&str]) -> Parse {
        // A space forces a boundary, and the words on its two sides still choose each other's tags.
        let text = tokens.join(" ");
        let morphemes = self.morphemes(&text);
        let (mut rest, mut start, mut words) = (&morphemes[..], 0, Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let end = start + token.len();
            let inside;
            (inside, rest) = rest.split_at(rest.partition_point(|(bytes, _)| bytes.start < end));
            let parts =
                inside.iter().map(|(bytes, feature)| (&text[bytes.clone()], Entry::new(feature)));
            words.push(Word { head: Some(index), ..word(token, &parts.collect::<Vec<_>>()) });
            start = end + 1;
        }
        Ok(Tree::try_from(Sentence::new(words))?)
    }
}

/// A token of several morphemes is tagged by its last one that is no ending, such as `走っ` in
/// `走った`, and its base form ends there.
fn word(form: &str, parts: &[(&str, Entry<'_>)]) -> Word {
    let is_ending =
        |entry: &Entry<'_>| matches!(entry.upos(), "AUX" | "ADP" | "PART" | "SCONJ" | "PUNCT");
    let main = parts.iter().rposition(|(_, entry)| !is_ending(entry)).unwrap_or(0);
    let Some((surface, entry)) = parts.get(main) else { return Word::new(form) };
    let before = parts[..main].iter().map(|(surface, _)| *surface);
    Word {
        lemma: before.chain([entry.lemma().unwrap_or(surface)]).collect(),
        upos: entry.upos().into(),
        xpos: entry.xpos(),
        features: entry.features(),
        ..Word::new(form)
    }
}

impl Parser for Analyzer {
    fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Parse>, ud_syntax::Error> {
        Ok(sentences.iter().map(|tokens| self.tag(tokens)).collect())
    }
}
