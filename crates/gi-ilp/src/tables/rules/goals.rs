//! The body of a rule in Prolog, as conditions.

use std::collections::VecDeque;

use super::list::{Bound, Condition, Function, Join, Relation, RuleList, Test};
use super::print::operator;
use crate::syntax::{Name, Term};
use crate::tables::cell::{self, Scale};
use crate::tables::table::{ForeignKey, qualified};

/// The most rows that one rule may join. SQLite joins no more than 64 tables.
const MAX_JOINS: usize = 60;

pub(super) type Parsed<T> = Result<T, String>;

/// The function, its variable, the goals, the bound, and the number of goals that all this takes.
type AggregateParts<'a> = (Function, Option<&'a Term>, &'a Term, (Scale, Bound), usize);

pub(super) fn atom(term: &Term) -> Option<Name> {
    match term {
        Term::Atom(name) => Some(name.clone()),
        _ => None,
    }
}

pub(super) fn atoms(term: &Term) -> Option<Vec<Name>> {
    match term {
        Term::List(items, None) => items.iter().map(atom).collect(),
        _ => None,
    }
}

pub(super) fn conjuncts(term: &Term) -> VecDeque<&Term> {
    match term.as_call() {
        Some((",", goals)) => goals.iter().flat_map(conjuncts).collect(),
        _ => VecDeque::from([term]),
    }
}

/// The conditions that `goals` put on `row`, which is of the target's table.
pub(super) fn conditions<'a>(
    list: &'a RuleList,
    keys: &'a [ForeignKey],
    row: &'a Term,
    goals: VecDeque<&'a Term>,
) -> Parsed<Vec<Condition>> {
    let mut reader = Reader {
        list,
        keys,
        goals,
        bound: vec![row],
        joins: 0,
        measured: None,
    };
    let conditions = reader.conditions(&list.table, row)?;
    reader.finish().map(|()| conditions)
}

/// Turns goals into a tree: the goals on a joined row follow its join.
struct Reader<'a> {
    list: &'a RuleList,
    keys: &'a [ForeignKey],
    goals: VecDeque<&'a Term>,
    /// The variables that have a meaning already.
    bound: Vec<&'a Term>,
    joins: usize,
    /// The variable that the aggregate around these goals takes, until it is met.
    measured: Option<&'a Term>,
}

impl<'a> Reader<'a> {
    fn finish(&self) -> Parsed<()> {
        match (self.goals.front(), self.measured) {
            (Some(goal), _) => Err(format!(
                "`{goal}` is no test or join of a row that the goals before it reach"
            )),
            (_, Some(variable)) => Err(format!("`{variable}` is the value of no column")),
            _ => Ok(()),
        }
    }

    fn call(&self, at: usize) -> Option<(&'a str, &'a [Term])> {
        self.goals.get(at).copied()?.as_call()
    }

    fn is_new(&self, term: &Term) -> bool {
        matches!(term, Term::Var(_)) && !self.bound.contains(&term)
    }

    fn is_target(&self, table: &str, column: &str) -> bool {
        table.eq_ignore_ascii_case(&self.list.table)
            && column.eq_ignore_ascii_case(&self.list.column)
    }

    /// The column and the value of the goal `at`, if it reads a column of `row` other than the target.
    fn cell(&self, at: usize, table: &str, row: &Term) -> Option<(Name, &'a Term)> {
        let (name, [own, value]) = self.call(at)? else {
            return None;
        };
        let column = name.strip_prefix(table)?.strip_prefix('.')?;
        (own == row && !self.is_target(table, column)).then(|| (column.into(), value))
    }

    /// The join and the new row of the goal `at`, if it follows a key from `row`.
    fn join(&self, at: usize, table: &Name, row: &Term) -> Option<(Join, &'a Term)> {
        let (name, [child, parent]) = self.call(at)? else {
            return None;
        };
        let key = self
            .keys
            .iter()
            .find(|key| qualified(&key.child, &key.columns) == name)?;
        let reads_target = key
            .columns
            .iter()
            .any(|column| self.is_target(&key.child, column))
            || key
                .parent_columns
                .iter()
                .any(|column| self.is_target(&key.parent, column));
        let to_parent = child == row;
        let (from, own, next) = if to_parent {
            (&key.child, child, parent)
        } else {
            (&key.parent, parent, child)
        };
        (from == table && own == row && self.is_new(next) && !reads_target).then(|| {
            (
                Join {
                    key: key.clone(),
                    to_parent,
                },
                next,
            )
        })
    }

    /// The relation of the goal `at`, and its right side, if it compares `left`.
    fn comparison(&self, at: usize, left: &Term) -> Option<(Relation, Scale, &'a Term)> {
        let (name, [own, right]) = self.call(at)? else {
            return None;
        };
        let all = Relation::ALL
            .into_iter()
            .flat_map(|relation| [(relation, Scale::Number), (relation, Scale::Date)]);
        let (relation, scale) = all
            .into_iter()
            .find(|&(relation, scale)| operator(relation, scale) == name)?;
        (own == left).then_some((relation, scale, right))
    }

    fn bound_on(&self, at: usize, variable: &Term) -> Option<(Scale, Bound)> {
        let (relation, scale, constant) = self.comparison(at, variable)?;
        let value = match scale {
            Scale::Number => constant.as_number()?,
            Scale::Date => scale.read(&atom(constant)?),
        };
        // A zone can move a date out of the years that have four digits.
        let is_writable = scale == Scale::Number || scale.read(&cell::date_text(value)) == value;
        (!value.is_nan() && is_writable).then_some((scale, Bound { relation, value }))
    }

