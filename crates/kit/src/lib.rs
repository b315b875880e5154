//! What solutions share, so that each of them is only its idea, its search and a short parser.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`search`] | Breadth-first search, both ends, Dijkstra and A* over any state, and a grid |
//! | [`compact`] | Parts for writing a quicker search by hand on a small map |
//! | [`generator`] | Random inputs that `judge stress` can shrink |
//! | [`run`], [`Input`], [`Output`] | A `main` that reads by lines, and names the line of an error |
//!
//! The bundler inlines the parts that a solution uses. So this crate needs nothing newer than
//! rustc 1.79, means the same in every edition, and is right with a 32-bit `usize`.

pub mod compact;
pub mod generator;
mod input;
mod program;
pub mod search;

#[doc(no_inline)]
pub use compact::{Agenda, Cell, Floor, Set, Spot, Steps, Table, UNREACHABLE};
pub use input::{fail_at, is_space, Header, Input};
pub use program::{answers, run, Output};

/// An error is the message for whoever ran the program.
pub type Result<T> = std::result::Result<T, String>;
