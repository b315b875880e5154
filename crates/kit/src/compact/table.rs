//! An array that is too large to fill, and of which little may be used.

/// A value for each index, the default until it is changed. At most 65,535 can be changed, and the
/// others take two bytes each.
pub struct Table<T> {
    /// For each index, where its value is. Those that are unchanged share the first.
    places: Vec<u16>,
    values: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    /// A table for the indices below `length`.
    pub fn new(length: usize) -> Self {
        // The system lends memory only when it is first used, so spare capacity is free.
        let mut values = Vec::with_capacity(length);
        values.push(T::default());
        Table { places: vec![0; length], values }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        self.values[usize::from(self.places[index])]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        let place = &mut self.places[index];
        if *place == 0 {
            assert!(self.values.len() <= u16::MAX.into(), "a Table holds at most 65,535 values");
            *place = self.values.len() as u16;
            self.values.push(T::default());
        }
        &mut self.values[usize::from(*place)]
    }
}
