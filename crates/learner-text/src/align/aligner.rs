//! Many pairs at once, through a parser, into M2's sentences.

use std::collections::{HashMap, HashSet};
use std::iter;

use m2_labels::{Annotator, Edit, Sentence};
use ud_syntax::{Parser, StoredParses, Tree};

use super::{AlignOptions, Pair, PairError, align};

/// Longer lines are aligned without a parse: a parser's time grows with the square of the length.
pub const MAX_PARSED_TOKENS: usize = 500;

/// The same for lines of giant tokens.
const MAX_PARSED_BYTES: usize = 20_000;

/// Turns [`Pair`]s into sentences with edits.
///
/// ```
/// use learner_text::{Aligner, Cut, Pair};
///
/// let pair = Pair::new("She is teacher.", ["She is a teacher.", "She is teacher."], Cut::Raw);
/// let aligned = Aligner::default().align(&[pair])?;
/// let [first, second] = aligned.sentences[0].edits() else { panic!() };
/// assert_eq!((first.span(), first.error_type(), first.correction_field()), (Some(2..2), "M", "a"));
/// assert_eq!((second.span(), second.annotator().0), (None, 1));
/// # Ok::<(), learner_text::PairError>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Aligner<'a> {
    /// How to align.
    pub options: AlignOptions,
    /// Gives lemmas and tags. It sees each sentence of a call once, and none that is unchanged.
    pub parser: Option<&'a dyn Parser>,
}

/// What an [`Aligner`] made of some pairs.
#[derive(Debug)]
#[non_exhaustive]
pub struct AlignedPairs {
    /// One for each pair. The nth correction is annotator n, and an unchanged one is a `noop`.
    /// An edit's type is its [operation](super::Change::operation).
    pub sentences: Vec<Sentence>,
    /// The parses that were made, so that typing the edits needs no second pass.
    pub parses: StoredParses,
    /// How many corrections were aligned by their forms, though there was a parser.
    pub unparsed: usize,
}

impl Aligner<'_> {
    /// Aligns each correction with its source. A parser is quickest on some hundreds of pairs.
    pub fn align(&self, pairs: &[Pair]) -> Result<AlignedPairs, PairError> {
        let (trees, mut unparsed) = (self.parse(pairs)?, 0);
        let mut sentences = Vec::with_capacity(pairs.len());
        for Pair { source, targets, location } in pairs {
            let mut edits = Vec::new();
            for (target, annotator) in targets.iter().zip((0..).map(Annotator)) {
                if target == source {
                    edits.push(Edit::noop(annotator));
                    continue;
                }
                let changes = match (trees.get(&source[..]), trees.get(&target[..])) {
                    (Some(old), Some(new)) => align(old.words(), new.words(), self.options),
                    _ => {
                        unparsed += usize::from(self.parser.is_some());
                        align(source, target, self.options)
                    }
                };
                let refused = |limit| PairError::TooCostly { location: location.clone(), limit };
                edits.extend(changes.map_err(refused)?.into_iter().map(|change| {
                    let (operation, words) = (change.operation(), &target[change.target]);
                    Edit::new(change.source, operation, words.join(" "), annotator)
                }));
            }
            let mut sentence = Sentence::new(source);
            for edit in edits {
                sentence.push(edit).expect("a change lies inside its source");
            }
            sentences.push(sentence);
        }
        let parses = trees.into_values().map(Tree::into_sentence).collect();
        Ok(AlignedPairs { sentences, parses, unparsed })
    }

    fn parse<'p>(&self, pairs: &'p [Pair]) -> Result<HashMap<&'p [String], Tree>, PairError> {
        let Some(parser) = self.parser else { return Ok(HashMap::new()) };
        let changed = pairs.iter().flat_map(|Pair { source, targets, .. }| {
            let targets = targets.iter().filter(move |target| *target != source);
            targets.flat_map(move |target| [&source[..], target])
        });
        let mut seen = HashSet::new();
        let wanted: Vec<_> =
            changed.filter(|words| is_short(words) && seen.insert(*words)).collect();
        let tokens: Vec<_> =
            wanted.iter().map(|words| words.iter().map(String::as_str).collect()).collect();
        // A parser may answer with other words, and edits must be about those that were given.
        let trees = iter::zip(wanted, parser.parse(&tokens)?).filter_map(|(words, parse)| {
            let fits = |tree: &Tree| tree.words().iter().map(|word| &word.form).eq(words);
            Some((words, parse.ok().filter(fits)?))
        });
        Ok(trees.collect())
    }
}

fn is_short(words: &[String]) -> bool {
    words.len() <= MAX_PARSED_TOKENS
        && words.iter().map(String::len).sum::<usize>() <= MAX_PARSED_BYTES
}
