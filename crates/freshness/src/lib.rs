//! Tells whether what Cargo reused still matches the contents of its sources.
//!
//! Cargo compares dates, so it misses a source that is replaced by an older file, as `mv` and
//! `cp -p` do. So each crate that Cargo builds from this disk gets a record of its sources'
//! contents, beside its compiled file.
//!
//! Internal to `judge`: any release may change it.

mod dep_info;
mod messages;
mod records;

pub use dep_info::{Sources, read_dep_info};
pub use messages::{Artifact, Messages, ScriptRun};
pub use records::{has_changed_since, stale_packages};
