//! Arrays, distinct values, permutations and strings.

use super::random::{Integer, Random, Range};
use super::unused::Unused;
use std::ops::RangeInclusive;

impl Random {
    /// The simplest has every value at the low end.
    pub fn array<T: Integer>(&mut self, length: usize, values: RangeInclusive<T>) -> Vec<T> {
        (0..length).map(|_| self.draw(values.clone())).collect()
    }

    /// Values that all differ, in any order. The simplest counts up from the low end.
    ///
    /// # Panics
    ///
    /// If the range has fewer than `length` values.
    pub fn distinct<T: Integer>(&mut self, length: usize, values: RangeInclusive<T>) -> Vec<T> {
        let range = Range::new(values);
        let count = u128::from(range.span) + 1;
        assert!(length as u128 <= count, "a range of {count} has no {length} distinct values");
        let mut unused = Unused::new(range.span);
        let mut next = || {
            // To draw again makes every order as likely. Only the draw that counts is recorded.
            let mut fresh = self.fresh(range.span);
            while !self.choices().is_replaying() && !unused.contains(fresh) {
                fresh = self.fresh(range.span);
            }
            range.value(unused.take(self.choose(range.span, fresh)))
        };
        (0..length).map(|_| next()).collect()
    }

    /// The numbers from 1 to `length` in any order. The simplest is sorted.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        self.distinct(length, 1..=length.max(1))
    }

    /// `length` characters of `alphabet`. The simplest repeats its first.
    pub fn string(&mut self, length: usize, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| self.pick(&alphabet)).collect()
    }
}
