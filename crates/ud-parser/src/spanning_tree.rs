//! The best tree with one root, in time and memory quadratic in the words.
//!
//! This is Chu, Liu and Edmonds's algorithm as Tarjan arranged it for dense graphs. It contracts
//! cycles until one group of words is left, and only then takes an arc from the root, so that
//! there is exactly one (Gabow and Tarjan 1984).

use std::mem;

/// The best arc from some head into a group of words.
#[derive(Clone, Copy)]
struct Arc {
    score: f32,
    dependent: u32,
}

/// A word, or a contracted cycle of groups.
#[derive(Default)]
struct Group {
    /// One arc for each head, and last the one from the root.
    incoming: Vec<Arc>,
    /// The dependent and head of the arc that it chose.
    chosen: (usize, usize),
    parent: Option<usize>,
}

/// Each word's head, where `scores[word][head]` scores an arc. The root is its own head.
pub fn best_tree(scores: &[&[f32]]) -> Vec<usize> {
    let length = scores.len();
    let single = |(word, row): (usize, &&[f32])| {
        let arcs = row[..length].iter().chain([&row[word]]);
        let incoming = arcs.map(|&score| Arc { score, dependent: word as u32 }).collect();
        Group { incoming, ..Group::default() }
    };
    let mut groups: Vec<_> = scores.iter().enumerate().map(single).collect();
    let mut owners: Vec<_> = (0..length).collect();

    let mut path = Vec::from_iter(owners.first().copied());
    while let Some(&current) = path.last() {
        let group = &mut groups[current];
        let outside = (0..length).filter(|&head| owners[head] != current);
        let best =
            outside.max_by(|&a, &b| group.incoming[a].score.total_cmp(&group.incoming[b].score));
        let head = best.unwrap_or(length);
        let Arc { score, dependent } = group.incoming[head];
        group.chosen = (dependent as usize, head);
        group.incoming.iter_mut().for_each(|arc| arc.score -= score);

        let Some(&next) = owners.get(head) else { break };
        match path.iter().rposition(|&group| group == next) {
            Some(start) => {
                let merged = contract(&mut groups, path.drain(start..));
                owners
                    .iter_mut()
                    .filter(|owner| groups[**owner].parent.is_some())
                    .for_each(|owner| *owner = merged);
                path.push(merged);
            }
            None => path.push(next),
        }
    }
    expand(&groups, length)
}

fn contract(groups: &mut Vec<Group>, cycle: impl Iterator<Item = usize>) -> usize {
    let merged = groups.len();
    let arcs = cycle.map(|member| {
        groups[member].parent = Some(merged);
        mem::take(&mut groups[member].incoming)
    });
    let incoming = arcs.reduce(|mut best, others| {
        for (best, other) in
            best.iter_mut().zip(others).filter(|(best, other)| other.score > best.score)
        {
            *best = other;
        }
        best
    });
    groups.push(Group { incoming: incoming.unwrap_or_default(), ..Group::default() });
    merged
}

/// From the outermost group inward, each arc overrules those of the groups that it enters.
fn expand(groups: &[Group], length: usize) -> Vec<usize> {
    let (mut heads, mut settled) = (vec![0; length], vec![false; groups.len()]);
    for group in (0..groups.len()).rev() {
        if settled[group] {
            continue;
        }
        let (dependent, head) = groups[group].chosen;
        heads[dependent] = if head == length { dependent } else { head };
        let entered = std::iter::successors(Some(dependent), |&inner| groups[inner].parent);
        entered.take_while(|&inner| inner != group).for_each(|inner| settled[inner] = true);
    }
    heads
}

#[cfg(test)]
mod tests {
    use model_runtime::seeded;
    use rand::RngExt;

    use super::*;

    fn is_tree(heads: &[usize]) -> bool {
        let roots: Vec<_> = (0..heads.len()).filter(|&word| heads[word] == word).collect();
        let top = |word| heads.iter().fold(word, |word: usize, _| heads[word]);
        roots.len() == 1 && (0..heads.len()).all(|word| top(word) == roots[0])
    }

    #[test]
    fn it_finds_what_trying_every_tree_finds() {
        let mut random = seeded(1, 0);
        for length in (1..=5_usize).cycle().take(400) {
            // Few distinct scores, so that there are ties.
            let scores: Vec<_> =
                (0..length * length).map(|_| random.random_range(-9..9) as f32).collect();
            let rows: Vec<_> = scores.chunks(length).collect();
            let total =
                |heads: &[usize]| rows.iter().zip(heads).map(|(row, &head)| row[head]).sum::<f32>();
            let digits = |code: usize| {
                (0..length as u32)
                    .map(|place| code / length.pow(place) % length)
                    .collect::<Vec<_>>()
            };
            let trees = (0..length.pow(length as u32)).map(digits).filter(|heads| is_tree(heads));
            let best = trees.map(|heads| total(&heads)).fold(f32::MIN, f32::max);

            let found = best_tree(&rows);
            assert!(is_tree(&found), "{rows:?}");
            assert_eq!(total(&found), best, "{rows:?}");
        }
    }

    #[test]
    fn scores_that_are_not_numbers_still_give_a_tree() {
        let mut random = seeded(2, 0);
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0];
        let scores: Vec<_> = (0..300 * 300).map(|_| odd[random.random_range(0..4)]).collect();
        assert!(is_tree(&best_tree(&scores.chunks(300).collect::<Vec<_>>())));
        assert!(best_tree(&[]).is_empty());
    }
}
