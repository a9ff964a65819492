//! JSON Lines, XES, raw lines and gzip.

use std::io::Write;
use std::num::NonZeroUsize;

use gi_core::format::{
    Columns, LogEntry, Messages, ModelFile, ParseError, ParseErrorKind, SampleFile, SampleFormat,
    SampleReader, SampleWarning,
};
use gi_core::{AnomalyScore, Model, Windows};

const CSV: &str = "id,event,time\na,open,1\nb,open,2\na,close,4\na,read,3\n";
const JSONL: &str = r#"{"id": "a", "event": "open", "time": 1}
{"time": 2, "event": "op\u0065n", "id": "b", "more": {"x": [1, {}]}}

{"id": "a", "event": "close", "time": 4}
{"id": "a", "event": "read", "time": 3}
"#;
const XES: &str = r#"<?xml version="1.0"?>
<log xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="concept:name" value="none"/></global>
<trace><string key="concept:name" value="a"/>
<event><string key="concept:name" value="open"/><date key="time:timestamp" value="2024-01-01T10:00:00Z"/></event>
<event><string key="concept:name" value="close"/><date key="time:timestamp" value="2024-01-01T10:30:00Z"/></event>
<event><list key="l"><string key="concept:name" value="nested"/></list>
<string key="concept:name" value="r&#101;ad"/><date key="time:timestamp" value="2024-01-01T11:10:00+01:00"/></event>
</trace>
<trace><event><string key="concept:name" value="open"/></event><string key="concept:name" value="b"/></trace>
</log>
"#;
const RAW: &str = "1 [a] open\n2 [b] open\n4 [a] close\n3 [a] read\n";

fn raw(pattern: &str, masks: &[&str]) -> SampleReader {
    SampleReader::new().messages(Messages {
        pattern: Some(pattern.into()),
        masks: masks.iter().map(|&mask| mask.into()).collect(),
        ..Messages::default()
    })
}

