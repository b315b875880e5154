//! Writes new problems, new workspaces and the skeletons for stress tests.

mod names;
mod skeleton;
mod template;

pub use names::slug;
pub use skeleton::add_skeleton;

use crate::terminal::{self, shown};
use crate::workspace::{Workspace, starting_folder};
use anyhow::{Context, Result, bail, ensure};
use judge_harness::Scratch;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, Table};

const PROBLEMS: &str = "crates/problems";

#[derive(Default)]
pub struct NewProblem<'a> {
    pub name: &'a str,
    /// For its `[package.metadata.judge]` table.
    pub metadata: Table,
    /// Inputs and their answers.
    pub samples: Vec<(&'a str, &'a str)>,
}

/// The workspace that new problems go into, which may not exist yet.
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// The nearest workspace with `crates/problems`, or else the current folder if it is as good as
    /// empty. This does not ask Cargo, which cannot read a workspace that has no member.
    pub fn find() -> Result<Self> {
        let start = starting_folder()?;
        let is_home = |folder: &&Path| {
            fs::read_to_string(folder.join("Cargo.toml"))
                .is_ok_and(|text| text.contains(PROBLEMS) && text.contains("[workspace"))
        };
        if let Some(root) = start.ancestors().find(is_home) {
            return Ok(Home { root: root.to_path_buf() });
        }
        ensure!(
            !start.join("Cargo.toml").exists(),
            "Cargo.toml here is not a workspace of problems; add \"{PROBLEMS}/*\" to its [workspace] members, or use an empty folder"
        );
        let is_in_the_way = |path: &PathBuf| path.is_dir() && !path.ends_with("template");
        ensure!(
            !visible_entries(&start).iter().any(is_in_the_way),
            "there is no workspace of problems in or above this folder; to start one, use an empty folder"
        );
        Ok(Home { root: start })
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.root.join(PROBLEMS).join(name)
    }

    pub fn solution(&self, name: &str) -> PathBuf {
        self.folder(name).join("src/main.rs")
    }

    pub fn testdata(&self, name: &str) -> PathBuf {
        self.root.join("testdata").join(name)
    }

    /// `None` while there is no problem in it.
    pub fn workspace(&self) -> Result<Option<Workspace>> {
        let is_empty = visible_entries(&self.root.join(PROBLEMS)).is_empty();
        (!is_empty).then(|| Workspace::load(&self.root)).transpose()
    }

    /// Makes the whole problem or, on an error, nothing.
    pub fn create(&self, problem: &NewProblem) -> Result<()> {
        let name = problem.name;
        if let Some(objection) = names::objection(name, &self.taken_names()?) {
            bail!("cannot name a problem `{name}`: {objection}");
        }
        // A half-made crate among the problems would break the workspace, so it is made elsewhere.
        let stage = Scratch::inside(&self.root)?;
        let staged = stage.path().join(name);
        fs::create_dir_all(staged.join("src"))?;
        fs::write(staged.join("Cargo.toml"), self.manifest(problem)?)?;
        fs::write(staged.join("src/main.rs"), template::read(&self.root, template::SOLUTION)?)?;

        let mut made = Made::default();
        let is_new_workspace = !self.root.join("Cargo.toml").exists();
        if is_new_workspace {
            made.file(&self.root.join("Cargo.toml"), template::WORKSPACE)?;
            if !self.root.join(".gitignore").exists() {
                made.file(&self.root.join(".gitignore"), "/target\n")?;
            }
        }
        made.folders(&self.testdata(name))?;
        for ((input, answer), number) in problem.samples.iter().zip(1..) {
            made.file(&self.testdata(name).join(format!("sample-{number}.in")), input)?;
            made.file(&self.testdata(name).join(format!("sample-{number}.out")), answer)?;
        }
        made.folders(&self.root.join(PROBLEMS))?;
        fs::rename(&staged, self.folder(name)).with_context(|| shown(&self.folder(name)))?;
        made.0.push(self.folder(name));

        Workspace::load(&self.root)?.problem(Some(name))?.manifest()?;
        made.0.clear();
        if is_new_workspace {
            terminal::say(&format!("Set up a workspace in {}.", shown(&self.root)));
        }
        Ok(())
    }

    fn manifest(&self, problem: &NewProblem) -> Result<String> {
        let text = template::read(&self.root, template::MANIFEST)?;
        let mut manifest: DocumentMut = text.parse().context("template/Cargo.toml")?;
        table_at(&mut manifest, &["package"])?["name"] = problem.name.into();
        table_at(&mut manifest, &["package", "metadata", "judge"])?
            .extend(problem.metadata.clone());
        Ok(manifest.to_string())
    }

    /// The names of all members, dependencies and folders among the problems.
    fn taken_names(&self) -> Result<Vec<String>> {
        let folders = visible_entries(&self.root.join(PROBLEMS));
        let mut names: Vec<String> = folders
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_string_lossy().into()))
            .collect();
        for member in self.workspace()?.into_iter().flat_map(|workspace| workspace.members) {
            names.push(member.name.to_string());
            names.extend(member.dependencies.into_iter().map(|dependency| dependency.name));
        }
        let lock = fs::read_to_string(self.root.join("Cargo.lock")).unwrap_or_default();
        if let Some(packages) = lock
            .parse::<DocumentMut>()
            .ok()
            .as_ref()
            .and_then(|lock| lock.get("package")?.as_array_of_tables())
        {
            // A problem that has been deleted stays in the lock file for a while, with no source.
            let fetched = packages.iter().filter(|package| package.contains_key("source"));
            names.extend(
                fetched.filter_map(|package| Some(package.get("name")?.as_str()?.to_string())),
            );
        }
        Ok(names)
    }

    /// `wanted`, changed as little as it takes to be valid and to have no cases lying in wait.
    pub fn free_name(&self, wanted: &str) -> Result<String> {
        let base = match names::objection(wanted, &[]) {
            None => wanted.to_string(),
            Some(_) => slug(&format!("problem {wanted}")),
        };
        let taken = self.taken_names()?;
        let mut candidates =
            [base.clone()].into_iter().chain((2..10_000).map(|number| format!("{base}-{number}")));
        let is_free = |name: &String| {
            names::objection(name, &taken).is_none() && !self.testdata(name).exists()
        };
        candidates.find(is_free).with_context(|| format!("no name like `{base}` is free"))
    }
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .collect()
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

/// What has been made so far, which is removed again unless the list is cleared.
#[derive(Default)]
struct Made(Vec<PathBuf>);

impl Made {
    fn file(&mut self, path: &Path, text: &str) -> Result<()> {
        let mut file = File::create_new(path).with_context(|| shown(path))?;
        self.0.push(path.to_path_buf());
        file.write_all(text.as_bytes()).with_context(|| shown(path))
    }

    fn folders(&mut self, path: &Path) -> Result<()> {
        let missing: Vec<&Path> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).with_context(|| shown(folder))?;
            self.0.push(folder.to_path_buf());
        }
        Ok(())
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }
}
