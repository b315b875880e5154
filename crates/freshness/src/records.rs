//! The record, beside each compiled file, of the sources that it was built from.

use crate::messages::{Artifact, Messages};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Call it after each build, which began at `started`. It records what Cargo compiled, and returns
/// the ids of the packages that Cargo reused and that are not known to match their sources. Those
/// need `cargo clean --package` and another build.
pub fn stale_packages(
    messages: &Messages,
    workspace_root: &Path,
    started: SystemTime,
) -> Vec<String> {
    let mut stale = Vec::new();
    for artifact in messages.artifacts.iter().filter(|artifact| artifact.is_local()) {
        let Some(compiled) = artifact.filenames.first() else { continue };
        let record = compiled.with_added_extension("sources");
        let sources = messages.sources_of(artifact, workspace_root).paths;
        let digest = digest(artifact, compiled, &sources);
        if artifact.fresh {
            if fs::read_to_string(record).ok() != Some(digest) {
                stale.push(artifact.package_id.clone());
            }
        } else if sources.iter().any(|path| path.is_file() && has_changed_since(path, started)) {
            // The compiler may have read it before it was saved.
            let _ = fs::remove_file(record);
        } else {
            // Without its record, a crate is only built once more.
            let _ = fs::write(record, digest);
        }
    }
    stale.sort();
    stale.dedup();
    stale
}

/// Whether a file, or the link to it, was written or moved since then. It goes by the change time,
/// which cannot be set back.
pub fn has_changed_since(path: &Path, time: SystemTime) -> bool {
    let change_time = |file: fs::Metadata| {
        SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
    };
    // A time in the future comes from another machine's clock, and would count for ever.
    let period = time..=SystemTime::now();
    let files = [path.metadata(), path.symlink_metadata()].into_iter().flatten();
    files.map(change_time).any(|changed| period.contains(&changed))
}

fn digest(artifact: &Artifact, compiled: &Path, sources: &[PathBuf]) -> String {
    let mut hasher = DefaultHasher::new();
    // A build by the user's own `cargo` replaces the compiled file and leaves the record.
    compiled.metadata().ok().map(|file| (file.len(), file.modified().ok())).hash(&mut hasher);
    artifact.package_id.hash(&mut hasher);
    for path in sources {
        if path.is_dir() {
            hash_folder(path, &mut hasher);
        } else {
            (path, path.is_file().then(|| fs::read(path).ok())).hash(&mut hasher);
        }
    }
    format!("{:016x}", hasher.finish())
}

/// A folder may hold large files that nothing reads, so these count by their change times.
fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) {
    let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten());
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (name, path) = (entry.file_name(), entry.path());
        if name == "target" || name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        // Links to folders are not followed, as they may multiply without end.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            hash_folder(&path, hasher);
        } else if let Ok(file) = path.metadata() {
            (path, file.ino(), file.len(), file.ctime(), file.ctime_nsec()).hash(hasher);
        }
    }
}
