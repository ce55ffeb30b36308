use std::iter;

use ud_syntax::{Error, Parse, Parser, Tree};

use crate::normalize;

/// Shows a parser each word [as the corpora spell it](normalize), and gives back the word as typed.
#[derive(Clone, Debug)]
pub struct Normalizing<P>(pub P);

impl<P: Parser> Parser for Normalizing<P> {
    fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Parse>, Error> {
        let plain: Vec<Vec<_>> = sentences
            .iter()
            .map(|words| words.iter().map(|word| normalize(word)).collect())
            .collect();
        let plain: Vec<_> =
            plain.iter().map(|words| words.iter().map(|word| &**word).collect()).collect();
        let parses = iter::zip(self.0.parse(&plain)?, sentences).map(|(parse, typed)| {
            let mut sentence = parse?.into_sentence();
            for (word, typed) in iter::zip(sentence.words_mut(), typed) {
                (*typed).clone_into(&mut word.form);
            }
            Ok(Tree::try_from(sentence)?)
        });
        Ok(parses.collect())
    }
}
