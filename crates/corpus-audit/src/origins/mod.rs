//! Which document and group each sentence belongs to.

mod scattered;
mod whole;

use std::io::Read;

use learner_text::{BeaDocument, Corpus, Entry, Origin};
use text_input::Lines;

use crate::Error;
use crate::source::{letters, letters_of};

/// Gives each sentence the document that it was cut from, and that document's group.
///
/// Texts are matched on their letters and digits, in any script, so tokenisation and normalised
/// punctuation do not matter. The documents may come in any order, and the corpus may hold only
/// some of them, or parts of them. A sentence without letters or digits goes with the one before.
/// On an error the corpus is unchanged.
pub fn assign_documents(corpus: &mut Corpus, documents: &[BeaDocument]) -> Result<(), Error> {
    let texts: Vec<_> = documents.iter().map(|document| letters(&document.text)).collect();
    let sentences: Vec<_> = corpus.entries().iter().map(letters_of).collect();
    let (lettered, sentences): (Vec<usize>, Vec<&str>) = sentences
        .iter()
        .map(String::as_str)
        .enumerate()
        .filter(|(_, text)| !text.is_empty())
        .unzip();

    let whole = whole::find(&sentences, &texts);
    let groups: Vec<_> = documents.iter().map(BeaDocument::group).collect();
    let found = scattered::find(&sentences, &texts, &groups, whole)
        .map_err(|(index, miss)| unmapped(&corpus.entries()[lettered[index]], miss, documents))?;
    if let (Some(first), []) = (corpus.entries().first(), &found[..]) {
        return Err(unmapped(first, Miss::Nowhere, documents));
    }

    let origins: Vec<_> = documents.iter().map(BeaDocument::origin).collect();
    for (index, slot) in corpus.origins_mut().enumerate() {
        let nearest = lettered.partition_point(|&other| other <= index).saturating_sub(1);
        *slot = Some(origins[found[nearest]].clone());
    }
    Ok(())
}

/// Gives each sentence a group by name, for corpora that come without their documents.
///
/// There must be as many names as sentences. On an error the corpus is unchanged.
pub fn assign_groups(corpus: &mut Corpus, groups: &[impl AsRef<str>]) -> Result<(), Error> {
    if groups.len() != corpus.len() {
        return Err(Error::GroupCount { sentences: corpus.len(), groups: groups.len() });
    }
    for (slot, group) in corpus.origins_mut().zip(groups) {
        *slot = Some(Origin { document: None, group: group.as_ref().into() });
    }
    Ok(())
}

/// Reads a list of groups: the name on each line that is not blank.
pub fn read_groups(mut lines: Lines<impl Read>) -> Result<Vec<String>, Error> {
    let mut groups = Vec::new();
    while let Some(line) = lines.next_line()? {
        groups.extend(Some(line.text().trim()).filter(|name| !name.is_empty()).map(String::from));
    }
    Ok(groups)
}

/// Why a sentence has no document.
#[derive(Clone, Copy)]
enum Miss {
    Nowhere,
    /// These two documents, of different groups, both hold it.
    Ambiguous(usize, usize),
}

fn unmapped(entry: &Entry, miss: Miss, documents: &[BeaDocument]) -> Error {
    let location = entry.location().cloned();
    let mut sentence = entry.tokens().join(" ");
    if let Some((cut, _)) = sentence.char_indices().nth(80) {
        sentence.replace_range(cut.., "…");
    }
    match miss {
        Miss::Nowhere => Error::Unmapped { location, sentence },
        Miss::Ambiguous(one, other) => {
            let documents = Box::new([one, other].map(|index| documents[index].location.clone()));
            Error::Ambiguous { location, sentence, documents }
        }
    }
}
