//! The rules of judging. A manifest overrides the defaults, and a flag overrides the manifest.

use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use judge_harness::{Comparison, Judge, Limits, Method, Program, Protocol, Tolerance};
use serde::Deserialize;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MIB: f64 = (1 << 20) as f64;
/// The greatest limit accepted, in seconds or MiB.
const LARGEST_LIMIT: f64 = 1e6;

#[derive(Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Compare {
    Lines,
    Tokens,
    Exact,
    Kattis,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum ProtocolName {
    Testlib,
    Kattis,
}

/// One layer of settings. The manifest's keys are spelt as the flags are.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The folder of cases [default: testdata/PROBLEM]
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Build with overflow checks, debug assertions and backtraces
    #[arg(long)]
    pub debug: bool,
    /// How many to run side by side [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// CPU time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, help_heading = "Limits")]
    time_limit: Option<f64>,
    /// Memory, the stack included [default: 256]
    #[arg(long, value_name = "MIB", allow_hyphen_values = true, help_heading = "Limits")]
    memory_limit: Option<f64>,
    /// Output for each case [default: 64]
    #[arg(long, value_name = "MIB", allow_hyphen_values = true, help_heading = "Limits")]
    output_limit: Option<f64>,

    /// How to compare the output with the answer [default: lines]
    #[arg(long, value_name = "MODE", help_heading = "Comparison")]
    compare: Option<Compare>,
    /// The absolute or relative error allowed in numbers, for lines and tokens
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Comparison")]
    tolerance: Option<f64>,
    /// Flags for --compare kattis, such as "float_tolerance 1e-6"
    #[arg(long, value_name = "FLAGS", help_heading = "Comparison")]
    validator_flags: Option<String>,
    /// A program that rules on each output, in place of a comparison
    #[arg(long, value_name = "CMD", help_heading = "Comparison")]
    checker: Option<String>,
    /// A program that talks to the solution and rules on it
    #[arg(long, value_name = "CMD", help_heading = "Comparison")]
    interactor: Option<String>,
    /// How the checker or interactor is called [default: testlib]
    #[arg(long, value_name = "NAME", help_heading = "Comparison")]
    protocol: Option<ProtocolName>,

    /// Where the checker or interactor runs: the problem's folder, if the manifest names it.
    #[arg(skip)]
    #[serde(skip)]
    referee_folder: Option<PathBuf>,
}

impl Settings {
    /// Makes relative paths start in `folder`.
    pub fn relative_to(self, folder: &Path) -> Self {
        let cases = self.cases.map(|cases| folder.join(cases));
        Settings { cases, referee_folder: Some(folder.to_path_buf()), ..self }
    }

    /// These flags over a manifest. A way of judging that a flag names replaces the manifest's,
    /// and so do the manifest's details that no longer apply.
    pub fn over(&self, manifest: &Settings) -> Self {
        let (flags, mut base) = (self.clone(), manifest.clone());
        if flags.referee().is_some() {
            (base.compare, base.tolerance, base.validator_flags) = (None, None, None);
        }
        if flags.referee().is_some() || flags.compares() {
            (base.checker, base.interactor, base.referee_folder) = (None, None, None);
        }
        match flags.compare {
            Some(Compare::Lines | Compare::Tokens) => base.validator_flags = None,
            Some(Compare::Kattis) => base.tolerance = None,
            Some(Compare::Exact) => (base.tolerance, base.validator_flags) = (None, None),
            None => {}
        }
        Settings {
            cases: flags.cases.or(base.cases),
            debug: flags.debug || base.debug,
            jobs: flags.jobs.or(base.jobs),
            time_limit: flags.time_limit.or(base.time_limit),
            memory_limit: flags.memory_limit.or(base.memory_limit),
            output_limit: flags.output_limit.or(base.output_limit),
            compare: flags.compare.or(base.compare),
            tolerance: flags.tolerance.or(base.tolerance),
            validator_flags: flags.validator_flags.or(base.validator_flags),
            checker: flags.checker.or(base.checker),
            interactor: flags.interactor.or(base.interactor),
            protocol: flags.protocol.or(base.protocol),
            referee_folder: base.referee_folder,
        }
    }

    /// The command of the checker or interactor.
    fn referee(&self) -> Option<&str> {
        self.checker.as_deref().or(self.interactor.as_deref())
    }

    /// Each word of that command, taken as a path.
    pub fn referee_words(&self) -> Vec<PathBuf> {
        let folder = self.referee_folder.clone().unwrap_or_default();
        let words = self.referee().and_then(shlex::split).unwrap_or_default();
        words.iter().map(|word| folder.join(word)).collect()
    }

