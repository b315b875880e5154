//! Edits a failing input, again and again, for as long as it gets smaller and fails the same way.

use super::draft::{Change, Draft, Pass};
use super::drops::{drop_characters, drop_choices, drop_columns, drop_lines};
use super::lowering::{flatten, lower_each, lower_equals, lower_pairs};
use super::trial::Trial;
use super::{Counterexample, Stress};
use crate::Verdict;
use judge_runner::in_order;
use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, Hash, RandomState};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// A longer draft is left as it is.
const LARGEST_DRAFT: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// Whatever is done to them, the generator makes a valid input of them.
    Choices,
    /// It needs a validator.
    Text,
}

impl Subject {
    fn passes(self) -> &'static [Pass] {
        match self {
            Subject::Choices => &[flatten, lower_pairs, lower_each, lower_equals, drop_choices],
            Subject::Text => &[
                flatten,
                drop_columns,
                drop_characters,
                drop_lines,
                lower_pairs,
                lower_equals,
                lower_each,
            ],
        }
    }

    fn read(self, trial: &Trial) -> Option<String> {
        match self {
            Subject::Choices => {
                Some(trial.choices()?.iter().map(|choice| format!("{choice} ")).collect())
            }
            Subject::Text => fs::read_to_string(trial.input()).ok(),
        }
    }
}

/// Less is simpler: the input's bytes, then the draft's length, then its text.
type Rank = (u64, usize, String);

#[derive(Clone, Copy, PartialEq)]
enum Miss {
    /// It is invalid, or no simpler, or could not be judged.
    Unfit,
    /// The solution does not fail on it in the same way.
    Harmless,
}

struct Shrinker<'a> {
    stress: &'a Stress,
    subject: Subject,
    deadline: Instant,
    /// By their hashes, the inputs and drafts that came to nothing.
    misses: Mutex<HashMap<u64, Miss>>,
    hasher: RandomState,
}

impl Stress {
    pub(super) fn shrink(
        &self,
        mut found: Counterexample,
        deadline: Instant,
        show: &(dyn Fn(u64) + Sync),
    ) -> Counterexample {
        let text = (!self.validators.is_empty()).then_some(Subject::Text);
        for subject in [Subject::Choices].into_iter().chain(text) {
            let (misses, hasher) = Default::default();
            let shrinker = Shrinker { stress: self, subject, deadline, misses, hasher };
            while shrinker.round(&mut found, show) {}
        }
        found
    }
}

impl Shrinker<'_> {
    fn rank(&self, trial: &Trial) -> Option<Rank> {
        let text = self.subject.read(trial).filter(|text| text.len() <= LARGEST_DRAFT)?;
        Some((trial.input().metadata().ok()?.len(), text.len(), text))
    }

    /// Goes through every pass, and says whether any gained something.
    fn round(&self, best: &mut Counterexample, show: &(dyn Fn(u64) + Sync)) -> bool {
        let mut has_gained = false;
        for &pass in self.subject.passes() {
            // After a gain the pass goes on from where it was, as what came before has just failed.
            let mut start = 0;
            while let Some((index, better)) = self.improve(best, pass, start, show) {
                (start, *best, has_gained) = (index.saturating_sub(1), better, true);
            }
        }
        has_gained
    }

    fn improve(
        &self,
        best: &Counterexample,
        pass: Pass,
        start: usize,
        show: &(dyn Fn(u64) + Sync),
    ) -> Option<(usize, Counterexample)> {
        let rank = self.rank(&best.trial)?;
        let draft = Draft::new(&rank.2);
        let changes = pass(&draft).enumerate().take_while(|_| Instant::now() < self.deadline);
        let attempt = |(index, change): (usize, Change)| {
            let mut outcomes = change.iter().filter(|edit| !edit.is_empty()).map(|edit| {
                let text = draft.edited(edit);
                self.once(("draft", &text), || self.attempt(&text, best, &rank))
            });
            let better = outcomes.find(|outcome| !matches!(outcome, Err(Miss::Unfit)))?;
            Some((index, better.ok()?))
        };
        in_order(changes.skip(start), self.stress.jobs, attempt, |better| {
            show(best.bytes);
            better.map_or(Continue(()), Break)
        })
    }

    fn attempt(
        &self,
        text: &str,
        best: &Counterexample,
        rank: &Rank,
    ) -> Result<Counterexample, Miss> {
        let write = || {
            let trial = Trial::new(best.seed, best.size).ok()?;
            match self.subject {
                Subject::Choices => self.stress.generate(&trial, Some(text.as_bytes())).ok()?,
                Subject::Text => fs::write(trial.input(), text).ok()?,
            }
            let input = fs::read(trial.input()).ok()?;
            (self.rank(&trial)? < *rank).then_some((trial, input))
        };
        let (trial, input) = write().ok_or(Miss::Unfit)?;
        self.once(("input", input), || {
            let found = self.stress.judge(trial).map_err(|_| Miss::Unfit)?;
            let fails_alike = |found: &Counterexample| {
                let (now, before) = (&found.report, &best.report);
                let is_same_crash =
                    now.verdict != Verdict::RuntimeError || now.message == before.message;
                now.verdict == before.verdict && is_same_crash
            };
            found.filter(fails_alike).ok_or(Miss::Harmless)
        })
    }

    /// What has come to nothing is not tried again.
    fn once(
        &self,
        key: impl Hash,
        attempt: impl FnOnce() -> Result<Counterexample, Miss>,
    ) -> Result<Counterexample, Miss> {
        let key = self.hasher.hash_one(key);
        let misses = || self.misses.lock().unwrap_or_else(PoisonError::into_inner);
        let known = misses().get(&key).copied();
        known.map_or_else(attempt, Err).inspect_err(|&miss| _ = misses().insert(key, miss))
    }
}
