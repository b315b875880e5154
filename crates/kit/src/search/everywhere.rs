//! The distance to every state, where the other searches stop at the nearest goal.

use super::heap::{add, Cost, Least};
use super::record::Search;
use super::store::Store;
use std::collections::BinaryHeap;
use std::mem::take;

impl<S, T> Search<S, T> {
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
                if !self.store.get(&state) {
                    self.store.set(&state, true);
                    front.extend(moves(&state).into_iter().filter(|next| !self.store.get(next)));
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
        let mut reached = Vec::new();
        let mut heap: BinaryHeap<_> =
            starts.into_iter().map(|start| Least(C::default(), start)).collect();
        while let Some(Least(cost, state)) = heap.pop() {
            if !self.store.get(&state) {
                self.store.set(&state, true);
                let onward = moves(&state).into_iter().filter(|(next, _)| !self.store.get(next));
                heap.extend(onward.map(|(next, price)| Least(add(cost, price), next)));
                reached.push((state, cost));
            }
        }
        reached
    }
}
