//! What every `gi` crate shares.

mod budget;
mod learner;
#[cfg(feature = "text")]
pub mod text;

pub use budget::{Budget, CancelToken, Meter, Progress, Stop};
pub use learner::{Learned, Learner};
