//! Evidence for samples whose positive strings are walks through the target.
//!
//! There, what follows a state says far more than its labels do. Each state allows a few symbols, and
//! chooses among them by unknown probabilities. If it accepts, it also has an unknown chance to stop.
//! A merge scores the change in the marginal likelihood of the distinct positive strings, and of the
//! labels of the negative ones.

mod annealing;
mod branching;
mod labelling;
mod likelihood;
mod rule;

pub use self::annealing::{Heat, anneal};
pub use self::branching::fit_prior;
pub use self::likelihood::{WalkModel, bits_saved};
