//! Every kind of model through JSON, DOT, AT&T text, grammars, expressions and drawings.

use gi_core::format::{AttReader, Drawing, RegexReader, RegexWriter};
use gi_core::strategies::{self, seeded};
use gi_core::{
    Alphabet, Dfa, Grammar, MealyMachine, Model, MooreMachine, Sample, SampleBuilder, Symbol,
};
use proptest::prelude::*;
use regex::Regex;

const SAVED: [(&str, &str); 5] = [
    ("dfa", include_str!("saved/dfa.json")),
    ("nfa", include_str!("saved/nfa.json")),
    ("pfa", include_str!("saved/pfa.json")),
    ("mealy", include_str!("saved/mealy.json")),
    ("moore", include_str!("saved/moore.json")),
];
const AWKWARD: &[&str] = &[
    "<Tab>", "x\"y", "z\\", "007", "7", "é", "a b", "0", "/", " ", "|", "S", "ε", "\n", "^", "-",
    "]", "1.5", "\\u{41}",
];

fn awkward_alphabet() -> impl Strategy<Value = Alphabet> {
    prop::sample::subsequence(AWKWARD, 3).prop_map(Alphabet::new)
}

fn awkward_dfa() -> impl Strategy<Value = Dfa> {
    (strategies::dfa(5, 3), awkward_alphabet()).prop_map(|(dfa, names)| {
        Dfa::new(
            names,
            dfa.state_count(),
            dfa.initial_state(),
            dfa.accepting_states(),
            dfa.transitions(),
        )
        .unwrap()
    })
}

fn mealy() -> impl Strategy<Value = MealyMachine> {
    (
        awkward_dfa(),
        awkward_alphabet(),
        prop::collection::vec(0..2u32, 15),
    )
        .prop_map(|(dfa, outputs, picks)| {
            let steps = dfa.transitions().zip(picks.into_iter().map(Symbol::new));
            MealyMachine::new(
                dfa.alphabet().clone(),
                outputs,
                dfa.state_count(),
                dfa.initial_state(),
                steps,
            )
            .unwrap()
        })
}

fn language(model: &Model) -> Dfa {
    model.to_dfa().unwrap().into_owned()
}

