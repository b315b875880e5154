//! A source file that is named on the command line.

use super::loose;
use crate::files::folder_of;
use crate::{Definition, Source};
use anyhow::Result;
use std::path::Path;

/// `path` is canonical, and `around` are the problems in whose folder it lies. A problem's own
/// source stands for the problem. Any other file in its folder is another solution to it.
pub fn load(name: &str, path: &Path, mut around: Vec<Definition>) -> Result<Definition> {
    let is_main = |problem: &Definition| {
        problem.solution.path().canonicalize().is_ok_and(|main| main == path)
    };
    if let Some(index) = around.iter().position(is_main) {
        return Ok(around.remove(index));
    }
    let Some(problem) = around.pop().filter(|last| around.is_empty() && last.manifest.is_some())
    else {
        return loose::load(name);
    };
    let is_module = path.extension().is_some_and(|end| end == "rs")
        && path.starts_with(folder_of(&problem.solution.path()))
        && !fs_err::read_to_string(path)?.contains("fn main");
    if is_module {
        return Ok(problem);
    }
    let mut helpers = problem.reference.iter().chain(&problem.generator);
    let solution = helpers.find(|source| source.path() == path).cloned();
    let solution = solution.map_or_else(|| Source::file(path), Ok)?;
    Ok(Definition { name: name.into(), ..problem.solved_by(solution) })
}
