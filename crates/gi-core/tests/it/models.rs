//! Models in JSON, DOT and SVG.

use gi_core::strategies::{dfa, nfa, seeded};
use gi_core::{Alphabet, Dfa, Model, SampleBuilder};
use proptest::prelude::*;

const SAVED: &str = r#"{"format": "gi-model", "version": 1, "kind": "dfa", "alphabet": ["b", "a"],
 "states": 2, "initial": 0, "accepting": [0],
 "transitions": [[0, "a", 0], [0, "b", 1],
 [1, "a", 1], [1, "b", 0]]}"#;

fn even_bs() -> Model {
    Model::parse(SAVED).unwrap()
}

fn awkward_symbols() -> Model {
    let mut builder = SampleBuilder::new();
    let names = [
        "<Tab>", "\t", "x\"y", "z\\", "007", "7", "é", "a b", "a,b", "\\n", "\n", "&lt;", "", "ε",
        "\u{1}", "</text>",
    ];
    builder.push(names, true).unwrap();
    Dfa::prefix_tree(&builder.build()).into()
}

#[test]
fn any_symbol_survives_json_and_dot() {
    let model = awkward_symbols();
    assert_eq!(Model::parse(&model.to_json()).as_ref(), Ok(&model));
    assert_eq!(Model::parse(&model.to_dot()), Ok(model));
}

#[test]
fn symbols_stay_text_in_svg() {
    let svg = awkward_symbols().to_svg().unwrap();
    assert!(
        svg.contains("&lt;Tab&gt;") && svg.contains("&lt;/text&gt;") && svg.contains("&amp;lt;")
    );
    assert!(!svg.contains("<Tab>") && !svg.contains('\u{1}'));
}

#[test]
fn bad_json_is_refused_with_its_line() {
    for (from, to, message) in [
        (
            "[1, \"b\", 0]]}",
            "[1, \"b\"",
            "line 4: not a saved model: the file is cut short",
        ),
        (
            "[1, \"b\", 0]",
            "[1, \"b\", 2]",
            "line 4: state 2 is out of range: there are 2 states, numbered from 0",
        ),
        (
            "[1, \"b\", 0]",
            "[1, \"c\", 0]",
            "line 4: expected a symbol of the alphabet, found \"c\"",
        ),
        (
            "[1, \"b\", 0]",
            "[1, \"a\", 0]",
            "line 4: state 1 has two transitions on \"a\", which a DFA cannot have",
        ),
        (
            "\"initial\": 0",
            "\"initial\": [0, 1]",
            "line 2: a DFA has one initial state, not 2",
        ),
        (
            "\"accepting\": [0]",
            "\"accepting\": [-1]",
            "line 2: expected a state's number, found \"-1\"",
        ),
        (
            "\"states\": 2",
            "\"states\": 4000000000",
            "line 2: expected no more states than the file could describe, found \"4000000000\"",
        ),
        (
            "1, \"kind\"",
            "3, \"sort\"",
            "line 1: the model has format version 3, and this version of gi reads only versions 1 and 2",
        ),
        (
            "gi-model",
            "other",
            "line 1: expected the format gi-model, found \"other\"",
        ),
    ] {
        assert_eq!(
            Model::parse(&SAVED.replace(from, to))
                .unwrap_err()
                .to_string(),
            message
        );
    }
}

#[test]
fn dot_is_read_as_people_write_it() {
    for text in [
        "digraph { __start0 -> 0; 0 [peripheries=2] 0 -> 0 [label=a] 0 -> 1 -> 0 [label=b] 1 -> 1 [label=a] }",
        "/* even */ strict DiGraph \"x\" {\r\n rankdir=LR; node [shape=doublecircle]; é;\r\n node [shape=circle]\r\n \
         i [shape=point] i -> é // start\r\n edge [label=\"a\"] é -> é; o:n -> o\r\n subgraph s { edge [label=<b>] é -> o; o -> é } }",
        "digraph g { start -> e; {e} [shape=doublecircle]; e -> e [label=a]; o -> o [label=a]; e -> o -> e [color=red][label=\"\" + \"b\"] }",
    ] {
        assert_eq!(
            Model::parse(text).unwrap().to_json(),
            even_bs().to_json(),
            "{text}"
        );
    }
    let listed = Model::parse("digraph nfa { i -> q; q -> q [label=\"a, f(x,y)\"] }").unwrap();
    assert_eq!(*listed.alphabet(), Alphabet::new(["a", "f(x,y)"]));
}

#[test]
fn bad_dot_is_refused_with_its_line() {
    for (text, message) in [
        (
            "digraph {\n__start0 -> a\na -> b\n}",
            "line 3: expected a symbol as the edge's label, found nothing",
        ),
        (
            "digraph {\na -> b [label=\"x]\n}",
            "line 2: expected a closing quote, found nothing",
        ),
        (
            "digraph {\na -> b [label=x]\n",
            "line 3: expected a node, or a closing }, found nothing",
        ),
        (
            "digraph { a -> a [label=x] }",
            "no initial state: add an edge to it from a node named __start0",
        ),
        (
            "2 2\n1 0\n",
            "line 1: expected a model in JSON, DOT, AT&T text, or a grammar, found \"2\"",
        ),
        (
            &format!("digraph {}", "{".repeat(100_000)),
            "line 1: the graph exceeds the limit of 64 nested subgraphs",
        ),
    ] {
        assert_eq!(Model::parse(text).unwrap_err().to_string(), message);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn models_read_back(dfa in dfa(6, 3), nfa in nfa(5, 2)) {
        prop_assert_eq!(Model::parse(&Model::from(dfa.clone()).to_json()), Ok(Model::from(dfa.renumber())));
        let model = Model::from(nfa.clone());
        prop_assert_eq!(Model::parse(&model.to_dot()).unwrap().as_nfa().with_alphabet(nfa.alphabet()), nfa);
        prop_assert_eq!(Model::parse(&model.to_json()), Ok(model));
    }

    #[test]
    fn every_small_model_can_be_drawn(nfa in nfa(4, 2)) {
        prop_assert!(Model::from(nfa).to_svg().unwrap().contains("<svg"));
    }

    #[test]
    fn a_file_cut_short_is_an_error(cut in 0.0..1.0) {
        for text in [awkward_symbols().to_json(), awkward_symbols().to_dot()] {
            let kept: String = text.chars().take((cut * (text.chars().count() - 1) as f64) as usize).collect();
            prop_assert!(Model::parse(&kept).is_err());
        }
    }
}
