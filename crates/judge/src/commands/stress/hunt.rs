//! Tries generated inputs on all cores, and after a failure looks for a smaller one.

use crate::terminal;
use anyhow::{Context, Result, bail};
use judge_harness::{Case, Judge, Method, Program, Report, Scratch, Verdict};
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const SHRINKING: Duration = Duration::from_secs(2);

pub struct Counterexample {
    pub seed: u64,
    pub size: u64,
    pub case: Case,
    pub report: Report,
    bytes: u64,
    /// Holds the case's files.
    _folder: Scratch,
}

pub struct Hunt {
    judge: Judge,
    reference: Program,
    generator: Program,
    first_seed: u64,
    jobs: usize,
    trials: AtomicU64,
}

/// Small inputs are quick and fail legibly, so three trials in four go round the sizes 1 to 20. The
/// fourth strides through all 100 sizes, and reaches the largest early.
fn size_of(trial: u64) -> u64 {
    match trial % 4 {
        3 if trial > 3 => 100 - (trial / 4 - 1) * 37 % 100,
        _ => 1 + (trial - trial / 4) % 20,
    }
}

impl Hunt {
    pub fn new(
        judge: Judge,
        reference: Program,
        generator: Program,
        first_seed: u64,
        jobs: usize,
    ) -> Self {
        Hunt { judge, reference, generator, first_seed, jobs, trials: AtomicU64::new(0) }
    }

    pub fn tried(&self) -> u64 {
        self.trials.load(Relaxed)
    }

    /// The smallest failing input found, if one turns up within `duration`.
    pub fn search(&self, duration: Duration) -> Result<Option<Counterexample>> {
        let best: Mutex<Option<Counterexample>> = Mutex::new(None);
        let smallest_size = || best.lock().ok()?.as_ref().map(|found| found.size);
        let attempt = |trial: u64, size: u64| {
            if let Some(found) = self.attempt(self.first_seed.wrapping_add(trial), size)?
                && let Ok(mut best) = best.lock()
                && best
                    .as_ref()
                    .is_none_or(|best| (found.bytes, found.size) < (best.bytes, best.size))
            {
                *best = Some(found);
            }
            Ok(())
        };

        let searched = self.in_parallel("searching", duration, |trial| {
            attempt(trial, size_of(trial)).map(|()| smallest_size().is_none())
        });
        if smallest_size().is_none() {
            return searched.map(|()| None);
        }
        // A failure is in hand, and trouble with another input takes nothing from it.
        let shrunk = self.in_parallel("shrinking", SHRINKING, |trial| {
            // Multiples of the golden ratio spread evenly over the sizes, however few are tried.
            let fraction = (trial as f64 * 0.618_033_988_749_895).fract();
            attempt(trial, 1 + (fraction * smallest_size().unwrap_or(1) as f64) as u64)
                .map(|()| true)
        });
        if let Err(error) = searched.and(shrunk) {
            terminal::warn(&format!("{error:#}"));
        }
        Ok(best.into_inner().ok().flatten())
    }

    /// Runs numbered trials until the time is up, or one returns false or an error.
    fn in_parallel(
        &self,
        activity: &str,
        duration: Duration,
        trial: impl Fn(u64) -> Result<bool> + Sync,
    ) -> Result<()> {
        let (started, stop) = (Instant::now(), AtomicBool::new(false));
        let bar = terminal::progress(duration.as_millis() as u64);
        let work = || loop {
            let outcome = trial(self.trials.fetch_add(1, Relaxed));
            bar.set_position(started.elapsed().as_millis() as u64);
            bar.set_message(format!("{activity}: {} inputs", self.tried()));
            if !matches!(outcome, Ok(true)) || stop.load(Relaxed) || started.elapsed() >= duration {
                stop.store(true, Relaxed);
                return outcome.map(drop);
            }
        };
        let outcome = thread::scope(|scope| {
            let jobs: Vec<_> = (0..self.jobs.min(256)).map(|_| scope.spawn(work)).collect();
            jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
        });
        bar.finish_and_clear();
        outcome
    }

    fn attempt(&self, seed: u64, size: u64) -> Result<Option<Counterexample>> {
        let folder = Scratch::new()?;
        let (input, answer) = (folder.path().join("input"), folder.path().join("answer"));
        let failed = |role| format!("the {role} failed on seed {seed} and size {size}");
        let generator = self.generator.clone().with_arguments([seed.to_string(), size.to_string()]);
        self.assist(&generator, None, &input).with_context(|| failed("generator"))?;
        // An interactor knows the answer itself.
        let answer = (!matches!(self.judge.method, Method::Interactor(..))).then_some(answer);
        if let Some(answer) = &answer {
            self.assist(&self.reference, Some(&input), answer)
                .with_context(|| failed("reference"))?;
        }

        let bytes = fs::metadata(&input)?.len();
        let case = Case::new("stress", input, answer);
        let report = self.judge.judge(&case)?;
        match report.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => bail!("on seed {seed} and size {size}, {}", report.message),
            _ => Ok(Some(Counterexample { seed, size, case, report, bytes, _folder: folder })),
        }
    }

    /// Runs the generator or the reference, which must end well.
    fn assist(&self, program: &Program, input: Option<&Path>, output: &Path) -> Result<()> {
        let report = program.run(input, output, self.judge.limits.relaxed())?;
        if report.verdict != Verdict::Unchecked {
            let stderr = String::from_utf8_lossy(&report.stderr);
            let lines: Vec<&str> = stderr.trim().lines().collect();
            let ending = lines[lines.len().saturating_sub(12)..]
                .iter()
                .map(|line| format!("\n    {line:.200}"));
            bail!("{}{}", report.message, ending.collect::<String>());
        }
        Ok(())
    }
}
