//! From a probabilistic automaton to alarms.
//!
//! A [`Calibrator`] finds the threshold for a rate of false alarms, and a [`Monitor`] lists the traces
//! above it, in a file or in a stream that grows. [`AnyLearner`](crate::any::AnyLearner) calibrates
//! every probabilistic model that it learns.
//!
//! ```
//! use gi_algos::anomaly::{Calibrator, Monitor};
//! use gi_algos::gi_core::{AnomalyScore, format::SampleReader};
//! use gi_algos::{Alergia, Learner, Sample};
//!
//! let normal = Sample::from_strs(["oc", "orc", "orrc"].repeat(100), [])?;
//! let learn = |sample: &Sample, budget| Alergia::new().budget(budget).learn(sample);
//! let pfa = Alergia::new().learn(&normal)?.model;
//! let calibration = Calibrator::new().false_alarms(0.02).run(&pfa, &normal, learn)?;
//! let pfa = pfa.with_calibration(calibration);
//!
//! let score = AnomalyScore::default();
//! let monitor = Monitor::new(&pfa, score, pfa.threshold(score).unwrap());
//! let alarms = monitor.alarms(&SampleReader::new().read("orc\noxc\n")?);
//! assert_eq!((alarms.len(), &*alarms[0].trace), (1, "2"));
//! assert_eq!(alarms[0].cause.event.as_deref(), Some("x"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alarm;
mod calibrator;
pub(crate) mod folds;
#[cfg(feature = "logs")]
mod follow;
#[cfg(feature = "logs")]
mod growing;
mod monitor;
#[cfg(feature = "logs")]
mod open;

pub use alarm::{Alarm, Cause};
pub use calibrator::{Calibrator, DEFAULT_FALSE_ALARMS};
#[cfg(feature = "logs")]
pub use follow::{Followed, Patience};
#[cfg(feature = "logs")]
pub use growing::GrowingFile;
pub use monitor::Monitor;
