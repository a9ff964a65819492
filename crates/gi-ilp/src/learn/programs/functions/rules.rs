//! Clauses that give a column as the output: where they are right, and the test that keeps them from
//! where they are wrong.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::choices::Choices;
use super::columns::{Columns, Sheet};
use crate::learn::programs::body::{Atom, Body, MAX_VARIABLES, Symbol, Var};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;
use crate::store::Value;

/// Applications, in the order of their numbers.
pub(super) type Applications = SmallVec<[usize; 8]>;

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub applications: Applications,
    pub output: usize,
    pub test: Option<(Symbol, Columns)>,
    /// The positives for which it gives their output, and those for which it gives another.
    pub right: FixedBitSet,
    pub wrong: FixedBitSet,
}

impl Rule {
    pub(super) fn new(
        sheet: &Sheet<'_>,
        applications: &[usize],
        output: usize,
        position: usize,
    ) -> Self {
        let mut rule = Self {
            applications: applications.into(),
            output,
            test: None,
            right: FixedBitSet::with_capacity(sheet.heads.len()),
            wrong: FixedBitSet::with_capacity(sheet.heads.len()),
        };
        for (row, (head, &value)) in sheet
            .heads
            .iter()
            .zip(&sheet.columns[output].values)
            .enumerate()
        {
            rule.right.set(row, value == head[position]);
            rule.wrong
                .set(row, value != head[position] && value != Value::UNBOUND);
        }
        rule
    }

    pub(super) fn size(&self) -> usize {
        1 + self.applications.len() + usize::from(self.test.is_some())
    }

    /// The rule with one more application, which fails where that is not defined.
    pub(super) fn with(&self, sheet: &Sheet<'_>, application: usize) -> Self {
        let mut rule = self.clone();
        rule.applications.push(application);
        for column in sheet.made(application) {
            for (row, &value) in sheet.columns[column].values.iter().enumerate() {
                if value == Value::UNBOUND {
                    rule.right.remove(row);
                    rule.wrong.remove(row);
                }
            }
        }
        rule
    }

    /// The rule with each test of one or two `columns` that leaves it right somewhere and wrong nowhere.
    pub(super) fn tested(
        &self,
        sheet: &Sheet<'_>,
        columns: &[usize],
        oracle: &mut Oracle<'_>,
    ) -> Vec<Self> {
        let mut rules = Vec::new();
        for &test in &sheet.tests {
            let symbol = test.symbol;
            let mut choices = Choices::new(sheet, test, columns);
            while let Some(args) = choices.advance() {
                if matches!(args, [left, right] if left == right) {
                    continue;
                }
                let mut holds = |row: usize| {
                    let call = [0, args.len() - 1].map(|at| sheet.columns[args[at]].values[row]);
                    oracle
                        .answers(symbol, &call[..args.len()], 0)
                        .is_ok_and(|answers| answers.count > 0)
                };
                if self.wrong.ones().any(&mut holds) {
                    continue;
                }
                let mut rule = self.clone();
                rule.wrong.clear();
                self.right
                    .ones()
                    .for_each(|row| rule.right.set(row, holds(row)));
                rule.test = Some((symbol, args.into()));
                rules.push(rule);
            }
        }
        rules.retain(|rule| !rule.right.is_clear());
        rules
    }

    /// The rule as atoms, with the test as early as it can run. `None` if the language cannot say it.
    pub(super) fn body(
        &self,
        sheet: &Sheet<'_>,
        language: &Language<'_>,
        position: usize,
    ) -> Option<Body> {
        let mut writer = Writer {
            sheet,
            language,
            body: language.empty_body(),
            variables: (0..)
                .zip(language.input_positions().map(|at| at as Var))
                .collect(),
            output: (self.output, position as Var),
        };
        let mut test = self.test.as_ref();
        for next in self.applications.iter().map(Some).chain([None]) {
            let is_ready =
                |column: &usize| sheet.roots.contains(column) || writer.variable(*column).is_some();
            if let Some((symbol, args)) = test.take_if(|(_, args)| args.iter().all(is_ready)) {
                writer.write(*symbol, args, None)?;
            }
            if let Some(&next) = next {
                writer.write_application(next)?;
            }
        }
        writer.bind(self.output)?;
        let given = writer.variable(self.output)?;
        if usize::from(given) != position {
            let kind = language.head[position];
            let (equal, _) = language
                .symbols()
                .find(|(_, own)| own.is_equation() && own.kinds == [kind, kind])?;
            writer.body = language.with(&writer.body, Atom::new(equal, &[given, position as Var]));
        }
        Some(writer.body)
    }
}

struct Writer<'a> {
    sheet: &'a Sheet<'a>,
    language: &'a Language<'a>,
    body: Body,
    /// The columns that have a variable so far.
    variables: Vec<(usize, Var)>,
    output: (usize, Var),
}

impl Writer<'_> {
    fn variable(&self, column: usize) -> Option<Var> {
        let known = self.variables.iter().find(|(own, _)| *own == column);
        known.map(|&(_, var)| var)
    }

    /// Writes a constant before its first use.
    fn bind(&mut self, column: usize) -> Option<()> {
        if self.variable(column).is_none() {
            self.write_application(self.sheet.columns[column].maker?)?;
        }
        Some(())
    }

    fn write_application(&mut self, application: usize) -> Option<()> {
        let own = &self.sheet.applications[application];
        self.write(own.function.symbol, &own.args, Some(application))
    }

    fn write(&mut self, symbol: Symbol, args: &[usize], application: Option<usize>) -> Option<()> {
        let sheet = self.sheet;
        let is_made =
            |column: usize| application.is_some() && sheet.columns[column].maker == application;
        for &column in args.iter().filter(|&&column| !is_made(column)) {
            self.bind(column)?;
        }
        let mut next = self.body.kinds.len();
        for &column in args.iter().filter(|&&column| is_made(column)) {
            let is_output = column == self.output.0;
            self.variables.push((
                column,
                if is_output {
                    self.output.1
                } else {
                    next as Var
                },
            ));
            next += usize::from(!is_output);
        }
        if next > self.language.max_variables(MAX_VARIABLES) {
            return None;
        }
        let variables: Option<Vec<Var>> =
            args.iter().map(|&column| self.variable(column)).collect();
        self.body = self
            .language
            .with(&self.body, Atom::new(symbol, &variables?));
        Some(())
    }
}
