//! Learners from strings with labels: positive and negative, or in any number of classes.

// The learners.
mod edsm;
#[cfg(feature = "exact")]
mod exact;
mod patterns;
pub(crate) mod prefix_closed;
mod recurrent;
mod rpni;
mod rpni2;
mod rpni_suppression;
mod search;
mod trakhtenbrot;

// What the search, patterns and networks share.
mod bits;
pub(crate) mod classes;
mod examples;
mod fitting;
mod letters;
mod noise;
mod support;
mod table;

pub use classes::Classes;
pub use edsm::Edsm;
#[cfg(feature = "exact")]
pub use exact::{Exact, ExactReport, Prover};
pub use noise::Noise;
pub use patterns::{MAX_RULE_STATES, Patterns, PatternsReport, Rule, Rules};
pub use prefix_closed::{PrefixClosed, PrefixClosedError};
pub use recurrent::{Recurrent, RecurrentReport};
pub use rpni::Rpni;
pub use rpni_suppression::{RpniSuppression, SuppressionReport};
#[cfg(feature = "json")]
pub use rpni2::ResumeError;
pub use rpni2::Rpni2;
pub use search::{Doubt, Method, Remedy, Search, SearchReport};
pub use support::Support;
pub use trakhtenbrot::{Trakhtenbrot, TrakhtenbrotReport};
