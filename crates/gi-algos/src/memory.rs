//! Refusing a sample whose prefix tree would not fit in memory.

use gi_core::{LimitError, Symbol};

const OPERATION: &str = "the prefix tree";

/// Fails if a learner that takes so many bytes for each distinct prefix of `words` cannot get them.
pub fn check_prefix_tree<'a>(
    words: impl Iterator<Item = &'a [Symbol]> + Clone,
    bytes_per_node: usize,
) -> Result<(), LimitError> {
    let check =
        |nodes: usize| LimitError::check_memory(OPERATION, nodes.saturating_mul(bytes_per_node));
    // Counting the nodes takes a sort, which is spared if there is room for one a symbol.
    check(words.clone().map(<[_]>::len).sum()).or_else(|_| check(prefix_count(words.collect())))
}

/// How many distinct prefixes the words have, besides the empty one.
fn prefix_count(mut words: Vec<&[Symbol]>) -> usize {
    words.sort_unstable();
    let mut previous: &[Symbol] = &[];
    let mut count = 0;
    for word in words {
        let shared = word.iter().zip(previous).take_while(|(a, b)| a == b);
        count += word.len() - shared.count();
        previous = word;
    }
    count
}

#[cfg(test)]
mod tests {
    use gi_core::PrefixTree;
    use gi_core::strategies::{sample, seeded};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn it_counts_the_nodes_of_the_tree(sample in sample(2, 12, 6)) {
            let words = sample.rows().map(|row| row.word);
            let nodes = PrefixTree::new(&sample, |_| true).node_count();
            prop_assert_eq!(prefix_count(words.clone().collect()) + 1, nodes);
            prop_assert!(check_prefix_tree(words.clone(), 100).is_ok());
            prop_assert_eq!(check_prefix_tree(words, usize::MAX).is_err(), nodes > 1);
        }
    }
}
