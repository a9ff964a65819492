//! Clauses compiled for the machine.

use hashbrown::HashMap;

use super::halt::Halt;
use super::heap::{Cell, Heap};
use super::integers::Shortcut;
use crate::store::{Functor, Pred, Vocabulary};
use crate::syntax::{Name, Term};

/// A term of a clause. It nests no deeper than its text does.
#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Constant(Cell),
    /// The clause's variable of this number.
    Var(u32),
    Struct(Functor, Box<[Pattern]>),
    /// Some items, and the rest of the list.
    List(Box<[Pattern]>, Box<Pattern>),
}

#[derive(Clone, Debug)]
pub(super) enum Op {
    Call(Pred, Box<[Pattern]>),
    /// Takes the place of the call that follows, if it can.
    Shortcut(Box<Shortcut>),
    /// Goes on, and comes back to this instruction on failure.
    Try(u32),
    Jump(u32),
    /// Keeps the number of choice points in this variable.
    Mark(u32),
    /// Drops the choice points made since that mark.
    CutTo(u32),
    /// Drops only the first of them.
    SoftCut(u32),
    Cut,
    Fail,
    Exit,
}

#[derive(Clone, Debug)]
pub(super) struct Code {
    pub head: Box<[Pattern]>,
    pub body: Box<[Op]>,
    pub vars: usize,
    /// Whether its calls go to the library, whatever the user has defined.
    pub in_library: bool,
}

impl Code {
    pub(super) fn new(vocabulary: &mut Vocabulary, head: &[Term], body: &[Term]) -> Self {
        let mut compiler = Compiler {
            vocabulary,
            numbers: HashMap::new(),
            vars: 0,
            ops: Vec::new(),
        };
        let head = compiler.patterns(head);
        compiler.conjunction(body, None);
        compiler.ops.push(Op::Exit);
        // A jump to the end is the end, so that a branch's last call needs no frame either.
        let mut ops = compiler.ops;
        for at in (0..ops.len()).rev() {
            if matches!(ops[at], Op::Jump(to) if matches!(ops[to as usize], Op::Exit)) {
                ops[at] = Op::Exit;
            }
        }
        Self {
            head,
            body: ops.into(),
            vars: compiler.vars as usize,
            in_library: false,
        }
    }
}

struct Compiler<'a> {
    vocabulary: &'a mut Vocabulary,
    numbers: HashMap<Name, u32>,
    vars: u32,
    ops: Vec<Op>,
}

impl Compiler<'_> {
    fn new_var(&mut self) -> u32 {
        self.vars += 1;
        self.vars - 1
    }

    fn patterns(&mut self, terms: &[Term]) -> Box<[Pattern]> {
        terms.iter().map(|term| self.pattern(term)).collect()
    }

    fn pattern(&mut self, term: &Term) -> Pattern {
        match term {
            Term::Var(name) => {
                if !self.numbers.contains_key(name) {
                    let var = self.new_var();
                    self.numbers.insert(name.clone(), var);
                }
                Pattern::Var(self.numbers[name])
            }
            Term::Compound(name, args) if !term.is_ground() => {
                let functor = Functor::Named(self.vocabulary.predicate(name, args.len()));
                Pattern::Struct(functor, self.patterns(args))
            }
            Term::List(items, tail) if !term.is_ground() => {
                let items = self.patterns(items);
                let rest = self.pattern(tail.as_deref().unwrap_or(&Term::list([])));
                Pattern::List(items, Box::new(rest))
            }
            _ => Pattern::Constant(Cell::of(self.vocabulary.intern(term), self.vocabulary)),
        }
    }

    fn call(&mut self, name: &str, args: &[Term]) {
        let pred = self.vocabulary.predicate(name, args.len());
        let args = self.patterns(args);
        let shortcut = Shortcut::new(name, &args, self.vocabulary);
        self.ops
            .extend(shortcut.map(|shortcut| Op::Shortcut(shortcut.into())));
        self.ops.push(Op::Call(pred, args));
    }

    /// `dif/2` is a constraint. It waits for the plain goals after it, which may bind its arguments.
    fn conjunction(&mut self, goals: &[Term], cut: Option<u32>) {
        let mut waiting = Vec::new();
        for goal in goals {
            match goal.as_call() {
                Some(("dif", args @ [_, _])) => {
                    self.call("\\==", args);
                    waiting.push(args);
                    continue;
                }
                Some(("!", [])) => waiting.drain(..).for_each(|args| self.call("dif", args)),
                _ => {}
            }
            self.goal(goal, cut);
            waiting.iter().for_each(|args| self.call("\\==", args));
        }
        waiting.into_iter().for_each(|args| self.call("dif", args));
    }

    /// `cut` is the mark that a cut goes back to, inside a condition.
    fn goal(&mut self, goal: &Term, cut: Option<u32>) {
        let succeed = Term::atom("true");
        let fail = Term::atom("fail");
        match goal.as_call() {
            Some((",", goals @ [_, ..])) => self.conjunction(goals, cut),
            Some(("true", [])) => {}
            Some(("fail" | "false", [])) => self.ops.push(Op::Fail),
            Some(("!", [])) => self.ops.push(cut.map_or(Op::Cut, Op::CutTo)),
            Some((":", [_, goal])) => self.goal(goal, cut),
            Some((";", [first, second])) => match first.as_call() {
                Some(("->", [test, then])) => {
                    self.branch(Some((test, Op::CutTo)), then, second, cut)
                }
                Some(("*->", [test, then])) => {
                    self.branch(Some((test, Op::SoftCut)), then, second, cut);
                }
                _ => self.branch(None, first, second, cut),
            },
            Some(("->", [test, then])) => self.branch(Some((test, Op::CutTo)), then, &fail, cut),
            Some(("*->", [test, then])) => self.branch(Some((test, Op::SoftCut)), then, &fail, cut),
            Some(("\\+", [test])) => self.branch(Some((test, Op::CutTo)), &fail, &succeed, cut),
            Some((name, args)) => self.call(name, args),
            None => self.call("call", std::slice::from_ref(goal)),
        }
    }

    fn branch(&mut self, test: Option<Test<'_>>, first: &Term, second: &Term, cut: Option<u32>) {
        let before = test.map(|_| self.mark());
        let fork = self.ops.len();
        self.ops.push(Op::Fail);
        if let Some(((test, commit), before)) = test.zip(before) {
            let inside = self.mark();
            self.goal(test, Some(inside));
            self.ops.push(commit(before));
        }
        self.goal(first, cut);
        let join = self.ops.len();
        self.ops.push(Op::Fail);
        self.ops[fork] = Op::Try(self.ops.len() as u32);
        self.goal(second, cut);
        self.ops[join] = Op::Jump(self.ops.len() as u32);
    }

    fn mark(&mut self) -> u32 {
        let var = self.new_var();
        self.ops.push(Op::Mark(var));
        var
    }
}

