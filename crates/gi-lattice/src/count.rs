//! How many partitions a set has (section 1.5.2).

use gi_core::LimitError;
use num_bigint::BigUint;

/// The largest set whose partitions are counted. Its Bell number has 4,350 digits.
pub const MAX_COUNTED_STATES: usize = 2000;

/// The Bell number: how many partitions `states` states have. Fails past [`MAX_COUNTED_STATES`].
///
/// ```
/// assert_eq!(gi_lattice::bell(30)?.to_string(), "846749014511809332450147");
/// # Ok::<(), gi_lattice::gi_core::LimitError>(())
/// ```
pub fn bell(states: usize) -> Result<BigUint, LimitError> {
    Ok(stirling_row(states)?.into_iter().sum())
}

/// The Stirling number of the second kind: how many partitions of `states` states have `blocks`
/// blocks. Fails past [`MAX_COUNTED_STATES`].
pub fn stirling(states: usize, blocks: usize) -> Result<BigUint, LimitError> {
    Ok(stirling_row(states)?
        .into_iter()
        .nth(blocks)
        .unwrap_or_default())
}

fn stirling_row(states: usize) -> Result<Vec<BigUint>, LimitError> {
    LimitError::check("counting partitions", states, MAX_COUNTED_STATES, "states")?;
    let mut row = vec![BigUint::from(1u8)];
    for size in 1..=states {
        row.push(BigUint::ZERO);
        for blocks in (1..=size).rev() {
            row[blocks] = std::mem::take(&mut row[blocks]) * blocks + &row[blocks - 1];
        }
        row[0] = BigUint::ZERO;
    }
    Ok(row)
}
