//! What a problem's crate may be called.

const LONGEST: usize = 64;
/// Leaves room for a prefix and a number.
const LONGEST_SLUG: usize = 48;

/// Rust's keywords and own crates, and the folders that Cargo keeps beside binaries.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return self static struct super trait true try type typeof unsafe unsized use virtual where \
    while yield alloc core proc-macro std test build deps examples incremental";

/// The tools, and what a new problem depends on before there is a lock file to say so.
const ALWAYS_TAKEN: &str = "judge judge-bundler judge-harness either fastrand itertools proc-macro2 \
    proconio proconio-derive quote syn unicode-ident";

/// Why `name` will not do, if it will not.
pub fn objection(name: &str, taken: &[String]) -> Option<&'static str> {
    // Cargo treats `-` and `_` alike, and some file systems treat letter cases alike.
    let fold = |name: &str| name.to_ascii_lowercase().replace('_', "-");
    let is_name = |other: &str| fold(other) == fold(name);
    Some(if !name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "-_".contains(symbol)) {
        "use only ASCII letters, digits, - and _"
    } else if !name.starts_with(|symbol: char| symbol.is_ascii_alphabetic()) {
        "start it with a letter"
    } else if name.len() > LONGEST {
        "it is over the limit of 64 characters"
    } else if RESERVED.split(' ').any(is_name) {
        "Rust or Cargo reserves that name"
    } else if ALWAYS_TAKEN.split(' ').chain(taken.iter().map(String::as_str)).any(is_name) {
        "a problem, a dependency or a tool already has that name"
    } else {
        return None;
    })
}

/// Any text as lower-case ASCII words joined by hyphens, cut to a handy length.
pub fn slug(text: &str) -> String {
    let ascii = deunicode::deunicode(text).to_ascii_lowercase();
    let words =
        ascii.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_SLUG);
    slug.trim_end_matches('-').to_string()
}
