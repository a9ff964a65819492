//! FOIL's `.d` files: types, relations and optional test cases.

mod literals;

use hashbrown::HashSet;

use crate::store::{Pred, Tuple, Value};
use crate::syntax::{Float, Name, Term};
use crate::task::closed_world::{MAX_NEGATIVES, other_atoms};
use crate::task::{Example, Mode, ModeArg, TaskBuilder, TaskError, TaskPart};

#[derive(Debug, Default)]
struct DeclaredType {
    name: Name,
    /// Types that share a constant can share a variable. They go by the first one's name, unless it
    /// is a theory constant of only one.
    group: Name,
    continuous: bool,
    constants: Vec<Value>,
    members: HashSet<Value>,
    /// The constants that a clause may mention.
    theory: Vec<Term>,
    /// The same as values.
    starred: HashSet<Value>,
    /// Whether some tuple has a `?` for it.
    has_missing: bool,
}

impl DeclaredType {
    fn overlaps(&self, other: &Self) -> bool {
        !self.members.is_disjoint(&other.members)
    }

    /// Whether a clause may mention the same ones of the constants that both have.
    fn agrees_with(&self, other: &Self) -> bool {
        let mut shared = self.members.intersection(&other.members);
        shared.all(|value| self.starred.contains(value) == other.starred.contains(value))
    }
}

struct Reader<'a, 'b> {
    builder: &'b mut TaskBuilder,
    /// The lines that are not blank, with their numbers, last first.
    lines: Vec<(usize, &'a str)>,
    line: usize,
    types: Vec<DeclaredType>,
    /// The number of missing values so far.
    missing: i64,
}

pub(super) fn read(builder: &mut TaskBuilder, text: &str, part: TaskPart) -> Result<(), TaskError> {
    let mut lines: Vec<_> = (1..)
        .zip(text.lines().map(without_comment))
        .filter(|(_, line)| !line.is_empty())
        .collect();
    lines.reverse();
    let mut reader = Reader {
        builder,
        lines,
        line: 1,
        types: Vec::new(),
        missing: 0,
    };
    while reader.peek().is_some_and(|line| {
        line.split('(')
            .next()
            .is_some_and(|start| start.contains(':'))
    }) {
        reader.read_type()?;
    }
    let mut target = None;
    while reader.peek().is_some_and(|line| line.contains('(')) {
        reader.read_relation(&mut target, part)?;
    }
    let (target, columns) = target.ok_or_else(|| {
        reader.error("expected a target: a relation such as `name(Type,Type)`, without a `*`")
    })?;
    while reader.peek().is_some() {
        reader.read_tests(target, &columns, part)?;
    }
    reader.add_literals(target);
    Ok(())
}

/// A comment runs from an unescaped `|` to the end of its line.
fn without_comment(line: &str) -> &str {
    let mut bars = line.match_indices('|').map(|(at, _)| at);
    let end = bars.find(|&at| !line[..at].ends_with('\\'));
    line[..end.unwrap_or(line.len())].trim()
}

/// Splits at unescaped commas, and takes the escapes out.
fn fields(text: &str) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => field.extend(characters.next()),
            ',' => fields.push(std::mem::take(&mut field).trim().to_owned()),
            _ => field.push(character),
        }
    }
    fields.push(field.trim().to_owned());
    fields
}

/// A discrete constant. Only an integer's own spelling makes one, so `007` and `7` stay distinct.
fn constant(text: &str) -> Term {
    text.parse()
        .ok()
        .filter(|number: &i64| number.to_string() == text)
        .map_or_else(|| Term::atom(text), Term::Int)
}

