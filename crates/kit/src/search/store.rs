//! The two ways to keep a value for each state.

use super::hash::FastMap;
use std::hash::Hash;

/// A value for each state, which is the default until it is set. Each search picks the least value
/// that will do, such as one `bool`.
pub trait Store<S, V> {
    fn get(&self, state: &S) -> V;
    fn set(&mut self, state: &S, value: V);
}

/// An array, and the function that gives a state's index in it.
pub struct Array<V, F>(pub Vec<V>, pub F);

impl<S, V: Copy, F: Fn(&S) -> usize> Store<S, V> for Array<V, F> {
    fn get(&self, state: &S) -> V {
        self.0[self.1(state)]
    }

    fn set(&mut self, state: &S, value: V) {
        self.0[self.1(state)] = value;
    }
}

impl<S: Clone + Eq + Hash, V: Copy + Default> Store<S, V> for FastMap<S, V> {
    fn get(&self, state: &S) -> V {
        self.get(state).copied().unwrap_or_default()
    }

    fn set(&mut self, state: &S, value: V) {
        self.insert(state.clone(), value);
    }
}
