//! A hash table that is quick and small once compiled, where the standard one is neither.

use std::mem::replace;

/// Values by key, for keys that no opponent picks. Any key but `u32::MAX` will do.
pub struct Table<T> {
    /// Each is a key plus one and its value, or is free and starts with zero.
    slots: Vec<(u32, T)>,
    len: usize,
}

impl<T: Copy + Default> Default for Table<T> {
    fn default() -> Self {
        Table { slots: vec![(0, T::default()); 1 << 10], len: 0 }
    }
}

impl<T: Copy + Default> Table<T> {
    /// The value at `key`, which becomes `value` if there was none.
    #[inline]
    pub fn get_or_insert(&mut self, key: u32, value: T) -> &mut T {
        if 2 * self.len > self.slots.len() {
            self.grow();
        }
        let index = self.find(key + 1);
        if self.slots[index].0 == 0 {
            self.slots[index] = (key + 1, value);
            self.len += 1;
        }
        &mut self.slots[index].1
    }

    #[inline]
    fn find(&self, tag: u32) -> usize {
        let mut index = (u64::from(tag).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36) as usize;
        loop {
            index &= self.slots.len() - 1;
            if self.slots[index].0 == tag || self.slots[index].0 == 0 {
                return index;
            }
            index += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![(0, T::default()); 4 * self.slots.len()];
        for slot in replace(&mut self.slots, larger) {
            if slot.0 != 0 {
                let index = self.find(slot.0);
                self.slots[index] = slot;
            }
        }
    }
}