    /// The condition on one column that the next goals are, and how many they are.
    fn test(&self, table: &Name, row: &Term) -> Option<(Condition, usize)> {
        let (column, value) = self.cell(0, table, row)?;
        let (test, length) = match (value, self.call(1)) {
            (Term::Atom(name), _) => (Test::OneOf(vec![name.clone()]), 1),
            (Term::Int(_) | Term::Float(_), _) => {
                let bound = Bound {
                    relation: Relation::Equal,
                    value: value.as_number()?,
                };
                (Test::Bound(Scale::Number, bound), 1)
            }
            (Term::Var(name), _) if name.is_anonymous() => (Test::Known, 1),
            _ if !self.is_new(value) => return None,
            _ if self.measured == Some(value) => return Some((Condition::Measured(column), 1)),
            (_, Some(("memberchk", [own, values]))) if own == value => {
                (Test::OneOf(atoms(values)?), 2)
            }
            (_, Some(("\\=", [own, other]))) if own == value => (Test::Not(atom(other)?), 2),
            _ => match self.bound_on(1, value) {
                Some((scale, bound)) => (Test::Bound(scale, bound), 2),
                None => return self.compare(table, row, column, value),
            },
        };
        Some((Condition::Test(column, test), length))
    }

    fn compare(
        &self,
        table: &Name,
        row: &Term,
        left: Name,
        value: &Term,
    ) -> Option<(Condition, usize)> {
        let ending = |at: usize, table: &Name, row: &Term, key: Option<ForeignKey>| {
            let (right, other) = self
                .cell(at, table, row)
                .filter(|cell| self.is_new(cell.1) && cell.1 != value)?;
            let (relation, scale, _) = self
                .comparison(at + 1, value)
                .filter(|found| found.2 == other)?;
            Some((
                Condition::Compare {
                    left: left.clone(),
                    scale,
                    relation,
                    key,
                    right,
                },
                at + 2,
            ))
        };
        ending(1, table, row, None).or_else(|| {
            let (join, parent) = self.join(1, table, row).filter(|found| found.0.to_parent)?;
            ending(2, &join.key.parent, parent, Some(join.key.clone()))
        })
    }

    fn conditions(&mut self, table: &Name, row: &'a Term) -> Parsed<Vec<Condition>> {
        let mut conditions = Vec::new();
        loop {
            if let Some((condition, length)) = self.test(table, row) {
                if matches!(condition, Condition::Measured(_)) {
                    self.measured = None;
                }
                let values = self
                    .goals
                    .drain(..length)
                    .filter_map(|goal| goal.as_call()?.1.get(1));
                self.bound.extend(values);
                conditions.push(condition);
            } else if let Some((join, inner)) = self.joined(table, row)? {
                conditions.push(Condition::Join(join, inner));
            } else if let Some(condition) = self.aggregate(table, row)? {
                conditions.push(condition);
            } else {
                return Ok(conditions);
            }
        }
    }

    fn joined(&mut self, table: &Name, row: &Term) -> Parsed<Option<(Join, Vec<Condition>)>> {
        let Some((join, next)) = self.join(0, table, row) else {
            return Ok(None);
        };
        self.joins += 1;
        if self.joins > MAX_JOINS {
            return Err(format!("a rule may have at most {MAX_JOINS} joins"));
        }
        self.goals.pop_front();
        self.bound.push(next);
        let conditions = self.conditions(join.destination(), next)?;
        Ok(Some((join, conditions)))
    }

    fn aggregate_parts(&self) -> Option<AggregateParts<'a>> {
        match self.call(0)? {
            ("\\+", [body]) => Some((Function::Count, None, body, (Scale::Number, Bound::NONE), 1)),
            ("findall", [variable, body, dates]) if self.is_new(dates) => {
                let (function, result) = match self.call(1)? {
                    ("min_member", [result, own]) if own == dates => (Function::Min, result),
                    ("max_member", [result, own]) if own == dates => (Function::Max, result),
                    _ => return None,
                };
                let bound = self.bound_on(2, result).filter(|_| self.is_new(result))?;
                Some((function, Some(variable), body, bound, 3))
            }
            ("aggregate_all", [template, body, result]) if self.is_new(result) => {
                let (scale, bound) = self.bound_on(1, result)?;
                let (function, variable) = match (template.as_call()?, scale) {
                    (("count", []), Scale::Number) => (Function::Count, None),
                    (("sum", [variable]), Scale::Number) => (Function::Sum, Some(variable)),
                    (("min", [variable]), _) => (Function::Min, Some(variable)),
                    (("max", [variable]), _) => (Function::Max, Some(variable)),
                    _ => return None,
                };
                Some((function, variable, body, (scale, bound), 2))
            }
            _ => None,
        }
    }

    fn aggregate(&mut self, table: &Name, row: &'a Term) -> Parsed<Option<Condition>> {
        let Some((function, measured, body, (scale, bound), length)) = self.aggregate_parts()
        else {
            return Ok(None);
        };
        let mut inner = Reader {
            goals: conjuncts(body),
            bound: self.bound.clone(),
            measured,
            ..*self
        };
        let Some((
            Join {
                key,
                to_parent: false,
            },
            conditions,
        )) = inner.joined(table, row)?
        else {
            return Ok(None);
        };
        inner.finish()?;
        self.joins = inner.joins;
        let results = self
            .goals
            .drain(..length)
            .filter_map(|goal| goal.as_call()?.1.get(2));
        self.bound.extend(results);
        Ok(Some(Condition::Aggregate {
            key,
            conditions,
            function,
            scale,
            bound,
        }))
    }
}
