//! Sentences whose document is not whole in the corpus, because it was filtered or shuffled.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Miss;

/// Completes `known`, or gives the sentence that has no document.
pub(super) fn find(
    sentences: &[&str],
    texts: &[String],
    groups: &[&str],
    known: Vec<Option<usize>>,
) -> Result<Vec<usize>, (usize, Miss)> {
    let open = sentences.iter().zip(&known).filter(|(_, document)| document.is_none());
    let holders = holders(open.map(|(&sentence, _)| sentence).collect(), texts, groups);
    let mut found: Vec<_> = (sentences.iter().zip(&known))
        .map(|(sentence, known)| known.map_or_else(|| holders[sentence], Ok))
        .collect();
    if let Some(index) = found.iter().position(|one| matches!(one, Err(Miss::Nowhere))) {
        return Err((index, Miss::Nowhere));
    }

    // Many writers have a sentence such as a greeting. It goes with a neighbour whose document
    // has it on the right side: first with the one after, then with the one before.
    let follows = |document: usize, first: usize| {
        let after = texts[document].split_once(sentences[first]);
        after.is_some_and(|(_, after)| after.contains(sentences[first + 1]))
    };
    let pairs = 0..sentences.len().saturating_sub(1);
    let backwards = pairs.clone().rev().map(|first| (first, first + 1, first));
    for (first, from, to) in backwards.chain(pairs.map(|first| (first, first, first + 1))) {
        if let (Ok(document), Err(_), None) = (found[from], found[to], known[from])
            && follows(document, first)
        {
            found[to] = Ok(document);
        }
    }
    found.into_iter().enumerate().map(|(index, one)| one.map_err(|miss| (index, miss))).collect()
}

/// For each sentence, the first document that holds it, provided that no other group's does.
fn holders<'a>(
    mut sentences: Vec<&'a str>,
    texts: &[String],
    groups: &[&str],
) -> HashMap<&'a str, Result<usize, Miss>> {
    /// Keeps the automaton's memory near 100 MB.
    const BYTES_AT_ONCE: usize = 4 << 20;

    sentences.sort_unstable();
    sentences.dedup();
    let mut holders = vec![Err(Miss::Nowhere); sentences.len()];
    let passes = sentences.iter().map(|text| text.len()).sum::<usize>().div_ceil(BYTES_AT_ONCE);
    let at_once = sentences.len().div_ceil(passes.max(1)).max(1);
    for (patterns, holders) in sentences.chunks(at_once).zip(holders.chunks_mut(at_once)) {
        let kind = Some(AhoCorasickKind::NoncontiguousNFA);
        let Ok(searcher) = AhoCorasick::builder().kind(kind).build(patterns) else { continue };
        for (document, text) in texts.iter().enumerate() {
            for hit in searcher.find_overlapping_iter(text) {
                let holder = &mut holders[hit.pattern()];
                *holder = match *holder {
                    Err(Miss::Nowhere) => Ok(document),
                    Ok(first) if groups[first] != groups[document] => {
                        Err(Miss::Ambiguous(first, document))
                    }
                    settled => settled,
                };
            }
        }
    }
    sentences.into_iter().zip(holders).collect()
}
