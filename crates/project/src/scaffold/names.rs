//! What a problem's crate may be called.

use std::collections::HashSet;

const LONGEST: usize = 64;

/// Rust's keywords and own crates, and the folders that Cargo keeps beside binaries.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return self static struct super trait true try type typeof unsafe unsized use virtual where \
    while yield alloc core proc-macro std test build deps examples incremental";

/// The tools, and what a new problem depends on before there is a lock file to say so.
const ALWAYS_TAKEN: &str = "judge judge-bundler judge-harness either fastrand itertools kit judge-kit proc-macro2 \
    proconio proconio-derive quote syn unicode-ident";

/// Cargo treats `-` and `_` alike, and some file systems treat letter cases alike.
pub fn fold(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// `taken` holds folded names. Says why `name` will not do, if it will not.
pub fn objection(name: &str, taken: &HashSet<String>) -> Option<&'static str> {
    let is_name = |other: &str| fold(other) == fold(name);
    Some(if !name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "-_".contains(symbol)) {
        "use only ASCII letters, digits, - and _"
    } else if !name.starts_with(|symbol: char| symbol.is_ascii_alphabetic()) {
        "start it with a letter"
    } else if name.len() > LONGEST {
        "it is over the limit of 64 characters"
    } else if RESERVED.split(' ').any(is_name) {
        "Rust or Cargo reserves that name"
    } else if ALWAYS_TAKEN.split(' ').any(is_name) || taken.contains(&fold(name)) {
        "a problem, a dependency or a tool already has that name"
    } else {
        return None;
    })
}
