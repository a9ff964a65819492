//! The oracles that answer a learner's queries (sections 1.3.2 and 1.3.6).

use gi_core::Dfa;

/// Says whether strings are in a language. A `&Dfa` is one, and so is a closure.
pub trait MembershipOracle {
    /// Whether the language has the string whose symbols have these names.
    fn is_member(&mut self, word: &[&str]) -> bool;
}

/// Says whether an automaton has the right language. A `&Dfa` is one, and so is a closure, which can
/// use a [`PacCheck`](crate::identify::PacCheck) where there is nothing to compare with.
pub trait EquivalenceOracle {
    /// The names of the symbols of a string that `hypothesis` gets wrong, if there is one.
    fn counterexample(&mut self, hypothesis: &Dfa) -> Option<Vec<String>>;
}

impl MembershipOracle for &Dfa {
    fn is_member(&mut self, word: &[&str]) -> bool {
        self.accepts(word)
    }
}

impl EquivalenceOracle for &Dfa {
    fn counterexample(&mut self, hypothesis: &Dfa) -> Option<Vec<String>> {
        self.distinguishing_word(hypothesis)
    }
}

impl<F: FnMut(&[&str]) -> bool> MembershipOracle for F {
    fn is_member(&mut self, word: &[&str]) -> bool {
        self(word)
    }
}

impl<F: FnMut(&Dfa) -> Option<Vec<String>>> EquivalenceOracle for F {
    fn counterexample(&mut self, hypothesis: &Dfa) -> Option<Vec<String>> {
        self(hypothesis)
    }
}
