//! The tree of cases under `data/`, and the settings that its folders hand down.

use super::{Header, scoring};
use crate::package::{Package, PackageCase, file_name, listing, yaml};
use crate::settings::partial::PartialRules;
use anyhow::{Context, Result, bail, ensure};
use judge_harness::Case;
use serde_json::Value;
use std::path::Path;

/// Folders of links can make a loop.
const DEEPEST: usize = 16;
const LEGACY_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range \
    input_validator_flags output_validator_flags";
/// These pass from a group to its cases, and the next do not.
const CASE_KEYS: &str = "args input_validator_args output_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description";
const GROUP_KEYS: &str = "max_score score_aggregation require_pass";

/// A folder of cases.
pub struct Folder {
    /// Its path under `data/`.
    pub name: String,
    /// With those that it inherits.
    pub keys: Value,
    pub has_own_keys: bool,
    /// In the order of judging.
    pub items: Vec<Item>,
}

pub enum Item {
    /// Its place among the package's cases.
    Case(usize),
    Folder(Folder),
}

struct Reader<'a> {
    data: &'a Path,
    header: &'a Header,
    rules: &'a PartialRules,
    cases: Vec<PackageCase>,
}

pub fn read(
    root: &Path,
    header: &Header,
    rules: &PartialRules,
    package: &mut Package,
) -> Result<()> {
    let mut reader = Reader { data: &root.join("data"), header, rules, cases: Vec::new() };
    let tree = reader.folder(String::new(), &Value::Null)?;
    // A new input is held to the rules of the secret ones.
    let secret = tree.items.iter().find_map(|item| match item {
        Item::Folder(folder) if folder.name == "secret" => Some(folder),
        _ => None,
    });
    let keys = &secret.unwrap_or(&tree).keys;
    package.rules = reader.rules_for(keys)?;
    let key = either(keys, "input_validator_args", "input_validator_flags");
    for validator in &mut package.rules.validators {
        let name =
            validator.source.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        validator.source.arguments = match &keys[key] {
            Value::Object(_) if keys[key]["name"] == *name => yaml::words(&keys[key], "flags")?,
            Value::Object(_) => yaml::words(&keys[key], &name)?,
            _ => yaml::words(keys, key)?,
        };
    }
    package.cases = reader.cases;
    if header.is_scoring {
        package.scoring = Some(scoring::groups(&tree, header, &mut package.cases)?);
    }
    Ok(())
}

/// Which of a setting's two names is used.
fn either<'a>(keys: &Value, newer: &'a str, older: &'a str) -> &'a str {
    if keys.get(newer).is_some() { newer } else { older }
}

/// The keys in a file over those that are inherited.
fn keys_over(inherited: &Value, file: &Path, known: &str) -> Result<Value> {
    let own = yaml::read(file)?;
    yaml::allow_only(&own, known)?;
    let mut keys = inherited.as_object().cloned().unwrap_or_default();
    keys.retain(|key, _| !GROUP_KEYS.split(' ').any(|own| own == key));
    keys.extend(own.as_object().cloned().unwrap_or_default());
    Ok(keys.into())
}

impl Reader<'_> {
    fn folder(&mut self, name: String, inherited: &Value) -> Result<Folder> {
        ensure!(name.split('/').count() <= DEEPEST, "data/{name} lies over {DEEPEST} folders deep");
        let path = self.data.join(&name);
        let within = |inner: &str| Path::new(&name).join(inner).to_string_lossy().into_owned();
        let (file, other, known) = match self.header.has_legacy_groups {
            true => ("testdata.yaml", "test_group.yaml", format!("{LEGACY_KEYS} {CASE_KEYS}")),
            false => ("test_group.yaml", "testdata.yaml", format!("{CASE_KEYS} {GROUP_KEYS}")),
        };
        ensure!(
            !path.join(other).exists(),
            "data/{} is not supported in a package whose groups go by {file}",
            within(other)
        );
        let keys = keys_over(inherited, &path.join(file), &known)
            .with_context(|| format!("data/{}", within(file)))?;
        if let Some(grading) = keys["grading"].as_str().filter(|&grading| grading != "default") {
            bail!("data/{}: `grading: {grading}` is not supported", within(file));
        }

        let mut entries = listing(&path);
        entries.sort_by_key(|entry| {
            if entry.is_dir() { entry.clone() } else { entry.with_extension("") }.into_os_string()
        });
        let mut items = Vec::new();
        for entry in entries {
            let own = file_name(&entry);
            let is_judged = !name.is_empty() || own == "sample" || own == "secret";
            if entry.is_dir() && is_judged && !own.ends_with(".files") {
                items.push(Item::Folder(self.folder(within(&own), &keys)?));
            } else if let Some(stem) = own.strip_suffix(".in") {
                ensure!(is_judged, "data/{own} is in neither data/sample nor data/secret");
                let case = self.case(&entry, within(stem), &name, &keys);
                self.cases.push(case.with_context(|| format!("data/{}", within(&own)))?);
                items.push(Item::Case(self.cases.len() - 1));
            } else if own.ends_with(".ans")
                && !entry.with_extension("in").exists()
                && !self.header.is_interactive
            {
                bail!("data/{} has no input beside it", within(&own));
            }
        }
        Ok(Folder { has_own_keys: path.join(file).exists(), name, keys, items })
    }

    fn case(&self, input: &Path, name: String, folder: &str, keys: &Value) -> Result<PackageCase> {
        ensure!(input.is_file(), "it is not a regular file");
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        ensure!(answer.is_some() || self.header.is_interactive, "it has no .ans beside it");
        let keys = match self.header.is_legacy {
            true => keys.clone(),
            false => {
                keys_over(keys, &input.with_extension("yaml"), CASE_KEYS).context("its .yaml")?
            }
        };
        let depth = if self.header.has_legacy_groups { DEEPEST } else { 2 };
        let group = Vec::from_iter(folder.split('/').take(depth)).join("/");
        Ok(PackageCase {
            arguments: yaml::words(&keys, "args")?,
            files: Some(input.with_extension("files")).filter(|files| files.is_dir()),
            ..PackageCase::new(
                Case::new(name, input.into(), answer),
                Some(group),
                self.rules_for(&keys)?,
            )
        })
    }

    fn rules_for(&self, keys: &Value) -> Result<PartialRules> {
        let key = either(keys, "output_validator_args", "output_validator_flags");
        let flags = [self.header.validator_flags.clone(), yaml::words(keys, key)?].concat();
        let flags = shlex::try_join(flags.iter().map(String::as_str))?;
        Ok(PartialRules {
            validator_flags: Some(flags).filter(|flags| !flags.is_empty()),
            ..self.rules.clone()
        })
    }
}
