//! Cargo goes by dates, and so reuses a build whose source has been replaced by an older file. Each
//! build of a crate on this disk is therefore noted with the contents that it was made from.

use cargo_metadata::Artifact;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// Notes what Cargo has just built. Returns the packages that it reused, and that are not known to match their sources.
pub fn doubtful(artifacts: &[Artifact]) -> Vec<&str> {
    // Cargo lists here every source of the program that is on this disk.
    let executable = artifacts.iter().find_map(|artifact| artifact.executable.as_ref());
    let list = executable.and_then(|path| fs::read_to_string(format!("{path}.d")).ok());
    let list = list.as_ref().and_then(|list| Some(list.split_once(": ")?.1.replace("\\ ", "\0")));
    let words = list.iter().flat_map(|list| list.split([' ', '\n']));
    let sources = Vec::from_iter(words.map(|word| word.replace('\0', " ")));

    let is_doubtful = |artifact: &&Artifact| {
        let (Some(product), Some(folder)) =
            (artifact.filenames.first(), artifact.manifest_path.parent())
        else {
            return false;
        };
        let mut hasher = DefaultHasher::new();
        for source in sources.iter().map(Path::new) {
            if artifact.executable.is_some() || source.starts_with(folder) {
                (source, fs::read(source).ok()).hash(&mut hasher);
            }
        }
        let note = format!("{product}.sources");
        let digest = format!("{}:{:x}", artifact.package_id, hasher.finish());
        if artifact.fresh {
            return fs::read_to_string(note).ok() != Some(digest);
        }
        let _ = fs::write(note, digest);
        false
    };
    let local = artifacts.iter().filter(|artifact| artifact.package_id.repr.starts_with("path+"));
    local.filter(is_doubtful).map(|artifact| artifact.package_id.repr.as_str()).collect()
}
