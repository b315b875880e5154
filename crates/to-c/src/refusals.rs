//! Names what the solution calls that a C judge does not allow. On WebAssembly these compile, and
//! then fail or do nothing.

use crate::error::{Error, Result};
use crate::rust::CRATE;

/// What is refused, and how the names of its functions start.
const REFUSED: [(&str, &[&str]); 6] = [
    ("threads", &["std::thread::", "std::sync::mpsc::"]),
    (
        "files",
        &[
            "std::fs::",
            "std::path::Path::exists",
            "std::path::Path::is_",
            "std::path::Path::metadata",
        ],
    ),
    ("clocks", &["std::time::Instant::now", "std::time::SystemTime::"]),
    ("the network", &["std::net::"]),
    ("other programs", &["std::process::Command::"]),
    ("recovery from panics", &["std::panic::catch_unwind", "std::panicking::set_hook"]),
];

/// With one thread these work.
const ALLOWED: [&str; 2] = ["std::thread::local::", "std::thread::functions::panicking"];

/// The modules that `std` keeps to itself, which users would not know a function by.
const PRIVATE: [&str; 4] = ["functions::", "builder::", "scoped::", "current::"];

/// Reads LLVM's text of the solution before it is optimised. That has only what `main` can reach,
/// and a comment that names each function and each call.
pub fn check(listing: &str) -> Result<()> {
    let (mut caller, mut comment, mut found) = ("", "", Vec::new());
    for line in listing.lines() {
        if let Some(name) = line.strip_prefix("; call ") {
            let name = name.split("::<").next().unwrap_or(name).replace(['<', '>'], "");
            let is_in = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
            // What `std` calls on its own behalf is no concern: a lock may yield, for one.
            if let Some((kind, _)) = REFUSED.iter().find(|(_, starts)| is_in(starts))
                && !is_in(&ALLOWED)
                && !caller.starts_with("std::")
            {
                found.push((!caller.starts_with(CRATE), *kind, name));
            }
        } else if line.starts_with("define ") {
            caller = comment;
        } else if let Some(name) = line.strip_prefix("; ")
            && !name.starts_with("Function Attrs")
        {
            comment = name.trim_start_matches('<');
        }
    }
    // A call in the solution's own code has the name that its author knows.
    let Some((_, kind, name)) = found.into_iter().min_by_key(|call| call.0) else { return Ok(()) };
    let name = PRIVATE.iter().fold(name, |name, module| name.replace(module, ""));
    Err(Error::Refused { kind, name: name.replace("panicking::", "panic::") })
}

/// WebAssembly's `std` has no file descriptors at all, so using one does not even compile.
pub fn check_errors(errors: &[String]) -> Result<()> {
    let missing = ["unix", "fd"].into_iter().find(|module| {
        errors.iter().any(|error| error.contains(&format!("could not find `{module}` in `os`")))
    });
    missing.map_or(Ok(()), |module| {
        Err(Error::Refused { kind: "files", name: format!("std::os::{module}") })
    })
}
