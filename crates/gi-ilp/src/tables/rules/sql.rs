//! A list of rules as one `SELECT` for SQLite.
//!
//! SQLite lets any column hold any type, and sorts every text above every number. So each value is
//! read through an expression that gives `NULL` where `cell` finds it missing. No subquery is
//! correlated, which keeps the query fast on tables without indexes.

use super::list::{
    Bound, Class, Condition, Function, Relation, RuleList, SUM_DECIMALS, Test, number_term,
};
use super::predict::{PREDICTED, ROW_ID};
use crate::syntax::Name;
use crate::tables::cell::{self, MISSING, Scale};
use crate::tables::table::ForeignKey;

const INDENT: &str = "  ";

pub(in crate::tables) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn string(text: &str) -> String {
    format!(
        "'{}'",
        text.replace('\'', "''").replace('\0', "' || char(0) || '")
    )
}

fn strings<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.into_iter().map(string)).join(", ")
}

fn class(class: &Class) -> String {
    if class.is_number {
        class.text.to_string()
    } else {
        string(&class.text)
    }
}

fn operator(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Equal => "=",
        Relation::Unequal => "<>",
        Relation::AtLeast => ">=",
        Relation::Greater => ">",
    }
}

/// A table's alias in the query.
#[derive(Clone, Copy, PartialEq)]
struct Alias(usize);

impl Alias {
    fn table(self, name: &str) -> String {
        format!("{} AS t{}", identifier(name), self.0)
    }

    fn column(self, name: &str) -> String {
        format!("t{}.{}", self.0, identifier(name))
    }

    fn columns(self, names: &[Name]) -> String {
        Vec::from_iter(names.iter().map(|name| self.column(name))).join(", ")
    }

    fn value(self, name: &str, scale: Scale) -> String {
        let cell = self.column(name);
        match scale {
            Scale::Number => {
                format!("CASE WHEN {cell} = CAST({cell} AS NUMERIC) THEN CAST({cell} AS REAL) END")
            }
            Scale::Date => {
                format!("CASE WHEN {cell} GLOB '????-??-??*' THEN julianday({cell}) END")
            }
        }
    }
}

fn bounded(value: &str, scale: Scale, bound: Bound) -> String {
    let constant = match scale {
        Scale::Number => number_term(bound.value).to_string(),
        Scale::Date => format!("julianday({})", string(&cell::date_text(bound.value))),
    };
    format!("{value} {} {constant}", operator(bound.relation))
}

fn test(row: Alias, column: &str, test: &Test) -> String {
    // `TRIM` also makes a number text, and drops the column's collation.
    let text = format!("TRIM({})", row.column(column));
    match test {
        Test::Known => format!("{text} NOT IN ({})", strings(MISSING)),
        Test::Not(value) => format!("{text} NOT IN ({}, {})", string(value), strings(MISSING)),
        Test::OneOf(values) if values.len() == 1 => format!("{text} = {}", string(&values[0])),
        Test::OneOf(values) => format!("{text} IN ({})", strings(values.iter().map(Name::as_str))),
        Test::Bound(scale, bound) => bounded(&row.value(column, *scale), *scale, *bound),
    }
}

/// The parent's side stands first, so that its collation decides.
fn join_condition(key: &ForeignKey, child: Alias, parent: Alias) -> String {
    let pairs = key.parent_columns.iter().zip(&key.columns);
    let equations =
        pairs.map(|(to, from)| format!("{} = {}", parent.column(to), child.column(from)));
    Vec::from_iter(equations).join(" AND ")
}

/// The `FROM` clause of a query or subquery, as it grows.
#[derive(Default)]
struct Scope {
    depth: usize,
    joins: Vec<String>,
    /// The parents that are joined already: from which row, by which key, and under which alias.
    parents: Vec<(Alias, ForeignKey, Alias)>,
    /// The row and column that an aggregate takes.
    measured: Option<(Alias, Name)>,
}

impl Scope {
    fn is_outermost(&self) -> bool {
        self.depth == 0
    }
}

#[derive(Default)]
struct Writer {
    aliases: usize,
}

impl Writer {
    fn alias(&mut self) -> Alias {
        self.aliases += 1;
        Alias(self.aliases)
    }

    fn parent(&mut self, scope: &mut Scope, row: Alias, key: &ForeignKey) -> Alias {
        if let Some(known) = scope
            .parents
            .iter()
            .find(|known| known.0 == row && known.1 == *key)
        {
            return known.2;
        }
        let parent = self.alias();
        let kind = if scope.is_outermost() {
            "LEFT JOIN"
        } else {
            "JOIN"
        };
        scope.joins.push(format!(
            "{kind} {} ON {}",
            parent.table(&key.parent),
            join_condition(key, row, parent)
        ));
        scope.parents.push((row, key.clone(), parent));
        parent
    }

