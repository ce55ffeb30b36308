//! What a word's letters say that its vector may not: its endings, its start and its shape.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many rows the clues are hashed into.
pub const BUCKETS: i64 = 6144;

/// How many clues a word has.
pub const CLUES: usize = 6;

/// The rows of a word's last one to four letters, its first two, and its shape.
pub fn clues(form: &str) -> [i64; CLUES] {
    let lower = form.to_lowercase();
    let last =
        |count: usize| &lower[lower.char_indices().nth_back(count - 1).map_or(0, |(at, _)| at)..];
    let start = &lower[..lower.char_indices().nth(2).map_or(lower.len(), |(at, _)| at)];
    let clues = [last(1), last(2), last(3), last(4), start, &shape(form)];
    std::array::from_fn(|kind| {
        (xxh3_64_with_seed(clues[kind].as_bytes(), kind as u64) % BUCKETS as u64) as i64
    })
}

/// The first few runs of capitals, small letters, digits and marks: `Xx-9` for `Covid-19`.
fn shape(form: &str) -> String {
    let class = |letter: char| match letter {
        _ if letter.is_uppercase() => 'X',
        _ if letter.is_alphabetic() => 'x',
        _ if letter.is_numeric() => '9',
        _ => letter,
    };
    let mut classes: Vec<_> = form.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().take(5).collect()
}
