//! Bundles real crates, compiles the files with bare rustc, and runs them.

mod libraries;
mod project;
mod refusals;
mod structure;
