//! The programs of a stress test, and how one generated input is judged with them.

use super::generator::{GeneratedInput, Generator, Request};
use crate::referee::Referee;
use crate::rules::Rules;
use crate::{Case, Error, Program, Report, Verdict};

pub struct Stress {
    pub rules: Rules,
    pub solution: Program,
    /// A hunt needs one, unless a referee can rule with no answer.
    pub reference: Option<Program>,
    pub generator: Program,
    pub validators: Vec<Referee>,
    pub first_seed: u64,
    pub jobs: usize,
}

pub struct Counterexample {
    pub seed: u64,
    pub size: u64,
    pub case: Case,
    pub report: Report,
    /// Of the input.
    pub bytes: u64,
    /// Holds the case's files.
    pub(super) input: GeneratedInput,
}

impl Stress {
    pub(super) fn generator(&self) -> Generator<'_> {
        let (program, validators) = (&self.generator, &self.validators[..]);
        Generator { program, validators, limits: self.rules.referee_limits }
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
    pub(super) fn judge(&self, input: GeneratedInput) -> Result<Option<Counterexample>, Error> {
        self.generator().validate(&input)?;
        let mut answer = None;
        if let Some(reference) = &self.reference {
            let path = answer.insert(input.file("answer"));
            let report = self.rules.answer(reference, &input.path(), path)?;
            input.require_success("reference", &report)?;
        }

        let (bytes, case) = (input.bytes()?, Case::new("stress", input.path(), answer));
        let report = self.rules.judge(&self.solution, &case)?;
        let Request { seed, size, .. } = input.request;
        match report.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::PartiallyCorrect if self.is_good_enough(&report, &case)? => Ok(None),
            Verdict::JudgeError => Err(input.error("no verdict", &report.message, b"")),
            _ => Ok(Some(Counterexample { seed, size, case, report, bytes, input })),
        }
    }
}
