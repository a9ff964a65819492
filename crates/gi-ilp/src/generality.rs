//! The θ-subsumption order on clauses: tests, equivalence and reduction.

use std::ops::ControlFlow;

use gi_core::{Budget, Stop};
use hashbrown::HashSet;

use crate::query::Query;
use crate::solve::{Gauge, Matcher, Solver, Verdict};
use crate::store::{Database, Vocabulary};
use crate::syntax::{Clause, Interpretation, Literal, Substitution, as_plain_literals};

impl Clause {
    /// A substitution under which the body holds in `example`, if there is one. The head plays no
    /// part.
    ///
    /// This indexes the example and searches without limit. For many tests, or for a budget, use a
    /// [`Matcher`].
    ///
    /// ```
    /// use gi_ilp::{Clause, Interpretation, Term};
    ///
    /// let example = Interpretation::parse("bond(a,b). bond(b,c).")?;
    /// let clause: Clause = "h :- bond(X,Y), bond(Y,Z).".parse()?;
    /// let witness = clause.find_match(&example).expect("there is a path of two bonds");
    /// assert_eq!(witness.get("Z"), Some(&Term::atom("c")));
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn find_match(&self, example: &Interpretation) -> Option<Substitution> {
        let mut vocabulary = Vocabulary::new();
        let database = Database::new(&mut vocabulary, example);
        let query = Query::new(&mut vocabulary, self);
        Matcher::new(&vocabulary)
            .find(&query, &database)
            .ok()
            .flatten()
    }

    /// Whether this clause θ-subsumes `other`: some substitution turns its head into `other`'s, and
    /// each of its literals into one of `other`'s (Plotkin, 1970). Filters are compared as written.
    ///
    /// ```
    /// use gi_ilp::{Budget, Clause, Verdict};
    ///
    /// let general: Clause = "p(X) :- q(X,Y).".parse()?;
    /// let specific: Clause = "p(f(A)) :- q(f(A),A), r(A).".parse()?;
    /// assert_eq!(general.subsumes(&specific, &Budget::unlimited()), Verdict::Yes);
    /// assert_eq!(specific.subsumes(&general, &Budget::unlimited()), Verdict::No);
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn subsumes(&self, other: &Clause, budget: &Budget) -> Verdict {
        self.map_into(other, Gauge::start(budget))
            .map(|found| found.is_some())
            .into()
    }

    /// Whether each clause θ-subsumes the other. A step limit applies to each direction.
    pub fn is_equivalent(&self, other: &Clause, budget: &Budget) -> Verdict {
        let gauge = Gauge::start(budget);
        let subsumes = |a: &Clause, b| {
            Verdict::from(a.map_into(b, gauge.clone()).map(|found| found.is_some()))
        };
        match subsumes(self, other) {
            Verdict::No => Verdict::No,
            forward => match subsumes(other, self) {
                Verdict::Yes => forward,
                backward => backward,
            },
        }
    }

    /// An equivalent clause with as few literals as possible, which are some of this one's
    /// (Plotkin, 1970). It takes at most one subsumption test a literal and one more, and a step limit applies to
    /// each. If the budget runs out the clause is still equivalent, but may not be the shortest.
    ///
    /// ```
    /// use gi_ilp::{Budget, Clause};
    ///
    /// let clause: Clause = "p(X) :- q(X,Y), q(X,Z), r(Z).".parse()?;
    /// let (reduced, stop) = clause.reduce(&Budget::unlimited());
    /// assert_eq!((reduced.to_string().as_str(), stop.is_finished()), ("p(X) :- q(X,Z), r(Z).", true));
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn reduce(&self, budget: &Budget) -> (Clause, Stop) {
        // With filters made plain, a clause's literals are all that there is to it.
        let plain = as_plain_literals(self);
        let mut distinct = HashSet::new();
        let mut kept: Vec<usize> = (0..plain.len())
            .filter(|&at| distinct.insert(&plain[at]))
            .collect();
        let select = |literals: &[Literal], kept: &[usize], but: Option<usize>| {
            let body = kept
                .iter()
                .filter(|&&at| Some(at) != but)
                .map(|&at| literals[at].clone())
                .collect();
            Clause {
                head: self.head.clone(),
                body,
            }
        };
        let gauge = Gauge::start(budget);
        let mut stop = Stop::Finished;
        if select(&plain, &kept, None).is_rigid(gauge.clone()) {
            return (select(&self.body, &kept, None), stop);
        }
        for candidate in (0..plain.len()).rev().filter(|&at| !plain[at].is_ground()) {
            if kept.binary_search(&candidate).is_err() {
                continue;
            }
            let whole = select(&plain, &kept, None);
            let rest = select(&plain, &kept, Some(candidate));
            match whole.map_into(&rest, gauge.clone()) {
                Ok(None) => {}
                Ok(Some(theta)) => {
                    let image: HashSet<Literal> = whole
                        .body
                        .iter()
                        .map(|literal| theta.apply(literal))
                        .collect();
                    kept.retain(|&at| image.contains(&plain[at]));
                }
                Err(Stop::StepLimit) => stop = Stop::StepLimit,
                Err(reason) => return (select(&self.body, &kept, None), reason),
            }
        }
        (select(&self.body, &kept, None), stop)
    }

    /// Whether only the identity maps it into itself. One search then does the work of one a literal.
    fn is_rigid(&self, gauge: Gauge) -> bool {
        let mut vocabulary = Vocabulary::new();
        let database = Database::freeze(&mut vocabulary, self);
        let query = Query::new(&mut vocabulary, self);
        let mut found = 0;
        let stop = Matcher {
            solver: Solver::new(&vocabulary, gauge),
        }
        .for_each(&query, &database, |_| {
            found += 1;
            if found > 1 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        stop.is_finished() && found == 1
    }

    fn map_into(&self, other: &Clause, gauge: Gauge) -> Result<Option<Substitution>, Stop> {
        let mut vocabulary = Vocabulary::new();
        let database = Database::freeze(&mut vocabulary, other);
        let query = Query::new(&mut vocabulary, self);
        Matcher {
            solver: Solver::new(&vocabulary, gauge),
        }
        .find(&query, &database)
    }
}
