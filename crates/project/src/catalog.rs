//! From what the user typed to the problems that it names.

use crate::build::languages::Language;
use crate::files::folder_of;
use crate::load::{compete, file, problems_of};
use crate::workspace::Member;
use crate::{Definition, Entry, Workspace, some_of, starting_folder};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many names a message offers.
const FEW: usize = 5;

pub struct Catalog {
    start: PathBuf,
}

impl Catalog {
    pub fn new() -> Result<Self> {
        Ok(Catalog { start: starting_folder()? })
    }

    pub fn workspace(&self) -> Result<Option<Arc<Workspace>>> {
        Workspace::find(&self.start)
    }

    /// The highest folder here that has a manifest, even a broken one.
    pub fn outermost_folder(&self) -> Option<PathBuf> {
        self.start
            .ancestors()
            .filter(|folder| folder.join("Cargo.toml").is_file())
            .last()
            .map(PathBuf::from)
    }

    /// Every problem, by name.
    pub fn all(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        match (self.workspace()?, compete::root(&self.start)) {
            (_, Some(root)) if root == self.start || !root.join("Cargo.toml").exists() => {
                for contest in fs_err::read_dir(root)?.flatten() {
                    entries.extend(in_package(&contest.path())?);
                }
            }
            (Some(workspace), _) => {
                for member in workspace.members() {
                    match member {
                        Ok(member) => entries.extend(problems_of(&member, &workspace)),
                        Err((folder, cause)) => {
                            let name = folder.file_name().unwrap_or_default().to_string_lossy();
                            entries.push(Entry { name: name.into(), definition: Err(cause) });
                        }
                    }
                }
            }
            (None, _) => bail!(
                "no Cargo workspace in or above this folder; start one with `judge new NAME`, \
                 name a source file, or judge any program with --run CMD and --cases DIR"
            ),
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// Those named, or else those whose folder this is, or else all.
    pub fn select(&self, names: &[String]) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for name in names {
            let mut named = self.named(name)?;
            named.retain(|new| entries.iter().all(|old: &Entry| old.name != new.name));
            entries.extend(named);
        }
        if names.is_empty() {
            entries = self.current()?;
        }
        if entries.is_empty() {
            entries = self.all()?;
        }
        ensure!(
            !entries.is_empty(),
            "this workspace has no problems; start one with `judge new NAME`"
        );
        Ok(entries)
    }

    /// The one named, or else the one whose folder this is.
    pub fn one(&self, name: Option<&str>) -> Result<Definition> {
        let mut entries = name.map_or_else(|| self.current(), |name| self.named(name))?;
        match (entries.len(), name) {
            (1, _) => entries.remove(0).definition,
            (0, _) => {
                bail!("name a problem, or run this in its folder; {}", offer(&self.all()?, ""))
            }
            (_, None) => bail!("name one of: {}", list(&entries)),
            (_, Some(name)) => bail!("`{name}` could be any of: {}", list(&entries)),
        }
    }

    fn current(&self) -> Result<Vec<Entry>> {
        let mut entries = self.at(Path::new("."))?;
        // The scripts judge their own workspace, even from a problem's folder in another.
        entries.retain(|entry| {
            let workspace =
                entry.definition.as_ref().ok().and_then(|problem| problem.workspace.as_ref());
            workspace.is_none_or(|workspace| {
                self.start.starts_with(&workspace.root) || compete::root(&workspace.root).is_some()
            })
        });
        Ok(entries)
    }

    /// The problems whose folder, or whose cases folder, holds `path`.
    fn at(&self, path: &Path) -> Result<Vec<Entry>> {
        let Ok(path) = path.canonicalize() else { return Ok(Vec::new()) };
        for folder in path.ancestors() {
            let mut entries = in_package(folder)?;
            if entries.is_empty() && folder_of(folder).ends_with("testdata") {
                entries = self
                    .in_folder_named(&folder.file_name().unwrap_or_default().to_string_lossy())?;
                if entries.is_empty() {
                    entries = self.all().unwrap_or_default();
                }
                entries.retain(|entry| {
                    entry
                        .definition
                        .as_ref()
                        .is_ok_and(|problem| problem.cases.as_deref() == Some(folder))
                });
            }
            if !entries.is_empty() || folder.join("Cargo.lock").exists() {
                return Ok(entries);
            }
        }
        Ok(Vec::new())
    }

    /// Finds a problem whose folder has its name, as is usual, and reads no other manifest.
    fn in_folder_named(&self, name: &str) -> Result<Vec<Entry>> {
        let Some(workspace) = self.workspace()? else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for folder in workspace.folders_named(name) {
            if folder.join("Cargo.toml").is_file() {
                entries.extend(problems_of(&Member::read(&folder)?, &workspace));
            }
        }
        entries.retain(|entry| entry.name == name);
        Ok(entries)
    }

    /// The problems whose manifests have a text that ends so. Reading is far quicker than parsing.
    fn mentioning(&self, ending: &str) -> Option<Vec<Entry>> {
        let workspace =
            self.workspace().ok()?.filter(|_| !ending.contains(['*', '?', '[', '/']))?;
        let marks = [format!("{ending}\""), format!("{ending}'"), "cargo-compete".into()];
        let mut entries = Vec::new();
        for folder in workspace.listed_folders() {
            let text = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
            if marks.iter().any(|mark| text.contains(mark)) {
                entries.extend(problems_of(&Member::read(&folder).ok()?, &workspace));
            }
        }
        compete::root(&self.start).is_none().then_some(entries)
    }

    /// Never empty.
    fn named(&self, name: &str) -> Result<Vec<Entry>> {
        let path = Path::new(name);
        if Language::of(path).is_some() && !name.contains('*') {
            ensure!(path.is_file(), "there is no file {name}");
            return Ok(vec![Entry { name: name.into(), definition: self.of_file(name) }]);
        }
        // A problem of a contest, from within it or by its folder.
        let mut entries = if name.contains('/') {
            in_package(folder_of(path))?
        } else {
            self.current().unwrap_or_default()
        };
        let alias = format!("/{}", path.file_name().unwrap_or_default().to_string_lossy());
        entries.retain(|entry| entry.name.ends_with(&alias));
        if entries.is_empty() {
            entries = self.in_folder_named(name)?;
        }
        if entries.is_empty() && name.contains(['/', '.']) {
            entries = self.at(path)?;
        }
        if entries.is_empty() {
            entries =
                self.mentioning(name).and_then(|few| matching(few, name).ok()).unwrap_or_default();
        }
        if entries.is_empty() { matching(self.all()?, name) } else { Ok(entries) }
    }

    fn of_file(&self, name: &str) -> Result<Definition> {
        let path = fs_err::canonicalize(name)?;
        let around = self.at(&path).unwrap_or_default().into_iter().map(|entry| entry.definition);
        file::load(name, &path, around.collect::<Result<_>>()?)
    }
}

/// The problems of the package in `folder`, if it holds one.
fn in_package(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.join("Cargo.toml").is_file() {
        return Ok(Vec::new());
    }
    let member = Member::read(&fs_err::canonicalize(folder)?)?;
    let workspace = Workspace::find(&member.folder)?.context("its workspace has gone")?;
    Ok(problems_of(&member, &workspace))
}

/// All that fit a pattern or belong to a contest, or the one with that ending.
fn matching(mut entries: Vec<Entry>, name: &str) -> Result<Vec<Entry>> {
    let pattern = glob::Pattern::new(name).ok().filter(|_| name.contains(['*', '?', '[']));
    let is_contest =
        |entry: &Entry| entry.name.split_once('/').is_some_and(|(contest, _)| contest == name);
    let closeness = |entry: &Entry| match (&pattern, entry.name.strip_suffix(name)) {
        (Some(pattern), _) => u8::from(pattern.matches(&entry.name)),
        (None, Some("")) => 3,
        _ if is_contest(entry) => 3,
        (None, Some(start)) if start.ends_with(['-', '_', '/']) => 2,
        (None, start) => u8::from(start.is_some() && !name.is_empty()),
    };
    let best = entries.iter().map(closeness).max().filter(|&best| best > 0);
    let best =
        best.ok_or_else(|| anyhow!("unknown problem `{name}`; {}", offer(&entries, name)))?;
    entries.retain(|entry| closeness(entry) == best);
    ensure!(
        pattern.is_some() || entries.len() == 1 || entries.iter().all(is_contest),
        "`{name}` could be any of: {}",
        list(&entries)
    );
    Ok(entries)
}

fn list(entries: &[Entry]) -> String {
    some_of(&Vec::from_iter(entries.iter().map(|entry| &entry.name)), 2 * FEW)
}

fn offer(entries: &[Entry], name: &str) -> String {
    if entries.is_empty() {
        return "there are none yet, so start one with `judge new NAME`".into();
    }
    if entries.len() <= FEW || name.is_empty() {
        return format!("the problems are: {}", list(entries));
    }
    let mut names = Vec::from_iter(entries.iter().map(|entry| entry.name.as_str()));
    names.sort_by_cached_key(|other| (!other.contains(name), strsim::osa_distance(other, name)));
    format!("the nearest are: {}", names[..FEW].join(", "))
}
