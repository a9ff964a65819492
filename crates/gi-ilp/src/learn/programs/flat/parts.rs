//! Parts of clauses: bodies that hang together through variables of their own. Parts that share only
//! the head's variables are independent, so a clause covers what all its parts do.

use fixedbitset::FixedBitSet;
use gi_core::Stop;
use gi_core::internal::threads;
use hashbrown::{HashMap, HashSet};

use crate::learn::programs::atoms;
use crate::learn::programs::body::{Atom, Body, Row, Symbol, first};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::{Fault, Oracle};
use crate::learn::programs::predicate::Source;
use crate::store::Value;
use crate::task::Restriction;

/// The most substitutions of a part that is extended, for each example.
const MAX_ROWS_PER_EXAMPLE: usize = 100;
const STEPS_PER_ATOM: u64 = 25;
const STEPS_PER_PART: u64 = 40;

/// The sampled examples that something covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cover {
    pub positives: FixedBitSet,
    /// After the examples comes a bit for each head variable, set if the body must use it and does
    /// not. Whatever removes negatives then removes that fault too.
    pub negatives: FixedBitSet,
}

impl Cover {
    pub(super) fn intersect_with(&mut self, other: &Self) {
        self.positives.intersect_with(&other.positives);
        self.negatives.intersect_with(&other.negatives);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub body: Body,
    pub cover: Cover,
    /// The substitutions that its last atom was tried on. Of equal parts, the one with fewest is kept.
    pub rows: usize,
}

/// Makes the parts that are one atom longer than others, and measures them on a sample.
#[derive(Debug)]
pub(super) struct Refiner<'a> {
    language: &'a Language<'a>,
    /// The sample, positives first.
    rows: Vec<Row>,
    positives: usize,
    max_variables: usize,
    /// Whether some atom needs two inputs, so that a part may grow from two roots.
    branches: bool,
    /// The stored unary predicates that hold of each value. One pass over a column tests them all.
    labels: HashMap<Value, Vec<Symbol>>,
    seen: HashSet<u64>,
}

impl<'a> Refiner<'a> {
    pub(super) fn new(
        language: &'a Language<'a>,
        rows: Vec<Row>,
        positives: usize,
        max_variables: usize,
    ) -> Self {
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        for (symbol, predicate) in language.symbols() {
            if let Source::Stored(pred) = predicate.source
                && is_label(language, symbol)
            {
                for row in language.task.rows(pred) {
                    labels.entry(row[0]).or_default().push(symbol);
                }
            }
        }
        let mut inputs = language.predicates.iter().map(|own| own.inputs);
        Self {
            language,
            rows,
            positives,
            max_variables,
            branches: inputs.any(|inputs| inputs.count_ones() > 1),
            labels,
            seen: HashSet::new(),
        }
    }

    /// The empty body, which covers everything.
    pub(super) fn root(&self) -> Part {
        let mut cover = self.nothing();
        cover.positives.insert_range(..);
        cover
            .negatives
            .insert_range(..self.rows.len() - self.positives);
        self.finish(self.language.empty_body(), cover, 0)
    }

    fn nothing(&self) -> Cover {
        let negatives = self.rows.len() - self.positives + self.language.head.len();
        Cover {
            positives: FixedBitSet::with_capacity(self.positives),
            negatives: FixedBitSet::with_capacity(negatives),
        }
    }

    fn finish(&self, body: Body, mut cover: Cover, rows: usize) -> Part {
        let restrictions = &self.language.task.bias.restrictions;
        for at in (0..self.language.head.len()).filter(|at| body.variables() >> at & 1 == 0) {
            if self.language.outputs >> at & 1 == 1
                || restrictions.contains(&Restriction::UsesArgument(at))
            {
                cover
                    .negatives
                    .insert(self.rows.len() - self.positives + at);
            }
        }
        Part { body, cover, rows }
    }

    /// Whether `part` has a variable that a further atom could hang on, and negatives to lose.
    pub(super) fn is_open(&self, part: &Part) -> bool {
        part.body.variables() & !self.language.inputs() != 0 && !part.cover.negatives.is_clear()
    }

