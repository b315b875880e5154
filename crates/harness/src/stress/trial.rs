//! One input: generated, validated, answered and judged.

use super::Stress;
use crate::rules::Rules;
use crate::{Case, Error, Report, Scratch, Verdict};
use judge_runner::at;
use std::fs;
use std::path::PathBuf;

/// An input that is yet to be judged, in a folder of its own.
pub(super) struct Trial {
    folder: Scratch,
    seed: u64,
    size: u64,
}

pub struct Counterexample {
    pub seed: u64,
    pub size: u64,
    pub case: Case,
    pub report: Report,
    /// Of the input.
    pub bytes: u64,
    /// Holds the case's files.
    pub(super) trial: Trial,
}

impl Trial {
    pub fn new(seed: u64, size: u64) -> Result<Self, Error> {
        Ok(Trial { folder: Scratch::new()?, seed, size })
    }

    pub fn input(&self) -> PathBuf {
        self.folder.path().join("input")
    }

    fn record(&self) -> PathBuf {
        self.folder.path().join("choices")
    }

    /// The choices that the generator made, if it records them.
    pub fn choices(&self) -> Option<Vec<u64>> {
        let text = fs::read_to_string(self.record()).ok()?;
        text.split_whitespace().map(|word| word.parse().ok()).collect()
    }

    /// An error for a program that serves the test, with the end of what it said.
    fn blame(&self, what: &str, cause: &str, stderr: &[u8]) -> Error {
        let stderr = String::from_utf8_lossy(stderr);
        let lines: Vec<&str> = stderr.trim().lines().collect();
        let ending = lines[lines.len().saturating_sub(12)..].iter();
        let ending: String = ending.map(|line| format!("\n    {line:.200}")).collect();
        Error::Setting(format!(
            "{what} on seed {} and size {}: {cause}{ending}",
            self.seed, self.size
        ))
    }

    fn require_success(&self, role: &str, report: &Report) -> Result<(), Error> {
        match report.verdict {
            Verdict::Unchecked => Ok(()),
            _ => Err(self.blame(&format!("the {role} failed"), &report.message, &report.stderr)),
        }
    }
}

impl Stress {
    pub(super) fn try_seed(&self, seed: u64, size: u64) -> Result<Option<Counterexample>, Error> {
        let trial = Trial::new(seed, size)?;
        self.generate(&trial, None)?;
        self.judge(trial)
    }

    /// A generator that draws from a list of choices takes them from `replay`, if that is given.
    pub(super) fn generate(&self, trial: &Trial, replay: Option<&[u8]>) -> Result<(), Error> {
        let numbers = [trial.seed, trial.size].map(|number| number.to_string());
        let generator = self.generator.clone().with_arguments(numbers);
        let mut generator = generator.with_variable("JUDGE_RECORD", trial.record());
        if let Some(choices) = replay {
            let path = trial.folder.path().join("replay");
            fs::write(&path, choices).map_err(at(&path))?;
            generator = generator.with_variable("JUDGE_REPLAY", path);
        }
        let report = generator.run(None, &trial.input(), self.rules.referee_limits)?;
        trial.require_success("generator", &report)
    }

    /// A new input has no full score, so points are held against the reference's, or else against 0.
    fn is_good_enough(&self, report: &Report, case: &Case) -> Result<bool, Error> {
        let Some(score) = report.details.score else { return Ok(false) };
        let Some(reference) = &self.reference else { return Ok(score > 0.0) };
        let rules = Rules { limits: self.rules.referee_limits, ..self.rules.clone() };
        let best = rules.judge(reference, case)?;
        Ok(best.verdict == Verdict::PartiallyCorrect
            && best.details.score.is_some_and(|best| score >= best))
    }

    /// An invalid input, or one that the reference or a referee cannot handle, is an error.
    pub(super) fn judge(&self, trial: Trial) -> Result<Option<Counterexample>, Error> {
        let input = trial.input();
        for validator in &self.validators {
            if let Some(run) = validator.object_to(&input, self.rules.referee_limits)? {
                let what = "the validator rejects the generator's input";
                return Err(trial.blame(what, &run.ending.to_string(), &run.stderr));
            }
        }
        let mut answer = None;
        if let Some(reference) = &self.reference {
            let path = answer.insert(trial.folder.path().join("answer"));
            trial.require_success("reference", &self.rules.answer(reference, &input, path)?)?;
        }

        let bytes = fs::metadata(&input).map_err(at(&input))?.len();
        let case = Case::new("stress", input, answer);
        let report = self.rules.judge(&self.solution, &case)?;
        let Trial { seed, size, .. } = trial;
        match report.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::PartiallyCorrect if self.is_good_enough(&report, &case)? => Ok(None),
            Verdict::JudgeError => Err(trial.blame("no verdict", &report.message, b"")),
            _ => Ok(Some(Counterexample { seed, size, case, report, bytes, trial })),
        }
    }
}
