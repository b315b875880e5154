use super::record::{Found, Search};
use super::store::Store;
use std::collections::VecDeque;

/// The store says whether a state has been seen.
impl<S: Clone + Eq, T: Store<S, bool>> Search<S, T> {
    /// The fewest moves from any of `starts` to a goal, or none if no goal can be reached.
    ///
    /// A queue gives out the states in order of distance, so the first way to each is a shortest.
    ///
    /// - **Use it** first, whenever you count moves.
    /// - **It costs** one look at each move of each state that is nearer than the goal. A numbered
    ///   state takes one byte, besides its time in the queue.
    /// - **It assumes** that all moves cost the same, and that the states run out if no goal is found.
    pub fn breadth_first<M: IntoIterator<Item = S>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Option<Found<S, usize>> {
        let mut queue = VecDeque::new();
        for start in starts {
            self.store.set(&start, true);
            queue.push_back(start);
        }
        let mut distance = 0;
        while !queue.is_empty() {
            // The queue now holds just the states at this distance.
            for _ in 0..queue.len() {
                let state = queue.pop_front()?;
                if is_goal(&state) {
                    return Some(self.found(state, distance));
                }
                for next in moves(&state) {
                    if !self.store.get(&next) {
                        self.store.set(&next, true);
                        self.note(&state, &next);
                        queue.push_back(next);
                    }
                }
            }
            distance += 1;
        }
        None
    }
}
