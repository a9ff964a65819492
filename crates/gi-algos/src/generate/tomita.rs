//! The Tomita languages.

use gi_core::{Alphabet, Dfa, StateId, Symbol, Transition};

/// A target that is no state.
const NONE: u32 = u32::MAX;

/// For each state: whether it accepts, and where `0` and `1` lead.
const TABLES: [&[(bool, [u32; 2])]; 7] = [
    &[(true, [NONE, 0])],
    &[(true, [NONE, 1]), (false, [0, NONE])],
    &[
        (true, [0, 1]),
        (true, [2, 0]),
        (false, [3, NONE]),
        (true, [2, 3]),
    ],
    &[(true, [1, 0]), (true, [2, 0]), (true, [NONE, 0])],
    &[
        (true, [1, 2]),
        (false, [0, 3]),
        (false, [3, 0]),
        (false, [2, 1]),
    ],
    &[(true, [1, 2]), (false, [2, 0]), (false, [0, 1])],
    &[
        (true, [0, 1]),
        (true, [2, 1]),
        (true, [2, 3]),
        (true, [NONE, 3]),
    ],
];

/// The canonical automata of the seven languages of Tomita (1982), over `0` and `1`.
///
/// 1. `1*`
/// 2. `(10)*`
/// 3. No odd run of `0` anywhere after an odd run of `1`
/// 4. No `000`
/// 5. Even numbers of `0` and of `1`
/// 6. Numbers of `0` and of `1` that are equal modulo 3
/// 7. `0*1*0*1*`
///
/// ```
/// let [_, alternating, ..] = gi_algos::generate::tomita();
/// assert!(alternating.accepts_str("1010") && !alternating.accepts_str("101"));
/// ```
pub fn tomita() -> [Dfa; 7] {
    TABLES.map(|table| {
        let rows = StateId::range(table.len()).zip(table);
        let accepting = rows
            .clone()
            .filter(|(_, row)| row.0)
            .map(|(state, _)| state);
        let transitions = rows.flat_map(|(from, row)| {
            let moves = Symbol::range(2).zip(row.1).filter(|&(_, to)| to != NONE);
            moves.map(move |(symbol, to)| Transition::new(from, symbol, StateId::new(to)))
        });
        Dfa::new(
            Alphabet::new([0, 1]),
            table.len(),
            StateId::new(0),
            accepting,
            transitions,
        )
        .expect("the tables are deterministic and in range")
    })
}
