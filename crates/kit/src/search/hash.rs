//! A hash of one multiplication for each eight bytes. The standard one resists keys that are chosen
//! to collide, and takes several times as long.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<FastHasher>>;

/// 2⁶⁴ over the golden ratio, whose multiples are spread most evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub struct FastHasher(u64);

/// Multiplying carries each bit only upward, so the high half is then folded into the low.
#[inline]
fn mix(word: u64) -> u64 {
    let product = word.wrapping_mul(GOLDEN);
    product ^ product >> 32
}

impl Hasher for FastHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = mix(self.0 ^ u64::from_le_bytes(word));
        }
    }

    /// The table picks a slot by the lowest bits, which the highest have yet to reach.
    #[inline]
    fn finish(&self) -> u64 {
        mix(self.0)
    }
}
