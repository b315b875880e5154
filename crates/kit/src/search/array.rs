//! A store for states that have numbers.

use super::Store;

/// An array, and the function that gives a state's index in it.
pub struct Array<V, F>(pub Vec<V>, pub F);

impl<S, V, F: Fn(&S) -> usize> Store<S, V> for Array<V, F> {
    fn at(&mut self, state: &S) -> &mut V {
        &mut self.0[self.1(state)]
    }
}
