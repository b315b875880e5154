//! All that is asked of Cargo: which `packages` there are, and to `build` them.

mod build;
mod freshness;
mod packages;

pub use build::{Build, UNOPTIMISED_FLAGS};

use crate::Request;
use crate::error::{Error, Result, at};
use crate::model::Crate;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

pub struct Cargo {
    manifest: PathBuf,
    /// The arguments that pick the binary and its features.
    selection: Vec<String>,
    has_extra_features: bool,
    /// The binary first, then everything that it depends on.
    pub crates: Vec<Crate>,
    build: OnceLock<Build>,
}

impl Cargo {
    pub fn new(request: &Request) -> Result<Self> {
        let manifest = std::path::absolute(&request.manifest).map_err(at(&request.manifest))?;
        let (crates, selection) = packages::gather(request, &manifest)?;
        let has_extra_features = !request.features.is_empty();
        Ok(Cargo { manifest, selection, has_extra_features, crates, build: OnceLock::new() })
    }

    /// Where Cargo is run, which decides what toolchain rustup picks.
    pub fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new("."))
    }

    /// How long [`Cargo::build`] took, if it was needed.
    pub fn build_time(&self) -> Duration {
        self.build.get().map_or(Duration::ZERO, |build| build.time)
    }

    /// The compiler that Cargo uses.
    pub fn rustc(&self) -> Command {
        let mut command = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        command.current_dir(self.folder()).stdin(Stdio::null());
        command
    }
}

/// `cargo SUBCOMMAND`, for the package of `manifest`.
fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--quiet", "--color=never", "--manifest-path"]).arg(manifest);
    command.current_dir(manifest.parent().unwrap_or(Path::new("."))).stdin(Stdio::null());
    command
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(at(command.get_program().as_ref()))?;
    if !output.status.success() {
        return Err(failure(&String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn failure(stderr: &str) -> Error {
    Error::Tool(format!("Cargo failed: {}", stderr.trim()))
}
