//! Sweeps of the (m, L) plane with the measurements of [`experiments`](crate::experiments), and the
//! tables and pictures that they give.
//!
//! ```
//! use gi_ilp::maps::{Sweep, grid};
//!
//! let swept = Sweep::new(4, 100, grid(6..=9, 20..=21))?.draws(20).transition()?;
//! assert_eq!(swept.finished.len(), 8);
//! let map = swept.coverage_map()?;
//! assert!(map.csv.starts_with("m,L,coverage,") && map.svg.starts_with("<svg"));
//! # Ok::<(), gi_ilp::maps::MapError>(())
//! ```

mod competence;
mod error;
mod map;
mod plot;
mod points;
mod reliability;
mod results;
mod sweep;
mod transition;

pub use competence::{CompetenceResult, CompetenceSettings};
pub use error::{MAX_POINTS, MapError};
pub use map::Map;
pub use points::{Point, grid, parse_points};
pub use reliability::ReliabilityResult;
pub use results::{Outcome, Swept, Trial};
pub use sweep::{InvalidShard, Shard, Sweep};
pub use transition::TransitionResult;
