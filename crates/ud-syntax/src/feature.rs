use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Tree;

/// Something that a tree says about each word, for a model to use.
///
/// A model sees the feature's own columns, and after them one that is 1 for [`Value::Unknown`].
///
/// ```
/// use ud_syntax::{FeatureSet, SyntaxFeature, Tree, Value};
///
/// struct Leaf;
///
/// impl SyntaxFeature for Leaf {
///     fn name(&self) -> &str {
///         "leaf"
///     }
///
///     fn columns(&self) -> Vec<&str> {
///         vec!["yes", "no"]
///     }
///
///     fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
///         let category = |word| if tree.children(word).is_empty() { "yes" } else { "no" };
///         (0..tree.words().len()).map(category).map(Value::Category).collect()
///     }
/// }
///
/// let features = FeatureSet::builtin().with(Leaf)?.select(&["relation", "leaf"])?;
/// assert_eq!(features.width(), 46 + 3);
/// # Ok::<(), ud_syntax::Error>(())
/// ```
pub trait SyntaxFeature: Send + Sync {
    /// What users call it: letters, digits, `-` and `_`.
    fn name(&self) -> &str;

    /// Raise this when the values change, so that models trained on the old ones are refused.
    fn version(&self) -> u32 {
        1
    }

    /// The names of its categories or its numbers, without the unknown one.
    fn columns(&self) -> Vec<&str>;

    /// One value for each word of the tree.
    fn values(&self, tree: &Tree) -> Vec<Value<'_>>;
}

/// What a feature says about one word. It displays as the category, the numbers or `unknown`.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// The column of this name is 1, and the others are 0.
    Category(&'a str),
    /// A finite number for each column.
    Numbers(Vec<f32>),
    /// The feature cannot tell.
    Unknown,
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Category(name) => f.write_str(name),
            Self::Numbers(numbers) => {
                f.write_str(&numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

/// What a model's manifest keeps of a feature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureLayout {
    /// The feature's name.
    pub name: String,
    /// Its version.
    pub version: u32,
    /// How many columns it fills, the unknown one included.
    pub width: usize,
}

impl fmt::Display for FeatureLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} (version {}, {} columns)", self.name, self.version, self.width)
    }
}
