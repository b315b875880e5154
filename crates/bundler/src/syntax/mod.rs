//! Reads Rust as tokens, not as a syntax tree. Much of a library is macro bodies and macro
//! arguments, which no parser takes, and this way the same code serves for those too.

pub mod attributes;
pub mod comments;
pub mod edit;
pub mod imports;
pub mod items;
pub mod macros;
pub mod references;
mod source;
mod trace;

pub use source::{Kind, Source};
pub use trace::{Fragment, Trace};

/// A range of token positions in a [`Source`].
pub type Span = std::ops::Range<usize>;

/// Whether a word is never a name nor a segment of a path.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 30] = [
        "as", "break", "const", "continue", "dyn", "else", "enum", "extern", "fn", "for", "if",
        "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return",
        "static", "struct", "trait", "type", "unsafe", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

pub const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

pub fn is_primitive(word: &str) -> bool {
    INTEGERS.contains(&word) || ["bool", "char", "str", "f32", "f64"].contains(&word)
}

pub type Words = std::collections::BTreeSet<String>;

/// The names in a piece of code.
pub fn words(code: &str) -> Words {
    let words = code.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}
