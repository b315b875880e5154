//! Has Cargo build the libraries, and give the recipe for each program.

use super::libraries;
use super::recipe::{Recipe, WRAPPER};
use crate::files::folder_of;
use crate::{Inputs, Probe, Target, store};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Message};
use judge_harness::Scratch;
use serde::{Deserialize, Serialize};
use std::io::{self, IsTerminal};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs};

/// Optimised, but with the checks of a debug build. It is given on the command line so that it
/// needs nothing of the workspace.
const DEBUG_PROFILE: [&str; 4] = [
    "inherits=\"release\"",
    "overflow-checks=true",
    "debug-assertions=true",
    "debug=\"line-tables-only\"",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub recipe: Recipe,
    /// Where Cargo itself would leave the program.
    pub usual_place: Option<PathBuf>,
    pub toolchain: u64,
    /// The manifests, and the sources of the libraries on this disk.
    pub sources: Inputs,
    /// The compiler, the compiled libraries, and what build scripts printed.
    pub tools: Inputs,
    /// The lock file and variables, which may change and leave the recipe as it is.
    pub circumstances: Inputs,
    /// Only Cargo knows when a build script must run again.
    pub has_build_script: bool,
}

fn cargo(subcommand: &str, root: &Path, debug: bool) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(subcommand).current_dir(root).stdin(Stdio::null()).stderr(Stdio::inherit());
    if debug {
        cargo.arg("--profile=judge-debug");
        cargo.args(DEBUG_PROFILE.map(|setting| format!("--config=profile.judge-debug.{setting}")));
    } else {
        cargo.arg("--release");
    }
    cargo
}

/// Its name alone could also be that of a crate that it depends on.
fn package_id(target: &Target) -> String {
    let path = folder_of(&target.manifest).to_string_lossy();
    let path =
        path.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace('\\', "%5C");
    format!("path+file://{path}#{}", target.package)
}

/// Builds the libraries, has the recipes written into `recipes`, and returns Cargo's messages.
fn run_cargo(targets: &[&Target], debug: bool, recipes: &Path) -> Result<Vec<Message>> {
    let workspace = &targets[0].workspace;
    // Cargo keeps builds apart by this path, which it does not for two workspaces with one target folder.
    let wrapper = targets[0].store.join("wrappers").join(store::name_for(&workspace.root));
    store::write_text(&wrapper, WRAPPER)?;
    fs_err::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
    let mut cargo = cargo("build", &workspace.root, debug);
    cargo
        .env("RUSTC_WORKSPACE_WRAPPER", wrapper)
        .env("JUDGE_RECIPES", recipes)
        .env_remove("CARGO_BIN_NAME");
    cargo.args(["--keep-going", "--message-format=json-render-diagnostics"]);
    cargo.args((!io::stderr().is_terminal()).then_some("--quiet"));
    for target in targets {
        let kind = if target.is_example { "--example" } else { "--bin" };
        cargo.args(["--package", &package_id(target), kind, &target.name]);
    }
    let output = cargo.output().context("cannot run `cargo`")?;
    judge_runner::signals::yield_to_signal();
    let messages = Message::parse_stream(&output.stdout[..]).collect::<io::Result<Vec<_>>>()?;
    if !messages.iter().any(|message| matches!(message, Message::BuildFinished(_))) {
        let unknown =
            "Cargo cannot read the workspace or get its dependencies; its reason is above";
        bail!(workspace.find_fault().unwrap_or(unknown.into()));
    }
    Ok(messages)
}

fn artifacts(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}

/// The libraries and build scripts on this disk that Cargo made or reused.
fn local_artifacts(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    artifacts(messages).filter(|artifact| {
        artifact.package_id.repr.starts_with("path+") && artifact.executable.is_none()
    })
}

/// Plans targets that have the same dependencies.
pub fn ask_cargo(targets: &[&Target], debug: bool, toolchain: u64) -> Result<Vec<Option<Plan>>> {
    let (root, store) = (&targets[0].workspace.root, &targets[0].store);
    store::make_unversioned(store)?;
    // Another command's libraries would look unaccounted for until it has written them down.
    let turn = fs::File::create(store.join("lock"))?;
    let _ = turn.lock();

    let (mut attempts, started) = (0, SystemTime::now());
    let (recipes, messages, vouched) = loop {
        let (recipes, begun) = (Scratch::inside(store)?, SystemTime::now());
        let messages = run_cargo(targets, debug, recipes.path())?;
        let sources = local_artifacts(&messages)
            .map(|artifact| libraries::vouch_for(artifact, root, store, begun));
        let sources = Vec::from_iter(sources);
        let stale =
            local_artifacts(&messages).zip(&sources).filter(|(_, sources)| sources.is_none());
        let stale = Vec::from_iter(
            stale.flat_map(|(artifact, _)| ["--package", &artifact.package_id.repr]),
        );
        if stale.is_empty() {
            break (recipes, messages, Vec::from_iter(sources.into_iter().flatten()));
        }
        attempts += 1;
        ensure!(attempts < 4, "the libraries keep changing while they are built; try again");
        cargo("clean", root, debug)
            .args(stale)
            .stderr(Stdio::null())
            .status()
            .context("cannot run `cargo`")?;
    };

    let lock = Inputs::of([Probe::Contents(root.join("Cargo.lock"))]);
    let plan = |target: &&Target| {
        let Ok(written) =
            fs::read(recipes.path().join(format!("{}.{}", target.package, target.name)))
        else {
            return Ok(None);
        };
        let recipe = Recipe::parse(&written)?;
        let mut definitions = vec![Probe::Contents(root.join("Cargo.toml"))];
        definitions.extend(libraries::definition(&target.manifest));
        let (mut sources, mut tools, mut has_build_script) =
            (Inputs::default(), Inputs::of(recipe.tools()), false);
        for (artifact, inputs) in local_artifacts(&messages).zip(&vouched) {
            let manifest = artifact.manifest_path.as_std_path();
            if manifest == target.manifest || targets.iter().all(|other| other.manifest != manifest)
            {
                sources.merge(inputs);
                definitions.extend(libraries::definition(manifest));
                has_build_script |= artifact.target.is_custom_build();
                tools.add(script_outputs(&messages, artifact));
            }
        }
        sources.merge(&Inputs::after_build(definitions, started, &Inputs::default()));
        let mut circumstances = lock.clone();
        circumstances.add(recipe.variables());
        let is_its = |artifact: &&Artifact| {
            artifact.manifest_path == target.manifest && artifact.target.name == target.name
        };
        let usual_place = artifacts(&messages)
            .filter(is_its)
            .find_map(|artifact| artifact.executable.clone())
            .map(PathBuf::from);
        Ok(Some(Plan {
            recipe,
            usual_place,
            toolchain,
            sources,
            tools,
            circumstances,
            has_build_script,
        }))
    };
    targets.iter().map(plan).collect()
}

/// What the build script of an artifact's package left.
fn script_outputs<'a>(
    messages: &'a [Message],
    artifact: &'a Artifact,
) -> impl Iterator<Item = Probe> {
    messages.iter().filter_map(|message| match message {
        Message::BuildScriptExecuted(script) if script.package_id == artifact.package_id => {
            Some(Probe::Tree(script.out_dir.clone().into()))
        }
        _ => None,
    })
}
