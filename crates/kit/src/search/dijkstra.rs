use super::{add, Cost, Found, Search, Store};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl<S: Clone + Eq, T> Search<S, T> {
    /// The least cost from any of `starts` to a goal, or none if no goal can be reached. `moves`
    /// gives each next state with the cost of the move.
    ///
    /// A heap gives out the cheapest state first. Any other way to it would pass through a state
    /// that costs as much already, so its cost is final.
    ///
    /// - **Use it** when moves have different costs.
    /// - **It costs** O(m log m) for the m moves of the states that are cheaper than the goal. Each
    ///   number takes an `Option` of a cost, so if few of them are ever reached, hash the states.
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
        // The heap holds places in `queued`, so that the states themselves need no order.
        let (mut heap, mut queued) = (BinaryHeap::new(), Vec::new());
        for start in starts {
            *self.store.at(&start) = Some(C::default());
            heap.push((Reverse(C::default()), queued.len()));
            queued.push(start);
        }
        while let Some((Reverse(cost), place)) = heap.pop() {
            let state = queued[place].clone();
            // When a cheaper way to a state turns up, its old entry stays in the heap.
            if *self.store.at(&state) != Some(cost) {
                continue;
            }
            if is_goal(&state) {
                return Some(self.found(state, cost));
            }
            for (next, price) in moves(&state) {
                let (cost, best) = (add(cost, price), self.store.at(&next));
                if best.is_none() || Some(cost) < *best {
                    *best = Some(cost);
                    self.note(&state, &next);
                    heap.push((Reverse(cost), queued.len()));
                    queued.push(next);
                }
            }
        }
        None
    }
}
