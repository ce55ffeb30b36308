//! The usual case: a run of sentences spells a whole document.

/// The document of each sentence that lies in such a run.
pub(super) fn find(sentences: &[&str], texts: &[String]) -> Vec<Option<usize>> {
    let lettered: Vec<_> = (0..texts.len()).filter(|&index| !texts[index].is_empty()).collect();
    let mut sorted = lettered.clone();
    sorted.sort_by_key(|&index| &texts[index]);

    let mut found = Vec::with_capacity(sentences.len());
    let mut next = 0;
    while found.len() < sentences.len() {
        let rest = &sentences[found.len()..];
        // Order comes first, since it alone tells apart two writers who handed in the same text.
        let in_order = lettered.get(next..=next).and_then(|one| longest_run(rest, one, texts));
        match in_order.or_else(|| longest_run(rest, &sorted, texts)) {
            Some((document, length)) => {
                found.resize(found.len() + length, Some(document));
                next = lettered.partition_point(|&index| index <= document);
            }
            None => found.push(None),
        }
    }
    found
}

/// The longest of the `candidates`, which are sorted by text, that the first sentences spell,
/// and how many sentences it takes.
fn longest_run(
    sentences: &[&str],
    mut candidates: &[usize],
    texts: &[String],
) -> Option<(usize, usize)> {
    let (mut spelled, mut longest) = (0, None);
    for (index, &sentence) in sentences.iter().enumerate() {
        let rest = |&document: &usize| &texts[document][spelled..];
        candidates = &candidates[candidates.partition_point(|one| rest(one) < sentence)..];
        candidates =
            &candidates[..candidates.partition_point(|one| rest(one).starts_with(sentence))];
        let Some(&shortest) = candidates.first() else { break };
        spelled += sentence.len();
        if texts[shortest].len() == spelled {
            longest = Some((shortest, index + 1));
        }
    }
    longest
}
