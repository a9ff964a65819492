use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use gi_ilp::generate::RandomModel;
use gi_ilp::strategies::{clause_of, constant, literal, nested, seeded, variable};
use gi_ilp::{
    Budget, CancelToken, Clause, Count, Coverage, Database, Interpretation, Literal, Matcher,
    PlainMatcher, Query, Stop, Term, Verdict, Vocabulary,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{clause, oracle};

/// Checks every service of the engine against the plain matcher, and returns the substitutions.
fn agreed(
    general: &Clause,
    example: &Clause,
    object_identity: bool,
) -> BTreeSet<gi_ilp::Substitution> {
    let mut vocabulary = Vocabulary::new();
    let query = Query::new(&mut vocabulary, general);
    let query = if object_identity {
        query.with_object_identity()
    } else {
        query
    };
    let database = Database::from_clause(&mut vocabulary, example);
    let mut expected = BTreeSet::new();
    let mut listed = Vec::new();
    let mut plain = PlainMatcher::new(&vocabulary);
    plain.for_each(&query, &database, |theta| {
        assert!(expected.insert(theta));
        ControlFlow::Continue(())
    });
    let mut matcher = Matcher::new(&vocabulary);
    matcher.for_each(&query, &database, |theta| {
        listed.push(theta);
        ControlFlow::Continue(())
    });
    listed.sort();
    assert!(listed.iter().eq(&expected), "{general} against {example}");
    assert_eq!(
        matcher.count(&query, &database),
        Count::Exactly(expected.len() as u128),
        "{general} against {example}"
    );
    let verdict = Verdict::from(Ok(!expected.is_empty()));
    let (queries, examples) = (
        std::slice::from_ref(&query),
        std::slice::from_ref(&database),
    );
    assert_eq!(
        Coverage::compute(&vocabulary, queries, examples, &Budget::unlimited()).row(0),
        Some(&[verdict][..]),
        "{general} against {example}"
    );
    let witness = matcher.find(&query, &database).unwrap();
    assert!(witness.map_or(expected.is_empty(), |theta| expected.contains(&theta)));
    assert!(
        plain
            .sample(&query, &database, 5, 0)
            .0
            .iter()
            .all(|theta| expected.contains(theta))
    );
    expected
}

fn open_term() -> BoxedStrategy<Term> {
    prop_oneof![5 => variable(5), 1 => constant(3)].boxed()
}

fn filter() -> impl Strategy<Value = Literal> {
    let test = (
        prop::sample::select(&["=", "\\=", "<", ">=", "=\\="][..]),
        open_term(),
        open_term(),
        any::<bool>(),
    );
    prop_oneof![
        literal(open_term(), 0..=2).prop_map(Literal::negate),
        test.prop_map(|(name, a, b, negated)| Literal {
            negated,
            ..Literal::new(name, [a, b])
        }),
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn general_clauses_match_as_the_definition_says(
        general in clause_of(vec(nested(open_term()), 1), vec(literal(nested(open_term()), 0..=3), 0..5)),
        example in clause_of(vec(nested(constant(3)), 1), vec(literal(nested(constant(3)), 0..=3), 0..90)),
    ) {
        prop_assert_eq!(agreed(&general, &example, false), oracle::substitutions(&general, &example));
        agreed(&general, &example, true);
    }

    #[test]
    fn filters_agree_with_the_plain_matcher(
        general in clause_of(vec(open_term(), 1), vec(prop_oneof![2 => literal(open_term(), 1..=3), 1 => filter()], 0..7)),
        example in clause_of(vec(constant(5), 1), vec(literal(constant(4), 0..=3), 0..70)),
        object_identity: bool,
    ) {
        agreed(&general, &example, object_identity);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_width_of_bit_matrix_agrees_with_the_plain_matcher(
        general in clause_of(Just(vec![]), vec(literal(prop_oneof![9 => variable(4), 1 => constant(6)], 1..=2), 3..7)),
        constants in prop::sample::select(&[6usize, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257, 300][..]),
        seed: u64,
        object_identity: bool,
    ) {
        let mut state = seed | 1;
        let mut draw = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            Term::Int(((state >> 33) as usize % bound) as i64)
        };
        let mut facts: Vec<_> = (0..constants).map(|a| Literal::new("p", [Term::Int(a as i64), draw(constants)])).collect();
        for name in ["p", "q"] {
            facts.extend((0..constants).map(|_| Literal::new(name, [draw(constants), draw(constants)])));
            facts.extend((0..8).map(|_| Literal::new(name, [draw(constants)])));
        }
        let example = Clause::new(Literal::new("h", []), facts).unwrap();
        let mut vocabulary = Vocabulary::new();
let query = Query::new(&mut vocabulary, &general);
let database = Database::from_clause(&mut vocabulary, &example);
        if Matcher::new(&vocabulary).count(&query, &database).lower_bound() < 3000 {
            agreed(&general, &example, object_identity);
        }
    }
}

#[test]
fn a_batch_decides_as_single_tests_do_at_every_width() {
    // Variables, literals, tuples and constants near the transition. The last is too hard for a join.
    for (variables, literals, tuples, constants) in [
        (4, 26, 100, 12),
        (14, 38, 100, 16),
        (4, 8, 100, 22),
        (10, 17, 100, 30),
        (8, 13, 200, 47),
        (6, 10, 300, 64),
        (40, 56, 20, 9),
        (24, 105, 100, 13),
    ] {
        let model = RandomModel::new(variables, literals, tuples, constants).unwrap();
        let mut vocabulary = Vocabulary::new();
        let mut queries =
            Vec::from_iter((0..5).map(|seed| Query::new(&mut vocabulary, &model.concept(seed))));
        queries.push(queries[0].clone().with_object_identity());
        let examples =
            Vec::from_iter((0..5).map(|seed| Database::new(&mut vocabulary, &model.example(seed))));
        // More variables than constants make a pigeonhole problem of object identity.
        queries.truncate(if variables < constants { 6 } else { 5 });
        let coverage = Coverage::compute(&vocabulary, &queries, &examples, &Budget::unlimited());
        let mut matcher = Matcher::new(&vocabulary);
        for (query, row) in queries.iter().zip(coverage.rows()) {
            let expected = examples
                .iter()
                .map(|example| matcher.decide(query, example));
            assert_eq!(row, Vec::from_iter(expected), "{model:?}");
        }
    }
}

/// Text that is mostly flat clauses, and often only nearly so.
fn nearly_flat_text(variables: &'static [&'static str]) -> impl Strategy<Value = String> {
    let plain = [
        "a",
        "b",
        "a_long_name",
        "é",
        "aé",
        "1",
        "01",
        "1.5",
        "-1",
        "-0.25",
        "1e3",
        "1_000",
        "0x1f",
        "0'a",
    ];
    let odd = ["f(a)", "[b]", "'a'", "a ", "1a", "- 1", "1.", "a-b", ""];
    let argument = prop_oneof![
        20 => prop::sample::select([&plain[..], variables].concat()),
        1 => prop::sample::select(odd.to_vec()),
    ];
    let name = prop_oneof![
        12 => prop::sample::select(&["p", "q", "seven77", "eight888", " p"][..]),
        1 => prop::sample::select(&["true", "dif", "number", "not", "is", "dynamic", "\\+ p"][..]),
    ];
    let literal = (name, vec(argument, 0..4)).prop_map(|(name, args)| match args.len() {
        0 => name.to_owned(),
        _ => format!("{name}({})", args.join(", ")),
    });
    let clause = (literal.clone(), vec(literal, 1..5))
        .prop_map(|(head, body)| format!("{head} :- {}.\n", body.join(",")));
    vec(clause, 1..4).prop_map(|clauses| clauses.concat())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn queries_are_read_as_they_are_parsed(text in nearly_flat_text(&["X", "Y", "_", "_X", "Longer_name", "É"])) {
        let read = Query::parse_all(&mut Vocabulary::new(), &text);
        let mut vocabulary = Vocabulary::new();
        let parsed = Clause::parse_all(&text)
            .map(|clauses| Vec::from_iter(clauses.iter().map(|clause| Query::new(&mut vocabulary, clause))));
        prop_assert_eq!(format!("{read:?}"), format!("{parsed:?}"));
    }

    #[test]
    fn examples_are_read_as_they_are_parsed(text in nearly_flat_text(&[])) {
        let mut vocabulary = Vocabulary::new();
        let read = Database::parse_all(&mut vocabulary, &text);
        let parsed = Clause::parse_all(&text)
            .map(|clauses| Vec::from_iter(clauses.iter().map(|clause| Database::from_clause(&mut vocabulary, clause))));
        let named = |examples: Vec<Database>| Vec::from_iter(examples.iter().map(|example| example.to_clause(&vocabulary)));
        prop_assert_eq!(read.map(named), parsed.map(named));
    }
}

#[test]
fn every_vector_length_agrees_with_the_plain_matcher_at_the_transition() {
    for (variables, literals, tuples, constants) in [
        (4, 8, 100, 22),
        (10, 20, 20, 8),
        (20, 34, 6, 4),
        (40, 50, 4, 3),
        (70, 75, 4, 3),
    ] {
        let model = RandomModel::new(variables, literals, tuples, constants).unwrap();
        for seed in 0..12 {
            let mut vocabulary = Vocabulary::new();
            let query = Query::new(&mut vocabulary, &model.concept(seed));
            let example = Database::new(&mut vocabulary, &model.example(seed));
            if let exact @ Count::Exactly(_) =
                PlainMatcher::with_budget(&vocabulary, &Budget::steps(200_000))
                    .count(&query, &example)
            {
                assert_eq!(Matcher::new(&vocabulary).count(&query, &example), exact);
            }
        }
    }
}

fn count_under(budget: &Budget, general: &str, facts: &str) -> Count {
    let mut vocabulary = Vocabulary::new();
    let query = Query::new(&mut vocabulary, &clause(general));
    let database = Database::new(&mut vocabulary, &facts.parse().unwrap());
    Matcher::with_budget(&vocabulary, budget).count(&query, &database)
}

fn count(general: &str, facts: &str) -> Count {
    count_under(&Budget::steps(50_000_000), general, facts)
}

fn body(literals: impl Iterator<Item = String>) -> String {
    format!("h :- {}.", literals.collect::<Vec<_>>().join(", "))
}

#[test]
fn filters_mean_what_they_do_in_prolog() {
    let facts = "n(1). n(2.0). n(3). n(a). e(1,3). e(3,3).";
    for (general, expected) in [
        ("h :- n(X), X >= 2.", 2),
        ("h :- X =:= 2, n(X).", 1),
        ("h :- n(X), X = 2.", 0),
        ("h :- n(X), \\+ e(X,_).", 2),
        ("h :- n(X), not(e(X,X)).", 3),
        ("h :- \\+ missing(_), e(X,Y), X \\= Y.", 1),
        ("h :- n(X), number(X).", 3),
        ("h :- X < 3.", 2),
    ] {
        assert_eq!(count(general, facts), Count::Exactly(expected), "{general}");
    }
    assert_eq!(
        count("h :- l([A,B|T]), l(T).", "l([1,2,3]). l([3]). l([1,2])."),
        Count::Exactly(1)
    );
}

#[test]
fn object_identity_keeps_variables_and_constants_apart() {
    let example = clause("h :- p(a,a), p(a,b), p(b,c).");
    assert_eq!(agreed(&clause("h :- p(X,Y)."), &example, true).len(), 2);
    assert_eq!(agreed(&clause("h :- p(a,Y)."), &example, true).len(), 1);
}

#[test]
fn counts_multiply_and_saturate() {
    let facts: String = (0..100).map(|index| format!("p({index}). ")).collect();
    let independent = |literals| body((0..literals).map(|index| format!("p(X{index})")));
    assert_eq!(
        count(&independent(19), &facts),
        Count::Exactly(100u128.pow(19))
    );
    assert_eq!(count(&independent(20), &facts), Count::AtLeast(u128::MAX));
    assert_eq!(
        count(&independent(30).replace(").", "), q(Y)."), &facts),
        Count::Exactly(0)
    );
}

/// Layers of `width` nodes, each joined to all of the next: many paths, none longer than `depth`.
fn layered(depth: usize, width: usize, extra: &str) -> String {
    let edges =
        (0..depth * width * width).map(|at| (at / width / width, at / width % width, at % width));
    edges
        .map(|(layer, a, b)| format!("e(n{layer}_{a},n{}_{b}{extra}). ", layer + 1))
        .collect()
}

#[test]
fn a_chain_without_a_match_is_refuted_without_trying_every_path() {
    for extra in ["", ",k"] {
        let chain = body((0..25).map(|index| format!("e(X{index},X{}{extra})", index + 1)));
        assert_eq!(count(&chain, &layered(24, 8, extra)), Count::Exactly(0));
    }
}

#[test]
fn a_long_clause_needs_no_deep_stack() {
    let chain = clause(&body(
        (0..20_000).map(|index| format!("e(X{index},X{})", index + 1)),
    ));
    assert!(
        chain
            .find_match(&Interpretation::parse("e(a,b). e(b,a).").unwrap())
            .is_some()
    );
}

#[test]
fn a_spent_budget_is_never_a_no() {
    // Fifteen pigeons, fourteen holes.
    let clique = |size: usize, prefix: &'static str| {
        let pairs = (0..size * size)
            .map(move |at| (at / size, at % size))
            .filter(|(a, b)| a != b);
        body(pairs.map(|(a, b)| format!("e({prefix}{a},{prefix}{b})")))
    };
    let pigeons = clause(&clique(15, "X"));
    let holes = clause(&clique(14, "c"));
    let token = CancelToken::new();
    token.cancel();
    for (budget, stop) in [
        (Budget::steps(1000), Stop::StepLimit),
        (Budget::time(Duration::ZERO), Stop::TimeLimit),
        (Budget::time(Duration::from_millis(20)), Stop::TimeLimit),
        (Budget::unlimited().with_cancel(token), Stop::Cancelled),
    ] {
        assert_eq!(pigeons.subsumes(&holes, &budget), Verdict::Unknown(stop));
    }
    let chain = body((0..20).map(|index| format!("e(X{index},X{})", index + 1)));
    assert!(matches!(
        count_under(&Budget::steps(500_000), &chain, &layered(20, 8, "")),
        Count::AtLeast(1..)
    ));
}

