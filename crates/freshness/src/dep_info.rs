//! The `.d` files in which rustc and Cargo list what a build read, in Make's syntax.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// What a build depends on.
#[derive(Debug, Default, PartialEq)]
pub struct Sources {
    /// Files, which need not exist, and folders.
    pub paths: Vec<PathBuf>,
    /// The names of environment variables.
    pub variables: Vec<String>,
}

/// Relative paths in it start at `base`, where the compiler ran.
pub fn read_dep_info(file: &Path, base: &Path) -> io::Result<Sources> {
    Ok(parse(&String::from_utf8_lossy(&fs::read(file)?), base))
}

fn parse(text: &str, base: &Path) -> Sources {
    let mut sources = Sources::default();
    for line in text.lines() {
        if let Some(variable) = line.strip_prefix("# env-dep:") {
            sources.variables.extend(variable.split('=').next().map(String::from));
        } else if let Some((_, list)) = line.split_once(": ").filter(|_| !line.starts_with('#')) {
            // No path holds a NUL, so it can stand for the spaces that do not end a path.
            for word in list.replace("\\ ", "\0").split(' ').filter(|word| !word.is_empty()) {
                let path = base.join(word.replace('\0', " "));
                sources.paths.extend(other_module_file(&path));
                sources.paths.push(path);
            }
        }
    }
    sources.paths.sort();
    sources.paths.dedup();
    sources
}

/// A module is in `NAME.rs` or `NAME/mod.rs`, and stops compiling when the other appears.
fn other_module_file(path: &Path) -> Option<PathBuf> {
    if path.ends_with("mod.rs") {
        Some(path.parent()?.with_added_extension("rs"))
    } else {
        (path.extension()? == "rs").then(|| path.with_extension("").join("mod.rs"))
    }
}

#[test]
fn paths_with_spaces_variables_and_both_files_of_a_module_are_read() {
    let text = "/out/a: my\\ data.txt /far/b/mod.rs\n\nmy\\ data.txt:\n\n# env-dep:NAME=a: b\n";
    let paths = ["/base/my data.txt", "/far/b/mod.rs", "/far/b.rs"].map(PathBuf::from).into();
    assert_eq!(parse(text, "/base".as_ref()), Sources { paths, variables: vec!["NAME".into()] });
}
