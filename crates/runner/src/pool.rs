//! The one thread pool.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// How far the jobs may run ahead of a slow item. It bounds the results that wait in memory.
const LOOKAHEAD: usize = 128;

/// Does `work` on up to `jobs` items at once, and hands the results to `take` in the items' order,
/// on this thread. When `take` breaks, the work under way is finished and dropped.
pub fn in_order<Item, Done: Send, Stop>(
    items: impl Iterator<Item = Item> + Send,
    jobs: usize,
    work: impl Fn(Item) -> Done + Sync,
    take: impl FnMut(Done) -> ControlFlow<Stop>,
) -> Option<Stop> {
    let jobs = jobs.min(LOOKAHEAD).min(items.size_hint().1.unwrap_or(usize::MAX)).max(1);
    // A job queues the place where its result will arrive as it takes an item, which fixes the order.
    let (places, queue) = mpsc::sync_channel(LOOKAHEAD);
    let remaining = Mutex::new(Some((items, places)));
    let next = || {
        let mut remaining = remaining.lock().ok()?;
        let (mut items, places) = remaining.take()?;
        let (item, (result, place)) = (items.next()?, mpsc::sync_channel(1));
        places.send(place).ok()?;
        *remaining = Some((items, places));
        Some((item, result))
    };
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    let _ = result.send(work(item));
                }
            });
        }
        queue.into_iter().map_while(|place| place.recv().ok()).try_for_each(take).break_value()
    })
}
