//! A source file with no workspace.

use crate::files::folder_of;
use crate::{Problem, Source};
use anyhow::Result;
use std::path::Path;

/// Where cases are looked for, beside the file.
const FOLDERS: [&str; 8] =
    ["test", "tests", "testcases", "testdata", "samples", "sample", "cases", "data"];

pub fn load(name: &str) -> Result<Problem> {
    let solution = Source::file(Path::new(name))?;
    let path = solution.path();
    let folders = FOLDERS.map(|folder| folder_of(&path).join(folder));
    // Several solutions may share a folder, each with its cases under its own name.
    let own = folders.iter().map(|folder| folder.join(path.file_stem().unwrap_or_default()));
    let cases = own.chain(folders.clone()).find(|folder| folder.is_dir());
    let cases = cases.or(folders.into_iter().next());
    Ok(Problem { name: name.into(), cases, ..Problem::bare(solution) })
}
