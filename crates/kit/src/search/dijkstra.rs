use super::heap::{add, Cost, Least};
use super::record::{Found, Search};
use super::store::Store;
use std::collections::BinaryHeap;

impl<S: Clone + Eq, T> Search<S, T> {
    /// The least cost from any of `starts` to a goal, or none if no goal can be reached. `moves`
    /// gives each next state with the cost of the move.
    ///
    /// A heap gives out the cheapest state first. Any other way to it would pass through a state
    /// that costs as much already, so its cost is final.
    ///
    /// - **Use it** when moves have different costs.
    /// - **It costs** O(m log m) for the m moves of the states that are cheaper than the goal. A
    ///   numbered state takes an `Option` of a cost.
    /// - **It assumes** that no cost is negative and no sum overflows, and panics on meeting either.
    pub fn dijkstra<C: Cost, M: IntoIterator<Item = (S, C)>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Option<Found<S, C>>
    where
        T: Store<S, Option<C>>,
    {
        let mut heap = BinaryHeap::new();
        for start in starts {
            self.store.set(&start, Some(C::default()));
            heap.push(Least(C::default(), start));
        }
        while let Some(Least(cost, state)) = heap.pop() {
            // When a cheaper way to a state turns up, its old entry stays in the heap.
            if self.store.get(&state) != Some(cost) {
                continue;
            }
            if is_goal(&state) {
                return Some(self.found(state, cost));
            }
            for (next, price) in moves(&state) {
                let cost = add(cost, price);
                if !matches!(self.store.get(&next), Some(best) if best <= cost) {
                    self.store.set(&next, Some(cost));
                    self.note(&state, &next);
                    heap.push(Least(cost, next));
                }
            }
        }
        None
    }
}
