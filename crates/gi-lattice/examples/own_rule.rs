//! A learner of your own in one rule: EDSM, with evidence weighed by how often a string was seen.
//!
//! `cargo run -p gi-lattice --example own_rule`

use gi_lattice::gi_core::SampleBuilder;
use gi_lattice::merge::{AcceptorRule, Label, MergeRule, Merger, Prefix, Strategy};

struct WeightedEvidence;

/// What the sample says of the strings that end in a state.
#[derive(Clone, Copy, PartialEq)]
struct Seen {
    label: Label,
    count: u64,
}

impl MergeRule for WeightedEvidence {
    type State = Seen;
    type Edge = ();
    type Score = u64;

    // Merging never takes a label away, and a verdict needs only the two states.
    const CONFLICTS_ARE_PERMANENT: bool = true;
    const VERDICTS_ARE_LOCAL: bool = true;

    fn merge_states(&self, kept: Seen, absorbed: Seen) -> Option<(Seen, u64)> {
        let merged = Seen {
            label: kept.label.merge(absorbed.label)?,
            count: kept.count + absorbed.count,
        };
        Some((merged, kept.count.min(absorbed.count)))
    }
}

impl AcceptorRule for WeightedEvidence {
    fn state(&self, prefix: Prefix) -> Seen {
        Seen {
            label: Label::new(prefix.label),
            count: prefix.count,
        }
    }

    fn is_accepting(&self, state: Seen) -> bool {
        state.label.get() == Some(true)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = SampleBuilder::new();
    for (word, count) in [("", 9), ("ab", 40), ("abab", 12)] {
        builder.push_counted(word.chars(), true, count)?;
    }
    for word in ["a", "b", "aba", "abb", "aab"] {
        builder.push(word.chars(), false)?;
    }
    let learner = Merger::new(WeightedEvidence, Strategy::BestEvidence);
    let learned = learner.learn_observed(&builder.build(), |event| println!("{event:?}"))?;
    print!("{}", learned.model);
    Ok(())
}
