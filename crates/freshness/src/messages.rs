//! What `cargo build --message-format=json` reports. The cargo_metadata crate reads all of it, but
//! is slow to compile.

use crate::dep_info::{Sources, read_dep_info};
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Messages {
    pub artifacts: Vec<Artifact>,
    pub script_runs: Vec<ScriptRun>,
    /// False if Cargo stopped before it compiled anything, as it does for a broken manifest.
    pub has_finished: bool,
}

/// A crate that Cargo compiled or reused.
#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// Whether it was reused.
    pub(crate) fresh: bool,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// A run of a package's build script, now or earlier.
#[derive(Deserialize)]
pub struct ScriptRun {
    pub package_id: String,
    pub out_dir: PathBuf,
}

impl Messages {
    /// Lines that are not Cargo's, such as a macro may print, are passed over.
    pub fn parse(stdout: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Message {
            reason: String,
        }
        let mut messages = Messages::default();
        for line in String::from_utf8_lossy(stdout).lines() {
            let Ok(Message { reason }) = serde_json::from_str(line) else { continue };
            match reason.as_str() {
                "compiler-artifact" => messages.artifacts.extend(serde_json::from_str(line).ok()),
                "build-script-executed" => {
                    messages.script_runs.extend(serde_json::from_str(line).ok())
                }
                "build-finished" => messages.has_finished = true,
                _ => {}
            }
        }
        messages
    }

    /// What a crate on this disk was built from. For a build script, also what it reads.
    pub fn sources_of(&self, artifact: &Artifact, workspace_root: &Path) -> Sources {
        let whole_package = || Vec::from_iter(artifact.manifest_path.parent().map(PathBuf::from));
        let mut lists = artifact.dep_info_files().into_iter();
        let Some(mut sources) = lists.find_map(|list| read_dep_info(&list, workspace_root).ok())
        else {
            return Sources { paths: whole_package(), variables: Vec::new() };
        };
        if artifact.is_build_script() {
            let runs = self.script_runs.iter().filter(|run| run.package_id == artifact.package_id);
            let named = runs.flat_map(|run| run.instructions("rerun-if-changed"));
            let named = Vec::from_iter(named.map(|path| artifact.package_folder().join(path)));
            // Cargo has the same rule for a script that names nothing.
            sources.paths.extend(if named.is_empty() { whole_package() } else { named });
        }
        sources
    }
}

impl Artifact {
    pub fn name(&self) -> &str {
        &self.target.name
    }

    /// An id ends in `#NAME@VERSION`, or in `/NAME#VERSION`.
    pub fn package_name(&self) -> &str {
        let (address, end) = self.package_id.rsplit_once('#').unwrap_or_default();
        let folder = || address.split('?').next()?.rsplit('/').next();
        end.split_once('@').map(|(name, _)| name).or_else(folder).unwrap_or_default()
    }

    pub fn package_folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    /// Whether its sources are on this disk, and not from a registry or git.
    pub fn is_local(&self) -> bool {
        self.package_id.starts_with("path+")
    }

    pub fn is_build_script(&self) -> bool {
        self.target.kind == ["custom-build"]
    }

    /// Where its `.d` file may be.
    fn dep_info_files(&self) -> Vec<PathBuf> {
        let Some(compiled) = self.filenames.first() else { return Vec::new() };
        if self.is_build_script() {
            let neighbours = compiled.parent().into_iter().flat_map(fs::read_dir).flatten();
            let paths = neighbours.flatten().map(|entry| entry.path());
            return paths.filter(|path| path.extension().is_some_and(|end| end == "d")).collect();
        }
        // rustc lists `libNAME-HASH.rlib` in `NAME-HASH.d`. Cargo lists the copies that it makes.
        let stem = compiled.file_stem().unwrap_or_default().to_string_lossy();
        let by_rustc = stem.strip_prefix("lib").filter(|_| self.executable.is_none());
        let stems = by_rustc.into_iter().chain([&*stem]);
        stems.map(|stem| compiled.with_file_name(format!("{stem}.d"))).collect()
    }
}

impl ScriptRun {
    /// The values of the lines `cargo::NAME=VALUE` that it printed.
    pub fn instructions(&self, name: &str) -> Vec<String> {
        let printed = fs::read(self.out_dir.with_file_name("output")).unwrap_or_default();
        let value = |line: &str| {
            let instruction = line.strip_prefix("cargo:")?.trim_start_matches(':');
            Some(instruction.strip_prefix(name)?.strip_prefix('=')?.trim_end().to_string())
        };
        String::from_utf8_lossy(&printed).lines().filter_map(value).collect()
    }
}
