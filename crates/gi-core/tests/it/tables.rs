//! Tables of strings and of events, and the order of time.

use gi_core::SampleBuilder;
use gi_core::format::{Columns, SampleFormat, SampleReader};
use gi_core::strategies::seeded;
use proptest::prelude::*;

use crate::evidence::{check, expand, outcome};
use crate::sample_files::rows;

fn named(name: &str) -> Vec<String> {
    vec![name.to_owned()]
}

#[test]
fn tables_of_strings_as_people_save_them() {
    for text in [
        "string,label / ab,1 / abab,1 / a,0 / ba,0",
        "string→label / ab→1 / abab→1 / a→0 / ba→0",
        "label,string / 1,ab / 1,abab / 0,a / 0,ba",
        "ab,1 / abab,1 / a,0 / ba,0",
        "ab→1 / abab→1 / a→0 / ba→0",
        "ab, yes / abab, yes / a, no / ba, no",
        "x,y / ab,1 / abab,1 / a,0 / ba,0",
        "x→y / ab→1 / abab→1 / a→0 / ba→0",
        "Wort;Klasse / ab;1 / abab;1 / a;0 / ba;0",
        "sep=; / Word;Valid / ab;TRUE / abab;TRUE / a;FALSE / ba;FALSE",
        ",sequence,target / 0,ab,True / 1,abab,True / 2,a,False / 3,ba,False",
        "Unnamed: 0,code,label / 0,ab,1.0 / 1,abab,1.0 / 2,a,0.0 / 3,ba,0.0",
        ",0,1 / 0,ab,1 / 1,abab,1 / 2,a,0 / 3,ba,0",
        "0,ab,1 / 1,abab,1 / 2,a,0 / 3,ba,0",
        "1→ab→1 / 2→abab→1 / 3→a→0 / 4→ba→0",
        r#""","word","ok" / "1","ab",TRUE / "2","abab",TRUE / "3","a",FALSE / "4","ba",FALSE"#,
        r#""ab","1" / "abab","1" / "a","0" / "ba","0""#,
        "id,text,length,label,note / 7,ab,2,accept,\"x, y\" / 8,abab,4,accept, / 9,a,1,reject, / 10,ba,2,reject,",
        "My words,, / ,, / string,label, / ab,1, / abab,1, / ,, / a,0, / ba,0,",
        "# exported / string|class / ab|+1 / abab|+1 / string|class / a|-1 / ba|-1",
        "string→label / 1→ab→1 / 2→abab→1 / 3→a→0 / 4→ba→0",
        "Wort;Klasse / ab;WAHR / abab;WAHR / a;FALSCH / ba;FALSCH",
        r#"label, string / 1, "ab" / 1, "abab" / 0, "a" / 0, "ba""#,
        "| string | label | / |---|:---| / | ab | 1 | / | abab | 1 | / | a | 0 | / | ba | 0 |",
        " string | label / -------+------ /  ab | t /  abab | t /  a | f /  ba | f",
        "string,label / a b,pos / a b a b,pos / a,neg / b a,neg",
    ] {
        let expected = "+a.b +a.b.a.b -a -b.a";
        assert_eq!(outcome(&SampleReader::new(), text), expected, "{text}");
        let streamed = SampleReader::new().read_log(expand(text).as_bytes());
        assert_eq!(
            streamed.map(|file| rows(&file)).as_deref(),
            Ok(expected),
            "{text}"
        );
    }
    check(
        &SampleReader::new(),
        &[
            ("string,label / ,1 / \"1,5\",0 / a,", "+ -1.,.5 ?a"),
            (
                "sequence,label / \"['E5', 'E22']\",1 / ['E5'],0 / [],0",
                "+E5.E22 -E5 -",
            ),
            (
                "sequence,label / \"5,22,5\",1 / \"5,22\",0",
                "+5.22.5 -5.22",
            ),
            ("string,count / ab,1 / a,1 / b,2", "+a.b +a +b"),
            (
                "string,result / ab,pass / a,fail",
                "!expected a positive or negative label",
            ),
            ("positive,negative / ab,a / abab,ba", "!under headings"),
            ("string,label / ε,1 / a,0", "+ -a"),
            ("string,label / ε,1 / αε,0", "+ε -α.ε"),
            (
                "id,event,class / 1,a,normal / 2,b,anomaly / 1,b,normal",
                "+a.b -b",
            ),
            ("id,event,outcome / 1,a,yes / 1,b,no", "+a.b"),
            ("string / ab / a", "+a.b +a"),
            ("word→yes / a→no", "+w.o.r.d -a"),
            ("id,events / s1,open close / s2,open", "+open.close +open"),
            (
                "trace,label / \"open,read,close\",1 / \"open,close\",0",
                "+open.read.close -open.close",
            ),
            (
                "string,label / ab,1 / a,b,0",
                "!line 3: the row has 3 cells",
            ),
            (
                "string,is_anomaly / ab,1 / a,0",
                "!positive label must be named",
            ),
            ("first,second,label / ab,c,1 / a,d,0", "!which column"),
            (
                "string,kind / ab,ham / a,spam / b,ham / c,ham",
                "!whether a column has labels",
            ),
            (
                "session,word / 1,open / 1,close / 2,open / 2,close",
                "!which column",
            ),
        ],
    );
}

