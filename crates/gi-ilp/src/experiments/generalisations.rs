//! H(v, m): how many generalisations of each size a concept has (section 5.3).

use crate::syntax::Clause;

const MAX_VARIABLES: usize = 10;
const MAX_LITERALS: usize = 120;

/// For each v from 0 to m, the number of connected sets of v literals in the concept's body. `None`
/// past 10 variables or 120 literals.
///
/// It counts by inclusion and exclusion over sets of variables, in time 3ⁿ m².
///
/// ```
/// use gi_ilp::experiments::generalisations;
///
/// let path = "h :- p(A,B), q(B,C), r(C,D).".parse()?;
/// assert_eq!(generalisations(&path), Some(vec![1, 3, 2, 1]));
/// # Ok::<(), gi_ilp::ParseError>(())
/// ```
pub fn generalisations(concept: &Clause) -> Option<Vec<u128>> {
    let variables = concept.variables();
    let literals = concept.body().len();
    if variables.len() > MAX_VARIABLES || literals > MAX_LITERALS {
        return None;
    }
    let mut masks = vec![0usize; literals];
    for (mask, literal) in masks.iter_mut().zip(concept.body()) {
        literal.each_variable(&mut |name| {
            *mask |= variables
                .iter()
                .position(|known| *known == name)
                .map_or(0, |at| 1 << at)
        });
    }
    let mut binomials = vec![vec![1u128]];
    for row in 0..literals {
        let above = |at: usize| binomials[row].get(at).copied().unwrap_or(0);
        binomials.push(
            (0..row + 2)
                .map(|at| above(at) + above(at.wrapping_sub(1)))
                .collect(),
        );
    }
    // By size, all the sets of literals within a set of variables.
    let all = |set: usize| {
        &binomials[masks
            .iter()
            .filter(|&&mask| mask != 0 && mask & !set == 0)
            .count()]
    };

    let mut counts = vec![0; literals + 1];
    let mut connected: Vec<Vec<u128>> = vec![Vec::new()];
    for set in 1..1usize << variables.len() {
        // Those that do not connect the set connect its least variable to just some part of it.
        let mut own = all(set).clone();
        let least = 1 << set.trailing_zeros();
        for part in (1..set).filter(|part| part & !set == 0 && part & least != 0) {
            for (inside, ways) in connected[part].iter().enumerate() {
                own[inside..]
                    .iter_mut()
                    .zip(all(set & !part))
                    .for_each(|(count, rest)| *count -= ways * rest);
            }
        }
        counts
            .iter_mut()
            .zip(&own)
            .for_each(|(count, own)| *count += own);
        connected.push(own);
    }
    counts[0] = 1;
    if let Some(single) = counts.get_mut(1) {
        *single = literals as u128;
    }
    Some(counts)
}
