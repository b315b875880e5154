//! A package that states no time limit has it from its slowest accepted solution.

use super::{Header, program};
use crate::package::{Opening, Package, file_name, listing, yaml};
use crate::settings::layer::Layer;
use crate::store::{self, cache_folder, name_for};
use crate::{Notice, Probe};
use anyhow::Result;
use judge_harness::Verdict;
use judge_runner::in_order;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

/// How long such a solution may take on one case.
const PATIENCE_SECONDS: f64 = 30.0;

/// In seconds. The solutions are timed once, and again when the package changes.
pub fn derive(package: &Package, header: &Header, opening: &Opening) -> Result<Option<f64>> {
    let (builder, origin) = (opening.builder, opening.origin);
    let record =
        cache_folder()?.join("timings").join(name_for((origin, Probe::Tree(origin.into()).read())));
    let slowest = store::read(&record).or_else(|| {
        let solutions = listing(&opening.root.join("submissions/accepted"));
        let times = solutions.iter().filter_map(|path| {
            builder.tell(Notice::Note(
                "Timing the package's accepted solutions, once, for its time limit.".into(),
            ));
            let unusable = |cause: &_| {
                builder.warn(format!("accepted/{} is not timed: {cause:#}", file_name(path)))
            };
            slowest_case(path, package, opening).inspect_err(unusable).ok()
        });
        times.reduce(f64::max).inspect(|slowest| _ = store::write(&record, slowest))
    });
    let Some(slowest): Option<f64> = slowest else {
        builder.warn("the package has no time limit, and no accepted solution to take one from; give --time-limit".into());
        return Ok(None);
    };

    let limit =
        |keys, key, usual| yaml::optional_number(keys, key).map(|number| number.unwrap_or(usual));
    let seconds = if header.is_legacy {
        (slowest * limit(&header.limits, "time_multiplier", 5.0)?).round().max(1.0)
    } else {
        let step = limit(&header.limits, "time_resolution", 1.0)?;
        (slowest * limit(&header.limits["time_multipliers"], "ac_to_time_limit", 2.0)? / step)
            .ceil()
            .max(1.0)
            * step
    };
    builder.tell(Notice::Note(format!(
        "The time limit is {seconds} s, as the package's slowest accepted solution takes {slowest:.2} s here."
    )));
    Ok(Some(seconds))
}

fn slowest_case(path: &Path, package: &Package, opening: &Opening) -> Result<f64> {
    let source = program(path);
    let solution = opening
        .builder
        .build(&source, false)?
        .compiled(&source.name())?
        .within(package.layer.limits()?);
    let time = |entry: &crate::package::Entry| {
        let layer = Layer { time_limit: Some(PATIENCE_SECONDS), ..entry.layer.clone() };
        let report = entry.rules(&layer, opening.builder)?.judge(&solution, &entry.case)?;
        anyhow::ensure!(
            report.verdict == Verdict::Accepted,
            "it gets {} on {}",
            report.verdict,
            entry.case.name
        );
        Ok(report.cpu_time.as_secs_f64())
    };
    // The referees are built before the jobs start, and so only once.
    package.layer.rules(opening.builder)?;
    let mut slowest: f64 = 0.0;
    let jobs = crate::Settings::default().job_count();
    let failure = in_order(package.cases.iter(), jobs, time, |seconds| match seconds {
        Ok(seconds) => {
            slowest = slowest.max(seconds);
            Continue(())
        }
        Err(cause) => Break(cause),
    });
    failure.map_or(Ok(slowest), Err)
}
