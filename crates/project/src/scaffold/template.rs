//! The files that a new problem starts from. One of the same name in the workspace's `template`
//! folder replaces the built-in one.

use crate::{Role, shown};
use anyhow::{Context, Result};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// A file's name and its built-in text.
pub type Template = (&'static str, &'static str);

// Cargo would leave a folder that holds a Cargo.toml out of the package, hence the other names.
pub const WORKSPACE: &str = include_str!("../../template/workspace.toml");
const MANIFEST: Template = ("problem.toml", include_str!("../../template/problem.toml"));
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

pub fn is_built_in(text: &str, role: Role) -> bool {
    [false, true].into_iter().any(|is_kattis| of(role, is_kattis).1 == text)
}

/// The user's own manifest for new problems, under either of its names.
pub fn own_manifests(root: &Path) -> Vec<PathBuf> {
    let paths = ["Cargo.toml", MANIFEST.0].map(|name| root.join("template").join(name));
    paths.into_iter().filter(|path| path.exists()).collect()
}

pub fn manifest(root: &Path) -> Result<DocumentMut> {
    match own_manifests(root).first() {
        Some(path) => fs_err::read_to_string(path)?.parse().with_context(|| shown(path)),
        None => Ok(MANIFEST.1.parse()?),
    }
}

pub fn read(root: &Path, (name, built_in): Template) -> Result<String> {
    match fs_err::read_to_string(root.join("template").join(name)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(built_in.to_string()),
        text => Ok(text?),
    }
}
