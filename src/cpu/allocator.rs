//! The system's allocator, with an error and exit code 1 where Rust would abort.
//!
//! Tables do not come from here: they are mapped, and shrink if they are refused.
//!
//! Blocks for vectors are aligned here, inside plain ones. Before version 2.38, glibc cannot reuse an aligned block
//! for the next of its size, and a long proof then takes three times the memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

/// Each binary makes this its global allocator.
pub struct Allocator;

#[inline(always)]
fn or_exit(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() { exit(bytes) } else { block }
}

/// Allocates nothing itself.
#[cold]
fn exit(bytes: usize) -> ! {
    let _ = writeln!(io::stderr(), "error: out of memory: the system refused {bytes} more bytes");
    std::process::exit(1)
}

/// What `malloc` gives on every system.
const PLAIN_ALIGNMENT: usize = align_of::<usize>() * 2;

/// A plain block with room for an aligned one, and for the offset to that. None if `layout` is plain already.
#[inline(always)]
fn padded(layout: Layout) -> Option<Layout> {
    if layout.align() <= PLAIN_ALIGNMENT {
        return None;
    }
    Layout::from_size_align(layout.size() + layout.align(), PLAIN_ALIGNMENT).ok()
}

/// # Safety
/// `layout` must have a size, and `allocate` must be one of `System`'s.
#[inline(always)]
unsafe fn aligned(layout: Layout, allocate: impl Fn(Layout) -> *mut u8) -> *mut u8 {
    let Some(outer) = padded(layout) else { return or_exit(allocate(layout), layout.size()) };
    let start = or_exit(allocate(outer), layout.size());
    let offset = layout.align() - start.addr() % layout.align();
    // SAFETY: the offset is from `PLAIN_ALIGNMENT` to the padding, so the block and the word before it are inside.
    unsafe {
        let block = start.add(offset);
        block.cast::<usize>().sub(1).write(offset);
        block
    }
}

// SAFETY: every block lies in one from `System`, which is freed with the layout that it was asked for. Nothing unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { aligned(layout, |layout| System.alloc(layout)) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { aligned(layout, |layout| System.alloc_zeroed(layout)) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        if layout.align() <= PLAIN_ALIGNMENT {
            // SAFETY: the caller keeps the same contract, and the block came from `System`.
            return or_exit(unsafe { System.realloc(block, layout, bytes) }, bytes);
        }
        // SAFETY: the caller vouches for the new layout and the old block, and both blocks hold what is copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            moved.copy_from_nonoverlapping(block, layout.size().min(bytes));
            self.dealloc(block, layout);
            moved
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `aligned` with this layout, so a padded one has its offset before it.
        unsafe {
            match padded(layout) {
                Some(outer) => System.dealloc(block.sub(block.cast::<usize>().sub(1).read()), outer),
                None => System.dealloc(block, layout),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_behave_like_the_system_s() {
        fn grown(allocator: &impl GlobalAlloc, alignment: usize) -> Vec<u8> {
            let [small, large] = [100, 5000].map(|bytes| Layout::from_size_align(bytes, alignment).unwrap());
            // SAFETY: the block is used within its size, and freed once with its current layout.
            unsafe {
                let block = allocator.alloc_zeroed(small);
                block.add(99).write(7);
                let block = allocator.realloc(block, small, large.size());
                assert_eq!(block.addr() % alignment, 0);
                let kept = std::slice::from_raw_parts(block, small.size()).to_vec();
                allocator.dealloc(block, large);
                kept
            }
        }
        for alignment in [1, 16, 32, 64, 4096] {
            assert_eq!(grown(&Allocator, alignment), grown(&System, alignment));
        }
    }
}