#[test]
fn columns_are_named_by_heading_or_number() {
    let reader = |columns| SampleReader::new().columns(columns);
    check(
        &reader(Columns {
            string: named("s"),
            ..Columns::default()
        }),
        &[
            ("s,Type / ab,1 / a,0", "+a.b +a"),
            ("t,s,label / x,ab,1 / y,a,0", "+a.b -a"),
            ("t,label / x,1", "!no column is headed \"s\""),
        ],
    );
    check(
        &reader(Columns {
            id: named("who"),
            symbol: named("what"),
            ..Columns::default()
        }),
        &[
            ("who,what,Type / 1,a,click / 1,b,key / 2,a,0", "+a.b +a"),
            (
                "who,what,Label / 1,a,Normal / 1,b,normal / 2,a,Anomaly",
                "+a.b -a",
            ),
        ],
    );
    check(
        &reader(Columns {
            id: named("1"),
            symbol: named("3"),
            time: named("2"),
            ..Columns::default()
        }),
        &[
            ("s1,20,b / s1,3,a / s2,1,a", "+a.b +a"),
            ("case,time,event / s1,20,b / s1,3,a", "+a.b"),
        ],
    );
}

#[test]
fn logs_go_in_order_of_time() {
    check(
        &SampleReader::new(),
        &[
            (
                "id,symb,time / 1,close,10:02 / 1,read,10:01 / 1,open,10:00",
                "+open.read.close",
            ),
            (
                "id,event,Start,End / 1,b,2024-01-02,2024-01-03 / 1,a,2024-01-01,2024-01-04",
                "+a.b",
            ),
            ("id,event,timestamp_ms / 1,b,20 / 1,a,3", "+a.b"),
            ("id,step,event / 1,10,b / 1,9,a", "+a.b"),
            ("id,event,cost,took / 1,b,20,00:09 / 1,a,3,00:05", "+b.a"),
            ("id,symb,Time (s) / 1,c,2 / 1,b,1 / 1,a,1", "+b.a.c"),
            (
                "id,Case ID,Activity,Date,Time / 1,7,b,2024-01-02,09:00 / 2,7,a,2024-01-01,17:00",
                "+a.b",
            ),
            (
                "case:concept:name,concept:name,time:timestamp / 7,b,2024-01-02 / 7,a,2024-01-01",
                "+a.b",
            ),
            (
                "id,symb,time / 1,a,1 / 1,b,soon",
                "!line 3: expected a time",
            ),
            ("id,symb,time / 1,a,1 / 1,b,", "!line 3: expected a time"),
            ("id,symb,time / 1,a,2024-02-30", "!line 2: expected a time"),
            (
                "id,symb,time / 1,a,01/02/2024 / 1,b,02/01/2024",
                "!line 2: the order of this event depends",
            ),
            (
                "id,symb,time / 1,a,13/01/2024 / 1,b,01/14/2024",
                "!line 3: the date",
            ),
            (
                "id,symb,time / 1,a,23:59 / 1,b,00:01",
                "!line 3: this time is either",
            ),
            (
                "id,symb,time / 1,a,2024-01-01T10:00Z / 1,b,2024-01-01T10:00",
                "!line 3: the time",
            ),
            (
                "id,event,user / 1,open,x / 2,read,x / 3,close,x",
                "!does not group",
            ),
            (
                "id,symb / 1,a / 1,\"b / 1,c / 1,d\" / 1,e",
                "!line 3: a stray quote",
            ),
            ("id,symb,n / 1,\"b,1 / 1,\"c,2", "!line 2: a stray quote"),
        ],
    );
    check(
        &SampleReader::new().file_order(true),
        &[("id,symb,time / 1,b,2 / 1,a,x", "+b.a")],
    );
    let pairs = [
        ("9", "10"),
        ("-1.5", "-1.25"),
        ("1700000000123456788", "1700000000123456789"),
        ("1700000000,25", "1.7000000005E+09"),
        ("9:59", "10:00:00.5"),
        ("12:30 AM", "1:00 am"),
        ("11:59 AM", "12:00 PM"),
        ("2024-01-01T12:00:00+02:00", "2024-01-01T10:30:00Z"),
        ("2024-01-01 10:00:00.25 UTC", "2024-01-01 06:00:00-0500"),
        (
            "2024-01-01 10:00:00+01",
            "2024-01-01T10:00:00+00:00[Europe/London]",
        ),
        ("2024-01-01 10:00:00,123", "2024-01-01 10:00:00,5"),
        ("2024-01-01 10:00 CET", "2024-01-01 11:00 CET"),
        ("20240101T100000Z", "20240101T110000Z"),
        ("2024/1/9", "2024/01/10 08:00"),
        ("31.01.2024 10:00", "1.2.2024 9:00"),
        ("31/01/2024", "01/02/2024"),
        ("1/31/24 9:00 PM", "2/1/24 8:00 AM"),
        ("01/02/2024 9:00", "01/02/2024 10:00"),
        ("30 Mar 2024", "2 April 2024"),
        ("30-Mar-24", "Apr 2, 2024"),
        (
            "Sat, 30 Mar 2024 10:00:00 GMT",
            "02/Apr/2024:10:00:00 +0000",
        ),
        ("Sun Dec 31 10:00:00 2023", "Mon Jan  1 09:00:00 2024"),
        ("Mar 30 10:00:00", "Apr  2 09:00:00"),
    ];
    let texts = pairs.map(|(early, late)| format!("id;symb;time / 1;b;{late} / 1;a;{early}"));
    check(
        &SampleReader::new(),
        &Vec::from_iter(texts.iter().map(|text| (text.as_str(), "+a.b"))),
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn grouping_is_a_stable_sort(events in prop::collection::vec((0..3u8, 0..4u8), 1..20)) {
        let records = events.iter().enumerate().map(|(at, (id, time))| format!(" / {id},e{at},{time}"));
        let text = format!("id,symb,time{}", String::from_iter(records));
        let mut order = Vec::from_iter(0..events.len());
        order.sort_by_key(|&at| (events.iter().position(|event| event.0 == events[at].0), events[at].1));
        let traces = order.chunk_by(|&a, &b| events[a].0 == events[b].0);
        let traces = traces.map(|trace| format!("+{}", Vec::from_iter(trace.iter().map(|at| format!("e{at}"))).join(".")));
        prop_assert_eq!(outcome(&SampleReader::new(), &text), Vec::from_iter(traces).join(" "));
    }

    #[test]
    fn any_cells_give_rows_or_an_error(cells in prop::collection::vec("id|symb|time|string|label|[,;\t\n\n\"]|[01aé# :/+-]{1,3}", 0..16)) {
        let text = cells.concat();
        for read in [SampleReader::new().read(&text), SampleReader::new().read_log(text.as_bytes())] {
            match read {
                Ok(file) => prop_assert!(file.sample.len() <= text.lines().count()),
                Err(error) => prop_assert!(error.line <= Some(text.lines().count())),
            }
        }
    }
}

#[test]
fn an_event_may_have_the_name_of_its_column() {
    check(
        &SampleReader::new(),
        &[
            (
                "case,action / 1,open / 1,action / 2,open",
                "+open.action +open",
            ),
            ("id,symb,type / 0,symb,1 / 0,c,1", "+symb.c"),
        ],
    );
}

#[test]
fn a_symbol_of_several_lines_is_written_only_if_it_reads_back() {
    let written = |symbol: &str| {
        let mut sample = SampleBuilder::new();
        sample.push([symbol], true).unwrap();
        sample.build().to_text(SampleFormat::Csv)
    };
    let file = SampleReader::new().read(&written("well,\nyes").unwrap());
    assert_eq!(rows(&file.unwrap()), "+well,\nyes");
    assert!(written("a,1\n2,b").is_err());
}

#[test]
fn another_delimiter_inside_a_cell_makes_no_header() {
    for symbol in ["a b;1;;2ypg;eval\n1;d", ",1;d;1;=;$d&,0y\n>1;d!1;=;d&;0;a"] {
        let text = format!("id,symb,type\n0,\"{symbol}\",1\n");
        let file = SampleReader::new().read_log(text.as_bytes());
        assert_eq!(rows(&file.unwrap()), format!("+{symbol}"));
    }
}