    fn conditions(
        &mut self,
        scope: &mut Scope,
        row: Alias,
        conditions: &[Condition],
    ) -> Vec<String> {
        let mut all = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Test(column, own) => all.push(test(row, column, own)),
                Condition::Measured(column) => scope.measured = Some((row, column.clone())),
                Condition::Compare {
                    left,
                    scale,
                    relation,
                    key,
                    right,
                } => {
                    let other = key.as_ref().map_or(row, |key| self.parent(scope, row, key));
                    all.push(format!(
                        "{} {} {}",
                        row.value(left, *scale),
                        operator(*relation),
                        other.value(right, *scale)
                    ));
                }
                Condition::Join(join, inner) if join.to_parent => {
                    let parent = self.parent(scope, row, &join.key);
                    // A test fails on the `NULL`s of a parent that is not there, but a count of 0 holds.
                    if scope.is_outermost()
                        && !inner
                            .iter()
                            .any(|inner| matches!(inner, Condition::Test(..)))
                    {
                        all.push(format!(
                            "{} IS NOT NULL",
                            parent.column(&join.key.parent_columns[0])
                        ));
                    }
                    all.extend(self.conditions(scope, parent, inner));
                }
                Condition::Join(join, inner) if scope.is_outermost() => {
                    all.push(self.aggregate(
                        scope,
                        row,
                        &join.key,
                        inner,
                        (Function::Count, Scale::Number, Bound::SOME),
                    ));
                }
                Condition::Join(join, inner) => {
                    all.extend(self.children(scope, row, &join.key, inner))
                }
                Condition::Aggregate {
                    key,
                    conditions,
                    function,
                    scale,
                    bound,
                } => {
                    all.push(self.aggregate(
                        scope,
                        row,
                        key,
                        conditions,
                        (*function, *scale, *bound),
                    ));
                }
            }
        }
        all
    }

    fn children(
        &mut self,
        scope: &mut Scope,
        row: Alias,
        key: &ForeignKey,
        conditions: &[Condition],
    ) -> Vec<String> {
        let child = self.alias();
        scope.joins.push(format!(
            "JOIN {} ON {}",
            child.table(&key.child),
            join_condition(key, child, row)
        ));
        self.conditions(scope, child, conditions)
    }

    fn aggregate(
        &mut self,
        outer: &Scope,
        row: Alias,
        key: &ForeignKey,
        conditions: &[Condition],
        (function, scale, bound): (Function, Scale, Bound),
    ) -> String {
        let mut scope = Scope {
            depth: outer.depth + 1,
            ..Scope::default()
        };
        let margin = format!("\n{}", INDENT.repeat(2 + scope.depth));
        let parent = self.alias();
        let filters = self.children(&mut scope, parent, key, conditions);
        let value = scope
            .measured
            .map_or("*".into(), |(row, column)| row.value(&column, scale));
        let result = match function {
            Function::Sum => format!("ROUND(TOTAL({value}), {SUM_DECIMALS})"),
            _ => format!("{}({value})", function.name().to_ascii_uppercase()),
        };
        let group = parent.columns(&key.parent_columns);
        let mut lines = vec![format!("SELECT {group} FROM {}", parent.table(&key.parent))];
        lines.extend(scope.joins);
        if !filters.is_empty() {
            lines.push(format!(
                "WHERE {}",
                filters.join(&format!("{margin}{INDENT}AND "))
            ));
        }
        // A row without related rows is in no group. If it passes, the query lists the rows that fail.
        let lists_failures = bound.holds(function.of_nothing());
        if function != Function::Count || ![Bound::SOME, Bound::NONE].contains(&bound) {
            let passes = bounded(&result, scale, bound);
            let having = if lists_failures {
                format!("({passes}) IS NOT TRUE")
            } else {
                passes
            };
            lines.push(format!("GROUP BY {group} HAVING {having}"));
        }
        let member = format!(
            "({}) IN ({margin}{})",
            row.columns(&key.parent_columns),
            lines.join(&margin)
        );
        if lists_failures {
            format!("({member}) IS NOT TRUE")
        } else {
            member
        }
    }
}

impl RuleList {
    /// One `SELECT` for SQLite that gives each row's key and, as `predicted`, the class that
    /// [`predict`](Self::predict) gives it. It never reads the target.
    pub fn to_sql(&self) -> String {
        let row = Alias(0);
        let mut writer = Writer::default();
        let mut scope = Scope::default();
        let mut cases = String::new();
        for rule in &self.rules {
            let conditions = writer.conditions(&mut scope, row, &rule.conditions);
            let conditions = conditions.join(&format!("\n{INDENT}{INDENT}AND "));
            cases += &format!(
                "\n{INDENT}WHEN {conditions}\n{INDENT}THEN {}",
                class(&rule.class)
            );
        }
        let mut predicted = class(&self.default);
        if !self.rules.is_empty() {
            predicted = format!("CASE{cases}\n{INDENT}ELSE {predicted}\nEND");
        }
        let key = if self.key.is_empty() {
            format!("t0._rowid_ AS {ROW_ID}")
        } else {
            row.columns(&self.key)
        };
        let joins = String::from_iter(scope.joins.iter().flat_map(|join| ["\n", join]));
        format!(
            "SELECT {key}, {predicted} AS {PREDICTED}\nFROM {}{joins};\n",
            row.table(&self.table)
        )
    }
}
