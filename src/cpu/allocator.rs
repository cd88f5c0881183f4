//! The system's allocator, with an error and exit code 1 where Rust would abort.
//!
//! Tables do not come from here: they are mapped, and shrink if they are refused.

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

// SAFETY: every call goes to `System` unchanged, and nothing unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        or_exit(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_behave_like_the_system_s() {
        fn grown(allocator: &impl GlobalAlloc) -> Vec<u8> {
            let [small, large] = [100, 5000].map(|bytes| Layout::from_size_align(bytes, 64).unwrap());
            // SAFETY: the block is used within its size, and freed once with its current layout.
            unsafe {
                let block = allocator.alloc_zeroed(small);
                block.add(99).write(7);
                let block = allocator.realloc(block, small, large.size());
                assert_eq!(block.addr() % 64, 0);
                let kept = std::slice::from_raw_parts(block, small.size()).to_vec();
                allocator.dealloc(block, large);
                kept
            }
        }
        assert_eq!(grown(&Allocator), grown(&System));
    }
}
