//! The files that a new problem starts from. One of the same name in the workspace's `template`
//! folder replaces the built-in one.

use crate::Role;
use anyhow::Result;
use std::io::ErrorKind;
use std::path::Path;

/// A file's name and its built-in text.
pub type Template = (&'static str, &'static str);

// Cargo would leave a folder that holds a Cargo.toml out of the package, hence the other names.
pub const WORKSPACE: &str = include_str!("../../template/workspace.toml");
pub const MANIFEST: Template = ("Cargo.toml", include_str!("../../template/problem.toml"));
pub const SOLUTION: Template = ("main.rs", include_str!("../../template/main.rs"));

pub fn of(role: Role, is_kattis: bool) -> Template {
    match (role, is_kattis) {
        (Role::Reference, _) => ("reference.rs", include_str!("../../template/reference.rs")),
        (Role::Generator, _) => ("generator.rs", include_str!("../../template/generator.rs")),
        (Role::Checker, false) => ("checker.rs", include_str!("../../template/checker.rs")),
        (Role::Interactor, false) => {
            ("interactor.rs", include_str!("../../template/interactor.rs"))
        }
        (Role::Checker, true) => {
            ("kattis-checker.rs", include_str!("../../template/kattis-checker.rs"))
        }
        (Role::Interactor, true) => {
            ("kattis-interactor.rs", include_str!("../../template/kattis-interactor.rs"))
        }
    }
}

pub fn read(root: &Path, (name, built_in): Template) -> Result<String> {
    match fs_err::read_to_string(root.join("template").join(name)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(built_in.to_string()),
        text => Ok(text?),
    }
}
