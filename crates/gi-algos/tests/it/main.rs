//! gi-algos through its public API.

mod abbadingo;
mod edsm;
mod evaluate;
mod promises;
mod rpni;
mod vectors;
