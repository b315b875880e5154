//! Builds solutions, references and generators with Cargo.

use crate::workspace::Problem;
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, PackageId};
use judge_harness::Program;
use std::collections::HashMap;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Optimised, but with the checks of a debug build. It is given on the command line so that it
/// needs nothing of the workspace.
const DEBUG_PROFILE: [&str; 4] = [
    "inherits=\"release\"",
    "overflow-checks=true",
    "debug-assertions=true",
    "debug=\"line-tables-only\"",
];

/// A problem's program.
#[derive(Clone, Copy)]
pub enum Role {
    Solution,
    Reference,
    Generator,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Role::Solution => "solution",
            Role::Reference => "reference",
            Role::Generator => "generator",
        }
    }

    pub fn target_name(self, problem: Problem) -> String {
        match self {
            Role::Solution => problem.name().to_string(),
            _ => format!("{}-{}", problem.name(), self.word()),
        }
    }

    pub fn exists_in(self, problem: Problem) -> bool {
        let mut targets = problem
            .package
            .targets
            .iter()
            .filter(|target| target.name == self.target_name(problem));
        targets.any(|target| {
            if matches!(self, Role::Solution) { target.is_bin() } else { target.is_example() }
        })
    }
}

/// The programs that one run of Cargo vouched for. Whatever else lies in its folder may be stale.
#[derive(Default)]
pub struct Built {
    executables: HashMap<(PackageId, String), PathBuf>,
    debug: bool,
}

/// Builds as many of `wanted` as compile. The compiler's messages go to stderr.
pub fn build(wanted: &[(Problem, Role)], debug: bool) -> Result<Built> {
    let wanted: Vec<_> = wanted.iter().filter(|(problem, role)| role.exists_in(*problem)).collect();
    let Some((first, _)) = wanted.first() else { return Ok(Built::default()) };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(&first.workspace.root).stdin(Stdio::null()).stderr(Stdio::inherit());
    cargo.args(["build", "--keep-going", "--message-format=json-render-diagnostics"]);
    if debug {
        cargo.arg("--profile=judge-debug");
        cargo.args(DEBUG_PROFILE.map(|setting| format!("--config=profile.judge-debug.{setting}")));
    } else {
        cargo.arg("--release");
    }
    if !io::stderr().is_terminal() {
        cargo.arg("--quiet");
    }
    for &(problem, role) in wanted {
        let kind = if matches!(role, Role::Solution) { "--bin" } else { "--example" };
        cargo.args(["--package", &problem.package.id.repr, kind, &role.target_name(problem)]);
    }

    let output = cargo.output().context("cannot run `cargo`")?;
    crate::interrupt::yield_to_signal();
    let mut executables = HashMap::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        if let Message::CompilerArtifact(artifact) = message?
            && let Some(path) = artifact.executable
        {
            executables.insert((artifact.package_id, artifact.target.name), path.into());
        }
    }
    Ok(Built { executables, debug })
}

impl Built {
    pub fn path(&self, problem: Problem, role: Role) -> Result<&PathBuf> {
        let name = role.target_name(problem);
        ensure!(role.exists_in(problem), "{} has no target named `{name}`", problem.name());
        let path = self.executables.get(&(problem.package.id.clone(), name));
        path.with_context(|| format!("the {} of {} does not compile", role.word(), problem.name()))
    }

    /// The value of `RUST_BACKTRACE` for these programs.
    pub fn backtrace(&self) -> &'static str {
        if self.debug { "1" } else { "0" }
    }

    pub fn program(&self, problem: Problem, role: Role) -> Result<Program> {
        Ok(Program::new(self.path(problem, role)?)
            .with_variable("RUST_BACKTRACE", self.backtrace()))
    }
}
