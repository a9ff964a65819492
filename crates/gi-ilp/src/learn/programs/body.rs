//! Clause bodies, and the substitutions that satisfy them.

use smallvec::SmallVec;

use crate::store::Value;

pub(super) const MAX_VARIABLES: usize = 14;
pub(super) const MAX_ARITY: usize = 8;

/// A variable's number. The head's come first.
pub(super) type Var = u8;
/// A set of variables, or of argument positions.
pub(super) type Mask = u16;

/// The position of a type in its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kind(pub u32);

/// The position of a predicate in its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Symbol(pub u32);

/// The set of the first `count` variables.
pub(super) fn first(count: usize) -> Mask {
    ((1u32 << count) - 1) as Mask
}

/// The members of a set, in order.
pub(super) fn members(set: Mask) -> impl Iterator<Item = usize> + Clone {
    let mut rest = set;
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then_some(rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// A predicate applied to variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Atom {
    pub symbol: Symbol,
    arity: u8,
    args: [Var; MAX_ARITY],
}

impl Atom {
    pub(super) fn new(symbol: Symbol, variables: &[Var]) -> Self {
        let mut args = [0; MAX_ARITY];
        args[..variables.len()].copy_from_slice(variables);
        Self {
            symbol,
            arity: variables.len() as u8,
            args,
        }
    }

    #[inline]
    pub(super) fn args(&self) -> &[Var] {
        &self.args[..usize::from(self.arity)]
    }

    pub(super) fn variables(&self) -> Mask {
        self.args().iter().fold(0, |mask, var| mask | 1 << var)
    }
}

/// Atoms in an order that runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Body {
    pub atoms: SmallVec<[Atom; 6]>,
    /// The type of each variable.
    pub kinds: SmallVec<[Kind; 8]>,
    /// The variables that have a value after the last atom, if only the head's inputs had one at first.
    pub bound: Mask,
}

impl Body {
    pub(super) fn len(&self) -> usize {
        self.atoms.len()
    }

    /// The variables that the atoms mention.
    pub(super) fn variables(&self) -> Mask {
        let masks = self.atoms.iter().map(Atom::variables);
        masks.fold(0, |all, mask| all | mask)
    }

    /// A hash that ignores the order of the atoms and the names of the variables after the first `fixed`.
    pub(super) fn fingerprint(&self, fixed: usize) -> u64 {
        const ROUNDS: usize = 3;
        let mut colours: [u64; MAX_VARIABLES] = std::array::from_fn(|var| var.min(fixed) as u64);
        let mut sum = 0u64;
        for _ in 0..ROUNDS {
            let mut next = colours;
            for atom in &self.atoms {
                let args = atom.args().iter().map(|&var| colours[usize::from(var)]);
                let hash = args.fold(u64::from(atom.symbol.0), mix);
                sum = sum.wrapping_add(mix(hash, 0));
                for (position, &var) in (1..).zip(atom.args()) {
                    let colour = &mut next[usize::from(var)];
                    *colour = colour.wrapping_add(mix(mix(hash, position), 0));
                }
            }
            colours[fixed..].copy_from_slice(&next[fixed..]);
        }
        sum
    }
}

/// Adds `word` to a hash. Tables here take equal hashes for equal keys: a collision, at odds of one
/// in 2^64, could only mislead the search, since a finished program is scored by another evaluator.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    const SALT: u64 = 0x243f_6a88_85a3_08d3;
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(hash ^ SALT) * u128::from(ODD);
    (product as u64 ^ (product >> 64) as u64).wrapping_add(word)
}

#[inline]
pub(super) fn hash_of(seed: u64, values: &[Value]) -> u64 {
    let words = values.iter().map(|value| u64::from(value.0));
    words.fold(seed, mix)
}

/// The values of a body's variables for one example.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub values: [Value; MAX_VARIABLES],
    /// The example's position in the task.
    pub example: u32,
    /// Its position in whatever sample the row belongs to.
    pub slot: u32,
}

impl Row {
    pub(super) fn new(head: &[Value], example: u32, slot: usize) -> Self {
        let mut values = [Value::UNBOUND; MAX_VARIABLES];
        values[..head.len()].copy_from_slice(head);
        Self {
            values,
            example,
            slot: slot as u32,
        }
    }

    /// The arguments of `atom`, followed by padding.
    #[inline]
    pub(super) fn args(&self, atom: &Atom) -> [Value; MAX_ARITY] {
        let mut args = [Value::UNBOUND; MAX_ARITY];
        for (arg, &var) in args.iter_mut().zip(atom.args()) {
            *arg = self.values[usize::from(var)];
        }
        args
    }

    #[inline]
    pub(super) fn with(mut self, atom: &Atom, answer: &[Value]) -> Self {
        for (&var, &value) in atom.args().iter().zip(answer) {
            self.values[usize::from(var)] = value;
        }
        self
    }
}
