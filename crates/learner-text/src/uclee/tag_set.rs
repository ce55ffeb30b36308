use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use m2_labels::Location;
use serde::{Deserialize, Serialize};
use text_input::{Error, Lines};

use super::TagError;
use super::markup::is_tag_name;

/// The tags that may be used, what each means, and the coarse categories that they fall in.
///
/// A file has a tag and its description on each line, under a `[CATEGORY]` line with a description
/// of its own. A tag above every category is its own. Lines that start with `#` are comments.
///
/// ```
/// use learner_text::TagSet;
/// use text_input::Lines;
///
/// let file = "[G] Grammar\nGA  Articles\nGVT Tenses\n";
/// let set = TagSet::from_lines(Lines::from_reader(file.as_bytes(), "mine.tags"))?;
/// assert_eq!((set.category_of("GVT"), set.tags().len()), ("G", 2));
/// assert_eq!(set.coarse().tags()[0].description, "Grammar");
/// assert_eq!(TagSet::found(["DMCC", "FS"]).category_of("DMCC"), "DMC");
/// # Ok::<(), learner_text::TagError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TagSet {
    tags: Vec<TagDefinition>,
    categories: Vec<TagCategory>,
}

/// One tag of a [`TagSet`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TagDefinition {
    /// Its name in markup.
    pub name: String,
    /// The name of its coarse category.
    pub category: String,
    /// What it is for. It may be empty.
    pub description: String,
}

/// A group of related tags.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TagCategory {
    /// Its name, which stands for each of its tags in coarse markup.
    pub name: String,
    /// What its tags share. It may be empty.
    pub description: String,
}

impl TagSet {
    /// The Louvain tags, as adapted for chats: 57 in nine categories.
    pub fn louvain() -> Self {
        let lines = Lines::from_reader(&include_bytes!("louvain.tags")[..], "louvain.tags");
        Self::from_lines(lines).expect("the built-in tag set is well formed")
    }

    /// The tags named, sorted. A [Louvain](Self::louvain) tag or category brings its description
    /// and category, and any other is a category of its own.
    pub fn found<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let (louvain, mut set) = (Self::louvain(), Self::default());
        for name in names.into_iter().collect::<BTreeSet<_>>() {
            let category = louvain.category_of(name);
            let about = louvain.category(category).map_or("", |known| &known.description);
            set.add_category(category, about);
            set.add_tag(name, category, louvain.get(name).map_or(about, |tag| &tag.description));
        }
        set
    }

    /// Reads a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, TagError> {
        Self::from_lines(Lines::from_path(path)?)
    }

    /// Reads the remaining lines.
    pub fn from_lines(mut lines: Lines<impl Read>) -> Result<Self, TagError> {
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ':' | ',' | ';');
        let (mut set, mut category) = (Self::default(), None);
        while let Some(line) = lines.next_line()? {
            let text = line.text().trim_matches(is_separator);
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let (head, description) = text.split_once(is_separator).unwrap_or((text, ""));
            let description = description.trim_start_matches(is_separator);
            let heading = head.strip_prefix('[').and_then(|head| head.strip_suffix(']'));
            if !is_tag_name(heading.unwrap_or(head)) {
                let expected = "a tag's name or a [CATEGORY], and then its description";
                return Err(line.malformed(expected, text).into());
            } else if let Some(name) = heading {
                set.add_category(name, description);
                category = Some(name.to_owned());
            } else if set.get(head).is_some() {
                return Err(line.malformed("each tag once", head).into());
            } else {
                let category = category.as_deref().unwrap_or(head);
                set.add_category(category, description);
                set.add_tag(head, category, description);
            }
        }
        if set.tags.is_empty() {
            let location = Location { name: lines.name().clone(), line: 1 };
            return Err(Error::malformed(location, "at least one tag", "").into());
        }
        Ok(set)
    }

    /// The tags, in order.
    pub fn tags(&self) -> &[TagDefinition] {
        &self.tags
    }

    /// The categories, in order.
    pub fn categories(&self) -> &[TagCategory] {
        &self.categories
    }

    /// The tag of this name.
    pub fn get(&self, name: &str) -> Option<&TagDefinition> {
        self.tags.iter().find(|tag| tag.name == name)
    }

    /// A tag's category. A name outside the set is its own.
    pub fn category_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.get(name).map_or(name, |tag| &tag.category)
    }

    /// The set whose tags are this one's categories.
    pub fn coarse(&self) -> Self {
        let mut set = Self { tags: Vec::new(), categories: self.categories.clone() };
        for TagCategory { name, description } in &self.categories {
            set.add_tag(name, name, description);
        }
        set
    }

    fn category(&self, name: &str) -> Option<&TagCategory> {
        self.categories.iter().find(|category| category.name == name)
    }

    fn add_category(&mut self, name: &str, description: &str) {
        if self.category(name).is_none() {
            self.categories
                .push(TagCategory { name: name.into(), description: description.into() });
        }
    }

    fn add_tag(&mut self, name: &str, category: &str, description: &str) {
        let (name, category, description) = (name.into(), category.into(), description.into());
        self.tags.push(TagDefinition { name, category, description });
    }
}
