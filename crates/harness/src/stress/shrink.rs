//! Edits a failing input, again and again, for as long as it gets smaller and fails the same way.

use super::draft::{Draft, Pass};
use super::drops::{drop_characters, drop_choices, drop_columns, drop_lines};
use super::lowering::{flatten, lower_each, lower_equals, lower_pairs};
use super::trial::Trial;
use super::{Counterexample, Stress};
use crate::Verdict;
use judge_runner::in_order;
use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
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

struct Shrinker<'a> {
    stress: &'a Stress,
    subject: Subject,
    deadline: Instant,
    /// Hashes of the drafts and the inputs that came to nothing.
    fruitless: Mutex<HashSet<u64>>,
    hasher: RandomState,
}

impl Stress {
    pub(super) fn shrink(
        &self,
        mut found: Counterexample,
        deadline: Instant,
        show: &dyn Fn(u64),
    ) -> Counterexample {
        let text = (!self.validators.is_empty()).then_some(Subject::Text);
        for subject in [Subject::Choices].into_iter().chain(text) {
            let (fruitless, hasher) = Default::default();
            let shrinker = Shrinker { stress: self, subject, deadline, fruitless, hasher };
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
    fn round(&self, best: &mut Counterexample, show: &dyn Fn(u64)) -> bool {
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
        show: &dyn Fn(u64),
    ) -> Option<(usize, Counterexample)> {
        let rank = self.rank(&best.trial)?;
        let draft = Draft::new(&rank.2);
        let edits = pass(&draft).enumerate().take_while(|_| Instant::now() < self.deadline);
        let edits = edits.skip(start).filter(|(_, edit)| !edit.is_empty());
        let attempt = |(index, edit)| {
            let text = draft.edited(&edit);
            let better =
                self.unless_fruitless(("draft", &text), || self.attempt(&text, best, &rank));
            Some((index, better?))
        };
        in_order(edits, self.stress.jobs, attempt, |better| {
            show(best.bytes);
            better.map_or(Continue(()), Break)
        })
    }

    fn attempt(&self, text: &str, best: &Counterexample, rank: &Rank) -> Option<Counterexample> {
        let trial = Trial::new(best.seed, best.size).ok()?;
        match self.subject {
            Subject::Choices => self.stress.generate(&trial, Some(text.as_bytes())).ok()?,
            Subject::Text => fs::write(trial.input(), text).ok()?,
        }
        if self.rank(&trial)? >= *rank {
            return None;
        }
        self.unless_fruitless(("input", fs::read(trial.input()).ok()?), || {
            let found = self.stress.judge(trial).ok()??;
            let (now, before) = (&found.report, &best.report);
            let is_same_crash =
                now.verdict != Verdict::RuntimeError || now.message == before.message;
            (now.verdict == before.verdict && is_same_crash).then_some(found)
        })
    }

    fn unless_fruitless(
        &self,
        key: impl std::hash::Hash,
        attempt: impl FnOnce() -> Option<Counterexample>,
    ) -> Option<Counterexample> {
        let key = self.hasher.hash_one(key);
        if self.fruitless.lock().ok()?.contains(&key) {
            return None;
        }
        let found = attempt();
        if found.is_none() {
            self.fruitless.lock().ok()?.insert(key);
        }
        found
    }
}
