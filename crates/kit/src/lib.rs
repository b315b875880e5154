//! What solutions share, so that each of them is only its idea, its search and a short parser.
//!
//! The bundler inlines the parts that a solution uses. So this crate needs nothing newer than
//! rustc 1.79, means the same in every edition, and is right with a 32-bit `usize`.

mod agenda;
mod floor;
pub mod generator;
mod input;
mod program;
mod set;
mod table;

pub use agenda::Agenda;
pub use floor::{Cell, Floor, Spot, Steps, UNREACHABLE};
pub use input::{fail_at, is_space, Header, Input};
pub use program::{answers, run, Output};
pub use set::Set;
pub use table::Table;

/// An error is the message for whoever ran the program.
pub type Result<T> = std::result::Result<T, String>;
