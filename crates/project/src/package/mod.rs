//! Cases that come with their own rules. Each format is one loader.

pub mod archive;
mod compete;
mod kattis;
mod polygon;
mod yaml;

use crate::Source;
use crate::cases::TestCase;
use crate::settings::partial::PartialRules;
use anyhow::{Context, Result, ensure};
use judge_harness::internal::{Group, Worth};
use judge_harness::{Case, Scratch};
use std::cell::RefCell;
use std::path::{self, Path, PathBuf};

#[derive(Default)]
pub struct Package {
    pub path: PathBuf,
    pub title: Option<String>,
    /// The rules for an input that is not among its cases.
    pub rules: PartialRules,
    pub cases: Vec<PackageCase>,
    pub scoring: Option<Group>,
    /// Why each input validator that is not in `rules` cannot be run.
    pub unsupported_validators: Vec<String>,
    /// Set if it states no time limit.
    pub time_limit_from: Option<AcceptedSolutions>,
    pub warnings: Vec<String>,
    /// Holds whatever had to be unpacked or written out.
    pub scratch: Option<Scratch>,
}

/// The solutions whose time gives a package its limit, and how.
#[derive(Clone)]
pub struct AcceptedSolutions {
    pub sources: Vec<Source>,
    multiplier: f64,
    /// The limit is a whole multiple of this many seconds.
    resolution: f64,
}

impl AcceptedSolutions {
    /// In seconds, from the slowest solution's time.
    pub fn time_limit(&self, slowest: f64) -> f64 {
        (slowest * self.multiplier / self.resolution).ceil().max(1.0) * self.resolution
    }
}

pub struct PackageCase {
    pub case: Case,
    pub group: Option<String>,
    pub rules: PartialRules,
    /// The solution's arguments, and a folder of files for it.
    pub arguments: Vec<String>,
    pub files: Option<PathBuf>,
    pub worth: Option<Worth>,
}

impl PackageCase {
    fn new(case: Case, group: Option<String>, rules: PartialRules) -> Self {
        PackageCase { case, group, rules, arguments: Vec::new(), files: None, worth: None }
    }

    /// The case as it is judged under `rules`, which are its own with whatever overrides them.
    pub fn under(&self, rules: &PartialRules, warnings: &mut Vec<String>) -> Result<TestCase> {
        let mut rules =
            rules.complete(warnings).with_context(|| format!("case {}", self.case.name))?;
        rules.environment.arguments = self.arguments.clone();
        rules.environment.files = self.files.clone();
        rules.worth = self.worth;
        Ok(TestCase { case: self.case.clone(), group: self.group.clone(), rules: rules.into() })
    }
}

/// What a loader is given.
struct Opening<'a> {
    /// The package's folder, or its file if it is only one.
    root: &'a Path,
    /// An empty folder that lasts as long as the package.
    scratch: &'a Path,
    warnings: RefCell<Vec<String>>,
}

impl Opening<'_> {
    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }
}

type Loader = fn(&Opening) -> Result<Package>;

/// The file that marks a folder as a package, and its loader.
const FORMATS: [(&str, Loader); 3] = [
    ("problem.yaml", kattis::load),
    ("problem.xml", polygon::load),
    ("domjudge-problem.ini", kattis::load),
];

pub fn open(path: &Path) -> Result<Package> {
    ensure!(path.exists(), "there is no such file or folder");
    let origin = path::absolute(path)?;
    let is_yaml = path.extension().is_some_and(|end| end == "yml" || end == "yaml");
    let scratch = if path.is_file() && !is_yaml { archive::unpack(path)? } else { Scratch::new()? };
    let (root, load) = match path.is_file() {
        true if is_yaml => (origin.clone(), compete::load as Loader),
        true => recognise(scratch.path())?,
        false => recognise(&origin)?,
    };
    let written = scratch.path().join(".written");
    fs_err::create_dir(&written)?;
    let opening = Opening { root: &root, scratch: &written, warnings: RefCell::default() };
    let package = load(&opening)?;
    Ok(Package {
        path: origin,
        warnings: opening.warnings.take(),
        scratch: Some(scratch),
        ..package
    })
}

/// A zip mostly holds the package's folder, and not its files directly.
fn recognise(folder: &Path) -> Result<(PathBuf, Loader)> {
    let mut inner = listing(folder);
    inner.retain(|path| path.is_dir() && !path.ends_with("__MACOSX"));
    let mut roots =
        [folder.to_path_buf()].into_iter().chain(inner.pop().filter(|_| inner.is_empty()));
    let found = roots.find_map(|root| {
        let (_, load) = FORMATS.iter().find(|(marker, _)| root.join(marker).is_file())?;
        Some((root, *load))
    });
    found.context(
        "it has no problem.yaml or problem.xml, so it is no package; for bare cases use --cases",
    )
}

/// What is in a folder, if it exists, by name. Packages ignore names that start with `.` or `-`.
fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let counted =
        entries.filter(|entry| !matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'-', ..]));
    let mut paths = Vec::from_iter(counted.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn number(key: &str, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("`{key}` must be a number, not `{}`", text.trim()))
}
