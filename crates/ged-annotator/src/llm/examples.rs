//! Training turns as a prompt's examples: as many with tags as without, and never the target.

use std::collections::HashSet;

use learner_text::TaggedText;
use model_runtime::Random;
use rand::seq::{IndexedRandom, SliceRandom};

/// Texts without tags, and texts with them. None is there twice.
pub struct Pool<'a>([Vec<&'a TaggedText>; 2]);

impl<'a> Pool<'a> {
    pub fn new(texts: impl Iterator<Item = &'a TaggedText>) -> Self {
        let mut seen = HashSet::new();
        let distinct = texts.filter(|text| seen.insert(text.text()));
        let (untagged, tagged) = distinct.partition(|text| text.tags().is_empty());
        Self([untagged, tagged])
    }

    /// `count` of each kind, or all that there are, in a random order.
    pub fn draw(&self, count: usize, targets: &[&str], random: &mut Random) -> Vec<&'a TaggedText> {
        let mut drawn = Vec::new();
        for kind in &self.0 {
            let candidates = kind.sample(random, count + targets.len()).copied();
            drawn.extend(candidates.filter(|text| !targets.contains(&text.text())).take(count));
        }
        drawn.shuffle(random);
        drawn
    }
}

/// The indices of the first `count` of each kind that are not the target.
pub fn choose(drawn: &[TaggedText], count: usize, target: &str) -> Vec<usize> {
    let mut taken = [0; 2];
    let is_shown = |&index: &usize| {
        let taken = &mut taken[usize::from(drawn[index].tags().is_empty())];
        *taken += 1;
        *taken <= count
    };
    (0..drawn.len()).filter(|&index| drawn[index].text() != target).filter(is_shown).collect()
}

#[cfg(test)]
mod tests {
    use model_runtime::seeded;

    use super::*;

    #[test]
    fn each_kind_has_its_count_and_the_target_is_never_shown() {
        let text = |n| if n < 5 { format!("a{n}") } else { format!(r#"<X corr="">a{n}</X>"#) };
        let texts: Vec<TaggedText> =
            (0..10).chain(0..10).map(|n| text(n).parse().unwrap()).collect();
        let pool = Pool::new(texts.iter());
        let check = |shown: Vec<&TaggedText>, target: &str| {
            let tagged = shown.iter().filter(|text| !text.tags().is_empty()).count();
            let distinct: HashSet<_> = shown.iter().map(|text| text.text()).collect();
            assert_eq!((tagged, distinct.len(), distinct.contains(target)), (3, 6, false));
        };
        for (seed, target) in (0..).zip(texts.iter().map(TaggedText::text)) {
            check(pool.draw(3, &["a1", target], &mut seeded(seed, 0)), target);
            let kept: Vec<_> =
                pool.draw(4, &[], &mut seeded(seed, 0)).into_iter().cloned().collect();
            check(choose(&kept, 3, target).into_iter().map(|index| &kept[index]).collect(), target);
        }
        assert_eq!(pool.draw(10, &["a0"], &mut seeded(0, 0)).len(), 9);
    }
}
