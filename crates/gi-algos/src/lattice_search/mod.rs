//! Learners that search a lattice of quotients explicitly: RIG, BRIG and GIG.

mod brig;
mod gig;
mod rig;
mod search;
mod semi_incremental;
mod space;

pub use brig::Brig;
pub use gig::Gig;
pub use rig::Rig;
pub use search::{LatticeReport, LatticeSearch, MAX_SEARCHED_STATES};
pub use semi_incremental::{SemiIncremental, SemiIncrementalReport};
