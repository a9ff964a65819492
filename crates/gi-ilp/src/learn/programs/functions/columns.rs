//! Values that determinate atoms compute from a target's inputs, each as a column over the positives.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::function::{Function, functions, tests};
use super::order::Order;
use crate::learn::programs::body::{Kind, MAX_ARITY, first, hash_of, members, mix};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;
use crate::learn::programs::predicate::Source;
use crate::store::{Tuple, Value};

/// Where a call has several answers.
const AMBIGUOUS: Value = Value(u32::MAX - 1);
/// Up to so many atoms, a value may be defined for few examples, as in a base case.
const BASE_LEN: usize = 2;
/// The positives on which the last atom of a long rule is tried first.
const WITNESSES: usize = 8;

pub(super) type Columns = SmallVec<[usize; 4]>;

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
    pub language: &'a Language<'a>,
    /// The positives that the columns are over.
    pub heads: Vec<&'a Tuple>,
    /// The positives that no clause covers yet.
    pub wanted: FixedBitSet,
    /// A few of them, spread evenly; or of all, if there are none.
    witnesses: Vec<usize>,
    pub functions: Vec<Function>,
    /// The predicates of one or two arguments, with all of them as inputs.
    pub tests: Vec<Function>,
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
            witnesses: Vec::new(),
            functions: Vec::new(),
            tests: tests(language),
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
        let (constants, functions) = functions(language)
            .into_iter()
            .partition(|own| own.inputs == 0);
        sheet.functions = functions;
        for constant in constants as Vec<Function> {
            sheet.apply(oracle, constant, &[], 0);
        }
        sheet.roots = (0..sheet.columns.len()).collect();
        sheet
    }

    fn add_column(
        &mut self,
        kind: Kind,
        values: Vec<Value>,
        maker: Option<usize>,
        is_copy: bool,
    ) -> usize {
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
        args.filter(move |&at| {
            self.columns[at].maker == Some(application) && !self.columns[at].is_copy
        })
    }

    pub(super) fn choose_witnesses(&mut self) {
        let mut rows: Vec<_> = self.wanted.ones().collect();
        if rows.is_empty() {
            rows.extend(0..self.heads.len());
        }
        let count = WITNESSES.min(rows.len());
        let spread = (0..count).map(|at| rows[rows.len() - 1 - at * rows.len() / count]);
        self.witnesses = spread.collect();
    }

    /// Whether `function` of the `inputs` gives some witness its output, which is at `position`.
    pub(super) fn is_ever_right(
        &self,
        oracle: &mut Oracle<'_>,
        function: Function,
        inputs: &[usize],
        position: usize,
    ) -> bool {
        let arity = self.language.predicate(function.symbol).arity();
        self.witnesses.iter().any(|&row| {
            let Some(call) = self.call(function, inputs, row) else {
                return false;
            };
            let answers = oracle.answers(function.symbol, &call[..arity], 0);
            let mut outputs = members(first(arity) & !function.inputs);
            answers.is_ok_and(|answers| {
                answers.count == 1
                    && outputs.any(|at| answers.values[at] == self.heads[row][position])
            })
        })
    }

    /// The arguments of `function` for one positive, if its `inputs` are defined there.
    #[inline]
    fn call(&self, function: Function, inputs: &[usize], row: usize) -> Option<[Value; MAX_ARITY]> {
        let mut call = [Value::UNBOUND; MAX_ARITY];
        for (at, &column) in members(function.inputs).zip(inputs) {
            call[at] = self.columns[column].values[row];
            if call[at] == Value::UNBOUND {
                return None;
            }
        }
        Some(call)
    }

    /// `function` of the `inputs`, as the last of `len` atoms, unless that is useless.
    pub(super) fn apply(
        &mut self,
        oracle: &mut Oracle<'_>,
        function: Function,
        inputs: &[usize],
        len: usize,
    ) -> Option<usize> {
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
    fn answers(
        &self,
        oracle: &mut Oracle<'_>,
        function: Function,
        inputs: &[usize],
        len: usize,
    ) -> Option<Vec<Value>> {
        let predicate = self.language.predicate(function.symbol);
        let arity = predicate.arity();
        let rows = self.heads.len();
        let wanted = self.wanted.count_ones(..);
        let mut all = vec![Value::UNBOUND; arity * rows];
        let mut missing = [0, 0];
        // The last examples tend to be the largest, on which a useless atom soonest fails.
        for (row, place) in all.chunks_exact_mut(arity).enumerate().rev() {
            let answers = match self.call(function, inputs, row) {
                Some(call) => oracle.answers(function.symbol, &call[..arity], 0).ok()?,
                None => Default::default(),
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
