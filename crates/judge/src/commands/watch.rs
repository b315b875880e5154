//! `--watch`. It polls, which also works on the network and WSL mounts that send no file events.

use crate::settings::Settings;
use crate::workspace::{Problem, starting_folder};
use crate::{Status, terminal};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;
use walkdir::{DirEntry, WalkDir};

const INTERVAL: Duration = Duration::from_millis(150);
/// In a watched folder only these count, and whatever is in `FOLDERS`, so that a program's own
/// files set off no new round.
const EXTENSIONS: [&str; 5] = ["rs", "toml", "in", "out", "ans"];
const FOLDERS: [&str; 3] = ["src", "in", "out"];

/// Files and folders, each with its state just before it was used. `None` watches nothing.
pub struct Watched(Option<BTreeMap<PathBuf, u64>>);

impl Watched {
    pub fn disabled() -> Self {
        Watched(None)
    }

    fn add(&mut self, path: PathBuf) {
        if let Some(paths) = &mut self.0 {
            paths.entry(path).or_insert_with_key(|path| fingerprint(path));
        }
    }

    pub fn add_problem(&mut self, problem: Problem) {
        self.add(problem.workspace.root.join("Cargo.toml"));
        problem.source_folders().into_iter().for_each(|folder| self.add(folder));
    }

    pub fn add_settings(&mut self, settings: &Settings) {
        settings.cases.iter().for_each(|folder| self.add(folder.clone()));
        settings.referee_words().into_iter().for_each(|path| self.add_unless_folder(path));
    }

    /// Any word of a command may be its source file, even one that does not exist yet.
    pub fn add_command(&mut self, command: Option<&str>) {
        let words = command.and_then(shlex::split).unwrap_or_default();
        words.into_iter().for_each(|word| self.add_unless_folder(word.into()));
    }

    fn add_unless_folder(&mut self, path: PathBuf) {
        if !path.is_dir() {
            self.add(path);
        }
    }
}

/// Runs `round` for ever: once, and again after each change to what it has asked to watch.
pub fn repeat(round: impl Fn(&mut Watched) -> Result<Status>) -> Result<Status> {
    let mut paths = BTreeMap::new();
    loop {
        // What earlier rounds watched stays, for one that a broken manifest stops early.
        let mut watched = Watched(Some(paths));
        let outcome = round(&mut watched);
        if outcome.is_err() && watched.0.as_ref().is_some_and(BTreeMap::is_empty) {
            let start = starting_folder()?;
            let root =
                start.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()).last();
            let Some(root) = root else { return outcome };
            watched.add(root.to_path_buf());
        }
        terminal::or_report(outcome);
        terminal::note("Watching for changes; Ctrl-C stops.\n");

        paths = watched.0.unwrap_or_default();
        while !refresh(&mut paths) {}
        // An editor may save in several steps.
        while refresh(&mut paths) {}
    }
}

/// Waits a moment, and says whether anything has changed.
fn refresh(paths: &mut BTreeMap<PathBuf, u64>) -> bool {
    sleep(INTERVAL);
    let changed =
        paths.iter_mut().map(|(path, known)| std::mem::replace(known, fingerprint(path)) != *known);
    changed.filter(|&changed| changed).count() > 0
}

fn fingerprint(path: &Path) -> u64 {
    let is_among =
        |names: &[&str], name: &OsStr| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    let counts = |entry: &DirEntry| {
        let inner = entry.path().strip_prefix(path).unwrap_or(entry.path());
        let is_wanted = if entry.file_type().is_dir() {
            entry.file_name() != "target"
        } else {
            inner.extension().is_some_and(|extension| is_among(&EXTENSIONS, extension))
                || inner.iter().any(|folder| is_among(&FOLDERS, folder))
        };
        entry.depth() == 0 || (is_wanted && !entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let mut hasher = DefaultHasher::new();
    let entries =
        WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(counts);
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        let state = entry
            .metadata()
            .ok()
            .map(|file| (file.modified().ok(), file.len(), file.ino(), file.mode()));
        (entry.path(), state).hash(&mut hasher);
    }
    hasher.finish()
}