    /// The flags that give these settings again.
    pub fn to_flags(&self) -> Vec<String> {
        fn name(choice: impl ValueEnum) -> Option<String> {
            Some(choice.to_possible_value()?.get_name().to_string())
        }
        let number = |value: Option<f64>| value.map(|value| value.to_string());
        let values = [
            ("--cases", self.cases.as_ref().map(|path| path.to_string_lossy().into_owned())),
            ("--time-limit", number(self.time_limit)),
            ("--memory-limit", number(self.memory_limit)),
            ("--output-limit", number(self.output_limit)),
            ("--compare", self.compare.and_then(name)),
            ("--tolerance", number(self.tolerance)),
            ("--validator-flags", self.validator_flags.clone()),
            ("--checker", self.checker.clone()),
            ("--interactor", self.interactor.clone()),
            ("--protocol", self.protocol.and_then(name)),
        ];
        let given = values.into_iter().filter_map(|(flag, value)| Some([flag.to_string(), value?]));
        given.flatten().chain(self.debug.then(|| "--debug".to_string())).collect()
    }

    fn compares(&self) -> bool {
        self.compare.is_some() || self.tolerance.is_some() || self.validator_flags.is_some()
    }

    pub fn cases_folder(&self) -> Result<&Path> {
        self.cases.as_deref().context("--cases DIR is missing")
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn judge(&self, solution: Program) -> Result<Judge> {
        let mut judge = Judge::new(solution);
        judge.limits = self.limits()?;
        judge.method = self.method()?;
        Ok(judge)
    }

    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        if let Some(seconds) = self.time_limit {
            limits.cpu_time = Duration::from_secs_f64(positive("time-limit", seconds)?);
        }
        if let Some(mib) = self.memory_limit {
            limits.memory_bytes = (positive("memory-limit", mib)? * MIB) as u64;
        }
        if let Some(mib) = self.output_limit {
            limits.output_bytes = (positive("output-limit", mib)? * MIB) as u64;
        }
        Ok(limits)
    }

    fn method(&self) -> Result<Method> {
        let Some(command) = self.referee() else { return self.comparison().map(Method::Compare) };
        ensure!(
            self.checker.is_none() || self.interactor.is_none(),
            "give a checker or an interactor, not both"
        );
        ensure!(
            self.tolerance.is_none() && self.validator_flags.is_none(),
            "a checker or interactor takes the place of tolerance and validator-flags; leave one out"
        );
        let mut referee = program(command)?;
        if let Some(folder) = &self.referee_folder {
            referee = referee.in_folder(folder);
        }
        let protocol = match self.protocol {
            Some(ProtocolName::Kattis) => Protocol::Kattis,
            Some(ProtocolName::Testlib) | None => Protocol::Testlib,
        };
        Ok(match self.checker {
            Some(_) => Method::Checker(referee, protocol),
            None => Method::Interactor(referee, protocol),
        })
    }

    fn comparison(&self) -> Result<Comparison> {
        let tolerance = self.tolerance.map(Tolerance::new).transpose()?;
        if let Some(bound) = self.tolerance.filter(|&bound| bound >= 1.0) {
            terminal::warn(&format!(
                "a tolerance of {bound:e} accepts nearly any number; one in a million is 1e-6"
            ));
        }
        Ok(
            match (
                self.compare.unwrap_or(Compare::Lines),
                tolerance,
                self.validator_flags.as_deref(),
            ) {
                (Compare::Lines, _, None) => Comparison::lines(tolerance),
                (Compare::Tokens, _, None) => Comparison::tokens(tolerance),
                (Compare::Exact, None, None) => Comparison::exact(),
                (Compare::Kattis, None, flags) => Comparison::kattis(flags.unwrap_or(""))?,
                (Compare::Kattis, ..) => bail!(
                    "with `--compare kattis`, give the tolerance as --validator-flags \"float_tolerance X\""
                ),
                (_, _, Some(_)) => bail!("validator-flags needs `--compare kattis`"),
                (Compare::Exact, ..) => {
                    bail!("a tolerance needs `--compare lines` or `--compare tokens`")
                }
            },
        )
    }
}

pub fn positive(name: &str, value: f64) -> Result<f64> {
    ensure!(
        value > 0.0 && value <= LARGEST_LIMIT,
        "{name} must be above 0 and at most {LARGEST_LIMIT}, not {value}"
    );
    Ok(value)
}

/// Splits a command into words as a shell would.
pub fn program(command: &str) -> Result<Program> {
    let words = shlex::split(command)
        .with_context(|| format!("the command `{command}` has an unclosed quote"))?;
    let (path, arguments) = words.split_first().context("a command is empty")?;
    Ok(Program::new(path).with_arguments(arguments))
}
