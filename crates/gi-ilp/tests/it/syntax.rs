use gi_ilp::strategies::seeded;
use gi_ilp::{Clause, Database, Float, Interpretation, Literal, MAX_NESTING, Term, Vocabulary};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::clause;

fn any_name() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-c_A0 '\"\\\\%.,|é\n-]{0,4}",
        "dynamic|mod|is|not|-|=|\\[\\]|\\{\\}",
        "\\PC{0,3}"
    ]
}

fn any_term() -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        any_name().prop_map(Term::atom),
        any_name().prop_map(|text| Term::Str(text.into())),
        "[A-Z][a-z0-9_]{0,2}".prop_map(Term::var),
        any::<i64>().prop_map(Term::Int),
        any::<f64>().prop_filter_map("finite", |number| Float::new(number).map(Term::Float)),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            (any_name(), vec(inner.clone(), 1..3))
                .prop_map(|(name, args)| Term::compound(name, args)),
            vec(inner.clone(), 0..3).prop_map(Term::list),
            vec(inner, 1..3).prop_map(|items| Term::List(items, Some(Box::new(Term::var("T"))))),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn terms_survive_printing_and_interning(term in any_term()) {
        let written = Clause::new(Literal::new("h", [term.clone()]), [Literal::new("=", [term.clone(), term.clone()])]).unwrap();
        prop_assert_eq!(clause(&written.to_string()), written);
        let mut vocabulary = Vocabulary::new();
        let value = vocabulary.intern(&term);
        prop_assert_eq!(vocabulary.term(value), Some(term));
    }

    #[test]
    fn the_quick_reader_agrees_with_the_parser(
        pieces in vec(prop::sample::select(&[
            "h :- p(a,b)", ", p(a,b)", ", q(c12345678, 007)", ", r", ",true", ", p(a,1.5)", ".\n", ". ", "(", ")", "é", "0", "_", "X",
            "'", "\\", "%", "/*", "*/", " ", "not(a)", ", dif(a,b)", "0'", "0x", "-", "[", "|", "]", ":-", ", p(aé,b)", ".\nh :- q(1)",
        ][..]), 0..8),
    ) {
        let text = format!("h :- p(c,d){}.        ", pieces.concat());
        let mut vocabulary = Vocabulary::new();
        let quick = Database::parse_all(&mut vocabulary, &text);
        let slow = Clause::parse_all(&text).map(|clauses| clauses.iter().map(|clause| Database::from_clause(&mut vocabulary, clause)).collect());
        let written = |examples: Vec<Database>| examples.iter().map(|example| example.to_clause(&vocabulary)).collect::<Vec<_>>();
        prop_assert_eq!(quick.map(written), slow.map(written));
    }
}

#[test]
fn facts_are_read_as_people_write_them() {
    let text = ":- dynamic p/1.\r\n% note\r\np( a ). p('it''s'). /* two\nlines */ q(-0.5,[1,[b]|[c]],1e3).p(0'a)\t.\n\nr";
    let facts = Interpretation::parse(&format!("{text}.")).unwrap();
    assert_eq!(
        facts.to_string(),
        "p(a).\np('it\\'s').\nq(-0.5,[1,[b],c],1000.0).\np(97).\nr.\n"
    );
    assert_eq!(Interpretation::parse(text).unwrap_err().line(), 6);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("p(a).\np(b", 2, "expected a comma or `)`"),
        ("p(a)\np(b).", 2, "starts on line 1"),
        ("p(a).\n\np('b).\n", 3, "quote"),
        ("p(a). /* p(b).", 1, "never closed"),
        ("h :- p(X) ; q(X).", 1, "disjunction"),
        ("\nh :- p(X), Y is X + 1.", 2, "arithmetic"),
        ("h :- p(X), X < X + 1.", 1, "comparisons take"),
        ("h :- X.", 1, "not a literal"),
        ("p(99999999999999999999).", 1, "64 bits"),
    ] {
        let error = Clause::parse_all(text).unwrap_err();
        assert!(
            error.line() == line && error.message().contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    for (open, close) in [
        ("f(", ")"),
        ("[", "]"),
        ("(", ")"),
        ("- ", ""),
        ("a+", ""),
        ("(a,", ")"),
    ] {
        let text = format!("p({}a{}).", open.repeat(100_000), close.repeat(100_000));
        assert!(
            Clause::parse_all(&text)
                .unwrap_err()
                .message()
                .contains(&MAX_NESTING.to_string())
        );
    }
    let list: Term = format!("[{}a]", "a,".repeat(100_000)).parse().unwrap();
    let mut vocabulary = Vocabulary::new();
    let value = vocabulary.intern(&list);
    assert_eq!(vocabulary.term(value), Some(list));
}

#[test]
fn operators_nest_what_stands_before_them() {
    let sums = |layers: usize| {
        let layer = format!("{})", "+a".repeat(MAX_NESTING / 4));
        format!("{}a{}", "(".repeat(layers), layer.repeat(layers)).parse::<Term>()
    };
    let deep = sums(3).unwrap();
    assert_eq!(deep.to_string().parse(), Ok(deep));
    assert!(sums(5).unwrap_err().message().contains("nest deeper"));
}
