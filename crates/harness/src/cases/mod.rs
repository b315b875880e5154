//! Finds inputs and their answers in a folder.

mod layouts;

use crate::Error;
use judge_runner::at;
use layouts::Name;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

/// A package keeps what is to test its validators in these, and a program's files in `NAME.files`.
const SKIPPED_FOLDERS: [&str; 4] =
    ["invalid_input", "invalid_inputs", "invalid_output", "valid_output"];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The input's path under the cases folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Case { name: name.into(), input, answer }
    }
}

pub struct Survey {
    pub cases: Vec<Case>,
    /// Files that look like part of a case and are not, relative to the folder.
    pub strays: Vec<String>,
}

struct Entry {
    path: PathBuf,
    /// Under the cases folder.
    name: String,
    is_regular: bool,
}

/// The cases in `folder` and its subfolders, in natural order (1, 2, 10).
///
/// An input is `NAME.in` beside `NAME.ans` or `NAME.out`, or `in/NAME.txt` with `out/NAME.txt`, or
/// named in one of the other ways that judges have, such as `input1.txt` beside `output1.txt`.
/// Letter case does not count, and hidden files are passed over.
pub fn find_cases(folder: &Path) -> Result<Vec<Case>, Error> {
    survey(folder).map(|survey| survey.cases)
}

/// Whether a file at this path under a cases folder could be part of a case.
pub fn looks_like_case(path: &Path) -> bool {
    Name::new(&path.to_string_lossy()).looks_like_case()
}

pub fn survey(folder: &Path) -> Result<Survey, Error> {
    fs::read_dir(folder).map_err(at(folder))?;
    let files = list_files(&path::absolute(folder)?)?;
    let mut by_lowercase: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        by_lowercase.entry(file.name.to_lowercase()).or_default().push(index);
    }

    let (mut cases, mut is_used) = (Vec::new(), vec![false; files.len()]);
    for (index, input) in files.iter().enumerate() {
        let name = Name::new(&input.name);
        // `A.in` may take `a.out`, but only if there is no `a.in` that it could belong to.
        let has_twin = by_lowercase[&input.name.to_lowercase()].len() > 1;
        let find = |wanted: String| {
            let found = by_lowercase.get(&wanted.to_lowercase())?;
            let stem = |name: &str| Path::new(name).with_extension("");
            let is_exact = |index: &&usize| stem(&files[**index].name) == stem(&wanted);
            let exact =
                (has_twin || found.len() > 1).then(|| found.iter().find(is_exact)).flatten();
            exact.or(found.first().filter(|_| !has_twin)).copied()
        };
        let answers: Vec<usize> = name.answers().into_iter().filter_map(find).collect();
        if answers.is_empty() && !name.is_surely_input() {
            continue;
        }
        answers.iter().chain([&index]).for_each(|&index| is_used[index] = true);
        let answer = answers.first().map(|&index| &files[index]);
        // Opening a named pipe would wait for ever.
        if let Some(file) = answer.into_iter().chain([input]).find(|file| !file.is_regular) {
            fs::metadata(&file.path).map_err(at(&file.path))?;
            return Err(at(&file.path)(io::Error::other("not a regular file")));
        }
        cases.push(Case::new(
            name.case_name(),
            input.path.clone(),
            answer.map(|file| file.path.clone()),
        ));
    }
    cases.sort_by(|a, b| {
        natord::compare_ignore_case(&a.name, &b.name).then_with(|| a.input.cmp(&b.input))
    });

    let unused = files.into_iter().zip(is_used).filter(|(_, is_used)| !is_used);
    let mut strays: Vec<String> = unused.map(|(file, _)| file.name).collect();
    strays.retain(|name| Name::new(name).looks_like_case());
    strays.sort();
    Ok(Survey { cases, strays })
}

/// Everything but folders.
fn list_files(root: &Path) -> Result<Vec<Entry>, Error> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_skipped = |entry: &walkdir::DirEntry| {
        let is_aside = |name: &str| SKIPPED_FOLDERS.contains(&name) || name.ends_with(".files");
        is_hidden(entry.file_name())
            || entry.file_type().is_dir() && entry.file_name().to_str().is_some_and(is_aside)
    };
    let walk = WalkDir::new(root).min_depth(1).follow_links(true);
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_skipped(entry)) {
        let (is_regular, path) = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => (entry.file_type().is_file(), entry.into_path()),
            Err(error) => match error.path().unwrap_or(root).to_path_buf() {
                _ if error.loop_ancestor().is_some() => continue,
                path if path.file_name().is_some_and(is_hidden) => continue,
                // A broken link is an error only if it turns out to be part of a case.
                path if path.is_symlink() && !path.exists() => (false, path),
                path => return Err(at(&path)(error.into())),
            },
        };
        let name = text(path.strip_prefix(root).unwrap_or(&path).as_os_str());
        files.push(Entry { path, name, is_regular });
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Two names that are not UTF-8 must stay two.
fn text(name: &OsStr) -> String {
    name.to_str().map_or_else(|| name.as_encoded_bytes().escape_ascii().to_string(), String::from)
}
