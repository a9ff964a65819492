//! An attribute with its values on some rows, as ranks.

use fixedbitset::FixedBitSet;
use gi_core::Meter;
use hashbrown::HashMap;

use super::attribute::{Attribute, ColumnId, Query};
use super::cut::{Cut, Domain, Kind};
use crate::tables::cell;
use crate::tables::column::{NULL, value_at};
use crate::tables::error::TableError;
use crate::tables::link::follow;
use crate::tables::problem::Problem;
use crate::tables::rules::Evaluator;

#[derive(Debug)]
pub(super) struct Feature {
    pub attribute: Attribute,
    /// What it costs to name the attribute.
    pub bits: f64,
    pub domain: Domain,
    /// The distinct values, in ascending order.
    pub values: Vec<f64>,
    /// For each row, the position of its value, or the number of values if it has none.
    pub ranks: Vec<u32>,
}

impl Feature {
    /// `meter` is asked only whether to go on.
    pub fn new(
        problem: &Problem,
        attribute: Attribute,
        bits: f64,
        rows: &[u32],
        meter: &Meter,
    ) -> Result<Self, TableError> {
        meter.check()?;
        let of_rows = problem.values(&attribute, rows, meter)?;
        let known = of_rows.iter().zip(0..).filter(|(value, _)| !value.is_nan());
        let mut known: Vec<(f64, u32)> = known.map(|(&value, row)| (value, row)).collect();
        known.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        let runs = || known.chunk_by(|left, right| left.0 == right.0);
        let values = Vec::from_iter(runs().map(|run| run[0].0));
        let mut ranks = vec![values.len() as u32; rows.len()];
        for (run, rank) in runs().zip(0..) {
            run.iter().for_each(|&(_, row)| ranks[row as usize] = rank);
        }
        let domain = Domain {
            kind: problem.kind(&attribute),
            size: values.len(),
            is_stored: matches!(attribute, Attribute::Presence(_) | Attribute::Column(..)),
        };
        Ok(Self {
            attribute,
            bits,
            domain,
            values,
            ranks,
        })
    }

    /// Whether some test holds for one row and not for another.
    pub fn varies(&self) -> bool {
        self.values.len() > 1
            || (self.domain.is_stored && self.ranks.iter().any(|&rank| rank != self.ranks[0]))
    }

    pub fn value(&self, row: usize) -> f64 {
        value_at(&self.values, self.ranks[row])
    }

    /// For each rank, that of missing values too, whether it passes.
    pub fn passing_ranks(&self, cut: &Cut) -> Vec<bool> {
        self.values
            .iter()
            .map(|&value| cut.holds(value))
            .chain([false])
            .collect()
    }

    pub fn passing_rows(&self, cut: &Cut) -> FixedBitSet {
        let passes = self.passing_ranks(cut);
        let block = |ranks: &[u32]| {
            ranks.iter().rfold(0, |block, &rank| {
                block << 1 | usize::from(passes[rank as usize])
            })
        };
        FixedBitSet::with_capacity_and_blocks(
            self.ranks.len(),
            self.ranks.chunks(usize::BITS as usize).map(block),
        )
    }
}

impl Problem<'_> {
    pub(super) fn ancestors(&self, rows: &[u32], parents: &[usize]) -> Vec<u32> {
        parents.iter().fold(rows.to_vec(), |rows, &link| {
            follow(&rows, &self.schema.links[link].parent_rows)
        })
    }

    fn values(
        &self,
        attribute: &Attribute,
        rows: &[u32],
        meter: &Meter,
    ) -> Result<Vec<f64>, TableError> {
        let rows = self.ancestors(rows, attribute.parents());
        Ok(match attribute {
            Attribute::Presence(_) => rows
                .iter()
                .map(|&row| if row == NULL { f64::NAN } else { 0.0 })
                .collect(),
            Attribute::Column(_, id) => self.column_values(*id, &rows),
            Attribute::Comparison {
                left, link, right, ..
            } => {
                let others = self.column_values(*right, &self.ancestors(&rows, link.as_slice()));
                let sign = |(left, right): (f64, f64)| {
                    left.partial_cmp(&right)
                        .map_or(f64::NAN, |order| f64::from(order as i8))
                };
                self.column_values(*left, &rows)
                    .into_iter()
                    .zip(others)
                    .map(sign)
                    .collect()
            }
            Attribute::Aggregate(query) => {
                let all = self.query_values(query, meter)?;
                rows.iter().map(|&row| value_at(&all, row)).collect()
            }
        })
    }

    /// The aggregate for every row of its table, just as a prediction computes it.
    fn query_values(&self, query: &Query, meter: &Meter) -> Result<Vec<f64>, TableError> {
        let key = &self.schema.links[query.route[0].link].key;
        let uncounted = meter.remaining().with_steps(u64::MAX).start();
        let mut evaluator = Evaluator::new(self.tables, &self.schema.links, &uncounted);
        evaluator.aggregate(
            key,
            &self.query_conditions(query),
            query.function,
            self.query_kind(query).scale(),
        )
    }

    fn column_values(&self, id: ColumnId, rows: &[u32]) -> Vec<f64> {
        let column = self.column(id);
        let codes = follow(rows, &column.codes).into_iter();
        let kind = self.column_kind(id);
        if kind != Kind::Category {
            let values = column.on_scale(kind.scale());
            return codes.map(|code| value_at(values, code)).collect();
        }
        // Texts that differ only in the blanks around them share the code of the first.
        let is_known = column.knows();
        let mut firsts = HashMap::new();
        let value = |(text, code): (_, u32)| match is_known(text) {
            true => f64::from(*firsts.entry(cell::category(text)).or_insert(code)),
            false => f64::NAN,
        };
        let values = Vec::from_iter(column.texts().zip(0..).map(value));
        codes.map(|code| value_at(&values, code)).collect()
    }
}
