//! Matching without look-ahead: chronological backtracking, and random sampling.

use std::ops::ControlFlow;

use gi_core::internal::random;
use gi_core::{Budget, Stop};
use rand::seq::IteratorRandom;

use super::binding::Binding;
use super::{Count, Gauge, Subject, Verdict};
use crate::query::{Arg, Goal, Kind, Plan, Query};
use crate::store::{Database, Value, Vocabulary};
use crate::syntax::Substitution;

/// Plain backtracking, as a Prolog system does it: the oracle that [`Matcher`](crate::Matcher) is
/// tested against, and the measure of cost in Giordana, Saitta, Sebag and Botta's Figure 1b.
///
/// The literals are put in a fixed order, in which tests come as early as they can and each literal
/// shares a variable with an earlier one if possible. Then each is matched against its relation's
/// facts in turn. There is no look-ahead and no index beyond a binary search for a ground fact.
///
/// ```
/// use gi_ilp::{Database, PlainMatcher, Query, Verdict, Vocabulary};
///
/// let mut vocabulary = Vocabulary::new();
/// let example = Database::new(&mut vocabulary, &"p(a,b). p(b,c). p(c,a).".parse()?);
/// let query = Query::new(&mut vocabulary, &"h :- p(X,Y), p(Y,X).".parse()?);
///
/// let mut plain = PlainMatcher::new(&vocabulary);
/// assert_eq!(plain.decide(&query, &example), Verdict::No);
/// assert_eq!(plain.steps(), 4); // The empty substitution, and three for the first literal.
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
#[derive(Debug)]
pub struct PlainMatcher<'v> {
    vocabulary: &'v Vocabulary,
    gauge: Gauge,
    binding: Binding,
    key: Vec<Value>,
}

impl<'v> PlainMatcher<'v> {
    /// A matcher without limits, for queries and databases of `vocabulary`.
    pub fn new(vocabulary: &'v Vocabulary) -> Self {
        Self::with_budget(vocabulary, &Budget::unlimited())
    }

    /// A matcher whose clock starts now and runs over all its tests. The budget's step limit applies
    /// to each test anew. A step is one partial substitution.
    pub fn with_budget(vocabulary: &'v Vocabulary, budget: &Budget) -> Self {
        Self::with_gauge(vocabulary, Gauge::start(budget))
    }

    pub(crate) fn with_gauge(vocabulary: &'v Vocabulary, gauge: Gauge) -> Self {
        Self {
            vocabulary,
            gauge,
            binding: Binding::default(),
            key: Vec::new(),
        }
    }

