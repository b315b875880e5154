//! How the making of the file goes. It is all on stderr, as the file itself may be on stdout.

use super::{error, note, shown, visible, warn};
use judge_bundler::Bundle;
use judge_sites::{Language, Profile};
use std::cmp::Reverse;
use std::path::Path;

pub fn compiler(version: &str, reason: &str) {
    note(&format!("Using {}, {}.", visible(version), visible(reason)));
}

pub fn bundled(bundle: &Bundle) {
    let editions =
        Vec::from_iter(bundle.executables.iter().map(|(edition, _)| edition.to_string()));
    note(&format!(
        "Bundled in {:.2?}; it compiles in edition {}.",
        bundle.own_time,
        editions.join(", ")
    ));
    if bundle.is_unpruned {
        warn(
            "the libraries are kept whole, as the file could not be proven with only the parts that it uses",
        );
    }
}

pub fn too_big(size: usize, limit: usize, mut parts: Vec<(String, usize)>) {
    // A C file has a part for each function, which would push the error off the screen.
    const SHOWN: usize = 10;
    parts.sort_by_key(|&(_, size)| Reverse(size));
    if parts.len() > SHOWN + 1 {
        let rest = parts.split_off(SHOWN);
        let total = rest.iter().map(|(_, size)| size).sum();
        parts.push((format!("{} smaller parts", rest.len()), total));
    }
    let parts: String = parts.iter().map(|(name, size)| format!("\n{size:9} {name}")).collect();
    error(&format!("the file takes {size} bytes, over the limit of {limit}:{parts}"));
}

/// `difference` says why it may fail although the solution itself passes.
pub fn failed(difference: Option<&str>) {
    let why = difference.map(|difference| format!("\nThe solution passes as Rust. {difference}"));
    error(&format!(
        "the file did not pass its cases, so it was not written{}",
        why.unwrap_or_default()
    ));
}

/// Such as `31000 of 65536 bytes (30.3 of 64 KiB)`.
pub fn size_of(size: usize, limit: usize) -> String {
    let kib = |bytes: usize| (bytes as f64 / 102.4).round() / 10.0;
    format!("{size} of {limit} bytes ({} of {} KiB)", kib(size), kib(limit))
}

pub fn written(
    path: Option<&Path>,
    backup: Option<&Path>,
    size: usize,
    profile: &Profile,
    url: Option<&str>,
) {
    let name = path.map_or("The file".to_string(), shown);
    if let Some(backup) = backup {
        note(&format!("{name} was not an earlier bundle, so it is kept as {}.", shown(backup)));
    }
    let place = match (url, profile.name.as_str()) {
        (_, judge) if profile.language == Language::C => {
            format!("`judge submit --judge {judge}` opens the page to paste it into.")
        }
        (Some(url), _) => format!("Submit it at {}", visible(url)),
        (None, "") => "The problem names no judge that takes Rust; --judge NAME picks one.".into(),
        (None, judge) => format!("Submit it to {judge}."),
    };
    note(&format!("{name} takes {}. {place}", size_of(size, profile.source_limit)));
}
