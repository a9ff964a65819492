//! The subsequences that some strings have, and the shortest that they lack.

use std::collections::VecDeque;

use gi_core::{Alphabet, LimitError, Meter, Symbol};

use crate::positive::subregular::positives::{Halt, Words};

const MAX_SLOTS: usize = 1 << 24;
const MAX_FORBIDDEN: usize = 1 << 18;
const ROOT: u32 = 0;
const ABSENT: u32 = u32::MAX;
/// Stands for every subsequence of k symbols, since those need no slots of their own.
const LEAF: u32 = u32::MAX - 1;

/// The subsequences seen. A node has a slot for each symbol.
struct Trie {
    width: usize,
    slots: Vec<u32>,
}

impl Trie {
    fn new_node(&mut self) -> Result<u32, LimitError> {
        let size = self.slots.len() + self.width;
        LimitError::check("the table of subsequences", size, MAX_SLOTS, "entries")?;
        self.slots.resize(size, ABSENT);
        Ok((size / self.width.max(1)).saturating_sub(1) as u32)
    }

    fn slot(&self, node: u32, symbol: Symbol) -> usize {
        node as usize * self.width + symbol.index()
    }

    /// Whether it has `word`, of up to k symbols.
    fn contains<'a>(&self, mut word: impl Iterator<Item = &'a Symbol>) -> bool {
        let child = |node, &symbol| {
            Some(self.slots[self.slot(node, symbol)]).filter(|&child| child != ABSENT)
        };
        word.try_fold(ROOT, child).is_some()
    }
}

fn subsequences_of(
    alphabet: &Alphabet,
    words: &Words<'_>,
    k: usize,
    meter: &Meter,
) -> Result<Trie, Halt> {
    let mut trie = Trie {
        width: alphabet.len(),
        slots: Vec::new(),
    };
    trie.new_node()?;
    // A symbol extends only the subsequences found since it last came, so each is found once a string.
    let mut extended = vec![0; alphabet.len()];
    for word in words {
        let mut found = vec![(ROOT, 0)];
        let mut steps = word.len();
        for &symbol in *word {
            let fresh = extended[symbol.index()]..found.len();
            extended[symbol.index()] = found.len();
            steps += fresh.len();
            for index in fresh {
                let (node, length) = found[index];
                let slot = trie.slot(node, symbol);
                if length + 1 == k {
                    trie.slots[slot] = LEAF;
                    continue;
                }
                if trie.slots[slot] == ABSENT {
                    trie.slots[slot] = trie.new_node()?;
                }
                found.push((trie.slots[slot], length + 1));
            }
        }
        for symbol in word.iter() {
            extended[symbol.index()] = 0;
        }
        meter.spend(steps as u64)?;
    }
    Ok(trie)
}

/// The words of up to `k` symbols that are subsequences of none of `words`, although their own proper
/// subsequences are. They come in standard order.
pub fn minimal_unseen(
    alphabet: &Alphabet,
    words: &Words<'_>,
    k: usize,
    meter: &Meter,
) -> Result<Vec<Vec<Symbol>>, Halt> {
    if words.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let trie = subsequences_of(alphabet, words, k, meter)?;
    let mut unseen = Vec::new();
    let mut queue = VecDeque::from([(ROOT, Vec::new())]);
    while let Some((node, prefix)) = queue.pop_front() {
        meter.spend(alphabet.len() as u64)?;
        for symbol in alphabet.symbols() {
            let word = || [&prefix[..], &[symbol]].concat();
            let is_seen_without = |gap: usize| {
                trie.contains(
                    prefix[..gap]
                        .iter()
                        .chain(&prefix[gap + 1..])
                        .chain([&symbol]),
                )
            };
            match trie.slots[trie.slot(node, symbol)] {
                ABSENT if (0..prefix.len()).all(is_seen_without) => unseen.push(word()),
                ABSENT | LEAF => {}
                child => queue.push_back((child, word())),
            }
        }
        LimitError::check(
            "the grammar",
            unseen.len(),
            MAX_FORBIDDEN,
            "forbidden subsequences",
        )?;
    }
    Ok(unseen)
}
