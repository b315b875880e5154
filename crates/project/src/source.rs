//! What a program is made from.

use crate::build::languages::Language;
use crate::files::folder_of;
use crate::{Probe, Workspace, shown};
use anyhow::{Context, Result};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

/// A binary or an example of a Cargo package.
#[derive(Clone, Debug)]
pub struct Target {
    pub workspace: Arc<Workspace>,
    pub manifest: PathBuf,
    pub package: String,
    pub name: String,
    pub is_example: bool,
    pub edition: u16,
    /// Its main file.
    pub path: PathBuf,
    /// The same for packages with the same dependencies, which Cargo can take together.
    pub(crate) dependencies: u64,
    /// Where its builds are kept.
    pub(crate) store: PathBuf,
}

impl Target {
    /// An error from Cargo, or else the member that keeps Cargo from reading the workspace.
    pub fn explain(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        self.workspace.find_fault().map_or(error.into(), anyhow::Error::msg)
    }
}

/// Source files outside Cargo.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    /// Where the compiler runs. The other paths start there.
    pub base: PathBuf,
    /// A source file, or a folder that is one program.
    pub path: PathBuf,
    pub headers: PathBuf,
    /// A package's program is known by its contents, as it may be unpacked anywhere.
    pub is_packaged: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Target(Target),
    Files(Files),
    /// A program's name or path.
    Ready(String),
}

#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) kind: Kind,
    pub(crate) arguments: Vec<String>,
    /// Where it runs, if not in the current folder.
    pub(crate) folder: Option<PathBuf>,
}

impl From<Kind> for Source {
    fn from(kind: Kind) -> Self {
        Source { kind, arguments: Vec::new(), folder: None }
    }
}

impl Source {
    pub(crate) fn file(path: &Path) -> Result<Self> {
        let path = path::absolute(path)?;
        let (base, path) = (folder_of(&path).into(), path.file_name().unwrap_or_default().into());
        Ok(Kind::Files(Files { base, path, headers: ".".into(), is_packaged: false }).into())
    }

    pub(crate) fn packaged(base: &Path, path: impl Into<PathBuf>, headers: &str) -> Self {
        let (base, path, headers) = (base.into(), path.into(), headers.into());
        Kind::Files(Files { base, path, headers, is_packaged: true }).into()
    }

    /// Splits a CMD into words as a shell would. If the first is a source file, that is built.
    pub fn command(command: &str, folder: Option<&Path>) -> Result<Self> {
        let words = shlex::split(command)
            .with_context(|| format!("the command `{command}` has an unclosed quote"))?;
        let (first, arguments) = words.split_first().context("a command is empty")?;
        let path = folder.unwrap_or("".as_ref()).join(first);
        let runs_by_itself = first.contains('/') && is_script(&path);
        let kind = if Language::of(&path).is_some() && path.is_file() && !runs_by_itself {
            Source::file(&path)?.kind
        } else {
            Kind::Ready(first.clone())
        };
        Ok(Source { kind, arguments: arguments.into(), folder: folder.map(PathBuf::from) })
    }

    pub fn target(&self) -> Option<&Target> {
        match &self.kind {
            Kind::Target(target) => Some(target),
            _ => None,
        }
    }

    /// Its main file, or the program's name.
    pub fn path(&self) -> PathBuf {
        match &self.kind {
            Kind::Target(target) => target.path.clone(),
            Kind::Files(files) => files.base.join(&files.path),
            Kind::Ready(name) => name.into(),
        }
    }

    pub(crate) fn name(&self) -> String {
        match &self.kind {
            Kind::Files(files) if files.is_packaged => {
                format!("the package's {}", files.path.display())
            }
            _ => shown(&self.path()),
        }
    }

    /// What to watch for a save, as far as that is known without a build.
    pub fn probes(&self) -> Vec<Probe> {
        let folder = self.folder.as_deref().unwrap_or("".as_ref());
        // Any word of a command may be a file that it reads, even one that does not exist yet.
        let word = |word: &String| {
            let path = path::absolute(folder.join(word)).ok().filter(|path| !path.is_dir())?;
            Some(Probe::Stamp(path))
        };
        let own = match &self.kind {
            Kind::Target(target) => {
                let folders = target.workspace.source_folders(folder_of(&target.manifest));
                let root = Probe::Stamp(target.workspace.root.join("Cargo.toml"));
                folders.into_iter().map(Probe::Sources).chain([root]).collect()
            }
            Kind::Files(files) if files.is_packaged => Vec::new(),
            Kind::Files(_) => vec![Probe::Stamp(self.path())],
            Kind::Ready(name) => Vec::from_iter(word(name)),
        };
        own.into_iter().chain(self.arguments.iter().filter_map(word)).collect()
    }
}

/// The permission alone says little: on some mounts every file has it.
fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}
