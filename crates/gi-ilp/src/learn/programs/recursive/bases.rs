//! Many base cases at once: what each gives for a call, worked out once for all recursive clauses.

use std::ops::Range;

use hashbrown::HashMap;

use crate::learn::programs::body::{Atom, Body, Row, hash_of};
use crate::learn::programs::oracle::Oracle;
use crate::store::{Tuple, Value};

/// The most words of answers that are remembered.
const MAX_WORDS: usize = 1 << 22;

/// A word of a set of base cases.
pub(super) type Word = u64;

pub(super) fn members(set: &[Word]) -> impl Iterator<Item = usize> {
    (0..)
        .step_by(Word::BITS as usize)
        .zip(set)
        .flat_map(|(start, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let rests = rests.take_while(|&rest| rest != 0);
            rests.map(move |rest| start + rest.trailing_zeros() as usize)
        })
}

pub(super) fn insert(set: &mut [Word], member: usize) {
    set[member / Word::BITS as usize] |= 1 << (member % Word::BITS as usize);
}

/// An atom of the tree in which bodies share their beginnings.
#[derive(Debug)]
struct Node {
    atom: Atom,
    /// The position after its last descendant.
    end: usize,
    /// The base case that ends here.
    base: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Bases {
    pub bodies: Vec<Body>,
    nodes: Vec<Node>,
    calls: HashMap<u64, Range<usize>>,
    answers: Vec<Tuple>,
    /// For each answer, the set of the base cases that give it.
    sets: Vec<Word>,
    stack: Vec<Row>,
}

impl Bases {
    pub(super) fn new(bodies: Vec<Body>) -> Self {
        let mut order: Vec<usize> = (0..bodies.len()).collect();
        order.sort_by_key(|&base| &bodies[base].atoms);
        let mut nodes: Vec<Node> = Vec::new();
        let mut path: Vec<usize> = Vec::new();
        for base in order {
            let atoms = &bodies[base].atoms;
            let shared = path.iter().zip(atoms);
            let shared = shared
                .take_while(|(at, atom)| nodes[**at].atom == **atom)
                .count();
            path.truncate(shared);
            for &atom in &atoms[shared..] {
                path.push(nodes.len());
                nodes.push(Node {
                    atom,
                    end: 0,
                    base: None,
                });
            }
            let end = nodes.len();
            for (depth, &at) in (1..).zip(&path) {
                nodes[at].end = end;
                if depth == atoms.len() {
                    nodes[at].base = Some(base);
                }
            }
        }
        Self {
            bodies,
            nodes,
            ..Self::default()
        }
    }

    /// The length of a set.
    pub(super) fn words(&self) -> usize {
        self.bodies.len() / Word::BITS as usize + 1
    }

    pub(super) fn all(&self) -> Vec<Word> {
        let mut set = vec![0; self.words()];
        (0..self.bodies.len()).for_each(|base| insert(&mut set, base));
        set
    }

    /// Each answer to `call`, with the base cases that give it.
    pub(super) fn answers(
        &mut self,
        oracle: &mut Oracle<'_>,
        call: &[Value],
    ) -> impl Iterator<Item = (&Tuple, &[Word])> + use<'_> {
        let key = hash_of(0, call);
        let range = match self.calls.get(&key) {
            _ if self.nodes.is_empty() => 0..0,
            Some(range) => range.clone(),
            None => {
                if self.sets.len() + self.calls.len() > MAX_WORDS {
                    self.calls.clear();
                    self.answers.clear();
                    self.sets.clear();
                }
                let first = self.answers.len();
                self.walk(oracle, 0..self.nodes.len(), &Row::new(call, 0, 0), first);
                self.calls.insert(key, first..self.answers.len());
                first..self.answers.len()
            }
        };
        let words = self.words();
        let sets = self.sets[range.start * words..].chunks(words);
        self.answers[range].iter().zip(sets)
    }

    /// Tries the trees in `nodes` on `row`. The call's answers so far start at `first`.
    fn walk(&mut self, oracle: &mut Oracle<'_>, mut nodes: Range<usize>, row: &Row, first: usize) {
        while !nodes.is_empty() {
            let Node { atom, end, base } = self.nodes[nodes.start];
            let start = self.stack.len();
            // An error counts as failure here. The program that is chosen is run again, strictly.
            _ = oracle.extend(&atom, row, &mut self.stack);
            for at in start..self.stack.len() {
                let row = self.stack[at];
                if let Some(base) = base {
                    self.record(oracle, base, &row, first);
                }
                self.walk(oracle, nodes.start + 1..end, &row, first);
            }
            self.stack.truncate(start);
            nodes.start = end;
        }
    }

    fn record(&mut self, oracle: &mut Oracle<'_>, base: usize, row: &Row, first: usize) {
        let words = self.words();
        let answer = &row.values[..oracle.language.head.len()];
        let known = self.answers[first..]
            .iter()
            .position(|known| known[..] == *answer);
        oracle.steps += known.unwrap_or(words + self.answers.len() - first) as u64 / 4;
        let at = known.map_or(self.answers.len(), |at| first + at);
        if known.is_none() {
            self.answers.push(answer.into());
            self.sets.resize(self.sets.len() + words, 0);
        }
        insert(&mut self.sets[at * words..], base);
    }
}
