use std::{fs, thread};

use model_store::{Error, Model};

use crate::{Tagger, abc_weights, edited, file_names, saved, tagger};

#[test]
fn what_is_saved_is_what_opens() {
    let folder = saved();
    for (threshold, length) in [(0.0, 0), (0.1, 1), (1.0 / 3.0, 70_000), (f32::MIN_POSITIVE, 9)] {
        let weights: Vec<u8> = (0..=255).cycle().take(length).collect();
        let model = Model::new(Tagger { threshold }, weights);
        model.save(&folder).unwrap();
        assert_eq!(Model::open(&folder).unwrap(), model);
    }
}

#[test]
fn only_the_previous_weights_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let unrelated = format!("{}.safetensors", "0".repeat(64));
    fs::write(folder.path().join(&unrelated), "the user's").unwrap();
    for model in [tagger(0.1, "old"), tagger(0.2, "abc"), tagger(0.3, "abc")] {
        model.save(&folder).unwrap();
    }
    assert_eq!(file_names(&folder), [&unrelated, &abc_weights(), "manifest.json"]);
    assert_eq!(Model::open(&folder).unwrap(), tagger(0.3, "abc"));
}

#[test]
fn a_manifest_that_is_not_ours_is_kept() {
    let outside = format!("../{}", abc_weights());
    let edits = [("tagger", "parser"), ("kind", "name"), ("{", ""), (&abc_weights(), &outside)];
    for (from, to) in edits {
        let folder = edited(from, to);
        let contents = || (file_names(&folder), fs::read(folder.path().join("manifest.json")).ok());
        let before = contents();
        assert!(matches!(Model::<Tagger>::check_writable(&folder), Err(Error::Occupied { .. })));
        assert!(matches!(tagger(0.1, "new").save(&folder), Err(Error::Occupied { .. })));
        assert_eq!(contents(), before);
    }
}

#[test]
fn a_failed_save_leaves_the_old_model_whole() {
    let (old, folder) = (tagger(0.1, "old"), tempfile::tempdir().unwrap());
    old.save(&folder).unwrap();
    fs::create_dir(folder.path().join(abc_weights())).unwrap();
    let before = file_names(&folder);
    assert!(matches!(tagger(0.2, "abc").save(&folder), Err(Error::Write { .. })));
    assert!(matches!(tagger(f32::NAN, "new").save(&folder), Err(Error::Unsavable(_))));
    assert_eq!(file_names(&folder), before);
    assert_eq!(Model::open(&folder).unwrap(), old);
}

#[test]
fn checking_a_folder_leaves_nothing_behind() {
    let folder = saved();
    let check = |path: &str| Model::<Tagger>::check_writable(folder.path().join(path));
    check("").unwrap();
    check("new/deeper").unwrap();
    assert!(matches!(check("manifest.json"), Err(Error::NotAFolder(_))));
    assert!(matches!(check("manifest.json/below"), Err(Error::Write { .. })));
    assert_eq!(file_names(&folder), [&abc_weights(), "manifest.json"]);
}

#[test]
fn saved_files_have_ordinary_permissions() {
    let folder = saved();
    fs::write(folder.path().join("ordinary"), "").unwrap();
    let permissions = |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions();
    assert_eq!(permissions("manifest.json"), permissions("ordinary"));
    assert_eq!(permissions(&abc_weights()), permissions("ordinary"));
}

#[test]
fn rival_savers_and_readers_always_see_a_whole_model() {
    let folder = saved();
    thread::scope(|scope| {
        for threshold in [0.1, 0.2, 0.3] {
            let folder = &folder;
            scope.spawn(move || {
                for _ in 0..20 {
                    tagger(threshold, &threshold.to_string()).save(folder).unwrap();
                    let model = Model::<Tagger>::open(folder).unwrap();
                    assert_eq!(*model.weights, *model.manifest.threshold.to_string().as_bytes());
                }
            });
        }
    });
    assert_eq!(file_names(&folder).len(), 2);
}
