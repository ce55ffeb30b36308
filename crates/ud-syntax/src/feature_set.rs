use std::fmt;
use std::sync::Arc;

use crate::{Coverage, Error, FeatureLayout, Parse, SyntaxFeature, Tree, Value, features};

/// Features in the order of their columns. The default has none.
#[derive(Clone, Default)]
pub struct FeatureSet {
    features: Vec<Arc<dyn SyntaxFeature>>,
}

impl FeatureSet {
    /// Every feature of this crate, to [`select`](Self::select) from.
    pub fn builtin() -> Self {
        Self { features: features::registered() }
    }

    /// Adds a feature of your own after the others.
    pub fn with(mut self, feature: impl SyntaxFeature + 'static) -> Result<Self, Error> {
        let name = feature.name();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
            return Err(faulty(&feature, "its name must be letters, digits, - and _".into()));
        }
        self.push(Arc::new(feature))?;
        Ok(self)
    }

    /// The features with these names, in this order.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let mut selected = Self::default();
        for name in names.iter().map(AsRef::as_ref) {
            let feature = self.features.iter().find(|feature| feature.name() == name);
            selected.push(Arc::clone(feature.ok_or_else(|| Error::UnknownFeature {
                found: name.into(),
                known: self.names().map(String::from).collect(),
            })?))?;
        }
        Ok(selected)
    }

    /// The features that a model recorded. One that has changed since is an error.
    pub fn matching(&self, layout: &[FeatureLayout]) -> Result<Self, Error> {
        let selected = self.select(&layout.iter().map(|part| &part.name).collect::<Vec<_>>())?;
        match layout.iter().cloned().zip(selected.layout()).find(|(then, now)| then != now) {
            Some((expected, found)) => Err(Error::ChangedFeature { expected, found }),
            None => Ok(selected),
        }
    }

    /// The features' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.features.iter().map(|feature| feature.name())
    }

    /// Each feature's name, version and width.
    pub fn layout(&self) -> Vec<FeatureLayout> {
        let describe = |feature: &Arc<dyn SyntaxFeature>| FeatureLayout {
            name: feature.name().into(),
            version: feature.version(),
            width: feature.columns().len() + 1,
        };
        self.features.iter().map(describe).collect()
    }

    /// How many columns a word gets.
    pub fn width(&self) -> usize {
        self.layout().iter().map(|feature| feature.width).sum()
    }

    /// Whether there is no feature, so that nothing needs parsing.
    pub fn is_empty(&self) -> bool {
        self.features.is_empty()
    }

    /// Each feature's name, and its value on each word.
    pub fn values(&self, tree: &Tree) -> Result<Vec<(&str, Vec<Value<'_>>)>, Error> {
        let features = self.features.iter();
        features.map(|feature| Ok((feature.name(), checked_values(&**feature, tree)?))).collect()
    }

    /// Appends a row of [`width`](Self::width) numbers for each token, and counts the sentence.
    ///
    /// Every feature is unknown unless the parse is a tree of exactly these tokens.
    pub fn write(
        &self,
        tokens: &[impl AsRef<str>],
        parse: &Parse,
        rows: &mut Vec<f32>,
        coverage: &mut Coverage,
    ) -> Result<(), Error> {
        let (tree, width) = (coverage.admit(tokens, parse), self.width());
        let mut new_rows = vec![0.0; tokens.len() * width];
        let mut offset = 0;
        for feature in &self.features {
            let columns = feature.columns();
            let values = match tree {
                Some(tree) => checked_values(&**feature, tree)?,
                None => vec![Value::Unknown; tokens.len()],
            };
            for (row, value) in new_rows.chunks_mut(width).zip(values) {
                let row = &mut row[offset..=offset + columns.len()];
                match value {
                    Value::Numbers(numbers) => row[..columns.len()].copy_from_slice(&numbers),
                    Value::Category(name) => {
                        row[columns.iter().take_while(|column| **column != name).count()] = 1.0;
                    }
                    Value::Unknown => row[columns.len()] = 1.0,
                }
            }
            offset += columns.len() + 1;
        }
        rows.append(&mut new_rows);
        Ok(())
    }

    fn push(&mut self, feature: Arc<dyn SyntaxFeature>) -> Result<(), Error> {
        if self.names().any(|name| name == feature.name()) {
            return Err(Error::RepeatedFeature(feature.name().into()));
        }
        self.features.push(feature);
        Ok(())
    }
}

impl fmt::Debug for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

fn checked_values<'a>(
    feature: &'a dyn SyntaxFeature,
    tree: &Tree,
) -> Result<Vec<Value<'a>>, Error> {
    let (values, columns, words) = (feature.values(tree), feature.columns(), tree.words().len());
    if values.len() != words {
        return Err(faulty(feature, format!("it gave {} values for {words} words", values.len())));
    }
    let fits = |value: &Value<'_>| match value {
        Value::Category(name) => columns.contains(name),
        Value::Numbers(numbers) => {
            numbers.len() == columns.len() && numbers.iter().all(|n| n.is_finite())
        }
        Value::Unknown => true,
    };
    match values.iter().find(|value| !fits(value)) {
        Some(value) => {
            Err(faulty(feature, format!("{value} does not fit the columns {columns:?}")))
        }
        None => Ok(values),
    }
}

fn faulty(feature: &dyn SyntaxFeature, problem: String) -> Error {
    Error::FaultyFeature { name: feature.name().into(), problem }
}
