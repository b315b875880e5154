//! A Kattis package, in the legacy format or that of 2025-09.

mod data;
mod scoring;

use super::{AcceptedSolutions, Opening, Package, file_name, listing, number, yaml};
use crate::Source;
use crate::build::languages::is_supported;
use crate::files::folder_of;
use crate::settings::partial::{PartialReferee, PartialRules};
use crate::settings::{Compare, ProtocolName};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Keys that change no verdict.
const DESCRIPTIVE: &str = "name uuid author source source_url license rights_owner keywords version \
    credits embargo_until languages allow_file_writing";
const LIMITS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution \
    memory output code compilation_time compilation_memory validation_time validation_memory \
    validation_output validation_passes";

/// What problem.yaml says.
#[derive(Default)]
struct Header {
    is_legacy: bool,
    /// Packages from the time of the drafts have the legacy format's testdata.yaml.
    has_legacy_groups: bool,
    is_scoring: bool,
    is_interactive: bool,
    is_multi_pass: bool,
    has_own_validator: bool,
    validator_flags: Vec<String>,
    limits: Value,
}

pub fn load(opening: &Opening) -> Result<Package> {
    let root = opening.root;
    let keys = yaml::read(&root.join("problem.yaml")).context("problem.yaml")?;
    let header = Header::read(&keys, root).context("problem.yaml")?;
    let other_format = if header.is_legacy { "output_validator" } else { "output_validators" };
    for folder in ["include", "static_validator", other_format] {
        ensure!(
            listing(&root.join(folder)).is_empty(),
            "its folder {folder}/ is not supported in this format"
        );
    }
    if !header.has_own_validator && !listing(&root.join("output_validators")).is_empty() {
        opening.warn(
            "output_validators/ is not used, as problem.yaml lacks `validation: custom`".into(),
        );
    }
    refuse_constants(&keys, root)?;

    let mut package = Package { title: title(&keys, root), ..Package::default() };
    let mut rules = header.rules(root)?;
    for path in ["input_validators", "input_format_validators"]
        .iter()
        .flat_map(|name| listing(&root.join(name)))
    {
        if is_supported(&path) {
            rules.validators.push(referee(&path));
        } else if path.extension().is_none_or(|end| end != "h") {
            package
                .unsupported_validators
                .push(format!("the language of {} is not supported", file_name(&path)));
        }
    }
    data::read(root, &header, &rules, &mut package)?;
    if rules.time_limit.is_none() {
        package.time_limit_from = Some(header.accepted_solutions(root)?);
    }
    Ok(package)
}

fn program(path: &Path) -> Source {
    Source::packaged(folder_of(path), file_name(path), ".")
}

fn referee(path: &Path) -> PartialReferee {
    PartialReferee { source: program(path), protocol: Some(ProtocolName::Kattis) }
}

