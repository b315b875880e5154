//! Compares an output with its answer, in constant memory.

mod cursor;
mod difference;
mod scan;
#[cfg(test)]
mod tests;

pub use difference::{Difference, Excerpt};

use crate::Error;
use std::io::{self, Read, Seek};

/// How far a number may be from the answer's. Either bound is enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    absolute: f64,
    relative: f64,
}

impl Tolerance {
    /// The same bound, absolute and relative. It must be finite and not negative.
    pub fn new(bound: f64) -> Result<Self, Error> {
        if !bound.is_finite() || bound < 0.0 {
            return Err(Error::Setting(format!(
                "a tolerance must be 0 or more, such as 1e-6, not {bound}"
            )));
        }
        Ok(Tolerance { absolute: bound, relative: bound })
    }

    fn accepts(self, output: &[u8], answer: &[u8]) -> bool {
        let number = |token| {
            str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
        };
        let (Some(output), Some(answer)) = (number(output), number(answer)) else { return false };
        let bound = self.absolute.max(self.relative * answer.abs());
        // Decimals are rounded when read, so 0.501 lies a hair more than 0.001 from 0.5.
        let rounding = (2.0 * f64::EPSILON * answer.abs().max(bound)).min(bound / 1000.0);
        (output - answer).abs() <= bound + rounding
    }
}

/// Which differences in whitespace are forgiven.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Spacing {
    /// Line-end style, spaces and tabs at line ends, and blank lines at the very end.
    #[default]
    Lines,
    Any,
    Exact,
}

/// What an output may differ in. The default is [`Comparison::lines`] with no tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    spacing: Spacing,
    ignores_case: bool,
    tolerance: Option<Tolerance>,
    /// Whether a byte-order mark at the start of the answer is part of it.
    counts_mark: bool,
}

impl Comparison {
    /// Forgives line-end style, spaces and tabs at line ends, and blank lines at the very end.
    pub fn lines(tolerance: Option<Tolerance>) -> Self {
        Comparison { tolerance, ..Self::default() }
    }

    /// Forgives all ASCII whitespace.
    pub fn tokens(tolerance: Option<Tolerance>) -> Self {
        Comparison { spacing: Spacing::Any, tolerance, ..Self::default() }
    }

    /// Forgives nothing.
    pub fn exact() -> Self {
        Comparison { spacing: Spacing::Exact, counts_mark: true, ..Self::default() }
    }

    /// Kattis's default comparison, with flags such as `case_sensitive float_tolerance 1e-6`.
    pub fn kattis(flags: &str) -> Result<Self, Error> {
        let mut comparison = Comparison { ignores_case: true, ..Self::tokens(None) };
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            let mut bound = || {
                let number = words.next().and_then(|word| word.parse().ok());
                Tolerance::new(
                    number.ok_or(Error::Setting(format!("`{flag}` needs a number after it")))?,
                )
            };
            let so_far = comparison.tolerance.unwrap_or(Tolerance { absolute: 0.0, relative: 0.0 });
            match flag {
                "case_sensitive" => comparison.ignores_case = false,
                "space_change_sensitive" => comparison.spacing = Spacing::Exact,
                "float_tolerance" => comparison.tolerance = Some(bound()?),
                "float_absolute_tolerance" => {
                    comparison.tolerance = Some(Tolerance { absolute: bound()?.absolute, ..so_far })
                }
                "float_relative_tolerance" => {
                    comparison.tolerance = Some(Tolerance { relative: bound()?.relative, ..so_far })
                }
                _ => {
                    return Err(Error::Setting(format!(
                        "unknown validator flag `{flag}`; the flags are case_sensitive, \
                         space_change_sensitive, float_tolerance X, float_absolute_tolerance X \
                         and float_relative_tolerance X"
                    )));
                }
            }
        }
        Ok(comparison)
    }

    pub(crate) fn find_difference<F: Read + Seek>(
        &self,
        mut output: F,
        mut answer: F,
    ) -> io::Result<Option<Difference>> {
        let Some(offsets) = scan::first_mismatch(self, &mut output, &mut answer)? else {
            return Ok(None);
        };
        let looser = Comparison { spacing: Spacing::Any, ..*self };
        let only_whitespace =
            looser != *self && scan::first_mismatch(&looser, &mut output, &mut answer)?.is_none();
        Ok(Some(Difference {
            output: Excerpt::around(output, offsets.output)?,
            answer: Excerpt::around(answer, offsets.answer)?,
            only_whitespace,
        }))
    }
}
