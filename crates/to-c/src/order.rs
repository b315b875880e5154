//! Sorting by a number. The standard sort is compiled again for every closure, which slows this
//! crate's build, so all its sorting goes through one copy here.

/// Puts the items with the lowest keys first, and leaves those with equal keys in their order.
pub fn sort<T: Default>(items: &mut [T], key: impl Fn(&T) -> isize) {
    let mut keys: Vec<_> = items.iter().map(key).zip(0_usize..).collect();
    keys.sort_unstable();
    let mut sorted: Vec<_> = keys.iter().map(|key| std::mem::take(&mut items[key.1])).collect();
    items.swap_with_slice(&mut sorted);
}
