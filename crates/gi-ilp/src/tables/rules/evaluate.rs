//! Conditions on all rows of a table at once, from the farthest join inward. The time is linear in
//! the tables, however many rows their join would have.

use std::borrow::Cow;

use gi_core::Meter;

use super::list::{Condition, Function, Join, Test};
use crate::tables::cell::{self, Scale};
use crate::tables::column::{Column, value_at};
use crate::tables::error::TableError;
use crate::tables::link::Link;
use crate::tables::schema::refuse_doubt;
use crate::tables::table::{ForeignKey, Table, Tables};

/// The ways in which conditions hold for a row, and the aggregate of what they measure.
#[derive(Clone, Copy, Debug)]
struct Solutions {
    count: f64,
    value: f64,
}

/// The aggregate that is being computed.
#[derive(Clone, Copy, Debug)]
struct Measure {
    function: Function,
    scale: Scale,
}

impl Measure {
    const COUNT: Self = Self {
        function: Function::Count,
        scale: Scale::Number,
    };

    fn truth(self, holds: bool) -> Solutions {
        Solutions {
            count: f64::from(u8::from(holds)),
            value: self.function.of_nothing(),
        }
    }

    fn either(self, left: Solutions, right: Solutions) -> Solutions {
        Solutions {
            count: left.count + right.count,
            value: self.function.merge(left.value, right.value),
        }
    }

    fn both(self, left: Solutions, right: Solutions) -> Solutions {
        if left.count == 0.0 || right.count == 0.0 {
            return self.truth(false);
        }
        let value = match self.function {
            Function::Sum => left.value * right.count + right.value * left.count,
            function => function.merge(left.value, right.value),
        };
        Solutions {
            count: left.count * right.count,
            value,
        }
    }
}

pub(in crate::tables) struct Evaluator<'a> {
    tables: &'a Tables,
    meter: &'a Meter,
    links: Vec<Cow<'a, Link>>,
}

impl<'a> Evaluator<'a> {
    /// Keys that are not among `links` are followed when they are first met.
    pub fn new(tables: &'a Tables, links: &'a [Link], meter: &'a Meter) -> Self {
        Self {
            tables,
            meter,
            links: links.iter().map(Cow::Borrowed).collect(),
        }
    }

    /// For each row that `key` refers to, the aggregate of its related rows that meet the conditions.
    pub fn aggregate(
        &mut self,
        key: &ForeignKey,
        conditions: &[Condition],
        function: Function,
        scale: Scale,
    ) -> Result<Vec<f64>, TableError> {
        let join = Join {
            key: key.clone(),
            to_parent: false,
        };
        let found = self.join(
            self.tables.table(&key.parent)?,
            &join,
            conditions,
            Measure { function, scale },
        )?;
        let result = |found: &Solutions| match function {
            Function::Count => found.count,
            _ => function.finish(found.value),
        };
        Ok(found.iter().map(result).collect())
    }

    /// For each row of `table`, whether all the conditions hold.
    pub fn holds(
        &mut self,
        table: &Table,
        conditions: &[Condition],
    ) -> Result<Vec<bool>, TableError> {
        let solutions = self.solve_all(table, conditions, Measure::COUNT)?;
        Ok(solutions.iter().map(|found| found.count > 0.0).collect())
    }

    fn link(&mut self, key: &ForeignKey) -> Result<&Link, TableError> {
        let known = self.links.iter().position(|link| link.key == *key);
        if known.is_none() {
            self.links.push(Cow::Owned(Link::new(self.tables, key)?));
        }
        Ok(&self.links[known.unwrap_or(self.links.len() - 1)])
    }

