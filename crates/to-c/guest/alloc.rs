//! The allocator. The C file has the heap, and this adds the alignments that it does not give.

use crate::host;
pub use std::alloc::*;

/// What `malloc` gives on every machine.
const HOST_ALIGNMENT: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct System;

/// The bytes to ask the host for. With a greater alignment, the contents lie inside a larger block.
#[inline]
fn padded(size: usize, layout: Layout) -> usize {
    size + if layout.align() > HOST_ALIGNMENT { layout.align() } else { 0 }
}

/// Where the contents of a block go. There is always room before them for the block's address.
#[inline]
unsafe fn aligned(block: *mut u8, layout: Layout) -> *mut u8 {
    block.add(layout.align() - (block as usize & (layout.align() - 1)))
}

/// Returns where the contents go, and notes the block's address before them if that is elsewhere.
#[inline]
unsafe fn contents_of(block: *mut u8, layout: Layout) -> *mut u8 {
    let mut contents = block;
    if layout.align() > HOST_ALIGNMENT {
        contents = aligned(block, layout);
        contents.cast::<*mut u8>().sub(1).write(block);
    }
    // The host ends the program when memory runs out, so callers can drop their tests for null.
    std::hint::assert_unchecked(!contents.is_null());
    contents
}

#[inline]
unsafe fn block_of(contents: *mut u8, layout: Layout) -> *mut u8 {
    if layout.align() > HOST_ALIGNMENT {
        contents.cast::<*mut u8>().sub(1).read()
    } else {
        contents
    }
}

// SAFETY: the host's blocks do not overlap, and each has room for contents aligned as asked.
unsafe impl GlobalAlloc for System {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        contents_of(host::allocate(padded(layout.size(), layout)), layout)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        contents_of(host::allocate_zeroed(padded(layout.size(), layout)), layout)
    }

    #[inline]
    unsafe fn dealloc(&self, contents: *mut u8, layout: Layout) {
        host::release(block_of(contents, layout));
    }

    #[inline]
    unsafe fn realloc(&self, contents: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let old_block = block_of(contents, layout);
        let block = host::resize(old_block, padded(size, layout));
        if layout.align() > HOST_ALIGNMENT {
            let copied = block.add(contents as usize - old_block as usize);
            aligned(block, layout).copy_from(copied, size.min(layout.size()));
        }
        contents_of(block, layout)
    }
}
