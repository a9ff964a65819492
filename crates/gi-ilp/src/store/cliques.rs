//! Which nodes of a small graph lie in cliques.
//!
//! A relation without loops keeps adjacent variables apart, so a variable in a clique of a clause
//! can only take a constant in a clique as large. Search is slow to find that out, since it tries
//! every order of the clique.

use super::Word;

/// The sizes that are looked for. Larger cliques cost more to rule out than they save.
const SIZES: [u32; 3] = [3, 4, 5];

/// For each size, the nodes that are in a clique of that size.
pub(crate) type Cliques = [u64; SIZES.len()];

/// `neighbours` is a symmetric relation without loops, on at most 64 nodes.
pub(crate) fn find_cliques(neighbours: &[u64]) -> Cliques {
    SIZES.map(|size| {
        let is_member = |&node: &usize| has_clique(neighbours, neighbours[node], size - 1);
        (0..neighbours.len())
            .filter(is_member)
            .fold(0, |members, node| members | 1 << node)
    })
}

fn has_clique(neighbours: &[u64], mut among: u64, size: u32) -> bool {
    while among.count_ones() >= size {
        let first = among.first();
        among = among.without_first();
        if size == 1 || has_clique(neighbours, among & neighbours[first], size - 1) {
            return true;
        }
    }
    false
}
