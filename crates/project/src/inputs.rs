//! What a build or a result was made from, and whether any of it has changed since.

use crate::store::hash;
use judge_harness::internal::looks_like_case;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};
use walkdir::{DirEntry, WalkDir};

/// One thing that can change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Probe {
    /// A file's bytes, or its absence. Dates play no part.
    Contents(PathBuf),
    /// A file's identity and the times of its last changes, one of which cannot be set back.
    Stamp(PathBuf),
    /// The stamps of a folder's sources and manifests.
    Sources(PathBuf),
    /// The stamps of a folder's cases, and not of a program's own files among them.
    Cases(PathBuf),
    /// The stamps of all its files.
    Tree(PathBuf),
    Variable(String),
}

impl Probe {
    pub(crate) fn read(&self) -> u64 {
        match self {
            Probe::Contents(path) => hash(path.is_file().then(|| fs::read(path).ok())),
            Probe::Stamp(path) => hash(path.metadata().ok().map(stamp)),
            Probe::Sources(folder) => stamps(folder, |inner| {
                inner.starts_with("src")
                    || inner.extension().is_some_and(|end| end == "rs" || end == "toml")
            }),
            Probe::Cases(folder) => stamps(folder, looks_like_case),
            Probe::Tree(folder) => stamps(folder, |_| true),
            Probe::Variable(name) => hash(env::var_os(name)),
        }
    }
}

fn stamp(file: fs::Metadata) -> [i64; 6] {
    let (number, length) = (file.ino() as i64, file.len() as i64);
    [number, length, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()]
}

fn stamps(folder: &Path, counts: fn(&Path) -> bool) -> u64 {
    let is_wanted = |entry: &DirEntry| {
        let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let is_wanted = if entry.file_type().is_dir() { inner != "target" } else { counts(inner) };
        entry.depth() == 0 || is_wanted && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted);
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    // A sum, since a folder's order is not fixed.
    files
        .map(|file| hash((file.path(), file.metadata().ok().map(stamp))))
        .fold(0, u64::wrapping_add)
}

/// Probes, each with its reading from when it was used.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<(Probe, u64)>", into = "Vec<(Probe, u64)>")]
pub struct Inputs(BTreeMap<Probe, u64>);

impl From<Vec<(Probe, u64)>> for Inputs {
    fn from(readings: Vec<(Probe, u64)>) -> Self {
        Inputs(readings.into_iter().collect())
    }
}

impl From<Inputs> for Vec<(Probe, u64)> {
    fn from(inputs: Inputs) -> Self {
        inputs.0.into_iter().collect()
    }
}

impl Inputs {
    /// Reads them now, before they are used.
    pub fn of(probes: impl IntoIterator<Item = Probe>) -> Self {
        let mut inputs = Inputs::default();
        inputs.add(probes);
        inputs
    }

    /// An earlier reading of the same probe stays.
    pub fn add(&mut self, probes: impl IntoIterator<Item = Probe>) {
        for probe in probes {
            self.0.entry(probe).or_insert_with_key(Probe::read);
        }
    }

    pub fn merge(&mut self, other: &Inputs) {
        for (probe, &reading) in &other.0 {
            self.0.entry(probe.clone()).or_insert(reading);
        }
    }

    /// Reads what a build that began at `started` turned out to use. A file that was saved since
    /// may not be what the compiler saw, so it counts as changed already.
    pub(crate) fn after_build(probes: Vec<Probe>, started: SystemTime, before: &Inputs) -> Self {
        let is_newer = |path: &Path| {
            let changed = |file: fs::Metadata| {
                SystemTime::UNIX_EPOCH
                    + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
            };
            let files = [path.metadata(), path.symlink_metadata()].into_iter().flatten();
            files.map(changed).any(|time| (started..=SystemTime::now()).contains(&time))
        };
        let read = |probe: Probe| {
            let now = probe.read();
            let is_doubtful = before.0.get(&probe).is_some_and(|&earlier| earlier != now)
                || matches!(&probe, Probe::Contents(path) if is_newer(path));
            (probe, if is_doubtful { 0 } else { now })
        };
        Inputs(probes.into_iter().map(read).collect())
    }

    pub fn is_current(&self) -> bool {
        self.0.iter().all(|(probe, &reading)| probe.read() == reading)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same probes, read again.
    pub fn refreshed(&self) -> Self {
        Inputs::of(self.0.keys().cloned())
    }

    /// For files that have moved together, as when a zip is unpacked again.
    pub(crate) fn moved(self, from: &Path, to: &Path) -> Self {
        let moved = |(probe, reading)| match &probe {
            Probe::Contents(path) if let Ok(inner) = path.strip_prefix(from) => {
                (Probe::Contents(to.join(inner)), reading)
            }
            _ => (probe, reading),
        };
        Inputs(self.0.into_iter().map(moved).collect())
    }
}
