//! Turns one Rust file into one portable C file.
//!
//! Internal to `judge`: any release may change it.

mod cc;
mod error;

pub use cc::compile;
pub use error::Error;
use std::path::Path;

/// What to add to the message when a case passes natively and fails as C.
pub const DIFFERENCES: &str = "In the C file `usize` and `isize` have 32 bits: \
    use `u64` or `i64` for a value that may not fit them.";

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// A Rust program that needs no crate but `std`.
    pub source: &'a str,
    pub edition: u16,
    /// A compiler that has the target `wasm32-unknown-unknown`.
    pub rustc: &'a Path,
    /// What the file was made from, such as `dungeon-master (src/main.rs)`, for its first comment.
    pub origin: &'a str,
    /// The judge's limit in bytes. The result is the fastest file within it, or else the smallest.
    pub size_limit: Option<usize>,
    /// The problem's limit in bytes, which sizes the program's memory.
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Translation {
    pub text: String,
    /// The bytes that a judge counts once a web form has made every line end CRLF.
    pub size: usize,
    /// The `opt-level` that Rust was compiled at.
    pub level: &'static str,
    /// What takes the room, largest first: names, and about how many bytes each takes.
    pub parts: Vec<(String, usize)>,
}

/// Translates a program, working in the scratch `folder`. A file over the limit is no error here.
pub fn translate(_request: &Request, _folder: &Path) -> Result<Translation, Error> {
    Err(Error::Unsupported("the translator is not finished".to_string()))
}
