//! A priority queue for small whole priorities, as one bucket for each.

/// Gives the item of least priority, and among equals the latest, so that A* dives for its goal.
/// Time and memory grow with the number of items plus the greatest priority.
pub struct Agenda<T> {
    buckets: Vec<Vec<T>>,
    least: usize,
}

impl<T> Agenda<T> {
    pub fn starting_with(priority: usize, item: T) -> Self {
        let mut agenda = Agenda { buckets: Vec::new(), least: priority };
        agenda.push(priority, item);
        agenda
    }

    /// `priority` must be no less than the last one popped, as with any consistent bound in A*.
    #[inline]
    pub fn push(&mut self, priority: usize, item: T) {
        debug_assert!(priority >= self.least);
        while self.buckets.len() <= priority {
            self.buckets.push(Vec::new());
        }
        self.buckets[priority].push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(usize, T)> {
        loop {
            let bucket = self.buckets.get_mut(self.least)?;
            if let Some(item) = bucket.pop() {
                return Some((self.least, item));
            }
            // It will never fill again, so give its memory to those that will.
            *bucket = Vec::new();
            self.least += 1;
        }
    }
}
