//! The files that a new problem starts from. One of the same name in the workspace's `template`
//! folder replaces the built-in one.

use crate::terminal::shown;
use anyhow::{Context, Result};
use std::path::Path;
use std::{fs, io};

/// A file's name and its built-in text.
pub type Template = (&'static str, &'static str);

// Cargo would leave a folder that holds a Cargo.toml out of the package, hence the other names.
pub const WORKSPACE: &str = include_str!("../../template/workspace.toml");
pub const MANIFEST: Template = ("Cargo.toml", include_str!("../../template/problem.toml"));
pub const SOLUTION: Template = ("main.rs", include_str!("../../template/main.rs"));
pub const REFERENCE: Template = ("reference.rs", include_str!("../../template/reference.rs"));
pub const GENERATOR: Template = ("generator.rs", include_str!("../../template/generator.rs"));

pub fn read(root: &Path, (name, built_in): Template) -> Result<String> {
    let path = root.join("template").join(name);
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(built_in.to_string()),
        text => text.with_context(|| shown(&path)),
    }
}
