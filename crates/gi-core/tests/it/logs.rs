//! Event logs, FlexFringe's dialect, classes and steps.

use gi_core::format::{Columns, Labels, SampleFormat, SampleReader, SampleWarning};
use gi_core::{Sample, SampleBuilder, Traces, Windows};

fn words<L>(sample: &Sample<L>) -> Vec<String> {
    sample
        .rows()
        .map(|row| sample.alphabet().decode(row.word).join("+"))
        .collect()
}

#[test]
fn logs_as_people_save_them() {
    let clean = "id,symb\n2,open\n1,\"a: b\"\n2,close\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(',', ";").replace("id;symb", " ID ; Symb"),
        clean
            .replace("id,symb", "Report\n\nid:case,symb:event")
            .replace("open\n", "open\n,\n\nid:case,symb:event\n"),
        clean.trim_end().to_owned(),
    ];
    for bytes in variants.iter().map(String::as_bytes).chain([&utf16[..]]) {
        let file = SampleReader::new().read_log(bytes).unwrap();
        assert_eq!(
            (words(&file.sample), file.ids.unwrap()),
            (
                vec!["open+close".into(), "a: b".into()],
                vec!["2".into(), "1".into()]
            )
        );
    }
}

#[test]
fn a_bad_log_names_the_line_and_the_cause() {
    for (text, message) in [
        (
            "id,symb\r\n\r\n1,a\r\n2,\r\n",
            "line 4: expected an event, found nothing",
        ),
        (
            "id,symb\n1,a\n1,b,c\n",
            "line 3: the row has 3 cells, but the header has 2",
        ),
        (
            "id,symb\n1,a\n1,\"b\n1,c\n",
            "line 3: expected a closing quote, found nothing",
        ),
        (
            "id,symb,type\n1,a,1\n1,b,0\n",
            "line 3: the event's label differs from that of its trace on line 2",
        ),
        ("who,symb\n1,a\n", "no column is headed id"),
    ] {
        let error = SampleReader::new()
            .read_log(text.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn named_columns_windows_and_outputs() {
    let columns = Columns {
        symbol: vec!["verb".into(), "PATH".into()],
        output: vec!["status".into()],
        ..Columns::default()
    };
    let windows = Windows {
        size: 2.try_into().unwrap(),
        stride: 2.try_into().unwrap(),
    };
    let reader = SampleReader::new()
        .columns(columns)
        .windows(windows)
        .steps(true);
    let traces = reader
        .read("verb,path,status\nGET,/a,200\nPUT,/a,403\nGET,/b,404\n")
        .unwrap()
        .into_traces()
        .unwrap();
    assert_eq!(
        words(traces.inputs()),
        ["GET__/a+PUT__/a", "PUT__/a+GET__/b"]
    );
    assert_eq!(
        traces
            .output_alphabet()
            .decode(traces.get(1).unwrap().outputs),
        ["403", "404"]
    );
    let text = traces.to_text(SampleFormat::Csv).unwrap();
    assert_eq!(
        SampleReader::new()
            .steps(true)
            .read(&text)
            .unwrap()
            .into_traces()
            .unwrap()
            .to_text(SampleFormat::Csv),
        Ok(text)
    );
}

#[test]
fn the_dialect_of_flexfringe() {
    let text = "2 2:ds/size\nok 2:0.5 a:1.5/x b:2/y\nbad 1 a:3/x\n";
    let reader = SampleReader::new().labels(Labels::BooleanOrClasses);
    let file = reader.read(text).unwrap();
    assert_eq!(
        file.warnings,
        [SampleWarning::IgnoredData, SampleWarning::IgnoredAttributes]
    );
    assert_eq!(words(&file.sample), ["a+b", "a"]);
    assert_eq!(file.into_classes().count_of(&"bad".to_owned()), 1);
    let traces = reader
        .clone()
        .steps(true)
        .read(text)
        .unwrap()
        .into_traces()
        .unwrap();
    assert_eq!(
        traces.to_text(SampleFormat::Tokens).unwrap(),
        "a/x b/y\na/x\n"
    );
    assert_eq!(
        words(&reader.read("1 2\n1 2 user:in user:out\n").unwrap().sample),
        ["user:in+user:out"]
    );
    assert_eq!(
        reader.read("3 1\n1 1 a\nl 0\n0 2 a a\n").unwrap_err().line,
        Some(3)
    );
}

#[test]
fn a_step_needs_its_output() {
    assert_eq!(
        Traces::from_strs(["a/x", "a/x b"]).unwrap_err().line,
        Some(2)
    );
    let traces = Traces::from_strs(["/idle a/x/y", "a/x/y"]).unwrap();
    assert_eq!(
        traces.to_text(SampleFormat::Tokens).unwrap(),
        "/idle a/x/y\na/x/y\n"
    );
    assert_eq!(words(traces.inputs()), ["a", "a"]);
}

#[test]
fn labels_as_spreadsheets_save_them() {
    let read = |text| SampleReader::new().read(text);
    assert_eq!(
        words(
            &read("My words\nab\t1.0\nb\t0.0\n")
                .unwrap()
                .sample
                .labelled()
        ),
        ["a+b", "b"]
    );
    for text in [
        "a\"\t1.000e+00\n\n\t0E+00\nb\t-1.0",
        "\"a\"\"\"\t\"1\"\r\n\r\n\"\"\t\"0\"\r\n\"b\"\t\"?\"\r\n",
    ] {
        assert_eq!(
            read(text).unwrap().sample,
            read("a\"\t1\n\n\t0\nb\t?\n").unwrap().sample,
            "{text}"
        );
    }
    let quoted = "\"a\"\t1\n\"b\"\t0\n";
    assert!(
        read(quoted)
            .unwrap_err()
            .to_string()
            .contains("every string is in quotes")
    );
    assert_eq!(
        SampleReader::new()
            .format(SampleFormat::Chars)
            .read(quoted)
            .unwrap()
            .sample
            .symbol_count(),
        6
    );
}

#[test]
fn symbols_stay_text_in_csv() {
    let names = [
        "<Tab>", "x\"y", "z\\", "007", "7", "é", "a b", "a,b", "=1+1", "'=1+1", "@x", "-1", "-",
        "'a",
    ];
    let mut builder = SampleBuilder::new();
    builder.push(names, true).unwrap();
    let text = builder.build().to_text(SampleFormat::Csv).unwrap();
    assert!(!text.contains("\"=") && !text.contains("\"@"), "{text}");
    assert_eq!(
        words(&SampleReader::new().read(&text).unwrap().sample),
        [names.join("+")]
    );
}

#[test]
fn a_cell_of_several_lines_is_the_same_under_every_line_end() {
    let name = format!("{}\nend", "a \"long\" one, ".repeat(20));
    let mut builder = SampleBuilder::new();
    builder.push([&name], true).unwrap();
    let clean = builder.build().to_text(SampleFormat::Csv).unwrap();
    for line_end in ["\n", "\r\n", "\r"] {
        let text = clean.replace('\n', line_end);
        let file = SampleReader::new().read_log(text.as_bytes()).unwrap();
        assert_eq!(words(&file.sample), [name.as_str()]);
    }
    let with_return = Sample::from_strs(["a"], [])
        .unwrap()
        .map_symbols(|_| "a\rb");
    assert!(with_return.to_text(SampleFormat::Csv).is_err());
}
