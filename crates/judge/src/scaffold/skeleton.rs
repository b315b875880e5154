//! Gives a problem a reference or a generator to fill in.

use super::{Made, table_at, template};
use crate::build::Role;
use crate::terminal::shown;
use crate::workspace::Problem;
use anyhow::{Context, Result};
use judge_harness::Scratch;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table};

/// Declares the program in the manifest, writes its file unless there is one, and returns its path.
pub fn add_skeleton(problem: Problem, role: Role) -> Result<PathBuf> {
    let is_generator = matches!(role, Role::Generator);
    let template = if is_generator { template::GENERATOR } else { template::REFERENCE };
    let root = &problem.workspace.root;
    let mut manifest = read_manifest(problem.manifest_path())?;

    if is_generator {
        let shared = read_manifest(&root.join("Cargo.toml"))?;
        let is_shared = shared
            .get("workspace")
            .and_then(|table| table.get("dependencies")?.get("fastrand"))
            .is_some();
        let mut inherited = InlineTable::from_iter([("workspace", true)]);
        inherited.set_dotted(true);
        let version = if is_shared { Item::from(inherited) } else { Item::from("2") };
        table_at(&mut manifest, &["dev-dependencies"])?.entry("fastrand").or_insert(version);
    }
    let examples = manifest.entry("example").or_insert(ArrayOfTables::new().into());
    let examples = examples
        .as_array_of_tables_mut()
        .context("`example` in the manifest must be [[example]] tables")?;
    examples.push(Table::from_iter([
        ("name", role.target_name(problem).as_str()),
        ("path", template.0),
    ]));

    let (path, mut made) = (problem.folder().join(template.0), Made::default());
    if !path.exists() {
        made.file(&path, &template::read(root, template)?)?;
    }
    let stage = Scratch::inside(problem.folder())?;
    let staged = stage.path().join("manifest");
    fs::write(&staged, manifest.to_string())?;
    fs::rename(&staged, problem.manifest_path())?;
    made.0.clear();
    Ok(path)
}

fn read_manifest(path: &Path) -> Result<DocumentMut> {
    fs::read_to_string(path).with_context(|| shown(path))?.parse().with_context(|| shown(path))
}
