//! The built-in features. To add one, write its file and name it below.

use std::sync::Arc;

use crate::SyntaxFeature;

macro_rules! register {
    ($($file:ident::$feature:ident,)*) => {
        $(mod $file;)*

        pub fn registered() -> Vec<Arc<dyn SyntaxFeature>> {
            vec![$(Arc::new($file::$feature)),*]
        }
    };
}

register! {
    relation::Relation,
    clause_depth::ClauseDepth,
    agreement::Agreement,
    head_distance::HeadDistance,
}

/// For tests: a feature's values on words given as `FORM FEATS HEAD DEPREL`, with commas between.
#[cfg(test)]
fn shown(feature: &dyn SyntaxFeature, words: &str) -> String {
    use crate::{Sentence, Word};

    let word = |text: &str| {
        let [form, features, head, relation] = text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            panic!("expected FORM FEATS HEAD DEPREL, found {text:?}");
        };
        let (features, relation) = (features.into(), relation.into());
        Word { features, head: head.parse().ok(), relation, ..Word::new(form) }
    };
    let tree = Sentence::new(words.split(',').map(word).collect()).try_into().unwrap();
    feature.values(&tree).iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
