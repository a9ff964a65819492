//! Values that determinate atoms compute from a target's inputs, each as a column over the positives.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::order::Order;
use crate::learn::programs::body::{Kind, MAX_ARITY, Mask, Symbol, first, hash_of, mix};
use crate::learn::programs::language::{Language, Source};
use crate::learn::programs::oracle::Oracle;
use crate::store::{Tuple, Value};

/// Where a call has several answers.
const AMBIGUOUS: Value = Value(u32::MAX - 1);
/// Up to so many atoms, a value may be defined for few examples, as in a base case.
const BASE_LEN: usize = 2;

pub(super) type Columns = SmallVec<[usize; 4]>;

/// A predicate, called one way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub symbol: Symbol,
    pub inputs: Mask,
    /// Whether the call breaks the predicate's mode. It may then give only the head's output, which an
    /// example binds, as in `times(B,Output,F)`.
    pub is_inverse: bool,
}

#[derive(Debug)]
pub(super) struct Column {
    pub kind: Kind,
    /// [`Value::UNBOUND`] where it is not defined.
    pub values: Vec<Value>,
    /// The application that makes it, unless it is an input.
    pub maker: Option<usize>,
    /// Whether an earlier column has the same values.
    pub is_copy: bool,
}

/// A function applied to columns. Applications are numbered after those that they read from.
#[derive(Debug)]
pub(super) struct Application {
    pub function: Function,
    /// A column for each argument.
    pub args: Columns,
}