impl<'a> Reader<'a, '_> {
    fn peek(&self) -> Option<&'a str> {
        self.lines.last().map(|line| line.1)
    }

    fn next(&mut self) -> Result<&'a str, TaskError> {
        let (number, line) = self
            .lines
            .pop()
            .ok_or_else(|| self.error("the file ends before the closing `.`"))?;
        self.line = number;
        Ok(line)
    }

    fn error(&self, cause: impl Into<String>) -> TaskError {
        TaskError::Format {
            line: self.line,
            cause: cause.into(),
        }
    }

    fn read_type(&mut self) -> Result<(), TaskError> {
        let Some((name, first)) = self.next()?.split_once(':') else {
            return Err(self.error("expected a type, such as `Name: a, b.`"));
        };
        let mut text = first.trim().to_owned();
        while !text.ends_with('.') || text.ends_with("\\.") {
            text += self.next()?;
        }
        text.pop();
        let name = Name::from(name.trim_start_matches(['*', '#']).trim());
        let mut kind = DeclaredType {
            group: name.clone(),
            name,
            continuous: text.trim() == "continuous",
            ..DeclaredType::default()
        };
        let constants = if kind.continuous {
            Vec::new()
        } else {
            fields(&text)
        };
        for field in &constants {
            let term = constant(field.strip_prefix('*').unwrap_or(field));
            kind.constants.push(self.builder.vocabulary.intern(&term));
            if field.starts_with('*') {
                kind.starred.extend(kind.constants.last());
                kind.theory.push(term);
            }
        }
        kind.members = kind.constants.iter().copied().collect();
        let overlapping = self
            .types
            .iter()
            .filter(|other| other.overlaps(&kind) && other.agrees_with(&kind));
        let groups: Vec<Name> = overlapping.map(|other| other.group.clone()).collect();
        self.types.push(kind);
        if let Some(first) = groups.first() {
            let last = self.types.len() - 1;
            let joined = self
                .types
                .iter_mut()
                .enumerate()
                .filter(|(at, kind)| *at == last || groups.contains(&kind.group));
            joined.for_each(|(_, kind)| kind.group = first.clone());
        }
        Ok(())
    }

    /// With `checked`, a discrete constant must have been declared.
    fn tuple(&mut self, text: &str, columns: &[usize], checked: bool) -> Result<Tuple, TaskError> {
        let fields = fields(text);
        if fields.len() != columns.len() {
            return Err(self.error(format!(
                "expected {} constants, found {}",
                columns.len(),
                fields.len()
            )));
        }
        let mut tuple = Tuple::new();
        for (field, &column) in fields.iter().zip(columns) {
            if field == "?" {
                // A missing value equals nothing, not even another.
                self.missing += 1;
                self.types[column].has_missing = true;
                let own = Term::compound("?", [Term::Int(self.missing)]);
                tuple.push(self.builder.vocabulary.intern(&own));
                continue;
            }
            let kind = &self.types[column];
            let unknown = field == "^";
            let number = || field.parse().ok().and_then(Float::new).map(Term::Float);
            let term = if kind.continuous && !unknown {
                number()
            } else {
                Some(constant(field))
            };
            let value = term.map(|term| self.builder.vocabulary.intern(&term));
            let value = value.filter(|value| {
                kind.continuous || unknown || !checked || kind.members.contains(value)
            });
            tuple
                .push(value.ok_or_else(|| {
                    self.error(format!("`{field}` is not of type {}", kind.name))
                })?);
        }
        Ok(tuple)
    }

    fn read_relation(
        &mut self,
        target: &mut Option<(Pred, Vec<usize>)>,
        part: TaskPart,
    ) -> Result<(), TaskError> {
        let header = self.next()?;
        let pieces = header
            .split_once('(')
            .and_then(|(name, rest)| Some((name.trim(), rest.split_once(')')?)));
        let (name, (types, keys)) =
            pieces.ok_or_else(|| self.error("expected a relation, such as `name(Type,Type)`"))?;
        let column = |name: &String| {
            self.types
                .iter()
                .position(|kind| *kind.name == **name)
                .ok_or_else(|| self.error(format!("there is no type `{name}`")))
        };
        let columns = fields(types)
            .iter()
            .map(column)
            .collect::<Result<Vec<_>, _>>()?;
        let wanted = !name.starts_with('*');
        let name = name.trim_start_matches('*');
        self.add_modes(name, &columns, keys)?;

        let mut examples = Vec::new();
        let mut positive = true;
        loop {
            match self.next()? {
                "." => break,
                ";" => positive = false,
                line => examples.push(Example {
                    head: self.tuple(line, &columns, true)?,
                    facts: None,
                    positive,
                }),
            }
        }
        let pred = self.builder.vocabulary.predicate(name, columns.len());
        if !wanted || target.is_some() {
            if wanted {
                self.builder.warn(format!(
                    "only the first target is learned; {name} is taken as background"
                ));
            }
            let facts = examples.iter().filter(|example| example.positive);
            self.builder
                .facts
                .table(pred, columns.len())
                .extend(facts.flat_map(|example| &example.head));
            return Ok(());
        }
        self.builder.bias.head = columns
            .iter()
            .map(|&column| self.types[column].group.clone())
            .collect();
        if part == TaskPart::Training {
            if positive {
                let domains: Vec<_> = columns
                    .iter()
                    .map(|&column| self.types[column].constants.clone())
                    .collect();
                examples.extend(other_atoms(&domains, &examples, MAX_NEGATIVES));
            }
            examples.into_iter().for_each(|example| {
                self.builder
                    .add_example(pred, example.head, example.positive)
            });
        }
        *target = Some((pred, columns));
        Ok(())
    }

    fn add_modes(&mut self, name: &str, columns: &[usize], keys: &str) -> Result<(), TaskError> {
        let keys = if keys.trim().is_empty() {
            "-".repeat(columns.len())
        } else {
            keys.to_owned()
        };
        for key in keys.split('/').map(str::trim) {
            if key.len() != columns.len() || key.contains(|mark| mark != '#' && mark != '-') {
                return Err(self.error(format!(
                    "the key `{key}` needs a `#` or `-` for each argument"
                )));
            }
            let arg = |(mark, &column): (char, &usize)| {
                let kind = self.types[column].group.clone();
                if mark == '#' {
                    ModeArg::Input(kind)
                } else {
                    ModeArg::Output(kind)
                }
            };
            let mode = Mode::new(name, key.chars().zip(columns).map(arg));
            self.add_mode(mode, columns);
        }
        Ok(())
    }

    fn read_tests(
        &mut self,
        target: Pred,
        columns: &[usize],
        part: TaskPart,
    ) -> Result<(), TaskError> {
        let is_target = self.next()? == &*self.builder.vocabulary.signature(target).0;
        loop {
            let line = self.next()?;
            let (tuple, positive) = match line
                .rsplit_once(':')
                .map(|(tuple, sign)| (tuple, sign.trim()))
            {
                Some((tuple, sign @ ("+" | "-"))) => (tuple, sign == "+"),
                _ if line == "." => return Ok(()),
                _ => return Err(self.error("expected a test case, such as `a,b: +`")),
            };
            if is_target && part == TaskPart::HeldOut {
                let head = self.tuple(tuple, columns, false)?;
                self.builder.add_example(target, head, positive);
            } else if is_target {
                for (field, &column) in fields(tuple).iter().zip(columns) {
                    self.types[column].has_missing |= field == "?";
                }
            }
        }
    }
}
