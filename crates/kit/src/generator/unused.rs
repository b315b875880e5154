//! Hands out numbers, none of them twice.

use std::collections::BTreeMap;

/// The numbers from 0 to `last`, less those that have been taken.
pub struct Unused {
    last: u64,
    /// Each run of taken numbers, from its first to its last. No two runs touch.
    taken: BTreeMap<u64, u64>,
}

impl Unused {
    pub fn new(last: u64) -> Self {
        Unused { last, taken: BTreeMap::new() }
    }

    pub fn contains(&self, number: u64) -> bool {
        self.run_around(number).is_none()
    }

    /// Takes `wanted`, or else the next unused number above it, or else the next below. So to ask
    /// for 0 again and again counts up, and to ask for the last counts down. One must be left.
    pub fn take(&mut self, wanted: u64) -> u64 {
        let number = match self.run_around(wanted) {
            None => wanted,
            Some((_, end)) if end < self.last => end + 1,
            Some((start, _)) => start - 1,
        };
        let below = number.checked_sub(1).and_then(|below| self.run_around(below));
        let above = number.checked_add(1).and_then(|above| self.taken.remove(&above));
        self.taken.insert(below.map_or(number, |(start, _)| start), above.unwrap_or(number));
        number
    }

    fn run_around(&self, number: u64) -> Option<(u64, u64)> {
        let (&start, &end) = self.taken.range(..=number).next_back()?;
        (number <= end).then_some((start, end))
    }
}
