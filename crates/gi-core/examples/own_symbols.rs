//! An enum goes in as symbols, and comes back as itself, in its own order.
//!
//! `cargo run -p gi-core --example own_symbols`

use std::fmt;

use gi_core::Dfa;
use gi_core::typed::{TypedError, TypedSample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Call {
    Open,
    Write,
    Read,
    Close,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

fn main() -> Result<(), TypedError> {
    use Call::{Close, Open, Read, Write};

    let sessions = [
        vec![Open, Close],
        vec![Open, Read, Close],
        vec![Open, Write, Close],
    ];
    let data = TypedSample::from_words(sessions, [vec![Read]])?;

    // A learner from `gi-algos` would take `data.sample()` here, and generalise.
    let learned = Dfa::prefix_tree(data.sample()).minimize();

    let dfa = data.alphabet().dfa(&learned)?;
    for step in dfa.transitions() {
        println!("{} -{:?}-> {}", step.from, step.symbol, step.to);
    }
    for word in dfa.words() {
        println!("accepts {word:?}");
    }
    println!("accepts [Open, Open]: {}", dfa.accepts([Open, Open]));
    Ok(())
}
