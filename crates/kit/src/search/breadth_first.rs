use super::{Found, Search, Store};
use std::mem::swap;

/// The store says whether a state has been seen.
impl<S: Clone + Eq, T: Store<S, bool>> Search<S, T> {
    /// The fewest moves from any of `starts` to a goal, or none if no goal can be reached.
    ///
    /// It visits all the states at one distance before any at the next, so the first way to each is a
    /// shortest.
    ///
    /// - **Use it** first, whenever you count moves.
    /// - **It costs** one look at each move of each state that is nearer than the goal. A numbered
    ///   state takes one byte, besides its time at the front.
    /// - **It assumes** that all moves cost the same, and that the states run out if no goal is found.
    pub fn breadth_first<M: IntoIterator<Item = S>>(
        mut self,
        starts: impl IntoIterator<Item = S>,
        mut moves: impl FnMut(&S) -> M,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Option<Found<S, usize>> {
        // The states at this distance, and those that are one move further.
        let (mut front, mut onward) = (Vec::new(), Vec::new());
        for start in starts {
            *self.store.at(&start) = true;
            front.push(start);
        }
        let mut distance = 0;
        while !front.is_empty() {
            for state in front.drain(..) {
                if is_goal(&state) {
                    return Some(self.found(state, distance));
                }
                for next in moves(&state) {
                    let seen = self.store.at(&next);
                    if !*seen {
                        *seen = true;
                        self.note(&state, &next);
                        onward.push(next);
                    }
                }
            }
            swap(&mut front, &mut onward);
            distance += 1;
        }
        None
    }
}
