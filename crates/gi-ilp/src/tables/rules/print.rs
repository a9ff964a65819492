//! A list of rules as Prolog.
//!
//! A column is a predicate `'TABLE.COLUMN'(Row, Value)`, and the value of a foreign key is the row
//! that it refers to. Facts at the top name the target and the keys.

use std::fmt;

use super::list::{Bound, Class, Condition, Function, Join, Relation, RuleList, Test, number_term};
use crate::syntax::{Name, Term};
use crate::tables::cell::{self, Scale};
use crate::tables::table::{ForeignKey, qualified};

/// Prolog's operator. Dates are atoms, which it compares by the standard order of terms.
pub(super) fn operator(relation: Relation, scale: Scale) -> &'static str {
    let [for_numbers, for_dates] = match relation {
        Relation::Less => ["<", "@<"],
        Relation::AtMost => ["=<", "@=<"],
        Relation::Equal => ["=:=", "=="],
        Relation::Unequal => ["=\\=", "\\=="],
        Relation::AtLeast => [">=", "@>="],
        Relation::Greater => [">", "@>"],
    };
    if scale == Scale::Date {
        for_dates
    } else {
        for_numbers
    }
}

fn atoms(names: &[Name]) -> Term {
    Term::list(names.iter().cloned().map(Term::Atom))
}

fn collect_keys<'a>(conditions: &'a [Condition], keys: &mut Vec<&'a ForeignKey>) {
    for condition in conditions {
        let (key, inner) = match condition {
            Condition::Join(Join { key, .. }, conditions)
            | Condition::Aggregate {
                key, conditions, ..
            } => (key, &conditions[..]),
            Condition::Compare { key: Some(key), .. } => (key, &[][..]),
            _ => continue,
        };
        if !keys.contains(&key) {
            keys.push(key);
        }
        collect_keys(inner, keys);
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_number {
            self.text.fmt(f)
        } else {
            Term::Atom(self.text.clone()).fmt(f)
        }
    }
}

impl fmt::Display for RuleList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let atom = |name: &Name| Term::Atom(name.clone());
        writeln!(
            f,
            "target({},{},{}).",
            atom(&self.table),
            atom(&self.column),
            atoms(&self.key)
        )?;
        let mut keys = Vec::new();
        self.rules
            .iter()
            .for_each(|rule| collect_keys(&rule.conditions, &mut keys));
        for key in keys {
            let sides = [
                atom(&key.child),
                atoms(&key.columns),
                atom(&key.parent),
                atoms(&key.parent_columns),
            ];
            writeln!(f, "{}.", Term::compound("foreign_key", sides))?;
        }
        writeln!(f)?;
        let head = Term::atom(self.target());
        for rule in &self.rules {
            let mut writer = Writer::default();
            let class = writer.variable("Class");
            let row = writer.row(&self.table);
            writeln!(f, "{head}({},{class}) :-", row.variable)?;
            for goal in writer.goals(&row, &rule.conditions, 1) {
                writeln!(f, "{INDENT}{goal},")?;
            }
            writeln!(f, "{INDENT}!, {class} = {}.", rule.class)?;
        }
        writeln!(f, "{head}(_,{}).", self.default)
    }
}

const INDENT: &str = "    ";

struct Row {
    table: Name,
    variable: String,
}

impl Row {
    fn cell(&self, columns: &[Name], value: impl fmt::Display) -> String {
        format!(
            "{}({},{value})",
            Term::atom(qualified(&self.table, columns)),
            self.variable
        )
    }
}

/// Writes the body of one clause.
#[derive(Default)]
struct Writer {
    variables: Vec<String>,
    /// The variable of the latest [`Condition::Measured`].
    measured: Option<String>,
}

impl Writer {
    /// A new variable that is named after a table or a column.
    fn variable(&mut self, name: &str) -> String {
        let mut stem = String::new();
        for word in name
            .split(|next: char| !next.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            stem += &word[..1].to_ascii_uppercase();
            stem += &word[1..];
        }
        if !stem.starts_with(|first: char| first.is_ascii_uppercase()) {
            stem.insert(0, 'V');
        }
        let mut variable = stem.clone();
        for number in 2.. {
            if !self.variables.contains(&variable) {
                break;
            }
            variable = format!("{stem}{number}");
        }
        self.variables.push(variable.clone());
        variable
    }

    fn row(&mut self, table: &Name) -> Row {
        Row {
            table: table.clone(),
            variable: self.variable(table),
        }
    }

    /// The goal that reads a column, and the variable for its value.
    fn read(&mut self, row: &Row, column: &Name) -> (String, String) {
        let variable = self.variable(column);
        (row.cell(std::slice::from_ref(column), &variable), variable)
    }

