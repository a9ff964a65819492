//! Running a program on the examples that it was not made from.

use gi_core::Stop;

use crate::learn::programs::body::{Body, Row};
use crate::learn::programs::oracle::{Fault, Oracle};

/// The examples that are run between two looks at the budget.
const BATCH: usize = 64;

/// The first `limit` of `examples` that `rules` get wrong. A call that goes wrong is a mistake too.
pub(super) fn mistakes(
    oracle: &mut Oracle<'_>,
    rules: &[Vec<&Body>],
    examples: &[u32],
    limit: usize,
) -> Result<Vec<u32>, Stop> {
    let mut mistakes = Vec::new();
    let mut stack = Vec::new();
    for batch in examples.chunks(BATCH) {
        for &id in batch {
            let example = &oracle.language.task.examples[id as usize];
            let row = Row::new(&example.head, id, 0);
            let mut is_sound = true;
            let mut proves = |body: &&Body| {
                let proved = oracle.proves(&body.atoms, &row, &mut stack);
                is_sound &= proved.is_ok();
                proved.unwrap_or(false)
            };
            let covered = rules.iter().any(|parts| parts.iter().all(&mut proves));
            if covered != example.positive || !is_sound {
                mistakes.push(id);
            }
        }
        oracle.pay()?;
        if mistakes.len() >= limit {
            break;
        }
    }
    Ok(mistakes)
}

/// Whether `rules` give another output for the inputs of one of the `positives`.
pub(super) fn is_ambiguous(
    oracle: &mut Oracle<'_>,
    rules: &[Vec<&Body>],
    positives: &[u32],
) -> Result<bool, Fault> {
    const MAX_ROWS: usize = 1000;
    let language = oracle.language;
    for &id in positives {
        let head = &language.task.examples[id as usize].head;
        for parts in rules {
            let mut rows = vec![Row::new(&language.question(head), id, 0)];
            for part in parts {
                let joined = oracle.join(part, rows, MAX_ROWS)?;
                let answer = |row: &Row| Row::new(&row.values[..head.len()], id, 0);
                rows = joined.iter().map(answer).collect();
            }
            if rows.iter().any(|row| row.values[..head.len()] != head[..]) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
