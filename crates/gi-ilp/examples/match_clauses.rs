//! Matches two patterns against two graphs, and shows each count and witness.
//!
//! `cargo run -p gi-ilp --example match_clauses`

use gi_ilp::{Budget, Details, MatchBatch, ParseError};

fn main() -> Result<(), ParseError> {
    let mut batch = MatchBatch::parse("h :- e(X,Y), e(Y,X).  h :- e(X,Y), e(Y,Z), X \\= Z.")?;
    batch.add_examples("h :- e(a,b), e(b,a).  h :- e(a,b), e(b,c).")?;
    let details = Details {
        count: true,
        witness: true,
    };
    for (clause, row) in batch
        .answer(details, &Budget::steps(1_000_000))
        .rows()
        .enumerate()
    {
        for (example, answer) in row.iter().enumerate() {
            println!("clause {clause}, example {example}: {answer}");
        }
    }
    Ok(())
}
