//! Finds inputs and their answers in a folder.

use crate::error::{Error, at};
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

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

/// The cases in `folder` and its subfolders, in natural order (1, 2, 10).
///
/// An input is `NAME.in` or `in/NAME.txt`. Its answer is the first that exists of `NAME.ans`,
/// `NAME.out` and, for an input in `in/`, `NAME.txt`, `NAME.ans` or `NAME.out` in `out/`. `.ans`
/// comes first because those who keep answers there often keep their own output in `.out`.
/// Letter case does not count, and hidden files are passed over.
pub fn find_cases(folder: &Path) -> Result<Vec<Case>, Error> {
    fs::read_dir(folder).map_err(at(folder))?;
    let root = path::absolute(folder)?;
    let files = list_files(&root)?;
    let mut by_lowercase: HashMap<String, Vec<&PathBuf>> = HashMap::new();
    for file in &files {
        by_lowercase.entry(lowercase(file)).or_default().push(file);
    }

    let mut cases = Vec::new();
    for input in files.iter().filter(|file| is_input(file)) {
        // `A.in` may take `a.out`, but only if there is no `a.in` that it could belong to.
        let has_twin = by_lowercase[&lowercase(input)].len() > 1;
        let find = |wanted: PathBuf| {
            let found = by_lowercase.get(&lowercase(&wanted))?;
            let exact =
                found.iter().find(|file| file.with_extension("") == wanted.with_extension(""));
            exact.or(found.first().filter(|_| !has_twin)).map(|file| root.join(file))
        };
        let name = input.with_extension("").to_string_lossy().into_owned();
        cases.push(Case::new(
            name,
            root.join(input),
            answer_paths(input).into_iter().find_map(find),
        ));
    }
    for file in cases.iter().flat_map(|case| case.answer.iter().chain([&case.input])) {
        // Opening a named pipe would wait for ever.
        if !fs::metadata(file).map_err(at(file))?.is_file() {
            return Err(at(file)(io::Error::other("not a regular file")));
        }
    }
    cases.sort_by_cached_key(|case| (natural_key(&case.name), case.input.clone()));
    Ok(cases)
}

/// Everything but folders, relative to `root`.
fn list_files(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => match error.path().unwrap_or(root).to_path_buf() {
                _ if error.loop_ancestor().is_some() => continue,
                path if path.file_name().is_some_and(is_hidden) => continue,
                // A broken link is an error only if it turns out to be part of a case.
                path if path.is_symlink() && !path.exists() => path,
                path => return Err(at(&path)(error.into())),
            },
        };
        files.extend(path.strip_prefix(root).ok().map(Path::to_path_buf));
    }
    Ok(files)
}

fn lowercase(path: &Path) -> String {
    format!("{path:?}").to_lowercase()
}

fn is(name: Option<&OsStr>, expected: &str) -> bool {
    name.is_some_and(|name| name.eq_ignore_ascii_case(expected))
}

fn input_folder(file: &Path) -> Option<&Path> {
    file.parent().filter(|folder| is(folder.file_name(), "in"))
}

fn is_input(file: &Path) -> bool {
    is(file.extension(), "in") || (is(file.extension(), "txt") && input_folder(file).is_some())
}

fn answer_paths(input: &Path) -> Vec<PathBuf> {
    let mut paths = vec![input.with_extension("ans"), input.with_extension("out")];
    if let (Some(folder), Some(name)) = (input_folder(input), input.file_name()) {
        let twin = folder.with_file_name("out").join(name);
        paths.extend(["txt", "ans", "out"].map(|extension| twin.with_extension(extension)));
    }
    paths
}

/// Numbers sort before words, and by value: by their length without leading zeros, then as text.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        if !run[0].is_ascii_digit() {
            return (usize::MAX, run.to_ascii_lowercase());
        }
        let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
        (digits.len(), digits)
    };
    runs.map(key).collect()
}
