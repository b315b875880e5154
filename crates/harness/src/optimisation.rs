//! Scores that have no maximum, and are held against the best that has been seen.

use crate::Error;
use judge_runner::at;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// Which scores are better.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Objective {
    #[default]
    Max,
    Min,
}

impl Objective {
    pub fn is_better(self, score: f64, other: f64) -> bool {
        match self {
            Objective::Max => score > other,
            Objective::Min => score < other,
        }
    }

    /// A score as a share of the best, from 0 to 1.
    pub fn share(self, score: f64, best: f64) -> f64 {
        if !self.is_better(best, score) {
            return 1.0;
        }
        if score * best <= 0.0 {
            return 0.0;
        }
        score.abs().min(best.abs()) / score.abs().max(best.abs())
    }
}

/// The 64-bit FNV-1a hash. Best scores are stored under it, so unlike the standard library's hash
/// it must never change.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    continue_hash(0xcbf2_9ce4_8422_2325, bytes)
}

/// The [`stable_hash`] of a file's contents.
pub fn hash_file(path: &Path) -> Result<u64, Error> {
    let read = || -> io::Result<u64> {
        let (mut file, mut hash) = (BufReader::new(File::open(path)?), stable_hash(b""));
        while let chunk @ [_, ..] = file.fill_buf()? {
            let length = chunk.len();
            hash = continue_hash(hash, chunk);
            file.consume(length);
        }
        Ok(hash)
    };
    read().map_err(at(path))
}

fn continue_hash(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::Objective::{Max, Min};

    #[test]
    fn a_share_is_from_0_to_1_whatever_the_signs() {
        assert_eq!([Max.share(3.0, 4.0), Min.share(4.0, 3.0), Max.share(-4.0, -3.0)], [0.75; 3]);
        assert_eq!([Max.share(0.0, 0.0), Min.share(2.0, 2.0), Max.share(5.0, 4.0)], [1.0; 3]);
        assert_eq!([Max.share(-1.0, 4.0), Min.share(1.0, 0.0), Max.share(0.0, 4.0)], [0.0; 3]);
    }

    #[test]
    fn the_hash_is_fnv_1a() {
        assert_eq!(super::stable_hash(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
