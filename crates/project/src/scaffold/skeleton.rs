//! Gives a problem a reference, a generator, a checker or an interactor to fill in.

use super::{table_at, template};
use crate::files::{self, folder_of};
use crate::{Role, Workspace, shown};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Key, RawString, Table};

/// Declares the program in the manifest, writes its file unless there is one, and returns its path.
pub fn add_skeleton(manifest: Option<&Path>, role: Role) -> Result<PathBuf> {
    let path =
        manifest.with_context(|| format!("there is no {0}; give one as --{0} CMD", role.word()))?;
    let workspace = Workspace::find(folder_of(path))?.context("its workspace has gone")?;
    let mut manifest = fs_err::read_to_string(path)?.parse().with_context(|| shown(path))?;
    let (name, text) = declare(&mut manifest, role, &workspace).with_context(|| shown(path))?;
    let file = folder_of(path).join(name);
    // The file comes first: a manifest that names a missing one would stop Cargo.
    if !file.exists() {
        files::create(&file, text.as_bytes())?;
    }
    files::replace(path, manifest.to_string().as_bytes()).map(|()| file)
}

/// Returns the name and the text of the program's file.
pub(super) fn declare(
    manifest: &mut DocumentMut,
    role: Role,
    workspace: &Workspace,
) -> Result<(String, String)> {
    let (word, file) = (role.word(), role.file_name());
    let settings = table_at(manifest, &["package", "metadata", "judge"])?;
    let is = |settings: &Table, key, value| settings.get(key).and_then(Item::as_str) == Some(value);
    let is_kattis = is(settings, "protocol", "kattis");
    if matches!(role, Role::Checker | Role::Interactor) {
        ensure!(
            !settings.contains_key(word) || is(settings, word, &file),
            "it has another {word} already"
        );
        let rival = if role == Role::Checker { "interactor" } else { "checker" };
        ensure!(
            !is_kattis || !settings.contains_key(rival),
            "under Kattis's protocol, its {rival} leaves no room for a {word}"
        );
        settings.entry(word).or_insert(file.as_str().into());
        // The referee takes over from these. They stay as comments, as it may need their values.
        let replaced = ["compare", "tolerance", "validator-flags"].into_iter();
        let replaced = replaced.filter(|&key| key != "validator-flags" || !is_kattis);
        let comments = |key: &Key| {
            key.leaf_decor().prefix().and_then(RawString::as_str).unwrap_or("").to_string()
        };
        let lines = replaced.filter_map(|name| {
            let (key, value) = settings.remove_entry(name)?;
            Some(format!(
                "{}# {name} = {}\n",
                comments(&key),
                value.to_string().trim().replace('\n', "\n# ")
            ))
        });
        let lines =
            String::from_iter(lines) + &settings.key(word).map(comments).unwrap_or_default();
        if let Some(mut key) = settings.key_mut(word) {
            key.leaf_decor_mut().set_prefix(lines);
        }
    } else {
        declare_example(manifest, role, &file, workspace)?;
    }
    Ok((file, template::read(&workspace.root, template::of(role, is_kattis))?))
}

fn declare_example(
    manifest: &mut DocumentMut,
    role: Role,
    file: &str,
    workspace: &Workspace,
) -> Result<()> {
    if role == Role::Generator {
        let is_shared = workspace.manifest["workspace"]["dependencies"].get("fastrand").is_some();
        let mut inherited = InlineTable::from_iter([("workspace", true)]);
        inherited.set_dotted(true);
        let version = if is_shared { Item::from(inherited) } else { Item::from("2") };
        table_at(manifest, &["dev-dependencies"])?.entry("fastrand").or_insert(version);
    }
    let name =
        format!("{}-{}", manifest["package"]["name"].as_str().unwrap_or_default(), role.word());
    let examples = manifest.entry("example").or_insert(ArrayOfTables::new().into());
    let examples =
        examples.as_array_of_tables_mut().context("`example` must be [[example]] tables")?;
    // One whose file has been deleted is declared already.
    examples.retain(|example| example.get("name").and_then(Item::as_str) != Some(&name));
    examples.push(Table::from_iter([("name", name.as_str()), ("path", file)]));
    Ok(())
}
