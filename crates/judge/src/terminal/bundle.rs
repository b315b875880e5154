//! How the making of the file goes. It is all on stderr, as the file itself may be on stdout.

use super::report::{Detail, describe};
use super::text::visible_lines;
use super::{error, note, shown, visible, warn};
use crate::proof::large_inputs::{Difference, Finding};
use judge_bundler::Bundle;
use judge_harness::Verdict;
use judge_sites::{Language, Profile};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

pub fn bundled(bundle: &Bundle) {
    bundle.warnings.iter().for_each(|warning| warn(warning));
    if bundle.is_unpruned {
        warn(
            "the libraries are kept whole, as the file could not be proven with only the parts that it uses",
        );
    }
    if bundle.is_minified_to_fit {
        note("Your libraries are minified, as the file would not fit the judge with their layout.");
    }
}

pub fn rust_for_c_judge(judge: &str) {
    let judge = visible(judge);
    note(&format!("The file is Rust, as its name ends in .rs. `--judge {judge}` makes it C."));
}

/// For a file whose cases are not run.
pub fn compiled(executables: &[(String, PathBuf)]) {
    for (way, _) in executables {
        note(&format!("{}: it compiles", visible(way)));
    }
}

/// `causes` says why a file of this kind may differ.
pub fn large_inputs(finding: &Finding, causes: Option<&str>) {
    match finding {
        Finding::Same(1) => note("It does what Cargo's build does on 1 large input."),
        Finding::Same(count) => {
            note(&format!("It does what Cargo's build does on {count} large inputs."))
        }
        Finding::Skipped(reason) => note(&format!(
            "Skipped the comparison with Cargo's build on large inputs: {}",
            visible_lines(reason)
        )),
        Finding::Different(difference) => {
            let Difference { way, report, cargo_report, saved_input } = &**difference;
            if !matches!(cargo_report.verdict, Verdict::Accepted | Verdict::Unchecked) {
                note(&describe("Cargo's build", 0, cargo_report, None, Detail::Brief));
            }
            note(&describe(way, 0, report, None, Detail::Brief));
            error(&format!(
                "the file behaves differently from Cargo's build on a large input, so it was not \
                 written. The input is saved as {}{}",
                shown(saved_input),
                causes.map(|causes| format!("\n{causes}")).unwrap_or_default()
            ));
        }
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
