use std::path::PathBuf;

use learner_text::{Corpus, Language, TokenizedSentence, split, split_markdown};

#[test]
fn only_plainly_foreign_text_is_disowned() {
    let english = Language::english();
    for text in [
        "Hier soir nous sommes allés au cinéma avec des amis, puis on a dîné.",
        "Ayer fui a la playa con mi familia y no me gustó el agua fría.",
        "Wij wonen in een klein huis en het is altijd erg gezellig bij ons thuis.",
        "Вчера мы долго гуляли по городу, а потом пили чай у бабушки.",
        "我每天早上七点起床，然后坐公共汽车去学校。",
        "IERI SONO ANDATO AL MARE CON LA MIA FAMIGLIA.",
    ] {
        assert!(english.disowns(&split(text)), "{text}");
    }
    for text in [
        "",
        "Bonjour !",
        "i liek futbol becos is veri gud, my frend plei evri dey wit mi",
        "Anna Petrova, Li Wei, Jorge Ruiz, Aiko Sato, Omar Haddad, Eva Novak: 1 2 3 4 5 6 7 8",
        "Call `a` `b` `c` `d` `e` `f` `g` `h` `i` `j`.",
    ] {
        assert!(!english.disowns(&split_markdown(text)), "{text}");
    }
    assert_eq!(Language::learn([&["few".to_owned()][..]].into_iter()), None);
}

fn corpus(name: &str) -> Corpus {
    let data = PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora"));
    Corpus::from_path(data.join(name)).unwrap()
}

/// The share of runs of `length` sentences that the language disowns.
fn disowned(language: &Language, name: &str, length: usize) -> f64 {
    let corpus = corpus(name);
    let sentences: Vec<_> = corpus
        .entries()
        .iter()
        .map(|entry| TokenizedSentence::from_tokens(entry.tokens()))
        .collect();
    let runs = sentences.chunks_exact(length);
    let (all, count) = (runs.len(), runs.filter(|run| language.disowns(*run)).count());
    println!("{name}, in runs of {length}: {count} of {all}");
    count as f64 / all as f64
}

const GERMAN: &str = "multiged/de_falko-merlin_dev.tsv";
const ITALIAN: &str = "multiged/it_merlin_dev.tsv";
const RUSSIAN: &str = "russian-learner/gera/GERA.dev.m2";
const ENGLISH: &str = "wi+locness/m2/ABCN.dev.gold.bea19.m2";

#[test]
#[ignore = "needs GED_DATA"]
fn learners_english_passes_and_other_languages_do_not() {
    let english = Language::english();
    for name in ["wi+locness/m2/A.train.gold.bea19.m2", ENGLISH, "fce/m2/fce.dev.gold.bea19.m2"] {
        assert!(disowned(&english, name, 1) < 0.001);
        assert_eq!(disowned(&english, name, 5), 0.0);
    }
    for name in [GERMAN, ITALIAN, RUSSIAN] {
        assert!(disowned(&english, name, 1) > 0.3 && disowned(&english, name, 5) > 0.95);
    }
}

#[test]
#[ignore = "needs GED_DATA"]
fn a_learned_language_passes_its_own_text_and_disowns_english() {
    let learn = |name| Language::learn(corpus(name).entries().iter().map(|entry| entry.tokens()));
    assert_eq!(learn(ENGLISH), Some(Language::english()));
    for (training, own) in
        [("multiged/it_merlin_train.tsv", ITALIAN), ("russian-learner/gera/GERA.train.m2", RUSSIAN)]
    {
        let language = learn(training).unwrap();
        assert_eq!([1, 5].map(|length| disowned(&language, own, length)), [0.0; 2]);
        assert!(disowned(&language, ENGLISH, 10) > 0.3);
    }
}
