//! Cargo's own build of the program, and of the crates that the judge has.

use super::{Cargo, cargo, failure, output_of};
use crate::error::{Error, Result, at};
use crate::model::Crate;
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message};
use judge_freshness::{Messages, stale_packages};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// A release build in which every function that is used keeps a symbol that names its types.
pub const UNOPTIMISED_FLAGS: [&str; 11] = [
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Csymbol-mangling-version=v0",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=0",
    "-Cstrip=debuginfo",
    "-Clto=off",
    "-Cpanic=unwind",
    "-Ccodegen-units=4",
    "--cap-lints=allow",
];
const MOST_ERRORS_SHOWN: usize = 5;

#[derive(Default)]
pub struct Build {
    pub artifacts: Artifacts,
    /// The executable's bytes. They are read at once, since Cargo may overwrite the file with
    /// another package's binary of the same name.
    executable: Option<Vec<u8>>,
    scripts: Vec<BuildScript>,
    errors: Vec<String>,
    stderr: String,
    pub(super) time: Duration,
}

#[derive(Default)]
pub struct Artifacts(Vec<Artifact>);

impl Cargo {
    /// The unoptimised build, made when it is first needed. With `--target`, Cargo does not give
    /// the flags to procedural macros and build scripts, so those are shared with the user's
    /// release build.
    pub fn build(&self) -> &Build {
        self.build.get_or_init(|| {
            let started = Instant::now();
            let build = self
                .build_current_sources()
                .unwrap_or_else(|error| Build { stderr: error.to_string(), ..Build::default() });
            Build { time: started.elapsed(), ..build }
        })
    }

    fn build_current_sources(&self) -> Result<Build> {
        let mut command = cargo("build", &self.manifest);
        command.args(["--release", "--target=host-tuple", "--keep-going"]);
        // With link-time optimisation Cargo would have the libraries hold no machine code.
        command.arg("--config=profile.release.lto=false");
        command.arg("--message-format=json").args(&self.selection);
        command.env("CARGO_ENCODED_RUSTFLAGS", UNOPTIMISED_FLAGS.join("\x1f"));
        let mut run = || -> Result<(Build, Vec<String>)> {
            let started = SystemTime::now();
            let output = command.output().map_err(at(command.get_program().as_ref()))?;
            let messages = Messages::parse(&output.stdout);
            let stale = stale_packages(&messages, &self.workspace_root, started);
            Ok((Build::read(&output.stdout, &output.stderr), stale))
        };
        let (build, stale) = run()?;
        if stale.is_empty() {
            return Ok(build);
        }
        // Cargo goes by dates, and has reused a build of other sources.
        let mut clean = cargo("clean", &self.manifest);
        clean.args(["--release", "--target=host-tuple"]);
        output_of(clean.args(stale.iter().flat_map(|id| ["--package", id])))?;
        Ok(run()?.0)
    }

    /// Builds the judge's own crates as the judge would, with its compiler.
    pub fn build_provided(&self, rustc: &Path, libraries: &[&Crate]) -> Result<Artifacts> {
        if libraries.is_empty() {
            return Ok(Artifacts::default());
        }
        let mut command = cargo("build", &self.manifest);
        command.env("RUSTC", rustc).args(["--release", "--message-format=json-render-diagnostics"]);
        if self.has_extra_features {
            // Cargo takes features only for a workspace's own packages, so the binary is built too.
            // It need not suit the judge's compiler, as long as the libraries do.
            command.args(&self.selection).arg("--keep-going");
            let output = command.output().map_err(at(command.get_program().as_ref()))?;
            let build = Build::read(&output.stdout, &output.stderr);
            if libraries.iter().any(|library| build.artifacts.library(library).is_none()) {
                return Err(build.failure());
            }
            return Ok(build.artifacts);
        }
        command.args(libraries.iter().flat_map(|library| ["--package", &library.package.id.repr]));
        Ok(Build::read(output_of(&mut command)?.as_bytes(), b"").artifacts)
    }
}

impl Build {
    fn read(stdout: &[u8], stderr: &[u8]) -> Self {
        let mut build =
            Build { stderr: String::from_utf8_lossy(stderr).into(), ..Build::default() };
        for message in Message::parse_stream(stdout).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => build.artifacts.0.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    build.errors.extend(said.message.rendered)
                }
                _ => {}
            }
        }
        let path = build.artifacts.0.iter().find_map(|artifact| artifact.executable.as_ref());
        build.executable = path.and_then(|path| std::fs::read(path).ok());
        build
    }

    /// What the crate's build script printed. If a procedural macro uses the crate too, the script
    /// runs twice, and the run for the program is the one in the deeper folder.
    pub fn script(&self, owner: &Crate) -> Option<&BuildScript> {
        let own = self.scripts.iter().filter(|script| script.package_id == owner.package.id);
        own.max_by_key(|script| script.out_dir.components().count())
    }

    pub fn executable(&self) -> Result<&[u8]> {
        self.executable.as_deref().ok_or_else(|| self.failure())
    }

    /// The error to report when the build lacks a file that is needed.
    pub fn failure(&self) -> Error {
        if self.errors.is_empty() {
            return failure(&self.stderr);
        }
        let errors = self.errors[..self.errors.len().min(MOST_ERRORS_SHOWN)].concat();
        Error::DoesNotCompile(format!("Cargo cannot compile it:\n{}", errors.trim_end()))
    }
}

impl Artifacts {
    pub fn library(&self, library: &Crate) -> Option<PathBuf> {
        let own = self.0.iter().filter(|artifact| artifact.package_id == library.package.id);
        let extension =
            if library.is_procedural { std::env::consts::DLL_EXTENSION } else { "rlib" };
        let files = own.flat_map(|artifact| &artifact.filenames);
        let files = files.filter(|file| file.extension() == Some(extension));
        files.max_by_key(|file| file.components().count()).map(PathBuf::from)
    }

    /// The compiler's flags that offer these crates.
    pub fn flags(&self, libraries: &[&Crate]) -> Vec<String> {
        let files = self.0.iter().flat_map(|artifact| &artifact.filenames);
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        let externs = libraries.iter().filter_map(|library| {
            Some(format!("--extern={}={}", library.name, self.library(library)?.display()))
        });
        // Cargo reports the copy that it makes of what was asked for, and not the one in `deps`.
        let folders = folders.into_iter().flat_map(|folder| [folder.into(), folder.join("deps")]);
        let paths = folders.filter(|folder| folder.ends_with("deps") && folder.is_dir());
        paths.map(|folder| format!("-Ldependency={folder}")).chain(externs).collect()
    }
}
