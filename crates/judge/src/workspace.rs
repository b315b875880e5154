//! The Cargo workspace and its problems.

use crate::manifest::Manifest;
use crate::settings::Settings;
use crate::terminal::shown;
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::{DependencyKind, MetadataCommand, Package};
use std::env;
use std::path::{Path, PathBuf};

/// Where to look for the workspace. The scripts name their own, so that they work from any folder.
pub fn starting_folder() -> Result<PathBuf> {
    match env::var_os("JUDGE_WORKSPACE") {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => env::current_dir().context("cannot tell the current folder"),
    }
}

/// What to type to run this tool again: the script, if that is how it was started.
pub fn own_command() -> String {
    let script =
        env::var_os("JUDGE_WORKSPACE").map(|root| Path::new(&root).join("scripts/judge.sh"));
    let script = script.filter(|script| script.is_file()).map(|script| shown(&script));
    script.and_then(|script| Some(shlex::try_quote(&script).ok()?.into())).unwrap_or("judge".into())
}

pub struct Workspace {
    pub root: PathBuf,
    pub members: Vec<Package>,
}

/// A member whose manifest has a `[package.metadata.judge]` table.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let start = starting_folder()?;
        if !start.ancestors().any(|folder| folder.join("Cargo.toml").is_file()) {
            bail!(
                "no Cargo workspace in or above this folder; start one with `judge new NAME`, \
                 or judge any program with --run CMD and --cases DIR"
            );
        }
        Self::load(&start)
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let metadata = MetadataCommand::new().current_dir(folder).no_deps().exec();
        let metadata = metadata.map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!(
                    "Cargo cannot read the workspace: {}",
                    stderr.trim().trim_start_matches("error: ")
                )
            }
            error => error.into(),
        })?;
        let mut members = metadata.packages;
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Workspace { root: metadata.workspace_root.into(), members })
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem<'_>> {
        let problems =
            self.members.iter().filter(|package| package.metadata.get("judge").is_some());
        problems.map(|package| Problem { workspace: self, package })
    }

    /// The problem whose folder, or whose cases folder, holds `path`.
    fn problem_at(&self, path: &Path) -> Option<Problem<'_>> {
        let path = path.canonicalize().ok()?;
        let holds =
            |folder: &Path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder));
        let holders =
            self.problems().filter(|problem| holds(problem.folder()) || holds(&problem.testdata()));
        holders.max_by_key(|problem| problem.folder().as_os_str().len())
    }

    pub fn current_problem(&self) -> Option<Problem<'_>> {
        self.problem_at(Path::new("."))
    }

    /// The problem of that name or in that folder, or with no name the current one.
    pub fn problem(&self, name: Option<&str>) -> Result<Problem<'_>> {
        let found = match name {
            None => self.current_problem(),
            Some(name) => self
                .problems()
                .find(|problem| problem.name() == name)
                .or_else(|| name.contains(['/', '.']).then(|| self.problem_at(Path::new(name)))?),
        };
        found.with_context(|| {
            let known = match self.problems().map(Problem::name).collect::<Vec<_>>().join(", ") {
                names if names.is_empty() => {
                    "there are none yet, so start one with `judge new NAME`".into()
                }
                names => format!("the problems are: {names}"),
            };
            match name {
                Some(name) => format!("unknown problem `{name}`; {known}"),
                None => format!("name a problem, or run this in its folder; {known}"),
            }
        })
    }
}

impl<'a> Problem<'a> {
    pub fn name(self) -> &'a str {
        &self.package.name
    }

    pub fn manifest_path(self) -> &'a Path {
        self.package.manifest_path.as_std_path()
    }

    pub fn folder(self) -> &'a Path {
        self.manifest_path().parent().unwrap_or(&self.workspace.root)
    }

    fn testdata(self) -> PathBuf {
        self.workspace.root.join("testdata").join(self.name())
    }

    pub fn manifest(self) -> Result<Manifest> {
        Manifest::parse(&self.package.metadata["judge"])
            .with_context(|| format!("{}: [package.metadata.judge]", shown(self.manifest_path())))
    }

    /// `flags` over its manifest, with the cases folder filled in.
    pub fn settings(self, flags: &Settings) -> Result<Settings> {
        let mut settings = flags.over(&self.manifest()?.settings.relative_to(self.folder()));
        settings.cases.get_or_insert(self.testdata());
        Ok(settings)
    }

    /// Its own folder and those of the libraries that it uses by path.
    pub fn source_folders(self) -> Vec<PathBuf> {
        let mut folders = vec![self.folder().to_path_buf()];
        let mut pending = vec![self.package];
        while let Some(package) = pending.pop() {
            let used = package
                .dependencies
                .iter()
                .filter(|dependency| dependency.kind == DependencyKind::Normal);
            for path in used.filter_map(|dependency| dependency.path.as_ref()) {
                if !folders.iter().any(|folder| folder == path) {
                    folders.push(path.into());
                    let members = self.workspace.members.iter();
                    pending.extend(
                        members.filter(|member| member.manifest_path.parent() == Some(path)),
                    );
                }
            }
        }
        folders
    }
}
