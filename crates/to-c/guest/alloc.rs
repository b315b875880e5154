//! An allocator far smaller than the standard one.
//!
//! Small blocks are recycled through a list for each size. Large ones, and the runs that small ones
//! are cut from, come from one list of gaps, which is kept in order so that neighbours merge.

use crate::host;
pub use std::alloc::*;
use std::ptr::{addr_of_mut, null_mut};

/// Gaps start and end at multiples of this, so it is the greatest alignment.
const GRAIN: usize = 256;
const LARGEST_SMALL: usize = 1 << 14;

struct Gap {
    next: *mut Gap,
    end: usize,
}

/// By size in eights, the first free block. Each one starts with the address of the next.
static mut SMALL: [*mut u8; LARGEST_SMALL / 8 + 1] = [null_mut(); LARGEST_SMALL / 8 + 1];
static mut GAPS: *mut Gap = null_mut();

#[derive(Clone, Copy, Debug, Default)]
pub struct System;

/// There are eight small sizes to each doubling. A multiple of an alignment stays one.
fn round(size: usize) -> usize {
    let step = (usize::MAX >> 4 >> size.leading_zeros()) | 7;
    let spare = if size > LARGEST_SMALL { GRAIN - 1 } else { step };
    (size + spare) & !spare
}

unsafe fn list(size: usize) -> *mut *mut u8 {
    SMALL.as_mut_ptr().add(size / 8)
}

/// Cuts `size` bytes from the first gap that has them, or else from new memory. Unless `at` is 0
/// they must start there, or the result is null.
#[inline(never)]
unsafe fn take(size: usize, at: usize) -> *mut u8 {
    let mut link = addr_of_mut!(GAPS);
    while !(*link).is_null() {
        let (start, Gap { next, end }) = (*link as usize, (*link).read());
        if (at == 0 || at == start) && end - start >= size {
            *link = next;
            if start + size < end {
                *link = (start + size) as *mut Gap;
                (*link).write(Gap { next, end });
            }
            return start as *mut u8;
        }
        link = addr_of_mut!((**link).next);
    }
    if at == 0 || at == host::claim(0) as usize {
        host::claim(size)
    } else {
        null_mut()
    }
}

#[inline(never)]
unsafe fn allocate(size: usize) -> *mut u8 {
    let size = round(size);
    if size > LARGEST_SMALL {
        return take(size, 0);
    }
    if (*list(size)).is_null() {
        // The shortest run of blocks that is a whole number of grains.
        let mut run = size;
        while run % GRAIN != 0 {
            run *= 2;
        }
        let start = take(run, 0);
        while run > 0 {
            run -= size;
            release(start.add(run), size);
        }
    }
    let block = *list(size);
    *list(size) = *block.cast();
    block
}

#[inline(never)]
unsafe fn release(block: *mut u8, size: usize) {
    let size = round(size);
    if size <= LARGEST_SMALL {
        *block.cast() = *list(size);
        *list(size) = block;
        return;
    }
    let (mut start, mut end) = (block as usize, block as usize + size);
    let mut link = addr_of_mut!(GAPS);
    while !(*link).is_null() && *link as usize <= end {
        let gap = *link;
        if (*gap).end < start {
            link = addr_of_mut!((*gap).next);
        } else {
            (start, end) = (start.min(gap as usize), end.max((*gap).end));
            *link = (*gap).next;
        }
    }
    (start as *mut Gap).write(Gap { next: *link, end });
    *link = start as *mut Gap;
}

/// New memory is zero already, and costs nothing until it is touched.
#[inline(never)]
unsafe fn allocate_zeroed(size: usize) -> *mut u8 {
    let (fresh, block) = (host::claim(0), allocate(size));
    if size <= LARGEST_SMALL || block < fresh {
        block.write_bytes(0, size);
    }
    block
}

#[inline(never)]
unsafe fn resize(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    let (held, wanted) = (round(old), round(new));
    let can_grow = LARGEST_SMALL < held && held < wanted;
    if held == wanted || can_grow && !take(wanted - held, block as usize + held).is_null() {
        return block;
    }
    let moved = allocate(new);
    moved.copy_from(block, old.min(new));
    release(block, old);
    moved
}

/// A block's address is a multiple of every power of two, up to the grain, that its size is.
#[inline]
fn padded(size: usize, layout: Layout) -> usize {
    assert!(layout.align() <= GRAIN);
    if layout.align() <= 8 {
        size
    } else {
        (size + layout.align() - 1) & !(layout.align() - 1)
    }
}

// SAFETY: a block is in one list or in the program's hands, and is as large and aligned as asked.
unsafe impl GlobalAlloc for System {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        never_null(allocate(padded(layout.size(), layout)))
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        never_null(allocate_zeroed(padded(layout.size(), layout)))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        release(block, padded(layout.size(), layout));
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        never_null(resize(block, padded(layout.size(), layout), padded(size, layout)))
    }
}

/// The host ends the program when memory runs out, so no caller needs its test for null.
#[inline]
unsafe fn never_null(block: *mut u8) -> *mut u8 {
    std::hint::assert_unchecked(!block.is_null());
    block
}
