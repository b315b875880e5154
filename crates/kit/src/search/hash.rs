//! A store for states that have no numbers.

use super::Store;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

pub type Hashed<S, V> = HashMap<S, V, BuildHasherDefault<Mix>>;

impl<S: Clone + Eq + Hash, V: Default> Store<S, V> for Hashed<S, V> {
    #[inline]
    fn at(&mut self, state: &S) -> &mut V {
        // Growing hashes every state again, so grow fourfold where the map would only double.
        if self.len() == self.capacity() {
            self.reserve(2 * self.len() + 200);
        }
        self.entry(state.clone()).or_default()
    }
}

/// A hash of one multiplication for each eight bytes. The standard one resists states that are
/// chosen to collide, and takes several times as long.
#[derive(Default)]
pub struct Mix(u64);

impl Hasher for Mix {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 ^= u64::from_le_bytes(word);
            // This is 2⁶⁴ over the golden ratio, whose multiples are spread most evenly. A product's
            // highest bytes are the best mixed, and the map picks a slot by the lowest.
            self.0 = self.0.wrapping_mul(0x9e3779b97f4a7c15).swap_bytes();
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
