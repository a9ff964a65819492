//! gi-algos through its public API.

mod abbadingo;
#[cfg(feature = "any")]
mod anomalies;
#[cfg(feature = "any")]
mod any;
mod edges;
mod edsm;
mod exact;
mod explore;
mod expressions;
mod identify;
mod incremental;
mod long_strings;
mod positive;
mod probabilities;
mod promises;
mod quotient_search;
mod rpni;
mod search;
mod stamina;
mod subregular;
mod traces;
mod vectors;