    /// The new parts that are one atom longer than `parents`, and that cover a positive.
    pub(super) fn refine(
        &mut self,
        parents: &[Part],
        oracle: &mut Oracle<'_>,
    ) -> Result<Vec<Part>, Stop> {
        let atoms: Vec<_> = parents
            .iter()
            .map(|parent| self.atoms_after(&parent.body, &mut oracle.steps))
            .collect();
        let children = |at: usize, oracle: &mut Oracle<'_>| {
            let children = self.children(&parents[at], &atoms[at], oracle);
            children.unwrap_or_default()
        };
        let mut all = Vec::new();
        if self.language.computes() {
            // What Prolog has computed is shared, and with it the count of steps.
            for at in 0..parents.len() {
                all.extend(children(at, oracle));
                oracle.pay()?;
            }
        } else {
            let meter = oracle.meter;
            let new_oracle = || Oracle::new(self.language, meter);
            let results = threads::try_map_with(parents.len(), new_oracle, |oracle, at| {
                meter.check()?;
                Ok((children(at, oracle), std::mem::take(&mut oracle.steps)))
            })?;
            for (children, steps) in results {
                all.extend(children);
                oracle.steps += steps;
            }
        }
        oracle.steps += STEPS_PER_PART * all.len() as u64;
        all.retain(|child| match child.body.atoms.last() {
            Some(atom) if is_label(self.language, atom.symbol) => self.is_new(&child.body),
            _ => true,
        });
        oracle.pay().map(|()| all)
    }

    fn is_new(&mut self, body: &Body) -> bool {
        self.seen.insert(body.fingerprint(self.language.head.len()))
    }

    fn atoms_after(&mut self, body: &Body, steps: &mut u64) -> Vec<Atom> {
        let language = self.language;
        let old = first(body.kinds.len());
        let own = body.variables() & !language.inputs();
        let mut atoms = atoms::after(language, body, self.max_variables);
        *steps += 2 * atoms.len() as u64;
        atoms.retain(|atom| {
            let variables = atom.variables();
            let is_rooted = variables & old != 0 || language.separate || language.head.is_empty();
            let is_constant = self.branches && atom.args().len() == 1;
            let starts = (is_rooted || is_constant)
                && (body.atoms.is_empty() || self.branches && variables & !old != 0);
            if language.is_call(atom) || variables & own == 0 && !starts {
                return false;
            }
            // Most labels hold of no row, so they are measured before they are looked up.
            is_label(language, atom.symbol) || {
                *steps += STEPS_PER_ATOM;
                self.is_new(&language.with(body, *atom))
            }
        });
        atoms
    }

    fn children(
        &self,
        parent: &Part,
        atoms: &[Atom],
        oracle: &mut Oracle<'_>,
    ) -> Result<Vec<Part>, Fault> {
        let body = &parent.body;
        let limit = MAX_ROWS_PER_EXAMPLE * self.rows.len();
        let rows = oracle.join(body, self.rows.clone(), limit)?;
        let mut labelled = self.labelled(body, atoms, &rows, &mut oracle.steps);
        let mut children = Vec::new();
        for atom in atoms {
            let measured = match atom.args() {
                &[var]
                    if usize::from(var) < body.kinds.len()
                        && is_label(self.language, atom.symbol) =>
                {
                    labelled.remove(atom)
                }
                _ => self.measure(atom, &rows, oracle).ok().flatten(),
            };
            let Some((cover, always)) = measured else {
                continue;
            };
            // A test that every substitution passes says nothing.
            if !always || atom.variables() & !body.variables() != 0 {
                children.push(self.finish(self.language.with(body, *atom), cover, rows.len()));
            }
        }
        Ok(children)
    }

    fn mark(&self, cover: &mut Cover, row: &Row) {
        match (row.slot as usize).checked_sub(self.positives) {
            None => cover.positives.insert(row.slot as usize),
            Some(at) => cover.negatives.insert(at),
        }
    }

    /// What `rows` cover with `atom`, and whether all of them pass it. `None` if that is no positive.
    fn measure(
        &self,
        atom: &Atom,
        rows: &[Row],
        oracle: &mut Oracle<'_>,
    ) -> Result<Option<(Cover, bool)>, Fault> {
        let mut cover = self.nothing();
        let is_bound = |row: &Row| !row.args(atom)[..atom.args().len()].contains(&Value::UNBOUND);
        let mut always = rows.first().is_some_and(is_bound);
        let mut covered = None;
        for row in rows {
            if covered.is_none() && row.slot as usize >= self.positives {
                break;
            }
            if covered == Some(row.slot) && !always {
                continue;
            }
            if oracle.holds(atom, row)? {
                self.mark(&mut cover, row);
                covered = Some(row.slot);
            } else {
                always = false;
            }
        }
        oracle.steps += rows.len() as u64 / 4;
        Ok(covered.map(|_| (cover, always)))
    }

    /// As [`measure`](Self::measure), for all the labels among `atoms` at once.
    fn labelled(
        &self,
        body: &Body,
        atoms: &[Atom],
        rows: &[Row],
        steps: &mut u64,
    ) -> HashMap<Atom, (Cover, bool)> {
        let labels = atoms
            .iter()
            .filter(|atom| is_label(self.language, atom.symbol));
        let columns = labels.fold(0, |mask, atom| mask | atom.variables());
        let mut measured = HashMap::new();
        for var in (0..body.kinds.len()).filter(|var| columns >> var & 1 == 1) {
            let mut tallies: Vec<Option<(Cover, usize)>> =
                vec![None; self.language.predicates.len()];
            for row in rows {
                for symbol in self.labels.get(&row.values[var]).into_iter().flatten() {
                    let tally = &mut tallies[symbol.0 as usize];
                    if tally.is_none() && (row.slot as usize) < self.positives {
                        *tally = Some((self.nothing(), 0));
                    }
                    if let Some((cover, passed)) = tally {
                        self.mark(cover, row);
                        *passed += 1;
                    }
                }
            }
            *steps += 2 * rows.len() as u64;
            for (symbol, tally) in (0..).map(Symbol).zip(tallies) {
                if let Some((cover, passed)) = tally {
                    let atom = Atom::new(symbol, &[var as u8]);
                    measured.insert(atom, (cover, passed == rows.len()));
                }
            }
        }
        measured
    }
}

fn is_label(language: &Language<'_>, symbol: Symbol) -> bool {
    let predicate = language.predicate(symbol);
    matches!(predicate.source, Source::Stored(_))
        && predicate.template[..] == [Value::UNBOUND]
        && !predicate.negated
        && !language.separate
}
