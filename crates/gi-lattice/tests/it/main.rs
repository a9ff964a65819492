//! gi-lattice through its public API.

mod borders;
mod characteristic;
mod lattices;
mod merge;
mod promises;
