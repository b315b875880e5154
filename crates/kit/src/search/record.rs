//! What a search records as it goes, and what it gives at the end.

use super::hash::FastMap;
use super::store::Array;

/// A search that has yet to run, over states of type `S`. Get one from [`numbered`] or [`hashed`].
pub struct Search<S, T> {
    pub(super) store: T,
    /// If the route is wanted: each move that was the best so far to its state, in order of time.
    trail: Option<Vec<(S, S)>>,
    visited: usize,
}

/// A search that keeps its states in an array, which is the quicker way if it is not too large.
///
/// `number` must give each state a number of its own, below `count`. Two states that share a number
/// are taken for the same.
pub fn numbered<S, V: Clone + Default, F: Fn(&S) -> usize>(
    count: usize,
    number: F,
) -> Search<S, Array<V, F>> {
    Search { store: Array(vec![V::default(); count], number), trail: None, visited: 0 }
}

/// A search that keeps only the states that it visits, in a hash table. They must be `Hash`.
///
/// States are cloned, so integers and small arrays are much quicker than a `Vec` or a `String`. The
/// hash is fixed, so someone who has read it can make states that collide.
pub fn hashed<S, V>() -> Search<S, FastMap<S, V>> {
    Search { store: FastMap::default(), trail: None, visited: 0 }
}

impl<S: Clone + Eq, T> Search<S, T> {
    /// Asks for [`Found::route`] too, which takes the room of two states for each that is visited.
    pub fn with_route(self) -> Self {
        Search { trail: Some(Vec::new()), ..self }
    }

    /// Notes that the best way so far to `next` is from `state`.
    #[inline]
    pub(super) fn note(&mut self, state: &S, next: &S) {
        self.visited += 1;
        if let Some(trail) = &mut self.trail {
            trail.push((state.clone(), next.clone()));
        }
    }

    /// The move into a state was noted before the moves out of it, so one pass backward over the
    /// trail meets all the moves of the route in turn.
    pub(super) fn found<C>(&self, goal: S, distance: C) -> Found<S, C> {
        let route = self.trail.as_ref().map(|trail| {
            let mut route = vec![goal.clone()];
            for (state, next) in trail.iter().rev() {
                if route.last() == Some(next) {
                    route.push(state.clone());
                }
            }
            route.reverse();
            route
        });
        Found { goal, distance, visited: self.visited, route }
    }
}

/// The nearest goal, and the way to it.
#[derive(Debug)]
pub struct Found<S, C> {
    pub goal: S,
    /// The number of moves, or the sum of their costs.
    pub distance: C,
    /// How often a move led to a new state, or to an old one more cheaply: a measure of the work.
    pub visited: usize,
    pub(super) route: Option<Vec<S>>,
}

impl<S, C> Found<S, C> {
    /// The states of a shortest route, from its start to the goal.
    ///
    /// # Panics
    ///
    /// If the search was not made [`with_route`](Search::with_route).
    pub fn route(&self) -> &[S] {
        self.route.as_ref().expect("call with_route() before the search")
    }
}