    /// Whether some substitution matches `query` to `subject`.
    pub fn decide<'a>(&mut self, query: &'a Query, subject: impl Into<Subject<'a>>) -> Verdict {
        self.run(query, subject.into(), &mut |_| ControlFlow::Break(()))
            .into()
    }

    /// The number of substitutions, found one by one.
    pub fn count<'a>(&mut self, query: &'a Query, subject: impl Into<Subject<'a>>) -> Count {
        let mut count = 0;
        let outcome = self.run(query, subject.into(), &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        Count::new(count, outcome.is_ok())
    }

    /// Calls `visit` with each substitution until it breaks. Returns why the search ended.
    pub fn for_each<'a>(
        &mut self,
        query: &'a Query,
        subject: impl Into<Subject<'a>>,
        mut visit: impl FnMut(Substitution) -> ControlFlow<()>,
    ) -> Stop {
        let subject = subject.into();
        let vocabulary = self.vocabulary;
        let mut name =
            |values: &[Value]| visit(query.substitution(vocabulary, subject.database, values));
        Stop::of(self.run(query, subject, &mut name).map(drop))
    }

    /// Stochastic matching, as in STILL (Sebag and Rouveirol, 1997): `trials` times, matches each
    /// literal to a fact drawn uniformly from those that agree with the earlier ones, and never
    /// backtracks. Returns the substitutions of the trials that got through, repeats included, and
    /// why it ended.
    ///
    /// The cost is at most trials × literals × facts. Every substitution returned is a true one, but
    /// finding none proves nothing.
    ///
    /// ```
    /// use gi_ilp::{Database, PlainMatcher, Query, Vocabulary};
    ///
    /// let mut vocabulary = Vocabulary::new();
    /// let example = Database::new(&mut vocabulary, &"p(a,b). p(b,c).".parse()?);
    /// let query = Query::new(&mut vocabulary, &"h :- p(X,Y), p(Y,Z).".parse()?);
    ///
    /// let (found, _) = PlainMatcher::new(&vocabulary).sample(&query, &example, 100, 0);
    /// assert!((30..70).contains(&found.len())); // Half the trials start with the wrong fact.
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn sample<'a>(
        &mut self,
        query: &'a Query,
        subject: impl Into<Subject<'a>>,
        trials: u64,
        seed: u64,
    ) -> (Vec<Substitution>, Stop) {
        let subject = subject.into();
        let mut found = Vec::new();
        let outcome = self.gauge.begin().and_then(|()| {
            let Some((plan, head)) = subject.prepare(query) else {
                return Ok(());
            };
            let order = self.order(plan)?;
            for trial in 0..trials {
                self.gauge.spend(1)?;
                if self.binding.reset(plan, head)
                    && self.sample_once(
                        plan,
                        &order,
                        subject.database,
                        &mut random::stream(seed, trial),
                    )?
                {
                    found.push(query.substitution(
                        self.vocabulary,
                        subject.database,
                        &self.binding.values,
                    ));
                }
            }
            Ok(())
        });
        (found, Stop::of(outcome))
    }

    /// The partial substitutions that the latest test built, the empty one included.
    pub fn steps(&self) -> u64 {
        self.gauge.steps()
    }

    fn run(
        &mut self,
        query: &Query,
        subject: Subject<'_>,
        visit: &mut dyn FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<bool, Stop> {
        match subject.prepare(query) {
            Some((plan, head)) => self.backtrack(plan, subject.database, head, visit),
            None => self.gauge.begin().map(|()| false),
        }
    }

    /// Visits the solutions. Returns whether `visit` ended the search.
    pub(crate) fn backtrack(
        &mut self,
        plan: &Plan,
        database: &Database,
        head: &[Value],
        visit: &mut dyn FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<bool, Stop> {
        self.gauge.begin()?;
        if !self.binding.reset(plan, head) {
            return Ok(false);
        }
        let order = self.order(plan)?;
        // For each literal entered: the next way to try, and the trail's length before it.
        let mut stack = vec![(0, self.binding.trail.len())];
        while let Some(&(from, mark)) = stack.last() {
            let depth = stack.len() - 1;
            self.binding.undo(mark);
            let Some(goal) = order.get(depth) else {
                if visit(&self.binding.values).is_break() {
                    return Ok(true);
                }
                stack.pop();
                continue;
            };
            if let Some(way) = self.bind(goal, database, from)? {
                stack[depth].0 = way + 1;
                self.gauge.spend(1)?;
                if self.binding.is_injective(plan, mark) {
                    stack.push((0, self.binding.trail.len()));
                }
            } else {
                stack.pop();
            }
        }
        Ok(false)
    }

    /// Satisfies `goal` in its first way numbered `from` or more, and returns that number.
    #[inline]
    fn bind(
        &mut self,
        goal: &Goal,
        database: &Database,
        from: usize,
    ) -> Result<Option<usize>, Stop> {
        /// A scan longer than this is worth a look at the clock.
        const LONG_SCAN: usize = 4096;
        let Some(pred) = goal.kind.pred() else {
            return Ok(
                (from == 0 && self.binding.apply(self.vocabulary, goal) == Some(true)).then_some(0),
            );
        };
        let negated = matches!(goal.kind, Kind::Absent(_));
        let Some(relation) = database.relation(pred) else {
            return Ok((from == 0 && negated).then_some(0));
        };
        self.binding.key(&goal.args, &mut self.key);
        if !self.key.contains(&Value::UNBOUND) {
            return Ok((from == 0 && relation.contains(&self.key) != negated).then_some(0));
        }
        if relation.len() > LONG_SCAN && from == 0 {
            self.gauge.meter().check()?;
        }
        if negated {
            return Ok((from == 0
                && !relation
                    .rows()
                    .any(|row| self.binding.fits(&goal.args, row)))
            .then_some(0));
        }
        let mark = self.binding.trail.len();
        let known = self.key.iter().position(|&value| value != Value::UNBOUND);
        for (way, row) in relation
            .values()
            .chunks_exact(relation.arity().max(1))
            .enumerate()
            .skip(from)
        {
            if known.is_none_or(|column| row.get(column) == Some(&self.key[column])) {
                if self.binding.unify(&goal.args, row) {
                    return Ok(Some(way));
                }
                self.binding.undo(mark);
            }
        }
        Ok(None)
    }

    /// One trial of stochastic matching.
    fn sample_once(
        &mut self,
        plan: &Plan,
        order: &[&Goal],
        database: &Database,
        rng: &mut impl rand::Rng,
    ) -> Result<bool, Stop> {
        for goal in order {
            let mark = self.binding.trail.len();
            let mut ways = Vec::new();
            while let Some(way) =
                self.bind(goal, database, ways.last().map_or(0, |last| last + 1))?
            {
                self.binding.undo(mark);
                ways.push(way);
            }
            self.binding.undo(mark);
            let Some(way) = ways.into_iter().choose(rng) else {
                return Ok(false);
            };
            self.bind(goal, database, way)?;
            self.gauge.spend(1)?;
            if !self.binding.is_injective(plan, mark) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The goals in an order that gives each filter its values first.
    fn order<'p>(&self, plan: &'p Plan) -> Result<Vec<&'p Goal>, Stop> {
        /// Ordering more goals than this is worth a look at the clock.
        const LONG_BODY: usize = 256;
        let mut open = plan.assigned.clone();
        plan.head
            .iter()
            .filter_map(|arg| arg.var())
            .for_each(|var| open[var.index()] = false);
        let mut left: Vec<_> = plan.goals.iter().collect();
        let mut order = Vec::with_capacity(plan.goals.len());
        while !left.is_empty() {
            if left.len() > LONG_BODY {
                self.gauge.meter().check()?;
            }
            let known = |arg: &Arg| arg.var().is_none_or(|var| !open[var.index()]);
            let rank = |goal: &Goal| match goal.kind {
                _ if goal.args.iter().all(known) => 0,
                Kind::Unpack(_) if known(&goal.args[0]) => 0,
                Kind::EQUAL if goal.args.iter().any(known) => 0,
                Kind::Fact(_) => 2 - u8::from(goal.args.iter().any(known)),
                _ => 3,
            };
            let test = left.iter().position(|goal| rank(goal) == 0);
            let next = left.remove(
                test.or_else(|| (0..left.len()).min_by_key(|&at| rank(left[at])))
                    .unwrap_or(0),
            );
            next.vars().for_each(|var| open[var.index()] = false);
            order.push(next);
        }
        Ok(order)
    }
}
