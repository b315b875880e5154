//! Asks Cargo which crates the binary is built from, and with which features.

use crate::Request;
use crate::error::{Error, Result, at};
use crate::model::{Crate, CrateId};
use crate::syntax::attributes::Options;
use cargo_metadata::semver::Version;
use cargo_metadata::{DependencyKind, Metadata, Package, PackageId, Target};
use std::collections::HashMap;
use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

/// `cargo SUBCOMMAND`, for the package of `manifest`.
pub fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--quiet", "--color=never", "--manifest-path"]).arg(manifest);
    command.current_dir(manifest.parent().unwrap_or(Path::new(".")));
    command
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.stdin(Stdio::null()).output().map_err(at(command.get_program().as_ref()))?;
    if !output.status.success() {
        return Err(Error::Tool(format!(
            "Cargo failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The binary first, then everything that it depends on.
pub fn gather(request: &Request) -> Result<Vec<Crate>> {
    let manifest = std::path::absolute(&request.manifest).map_err(at(&request.manifest))?;
    let json = output_of(
        cargo("metadata", &manifest).args(["--format-version=1", "--filter-platform=host-tuple"]),
    )?;
    let metadata: Metadata =
        serde_json::from_str(&json).map_err(|error| Error::Tool(error.to_string()))?;
    let package = metadata
        .root_package()
        .ok_or(Error::Tool(format!("{} is not a package", manifest.display())))?;
    let name = request.binary.as_deref().unwrap_or(&package.name);
    let named = || package.targets.iter().filter(|target| target.name == name);
    let binary = named()
        .find(|target| target.is_bin())
        .or(named().find(|target| target.is_example() && request.binary.is_some()))
        .ok_or(Error::Tool(format!("there is no binary named `{name}`")))?;

    // `metadata` merges the features of the whole workspace, where `tree` gives this package's own.
    let edges = if binary.is_example() { "--edges=normal,dev" } else { "--edges=normal" };
    let tree = output_of(
        cargo("tree", &manifest)
            .args([edges, "--prefix=none", "--format={f}|{p}"])
            .args(["--package", &package.id.repr]),
    )?;
    let mut features: HashMap<String, Options> = HashMap::new();
    for (enabled, package) in tree.lines().filter_map(|line| line.split_once('|')) {
        let name_and_version = package.split(' ').take(2).collect::<Vec<_>>().join(" ");
        let options = features.entry(name_and_version).or_default();
        enabled.split(',').for_each(|feature| options.set(&format!("feature={feature}")));
    }
    let mut graph = Graph {
        request,
        metadata: &metadata,
        features,
        crates: Vec::new(),
        libraries: HashMap::new(),
    };
    let user = graph.add(package, binary);
    if let Some(own_library) = graph.library(package) {
        let name = graph.crates[own_library].name.clone();
        graph.crates[user].externs.insert(name, own_library);
    }
    Ok(graph.crates)
}

/// Whether Cargo would take the judge's version, which may be partial or empty, for the same series.
fn is_compatible(offered: &str, locked: &Version) -> bool {
    let locked = [locked.major, locked.minor, locked.patch];
    let series = locked.iter().position(|&number| number > 0).unwrap_or(2);
    let offered = offered.split('.').map_while(|number| number.trim().parse::<u64>().ok());
    offered.zip(&locked[..=series]).all(|(offered, &locked)| offered == locked)
}

struct Graph<'a> {
    request: &'a Request,
    metadata: &'a Metadata,
    /// By "name vVERSION", for the packages that are really built.
    features: HashMap<String, Options>,
    crates: Vec<Crate>,
    libraries: HashMap<&'a PackageId, CrateId>,
}

impl<'a> Graph<'a> {
    fn features(&self, package: &Package) -> Option<&Options> {
        self.features.get(&format!("{} v{}", package.name, package.version))
    }

    fn library(&mut self, package: &'a Package) -> Option<CrateId> {
        self.features(package)?;
        let is_library = |target: &&Target| {
            target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
        };
        let target = package.targets.iter().find(is_library)?;
        let known = self.libraries.get(&package.id).copied();
        let id = known.unwrap_or_else(|| self.add(package, target));
        self.libraries.insert(&package.id, id);
        Some(id)
    }

    fn add(&mut self, package: &'a Package, target: &Target) -> CrateId {
        let refusal = if target.is_proc_macro() {
            Some("it is a procedural macro")
        } else if package.links.is_some() {
            Some("it links to native code")
        } else {
            None
        };
        let is_offered = |(name, version): &(String, String)| {
            *name == *package.name
                && package.source.is_some()
                && is_compatible(version, &package.version)
        };
        let id = self.crates.len();
        self.crates.push(Crate {
            package: package.clone(),
            name: target.name.replace('-', "_"),
            root_file: target.src_path.clone().into(),
            is_edition_2015: target.edition == cargo_metadata::Edition::E2015,
            options: self.features(package).cloned().unwrap_or_default(),
            is_provided: self.request.provided.iter().any(is_offered),
            refusal: refusal.map(String::from),
            externs: Default::default(),
            standard_names: ["std", "core", "alloc"].map(String::from).into(),
            macro_uses: Vec::new(),
            root: 0,
            alias: String::new(),
        });

        let metadata = self.metadata;
        let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let dependencies = nodes
            .filter(|node| node.id == package.id && refusal.is_none())
            .flat_map(|node| &node.deps);
        let is_linked = |kind| {
            kind == DependencyKind::Normal
                || (kind == DependencyKind::Development && target.is_example())
        };
        for dependency in dependencies {
            if dependency.dep_kinds.iter().any(|info| is_linked(info.kind))
                && let Some(library) = self.library(&metadata[&dependency.pkg])
            {
                self.crates[id].externs.insert(dependency.name.clone(), library);
            }
        }
        id
    }
}
