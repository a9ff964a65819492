//! A file is read as its writer meant, or refused with what it seems to be.

use gi_core::Alphabet;
use gi_core::format::{Labels, ParseErrorKind, SampleDoubt, SampleFormat, SampleReader};

use crate::sample_files::rows;

/// The rows of `text`, or the error. In `text`, ` / ` parts lines and `→` is a tab.
pub fn outcome(reader: &SampleReader, text: &str) -> String {
    match reader.read(&expand(text)) {
        Ok(file) => rows(&file),
        Err(error) => format!("error: {error}"),
    }
}

pub fn expand(text: &str) -> String {
    text.replace(" / ", "\n").replace('→', "\t") + "\n"
}

/// Checks each text against its rows, or against a part of its error that follows `!`.
#[track_caller]
pub fn check(reader: &SampleReader, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(text, expected)| {
        let found = outcome(reader, text);
        let is_right = match expected.strip_prefix('!') {
            Some(part) => found.starts_with("error: ") && found.contains(part),
            None => found == expected,
        };
        (!is_right).then(|| format!("{text}\n  gave {found}\n  and not {expected}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn for_model(names: &[&str]) -> SampleReader {
    SampleReader::new().for_alphabet(&Alphabet::new(names))
}

#[test]
fn labels_without_a_tab_are_never_symbols() {
    check(
        &SampleReader::new(),
        &[
            ("ab,yes / a,no", "+a.b -a"),
            ("1,ab / 0,a", "+a.b -a"),
            ("ab|1 / a|0", "+a.b -a"),
            ("1→ab / 0→a", "+a.b -a"),
            ("0110,1 / 01,0 / ,1", "+0.1.1.0 -0.1 +"),
            ("open close;TRUE / open;FALSE", "+open.close -open"),
            ("ab 1 / a 0", "!label at one end"),
            ("ab 1 / abab 1", "!label at one end"),
            ("0110 1 / 01 0 / 111 0", "!label at one end"),
            ("word label / ab yes / a no / b no", "!label at one end"),
            ("1 open close / 0 open", "!label at one end"),
            ("+ab / -a", "!label at one end"),
            ("__label__1 ab / __label__0 a", "!label at one end"),
            (
                "in,out,1 / in,go,out,1 / in,go,go,out,1 / in,0",
                "!label at one end",
            ),
            ("ab: 1 / a: 0", "!label at one end"),
            ("a,b,a,1 / b,0", "!which column"),
            ("1,0110 / 0,01", "!which column"),
            ("ab→1 / a→0 / ba,0", "!line 3: expected a tab"),
            ("0 1 1 / 1 0 / 1 1 1 1", "+0.1.1 +1.0 +1.1.1.1"),
        ],
    );
}

#[test]
fn labels_have_one_vocabulary() {
    check(
        &SampleReader::new().labels(Labels::BooleanOrOneClass),
        &[
            ("ab→yes / a→No / b→YES", "+a.b -a +b"),
            ("ab→accept / a→Reject", "+a.b -a"),
            ("ab→Normal / a→anomaly", "+a.b -a"),
            ("ab→1 / b→TRUE / a→f / c→NA", "+a.b +b -a ?c"),
            ("ab→1 / a→-1", "+a.b -a"),
            ("ab→+1 / a→-1.0 / b→?", "+a.b -a ?b"),
            ("ab→1 / a→-1 / b→0", "+a.b ?a -b"),
            ("2 2 / 1 1 a / -1 1 b", "+a ?b"),
            ("2 2 / normal 1 a / anomaly 1 b", "+a -b"),
            ("ab→ham / a→ham", "+a.b +a"),
            (
                "ab→ham / a→spam",
                "!line 1: expected a positive or negative label",
            ),
        ],
    );
    check(
        &SampleReader::new().positive("HAM"),
        &[
            ("ab→ham / a→spam / b→eggs / c→?", "+a.b -a -b ?c"),
            ("ham,ab / spam,a", "+a.b -a"),
            ("ab→hen / a→spam", "!no row has the label \"HAM\""),
            ("ab / a", "!no labels"),
        ],
    );
    check(
        &SampleReader::new().positive("0"),
        &[("ab→1 / a→0.0", "-a.b +a")],
    );
    let reader = SampleReader::new().labels(Labels::BooleanOrClasses);
    let classes = reader
        .read("a\tSpam\nb\tspam\nc\tham\n")
        .unwrap()
        .into_classes();
    assert_eq!(classes.count_of(&"Spam".to_owned()), 2);
}

#[test]
fn a_stray_blank_or_comment_does_not_make_tokens() {
    let words = (0..600u32).map(|n| format!("{n:b}\n").replace('0', "a").replace('1', "b"));
    let words: String = words.collect();
    for (text, length, symbols) in [
        (format!("{words}ab ba\n"), 601, 3),
        (format!("ab ba\n{words}"), 601, 3),
        (format!("#my strings\n{words}"), 600, 2),
        (format!("# my strings\n{words}"), 600, 2),
    ] {
        let file = SampleReader::new().read(&text).unwrap();
        assert_eq!(
            (file.format, file.sample.len(), file.sample.alphabet().len()),
            (SampleFormat::Chars, length, symbols)
        );
    }
}

#[test]
fn lists_as_people_keep_them_are_strings_of_characters() {
    for text in [
        "2024-01-05 / 2023-12-31 / 1999-07-04",
        "01/02/2024 / 31/12/2023",
        "3 May 2024 / 12 June 2023 / 3 May 2021",
        "2024-01-05 10:00:00 / 2024-01-05 11:30:00",
        "10:30 / 11:45 / 09:00",
        "1,234 / 1,500.25 / 12,000 / 999",
        "1,234 / 1,500 / 1,999",
        "12,50 / 3,99 / 0,75",
        "1,000,000 / 2,000,000.00 / 1,000",
        "Ada Lovelace / Alan Turing / Grace Hopper",
        "$1,200.50 / $15.00 / $2,000,000.00",
        "12.50 EUR / 3.99 EUR / 100.00 USD",
        "Ada Lovelace / Alan Turing / Grace Brewster Hopper / Emmy Noether / Kurt Gödel",
        "Lovelace, Ada / Turing, Alan / Hopper, Grace / Noether, Emmy / Gödel, Kurt",
        "SW1A 1AA / EC1A 1BB / W1A 0AX / M1 1AE / B33 8TH",
        "+44 20 7946 0958 / +44 20 7946 0011 / +49 30 1234 5678",
        "a@example.org / b.c@example.com",
        "10.0.0.1 / 192.168.1.0 / 10.0.0.12",
        "-5 / 12 / +3 / -40",
        "[[]] / [] / {[]}",
        "#ff0000 / #00ff00",
        "ab / ab / aab / ab / aab / ab / b",
    ] {
        let file = SampleReader::new()
            .read(&expand(text))
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        let read = file
            .sample
            .positives()
            .map(|word| file.sample.alphabet().spell(word));
        assert_eq!(
            (file.format, Vec::from_iter(read).join(" / ")),
            (SampleFormat::Chars, text.to_owned())
        );
    }
}

#[test]
fn headers_and_signs_need_evidence() {
    check(
        &SampleReader::new(),
        &[
            ("00→1 / 1→0 / 01→0", "+0.0 -1 -0.1"),
            ("+ 1→1 / - 3→1 / + +→0", "++.1 +-.3 -+.+"),
            ("+ ab / + abab / - a / - ba", "+a.b +a.b.a.b -a -b.a"),
            ("+ cat / + dog / - fish", "!a sign and one word"),
            (
                "+ open / + open close / - close",
                "+open +open.close -close",
            ),
            ("#a b / #c b #a", "+#a.b +#c.b.#a"),
            (
                "in,out / in,go,out / in,go,go,out",
                "+in.out +in.go.out +in.go.go.out",
            ),
            (
                "s1,in,out / s2,in,go,out / s3,in,go,go,out",
                "!which column",
            ),
            ("5 22 / 5 5 22 5 / 22 5 5", "+5.22 +5.5.22.5 +22.5.5"),
            ("2 2 / 1 1 tcp:80 / 0 1 tcp:443", "+tcp:80 -tcp:443"),
            ("2 2:12 / 1 1 a:80 / 0 1 b:443", "+a -b"),
            ("2 2 / 1 1 GET/a / 0 1 quit", "+GET/a -quit"),
        ],
    );
}

#[test]
fn the_models_alphabet_decides() {
    check(
        &for_model(&["1", "2", "4", "17"]),
        &[
            ("4 17 / 1 4 / 2 4 17", "+4.17 +1.4 +2.4.17"),
            ("2 17 / 1 4 / 2 4 17", "+2.17 +1.4 +2.4.17"),
            ("2 4 / 1 1 4 / 0 2 4 17", "+4 -4.17"),
        ],
    );
    check(
        &for_model(&["a", "b"]),
        &[
            ("ab / ab ba / ba", "+a.b +a.b. .b.a +b.a"),
            ("a b / b zz", "+a.b +b.zz"),
            ("+ ab / - ba", "+a.b -b.a"),
        ],
    );
    check(&for_model(&["ab", "ba"]), &[("+ ab / - ba", "+ab -ba")]);
    check(
        &for_model(&["0", "1", "5", ","]),
        &[("1,5 / 0,5", "+1.,.5 +0.,.5")],
    );
}

#[test]
fn other_kinds_of_file_are_named() {
    for (text, doubt) in [
        (
            r#"{"positive": ["ab"], "negative": ["a"]}"#,
            SampleDoubt::Json,
        ),
        (
            r#"[ /   {"id": 1, /    "event": "a"} / ]"#,
            SampleDoubt::Json,
        ),
        (r#"["open", "close"]"#, SampleDoubt::Json),
        ("[[5, 22, 5], / [5, 1]]", SampleDoubt::Json),
        (
            "<?xml version=\"1.0\"?> / <rows> / →<row/> / </rows>",
            SampleDoubt::Xml,
        ),
        (
            "2024-01-05 10:00:00,123 INFO user logged in / 2024-01-05 10:00:02,001 WARN disk full",
            SampleDoubt::RawLog,
        ),
        (
            "Jan  5 10:00:00 host sshd[1]: started / Jan  5 10:00:01 host sshd[1]: stopped",
            SampleDoubt::RawLog,
        ),
        (
            "10.0.0.1 - - [05/Jan/2024:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 12",
            SampleDoubt::RawLog,
        ),
        ("s1,open read close / s2,open close", SampleDoubt::Columns),
        ("s1→open read close / s2→open close", SampleDoubt::Columns),
        ("1,open / 1,close / 2,open / 2,close", SampleDoubt::Columns),
        ("open,read,close / open,close", SampleDoubt::Columns),
        ("ab,ham / a,spam / b,spam / ba,ham", SampleDoubt::Columns),
        (
            "s1 open close / s2 open read close / s3 open close",
            SampleDoubt::Ids,
        ),
        ("1 open / 1 close / 2 open / 2 close", SampleDoubt::Ids),
        ("# positive / ab / # negative / a", SampleDoubt::Sections),
        ("INFO starting up / ERROR disk is full", SampleDoubt::RawLog),
        (
            "open / read / close / open / close",
            SampleDoubt::EventALine,
        ),
        ("open / close / -- / read / write", SampleDoubt::EventALine),
        (
            "open / close /  / open / read / close",
            SampleDoubt::EventALine,
        ),
        ("\"ab\" / \"a\"", SampleDoubt::Quotes),
    ] {
        let read = SampleReader::new()
            .labels(Labels::BooleanOrClasses)
            .read(&expand(text));
        assert_eq!(
            read.map(|file| rows(&file)).map_err(|error| error.kind),
            Err(ParseErrorKind::Doubt(doubt)),
            "{text}"
        );
    }
    let zip = b"PK\x03\x04\0\0\0\0";
    assert!(
        gi_core::text::read(&zip[..])
            .unwrap_err()
            .to_string()
            .contains("unpack it")
    );
    assert!(
        SampleReader::new()
            .read_log(&zip[..])
            .unwrap_err()
            .to_string()
            .contains("unpack it")
    );
}

#[test]
fn accents_are_one_symbol_and_older_models_still_match() {
    let both = "e\u{301}→1 / é→0";
    check(
        &SampleReader::new(),
        &[
            (both, "+é -é"),
            ("+ cafe\u{301} café", "+café.café"),
            ("id,symb / 1,cafe\u{301} / 1,café", "+café.café"),
        ],
    );
    check(
        &for_model(&["e", "\u{301}"]),
        &[(both, "+e.\u{301} -e.\u{301}")],
    );
    check(&for_model(&["é", "e"]), &[(both, "+é -é")]);
    check(
        &for_model(&["é", "e", "\u{301}"]),
        &[(both, "+e.\u{301} -é")],
    );
    check(&for_model(&["cafe\u{301}"]), &[("café", "+cafe\u{301}")]);
}

#[test]
fn arrows_between_names_that_recur_part_events() {
    check(
        &SampleReader::new(),
        &[
            ("a->b / a->b->c / a", "+a.b +a.b.c +a"),
            ("trace,label / a->b,1 / b->a,0 / ,0", "+a.b -b.a -"),
            (
                "in -> out→1 / in->go ->out→1 / out→0",
                "+in.out +in.go.out -out",
            ),
            (
                "Log in > Pay / Log in > Pay > Pay",
                "+Log in.Pay +Log in.Pay.Pay",
            ),
            ("in-->e-mail / in-->in-->e-mail", "+in.e-mail +in.in.e-mail"),
            ("+ a=>b / - b=>a", "+a.b -b.a"),
            ("a->b / c->d", "!the arrows"),
            // Formulas, strings of which some are malformed, and steps keep their arrows.
            ("p->q / (p->q)", "+p.-.>.q +(.p.-.>.q.)"),
            ("a->a→1 / a->→0", "+a.-.>.a -a.-.>"),
            ("a->x b->y / b->y a->x", "+a->x.b->y +b->y.a->x"),
        ],
    );
    check(&for_model(&["a", "b"]), &[("a->b / b->", "+a.b +b")]);
    check(&for_model(&["a", "-", ">"]), &[("a->a", "+a.-.>.a")]);
    check(&for_model(&["go", "->"]), &[("go -> go", "+go.->.go")]);
    let lines = SampleReader::new().whole_lines(true);
    check(&lines, &[("a->a / a->a", "+a.-.>.a +a.-.>.a")]);
}

#[test]
fn text_around_the_data_is_named() {
    let events = r#"{"id":1,"event":"a"} / {"id":1,"event":"b"}"#;
    let fenced = |data: &str| format!("```text / {data} / ```");
    for data in [
        events,
        "ab / ba",
        "ab→1 / ba→0",
        "id,event / 1,a",
        "1 2 / 1 1 0",
    ] {
        let cause = "line 1: this seems to open a Markdown code fence";
        assert!(outcome(&SampleReader::new(), &fenced(data)).contains(cause));
        let table = SampleReader::new().read_log(expand(&fenced(data)).as_bytes());
        assert!(table.unwrap_err().to_string().contains(cause));
    }
    check(
        &SampleReader::new(),
        &[
            (
                &format!("The log: / {}", fenced(events)),
                "!line 2: this seems to open",
            ),
            (
                &format!("# The log / {events}"),
                "!line 2: JSON Lines seem to start",
            ),
            ("``` / a` / `a", "+`.`.` +a.` +`.a"),
            (
                "id,event,note / 1,a,\"see / ``` / x / ``` / here\" / 1,b,",
                "+a.b",
            ),
        ],
    );
    let named = |format| SampleReader::new().format(format);
    check(
        &named(SampleFormat::Jsonl),
        &[(&fenced(events), "!code fence")],
    );
    check(&named(SampleFormat::Chars), &[("``` / a", "+`.`.` +a")]);
}
