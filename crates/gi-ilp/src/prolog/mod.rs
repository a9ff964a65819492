//! Prolog, evaluated top-down under a budget, with SWI-Prolog's answers in SWI-Prolog's order.
//!
//! A [`Program`] is immutable and shared, and each thread runs it on a [`Machine`] of its own.
//! Ground terms stay interned, so they are compared and passed on in constant time, and only terms
//! with variables go on the machine's heap. Frames and choice points live in vectors, so nothing
//! recurses on the depth of a proof. Each argument of each predicate gets an index when a call first
//! binds it. No predicate reaches a file, a process or any state outside the call.

mod arithmetic;
mod code;
mod control;
mod copy;
mod grammar;
mod halt;
mod heap;
mod integers;
mod machine;
mod natives;
mod order;
mod procedure;
mod program;
mod tables;
mod text;

pub(crate) use grammar::translate_grammar_rule;
pub(crate) use halt::{Fault, Halt};
pub(crate) use machine::Machine;
pub(crate) use natives::{NOTE, missing};
pub(crate) use program::{Definition, Program, is_protected};
