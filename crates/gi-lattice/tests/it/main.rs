//! gi-lattice through its public API.

mod merge;