/// A condition, and the instruction that commits to it.
type Test<'a> = (&'a Term, fn(u32) -> Op);

impl Heap {
    /// The term of `pattern`, in a clause whose variables start at `base`.
    #[inline(always)]
    pub(super) fn build(&mut self, pattern: &Pattern, base: u32) -> Cell {
        match pattern {
            Pattern::Constant(cell) => *cell,
            Pattern::Var(var) => self.deref(Cell::Var(base + var)),
            Pattern::Struct(functor, args) => Cell::Struct(*functor, self.build_all(args, base)),
            Pattern::List(items, rest) => self.build_list(items, rest, base),
        }
    }

    /// Builds terms side by side, and returns the address of the first.
    pub(super) fn build_all(&mut self, patterns: &[Pattern], base: u32) -> u32 {
        let first = self.allocate(patterns.len());
        for (at, pattern) in (first as usize..).zip(patterns) {
            self.cells[at] = self.build(pattern, base);
        }
        first
    }

    fn build_list(&mut self, items: &[Pattern], rest: &Pattern, base: u32) -> Cell {
        let end = self.build(rest, base);
        items.iter().rfold(end, |rest, item| {
            let first = self.build(item, base);
            self.structure(Functor::Cons, &[first, rest])
        })
    }

    /// Unifies `pattern`, from the head of the clause that is being entered, with a term. It builds
    /// only the parts that meet a variable.
    #[inline(always)]
    pub(super) fn unify_pattern(
        &mut self,
        pattern: &Pattern,
        base: u32,
        cell: Cell,
    ) -> Result<bool, Halt> {
        let cell = self.deref(cell);
        // The clause's variables are newer than every choice point, so binding one needs no trail.
        if let Pattern::Var(var) = pattern
            && let own = base + var
            && matches!(self.cells[own as usize], Cell::Var(at) if at == own)
            && !matches!(cell, Cell::Var(at) if at > own)
        {
            self.cells[own as usize] = cell;
            return Ok(true);
        }
        self.unify_parts(pattern, base, cell)
    }

    /// As [`unify_pattern`](Self::unify_pattern), for a term that is dereferenced.
    fn unify_parts(&mut self, pattern: &Pattern, base: u32, mut cell: Cell) -> Result<bool, Halt> {
        match pattern {
            Pattern::Struct(functor, args) if !cell.is_var() => {
                if self.functor(cell) != Some(*functor) {
                    return Ok(false);
                }
                for (index, arg) in args.iter().enumerate() {
                    if !self.unify_pattern(arg, base, self.arg(cell, index))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Pattern::List(items, rest) => {
                for (index, item) in items.iter().enumerate() {
                    if cell.is_var() {
                        let built = self.build_list(&items[index..], rest, base);
                        return self.unify(cell, built);
                    }
                    if self.functor(cell) != Some(Functor::Cons)
                        || !self.unify_pattern(item, base, self.arg(cell, 0))?
                    {
                        return Ok(false);
                    }
                    cell = self.arg(cell, 1);
                }
                self.unify_pattern(rest, base, cell)
            }
            _ => {
                let built = self.build(pattern, base);
                self.unify(built, cell)
            }
        }
    }
}
