//! The user's settings that reach the compiler under Cargo, and would not reach it on a judge.
//!
//! Cargo merges them from its configuration files, the environment and the manifest, and has no
//! stable command that prints the result. So it is made to start compiling an empty package, and
//! the command that it gives the compiler is caught.

use super::cargo;
use crate::error::{Error, Result, at};
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs};
use toml_edit::{DocumentMut, Item};

/// Cargo runs this in place of rustc. It fails once it has written the command down.
const WRAPPER: &str = r#"#!/bin/sh
[ "${CARGO_CRATE_NAME-}" = settings_probe ] || exec "$@"
printf '%s\0' "$@" >"${0%/*}/arguments"
env -0 >"${0%/*}/variables"
exit 1
"#;
const MANIFEST: &str = r#"
package = { name = "settings_probe", version = "0.0.0" }
lib = { path = "lib.rs" }
[workspace]
"#;
/// The keys of a profile that change what a program does. They are also options of rustc's `-C`.
const PROFILE_KEYS: [&str; 3] = ["debug-assertions", "overflow-checks", "panic"];
/// The beginnings of the variables that describe the empty package or its build.
const PROBE_VARIABLES: [&str; 7] = [
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_CRATE_",
    "CARGO_PRIMARY_",
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_MAKEFLAGS",
];

#[derive(Default)]
pub struct Settings {
    /// What each `--cfg` sets, as `name` or `name="value"`.
    pub cfgs: Vec<String>,
    /// The options of `-C`, such as `overflow-checks`, with their values.
    pub codegen: BTreeMap<String, String>,
    /// The variables that Cargo sets for every crate, which include those of `[env]`.
    pub variables: BTreeMap<String, String>,
    /// The checks that the release profile turns on for single packages, by package and key.
    pub package_checks: BTreeSet<(String, &'static str)>,
}

impl Settings {
    /// As they are for a release build in `package_folder`. `folder` is for the empty package.
    pub fn read(package_folder: &Path, root_manifest: &Path, folder: &Path) -> Result<Self> {
        let root = fs::read_to_string(root_manifest).map_err(at(root_manifest))?;
        let root: DocumentMut = root.parse().map_err(|error| Error::Tool(format!("{error}")))?;
        let release = root.get("profile").and_then(|profiles| profiles.get("release"));
        let release = release.unwrap_or(&Item::None);

        let folder = &std::path::absolute(folder).map_err(at(folder))?;
        write_probe(folder, release).map_err(at(folder))?;
        let mut command = cargo("build", &folder.join("Cargo.toml"));
        command.args(["--release", "--offline"]).current_dir(package_folder);
        command.env("RUSTC_WRAPPER", folder.join("wrapper"));
        command.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, folder)));
        let output = command.output().map_err(at(command.get_program().as_ref()))?;
        let read = |name: &str| match fs::read(folder.join(name)) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Err(_) => Err(super::failure(&String::from_utf8_lossy(&output.stderr))),
        };

        let mut settings = Settings::from_arguments(read("arguments")?.split('\0'));
        for (name, value) in read("variables")?.split('\0').filter_map(|pair| pair.split_once('='))
        {
            let is_inherited = env::var_os(name).is_some_and(|own| own == value);
            if !is_inherited && !PROBE_VARIABLES.iter().any(|start| name.starts_with(start)) {
                settings.variables.insert(name.to_string(), value.to_string());
            }
        }
        let packages = release.get("package").and_then(Item::as_table_like);
        for (package, profile) in packages.iter().flat_map(|packages| packages.iter()) {
            let is_on = |key: &&str| profile.get(key).and_then(Item::as_bool) == Some(true);
            let checks = PROFILE_KEYS.into_iter().filter(is_on);
            settings.package_checks.extend(checks.map(|key| (package.to_string(), key)));
        }
        Ok(settings)
    }

    fn from_arguments<'a>(mut arguments: impl Iterator<Item = &'a str>) -> Self {
        let mut settings = Settings::default();
        while let Some(argument) = arguments.next() {
            let mut value_of = |flag: &str| match argument.strip_prefix(flag)? {
                "" => arguments.next(),
                rest => Some(rest.trim_start_matches('=')),
            };
            if let Some(option) = value_of("--cfg") {
                settings.cfgs.push(option.to_string());
            } else if let Some(option) = value_of("-C").or_else(|| value_of("--codegen")) {
                let (name, value) = option.split_once('=').unwrap_or((option, "on"));
                settings.codegen.insert(name.replace('_', "-"), value.to_string());
            }
        }
        settings
    }

    pub fn is_on(&self, option: &str) -> bool {
        self.codegen
            .get(option)
            .is_some_and(|value| matches!(&**value, "on" | "y" | "yes" | "true"))
    }
}

fn write_probe(folder: &Path, release_profile: &Item) -> std::io::Result<()> {
    let mut manifest = format!("{MANIFEST}[profile.release]\n");
    for key in PROFILE_KEYS {
        if let Some(value) = release_profile.get(key) {
            manifest += &format!("{key} = {value}\n");
        }
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("lib.rs"), "")?;
    fs::write(folder.join("wrapper"), WRAPPER)?;
    fs::set_permissions(folder.join("wrapper"), fs::Permissions::from_mode(0o755))
}
