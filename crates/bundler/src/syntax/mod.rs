//! Reads Rust as tokens, not as a syntax tree. Much of a library is macro bodies and macro
//! arguments, which no parser takes, and this way the same code serves for those too.

pub mod attributes;
pub mod imports;
pub mod items;
pub mod references;
mod source;

pub use source::{Kind, Source};

/// A range of token positions in a [`Source`].
pub type Span = std::ops::Range<usize>;
