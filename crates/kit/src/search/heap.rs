//! What Dijkstra's search and A* share: costs, and states that wait in a heap.

use std::cmp::Ordering;
use std::ops::Add;

/// What a move costs: any integer, or a type of your own whose default is zero.
pub trait Cost: Copy + Default + Ord + Add<Output = Self> {}

impl<C: Copy + Default + Ord + Add<Output = C>> Cost for C {}

/// The cost so far plus that of one more move. A sum that falls would give a wrong answer in silence.
pub fn add<C: Cost>(cost: C, more: C) -> C {
    let sum = cost + more;
    assert!(sum >= cost, "a cost is negative, or too large for its type");
    sum
}

/// A key and its state, ordered so that a `BinaryHeap` gives the least key first. Unlike a tuple,
/// it needs no order on the states.
pub struct Least<K, S>(pub K, pub S);

impl<K: Ord, S> Ord for Least<K, S> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl<K: Ord, S> PartialOrd for Least<K, S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: Ord, S> PartialEq for Least<K, S> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: Ord, S> Eq for Least<K, S> {}
