//! Learning a running system by asking it, and testing one against a model.
//!
//! | To | Use |
//! |---|---|
//! | Say how your system takes inputs | [`System`]; [`Program`] for one that reads and writes lines |
//! | Learn a Mealy machine, a Moore machine or a DFA of it | [`Explorer`] |
//! | Make tests from a model, and run them | [`TestSuite`] |
//! | Try either without a system | [`Simulation`] |
//!
//! [`LStar`](crate::identify::LStar) is for the textbook's setting, in which an oracle gives the
//! counter-examples.

mod basis;
mod counterexample;
mod error;
mod explorer;
mod hypothesis;
mod instances;
#[cfg(feature = "csv")]
mod log;
mod lsharp;
pub(crate) mod lstar;
mod membership;
mod observations;
pub(crate) mod oracle;
mod plan;
#[cfg(feature = "program")]
mod program;
mod recording;
mod replay;
mod rounds;
mod session;
mod simulation;
mod stopping;
mod suite;
mod system;
mod table;
mod teacher;
mod testing;
mod tree;
mod votes;

pub use error::{ExploreError, LogError, Transcript};
pub use explorer::{ErrorOf, ExploreReport, Explored, Explorer, InputOf, Round};
pub use instances::Instances;
#[cfg(feature = "program")]
pub use program::{Program, ProgramError};
pub use simulation::{NO_OUTPUT, Simulation};
pub use suite::{SuiteError, SuiteReport, TestFailure, TestSuite};
pub use system::{MachineKind, System, parse_inputs};
