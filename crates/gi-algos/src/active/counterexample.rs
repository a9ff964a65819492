//! Finding the transition that a counter-example shows to be wrong.
//!
//! Replace more and more of the word by the basis's word for the state that it reaches. At some input
//! the hypothesis stops being wrong, and the rest of the word then tells that transition from its
//! target (Rivest and Schapire, 1993). The search starts at the end, since a fault shows soon after it
//! is entered, and a short rest is cheap to ask again.

use gi_core::Symbol;

use super::basis::Basis;
use super::table::{Edge, INITIAL, Table};
use super::teacher::{Halt, Teacher};
use super::tree::{Node, Pairs, Tree};

/// The fewest inputs that a witness must lose for a shorter one to be worth trying.
const LEAST_SAVING: usize = 2;

/// A transition, and inputs whose last is answered otherwise after it than after its target.
#[derive(Debug)]
pub struct Fault {
    pub edge: Edge,
    pub witness: Vec<Symbol>,
}

/// The fault with the shortest witness, of those that the tree shows already.
pub fn known_fault(basis: &Basis, table: &Table, tree: &Tree) -> Option<Fault> {
    let mut queue = Pairs::new();
    let fault = |edge| {
        let target = basis.node(table.target(edge));
        let witness = tree.witness(basis.frontier(edge)?, target, &mut queue)?;
        Some(Fault { edge, witness })
    };
    let outer = table.edges().filter(|&edge| !basis.is_inner(edge));
    outer
        .filter_map(fault)
        .min_by_key(|fault| fault.witness.len())
}

/// The fault behind the output at `node`, which is not the one that `table` gives.
pub fn find_fault(
    basis: &Basis,
    table: &Table,
    teacher: &mut dyn Teacher,
    node: Node,
) -> Result<Fault, Halt> {
    let mut word = teacher.tree().word(node);
    // With a rest of this length the hypothesis is known to be right.
    let mut right = 0;
    loop {
        let edges = Vec::from_iter(table.run(INITIAL, word.iter().copied()));
        let inner = edges.iter().take_while(|&&edge| basis.is_inner(edge));
        let wrong = word.len() - inner.count();
        if wrong <= right + 1 {
            let at = word.len() - wrong.max(1);
            let fault = Fault {
                edge: edges[at],
                witness: word.split_off(at + 1),
            };
            return shorten(basis, table, teacher, fault);
        }
        let rest = (2 * right).clamp(right + 1, right.midpoint(wrong));
        let cut = word.len() - rest;
        let state = basis.node(table.source(edges[cut]));
        let mut shorter = teacher.tree().word(state);
        shorter.extend(&word[cut..]);
        let query = table.query(shorter.iter().copied());
        teacher.ask(std::slice::from_ref(&query))?;
        let Some(surprise) = query.surprise(teacher.tree()) else {
            right = rest;
            continue;
        };
        let length = teacher.tree().depth(surprise);
        if length < shorter.len() {
            shorter.truncate(length);
            right = 0;
        }
        word = shorter;
    }
}

/// Tries the witness without the inputs that leave the hypothesis where it is. It will be asked
/// after many other transitions, so two more queries are a small price.
fn shorten(
    basis: &Basis,
    table: &Table,
    teacher: &mut dyn Teacher,
    fault: Fault,
) -> Result<Fault, Halt> {
    let target = table.target(fault.edge);
    let edges = table.run(target, fault.witness.iter().copied()).enumerate();
    let matters = |&(at, edge): &(usize, Edge)| {
        at + 1 == fault.witness.len() || table.source(edge) != table.target(edge)
    };
    let witness = Vec::from_iter(edges.filter(matters).map(|(_, edge)| table.input(edge)));
    if witness.len() + LEAST_SAVING > fault.witness.len() {
        return Ok(fault);
    }
    let after = |start: Vec<Symbol>| table.query(start.into_iter().chain(witness.iter().copied()));
    let ours = after(basis.word(teacher.tree(), fault.edge));
    teacher.ask(std::slice::from_ref(&ours))?;
    if ours.surprise(teacher.tree()).is_none() {
        return Ok(fault);
    }
    teacher.ask(&[after(teacher.tree().word(basis.node(target)))])?;
    Ok(Fault { witness, ..fault })
}
