//! The built-ins that are written in Rust. Those whose names start with `$` serve the library.

use std::cmp::Ordering;

use super::copy::Form;
use super::halt::{Fault, Halt};
use super::heap::{Cell, Heap, check_size, expected, integer};
use super::text;
use crate::store::{Entry, Pred, Vocabulary};

/// A built-in with at most one answer. Its arguments come dereferenced.
pub(super) type Test = fn(&mut Heap, &[Cell]) -> Result<bool, Halt>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Native {
    Test(Test),
    Control(Control),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Control {
    Call,
    /// Calls a goal that is no control construct.
    CallPlain,
    /// Runs a tabled goal's clauses.
    CallClauses,
    Cut,
    Catch,
    Throw,
    OpenBag,
    AddToBag,
    CloseBag,
    FindTable,
    OpenTable,
    AddAnswer,
    CloseTable,
    GetAnswer,
    Note,
}

impl Control {
    /// The others trust their caller, so only the library may call them.
    pub(super) fn is_public(self) -> bool {
        matches!(self, Self::Call | Self::Throw | Self::Note)
    }
}

/// `NOTE(Head, Number, Goals)` has the machine keep that a clause derived `Head` from a list of goals.
pub(crate) const NOTE: &str = "$note";

const MAX_CALL_ARITY: usize = 8;

const CONTROLS: &[(&str, usize, Control)] = &[
    ("$plain", 1, Control::CallPlain),
    ("$clauses", 1, Control::CallClauses),
    ("$cut", 1, Control::Cut),
    ("$catch", 2, Control::Catch),
    ("throw", 1, Control::Throw),
    ("$open_bag", 0, Control::OpenBag),
    ("$add_to_bag", 1, Control::AddToBag),
    ("$close_bag", 1, Control::CloseBag),
    ("$find_table", 2, Control::FindTable),
    ("$open_table", 1, Control::OpenTable),
    ("$add_answer", 2, Control::AddAnswer),
    ("$close_table", 1, Control::CloseTable),
    ("$get_answer", 3, Control::GetAnswer),
    (NOTE, 3, Control::Note),
];

const TESTS: &[(&str, usize, Test)] = &[
    ("=", 2, |heap, args| heap.unify(args[0], args[1])),
    ("==", 2, |heap, args| Ok(order(heap, args)?.is_eq())),
    ("\\==", 2, |heap, args| Ok(order(heap, args)?.is_ne())),
    ("@<", 2, |heap, args| Ok(order(heap, args)?.is_lt())),
    ("@>", 2, |heap, args| Ok(order(heap, args)?.is_gt())),
    ("@=<", 2, |heap, args| Ok(order(heap, args)?.is_le())),
    ("@>=", 2, |heap, args| Ok(order(heap, args)?.is_ge())),
    ("=:=", 2, |heap, args| Ok(by_value(heap, args)?.is_eq())),
    ("=\\=", 2, |heap, args| Ok(by_value(heap, args)?.is_ne())),
    ("<", 2, |heap, args| Ok(by_value(heap, args)?.is_lt())),
    (">", 2, |heap, args| Ok(by_value(heap, args)?.is_gt())),
    ("=<", 2, |heap, args| Ok(by_value(heap, args)?.is_le())),
    (">=", 2, |heap, args| Ok(by_value(heap, args)?.is_ge())),
    ("is", 2, |heap, args| {
        let value = heap.evaluate(args[1])?.cell()?;
        heap.unify(args[0], value)
    }),
    ("succ", 2, successor),
    ("var", 1, |_, args| Ok(args[0].is_var())),
    ("nonvar", 1, |_, args| Ok(!args[0].is_var())),
    ("integer", 1, |_, args| Ok(matches!(args[0], Cell::Int(_)))),
    ("float", 1, |_, args| Ok(matches!(args[0], Cell::Float(_)))),
    ("number", 1, |_, args| {
        Ok(matches!(args[0], Cell::Int(_) | Cell::Float(_)))
    }),
    ("atom", 1, |heap, args| {
        Ok(matches!(heap.entry(args[0]), Some(Entry::Atom(_))))
    }),
    ("string", 1, |heap, args| {
        Ok(matches!(heap.entry(args[0]), Some(Entry::Str(_))))
    }),
    ("atomic", 1, |heap, args| {
        Ok(!args[0].is_var() && heap.functor(args[0]).is_none())
    }),
    ("compound", 1, |heap, args| {
        Ok(heap.functor(args[0]).is_some())
    }),
    ("callable", 1, |heap, args| Ok(heap.name(args[0]).is_some())),
    ("ground", 1, |heap, args| {
        Ok(heap.variables(args[0])?.is_empty())
    }),
    ("term_variables", 2, |heap, args| {
        let variables = heap.variables(args[0])?;
        unify_list(heap, args[1], &variables)
    }),
    ("=@=", 2, |heap, args| {
        Ok(heap.stored(args[0], Form::Canonical)? == heap.stored(args[1], Form::Canonical)?)
    }),
    ("copy_term", 2, |heap, args| {
        let stored = heap.stored(args[0], Form::Shared)?;
        let copy = heap.load(&mut &stored[..])?;
        heap.unify(args[1], copy)
    }),
    ("functor", 3, functor),
    ("=..", 2, univ),
    ("$arg", 3, |heap, args| {
        let arity = heap.functor(args[1]).map_or(0, |own| heap.arity(own));
        match usize::try_from(natural(args[0])?) {
            Ok(place @ 1..) if place <= arity => heap.unify(args[2], heap.arg(args[1], place - 1)),
            _ => Ok(false),
        }
    }),
    ("$skip_list", 3, |heap, args| {
        let (items, end) = heap.partial_list(args[0])?;
        Ok(heap.unify(args[1], Cell::Int(items.len() as i64))? && heap.unify(args[2], end)?)
    }),
    ("msort", 2, |heap, args| {
        sort(heap, args, |_, item| Ok(item))
    }),
    ("keysort", 2, |heap, args| {
        sort(heap, args, |heap, pair| match heap.args(pair)[..] {
            [key, _] if heap.name(pair) == Some("-") => Ok(key),
            _ => Err(expected("pair", pair)),
        })
    }),
    ("$instantiation_error", 0, |_, _| {
        Err(Fault::Instantiation.into())
    }),
    ("$unsupported", 1, |heap, args| {
        Err(Fault::Unsupported(heap.name(args[0]).unwrap_or_default().into()).into())
    }),
];

/// Every native predicate, with its name and arity.
pub(super) fn all() -> impl Iterator<Item = (&'static str, usize, Native)> {
    let calls = (1..=MAX_CALL_ARITY).map(|arity| ("call", arity, Control::Call));
    let controls = calls.chain(CONTROLS.iter().copied());
    let tests = TESTS.iter().chain(text::TESTS);
    controls
        .map(|(name, arity, control)| (name, arity, Native::Control(control)))
        .chain(tests.map(|&(name, arity, test)| (name, arity, Native::Test(test))))
}

const OUTSIDE: &str = "open close see seen tell told append read read_term get_char get_byte \
    peek_char consult ensure_loaded load_files use_module shell process_create halt delete_file \
    rename_file exists_file exists_directory make_directory delete_directory directory_files \
    working_directory absolute_file_name read_file_to_terms read_file_to_string csv_read_file \
    getenv setenv thread_create tcp_socket http_open load_foreign_library";

const UNSUPPORTED: &str = "assert asserta assertz retract retractall abolish clause recorda \
    recordz recorded erase flag nb_setval nb_getval b_setval b_getval setarg nb_setarg freeze when \
    put_attr get_attr random random_between random_member random_permutation get_time statistics \
    call_with_time_limit call_with_depth_limit call_with_inference_limit current_predicate \
    predicate_property current_op op format term_to_atom atom_to_term tnot";

/// The error for a call to a predicate without a definition.
pub(crate) fn missing(pred: Pred, vocabulary: &Vocabulary) -> Fault {
    let (name, _) = vocabulary.signature(pred);
    let is_in = |names: &str| names.split(' ').any(|known| known == &**name);
    if is_in(OUTSIDE) {
        Fault::Refused(pred)
    } else if is_in(UNSUPPORTED) {
        Fault::Unsupported(vocabulary.indicator(pred).into())
    } else {
        Fault::Unknown(pred)
    }
}

fn order(heap: &mut Heap, args: &[Cell]) -> Result<Ordering, Halt> {
    heap.compare(args[0], args[1])
}

fn by_value(heap: &mut Heap, args: &[Cell]) -> Result<Ordering, Halt> {
    Ok(heap.evaluate(args[0])?.cmp(heap.evaluate(args[1])?))
}

fn unify_list(heap: &mut Heap, cell: Cell, items: &[Cell]) -> Result<bool, Halt> {
    let list = heap.list(items);
    heap.unify(cell, list)
}

fn natural(cell: Cell) -> Result<i64, Halt> {
    match integer(cell)? {
        ..0 => Err(Fault::Type("not_less_than_zero").into()),
        number => Ok(number),
    }
}

fn successor(heap: &mut Heap, args: &[Cell]) -> Result<bool, Halt> {
    if args[0].is_var() {
        let next = natural(args[1])?;
        return Ok(next > 0 && heap.unify(args[0], Cell::Int(next - 1))?);
    }
    natural(args[0])?;
    if !args[1].is_var() {
        natural(args[1])?;
    }
    let sum = heap.compound("+", &[args[0], Cell::Int(1)]);
    let next = heap.evaluate(sum)?.cell()?;
    heap.unify(args[1], next)
}

/// The name of a compound as an atom, or else the term itself.
fn name_of(heap: &mut Heap, term: Cell) -> Cell {
    match heap.functor(term).and(heap.name(term)).map(str::to_owned) {
        Some(name) => heap.atom(&name),
        None => term,
    }
}

fn compose(heap: &mut Heap, name: Cell, args: &[Cell]) -> Result<Cell, Halt> {
    match heap.entry(name) {
        _ if name.is_var() || heap.functor(name).is_some() => Err(expected("atomic", name)),
        _ if args.is_empty() => Ok(name),
        Some(Entry::Atom(name)) => {
            let name = name.clone();
            Ok(heap.compound(&name, args))
        }
        _ => Err(expected("atom", name)),
    }
}

fn functor(heap: &mut Heap, args: &[Cell]) -> Result<bool, Halt> {
    if args[0].is_var() {
        let arity = natural(args[2])? as usize;
        check_size(arity)?;
        heap.gauge.spend(arity as u64)?;
        let variables: Vec<_> = (heap.allocate(arity)..heap.top()).map(Cell::Var).collect();
        let term = compose(heap, args[1], &variables)?;
        return heap.unify(args[0], term);
    }
    let arity = heap.functor(args[0]).map_or(0, |own| heap.arity(own));
    let name = name_of(heap, args[0]);
    Ok(heap.unify(args[1], name)? && heap.unify(args[2], Cell::Int(arity as i64))?)
}

fn univ(heap: &mut Heap, args: &[Cell]) -> Result<bool, Halt> {
    if args[0].is_var() {
        let items = heap.items(args[1])?;
        let (name, rest) = items.split_first().ok_or(Fault::Type("non_empty_list"))?;
        let term = compose(heap, *name, rest)?;
        return heap.unify(args[0], term);
    }
    let mut items = heap.args(args[0]);
    heap.gauge.spend(items.len() as u64)?;
    items.insert(0, name_of(heap, args[0]));
    unify_list(heap, args[1], &items)
}

fn sort(
    heap: &mut Heap,
    args: &[Cell],
    key: fn(&Heap, Cell) -> Result<Cell, Halt>,
) -> Result<bool, Halt> {
    let items = heap.items(args[0])?;
    let keyed = items.into_iter().map(|item| Ok((key(heap, item)?, item)));
    let mut keyed = keyed.collect::<Result<Vec<_>, Halt>>()?;
    heap.sort(&mut keyed)?;
    let sorted: Vec<_> = keyed.into_iter().map(|(_, item)| item).collect();
    unify_list(heap, args[1], &sorted)
}
