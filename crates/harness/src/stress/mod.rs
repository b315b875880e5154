//! Searches generated inputs for one on which a solution fails.
//!
//! `hunt` looks for a wrong answer among small inputs, and `shrink` makes that input smaller.

mod generator;
mod hunt;
mod shrink;
mod trial;

pub use generator::{GeneratedInput, Generator};
pub use hunt::{Findings, Progress};
pub use trial::{Counterexample, Stress};