impl Header {
    fn read(keys: &Value, root: &Path) -> Result<Self> {
        let is_legacy = match keys["problem_format_version"].as_str().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" => true,
            "2023-07" | "2023-07-draft" | "2025-09" => false,
            other => bail!("the problem_format_version `{other}` is not supported"),
        };
        let own =
            if is_legacy { "validation validator_flags grading scoring" } else { "constants" };
        yaml::allow_only(keys, &format!("problem_format_version type limits {own} {DESCRIPTIVE}"))?;
        yaml::allow_only(&keys["limits"], LIMITS).context("`limits`")?;
        for key in ["grading", "scoring"] {
            yaml::allow_only(&keys[key], "objective show_test_data_groups")
                .with_context(|| format!("`{key}`"))?;
        }
        let mut data = WalkDir::new(root.join("data")).into_iter().flatten();
        let mut header = Header {
            is_legacy,
            has_legacy_groups: is_legacy || data.any(|file| file.file_name() == "testdata.yaml"),
            has_own_validator: !is_legacy && !listing(&root.join("output_validator")).is_empty(),
            validator_flags: yaml::words(keys, "validator_flags")?,
            limits: keys["limits"].clone(),
            ..Header::default()
        };
        for key in ["type", "validation"] {
            for word in yaml::words(keys, key)? {
                match word.as_str() {
                    "pass-fail" | "default" | "score" => {}
                    "scoring" => header.is_scoring = true,
                    "custom" => header.has_own_validator = true,
                    "interactive" => header.is_interactive = true,
                    "multi-pass" => header.is_multi_pass = true,
                    _ => bail!("`{key}: {word}` is not supported"),
                }
            }
        }
        Ok(header)
    }

    fn accepted_solutions(&self, root: &Path) -> Result<AcceptedSolutions> {
        let number =
            |keys, key, usual| anyhow::Ok(yaml::optional_number(keys, key)?.unwrap_or(usual));
        let (multiplier, resolution) = if self.is_legacy {
            (number(&self.limits, "time_multiplier", 5.0)?, 1.0)
        } else {
            let multiplier = number(&self.limits["time_multipliers"], "ac_to_time_limit", 2.0)?;
            (multiplier, number(&self.limits, "time_resolution", 1.0)?)
        };
        let sources =
            listing(&root.join("submissions/accepted")).iter().map(|path| program(path)).collect();
        Ok(AcceptedSolutions { sources, multiplier, resolution })
    }

    /// The rules that all its cases share.
    fn rules(&self, root: &Path) -> Result<PartialRules> {
        let limit = |key, usual: f64| {
            yaml::optional_number(&self.limits, key).map(|limit| limit.or(Some(usual)))
        };
        let mut rules = PartialRules {
            time_limit: stated_time_limit(root)?
                .or(yaml::optional_number(&self.limits, "time_limit")?),
            memory_limit: limit("memory", 2048.0)?,
            output_limit: limit("output", 8.0)?,
            referee_time_limit: limit("validation_time", 60.0)?,
            passes: Some(if self.is_multi_pass {
                limit("validation_passes", 2.0)?.unwrap_or(2.0) as u32
            } else {
                1
            }),
            ..PartialRules::default()
        };
        if !(self.has_own_validator || self.is_interactive || self.is_multi_pass) {
            rules.compare = Some(Compare::Kattis);
            return Ok(rules);
        }
        let mut programs = match self.is_legacy {
            true => listing(&root.join("output_validators")),
            false => vec![root.join("output_validator")],
        };
        programs.retain(|path| path.exists() && path.extension().is_none_or(|end| end != "h"));
        ensure!(!programs.is_empty(), "it needs an output validator, and has none");
        if let Some(path) = programs.iter().find(|path| !is_supported(path)) {
            bail!("the language of its output validator {} is not supported", file_name(path));
        }
        rules.checkers = programs.iter().map(|path| referee(path)).collect();
        if self.is_interactive {
            ensure!(
                programs.len() == 1,
                "an interactive problem with several output validators is not supported"
            );
            rules.interactor = rules.checkers.pop();
        }
        Ok(rules)
    }
}

/// DOMjudge's own files, which win over problem.yaml.
fn stated_time_limit(root: &Path) -> Result<Option<f64>> {
    let read =
        |name| fs::read_to_string(root.join(name)).ok().map(|text| text.replace('\u{feff}', ""));
    let settings = read("domjudge-problem.ini").unwrap_or_default();
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    match pairs.find(|(key, _)| key.trim() == "timelimit") {
        Some((_, value)) => number("timelimit", value.trim().trim_matches(['\'', '"'])).map(Some),
        None => read(".timelimit").map(|text| number(".timelimit", &text)).transpose(),
    }
}

/// A program that has `{{name}}` in it would run, and with the wrong value.
fn refuse_constants(keys: &Value, root: &Path) -> Result<()> {
    let Some(constants) = keys["constants"].as_object() else { return Ok(()) };
    let walk = |name| WalkDir::new(root.join(name)).follow_links(true).into_iter().flatten();
    let settings =
        walk("data").filter(|file| file.path().extension().is_some_and(|end| end == "yaml"));
    let files: Vec<PathBuf> =
        walk("output_validator").chain(settings).map(|file| file.into_path()).collect();
    for file in files {
        let text = fs::read_to_string(&file).unwrap_or_default();
        let is_used = |name: &&String| {
            ["}}", "."].iter().any(|end| text.contains(&format!("{{{{{name}{end}")))
        };
        if let Some(name) = constants.keys().find(is_used) {
            bail!("`constants` are not supported, and {} uses `{name}`", file_name(&file));
        }
    }
    Ok(())
}

fn title(keys: &Value, root: &Path) -> Option<String> {
    let names = &keys["name"];
    let name = names
        .get("en")
        .or(names.as_object().and_then(|names| names.values().next()))
        .unwrap_or(names);
    name.as_str().map(String::from).or_else(|| {
        listing(&root.join("problem_statement")).iter().find_map(|file| {
            let text = fs::read_to_string(file).ok()?;
            Some(text.split_once("\\problemname{")?.1.split_once('}')?.0.into())
        })
    })
}
