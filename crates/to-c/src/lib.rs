//! Turns one Rust file into one portable C file.
//!
//! `rust` compiles it to WebAssembly, `wasm` reads that into the form in `ir`, `optimise` cuts it
//! down, and `c` writes it. This file chooses the target and the `opt-level`.
//!
//! Internal to `judge`: any release may change it.

mod c;
mod call_graph;
mod cc;
mod error;
mod ir;
mod notices;
mod optimise;
mod order;
mod refusals;
mod request;
mod rust;
mod sysroot;
#[cfg(test)]
mod tests;
mod wasm;

pub use cc::compile;
pub use error::Error;
use error::Result;
pub use request::{Request, Translation};
use rust::{Compiler, Target};
use std::cmp;
use std::path::Path;
use sysroot::Tuning;

/// What to add to the message when a case passes natively and fails as C.
pub const DIFFERENCES: &str = "Any warning above names a likely cause. Besides that, the C file \
    is slower, and its `sin`, `exp` and the like may differ in the last bit.";

/// The values of `opt-level` to try, fastest first.
const FASTER_LEVELS: [&str; 2] = ["3", "s"];
const SMALLEST_LEVEL: &str = "z";
/// The judges' limits are not known to the byte, so a file should leave this much spare.
const SPARE_PERCENT: usize = 5;

const SMALL_SORT_WARNING: &str = "to fit the judge, the C file has a smaller and slower \
    `sort_unstable` and `select_nth_unstable`, which may leave equal items in another order than \
    the native program does. If that order matters, use `sort` or `sort_by`.";

/// Translates a program, working in the scratch `folder`. A file over the limit is no error here.
///
/// `usize` has 64 bits if that can be had, and otherwise 32, with a warning.
pub fn translate(request: &Request, folder: &Path) -> Result<Translation> {
    let with_64_bits = match with_64_bits(request, folder) {
        Ok(translation) if fits(request, &translation) => return Ok(translation),
        Err(refusal @ Error::Refused { .. }) => return Err(refusal),
        failure => failure,
    };
    let advice = how_to_get_64_bits(request, &with_64_bits);
    match (with_32_bits(request, folder), with_64_bits) {
        (Ok(Some(translation)), Ok(too_big)) if !fits(request, &translation) => Ok(too_big),
        (Ok(Some(mut translation)), _) => {
            translation.warnings.push(format!(
                "`usize` and `isize` have 32 bits in the C file, so a value that needs more wraps \
                 around in silence, and small cases will not show it. Memory that is only \
                 reserved, such as a `Vec`'s spare capacity, counts towards the limit.\n{advice}"
            ));
            Ok(translation)
        }
        (Err(Error::DoesNotCompile(errors)), Err(cause))
            if !matches!(cause, Error::DoesNotCompile(_)) =>
        {
            Err(Error::DoesNotCompile(format!("{errors}\nThere `usize` has 32 bits. {advice}")))
        }
        (Err(error), Err(Error::MissingSource { .. })) => Err(error),
        (_, with_64_bits) => with_64_bits,
    }
}

fn fits(request: &Request, translation: &Translation) -> bool {
    request.size_limit.is_none_or(|limit| translation.size <= limit)
}

fn wanted_size(request: &Request) -> usize {
    request.size_limit.map_or(usize::MAX, |limit| limit - limit / (100 / SPARE_PERCENT))
}

fn how_to_get_64_bits(request: &Request, attempt: &Result<Translation>) -> String {
    match attempt {
        Ok(too_big) => format!(
            "To get 64 bits, make the solution smaller: that file takes {} of {} bytes.",
            too_big.size,
            request.size_limit.unwrap_or_default()
        ),
        Err(Error::MissingSource { .. }) => {
            "To get 64 bits, run:\n    rustup component add rust-src".to_string()
        }
        Err(cause) => format!("To get 64 bits, put this right: {cause}"),
    }
}

/// The library that is tuned for size comes second, because it is slower and sorts differently.
fn with_64_bits(request: &Request, folder: &Path) -> Result<Translation> {
    let prepare = |tuning| {
        let target = Target::Wasm64 { sysroot: sysroot::get(request, tuning)? };
        Compiler::prepare(request, target, folder)
    };
    let compiler = prepare(Tuning::Speed)?;
    let (fast, sorts) = (at_best_level(request, &compiler)?, compiler.has_unstable_sort());
    if fast.size <= wanted_size(request) || sorts && fits(request, &fast) {
        return Ok(fast);
    }
    let mut small = match prepare(Tuning::Size) {
        Ok(compiler) => at_best_level(request, &compiler)?,
        Err(_) if fits(request, &fast) => return Ok(fast),
        Err(error) => return Err(error),
    };
    if sorts {
        small.warnings.push(SMALL_SORT_WARNING.to_string());
    }
    Ok(cmp::min_by_key(fast, small, |each| each.size))
}

/// Nothing if the compiler lacks the target.
fn with_32_bits(request: &Request, folder: &Path) -> Result<Option<Translation>> {
    if !rust::has_wasm32(request.rustc)? {
        return Ok(None);
    }
    at_best_level(request, &Compiler::prepare(request, Target::Wasm32, folder)?).map(Some)
}

/// The fastest file that fits with room to spare, or else the smallest.
fn at_best_level(request: &Request, compiler: &Compiler) -> Result<Translation> {
    let wanted = wanted_size(request);
    let draft = |level| {
        let mut module = wasm::read(&compiler.compile(level)?)?;
        optimise::optimise(&mut module);
        c::Draft::new(&module, request.memory_limit)
    };
    let draft = |level| draft(level).map_err(|error| compiler.name_library(error));
    let mut larger = Vec::new();
    for level in FASTER_LEVELS {
        let draft = draft(level)?;
        if draft.least_size() <= wanted {
            let translation = finish(request, &draft, level);
            if translation.size <= wanted {
                return Ok(translation);
            }
            larger.push(translation);
        }
    }
    let last = finish(request, &draft(SMALLEST_LEVEL)?, SMALLEST_LEVEL);
    Ok(larger.into_iter().fold(last, |one, other| cmp::min_by_key(one, other, |each| each.size)))
}

/// Shortens the file only as hard as the judge's limit needs.
fn finish(request: &Request, draft: &c::Draft, level: &'static str) -> Translation {
    let quick = shorten(request, draft, level, c::Effort::Quick);
    if quick.size <= wanted_size(request) {
        quick
    } else {
        shorten(request, draft, level, c::Effort::Full)
    }
}

fn shorten(
    request: &Request,
    draft: &c::Draft,
    level: &'static str,
    effort: c::Effort,
) -> Translation {
    let comment = notices::comment(request.origin, request.notices);
    let (code, sections) = draft.finish(effort);
    let mut parts = vec![("the licence notices".to_string(), comment.len())];
    for (name, size) in sections {
        match parts.iter_mut().find(|part| part.0 == name) {
            Some(part) => part.1 += size,
            None => parts.push((name, size)),
        }
    }
    order::sort(&mut parts, |part| -(part.1 as isize));
    let text = comment + &code;
    let size = text.len() + text.lines().count();
    Translation { text, size, usize_bits: draft.address.bits(), level, parts, warnings: Vec::new() }
}
