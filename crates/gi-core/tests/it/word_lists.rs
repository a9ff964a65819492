//! Words in memory, and the columns that hold them.

use gi_core::format::{SampleFile, SampleFormat, SampleReader};
use gi_core::strategies::seeded;
use gi_core::{Alphabet, Sample};
use proptest::prelude::*;

fn one_word(reader: &SampleReader, text: &str) -> Option<Vec<String>> {
    let mut words = reader.words();
    words.push_text(text, true).ok()?;
    let SampleFile { sample, .. } = words.finish(None).unwrap();
    Some(sample.alphabet().decode(sample.row(0)?.word))
}

#[test]
fn a_text_is_cut_as_the_model_needs() {
    let knowing = |names: &[&str]| SampleReader::new().for_alphabet(&Alphabet::new(names));
    let tokens = SampleReader::new().format(SampleFormat::Tokens);
    assert_eq!(
        one_word(&knowing(&["g", "o"]), "go ").unwrap(),
        ["g", "o", " "]
    );
    assert_eq!(one_word(&knowing(&["go"]), "go on").unwrap(), ["go", "on"]);
    assert_eq!(one_word(&tokens, "go on").unwrap(), ["go", "on"]);
    assert_eq!(one_word(&knowing(&["go on"]), "go on"), None);
}

#[test]
fn each_word_needs_a_class() {
    let mut words = SampleReader::new().words();
    words.push_text("a", false).unwrap();
    assert!(words.clone().finish(Some(Vec::new())).is_err());
    let file = words.finish(Some(vec!["x".into()])).unwrap();
    assert_eq!(file.into_classes().count_of(&"x".into()), 1);
}

#[test]
fn a_table_of_strings_names_its_columns() {
    let columns = |text: &str| {
        let stream = SampleReader::new().open(text.as_bytes()).unwrap();
        stream.or_table(true).string_columns().unwrap()
    };
    let found = columns("label,word\n1,ab\n0,ba\n").unwrap();
    assert_eq!([found.string, found.label], [["word"], ["label"]]);
    assert_eq!(columns("id,event\n1,open\n1,close\n"), None);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn texts_are_their_characters(texts in prop::collection::vec("[ab é#\t]{0,5}", 0..8)) {
        let mut words = SampleReader::new().words();
        for text in &texts {
            words.push_text(text, true).unwrap();
        }
        let expected = Sample::from_strs(&texts, []).unwrap();
        prop_assert_eq!(words.finish(None).unwrap().sample, expected);
    }
}
