//! The teacher that asks a membership oracle, which answers for whole words only.

use gi_core::{Alphabet, Meter, Stop, Symbol};

use super::oracle::MembershipOracle;
use super::teacher::{Halt, Query, Teacher};
use super::tree::{Node, Outputs, Tree};

/// The output of a word that is in the language.
const ACCEPTED: Symbol = Symbol::new(1);
const REJECTED: Symbol = Symbol::new(0);

pub struct Membership<'a, M> {
    alphabet: &'a Alphabet,
    oracle: M,
    meter: &'a Meter,
    tree: Tree,
    pub query_count: usize,
}

impl<'a, M: MembershipOracle> Membership<'a, M> {
    pub fn new(alphabet: &'a Alphabet, oracle: M, meter: &'a Meter) -> Self {
        Self {
            alphabet,
            oracle,
            meter,
            tree: Tree::new(Outputs::InStates),
            query_count: 0,
        }
    }

    /// The node that `suffix` leads to from `start`, with its output known.
    pub fn answer(&mut self, start: Node, suffix: &[Symbol]) -> Result<Node, Stop> {
        let node = suffix
            .iter()
            .fold(start, |node, &input| self.tree.extend(node, input));
        if self.tree.output(node).is_none() {
            self.meter.spend(1)?;
            self.query_count += 1;
            let word = self.tree.word(node);
            let names = Vec::from_iter(word.iter().map(|&symbol| &self.alphabet[symbol]));
            let is_member = self.oracle.is_member(&names);
            self.tree
                .set_output(node, if is_member { ACCEPTED } else { REJECTED });
        }
        Ok(node)
    }

    pub fn accepts(&self, node: Node) -> bool {
        self.tree.output(node) == Some(ACCEPTED)
    }
}

impl<M: MembershipOracle> Teacher for Membership<'_, M> {
    fn tree(&self) -> &Tree {
        &self.tree
    }

    fn ask(&mut self, queries: &[Query]) -> Result<(), Halt> {
        for query in queries {
            self.answer(Node::ROOT, &Vec::from_iter(query.inputs()))?;
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Stop> {
        self.meter.check()
    }
}