#[test]
fn a_batch_gives_each_pair_its_own_answer() {
    let model = RandomModel::new(4, 8, 100, 22).unwrap();
    let mut vocabulary = Vocabulary::new();
    let queries: Vec<_> = (0..30)
        .map(|seed| Query::new(&mut vocabulary, &model.concept(seed)))
        .collect();
    let examples: Vec<_> = (0..20)
        .map(|seed| Database::new(&mut vocabulary, &model.example(seed)))
        .collect();
    let coverage = Coverage::compute(&vocabulary, &queries, &examples, &Budget::unlimited());
    let mut plain = PlainMatcher::new(&vocabulary);
    for (query, row) in queries.iter().zip(coverage.rows()) {
        assert_eq!(
            row,
            examples
                .iter()
                .map(|example| plain.decide(query, example))
                .collect::<Vec<_>>()
        );
    }
    assert_eq!(coverage.rows().count(), 30);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cliques_of_one_predicate_agree_with_the_plain_matcher(
        pattern in vec(prop::bool::weighted(0.85), 15),
        graph in vec(prop::bool::weighted(0.7), 64),
        loops in prop::bool::weighted(0.2),
    ) {
        let edge = |ends: [Term; 2]| Literal::new("e", ends);
        let pairs = (0..6).flat_map(|a| (0..a).map(move |b| [a, b])).zip(pattern).filter(|pair| pair.1);
        let body = pairs.map(|(ends, _)| edge(ends.map(|end| Term::var(format!("X{end}")))));
        let arcs = (0..64).zip(graph).filter(|&(at, present)| present && (at / 8 != at % 8 || loops && at == 0));
        let facts = arcs.map(|(at, _)| edge([at / 8, at % 8].map(Term::Int)));
        let head = || Literal::new("h", []);
        agreed(&Clause::new(head(), body).unwrap(), &Clause::new(head(), facts).unwrap(), false);
    }
}
