use ud_syntax::{Coverage, Error, FeatureSet, Parser, StoredParses, SyntaxFeature, Tree, Value};

use crate::with_heads;

/// A feature from outside the crate, which gives every word the same value.
struct Constant(Value<'static>);

impl SyntaxFeature for Constant {
    fn name(&self) -> &str {
        "constant"
    }

    fn columns(&self) -> Vec<&str> {
        vec!["a", "b"]
    }

    fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
        vec![self.0.clone(); tree.words().len()]
    }
}

fn columns(value: Value<'static>) -> Result<Vec<f32>, Error> {
    let features =
        FeatureSet::builtin().with(Constant(value))?.select(&["clause-depth", "constant"])?;
    let (parse, mut rows) = (Ok(with_heads(&[0]).try_into().unwrap()), Vec::new());
    features.write(&["w1"], &parse, &mut rows, &mut Coverage::default())?;
    assert_eq!(rows[..6], [1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    Ok(rows.split_off(6))
}

#[test]
fn an_outside_feature_fills_its_own_columns() {
    assert_eq!(columns(Value::Category("b")).unwrap(), [0.0, 1.0, 0.0]);
    assert_eq!(columns(Value::Numbers(vec![0.5, -2.0])).unwrap(), [0.5, -2.0, 0.0]);
    assert_eq!(columns(Value::Unknown).unwrap(), [0.0, 0.0, 1.0]);
    for faulty in
        [Value::Category("c"), Value::Numbers(vec![1.0]), Value::Numbers(vec![f32::NAN; 2])]
    {
        assert!(matches!(columns(faulty), Err(Error::FaultyFeature { .. })));
    }
}

#[test]
fn a_mismatch_or_a_cycle_gives_unknown_features_and_is_counted() {
    let parser: StoredParses = [with_heads(&[2, 1]), with_heads(&[0])].into_iter().collect();
    let sentences = [vec!["w1"], vec!["w1", "w2"], vec!["other"], vec!["W1"]];
    let mut parses = parser.parse(&sentences).unwrap();
    parses[3] = parses[0].clone();

    let features = FeatureSet::builtin().select(&["clause-depth"]).unwrap();
    let (mut rows, mut coverage) = (Vec::new(), Coverage::default());
    for (tokens, parse) in sentences.iter().zip(&parses) {
        features.write(tokens, parse, &mut rows, &mut coverage).unwrap();
    }
    assert_eq!(rows.chunks(6).map(|row| row[5]).collect::<Vec<_>>(), [0.0, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(coverage, Coverage { parsed: 1, mismatched: 2, not_trees: 1 });
    assert!(coverage.to_string().starts_with("3 of 4 sentences have unknown syntax"));
}

#[test]
fn a_model_gets_back_the_features_that_it_recorded_and_no_others() {
    let all = FeatureSet::builtin();
    let mut layout = all.select(&["clause-depth", "relation"]).unwrap().layout();
    assert_eq!(layout.iter().map(|feature| feature.width).collect::<Vec<_>>(), [6, 46]);
    assert_eq!(all.matching(&layout).unwrap().layout(), layout);

    layout[1].version += 1;
    assert!(matches!(all.matching(&layout), Err(Error::ChangedFeature { .. })));
    assert!(matches!(all.select(&["relations"]), Err(Error::UnknownFeature { .. })));
    assert!(matches!(all.select(&["relation"; 2]), Err(Error::RepeatedFeature(_))));
}

#[test]
fn every_registered_feature_has_its_own_name_and_keeps_the_contract() {
    let all = FeatureSet::builtin();
    let features = all.select(&all.names().collect::<Vec<_>>()).unwrap();
    for heads in [&[][..], &[0], &[2, 0, 2, 3]] {
        let tree = with_heads(heads).try_into().unwrap();
        assert!(
            features.values(&tree).unwrap().iter().all(|(_, values)| values.len() == heads.len())
        );
    }
}