    fn solve_all(
        &mut self,
        table: &Table,
        conditions: &[Condition],
        measure: Measure,
    ) -> Result<Vec<Solutions>, TableError> {
        self.meter.spend((table.rows * conditions.len()) as u64)?;
        let Some((first, rest)) = conditions.split_first() else {
            return Ok(vec![measure.truth(true); table.rows]);
        };
        let mut all = self.solve(table, first, measure)?;
        for condition in rest {
            for (so_far, next) in all.iter_mut().zip(self.solve(table, condition, measure)?) {
                *so_far = measure.both(*so_far, next);
            }
        }
        Ok(all)
    }

    fn solve(
        &mut self,
        table: &Table,
        condition: &Condition,
        measure: Measure,
    ) -> Result<Vec<Solutions>, TableError> {
        let truth = |holds| measure.truth(holds);
        Ok(match condition {
            Condition::Test(name, test) => {
                let column = readable(table, name)?;
                let passes = passing_texts(column, test);
                column
                    .codes
                    .iter()
                    .map(|&code| truth(passes.get(code as usize) == Some(&true)))
                    .collect()
            }
            Condition::Measured(name) => {
                let solution = |value: f64| {
                    if value.is_nan() {
                        truth(false)
                    } else {
                        Solutions { count: 1.0, value }
                    }
                };
                readable(table, name)?
                    .values(measure.scale)
                    .map(solution)
                    .collect()
            }
            Condition::Compare {
                left,
                scale,
                relation,
                key,
                right,
            } => {
                let others = match key {
                    None => Vec::from_iter(readable(table, right)?.values(*scale)),
                    Some(key) => {
                        let values = Vec::from_iter(
                            readable(self.tables.table(&key.parent)?, right)?.values(*scale),
                        );
                        self.link(key)?
                            .parent_rows
                            .iter()
                            .map(|&row| value_at(&values, row))
                            .collect()
                    }
                };
                let pairs = readable(table, left)?.values(*scale).zip(others);
                pairs
                    .map(|(left, right)| truth(relation.holds(left, right)))
                    .collect()
            }
            Condition::Join(join, conditions) => self.join(table, join, conditions, measure)?,
            Condition::Aggregate {
                key,
                conditions,
                function,
                scale,
                bound,
            } => {
                let results = self.aggregate(key, conditions, *function, *scale)?;
                results
                    .into_iter()
                    .map(|result| truth(bound.holds(result)))
                    .collect()
            }
        })
    }

    fn join(
        &mut self,
        table: &Table,
        join: &Join,
        conditions: &[Condition],
        measure: Measure,
    ) -> Result<Vec<Solutions>, TableError> {
        let related =
            self.solve_all(self.tables.table(join.destination())?, conditions, measure)?;
        let link = self.link(&join.key)?;
        let none = measure.truth(false);
        if join.to_parent {
            let of_parent = |&row: &u32| related.get(row as usize).copied().unwrap_or(none);
            return Ok(link.parent_rows.iter().map(of_parent).collect());
        }
        let mut all = vec![none; table.rows];
        for (&parent, found) in link.parent_rows.iter().zip(related) {
            if let Some(so_far) = all.get_mut(parent as usize) {
                *so_far = measure.either(*so_far, found);
            }
        }
        Ok(all)
    }
}

fn readable<'a>(table: &'a Table, name: &str) -> Result<&'a Column, TableError> {
    let column = table.column(name)?;
    refuse_doubt(table, column).map(|()| column)
}

/// For each code of the column, whether its text passes.
fn passing_texts(column: &Column, test: &Test) -> Vec<bool> {
    let texts = column.texts().map(cell::category);
    match test {
        Test::Known => texts.map(|text| !cell::is_missing(text)).collect(),
        Test::OneOf(values) => texts
            .map(|text| values.iter().any(|value| value.as_str() == text))
            .collect(),
        Test::Not(value) => texts
            .map(|text| !cell::is_missing(text) && text != value.as_str())
            .collect(),
        Test::Bound(scale, bound) => column
            .on_scale(*scale)
            .iter()
            .map(|&value| bound.holds(value))
            .collect(),
    }
}
