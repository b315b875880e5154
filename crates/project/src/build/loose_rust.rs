//! Gives a loose Rust file a package in the cache, so that it may use proconio and itertools.

use crate::store::{self, cache_folder, name_for};
use crate::workspace::Member;
use crate::{Target, Workspace, shown};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

const NAME: &str = "solution";
const DEPENDENCIES: &str = r#"
[dependencies]
itertools = "0.14"
proconio = { version = "0.5", features = ["derive"] }
"#;

/// Whether it, or a file that it brings in, may use the crates. Bare rustc needs no network.
pub fn needs_cargo(path: &Path) -> bool {
    let is_module = |line: &str| {
        line.trim_end().ends_with(';') && line.split_whitespace().any(|word| word == "mod")
    };
    path.extension().is_some_and(|end| end == "rs")
        && fs::read_to_string(path).is_ok_and(|text| {
            // A bundle carries its own copies.
            let uses = |name| text.contains(name) && !text.contains(&format!("mod {name}"));
            uses("proconio")
                || uses("itertools")
                || text.contains("include!")
                || text.lines().any(is_module)
        })
}

pub fn target(path: &Path) -> Result<Target> {
    let is_rust = path.extension().is_some_and(|end| end == "rs");
    ensure!(is_rust, "{} is not a Rust file; submit it as it is", shown(path));
    let text =
        path.to_str().with_context(|| format!("Cargo cannot take the path {}", shown(path)))?;
    let cache = cache_folder()?.join("rust");
    let folder = cache.join(name_for(path));
    let manifest = format!(
        "[workspace]\n\n[package]\nname = \"{NAME}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n\
         [[bin]]\nname = \"{NAME}\"\npath = {}\n{}",
        toml_edit::Value::from(text),
        if needs_cargo(path) { DEPENDENCIES } else { "" }
    );
    store::write_text(&folder.join("Cargo.toml"), &manifest)?;
    // All such packages share their compiled dependencies, and their versions, which saves asking
    // the registry for each file.
    store::write_text(&cache.join(".cargo/config.toml"), "[build]\ntarget-dir = \"target\"\n")?;
    if !folder.join("Cargo.lock").exists() {
        let locks = fs::read_dir(&cache)?
            .flatten()
            .map(|entry| fs::read_to_string(entry.path().join("Cargo.lock")));
        if let Some(lock) = locks.flatten().find(|lock| lock.contains("proconio")) {
            store::write_text(&folder.join("Cargo.lock"), &lock)?;
        }
    }
    let folder = fs_err::canonicalize(folder)?;
    let workspace = Workspace::find(&folder)?.context("its package has gone")?;
    let source = Member::read(&folder)?.target(&workspace, NAME, false, cache.join("judge"));
    source.target().cloned().context("its package has no binary")
}
