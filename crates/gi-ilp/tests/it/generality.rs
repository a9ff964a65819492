use gi_ilp::strategies::{clause_of, constant, literal, nested, seeded, variable};
use gi_ilp::{Budget, Clause, LggError, Verdict};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{clause, oracle};

fn subsumes(general: &Clause, specific: &Clause) -> bool {
    general
        .subsumes(specific, &Budget::unlimited())
        .known()
        .unwrap()
}

fn any_clause() -> impl Strategy<Value = Clause> {
    let term = || nested(prop_oneof![4 => variable(4), 1 => constant(2)].boxed());
    clause_of(vec(term(), 1), vec(literal(term(), 1..=2), 0..6))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn clauses_subsume_as_the_definition_says(a in any_clause(), b in any_clause()) {
        prop_assert_eq!(subsumes(&a, &b), !oracle::substitutions(&a, &b).is_empty());
    }

    #[test]
    fn a_reduced_clause_is_equivalent_and_has_no_spare_literal(original in any_clause()) {
        let (reduced, _) = original.reduce(&Budget::unlimited());
        prop_assert_eq!(reduced.is_equivalent(&original, &Budget::unlimited()), Verdict::Yes);
        for spare in 0..reduced.body().len() {
            let mut rest = reduced.body().to_vec();
            rest.remove(spare);
            prop_assert!(!subsumes(&reduced, &Clause::new(reduced.head().clone(), rest).unwrap()));
        }
    }

    #[test]
    fn the_lgg_lies_between_two_clauses_and_any_generalisation(a in any_clause(), b in any_clause(), c in any_clause()) {
        let lgg = a.lgg(&b).unwrap();
        prop_assert!(subsumes(&lgg, &a) && subsumes(&lgg, &b));
        let above = lgg.lgg(&c).unwrap();
        prop_assert!(subsumes(&above, &lgg));
        prop_assert!(subsumes(&a.lgg(&c).unwrap().lgg(&b).unwrap(), &above));
        prop_assert_eq!(subsumes(&c, &a) && subsumes(&c, &b), subsumes(&c, &lgg));
    }
}

#[test]
fn filters_are_compared_as_written() {
    assert!(subsumes(
        &clause("h :- p(X,Y), X < Y."),
        &clause("h :- p(A,3), A < 3.")
    ));
    assert!(!subsumes(
        &clause("h :- p(X,Y), X < Y."),
        &clause("h :- p(1,3).")
    ));
    assert!(subsumes(
        &clause("h(X) :- \\+ p(X,_)."),
        &clause("h(a) :- q, \\+ p(a,Z).")
    ));
    assert!(!subsumes(
        &clause("h(X) :- \\+ p(X,_)."),
        &clause("h(a) :- \\+ p(a,b).")
    ));
}

#[test]
fn lists_generalise_cell_by_cell() {
    let lgg = clause("m(a,[a,b]).").lgg(&clause("m(c,[c,b,d]).")).unwrap();
    assert_eq!(lgg.to_string(), "m(A,[A,b|B]).");
    assert_eq!(
        clause("p.").lgg(&clause("q.")),
        Err(LggError::DifferentHeads)
    );
}
