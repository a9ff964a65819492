//! The Wp method (Fujiwara, von Bochmann, Khendek, Amalou and Ghedamsi, 1991).

use gi_core::{LimitError, StateId, Symbol};

use super::separation::Separation;
use crate::active::table::Table;
use crate::active::tree::{Node, Outputs, Tree};

/// The most inputs in a suite, before the tests that share a beginning are joined.
pub const MAX_SUITE: usize = 50_000_000;
const OPERATION: &str = "the test suite";
/// What a test and an input take as words, then as traces, and then as text.
const BYTES_PER_TEST: usize = 96;
const BYTES_PER_INPUT: usize = 20;

/// Words that tell all states apart, and for each state those of them that tell it from the rest.
struct Characterization {
    words: Vec<Vec<Symbol>>,
    identifiers: Vec<Vec<usize>>,
}

impl Characterization {
    fn new(table: &Table) -> Self {
        let separation = Separation::new(table);
        let mut words: Vec<Vec<Symbol>> = Vec::new();
        let mut identifiers = vec![Vec::new(); table.state_count()];
        let mut blocks = vec![Vec::from_iter(table.states())];
        while let Some(block) = blocks.pop() {
            let distance = |&other: &StateId| Some((separation.distance(block[0], other)?, other));
            let Some((_, other)) = block.iter().filter_map(distance).min() else {
                continue;
            };
            let mut word = Vec::new();
            separation.append(table, [block[0], other], 0, &mut word);
            let answer = |&state: &StateId| {
                let edges = table.run(state, word.iter().copied());
                (Vec::from_iter(edges.map(|edge| table.output(edge))), state)
            };
            let mut answers = Vec::from_iter(block.iter().map(answer));
            answers.sort_unstable();
            let parts = answers.chunk_by(|a, b| a.0 == b.0);
            blocks.extend(parts.map(|part| Vec::from_iter(part.iter().map(|answer| answer.1))));

            let known = words.iter().position(|known| *known == word);
            let number = known.unwrap_or_else(|| {
                words.push(word);
                words.len() - 1
            });
            for state in block {
                identifiers[state.index()].push(number);
            }
        }
        Self { words, identifiers }
    }
}

/// Tests that every machine with at most `extra_states` more states fails, unless it is equivalent.
/// None is the beginning of another. The table's machine must be minimal.
pub fn wp_tests(table: &Table, extra_states: usize) -> Result<Vec<Vec<Symbol>>, LimitError> {
    let check = |size| LimitError::check(OPERATION, size, MAX_SUITE, "inputs");
    let exponent = u32::try_from(extra_states).unwrap_or(u32::MAX);
    let infixes = table.input_count().saturating_pow(exponent);
    check(
        table
            .edge_count()
            .saturating_mul(infixes)
            .saturating_mul(extra_states.saturating_add(1)),
    )?;

    let characterization = Characterization::new(table);
    let every_word = Vec::from_iter(0..characterization.words.len());
    let mut tree = Tree::new(Outputs::OnTransitions);
    let mut size = 0;
    let access = table.access_words();
    for (state, word) in table.states().zip(&access) {
        let start = word
            .iter()
            .fold(Node::ROOT, |node, &input| tree.extend(node, input));
        let mut waiting = vec![(start, state, 0)];
        while let Some((node, state, length)) = waiting.pop() {
            // The first phase verifies the states, and the second the transitions.
            let suffixes = if length <= extra_states {
                for input in table.inputs() {
                    let target = table.target(table.edge(state, input));
                    waiting.push((tree.extend(node, input), target, length + 1));
                }
                &every_word
            } else {
                &characterization.identifiers[state.index()]
            };
            for suffix in suffixes
                .iter()
                .map(|&number| &characterization.words[number])
            {
                size += tree.depth(node) + suffix.len();
                tree.check_room(OPERATION, tree.len() + suffix.len() + table.input_count())?;
                suffix
                    .iter()
                    .fold(node, |node, &input| tree.extend(node, input));
            }
            check(size)?;
        }
    }
    let bytes = |leaf| BYTES_PER_TEST + BYTES_PER_INPUT * tree.depth(leaf);
    LimitError::check_memory(OPERATION, tree.leaves().map(bytes).sum())?;
    Ok(tree.leaves().map(|leaf| tree.word(leaf)).collect())
}
