use super::{add, Cost, Found, Search, Store};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl<S: Clone + Eq, T> Search<S, T> {
    /// The least cost from any of `starts` to a goal, or none if no goal can be reached.
    ///
    /// It is [`dijkstra`](Self::dijkstra) in order of the cost so far plus an `estimate` of the
    /// rest, so a state that leads away from the goals may never come up.
    ///
    /// - **Use it** when an easier problem gives an estimate: no walls, or no other pieces.
    /// - **It costs** what Dijkstra's search does, but only for states whose total is within the
    ///   answer. If a move can lower the estimate by more than it costs, they may come up again.
    /// - **It assumes** what Dijkstra's search does, and that no estimate is negative or above the
    ///   true cost. One that is too high gives a route that need not be the shortest.
    pub fn a_star<C: Cost, M: IntoIterator<Item = (S, C)>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
        mut estimate: impl FnMut(&S) -> C,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Option<Found<S, C>>
    where
        T: Store<S, Option<C>>,
    {
        // Among equal totals the latest comes first, so a good estimate leads straight to a goal.
        let (mut heap, mut queued) = (BinaryHeap::new(), Vec::new());
        for start in starts {
            *self.store.at(&start) = Some(C::default());
            heap.push((Reverse(estimate(&start)), queued.len()));
            queued.push((start, C::default()));
        }
        while let Some((_, place)) = heap.pop() {
            let (state, cost) = queued[place].clone();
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
                    heap.push((Reverse(add(cost, estimate(&next))), queued.len()));
                    queued.push((next, cost));
                }
            }
        }
        None
    }
}
