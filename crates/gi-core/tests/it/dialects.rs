//! Models as other tools and people write them: each is read as its writer meant, or refused.

use gi_core::format::{AttReader, ParseErrorKind, RegexReader, SampleReader};
use gi_core::{Model, Sample};

#[track_caller]
fn assert_language(text: &str, pattern: &str) {
    let model = Model::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let expected = RegexReader::new().read(pattern).unwrap();
    assert!(!model.has_outputs(), "{text}");
    assert!(
        model.to_dfa().unwrap().is_equivalent(&expected),
        "{text}\n{model}"
    );
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = Model::parse(text).expect_err(text).to_string();
    assert!(error.contains(cause), "{error}\n{text}");
}

/// A graph that starts in `p`, as AALpy marks it.
fn graph(body: &str) -> String {
    format!("digraph {{ __start0 -> p; {body} }}")
}

fn acceptor(label: &str) -> String {
    graph(&format!(
        "r [shape=doublecircle]; p -> q [label={label}]; q -> r [label=b]"
    ))
}

#[test]
fn graphs_of_other_kinds_are_refused() {
    for body in [
        r#"p -> p [label="a:0.5"]"#,
        r#"p -> p [label="b"]"#,
        r#"p -> p [label="a/x:0.5"]; p -> p [label="b/x:1.0"]"#,
        r#"p [label="go/home"]; p -> p [label="1.0"]"#,
        r#"p [shape=doublecircle]; p -> p [label="a:0.25"]"#,
        r#"p [label="p|x", shape=doublecircle]; p -> p [label=a]"#,
        r#"p [shape=doublecircle]; p -> p [label="a/x"]"#,
        r#"p [shape=doublecircle]; p -> p [label="( / push(x)"]; p -> p [label=a]"#,
        r#"p -> p [label="a/x"]; p -> p [label=b]"#,
        r#"p [label=<q<sub>0</sub>>]; p -> p [label=a]"#,
    ] {
        assert_refused(&graph(body), "not read");
    }
    for shape in ["box", "box, peripheries=2"] {
        let drawing = format!(
            r#"digraph DFA {{ 0 [label="root" shape={shape}]; I -> 0; 0 -> 0 [label="a\n 1:3"] }}"#
        );
        assert_refused(&drawing, "FlexFringe");
    }
}

#[test]
fn a_name_settles_that_a_graph_is_an_acceptor() {
    assert_language(
        r#"digraph dfa { __start0 -> p; p -> p [label=a] }"#,
        "[a&&b]",
    );
    let paths = r#"digraph dfa { __start0 -> p; p [shape=doublecircle]; p -> p [label="a/x"] }"#;
    assert!(Model::parse(paths).unwrap().as_nfa().accepts(["a/x"]));
}

