use super::record::{Found, Search};
use super::store::Store;
use std::mem::take;

/// The end from which a state has been reached.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum End {
    #[default]
    Neither,
    Start,
    Goal,
}

impl<S: Clone + Eq, T: Store<S, End>> Search<S, T> {
    /// The fewest moves from `start` to `goal`, or none if it cannot be reached.
    ///
    /// Two breadth-first searches take turns until they meet, so that each goes about half the way.
    ///
    /// - **Use it** when there is one goal, and the states multiply with each move.
    /// - **It costs** about 2·b^(d/2) states where one search costs b^d, for b moves from a state and
    ///   a distance of d. On a flat map it saves half at best. A numbered state takes one byte.
    /// - **It assumes** that all moves cost the same, and that `backward` gives exactly the states
    ///   from which `forward` leads to this one. If every move can be undone, they are one function.
    pub fn both_ends<F: IntoIterator<Item = S>, B: IntoIterator<Item = S>>(
        mut self,
        start: S,
        goal: S,
        mut forward: impl FnMut(&S) -> F,
        mut backward: impl FnMut(&S) -> B,
    ) -> Option<Found<S, usize>> {
        if start == goal {
            return Some(self.found(goal, 0));
        }
        self.store.set(&start, End::Start);
        self.store.set(&goal, End::Goal);
        let (mut ahead, mut behind, mut distance) = (vec![start], vec![goal.clone()], 0);
        while !ahead.is_empty() && !behind.is_empty() {
            distance += 1;
            // The smaller front is the cheaper to advance.
            let meeting = if ahead.len() <= behind.len() {
                self.advance(&mut ahead, End::Start, &mut forward)
            } else {
                self.advance(&mut behind, End::Goal, &mut backward).map(|(to, from)| (from, to))
            };
            if let Some((from, to)) = meeting {
                let mut found = self.found(from, distance);
                if let (Some(route), Some(rest)) = (&mut found.route, self.found(to, 0).route) {
                    route.extend(rest.into_iter().rev());
                }
                return Some(Found { goal, ..found });
            }
        }
        None
    }

    /// Takes a whole front one move further, or gives a move that joins it to the other end. The
    /// two did not touch a turn ago, so any such move makes a shortest route.
    fn advance<M: IntoIterator<Item = S>>(
        &mut self,
        front: &mut Vec<S>,
        end: End,
        mut moves: impl FnMut(&S) -> M,
    ) -> Option<(S, S)> {
        for state in take(front) {
            for next in moves(&state) {
                let reached_from = self.store.get(&next);
                if reached_from == End::Neither {
                    self.store.set(&next, end);
                    self.note(&state, &next);
                    front.push(next);
                } else if reached_from != end {
                    return Some((state, next));
                }
            }
        }
        None
    }
}
