//! Turns one Rust file into one portable C file.
//!
//! `rust` compiles it to WebAssembly, `wasm` reads that into the form in `ir`, `optimise` cuts it
//! down, and `c` writes it.
//!
//! Internal to `judge`: any release may change it.

mod c;
mod cc;
mod error;
mod ir;
mod notices;
mod optimise;
mod order;
mod refusals;
mod rust;
#[cfg(test)]
mod tests;
mod wasm;

pub use cc::compile;
pub use error::Error;
use std::cmp;
use std::path::Path;

/// What to add to the message when a case passes natively and fails as C.
pub const DIFFERENCES: &str = "In the C file `usize` and `isize` have 32 bits: \
    use `u64` or `i64` for a value that may not fit them. Memory that is only reserved counts \
    there too, and running out is exit status 134.";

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

/// The values of `opt-level` to try, fastest first.
const FASTER_LEVELS: [&str; 2] = ["3", "s"];
const SMALLEST_LEVEL: &str = "z";

/// Translates a program, working in the scratch `folder`. A file over the limit is no error here.
pub fn translate(request: &Request, folder: &Path) -> Result<Translation, Error> {
    let compiler = rust::Compiler::prepare(request, folder)?;
    let limit = request.size_limit.unwrap_or(usize::MAX);
    let draft = |level| -> Result<_, Error> {
        let mut program = wasm::read(&compiler.compile(level)?)?;
        optimise::optimise(&mut program);
        c::Draft::new(&program, request.memory_limit)
    };
    let mut too_big = Vec::new();
    for level in FASTER_LEVELS {
        let draft = draft(level)?;
        if draft.least_size() <= limit {
            let translation = finish(request, &draft, level);
            if translation.size <= limit {
                return Ok(translation);
            }
            too_big.push(translation);
        }
    }
    let last = finish(request, &draft(SMALLEST_LEVEL)?, SMALLEST_LEVEL);
    Ok(too_big.into_iter().fold(last, |one, other| cmp::min_by_key(one, other, |each| each.size)))
}

fn finish(request: &Request, draft: &c::Draft, level: &'static str) -> Translation {
    let comment = notices::comment(request.origin, request.source);
    let (code, sections) = draft.finish();
    let mut parts = vec![("the licence notices".to_string(), comment.len())];
    for (name, size) in sections {
        match parts.iter_mut().find(|part| part.0 == name) {
            Some(part) => part.1 += size,
            None => parts.push((name, size)),
        }
    }
    order::sort(&mut parts, |part| -(part.1 as isize));
    let text = comment + &code;
    Translation { size: text.len() + text.lines().count(), text, level, parts }
}
