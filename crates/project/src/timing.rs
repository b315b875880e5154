//! A package that states no time limit has it from its slowest accepted solution.

use crate::package::{AcceptedSolutions, Package};
use crate::settings::partial::PartialRules;
use crate::store::{self, cache_folder, name_for};
use crate::test_case::TestCase;
use crate::{Builder, Notice, Probe, Settings, Source};
use anyhow::{Result, ensure};
use judge_harness::Verdict;
use judge_runner::in_order;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::time::Duration;

/// How long an accepted solution may take on one case.
const MOST_SECONDS: f64 = 30.0;

pub(crate) struct Timing {
    package: PathBuf,
    accepted: AcceptedSolutions,
    /// The package's cases under its own rules, whatever the user's settings are.
    cases: Vec<TestCase>,
}

/// The slowest solution's time on its slowest case.
#[derive(serde::Serialize, serde::Deserialize)]
struct Slowest {
    seconds: f64,
    is_python: bool,
}

impl Timing {
    /// `None` if the package needs no timing.
    pub fn of(package: &Package) -> Result<Option<Self>> {
        let Some(accepted) = package.time_limit_from.clone() else { return Ok(None) };
        let cases = package.cases.iter().map(|own| {
            let lenient = PartialRules { time_limit: Some(MOST_SECONDS), ..own.rules.clone() };
            own.under(&lenient, &mut Vec::new())
        });
        let cases = cases.collect::<Result<_>>()?;
        Ok(Some(Timing { package: package.path.clone(), accepted, cases }))
    }

    /// The solutions are timed once, and again when the package changes.
    pub fn time_limit(&self, builder: &Builder) -> Result<Option<Duration>> {
        let state = Probe::Tree(self.package.clone()).read();
        let record = cache_folder()?.join("timings").join(name_for((&self.package, state)));
        let slowest = store::read(&record).or_else(|| {
            self.measure(builder).inspect(|slowest| _ = store::write(&record, slowest))
        });
        let Some(Slowest { seconds: slowest, is_python }) = slowest else {
            builder.warn("the package has no time limit, and no accepted solution to take one from; give --time-limit".into());
            return Ok(None);
        };
        let seconds = self.accepted.time_limit(slowest);
        builder.tell(Notice::Note(format!(
            "The time limit is {seconds} s, as the package's slowest accepted solution takes {slowest:.2} s here."
        )));
        if is_python {
            builder.warn("only Python solutions could be timed, and Kattis runs those under PyPy, so its limit may be far shorter".into());
        }
        Ok(Some(Duration::from_secs_f64(crate::positive("the time limit", seconds)?)))
    }

    fn measure(&self, builder: &Builder) -> Option<Slowest> {
        if let Some(seconds) = self.slowest_of(&self.accepted.sources, builder) {
            return Some(Slowest { seconds, is_python: false });
        }
        let seconds = self.slowest_of(&self.accepted.python_sources, builder)?;
        Some(Slowest { seconds, is_python: true })
    }

    fn slowest_of(&self, sources: &[Source], builder: &Builder) -> Option<f64> {
        let times = sources.iter().filter_map(|source| {
            builder.tell(Notice::Note(
                "Timing the package's accepted solutions, once, for its time limit.".into(),
            ));
            let warn = |cause: &_| {
                let name = source.path().file_name().unwrap_or_default().display().to_string();
                builder.warn(format!("accepted/{name} is not timed: {cause:#}"))
            };
            self.slowest_case(source, builder).inspect_err(warn).ok()
        });
        times.reduce(f64::max)
    }

    fn slowest_case(&self, source: &Source, builder: &Builder) -> Result<f64> {
        let Some(first) = self.cases.first() else { return Ok(0.0) };
        let compiled = builder.build(source, false)?.compiled(&source.name())?;
        let solution = compiled.within(first.rules.limits);
        let rules = TestCase::build_rules(&self.cases, builder)?;
        let time = |index: usize| {
            let case = &self.cases[index].case;
            let report = rules[index].judge(&solution, case)?;
            let verdict = report.verdict;
            ensure!(verdict == Verdict::Accepted, "it gets {verdict} on {}", case.name);
            Ok(report.cpu_time.as_secs_f64())
        };
        let mut slowest: f64 = 0.0;
        let jobs = Settings::default().job_count();
        let failure = in_order(0..self.cases.len(), jobs, time, |seconds| match seconds {
            Ok(seconds) => {
                slowest = slowest.max(seconds);
                Continue(())
            }
            Err(cause) => Break(cause),
        });
        failure.map_or(Ok(slowest), Err)
    }
}
