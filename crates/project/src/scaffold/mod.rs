//! Writes new problems and new workspaces.

mod names;
mod skeleton;
mod template;

pub use skeleton::add_skeleton;

use crate::files::{self, Staged};
use crate::load::manifest;
use crate::workspace::{Member, read_toml, strings};
use crate::{Definition, Probe, Role, Workspace, starting_folder};
use anyhow::{Context, Error, Result, bail, ensure};
use cargo_metadata::MetadataCommand;
use serde_json::Value;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml_edit::{DocumentMut, Item, Table};

const PROBLEMS: &str = "crates/problems";
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub struct NewProblem<'a> {
    pub name: &'a str,
    /// For its `[package.metadata.judge]` table.
    pub metadata: Table,
    /// In place of the template's.
    pub edition: Option<u16>,
    /// The files of its cases folder, by name.
    pub cases: Vec<(String, &'a [u8])>,
    /// Templates to add: a checker, an interactor or both.
    pub referees: Vec<Role>,
}

/// A problem that is there already, and every link that its manifest has.
pub struct Known {
    pub name: String,
    pub folder: PathBuf,
    pub urls: Vec<String>,
}

/// The workspace that new problems go into, which may not exist yet.
pub struct Home {
    workspace: Arc<Workspace>,
    /// The folded names of all members, dependencies and folders among the problems.
    taken: HashSet<String>,
    known: Vec<Known>,
    /// The stamp of the problems' folder when those two were last right.
    stamp: Option<u64>,
    has_asked_cargo: bool,
}

impl Home {
    /// The workspace, if it has `crates/problems`, or else this folder if it is as good as empty.
    pub fn find() -> Result<Self> {
        let start = starting_folder()?;
        let found = Workspace::find(&start)?;
        let workspace = match found
            .filter(|found| found.patterns().any(|pattern| pattern.contains(PROBLEMS)))
        {
            Some(workspace) => workspace,
            None => {
                ensure!(
                    !start.join("Cargo.toml").exists(),
                    "Cargo.toml here is not a workspace of problems; add \"{PROBLEMS}/*\" to its [workspace] members, or use an empty folder"
                );
                let is_in_the_way = |path: &PathBuf| path.is_dir() && !path.ends_with("template");
                ensure!(
                    !visible_entries(&start).iter().any(is_in_the_way),
                    "there is no workspace of problems in or above this folder; to start one, use an empty folder"
                );
                Arc::new(Workspace {
                    root: start,
                    manifest: toml_edit::de::from_str(template::WORKSPACE)?,
                })
            }
        };
        Ok(Home {
            workspace,
            taken: HashSet::new(),
            known: Vec::new(),
            stamp: None,
            has_asked_cargo: false,
        })
    }

    pub fn workspace(&self) -> &Arc<Workspace> {
        &self.workspace
    }

    /// Whether the workspace has been set up.
    pub fn exists(&self) -> bool {
        self.workspace.root.join("Cargo.toml").exists()
    }

    pub fn folder(&self, name: &str) -> PathBuf {
        self.workspace.root.join(PROBLEMS).join(name)
    }

    pub fn testdata(&self, name: &str) -> PathBuf {
        self.workspace.root.join("testdata").join(name)
    }

