use crate::{SyntaxFeature, Tree, Value};

/// On which side of the word its head lies, and how many words away.
pub struct HeadDistance;

const BEFORE: [&str; 5] = ["-1", "-2", "-3..4", "-5..8", "-9.."];
const AFTER: [&str; 5] = ["+1", "+2", "+3..4", "+5..8", "+9.."];

impl SyntaxFeature for HeadDistance {
    fn name(&self) -> &str {
        "head-distance"
    }

    fn columns(&self) -> Vec<&str> {
        [&["root"][..], &BEFORE, &AFTER].concat()
    }

    fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
        let category = |word: usize| {
            let Some(head) = tree.head(word) else { return "root" };
            let band = word.abs_diff(head).next_power_of_two().ilog2() as usize;
            (if head < word { BEFORE } else { AFTER })[band.min(AFTER.len() - 1)]
        };
        (0..tree.words().len()).map(category).map(Value::Category).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::shown;

    #[test]
    fn distances_fall_into_bands_that_double() {
        let words = format!("Oh _ 2 discourse, no _ 0 root{}", ", ! _ 2 punct".repeat(9));
        let bands = "+1 root -1 -2 -3..4 -3..4 -5..8 -5..8 -5..8 -5..8 -9..";
        assert_eq!(shown(&HeadDistance, &words), bands);
    }
}
