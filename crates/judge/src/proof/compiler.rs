//! Which rustc proves the file.

use anyhow::{Context, Result, ensure};
use judge_project::shown;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Compiler {
    pub path: PathBuf,
    /// What it says of itself.
    pub version: String,
    /// Why it is this one.
    pub reason: String,
}

fn output_of(program: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "it ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_string())
}

fn installed(version: &str) -> Option<PathBuf> {
    let toolchains = output_of("rustup".as_ref(), &["toolchain", "list"]).ok()?;
    let is_version =
        |name: &&str| name.strip_prefix(version).is_some_and(|rest| rest.starts_with(['.', '-']));
    let toolchain = toolchains.split_whitespace().find(is_version)?;
    output_of("rustup".as_ref(), &["which", "--toolchain", toolchain, "rustc"])
        .ok()
        .map(PathBuf::from)
}

/// The one given, or else the judge's version if rustup has it, or else the current one.
pub fn choose(given: Option<&Path>, judge_s_version: Option<&str>) -> Result<Compiler> {
    let (path, reason) = match (given, judge_s_version) {
        // It is run in another folder.
        (Some(path), _) if path.components().count() > 1 => {
            (path::absolute(path)?, "given by --rustc".into())
        }
        (Some(name), _) => (name.into(), "given by --rustc".into()),
        (None, Some(version)) if let Some(path) = installed(version) => {
            (path, "the judge's version".into())
        }
        (None, version) => {
            let missing = version.map(|version| {
                format!("; the judge has {version}, which `rustup install {version}` would add")
            });
            let current = std::env::var_os("RUSTC").unwrap_or("rustc".into());
            (current.into(), format!("the current compiler{}", missing.unwrap_or_default()))
        }
    };
    let version =
        output_of(&path, &["--version"]).with_context(|| format!("cannot run {}", shown(&path)))?;
    Ok(Compiler { path, version, reason })
}