    /// The goal that follows a key, and the row that it leads to.
    fn follow(&mut self, row: &Row, join: &Join, is_used: bool) -> (String, Row) {
        let mut next = self.row(join.destination());
        if !is_used {
            next.variable.insert(0, '_');
        }
        let (child, parent) = if join.to_parent {
            (row, &next)
        } else {
            (&next, row)
        };
        (child.cell(&join.key.columns, &parent.variable), next)
    }

    fn join(
        &mut self,
        row: &Row,
        join: &Join,
        conditions: &[Condition],
        depth: usize,
    ) -> Vec<String> {
        let (goal, next) = self.follow(row, join, !conditions.is_empty());
        [vec![goal], self.goals(&next, conditions, depth)].concat()
    }

    /// The goals, each for a line of its own at `depth`.
    fn goals(&mut self, row: &Row, conditions: &[Condition], depth: usize) -> Vec<String> {
        let mut goals = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Test(column, test) => goals.push(self.test(row, column, test)),
                Condition::Join(join, conditions) => {
                    goals.extend(self.join(row, join, conditions, depth))
                }
                Condition::Measured(column) => {
                    let (goal, variable) = self.read(row, column);
                    self.measured = Some(variable);
                    goals.push(goal);
                }
                Condition::Compare {
                    left,
                    scale,
                    relation,
                    key,
                    right,
                } => {
                    let parent = key.clone().map(|key| {
                        self.follow(
                            row,
                            &Join {
                                key,
                                to_parent: true,
                            },
                            true,
                        )
                    });
                    let (first, left) = self.read(row, left);
                    let (second, right) =
                        self.read(parent.as_ref().map_or(row, |parent| &parent.1), right);
                    let join = parent.map_or(String::new(), |parent| parent.0 + ", ");
                    goals.push(format!(
                        "{first}, {join}{second}, {left} {} {right}",
                        operator(*relation, *scale)
                    ));
                }
                Condition::Aggregate {
                    key,
                    conditions,
                    function,
                    scale,
                    bound,
                } => {
                    let outer = self.measured.take();
                    let join = Join {
                        key: key.clone(),
                        to_parent: false,
                    };
                    let inner = self.join(row, &join, conditions, depth + 1);
                    let body = bracketed(&inner, depth);
                    let measured = std::mem::replace(&mut self.measured, outer);
                    goals.push(if *function == Function::Count && *bound == Bound::NONE {
                        format!("\\+ {body}")
                    } else {
                        let (goal, result) = self.aggregate(*function, *scale, measured, &body);
                        format!("{goal}, {}", bounded(&result, *scale, *bound))
                    });
                }
            }
        }
        goals
    }

    /// The goals that compute an aggregate, and the variable for its result.
    fn aggregate(
        &mut self,
        function: Function,
        scale: Scale,
        measured: Option<String>,
        body: &str,
    ) -> (String, String) {
        let name = function.name();
        let result = self.variable(name);
        let goals = match measured {
            None => format!("aggregate_all({name}, {body}, {result})"),
            // Prolog's own `min` and `max` take only numbers.
            Some(date) if scale == Scale::Date => {
                let dates = self.variable("Dates");
                format!("findall({date}, {body}, {dates}), {name}_member({result},{dates})")
            }
            Some(number) => format!("aggregate_all({name}({number}), {body}, {result})"),
        };
        (goals, result)
    }

    fn test(&mut self, row: &Row, column: &Name, test: &Test) -> String {
        let columns = std::slice::from_ref(column);
        let mut with_value = |goal: &dyn Fn(&str) -> String| {
            let (read, variable) = self.read(row, column);
            format!("{read}, {}", goal(&variable))
        };
        match test {
            Test::Known => row.cell(columns, "_"),
            Test::OneOf(values) if values.len() == 1 => {
                row.cell(columns, Term::Atom(values[0].clone()))
            }
            Test::OneOf(values) => {
                with_value(&|value| format!("memberchk({value},{})", atoms(values)))
            }
            Test::Not(other) => {
                with_value(&|value| format!("{value} \\= {}", Term::Atom(other.clone())))
            }
            Test::Bound(scale, bound) => with_value(&|value| bounded(value, *scale, *bound)),
        }
    }
}

fn bracketed(goals: &[String], depth: usize) -> String {
    if let [only] = goals {
        return only.clone();
    }
    let margin = INDENT.repeat(depth);
    format!(
        "(\n{margin}{INDENT}{}\n{margin})",
        goals.join(&format!(",\n{margin}{INDENT}"))
    )
}

fn bounded(variable: &str, scale: Scale, bound: Bound) -> String {
    let constant = match scale {
        Scale::Number => number_term(bound.value),
        Scale::Date => Term::atom(cell::date_text(bound.value)),
    };
    format!("{variable} {} {constant}", operator(bound.relation, scale))
}
