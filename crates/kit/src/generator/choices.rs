//! The list of choices that an input is made from, which `judge stress` records and changes.

use crate::Result;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{env, fs, vec};

/// The largest SIZE that a generator is run with.
pub(super) const MAX_SIZE: usize = 100;

/// Every decision about an input is a draw from a range, and its *choice* is how far the value lies
/// above the low end.
#[derive(Default)]
pub struct Choices {
    replayed: Option<vec::IntoIter<u64>>,
    made: Option<Vec<u64>>,
}

impl Choices {
    /// Draws take these choices in order, each clamped to its range, and 0 once they run out.
    pub fn replaying(choices: Vec<u64>) -> Self {
        Choices { replayed: Some(choices.into_iter()), made: None }
    }

    /// Replays the file that `JUDGE_REPLAY` names, and records if `JUDGE_RECORD` names one.
    pub(super) fn from_environment() -> Result<Self> {
        let replayed = file_named_by("JUDGE_REPLAY").map(|path| Self::read(&path)).transpose()?;
        let made = file_named_by("JUDGE_RECORD").map(|_| Vec::new());
        Ok(Choices { replayed: replayed.map(Vec::into_iter), made })
    }

    pub(super) fn save_record(&self) -> Result<()> {
        file_named_by("JUDGE_RECORD").map_or(Ok(()), |path| Self::write(&path, self.made()))
    }

    /// The choices in a file, which white space separates.
    pub fn read(path: &Path) -> Result<Vec<u64>> {
        let name = path.display();
        let text = fs::read_to_string(path).map_err(|error| format!("{name}: {error}"))?;
        let choice =
            |word: &str| word.parse().map_err(|_| format!("{name}: {word:?} is no choice"));
        text.split_whitespace().map(choice).collect()
    }

    /// Writes choices to a file, one a line.
    pub fn write(path: &Path, choices: &[u64]) -> Result<()> {
        let lines: String = choices.iter().map(|choice| choice.to_string() + "\n").collect();
        fs::write(path, lines).map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Keeps the choices from now on, for [`Self::made`].
    pub fn recorded(self) -> Self {
        Choices { made: Some(Vec::new()), ..self }
    }

    pub fn made(&self) -> &[u64] {
        self.made.as_deref().unwrap_or_default()
    }

    pub fn is_replaying(&self) -> bool {
        self.replayed.is_some()
    }

    /// The next choice's value in `range`, or `fresh` if nothing is being replayed.
    pub fn draw(&mut self, range: RangeInclusive<usize>, fresh: impl FnOnce() -> usize) -> usize {
        let (low, high) = range.into_inner();
        low + self.choose((high - low) as u64, || (fresh() - low) as u64) as usize
    }

    /// The next choice from 0 to `span`, or `fresh` if nothing is being replayed.
    pub(super) fn choose(&mut self, span: u64, fresh: impl FnOnce() -> u64) -> u64 {
        let choice = match &mut self.replayed {
            Some(choices) => choices.next().unwrap_or(0).min(span),
            None => fresh(),
        };
        if let Some(made) = &mut self.made {
            made.push(choice);
        }
        choice
    }
}

fn file_named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}
