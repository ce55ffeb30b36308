use error_types::{
    Analysis, EditInContext, NO_WORD, Operation, Profile, RecallBound, RecallBounds,
    Representatives, Sercl, Side, Survey,
};
use m2_labels::{Annotator, Edit, M2Reader, M2Writer, Sentence};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ud_syntax::{StoredParses, Word};

const SCHEMES: [Sercl; 3] = [Sercl::Pos, Sercl::Relation, Sercl::Feature];

/// Words written as `form/UPOS/head/relation`, with `/features` if they have any.
fn words(text: &str) -> Vec<Word> {
    Vec::from_iter(text.split_whitespace().map(|word| {
        let fields = Vec::from_iter(word.split('/'));
        Word {
            upos: fields[1].into(),
            head: fields[2].parse().ok(),
            relation: fields[3].into(),
            features: fields.get(4).unwrap_or(&"_").to_string(),
            ..Word::new(fields[0])
        }
    }))
}

fn whole<'a>(source: &'a [Word], corrected: &'a [Word]) -> EditInContext<'a> {
    let side = |words: &'a [Word]| Side::new(words, 0..words.len()).unwrap();
    EditInContext { source: side(source), corrected: side(corrected) }
}

fn types(source: &str, corrected: &str) -> [String; 3] {
    SCHEMES.map(|scheme| scheme.error_type(&whole(&words(source), &words(corrected))))
}

#[test]
fn the_representative_is_nearest_the_root_and_then_leftmost() {
    let sentence = words(
        "the/DET/3/det old/ADJ/3/amod dog/NOUN/4/nsubj ran/VERB/0/root \
         to/ADP/6/case us/PRON/4/obl today/NOUN/4/obl:unmarked",
    );
    let representative = |range| {
        let side = Side::new(&sentence, range).unwrap();
        let words = Representatives::of(&EditInContext { source: side, corrected: side });
        words.map(|words| words.source().unwrap().form.clone()).unwrap_or_default()
    };
    assert_eq!([0..2, 0..3, 0..7, 4..7, 2..2].map(representative), ["the", "dog", "ran", "us", ""]);
}

#[test]
fn types_name_the_operation_and_the_change() {
    assert_eq!(types("", "a/DET/0/det"), ["M:DET", "M:det", "M:DET"]);
    assert_eq!(types("to/ADP/0/case", ""), ["U:ADP", "U:case", "U:ADP"]);
    assert_eq!(
        types("quick/ADJ/0/xcomp/Degree=Pos", "quickly/ADV/0/advmod"),
        ["R:ADJ->ADV", "R:xcomp->advmod", "R:ADJ->ADV"]
    );
    assert_eq!(
        types("a/NOUN/0/nsubj/Case=Nom|Number=Sing", "b/NOUN/0/nsubj:pass/Case=Gen|Number=Plur"),
        ["R:NOUN", "R:nsubj", "R:NOUN:Case=Nom->Gen+Number=Sing->Plur"]
    );
}

#[test]
fn features_of_one_side_count_only_alone_and_a_typo_never() {
    let feature = |source, corrected| {
        types(&format!("a/VERB/0/root/{source}"), &format!("b/VERB/0/root/{corrected}"))[2].clone()
    };
    assert_eq!(feature("VerbForm=Inf", "Mood=Ind|VerbForm=Fin"), "R:VERB:VerbForm=Inf->Fin");
    assert_eq!(feature("VerbForm=Part", "VerbForm=Part|Voice=Pass"), "R:VERB:Voice=_->Pass");
    assert_eq!(feature("Typo=Yes|VerbForm=Inf", "VerbForm=Inf"), "R:VERB");
}

#[test]
fn an_edit_without_a_parse_says_so() {
    let mut sentence = Sentence::new(["He", "go"]);
    sentence.push(Edit::new(1..2, "R", "goes", Annotator(0))).unwrap();
    let analysis = Analysis::new([&sentence], None).unwrap();
    assert_eq!(Sercl::Pos.error_type(&analysis.edits().next().unwrap().context), "R:UNPARSED");
    let survey = Survey::new([&sentence], Annotator(0), &StoredParses::default()).unwrap();
    assert_eq!((survey.edits().len(), survey.unparsed()), (0, 1));
}

fn parses() -> StoredParses {
    let sentences = [
        "Dog/NOUN/2/nsubj/Number=Sing run/VERB/0/root quick/ADJ/2/advmod",
        "Dogs/NOUN/2/nsubj/Number=Plur run/VERB/0/root quickly/ADV/2/advmod",
        "Dog/NOUN/2/nsubj/Number=Sing run/VERB/0/root",
        "Be/AUX/2/cop quick/ADJ/0/root",
        "Be/AUX/2/cop quick/ADJ/0/root !/PUNCT/2/punct",
    ];
    sentences.map(|text| ud_syntax::Sentence::new(words(text))).into_iter().collect()
}

