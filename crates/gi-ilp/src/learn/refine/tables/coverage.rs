//! The very examples that each child covers, where their numbers are not enough.

use gi_core::Stop;

use super::{COUNTS_PER_STEP, Counter, Substitutions, constants};
use crate::learn::example_set::Layout;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::refine::{Catalog, SETUP_STEPS, Statistic};
use crate::learn::space::{Id, Space, work_of};
use crate::query::{Goal, Kind, Plan, Shape};
use crate::store::Value;

/// The thresholds for a variable that has one value in an example, and for any other.
const FINE_THRESHOLDS: usize = 32;
const COARSE_THRESHOLDS: usize = 12;
/// The most words that the sets of one hypothesis's children may take.
const MAX_WORDS: usize = 1 << 23;

/// The children of one hypothesis.
#[derive(Debug, Default)]
pub(in crate::learn) struct Coverages {
    pub catalog: Catalog,
    /// Each child's examples, one set after another.
    pub sets: Vec<u64>,
    /// Each child's number of substitutions, and last the parent's.
    pub bindings: Vec<f64>,
    pub work: u64,
}

impl Space<'_> {
    /// What each child of `parent` covers among `ids`, for the blocks of literals whose first
    /// `wanted` accepts. Thresholds are quantiles, and so owe nothing to the labels.
    pub(in crate::learn) fn coverages(
        &self,
        parent: &Hypothesis,
        ids: &[Id],
        layout: &Layout,
        wanted: impl Fn(&Goal) -> bool,
    ) -> Result<Coverages, Stop> {
        let plan = Plan::new(&parent.rule, Shape::Whole);
        let mut solver = self.solver();
        let substitutions = Substitutions::of(self, &plan, parent, ids, &mut solver)?;
        let mut work = work_of(&solver, ids.len()) + SETUP_STEPS;
        let nothing = |work| Coverages {
            work,
            ..Coverages::default()
        };
        let Some(Substitutions {
            width,
            table,
            spans,
        }) = substitutions
        else {
            return Ok(nothing(work));
        };
        let rows = table.len() / width;
        let thresholds = if rows == spans.len() {
            FINE_THRESHOLDS
        } else {
            COARSE_THRESHOLDS
        };
        let mut catalog = Catalog::new(parent);
        catalog.push_relations(self, parent);
        catalog.push_tests(self, parent, |var, kind| {
            work += rows as u64;
            let values = table.chunks_exact(width).map(|row| row[var.index()]);
            match kind {
                Kind::EQUAL | Kind::DIFFER => constants(self, values, false),
                _ => self.quantiles(values, thresholds),
            }
        });
        catalog.retain(self, wanted);
        if catalog.len * layout.words > MAX_WORDS {
            return Ok(nothing(work));
        }

        let mut counter = Counter::new(self, &catalog, width, false);
        let mut sets = vec![0; catalog.len * layout.words];
        let mut bindings = vec![0.0; catalog.len + 1];
        for (id, span) in &spans {
            counter.count(*id, &table[span.clone()], Statistic::Bindings)?;
            let (word, bit) = layout.place(*id);
            for (set, &count) in sets.chunks_exact_mut(layout.words).zip(&counter.counts) {
                set[word] |= if count > 0.0 { bit } else { 0 };
            }
            for (sum, &count) in bindings.iter_mut().zip(&counter.counts) {
                *sum += f64::from(count);
            }
        }
        work += counter.work
            + (table.len()
                + spans.len() * (catalog.entries.len() + 2 * catalog.len / COUNTS_PER_STEP))
                as u64;
        Ok(Coverages {
            catalog,
            sets,
            bindings,
            work,
        })
    }

    /// The distinct numbers among `values` in order, or if they are more than `count`, so many quantiles.
    fn quantiles(&self, values: impl Iterator<Item = Value>, count: usize) -> Vec<Value> {
        let numbered = |value| Some((self.vocabulary.number(value)?, value));
        let mut numbers: Vec<_> = values.filter_map(numbered).collect();
        numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut chosen: Vec<_> = numbers.iter().map(|number| number.1).collect();
        chosen.dedup();
        if chosen.len() > count {
            chosen = (1..=count)
                .map(|rank| numbers[rank * numbers.len() / (count + 1)].1)
                .collect();
            chosen.dedup();
        }
        chosen
    }
}
