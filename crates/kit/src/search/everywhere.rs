//! The distance to every state, where the other searches stop at the nearest goal.

use super::{add, Cost, Search, Store};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::{replace, take};

impl<S: Clone, T> Search<S, T> {
    /// Every state that can be reached from `starts` with its fewest moves, the nearest first. It is
    /// [`breadth_first`](Self::breadth_first) with no goal.
    pub fn distances<M: IntoIterator<Item = S>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
    ) -> Vec<(S, usize)>
    where
        T: Store<S, bool>,
    {
        let mut reached = Vec::new();
        let (mut front, mut distance) = (starts.into_iter().collect::<Vec<_>>(), 0);
        while !front.is_empty() {
            for state in take(&mut front) {
                if !replace(self.store.at(&state), true) {
                    front.extend(moves(&state).into_iter().filter(|next| !*self.store.at(next)));
                    reached.push((state, distance));
                }
            }
            distance += 1;
        }
        reached
    }

    /// Every state that can be reached from `starts` with its least cost, the cheapest first. It is
    /// [`dijkstra`](Self::dijkstra) with no goal.
    pub fn costs<C: Cost, M: IntoIterator<Item = (S, C)>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
    ) -> Vec<(S, C)>
    where
        T: Store<S, bool>,
    {
        let mut queued: Vec<S> = starts.into_iter().collect();
        let mut heap: BinaryHeap<_> =
            (0..queued.len()).map(|place| (Reverse(C::default()), place)).collect();
        let mut reached = Vec::new();
        while let Some((Reverse(cost), place)) = heap.pop() {
            let state = queued[place].clone();
            if !replace(self.store.at(&state), true) {
                for (next, price) in moves(&state) {
                    let cost = add(cost, price);
                    if !*self.store.at(&next) {
                        heap.push((Reverse(cost), queued.len()));
                        queued.push(next);
                    }
                }
                reached.push((state, cost));
            }
        }
        reached
    }
}
