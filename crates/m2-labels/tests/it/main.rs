//! M2 and token TSV files, as people save them and as the corpora hold them.

mod corpora;
mod m2;
mod properties;
mod tsv;

use m2_labels::{Error, M2Reader, M2Writer, Sentence};

fn read_m2(text: &str) -> Result<Vec<Sentence>, Error> {
    M2Reader::from_reader(text.as_bytes(), "in.m2").collect()
}

fn write_m2(sentences: &[Sentence]) -> String {
    let mut writer = M2Writer::new(Vec::new());
    sentences.iter().for_each(|sentence| writer.write(sentence).unwrap());
    String::from_utf8(writer.into_inner()).unwrap()
}
