//! One module for each command.

pub mod bundle;
pub mod check;
pub mod import;
pub mod new;
pub mod run;
pub mod stress;
mod suite;
mod watch;