fn formats() -> [(&'static str, SampleReader, SampleFormat); 4] {
    let lines = raw(r"(?<time>\d+) \[(?<id>\w+)\] (?<event>.*)", &[]);
    [
        (CSV, SampleReader::new(), SampleFormat::Csv),
        (JSONL, SampleReader::new(), SampleFormat::Jsonl),
        (XES, SampleReader::new(), SampleFormat::Xes),
        (RAW, lines, SampleFormat::Raw),
    ]
}

fn traces(file: &SampleFile) -> Vec<String> {
    let spell = |word| file.sample.alphabet().decode(word).join("|");
    file.sample.rows().map(|row| spell(row.word)).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn windows(size: usize) -> Windows {
    Windows {
        size: NonZeroUsize::new(size).unwrap(),
        stride: NonZeroUsize::MIN,
    }
}

#[test]
fn every_format_gives_the_same_traces_plain_or_packed() {
    for (text, reader, format) in formats() {
        let file = reader.read(text).unwrap();
        assert_eq!(file.format, format);
        assert_eq!(traces(&file), ["open|read|close", "open"], "{format}");
        assert_eq!(file.ids.as_deref().unwrap(), ["a", "b"]);
        let windows_text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let (head, tail) = text.split_at(9);
        for bytes in [gzip(&windows_text), [gzip(head), gzip(tail)].concat()] {
            assert_eq!(reader.open(&bytes[..]).unwrap().read().unwrap(), file);
        }
    }
}

#[test]
fn a_cut_archive_is_an_error_with_its_line() {
    for (text, reader, _) in formats() {
        let bytes = gzip(text);
        for length in 1..bytes.len() {
            let error = match reader.open(&bytes[..length]) {
                Ok(stream) => stream.read().unwrap_err().to_string(),
                Err(error) => error.to_string(),
            };
            assert!(
                error.starts_with("line ") && error.ends_with("is cut short"),
                "{error}"
            );
        }
    }
}

#[test]
fn a_broken_line_is_an_error_with_its_line() {
    let [_, _, _, (_, lines, _)] = formats();
    let plain = SampleReader::new();
    for (reader, text, line) in [
        (&plain, JSONL.replace("\"close\", \"time\": 4}", "\"clo"), 4),
        (&plain, JSONL.replace("\"event\": \"read\", ", ""), 5),
        (&plain, JSONL.replace("1}\n", "1\n"), 1),
        (&plain, format!("{JSONL}oops\n"), 6),
        (&plain, XES.replace("</log>\n", ""), 11),
        (&plain, XES.replace("</list>", "</lost>"), 7),
        (
            &plain,
            XES.replace("\"concept:name\" value=\"close\"", "\"x\" value=\"\""),
            6,
        ),
        (&lines, RAW.replace("[b]", "b"), 2),
    ] {
        assert_eq!(reader.read(&text).unwrap_err().line, Some(line), "{text}");
    }
}

#[test]
fn unmatched_lines_are_counted_if_they_are_passed_over() {
    let reader = SampleReader::new().messages(Messages {
        pattern: Some(r"\[(?<id>a)\] (?<msg>.*)".into()),
        skip_unmatched: true,
        ..Messages::default()
    });
    assert_eq!(
        reader.read(RAW).unwrap().warnings,
        [SampleWarning::SkippedLines(1)]
    );
    for reader in [reader, raw("(", &[]), raw(r"(?<id>\w+)", &[])] {
        assert!(matches!(
            reader.read("x\n").unwrap_err().kind,
            ParseErrorKind::Pattern(_)
        ));
    }
}

#[test]
fn numbers_and_ids_are_masked() {
    let reader = raw(r"(?<id>\w) (?<event>.*)", &[r"user (\S+)"]);
    for (message, event) in [
        ("from 10.0.0.7 port 22: bye.", "from * port *: bye."),
        ("got blk_-695  of size 0x1F", "got * of size *"),
        (
            "[req-38101a0b-2096] GET /v2/54fa/servers",
            "[*] GET /*/*/servers",
        ),
        ("uid=0 mail to a@b.org", "uid=* mail to *"),
        ("drop 1, 2, 3 now", "drop * now"),
        ("bad user zoë here", "bad user * here"),
        (
            "Failed for root from h rhost=a.org",
            "Failed for * from h rhost=*",
        ),
        ("E12", "E12"),
        ("404", "404"),
    ] {
        assert_eq!(
            traces(&reader.read(&format!("a {message}\n")).unwrap()),
            [event]
        );
    }
    let json = SampleReader::new().read("{\"session\": 1, \"msg\": \"took 5 ms\"}\n");
    assert_eq!(traces(&json.unwrap()), ["took * ms"]);
}

#[test]
fn json_may_nest_its_keys_or_list_its_events() {
    let columns = Columns {
        id: vec!["user.name".into()],
        symbol: vec!["op".into()],
        ..Columns::default()
    };
    let nested =
        "{\"user\": {\"name\": \"a\"}, \"op\": 1}\n{\"op\": 2, \"user\": {\"name\": \"a\"}}\n";
    assert_eq!(
        traces(&SampleReader::new().columns(columns).read(nested).unwrap()),
        ["1|2"]
    );
    for text in [
        "[\"a, b\", 7]\n[]\n",
        "{\"events\": [\"a, b\", 7], \"label\": true}\n{\"events\": [], \"label\": false}\n",
    ] {
        assert_eq!(
            traces(&SampleReader::new().read(text).unwrap()),
            ["a, b|7", ""]
        );
    }
}

#[test]
fn xes_traces_may_be_empty_or_share_a_name() {
    let text = XES
        .replace("value=\"b\"", "value=\"a\"")
        .replace("</log>", "<trace/></log>");
    let file = SampleReader::new().read(&text).unwrap();
    assert_eq!(traces(&file), ["open|read|close", "open", ""]);
    assert_eq!(file.ids.unwrap(), ["a", "a", "11"]);
}

#[test]
fn the_columns_of_process_mining_need_no_option() {
    for header in [
        "case:concept:name,concept:name,time:timestamp",
        "Case ID,Activity,Complete Timestamp",
        "CaseID,ActivityName,End Time",
    ] {
        let text = format!("{header}\n1,b,2024-01-02\n1,a,2024-01-01\n");
        assert_eq!(traces(&SampleReader::new().read(&text).unwrap()), ["a|b"]);
    }
}

#[test]
fn events_label_their_windows() {
    let reader = SampleReader::new().windows(windows(2));
    for (reader, [normal, odd]) in [
        (reader.clone(), ["normal", "anomaly"]),
        (reader.clone(), ["", "anomaly"]),
        (reader.clone().positive("-"), ["-", "KERNDTLB"]),
        (reader.positive("0"), ["0", "1"]),
    ] {
        let text =
            format!("event,label\na,{normal}\nb,{normal}\nc,{odd}\na,{normal}\nb,{normal}\n");
        let file = reader.read_log(text.as_bytes()).unwrap();
        let labels = Vec::from_iter(file.sample.rows().map(|row| row.label.copied()));
        assert_eq!(labels, [true, false, false, true].map(Some), "{text}");
        assert_eq!(file.window_starts.unwrap(), [0, 1, 2, 3]);
    }
}

#[test]
fn saved_settings_apply_where_the_file_is_like_the_log() {
    let columns = Columns {
        id: vec!["who".into()],
        symbol: vec!["what".into()],
        label: vec!["fine".into()],
        ..Columns::default()
    };
    let log = SampleReader::new()
        .columns(columns)
        .read("who,what,fine\n1,a,1\n")
        .unwrap();
    let like = SampleReader::new().like(log.settings);
    for text in [
        "what;who\nab;1\ncd;1\n",
        "{\"who\": 1, \"what\": \"ab\"}\n{\"who\": 1, \"what\": \"cd\"}\n",
        "id,symb\n1,ab\n1,cd\n",
        "+ ab cd\n",
    ] {
        assert_eq!(traces(&like.read(text).unwrap()), ["ab|cd"], "{text}");
    }
    assert_eq!(SampleReader::new().read(CSV).unwrap().settings, None);
}

#[test]
fn a_model_of_version_2_opens_whole() {
    let text = include_str!("saved/pfa-v2.json");
    let ModelFile { model, log, .. } = ModelFile::from_json(text).unwrap();
    assert_eq!(model.to_json_with(log.as_ref()), text);
    assert_eq!(Model::parse(&model.to_dot()).unwrap(), model);
    let Model::Pfa(pfa) = model else {
        panic!("another kind")
    };
    assert_eq!(pfa.usual_peak(), 1.5);
    assert_eq!(pfa.threshold(AnomalyScore::Mean), Some(0.5));
    let file = SampleReader::new()
        .like(log)
        .read("7 user al\nnoise\n7 b\n7 b\n")
        .unwrap();
    assert_eq!(traces(&file), ["user *|b", "b|b"]);
}

#[test]
fn a_stream_is_followed_a_byte_at_a_time() {
    struct Trickle<'a>(&'a [u8]);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    for (text, reader, format) in formats() {
        let mut seen = Vec::new();
        let stream = reader.open_live(Trickle(text.as_bytes())).unwrap();
        let followed = stream.follow(|entry| {
            match entry {
                LogEntry::Event { trace, symbol, .. } => seen.push(format!("{trace} {symbol}")),
                LogEntry::Trace { trace, symbols, .. } => {
                    seen.extend(symbols.iter().map(|symbol| format!("{trace} {symbol}")));
                }
                _ => {}
            }
            Ok::<_, ParseError>(())
        });
        followed.unwrap();
        seen.sort();
        assert_eq!(seen, ["a close", "a open", "a read", "b open"], "{format}");
    }
}
