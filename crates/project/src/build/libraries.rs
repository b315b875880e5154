//! Keeps Cargo honest about libraries on this disk. Cargo goes by dates, and so misses a file that
//! is replaced by an older one.

use super::slot::read_dependencies;
use crate::files::folder_of;
use crate::{Inputs, Probe, store};
use cargo_metadata::Artifact;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What one compiled library or build script was made from.
#[derive(Serialize, Deserialize)]
struct Ledger {
    manifest: PathBuf,
    product: Inputs,
    sources: Inputs,
}

/// Its sources, or `None` if Cargo reused it and it is not known to match them.
pub fn vouch_for(
    artifact: &Artifact,
    root: &Path,
    store: &Path,
    started: SystemTime,
) -> Option<Inputs> {
    let product = artifact.filenames.first()?.as_std_path();
    let path = store.join("libraries").join(store::name_for(product));
    // Linking a file anew changes its stamp, and Cargo does that to a build script on each run.
    let is_script = artifact.target.is_custom_build();
    let probe = if is_script { Probe::Contents } else { Probe::Stamp };
    if artifact.fresh {
        let ledger: Ledger = store::read(&path)?;
        let is_its_own = artifact.manifest_path == ledger.manifest && ledger.product.is_current();
        return (is_its_own && ledger.sources.is_current()).then_some(ledger.sources);
    }

    let folder = folder_of(artifact.manifest_path.as_std_path());
    let stem = product.file_stem()?.to_string_lossy();
    let list =
        product.with_file_name(stem.strip_prefix("lib").unwrap_or(&stem)).with_added_extension("d");
    // A build script may read anything in its package.
    let listed = read_dependencies(&list, root).ok().filter(|_| !is_script);
    let probes = listed.unwrap_or(vec![Probe::Tree(folder.into())]);
    let sources = Inputs::after_build(probes, started, &Inputs::default());
    let ledger = Ledger {
        manifest: artifact.manifest_path.clone().into(),
        product: Inputs::of([probe(product.into())]),
        sources,
    };
    let _ = store::write(&path, &ledger);
    Some(ledger.sources)
}

/// The files that say what a package's targets are, whether or not they exist.
pub fn definition(manifest: &Path) -> [Probe; 3] {
    ["Cargo.toml", "build.rs", "src/lib.rs"]
        .map(|name| Probe::Contents(folder_of(manifest).join(name)))
}
