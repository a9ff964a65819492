//! The clauses of one predicate, in order, with an index for each argument that calls bind.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::code::{Code, Pattern};
use super::heap::{Cell, Heap};
use crate::store::{Entry, Functor, Tuple, Value, Vocabulary};
use crate::syntax::Term;

/// So few clauses are quicker to scan than to look up.
const FEW_CLAUSES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Procedure {
    pub arity: usize,
    pub tabled: bool,
    len: u32,
    /// A row a clause: the ground arguments of its head, and [`Value::UNBOUND`] for the others.
    keys: Vec<Value>,
    /// The code of each clause up to the last that has some. A ground fact has none.
    code: Vec<Option<Arc<Code>>>,
    columns: OnceLock<Box<[OnceLock<Column>]>>,
}

#[derive(Clone, Debug, Default)]
struct Column {
    /// Clause numbers by key, and in order within a key.
    clauses: Vec<u32>,
    keys: HashMap<Value, Range<usize>>,
}

/// The clauses that a call has yet to try.
#[derive(Clone, Debug)]
pub(super) enum Candidates<'p> {
    All(Range<u32>),
    /// Those with the call's key, and those with no key, to be merged.
    Indexed(&'p [u32], &'p [u32]),
}

impl Iterator for Candidates<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        match self {
            Self::All(range) => range.next(),
            Self::Indexed(keyed, open) => {
                let keyed_first = open
                    .first()
                    .is_none_or(|open| keyed.first().is_some_and(|keyed| keyed < open));
                let list = if keyed_first { keyed } else { open };
                list.split_off_first().copied()
            }
        }
    }
}

impl Procedure {
    pub(super) fn new(arity: usize) -> Self {
        Self {
            arity,
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    pub(super) fn has_rules(&self) -> bool {
        !self.code.is_empty()
    }

    pub(super) fn add_fact(&mut self, row: &[Value]) {
        self.keys.extend_from_slice(row);
        self.len += 1;
        self.columns = OnceLock::new();
    }

    pub(super) fn add_rule(&mut self, vocabulary: &mut Vocabulary, head: &[Term], code: Code) {
        let key = |arg: &Term| {
            if arg.is_ground() {
                vocabulary.intern(arg)
            } else {
                Value::UNBOUND
            }
        };
        self.code.resize(self.len(), None);
        self.code.push(Some(Arc::new(code)));
        self.add_fact(&head.iter().map(key).collect::<Tuple>());
    }

    #[inline]
    pub(super) fn row(&self, clause: u32) -> &[Value] {
        &self.keys[clause as usize * self.arity..][..self.arity]
    }

    #[inline]
    pub(super) fn code(&self, clause: u32) -> Option<&Code> {
        self.code.get(clause as usize)?.as_deref()
    }

    /// Clauses that include all those whose heads unify with the arguments at `args`.
    #[inline]
    pub(super) fn candidates(&self, heap: &Heap, args: u32) -> Candidates<'_> {
        let mut best = Candidates::All(0..self.len);
        let mut fewest = self.len();
        for index in 0..self.arity {
            if fewest <= FEW_CLAUSES {
                break;
            }
            let Some(key) = heap.key(heap.deref(heap.cells[args as usize + index])) else {
                continue;
            };
            let column = self.column(index);
            let keyed = key.map_or(&[][..], |key| column.find(key));
            let open = column.find(Value::UNBOUND);
            if keyed.len() + open.len() < fewest {
                fewest = keyed.len() + open.len();
                best = Candidates::Indexed(keyed, open);
            }
        }
        best
    }

    /// A quick test that looks only at the top of each argument. It spares most choice points.
    #[inline]
    pub(super) fn may_match(&self, clause: u32, heap: &Heap, args: u32) -> bool {
        let code = self.code(clause);
        self.row(clause).iter().enumerate().all(|(index, &key)| {
            let arg = heap.deref(heap.cells[args as usize + index]);
            match (arg, code.map(|code| &code.head[index])) {
                (Cell::Var(_), _) | (_, Some(Pattern::Var(_))) => true,
                (_, Some(Pattern::Struct(functor, _))) => heap.functor(arg) == Some(*functor),
                (_, Some(Pattern::List(..))) => heap.functor(arg) == Some(Functor::Cons),
                (Cell::Ground(value), _) => value == key,
                (Cell::Struct(functor, _), _) => heap.functor(Cell::Ground(key)) == Some(functor),
                (number, _) => Cell::of(key, &heap.vocabulary) == number,
            }
        })
    }

    fn column(&self, index: usize) -> &Column {
        let columns = self
            .columns
            .get_or_init(|| (0..self.arity).map(|_| OnceLock::new()).collect());
        columns[index].get_or_init(|| {
            let key = |clause: &u32| self.row(*clause)[index];
            let mut clauses: Vec<u32> = (0..self.len).collect();
            clauses.sort_by_key(key);
            let mut keys = HashMap::new();
            let mut start = 0;
            for run in clauses.chunk_by(|one, other| key(one) == key(other)) {
                keys.insert(key(&run[0]), start..start + run.len());
                start += run.len();
            }
            Column { clauses, keys }
        })
    }
}

impl Column {
    fn find(&self, key: Value) -> &[u32] {
        self.keys
            .get(&key)
            .map_or(&[], |range| &self.clauses[range.clone()])
    }
}

impl Heap {
    /// For a constant, or a compound of constants, its value if it has one.
    fn key(&self, cell: Cell) -> Option<Option<Value>> {
        let constant = |cell| match cell {
            Cell::Ground(value) => Some(Some(value)),
            Cell::Int(number) => Some(self.vocabulary.find(&Entry::Int(number))),
            Cell::Float(number) => Some(self.vocabulary.find(&Entry::Float(number))),
            Cell::Var(_) | Cell::Struct(..) => None,
        };
        let Cell::Struct(functor, _) = cell else {
            return constant(cell);
        };
        let args = self.args(cell);
        if args.iter().any(|&arg| constant(arg).is_none()) {
            return None;
        }
        let parts: Option<Tuple> = args.into_iter().map(|arg| constant(arg)?).collect();
        Some(parts.and_then(|parts| self.vocabulary.find_compound(functor, parts)))
    }
}
