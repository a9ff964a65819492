//! The search for a list: sequential covering, and then changes that shorten its description.

use fixedbitset::FixedBitSet;

use super::cut::highest;
use super::gain::{Gain, Goal, without};
use super::grow::{Literal, Search, narrowed};
use super::list::{Clause, List};

/// How many of the most frequent classes are each tried as the one that gets no rules.
const DEFAULTS_TRIED: usize = 3;
/// Smaller differences in bits are errors of rounding.
pub(super) const LEAST_SAVING: f64 = 1e-6;
/// The examples that a clause is applied to in about the time of one step.
const COVERED_PER_STEP: usize = 256;

impl Search<'_> {
    /// The shortest list that is found from `known`, and from several fresh starts. A missing value
    /// fails a test and its opposite too, so it matters which classes get the rules.
    pub fn best_list(&self, known: List) -> List {
        let all = self.examples.all();
        let classes = self.examples.classes_in(&all);
        let defaults = classes.iter().take(DEFAULTS_TRIED).map(Some);
        let mut best = self.improved(known);
        for default in defaults.chain([None]) {
            let ruled = Vec::from_iter(
                classes
                    .iter()
                    .copied()
                    .filter(|class| Some(class) != default),
            );
            let fresh = self.simplified(self.list(self.cover(all.clone(), &ruled, &[])));
            if (fresh.bits - best.bits).abs() > LEAST_SAVING {
                let fresh = self.improved(fresh);
                if fresh.bits < best.bits {
                    best = fresh;
                }
            }
        }
        best
    }

    /// A list from one start, with the cheap changes only.
    pub fn first_list(&self) -> List {
        let all = self.examples.all();
        let classes = self.examples.classes_in(&all);
        self.simplified(self.list(self.cover(all, &classes, &[])))
    }

    pub fn list(&self, mut clauses: Vec<Clause>) -> List {
        clauses.truncate(self.max_rules);
        // The next search notices a spent budget.
        let _ = self
            .meter
            .spend((clauses.len() * (1 + self.examples.rows.len() / COVERED_PER_STEP)) as u64);
        List::new(self.examples, clauses)
    }

    /// Clauses for `classes` that take the examples in `left`, the best first. Each starts with `shared`.
    fn cover(&self, mut left: FixedBitSet, classes: &[usize], shared: &[Literal]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        // A class is searched again only when its last score is the highest.
        let mut scores = vec![f64::INFINITY; classes.len()];
        let mut fresh: Vec<Option<Option<Clause>>> = vec![None; classes.len()];
        while clauses.len() < self.max_rules {
            let open = (0..classes.len()).filter(|&at| !matches!(fresh[at], Some(None)));
            let Some((_, at)) = highest(open.map(|at| (scores[at], at))) else {
                break;
            };
            if let Some(clause) = fresh[at].take().flatten() {
                left = without(&left, &clause.covered(&left));
                clauses.push(clause);
                fresh.fill(None);
                continue;
            }
            let class = classes[at];
            let goal = Goal::of_class(&self.examples.classes[class], &left);
            let grown = self.grow(&goal, self.max_literals.saturating_sub(shared.len()));
            scores[at] = grown.as_ref().map_or(0.0, |grown| grown.score);
            let clause = grown.map(|grown| Clause {
                literals: [shared, &grown.literals].concat(),
                class,
            });
            let is_mostly_right = |clause: &Clause| {
                self.examples.classes_in(&clause.covered(&left)).first() == Some(&class)
            };
            fresh[at] = Some(clause.filter(is_mostly_right));
        }
        clauses
    }

    /// Takes `clauses` if they are no longer than `list`.
    fn offer(&self, list: &mut List, clauses: Vec<Clause>) -> bool {
        let other = self.list(clauses);
        let is_taken = other.bits <= list.bits;
        if is_taken {
            *list = other;
        }
        is_taken
    }

    /// Repeats `pass` for as long as it shortens the list.
    fn settled(&self, mut list: List, pass: impl Fn(&mut List)) -> List {
        loop {
            let before = list.bits;
            pass(&mut list);
            if list.bits > before - LEAST_SAVING || self.is_over() {
                return list;
            }
        }
    }

    /// The list after the cheap changes: dropping clauses and literals, and moving thresholds.
    pub fn simplified(&self, list: List) -> List {
        self.settled(list, |list| {
            self.refit_literals(list, false);
            self.drop_parts(list);
        })
    }

    fn drop_parts(&self, list: &mut List) {
        for position in (0..list.clauses.len()).rev() {
            let mut clauses = list.clauses.clone();
            clauses.remove(position);
            if self.offer(list, clauses) || self.meter.check().is_err() {
                continue;
            }
            for at in (0..list.clauses[position].literals.len()).rev() {
                let mut clauses = list.clauses.clone();
                clauses[position].literals.remove(at);
                if !clauses[position].literals.is_empty() {
                    self.offer(list, clauses);
                }
            }
        }
    }

    /// Fits each literal to the examples that it decides: on its own feature, or else on any, and
    /// then with one more literal as well.
    fn refit_literals(&self, list: &mut List, on_any_feature: bool) {
        for position in 0..list.clauses.len() {
            let goal = list.goal(self.examples, position);
            let length = list.clauses[position].literals.len();
            for at in 0..length + usize::from(on_any_feature && length < self.max_literals) {
                let literals = &list.clauses[position].literals;
                let features = match literals.get(at) {
                    Some(own) if !on_any_feature => own.feature..own.feature + 1,
                    _ => self.all_features(),
                };
                let gain = Gain::Errors(list.bits_per_error(self.examples));
                let found =
                    self.best_literals(&narrowed(&goal, literals, Some(at)), features, &gain, 1);
                if !found.is_empty() {
                    let mut clauses = list.clauses.clone();
                    clauses[position]
                        .literals
                        .splice(at..length.min(at + 1), found);
                    self.offer(list, clauses);
                }
            }
        }
    }

    /// The list after the costly changes too.
    pub fn improved(&self, list: List) -> List {
        self.settled(self.simplified(list), |list| {
            self.refit_literals(list, true);
            self.reorder(list);
            *list = self.simplified(list.clone());
            for position in (0..=list.clauses.len()).rev() {
                if position > list.clauses.len() || self.is_over() {
                    continue;
                }
                for clauses in self.revisions(list, position) {
                    let other = self.simplified(self.list(clauses));
                    if other.bits < list.bits - LEAST_SAVING {
                        *list = other;
                    }
                }
            }
        })
    }

    /// Moves each clause to any place where it makes fewer errors.
    fn reorder(&self, list: &mut List) {
        for from in 0..list.clauses.len() {
            for to in 0..list.clauses.len() {
                if list.clauses[from].class == list.clauses[to].class || self.is_over() {
                    continue;
                }
                let mut clauses = list.clauses.clone();
                let moved = clauses.remove(from);
                clauses.insert(to, moved);
                let other = self.list(clauses);
                if other.errors < list.errors {
                    *list = other;
                }
            }
        }
    }

    /// Lists in which the clause at `position`, or the default after the last, has exceptions
    /// before it, is split into narrower ones, or is grown anew.
    fn revisions(&self, list: &List, position: usize) -> Vec<Vec<Clause>> {
        let default = Clause {
            literals: Vec::new(),
            class: list.default,
        };
        let clause = list.clauses.get(position).unwrap_or(&default);
        let covered = clause.covered(&list.reaching(self.examples, position));
        let mut others = self.examples.classes_in(&covered);
        others.retain(|&class| class != clause.class);
        let after = list.clauses.len().min(position + 1);
        let mut changes = vec![
            (
                position,
                self.cover(covered.clone(), &others, &clause.literals),
            ),
            (
                after,
                self.cover(covered, &[clause.class], &clause.literals),
            ),
        ];
        if position < list.clauses.len() {
            let grown = self.grow(&list.goal(self.examples, position), self.max_literals);
            changes.push((
                after,
                Vec::from_iter(grown.map(|grown| Clause {
                    literals: grown.literals,
                    class: clause.class,
                })),
            ));
        }
        changes.retain(|change| !change.1.is_empty());
        let revised = |(rest, new): (usize, Vec<Clause>)| {
            [&list.clauses[..position], &new, &list.clauses[rest..]].concat()
        };
        changes.into_iter().map(revised).collect()
    }
}