#[derive(Debug)]
pub(super) struct Sheet<'a> {
    language: &'a Language<'a>,
    /// The positives that the columns are over.
    pub heads: Vec<&'a Tuple>,
    /// The positives that no clause covers yet.
    pub wanted: FixedBitSet,
    pub functions: Vec<Function>,
    pub columns: Vec<Column>,
    pub applications: Vec<Application>,
    /// The inputs and the constants.
    pub roots: Vec<usize>,
    order: Order,
    tried: HashMap<u64, Option<usize>>,
    contents: HashSet<u64>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(oracle: &mut Oracle<'a>, heads: Vec<&'a Tuple>, order: Order) -> Self {
        let language = oracle.language;
        let mut sheet = Self {
            language,
            wanted: (0..heads.len()).collect(),
            heads,
            functions: Vec::new(),
            columns: Vec::new(),
            applications: Vec::new(),
            roots: Vec::new(),
            order,
            tried: HashMap::new(),
            contents: HashSet::new(),
        };
        for at in language.input_positions() {
            let values = sheet.heads.iter().map(|head| head[at]).collect();
            sheet.add_column(language.head[at], values, None, false);
        }
        let (constants, functions) = functions(language).into_iter().partition(|own| own.inputs == 0);
        sheet.functions = functions;
        for constant in constants as Vec<Function> {
            sheet.apply(oracle, constant, &[], 0);
        }
        sheet.roots = (0..sheet.columns.len()).collect();
        sheet
    }

    fn add_column(&mut self, kind: Kind, values: Vec<Value>, maker: Option<usize>, is_copy: bool) -> usize {
        let is_new = self.contents.insert(hash_of(kind.0.into(), &values));
        self.columns.push(Column {
            kind,
            values,
            maker,
            is_copy: is_copy || !is_new,
        });
        self.columns.len() - 1
    }

    /// The columns that `application` makes and that are worth reading.
    pub(super) fn made(&self, application: usize) -> impl Iterator<Item = usize> {
        let args = self.applications[application].args.iter().copied();
        args.filter(move |&at| self.columns[at].maker == Some(application) && !self.columns[at].is_copy)
    }

    /// `function` of the `inputs`, as the last of `len` atoms, unless that is useless.
    pub(super) fn apply(&mut self, oracle: &mut Oracle<'_>, function: Function, inputs: &[usize], len: usize) -> Option<usize> {
        let seed = u64::from(function.symbol.0) << 32 | u64::from(function.inputs);
        let key = inputs.iter().map(|&at| at as u64).fold(seed, mix);
        oracle.steps += 2;
        if let Some(&known) = self.tried.get(&key) {
            return known;
        }
        let answers = self.answers(oracle, function, inputs, len);
        let application = answers.and_then(|answers| self.add(function, inputs, &answers));
        self.tried.insert(key, application);
        application
    }

    /// Each positive's answer, end to end. `None` if there are too few, or if a call is ambiguous or
    /// may not end.
    fn answers(&self, oracle: &mut Oracle<'_>, function: Function, inputs: &[usize], len: usize) -> Option<Vec<Value>> {
        let predicate = self.language.predicate(function.symbol);
        let arity = predicate.arity();
        let rows = self.heads.len();
        let wanted = self.wanted.count_ones(..);
        let mut all = vec![Value::UNBOUND; arity * rows];
        let mut missing = [0, 0];
        // The last examples tend to be the largest, on which a useless atom soonest fails.
        for (row, place) in all.chunks_exact_mut(arity).enumerate().rev() {
            let mut call = [Value::UNBOUND; MAX_ARITY];
            let bound = (0..arity).filter(|at| function.inputs >> at & 1 == 1);
            let mut is_defined = true;
            for (at, &column) in bound.zip(inputs) {
                call[at] = self.columns[column].values[row];
                is_defined &= call[at] != Value::UNBOUND;
            }
            let answers = match is_defined {
                true => oracle.answers(function.symbol, &call[..arity], 0).ok()?,
                false => Default::default(),
            };
            match answers.count {
                0 => {
                    missing[0] += 1;
                    missing[1] += usize::from(self.wanted[row]);
                    if len > BASE_LEN && 2 * missing[0] > rows && 2 * missing[1] >= wanted {
                        return None;
                    }
                }
                1 => place.copy_from_slice(&answers.values[..arity]),
                _ if function.is_inverse => place.fill(AMBIGUOUS),
                _ => return None,
            }
            let recurs = answers.count > 0 && predicate.source == Source::Target;
            if recurs && !self.order.descends(self.heads[row], place) {
                return None;
            }
        }
        (missing[0] < rows).then_some(all)
    }

    fn add(&mut self, function: Function, inputs: &[usize], answers: &[Value]) -> Option<usize> {
        let kinds = &self.language.predicate(function.symbol).kinds;
        let application = self.applications.len();
        let known = self.columns.len();
        let mut unread = inputs.iter().copied();
        let mut args = Columns::new();
        for (at, &kind) in kinds.iter().enumerate() {
            if function.inputs >> at & 1 == 1 {
                args.extend(unread.next());
                continue;
            }
            let values: Vec<_> = answers[at..].iter().step_by(kinds.len()).copied().collect();
            let agrees = |&other: &usize| {
                let mut pairs = values.iter().zip(&self.columns[other].values);
                pairs.all(|(own, other)| *own == Value::UNBOUND || own == other)
            };
            let is_copy = self.roots.iter().chain(inputs).any(agrees);
            let column = match function.is_inverse || is_copy {
                // These are never read, so they must not keep an equal column out.
                true => {
                    self.columns.push(Column {
                        kind,
                        values,
                        maker: Some(application),
                        is_copy,
                    });
                    self.columns.len() - 1
                }
                false => self.add_column(kind, values, Some(application), false),
            };
            args.push(column);
        }
        if self.columns[known..].iter().all(|column| column.is_copy) {
            self.columns.truncate(known);
            return None;
        }
        self.applications.push(Application { function, args });
        Some(application)
    }
}

/// The ways to call the predicates so that they may have one answer.
fn functions(language: &Language<'_>) -> Vec<Function> {
    let output = language.head.get(language.outputs.trailing_zeros() as usize);
    let mut functions: Vec<Function> = Vec::new();
    let mut inverses = Vec::new();
    for (symbol, predicate) in language.symbols().filter(|(_, own)| !own.negated) {
        let all = first(predicate.arity());
        let function = |inputs, is_inverse| Function { symbol, inputs, is_inverse };
        match predicate.inputs {
            0 if predicate.arity() == 1 => functions.push(function(0, false)),
            0 => functions.extend((1..all).map(|inputs| function(inputs, false))),
            inputs if inputs == all => {}
            inputs => {
                functions.push(function(inputs, false));
                if matches!(predicate.source, Source::Stored(_)) {
                    let fit = (0..predicate.arity()).filter(|&at| predicate.kinds.get(at) == output);
                    inverses.extend(fit.map(|at| function(all & !(1 << at), true)));
                }
            }
        }
    }
    for inverse in inverses {
        let source = |function: &Function| &language.predicate(function.symbol).source;
        let is_same = |other: &Function| source(other) == source(&inverse) && other.inputs == inverse.inputs;
        if !functions.iter().any(is_same) {
            functions.push(inverse);
        }
    }
    functions
}
