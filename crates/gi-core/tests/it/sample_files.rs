//! Reading and writing samples.

use gi_core::Alphabet;
use gi_core::format::SampleFormat::{self, Abbadingo, Chars, Pautomac, Stamina, Tokens};
use gi_core::format::{SampleFile, SampleReader, SampleWarning};
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

/// Rows as `+a.b`, `-` or `?c`.
pub fn rows(file: &SampleFile) -> String {
    let sign = |label: Option<&bool>| label.map_or("?", |&label| if label { "+" } else { "-" });
    let rows = file
        .sample
        .rows()
        .map(|row| sign(row.label).to_owned() + &file.sample.alphabet().decode(row.word).join("."));
    rows.collect::<Vec<_>>().join(" ")
}

fn read(text: &str) -> (SampleFormat, String) {
    let file = SampleReader::new()
        .read(text)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
    (file.format, rows(&file))
}

const CLEAN: &[(&str, SampleFormat, &str)] = &[
    ("3 2\n1 0\n0 1 a\n-1 2 go a\n", Abbadingo, "+ -a ?go.a"),
    ("+ 3 12\n# note\n-\n? 12\n", Stamina, "+3.12 - ?12"),
    ("3 2\n1 0\n0\n2 1 1\n", Pautomac, "+0 + +1.1"),
    ("ab\t1\n\tFALSE\né\t+\nb\t?\n", Chars, "+a.b - +é ?b"),
    ("0110\t1\n1\t0\n", Chars, "+0.1.1.0 -1"),
    ("ab\n#\n", Chars, "+a.b +#"),
    ("go on\tTrue\nstop\t-\n", Tokens, "+go.on -stop"),
    ("5 5 22\n7\n", Tokens, "+5.5.22 +7"),
];

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    for &(clean, format, expected) in CLEAN {
        let mut variants = vec![
            clean.to_owned(),
            clean.trim_end().to_owned(),
            gi_core::text::read(format!("\u{feff}{clean}").as_bytes()).unwrap(),
            format!("\n{}", clean.replace('\n', "\n  \n")),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n"),
            clean.replace('\n', "\t\n"),
            clean.replace(' ', "  "),
        ];
        if !matches!(format, Chars | Tokens) {
            variants.push(clean.replace(' ', "\t"));
        }
        for text in variants {
            assert_eq!(read(&text), (format, expected.to_owned()), "{text:?}");
        }
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        (
            "3 2\n1 1 a\n\n0 3 a b\n1 0\n",
            "line 4: the row declares 3 symbols but has 2",
        ),
        (
            "2 2\n1 1 a\n2 1 a\n",
            "line 3: expected a positive or negative label (such as 1 or 0, yes or no), found \"2\"",
        ),
        (
            "2 2\n1 1 a\n1\n",
            "line 3: expected the string's length, found nothing",
        ),
        (
            "3 2\n2 a b\n1 a\n4 a\n",
            "line 4: the row declares 4 symbols but has 1",
        ),
        (
            "+ a\n- b\n* c\n",
            "line 3: expected a sign (+, - or ?), found \"*\"",
        ),
        (
            "1 2 a b\n0 1 a\n",
            "line 1: expected a header with the numbers of rows and symbols, found \"1 2 a b\"",
        ),
        (
            "a\t1\nb\tyse\n",
            "line 2: expected a positive or negative label (such as 1 or 0, yes or no), found \"yse\"",
        ),
        (
            "ab\t1\nba 0\n",
            "line 2: expected a tab before the label, as on other lines, found \"ba 0\"",
        ),
        (
            "1 2\n1 0\n",
            "cannot tell the format: every row is \"1 0\", which fits both abbadingo and pautomac",
        ),
    ] {
        assert_eq!(
            SampleReader::new().read(text).unwrap_err().to_string(),
            message
        );
    }
}

#[test]
fn a_wrong_header_is_only_a_warning() {
    let file = SampleReader::new()
        .read("99999999999999999999999 1\n1 2 a b\n")
        .unwrap();
    assert_eq!(rows(&file), "+a.b");
    let expected = [
        SampleWarning::RowCount {
            declared: u64::MAX,
            found: 1,
        },
        SampleWarning::AlphabetSize {
            declared: 1,
            found: 2,
        },
    ];
    assert_eq!(file.warnings, expected);
}

#[test]
fn a_row_without_a_label_among_others_is_unlabelled() {
    let file = SampleReader::new().read("a\t1\nb\n").unwrap();
    assert_eq!(
        (rows(&file), file.warnings),
        (
            "+a ?b".into(),
            vec![SampleWarning::MissingLabels {
                count: 1,
                first_line: 2
            }]
        )
    );
}

#[test]
fn a_models_alphabet_settles_chars_or_tokens() {
    let read = |names: [&str; 2], text| {
        rows(
            &SampleReader::new()
                .for_alphabet(&Alphabet::new(names))
                .read(text)
                .unwrap(),
        )
    };
    assert_eq!(read(["go", "stop"], "go\n"), "+go");
    assert_eq!(read(["g", "o"], "go\n"), "+g.o");
    assert_eq!(read(["g", " "], "g g\n"), "+g. .g");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn written_samples_read_back(sample in sample(3, 6, 4), format in prop::sample::select(vec![Abbadingo, Stamina, Chars, Tokens])) {
        let file = SampleReader::new().format(format).read(&sample.to_text(format).unwrap()).unwrap();
        prop_assert_eq!(format!("{:?}", file.sample), format!("{sample:?}"));
    }

    #[test]
    fn any_text_gives_rows_or_an_error_on_one_of_its_lines(text in "[-+?#012aé \t\n\u{a0}]{0,30}") {
        match SampleReader::new().read(&text) {
            Ok(file) => prop_assert!(file.sample.len() <= text.lines().count()),
            Err(error) => prop_assert!(error.line <= Some(text.lines().count())),
        }
    }
}
