//! The experiments of Giordana, Saitta, Sebag and Botta, *La programmation logique inductive à la
//! lumière de la transition de phase* (CAp 2000).
//!
//! Each function measures one point of the (m, L) plane. [`maps`](crate::maps) sweeps the plane with them.

mod competence;
mod generalisations;
mod reliability;
mod transition;

pub use competence::{Category, Competence, SUCCESS, competence};
pub use generalisations::generalisations;
pub use reliability::{Reliability, reliability};
pub use transition::{Transition, transition};

use crate::generate::RandomModel;

/// A seed for one point, so that the points of a sweep are independent and their order is free.
pub fn point_seed(seed: u64, model: RandomModel) -> u64 {
    use rand::Rng;
    gi_core::internal::random::stream(
        seed,
        (model.literals() as u64) << 32 | model.constants() as u64,
    )
    .next_u64()
}
