//! The settings of judging, as flags and as a manifest's keys, which are spelt alike.

pub(crate) mod partial;
mod rules;

use crate::Source;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

/// The greatest limit accepted, in seconds or MiB.
const LARGEST_LIMIT: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Compare {
    Lines,
    Tokens,
    Exact,
    Kattis,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ProtocolName {
    Testlib,
    Kattis,
    Atcoder,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ObjectiveName {
    Max,
    Min,
}

#[derive(Args, Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The folder or zip of cases [default: testdata/PROBLEM, or test/ beside a file]
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// A Kattis or Polygon package, as a folder or a zip, to take the cases and the rules from
    #[arg(long, value_name = "PATH")]
    pub package: Option<PathBuf>,
    /// Build with overflow checks, debug assertions and backtraces
    #[arg(long)]
    pub debug: bool,
    /// The crate's features to turn on, separated by commas
    #[arg(long, short = 'F', value_name = "LIST")]
    pub features: Vec<String>,
    /// Leave the crate's default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// How many to run side by side [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The file that the solution reads, in place of stdin
    #[arg(long, value_name = "NAME")]
    pub(crate) input_file: Option<String>,
    /// The file that the solution writes, in place of stdout
    #[arg(long, value_name = "NAME")]
    pub(crate) output_file: Option<String>,

    /// CPU time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, help_heading = "Limits")]
    pub(crate) time_limit: Option<f64>,
    /// Memory, the stack included [default: 256]
    #[arg(long, value_name = "MIB", allow_hyphen_values = true, help_heading = "Limits")]
    pub(crate) memory_limit: Option<f64>,
    /// Output for each case [default: 64]
    #[arg(long, value_name = "MIB", allow_hyphen_values = true, help_heading = "Limits")]
    pub(crate) output_limit: Option<f64>,

    /// How to compare the output with the answer [default: lines]
    #[arg(long, value_name = "MODE", help_heading = "Comparison")]
    pub(crate) compare: Option<Compare>,
    /// The absolute or relative error allowed in numbers
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Comparison")]
    pub(crate) tolerance: Option<f64>,
    /// Flags for --compare kattis or a Kattis checker or interactor, such as "float_tolerance 1e-6"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, help_heading = "Comparison")]
    pub(crate) validator_flags: Option<String>,
    /// A program that rules on each output, or on the interactor's log
    #[arg(long, value_name = "CMD", help_heading = "Comparison")]
    pub(crate) checker: Option<String>,
    /// A program that talks to the solution and rules on it
    #[arg(long, value_name = "CMD", help_heading = "Comparison")]
    pub(crate) interactor: Option<String>,
    /// How the checker or interactor is called [default: testlib]
    #[arg(long, value_name = "NAME", help_heading = "Comparison")]
    pub(crate) protocol: Option<ProtocolName>,
    /// The most runs that a Kattis checker or interactor may ask for [default: 2]
    #[arg(long, value_name = "N", help_heading = "Comparison")]
    pub(crate) passes: Option<NonZeroU32>,

    /// A program that starts the solution itself, and rules on it
    #[arg(long, value_name = "CMD", help_heading = "Optimisation")]
    pub(crate) tester: Option<String>,
    /// Which scores are better [default: max]
    #[arg(long, value_name = "WAY", help_heading = "Optimisation")]
    pub(crate) objective: Option<ObjectiveName>,
    /// A folder to keep each case's output in
    #[arg(long, value_name = "DIR", help_heading = "Optimisation")]
    pub outputs: Option<PathBuf>,

    /// Says whether an input is valid. Only `stress` has it as a flag.
    #[arg(skip)]
    pub validator: Option<String>,
    /// Where its commands run: the problem's folder, if these are a manifest's.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
}

impl Settings {
    /// Makes relative paths start in `folder`.
    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        let [cases, package, outputs] = [&self.cases, &self.package, &self.outputs]
            .map(|path| Some(folder.join(path.as_ref()?)));
        Settings { cases, package, outputs, folder: Some(folder.into()), ..self }
    }

    /// Whether a check with these flags can give other verdicts than one with none.
    pub fn changes_rules(&self) -> bool {
        *self
            != Settings {
                debug: self.debug,
                jobs: self.jobs,
                outputs: self.outputs.clone(),
                ..Settings::default()
            }
    }

    /// The checker, the interactor and the tester, as far as their commands can be read.
    pub(crate) fn referee_sources(&self) -> impl Iterator<Item = Source> {
        let commands = self.checker.iter().chain(&self.interactor).chain(&self.tester);
        commands.flat_map(|command| Source::command(command, self.folder.as_deref()))
    }

    /// Whether these settings may have a referee that needs no answer.
    pub fn may_need_no_answers(&self) -> bool {
        let is_scored = self.protocol == Some(ProtocolName::Atcoder) || self.objective.is_some();
        is_scored || self.interactor.is_some() || self.tester.is_some() || self.package.is_some()
    }

    /// The flags of `check` that give these settings again.
    pub fn to_flags(&self) -> Result<Vec<String>> {
        let keys = serde_json::to_value(Settings { jobs: None, validator: None, ..self.clone() })?;
        let flags = keys.as_object().into_iter().flatten().flat_map(|(key, value)| match value {
            Value::Null | Value::Bool(false) => Vec::new(),
            Value::Bool(true) => vec![format!("--{key}")],
            Value::String(text) => vec![format!("--{key}"), text.clone()],
            Value::Array(texts) => {
                let texts = texts.iter().filter_map(Value::as_str);
                texts.flat_map(|text| [format!("--{key}"), text.into()]).collect()
            }
            number => vec![format!("--{key}"), number.to_string()],
        });
        Ok(flags.collect())
    }

    /// How many to run side by side.
    pub fn job_count(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

pub fn positive(name: &str, value: f64) -> Result<f64> {
    ensure!(
        value > 0.0 && value <= LARGEST_LIMIT,
        "{name} must be above 0 and at most {LARGEST_LIMIT}, not {value}"
    );
    Ok(value)
}
