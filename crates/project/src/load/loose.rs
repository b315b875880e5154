//! A source file with no workspace.

use crate::build::languages::Language;
use crate::files::folder_of;
use crate::{Definition, Source};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Where cases are looked for, beside the file.
const FOLDERS: [&str; 8] =
    ["test", "tests", "testcases", "testdata", "samples", "sample", "cases", "data"];

pub fn load(name: &str) -> Result<Definition> {
    let solution = Source::file(Path::new(name))?;
    let path = solution.path();
    let folders = FOLDERS.map(|folder| folder_of(&path).join(folder));
    // Several solutions may share a folder, each with its cases under its own name.
    let own = |folder: &PathBuf| folder.join(path.file_stem().unwrap_or_default());
    let neighbours = folder_of(&path).read_dir()?.flatten().map(|entry| entry.path());
    let stems = neighbours.filter(|file| Language::of(file).is_some());
    let stems = Vec::from_iter(stems.filter_map(|file| Some(file.file_stem()?.to_owned())));
    let is_shared = |folder: &Path| stems.iter().any(|stem| folder.join(stem).is_dir());
    let there = folders
        .iter()
        .find(|folder| own(folder).is_dir())
        .or(folders.iter().find(|folder| folder.is_dir()));
    let folder = there.unwrap_or(&folders[0]);
    let cases = Some(if is_shared(folder) { own(folder) } else { folder.clone() });
    Ok(Definition { name: name.into(), cases, ..Definition::bare(solution) })
}