fn corpus() -> Vec<Sentence> {
    let m2 = "S Dog run quick\n\
              A 0 1|||number|||Dogs|||REQUIRED|||-NONE-|||0\n\
              A 2 3|||form|||quickly|||REQUIRED|||-NONE-|||0\n\
              A 2 3|||extra||||||REQUIRED|||-NONE-|||1\n\n\
              S Be quick\n\
              A 0 1|||UNK|||Be|||REQUIRED|||-NONE-|||0\n\
              A 1 2|||same|||quick|||REQUIRED|||-NONE-|||0\n\n\
              S Be quick\n\n\
              S Be quick\n\
              A 2 2|||stop|||!|||REQUIRED|||-NONE-|||1\n";
    M2Reader::from_reader(m2.as_bytes(), "corpus.m2").collect::<Result<_, _>>().unwrap()
}

#[test]
fn a_survey_counts_one_annotators_real_changes() {
    let survey = Survey::new(&corpus(), Annotator(0), &parses()).unwrap();
    assert!(survey.pos_matrix().cells().eq([("ADJ", "ADV", 1), ("NOUN", "NOUN", 1)]));
    assert_eq!(survey.relation_matrix().diagonal(), 2);
    assert!(survey.feature_matrix("NOUN", "Number").cells().eq([("Sing", "Plur", 1)]));
    assert_eq!(survey.changed_features(), [("NOUN", "Number")]);
    assert_eq!(SCHEMES.map(|scheme| survey.syntactic(scheme).edits().len()), [1, 0, 2]);
    assert_eq!(survey.against_given(Sercl::Pos).get("R:ADJ->ADV", "form"), 1);
    assert_eq!(survey.types(Sercl::Relation), [("R:advmod".into(), 1), ("R:nsubj".into(), 1)]);
    assert_eq!(survey.association(), Some(1.0));
    assert!(survey.doing(&[Operation::Insertion, Operation::Deletion]).edits().is_empty());
}

#[test]
fn a_profile_counts_each_word_that_the_annotator_read_once() {
    let [first, second] =
        [0, 1].map(|number| Profile::new(&corpus(), Annotator(number), &parses()).unwrap());
    assert!(first.tags().eq([("ADJ", 3), ("AUX", 2), ("NOUN", 1), ("VERB", 1)]));
    assert_eq!((first.survival("ADJ"), first.survival("NOUN")), (Some(2.0 / 3.0), Some(1.0)));
    assert_eq!((first.rate("ADJ", "ADV"), first.survival("ADV")), (Some(1.0 / 3.0), None));
    assert_eq!(second.rate("ADJ", NO_WORD), Some(1.0 / 3.0));
    assert_eq!(second.rate(NO_WORD, "PUNCT"), Some(1.0 / 7.0));

    let alike = second.similarity(&second);
    assert!(alike.error_correlation.unwrap() > 1.0 - 1e-12 && alike.mean_difference == Some(0.0));
    let unlike = first.similarity(&second);
    assert!((0.9..1.0).contains(&unlike.correlation.unwrap()));
    assert_eq!(Profile::default().similarity(&first).correlation, None);
}

#[test]
fn recall_bounds_count_changes_whether_right_or_not() {
    let [reference, system] =
        [0, 1].map(|number| Survey::new(&corpus(), Annotator(number), &parses()).unwrap());
    let bounds = RecallBounds::new(&reference, &system, Sercl::Pos);
    assert_eq!(bounds.total(), RecallBound { reference: 1, system: 2 });
    assert_eq!(bounds.by_type()[0], ("R:ADJ->ADV", RecallBound { reference: 1, system: 0 }));
    assert_eq!((bounds.get("R:ADJ->ADV").ratio(), bounds.get("U:ADJ").ratio()), (Some(0.0), None));
}

fn any_word() -> impl Strategy<Value = Word> {
    let label = || "[a|=: \n_]{1,6}";
    (label(), label(), label(), prop::option::of(0..6usize)).prop_map(
        |(upos, relation, features, head)| Word {
            upos,
            relation,
            features,
            head,
            ..Word::new("w")
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_labels_and_heads_give_a_type_that_survives_m2(
        source in prop::collection::vec(any_word(), 0..4),
        corrected in prop::collection::vec(any_word(), 0..4),
    ) {
        for scheme in SCHEMES {
            let error_type = scheme.error_type(&whole(&source, &corrected));
            let mut sentence = Sentence::new(["w"]);
            sentence.push(Edit::new(0..1, error_type, "v", Annotator(0))).unwrap();
            let mut m2 = Vec::new();
            M2Writer::new(&mut m2).write(&sentence).unwrap();
            let read = M2Reader::from_reader(&m2[..], "types.m2").next().unwrap().unwrap();
            prop_assert_eq!(read, sentence);
        }
    }
}