#[test]
fn labels_mean_what_graphviz_shows() {
    for label in [
        "ε",
        "λ",
        r#""&#949;""#,
        r#""&#x3B5;""#,
        r#""&epsilon;""#,
        "<&lambda;>",
        r#""<eps>""#,
    ] {
        assert_language(&acceptor(label), "b");
    }
    for label in [r#""&eacute;""#, r#""&#xe9;""#, "<é>", r#""é\l""#] {
        assert_language(&acceptor(label), "éb");
    }
    assert_language(
        r#"digraph { i -> p; q [peripheries=2]; p -> q [label="a, ε\lb"] }"#,
        "a|b|",
    );
    assert_language(
        &graph("p [peripheries=2]; p -> p [label=a]; p -> p [label=b, style=invis]"),
        "a*",
    );
    assert_refused(&acceptor(r#""""#), "a symbol as the edge's label");
    assert_refused(&acceptor("eps"), "an empty move or a symbol");
    assert_refused(&acceptor("<a<br />x>"), "HTML tags");
    assert_refused(&acceptor(r#""a\n0.5""#), "one line");
    assert_refused(
        &graph("p [peripheries=2]; p -> p [label=α]; p -> p [label=ε]"),
        "Greek",
    );
    assert_refused(&graph(r#"p -> p [label="ε/x"]"#), "empty move");
    let parallel = graph("p [peripheries=2]; p -> p [label=a]; p -> p [label=b]");
    assert_refused(&format!("strict {parallel}"), "strict");
}

#[test]
fn a_step_is_parted_at_the_slash_that_the_graph_shows() {
    for (body, input, output) in [
        (r#"p -> p [label="GET /a / 200"]"#, "GET /a", "200"),
        (r#"p -> p [label="get / text/html"]"#, "get", "text/html"),
        (
            r#"p -> q [label="get/text/html"]; q -> p [label="get/none"]"#,
            "get",
            "text/html",
        ),
        (
            r#"p -> q [label="hi/a / b"]; q -> p [label="hi/c"]"#,
            "hi",
            "a / b",
        ),
    ] {
        let Ok(Model::Mealy(machine)) = Model::parse(&graph(body)) else {
            panic!("{body}")
        };
        assert_eq!(machine.run([input]), [Some(output)]);
    }
    assert_refused(&graph(r#"p -> p [label="GET/a/200"]"#), "one slash");
    let Ok(Model::Moore(machine)) = Model::parse(&graph(r#"p [label="s0 / x|y"]"#)) else {
        panic!()
    };
    assert_eq!(machine.output_after([""; 0]), Some("x|y"));
}

#[test]
fn att_is_written_in_four_columns() {
    let att = |pattern| {
        Model::from(RegexReader::new().read(pattern).unwrap())
            .to_att()
            .unwrap()
    };
    assert_eq!(att("^ab*$"), "0\t1\ta\ta\n1\t1\tb\tb\n1\n");
    assert_eq!(att("[a&&b]"), "0\t1\t@0@\t@0@\n");
    for pattern in ["01*", "0", " a", "", "[a&&b]", "ε@_"] {
        assert_language(&att(pattern), pattern);
    }
    let dead_end = Model::parse("0 1 a\n0 2 b\n1\n").unwrap();
    assert_eq!(dead_end.to_att().unwrap(), "0\t1\ta\ta\n0\t2\tb\tb\n1\n");
    let weighted = Model::parse("0 0 0 0 0.6931470\n0 0.693147\n").unwrap();
    let Ok(Model::Pfa(again)) = Model::parse(&weighted.to_att().unwrap()) else {
        panic!()
    };
    assert!((again.probability(["0"]) - 0.25).abs() < 1e-6);
}

#[test]
fn the_label_0_is_read_on_evidence_or_asked_about() {
    for text in ["0\t1\t0\t0\n1\t1\t1\t1\n1\n", "0\t1\t0\n1\t1\t1\n1\n"] {
        assert_eq!(
            Model::parse(text).unwrap_err().kind,
            ParseErrorKind::AmbiguousZero
        );
        for (epsilon, word) in [("0", "1"), ("@0@", "01")] {
            let file = AttReader::new().epsilon(epsilon).read(text).unwrap();
            assert!(file.model.as_nfa().accepts_str(word));
        }
    }
    assert_language("0\t1\t0\t0\n1\t1\ta\ta\n1\n", "0a*");
    assert_language("0\t1\t0\t0\n1\t2\t@0@\t@0@\n2\n", "0");
    assert_language("0\t1\t0\t0\t0.000000\n1\t0.000000\n", "0");
}

#[test]
fn att_labels_mean_what_foma_and_hfst_take_them_for() {
    for text in [
        "0\t1\t \t \n1\n",
        "0\t1\t \n1\n",
        "0\t1\t@_SPACE_@\t@_SPACE_@\n1\n",
    ] {
        assert_language(text, " ");
    }
    for label in ["@_IDENTITY_SYMBOL_@", "@U.case.nom@"] {
        assert_refused(&format!("0\t1\t{label}\t{label}\n1\n"), "not read");
    }
    assert_refused("0101\n11\n", "expected a model");
    assert!(
        AttReader::new()
            .read("0 1 a 2.5\n1\n")
            .unwrap()
            .has_other_weights
    );
}

#[test]
fn files_of_version_0_1_keep_their_meaning() {
    assert_language(
        "0\t1\t\\u{30}\n0\t2\t\\u{20}\n1\t1\t1\n1\n2\tInfinity\n",
        "01*",
    );
    assert_language("3\t0\t0\n3\t1\t0\n0\t2\t1\n1\t2\t2\n2\n", "1|2");
    assert_language("0\tInfinity\n", "[a&&b]");
    let dot = "digraph dfa {\nrankdir=LR;\ns0 [label=\"s0\", shape=\"doublecircle\"];\n\
               s0 -> s0 [label=\"ε\"];\n__start0 [label=\"\", shape=\"none\"];\n__start0 -> s0;\n}\n";
    assert_language(dot, "ε*");
}

#[test]
fn a_machine_is_scored_on_its_outputs() {
    let steps = SampleReader::new()
        .read("+ a/x a/x\n+ a/x a/y\n")
        .unwrap()
        .sample;
    for body in [
        r#"p -> p [label="a/x"]"#,
        r#"p [label="p|x"]; p -> p [label=a]"#,
    ] {
        let machine = Model::parse(&graph(body)).unwrap();
        assert_eq!(machine.score(&steps).accuracy(), Some(0.5));
        let inputs = Sample::from_strs(["aa"], []).unwrap();
        assert_eq!(machine.score(&inputs).accuracy(), None);
    }
}