fn pattern() -> impl Strategy<Value = String> {
    prop::sample::select(&["a", "b", "[ab]", ".", "[^a]", ""])
        .prop_map(String::from)
        .prop_recursive(4, 16, 2, |part| {
            let repeat = prop::sample::select(&["*", "+", "?", "{2}", "{1,2}", "{2,}"]);
            prop_oneof![
                (part.clone(), part.clone()).prop_map(|(a, b)| a + &b),
                (part.clone(), part.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
                (part, repeat).prop_map(|(a, repeat)| format!("(?:{a}){repeat}")),
            ]
        })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn expressions_agree_with_their_automata_in_the_regex_crate(
        dfa in prop_oneof![awkward_dfa(), strategies::dfa(6, 3)],
        words in prop::collection::vec(strategies::word(3, 6), 40),
    ) {
        let pattern = RegexWriter::new().write(&dfa).unwrap();
        let regex = Regex::new(&pattern).unwrap();
        let spelled = dfa.spelled().unwrap();
        prop_assert!(RegexReader::new().read(&pattern).unwrap().is_equivalent(&spelled), "{pattern}");
        // With a blank as a symbol, two words can be spelled alike.
        let is_ambiguous = dfa.alphabet().symbol(" ").is_some();
        for word in words {
            let text = dfa.alphabet().spell(&word);
            let expected = if is_ambiguous { spelled.accepts_str(&text) } else { dfa.accepts_symbols(&word) };
            prop_assert_eq!(regex.is_match(&text), expected, "{} on {:?}", pattern, text);
        }
    }

    #[test]
    fn automata_agree_with_their_expressions(pattern in pattern(), words in prop::collection::vec(strategies::word(3, 5), 40)) {
        let dfa = RegexReader::new().alphabet("abc".chars()).read(&pattern).unwrap();
        let regex = Regex::new(&format!("^(?:{pattern})$")).unwrap();
        for text in words.iter().map(|word| strategies::letters(3).spell(word)) {
            prop_assert_eq!(dfa.accepts_str(&text), regex.is_match(&text), "{:?}", text);
        }
    }

    #[test]
    fn languages_survive_att_and_grammars(nfa in prop_oneof![awkward_dfa().prop_map(Into::into), strategies::nfa(4, 2)]) {
        let model = Model::Nfa(nfa);
        for text in [model.to_att().unwrap(), Grammar::from_nfa(model.as_nfa()).to_string()] {
            prop_assert!(language(&Model::parse(&text).unwrap()).is_equivalent(&language(&model)), "{text}");
        }
    }

    #[test]
    fn mealy_machines_survive_every_format(machine in mealy()) {
        prop_assume!(machine.as_dfa().transition_count() > 0);
        let model = Model::from(machine.renumber());
        prop_assert_eq!(&Model::parse(&model.to_json()).unwrap(), &model);
        for text in [model.to_dot(), model.to_att().unwrap()] {
            let loaded = Model::parse(&text).unwrap();
            prop_assert!(matches!(loaded, Model::Mealy(loaded) if loaded.is_equivalent(&machine)), "{text}");
        }
        prop_assert!(machine.minimize().is_equivalent(&machine));
    }

    #[test]
    fn moore_machines_survive_json_and_dot(dfa in awkward_dfa(), outputs in awkward_alphabet()) {
        let shown = dfa.states().map(|state| dfa.is_accepting(state).then_some(Symbol::new(state.number() % 3)));
        let machine = MooreMachine::new(dfa.alphabet().clone(), outputs, shown, dfa.initial_state(), dfa.transitions()).unwrap();
        let model = Model::from(machine.renumber());
        prop_assert_eq!(&Model::parse(&model.to_json()).unwrap(), &model);
        let loaded = Model::parse(&model.to_dot()).unwrap();
        prop_assert!(matches!(loaded, Model::Moore(loaded) if loaded.is_equivalent(&machine.minimize())));
    }

    #[test]
    fn a_distinguishing_word_is_a_shortest_one(a in mealy(), dfa in strategies::dfa(3, 3)) {
        let inputs = a.input_alphabet().clone();
        let outputs = a.output_alphabet().clone();
        let steps = dfa.transitions().zip(a.transitions().map(|step| step.1));
        let b = MealyMachine::new(inputs.clone(), outputs, dfa.state_count(), dfa.initial_state(), steps).unwrap();
        let mut words = Dfa::universal(inputs.clone()).words().take(400).map(|word| inputs.decode(&word));
        prop_assert_eq!(a.distinguishing_word(&b), words.find(|word| a.run(word) != b.run(word)));
    }
}

#[test]
fn a_version_1_file_of_each_kind_loads_and_saves_exactly() {
    for (kind, text) in SAVED {
        let model = Model::parse(text).unwrap();
        assert_eq!((model.kind(), &*model.to_json()), (kind, text));
        assert_eq!(Model::parse(&model.to_dot()).unwrap(), model);
        assert!(model.to_svg().unwrap().contains("<svg"));
        let error = |damaged: &str| Model::parse(damaged).unwrap_err().to_string();
        assert!(
            error(&text[..text.len() - 9]).contains("cut short"),
            "{kind}"
        );
        assert!(
            error(&text.replace("\"version\": 1", "\"version\": 3")).contains("version 3"),
            "{kind}"
        );
        assert!(
            error(&text.replace("\"a\", 1]", "\"a\", 7]")).contains("out of range"),
            "{kind}"
        );
    }
}

#[test]
fn att_weights_are_probabilities_or_ignored_on_request() {
    let Model::Pfa(pfa) =
        Model::parse(&Model::parse(SAVED[2].1).unwrap().to_att().unwrap()).unwrap()
    else {
        panic!()
    };
    assert!((pfa.probability(["a"]) - 0.5 * 0.125).abs() < 1e-12);
    assert_eq!(pfa.difference(&pfa).unwrap(), None);
    let Model::Pfa(smoothed) = Model::parse(SAVED[2].1).unwrap() else {
        panic!()
    };
    assert_eq!(
        pfa.difference(&smoothed).unwrap().unwrap().next.as_deref(),
        Some("a")
    );

    let text = "3 1 a 2.5\n1 2 0\n2 0.5\n3 Infinity\n";
    let acceptor = language(&AttReader::new().ignore_weights(true).read(text).unwrap());
    assert!(acceptor.accepts_str("a") && !acceptor.accepts_str(""));
}

#[test]
fn a_nondeterministic_pfa_survives_att_whichever_state_is_initial() {
    let saved = r#"{"format": "gi-model", "version": 1, "kind": "pfa", "alphabet": ["a"],
        "states": 2, "initial": 1, "accepting": [0], "transitions": [[1, "a", 0], [1, "a", 1]],
        "weights": [3, 1], "stop_weights": [1]}"#;
    let text = Model::parse(saved).unwrap().to_att().unwrap();
    let Model::Pfa(pfa) = Model::parse(&text).unwrap() else {
        panic!("{text}")
    };
    assert!((pfa.probability(["a", "a"]) - 0.25 * 0.75).abs() < 1e-12);
}

#[test]
fn grammars_as_people_write_them() {
    let dfa =
        language(&Model::parse("# greetings\nS → hello there T\n  | ε\nT ::= '!' | S\n").unwrap());
    assert!(dfa.accepts(["hello", "there", "hello", "there", "!"]) && !dfa.accepts(["hello"]));
    for (text, cause) in [
        ("S -> a\nS -> S a", "line 2: the rule is not right-linear"),
        ("S -> aS", "aS has no rule"),
    ] {
        assert!(
            Model::parse(text).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }
}

#[test]
fn expressions_have_limits() {
    let mut words = SampleBuilder::new();
    ["go", "goto"]
        .into_iter()
        .for_each(|word| words.push([word], true).unwrap());
    let dfa = Dfa::prefix_tree(&words.build());
    assert_eq!(RegexWriter::new().write(&dfa).unwrap(), "^go(to)?$");
    assert_eq!(
        RegexWriter::new()
            .max_length(5)
            .write(&dfa)
            .unwrap_err()
            .limit,
        5
    );
    assert!(
        RegexReader::new()
            .read("(((a{99}){99}){99}){99}")
            .unwrap_err()
            .to_string()
            .contains("limit")
    );
    assert!(RegexReader::new().read(r"a\bb").is_err());
}

#[test]
fn a_large_model_is_folded_to_be_drawn() {
    let model = Model::from(Dfa::prefix_tree(
        &Sample::from_strs(["a".repeat(5000)], []).unwrap(),
    ));
    assert!(Drawing::new(&model).to_svg().unwrap().contains("4971 more"));
}