    /// The problems, read again only if one has come or gone behind this process's back.
    pub fn known(&mut self) -> &[Known] {
        let stamp = Some(Probe::Stamp(self.folder("")).read());
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            let folders = visible_entries(&self.folder("")).into_iter();
            self.taken =
                folders.filter_map(|path| Some(names::fold(path.file_name()?.to_str()?))).collect();
            // A problem that has been deleted stays in the lock file for a while, with no source.
            let lock = read_toml(&self.workspace.root.join("Cargo.lock")).unwrap_or_default();
            let fetched = lock["package"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|package| package.get("source").is_some());
            self.taken
                .extend(fetched.filter_map(|package| package["name"].as_str()).map(names::fold));
            self.known.clear();
            self.workspace.members().iter().flatten().for_each(|member| self.note(member));
        }
        &self.known
    }

    /// Reads the bare table, so that a mistake elsewhere in it cannot hide a problem.
    fn note(&mut self, member: &Member) {
        let used = dependencies(member).map(|(name, _)| name.as_str());
        self.taken.extend(used.chain([member.name()]).map(names::fold));
        if let Some(table) = member.metadata("judge") {
            let listings = table["judges"].as_array().into_iter().flatten().chain([table]);
            let urls =
                listings.filter_map(|entry| entry["url"].as_str()).map(String::from).collect();
            self.known.push(Known {
                name: member.name().into(),
                folder: member.folder.clone(),
                urls,
            });
        }
    }

    /// The problem of exactly that name, if there is one.
    pub fn problem(&mut self, name: &str) -> Result<Option<Definition>> {
        let folder =
            self.known().iter().find(|known| known.name == name).map(|known| known.folder.clone());
        folder.map(|folder| manifest::read(&Member::read(&folder)?, &self.workspace)).transpose()
    }

    /// `wanted`, changed as little as it takes to be valid and to have no other cases lying in wait.
    pub fn free_name(&mut self, wanted: &str, cases: &[(String, &[u8])]) -> Result<String> {
        self.known();
        let base = match names::objection(wanted, &HashSet::new()) {
            None => wanted.to_string(),
            Some(_) => format!("problem-{wanted:.48}").trim_end_matches('-').to_string(),
        };
        // An import that was stopped may have left just these cases.
        let is_ours = |file: &PathBuf| {
            cases.iter().any(|(name, text)| {
                file.ends_with(name) && fs::read(file).is_ok_and(|there| there == *text)
            })
        };
        let is_free = |name: &String| {
            names::objection(name, &self.taken).is_none()
                && visible_entries(&self.testdata(name)).iter().all(is_ours)
        };
        let mut candidates =
            [base.clone()].into_iter().chain((2..10_000).map(|number| format!("{base}-{number}")));
        candidates.find(is_free).with_context(|| format!("no name like `{base}` is free"))
    }

    /// Makes the whole problem or none of it.
    pub fn create(&mut self, new: &NewProblem) -> Result<Definition> {
        self.known();
        let (name, root) = (new.name, &self.workspace.root.clone());
        if let Some(objection) = names::objection(name, &self.taken) {
            bail!("cannot name a problem `{name}`: {objection}");
        }
        let files = self.crate_files(new)?;
        let member =
            Member { folder: self.folder(name), manifest: toml_edit::de::from_str(&files[0].1)? };
        let problem =
            self.vet(&member).with_context(|| format!("cannot make {name} from the template"))?;

        // The crate comes last and at once, as half of one would stop Cargo for the whole workspace.
        let mut staged = Staged::within(root)?;
        if !self.exists() {
            staged.file(&root.join("Cargo.toml"), template::WORKSPACE.as_bytes())?;
            if !root.join(".gitignore").exists() {
                staged.file(&root.join(".gitignore"), &b"/target\n"[..])?;
            }
        }
        let testdata = self.testdata(name);
        if testdata.exists() || root.join("testdata").is_symlink() {
            fs_err::create_dir_all(&testdata)?;
            for (file, text) in new.cases.iter().filter(|(file, _)| !testdata.join(file).exists()) {
                files::create(&testdata.join(file), *text)?;
            }
        } else {
            staged.folder(&testdata, &new.cases)?;
        }
        let files =
            Vec::from_iter(files.iter().map(|(name, text)| (name.clone(), text.as_bytes())));
        staged.folder(&member.folder, &files)?;
        staged.create_if(|| self.ask_cargo_once())?;
        self.note(&member);
        self.stamp = Some(Probe::Stamp(self.folder("")).read());
        Ok(problem)
    }

    /// Their names and texts, the manifest first.
    fn crate_files(&self, new: &NewProblem) -> Result<Vec<(String, String)>> {
        let root = &self.workspace.root;
        let text = template::read(root, template::MANIFEST)?;
        let mut manifest: DocumentMut = text.parse().context("template/Cargo.toml")?;
        let package = table_at(&mut manifest, &["package"])?;
        package["name"] = new.name.into();
        if let Some(edition) = new.edition {
            package["edition"] = edition.to_string().into();
        }
        table_at(&mut manifest, &["package", "metadata", "judge"])?.extend(new.metadata.clone());
        let mut files =
            vec![("src/main.rs".to_string(), template::read(root, template::SOLUTION)?)];
        for &role in &new.referees {
            files.push(skeleton::declare(&mut manifest, role, &self.workspace)?);
        }
        files.insert(0, ("Cargo.toml".into(), manifest.to_string()));
        Ok(files)
    }

    /// Refuses a manifest that would stop Cargo or a check.
    fn vet(&self, member: &Member) -> Result<Definition> {
        let shared = &self.workspace.manifest["workspace"];
        for (name, _) in
            dependencies(member).filter(|(_, dependency)| dependency.get("workspace").is_some())
        {
            ensure!(
                shared["dependencies"].get(name).is_some(),
                "[workspace.dependencies] has no `{name}`"
            );
        }
        let inner = format!("{PROBLEMS}/{}", member.name());
        let is_listed = strings(&shared["members"]).any(|pattern| {
            glob::Pattern::new(pattern.trim_start_matches("./").trim_end_matches('/'))
                .is_ok_and(|pattern| pattern.matches(&inner))
        });
        ensure!(is_listed, "the workspace's members do not take in {inner}; add \"{PROBLEMS}/*\"");
        manifest::read(member, &self.workspace).context("[package.metadata.judge]")
    }

    /// Only Cargo can vouch for the user's own template, and only once it is in place.
    fn ask_cargo_once(&mut self) -> Result<()> {
        if !self.has_asked_cargo && self.workspace.root.join("template/Cargo.toml").exists() {
            let cargo = MetadataCommand::new().current_dir(&self.workspace.root).no_deps().exec();
            cargo.map_err(|cause| self.workspace.find_fault().map_or(cause.into(), Error::msg))?;
            self.has_asked_cargo = true;
        }
        Ok(())
    }
}

fn dependencies(member: &Member) -> impl Iterator<Item = (&String, &Value)> {
    DEPENDENCY_TABLES.iter().filter_map(|table| member.manifest[table].as_object()).flatten()
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).collect()
}

/// The table at `keys`, made if it is missing.
fn table_at<'a>(mut table: &'a mut Table, keys: &[&str]) -> Result<&'a mut Table> {
    for key in keys {
        table.set_implicit(table.is_empty() || table.is_implicit());
        let item = table.entry(key).or_insert(Item::Table(Table::new()));
        table = item
            .as_table_mut()
            .with_context(|| format!("`{key}` in the manifest must be a [table]"))?;
    }
    Ok(table)
}
