use corpus_audit::{
    Audit, Corpora, Dev, Error, NearDuplicates, Partition, Protocol, Reason, TestOverlap,
};
use learner_text::Corpus;
use proptest::prelude::*;

use crate::{corpus, crowded_corpus, grouped, overlap, seeded, texts};

fn corpora([train, dev, test]: [Corpus; 3]) -> Corpora {
    Corpora {
        train: Partition::new("train", train),
        dev: Dev::Given(Partition::new("dev", dev)),
        test: Some(Partition::new("test", test)),
    }
}

fn reasons(partition: &Partition) -> Vec<Reason> {
    partition.removed().iter().map(|removal| removal.reason).collect()
}

fn any_protocol() -> impl Strategy<Value = Protocol> {
    let test_overlap = prop::sample::select(&[TestOverlap::TrimTest, TestOverlap::KeepTest]);
    let near = prop::sample::select(&[NearDuplicates::Report, NearDuplicates::Remove]);
    (prop::option::of(0.1..0.9), any::<u64>(), test_overlap, near).prop_map(
        |(internal_share, seed, test_overlap, near_duplicates)| Protocol {
            internal_share,
            seed,
            test_overlap,
            near_duplicates,
            ..Protocol::default()
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn partitions_share_nothing_and_every_loss_is_on_record(
        given in prop::array::uniform3(crowded_corpus()),
        protocol in any_protocol(),
    ) {
        let (sentences, test) = (given.iter().map(Corpus::len).sum::<usize>(), given[2].clone());
        let audit = match protocol.apply(corpora(given)) {
            Err(Error::TooLittle { .. } | Error::OneGroup) => return Err(TestCaseError::reject("too small")),
            outcome => outcome.unwrap(),
        };
        let all = audit.partitions();
        for (index, one) in all.iter().enumerate() {
            prop_assert!(all[..index].iter().all(|other| !overlap(one.corpus(), other.corpus())));
        }
        prop_assert_eq!(all.iter().map(|one| one.corpus().len() + one.removed().len()).sum::<usize>(), sentences);
        prop_assert_eq!((all[0].name(), all[all.len() - 1].name()), ("train", "test"));
        if protocol.test_overlap == TestOverlap::KeepTest {
            prop_assert_eq!(all[all.len() - 1].corpus(), &test);
        }
        if protocol.near_duplicates == NearDuplicates::Remove {
            prop_assert!(audit.near_duplicates().all(|(_, _, pairs)| pairs.is_empty()));
        }
    }
}

#[test]
fn a_sentence_is_charged_to_the_first_rule_that_it_breaks() {
    let train = grouped(&[
        ("bo", "Hello"),
        ("bo", "hello"),
        ("ana", "Hello"),
        ("ana", "Owls hoot"),
        ("bo", "Bees hum"),
        ("cy", "BEES hum"),
    ]);
    let dev = grouped(&[("ana", "HELLO")]);
    let test =
        grouped(&[("di", "Owls hoot"), ("di", "Owls hoot"), ("di", "bees hum"), ("bo", "Hm")]);
    let audit = Protocol::default().apply(corpora([train, dev, test])).unwrap();
    let [train, dev, test] = audit.partitions() else { panic!() };

    use Reason::{Repeated, SharedGroup, SharedSource};
    assert_eq!(reasons(train), [SharedGroup, SharedGroup, SharedSource, SharedSource, Repeated]);
    assert_eq!(texts(train.corpus()), ["Bees hum"]);
    assert_eq!(reasons(dev), []);
    // The test set keeps its repeats, and what training has already lost.
    assert_eq!(reasons(test), [SharedGroup, SharedSource]);
    assert_eq!(texts(test.corpus()), ["Owls hoot", "Owls hoot"]);
}

#[test]
fn near_duplicates_stay_unless_asked_to_go() {
    let given = || {
        corpora([
            corpus(&["The ferry to the island leave at seven every morning ."]),
            corpus(&["The ferry to the island leaves at seven every morning ."]),
            corpus(&["Nobody told me about the tickets ."]),
        ])
    };
    let reported = Protocol::default().apply(given()).unwrap();
    assert_eq!(reported.manifest().partitions[1].near_duplicates["train"], 1);
    assert_eq!(reported.manifest().partitions[2].near_duplicates["train"], 0);
    assert!(reported.partitions().iter().all(|partition| partition.removed().is_empty()));

    let strict = Protocol { near_duplicates: NearDuplicates::Remove, ..Protocol::default() };
    assert_eq!(reasons(&strict.apply(given()).unwrap().partitions()[0]), [Reason::NearDuplicate]);
}

#[test]
fn an_audit_refuses_partitions_that_overlap_or_cannot_name_a_file() {
    let error = |name, row| {
        let first = Partition::new("one", grouped(&[("ana", "Owls hoot")]));
        let second = Partition::new(name, grouped(&[row]));
        Audit::new(vec![first, second], &Protocol::default()).unwrap_err()
    };
    assert_eq!(error("two", ("ana", "Bees hum")).to_string(), "two has a shared group with one");
    assert_eq!(error("two", ("bo", "OWLS hoot")).to_string(), "two has a shared source with one");
    for name in ["ONE", "../two", "=two", "a,b", ""] {
        assert!(matches!(error(name, ("bo", "Bees hum")), Error::Name(_)));
    }
}
