//! A Cargo workspace, read from its manifests. Asking Cargo would take longer than a whole check.

use crate::files::folder_of;
use crate::source::{Kind, Target};
use crate::store::hash;
use crate::{Source, shown};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where to look for the workspace. The scripts name their own, so that they work from any folder.
pub fn starting_folder() -> Result<PathBuf> {
    match env::var_os("JUDGE_WORKSPACE") {
        Some(folder) => Ok(fs_err::canonicalize(folder)?),
        None => env::current_dir().context("cannot tell the current folder"),
    }
}

pub(crate) fn read_toml(path: &Path) -> Result<Value> {
    let text = fs_err::read(path)?;
    toml_edit::de::from_slice(&text)
        .map_err(|cause| anyhow!("cannot read the workspace: {}: {cause}", shown(path)))
}

pub(crate) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

#[derive(Debug)]
pub struct Workspace {
    pub root: PathBuf,
    pub(crate) manifest: Value,
}

/// A package's folder and its manifest.
pub(crate) struct Member {
    pub folder: PathBuf,
    pub manifest: Value,
}

impl Workspace {
    /// The one that Cargo would use in `start`. A package outside any is a workspace of its own.
    pub fn find(start: &Path) -> Result<Option<Arc<Self>>> {
        let mut nearest: Option<(&Path, Result<Value>)> = None;
        for folder in start.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()) {
            match read_toml(&folder.join("Cargo.toml")) {
                Ok(manifest) if manifest.get("workspace").is_some() => {
                    let workspace = Workspace { root: folder.into(), manifest };
                    if nearest.as_ref().is_none_or(|(package, _)| !workspace.excludes(package)) {
                        return Ok(Some(workspace.into()));
                    }
                }
                // A broken manifest above a package is most likely its workspace's.
                Err(cause) if nearest.is_some() => return Err(cause),
                manifest => _ = nearest.get_or_insert((folder, manifest)),
            }
        }
        let Some((root, manifest)) = nearest else { return Ok(None) };
        Ok(Some(Workspace { root: root.into(), manifest: manifest? }.into()))
    }

    /// The value of `[workspace.metadata.judge]`, or null.
    pub fn metadata(&self) -> &Value {
        &self.manifest["workspace"]["metadata"]["judge"]
    }

    /// Where builds are kept.
    pub(crate) fn store(&self) -> PathBuf {
        let given = env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty());
        self.root.join(given.unwrap_or("target".into())).join("judge")
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &str> {
        strings(&self.manifest["workspace"]["members"])
    }

    fn excludes(&self, folder: &Path) -> bool {
        let holds = |path: &str| folder.starts_with(self.root.join(path));
        strings(&self.manifest["workspace"]["exclude"]).any(holds) && !self.patterns().any(holds)
    }

    /// The folders that the root manifest names as members.
    pub(crate) fn listed_folders(&self) -> Vec<PathBuf> {
        let root = glob::Pattern::escape(&self.root.to_string_lossy());
        let matches = self.patterns().flat_map(|pattern| {
            glob::glob(&Path::new(&root).join(pattern).to_string_lossy())
                .into_iter()
                .flatten()
                .flatten()
        });
        let listed = matches.filter(|folder| folder.is_dir() && !self.excludes(folder));
        let own = self.manifest.get("package").map(|_| self.root.clone());
        let mut folders: Vec<PathBuf> =
            listed.chain(own).map(|folder| folder.components().collect()).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    /// The listed folders that are called `name`, found without listing the others.
    pub(crate) fn folders_named(&self, name: &str) -> Vec<PathBuf> {
        let parents = self.patterns().filter_map(|pattern| pattern.strip_suffix("/*"));
        let folders = parents.map(|parent| self.root.join(parent).join(name));
        folders.filter(|folder| !name.contains(['/', '.']) && !self.excludes(folder)).collect()
    }

    /// Each member, or else its folder and why it cannot be read.
    pub(crate) fn members(&self) -> Vec<Result<Member, (PathBuf, anyhow::Error)>> {
        let mut folders = self.listed_folders();
        folders.retain(|folder| folder.join("Cargo.toml").exists());
        let mut members = Vec::new();
        while let Some(folder) = folders.get(members.len()).cloned() {
            let member = Member::read(&folder).map_err(|cause| (folder, cause));
            // A package under the root that a member depends on is a member too.
            for path in member.iter().flat_map(|member| self.libraries(member)) {
                if path.starts_with(&self.root) && !self.excludes(&path) && !folders.contains(&path)
                {
                    folders.push(path);
                }
            }
            members.push(member);
        }
        members
    }

    /// The folders of the packages that `member` uses by path.
    fn libraries(&self, member: &Member) -> Vec<PathBuf> {
        let folder = |(name, dependency): (&String, &Value)| {
            let (base, dependency) = match dependency.get("workspace") {
                Some(_) => (&self.root, &self.manifest["workspace"]["dependencies"][name]),
                None => (&member.folder, dependency),
            };
            base.join(dependency["path"].as_str()?).canonicalize().ok()
        };
        member.manifest["dependencies"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(folder)
            .collect()
    }

    /// A package's folder, and those of all the libraries that it reaches by path.
    pub(crate) fn source_folders(&self, package: &Path) -> Vec<PathBuf> {
        let (mut folders, mut done) = (vec![package.to_path_buf()], 0);
        while let Some(folder) = folders.get(done) {
            let mut used =
                Member::read(folder).map_or(Vec::new(), |member| self.libraries(&member));
            used.retain(|folder| !folders.contains(folder));
            folders.extend(used);
            done += 1;
        }
        folders
    }

    /// A listed folder that keeps Cargo from reading the workspace at all, and the fix.
    pub(crate) fn find_fault(&self) -> Option<String> {
        self.listed_folders().iter().find_map(|folder| {
            let lack = match Member::read(folder) {
                _ if !folder.join("Cargo.toml").exists() => "Cargo.toml",
                Ok(member) if !member.has_targets() => "src/main.rs",
                Ok(_) => return None,
                Err(cause) => return Some(format!("{cause:#}")),
            };
            Some(format!(
                "{} has no {lack}, so Cargo can build nothing in this workspace; add that file, \
                 or move the folder out or delete it",
                shown(folder)
            ))
        })
    }
}

impl Member {
    pub fn read(folder: &Path) -> Result<Self> {
        Ok(Member { folder: folder.into(), manifest: read_toml(&folder.join("Cargo.toml"))? })
    }

    pub fn name(&self) -> &str {
        self.manifest["package"]["name"].as_str().unwrap_or_default()
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join("Cargo.toml")
    }

    pub fn metadata(&self, tool: &str) -> Option<&Value> {
        self.manifest["package"]["metadata"].get(tool)
    }

    fn has_targets(&self) -> bool {
        let files = ["src/main.rs", "src/lib.rs", "src/bin", "examples", "tests", "benches"];
        files.iter().any(|path| self.folder.join(path).exists())
            || ["lib", "bin"].iter().any(|table| self.manifest.get(table).is_some())
    }

    /// Its binary or example of that name. One that is not declared may not exist.
    pub fn target(
        &self,
        workspace: &Arc<Workspace>,
        name: &str,
        is_example: bool,
        store: PathBuf,
    ) -> Source {
        let (table, folder) = if is_example { ("example", "examples") } else { ("bin", "src/bin") };
        let mut declared = self.manifest[table].as_array().into_iter().flatten();
        let declared = declared.find(|target| target["name"] == name).unwrap_or(&Value::Null);
        let main = (!is_example && name == self.name()).then(|| "src/main.rs".to_string());
        let usual = main
            .into_iter()
            .chain([format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")]);
        let paths: Vec<PathBuf> = match declared["path"].as_str() {
            Some(path) => vec![self.folder.join(path)],
            None => usual.map(|path| self.folder.join(path)).collect(),
        };

        let own = declared.get("edition").unwrap_or(&self.manifest["package"]["edition"]);
        let edition = if own.is_object() {
            &workspace.manifest["workspace"]["package"]["edition"]
        } else {
            own
        };
        let tables = ["dependencies", "build-dependencies", "target", "features"];
        let tables = tables.map(|table| self.manifest[table].to_string());
        Source::from(Kind::Target(Target {
            workspace: workspace.clone(),
            manifest: self.manifest_path(),
            package: self.name().into(),
            name: name.into(),
            is_example,
            edition: edition.as_str().and_then(|year| year.parse().ok()).unwrap_or(2015),
            path: paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]).clone(),
            dependencies: hash((tables, folder_of(&self.folder), &workspace.root)),
            store,
        }))
    }
}
