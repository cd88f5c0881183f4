//! Large zeroed arrays of cache lines, straight from the system.

use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use memmap2::MmapMut;

use super::memory::CacheLine;

/// Cache lines that start as zeros. The system supplies each page at its first use, so making a large
/// array is instant and costs no memory yet.
pub struct LineArray {
    lines: NonNull<[CacheLine]>,
    _mapping: MmapMut,
}

// SAFETY: the array owns its mapping, which any thread may release.
unsafe impl Send for LineArray {}
// SAFETY: shared access reaches only atomics.
unsafe impl Sync for LineArray {}

impl LineArray {
    pub fn zeroed(count: usize) -> io::Result<LineArray> {
        let bytes = count.checked_mul(size_of::<CacheLine>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let mut mapping = MmapMut::map_anon(bytes)?;
        // Table probes are random, so small pages would miss the TLB every time. A refusal is harmless.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        let start = NonNull::from(&mut mapping[..]).cast::<CacheLine>();
        Ok(LineArray { lines: NonNull::slice_from_raw_parts(start, count), _mapping: mapping })
    }
}

impl Deref for LineArray {
    type Target = [CacheLine];

    #[inline(always)]
    fn deref(&self) -> &[CacheLine] {
        // SAFETY: the mapping is page-aligned, holds exactly these lines and lives as long as `self`;
        // any bytes are valid atomics, and nothing else refers to them.
        unsafe { self.lines.as_ref() }
    }
}

impl DerefMut for LineArray {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [CacheLine] {
        // SAFETY: as for `deref`, and `self` is borrowed uniquely.
        unsafe { self.lines.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::cpu::{heap, prefetch};

    #[test]
    fn a_mapped_array_behaves_like_one_on_the_heap() {
        let mapped = LineArray::zeroed(1000).unwrap();
        let plain = heap::LineArray::zeroed(1000).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (line, word, value) = (rng.usize(..1000), rng.usize(..8), rng.u64(..));
            prefetch(&mapped[line]);
            assert_eq!(mapped[line].0[word].swap(value, Relaxed), plain[line].0[word].swap(value, Relaxed));
        }
        assert!(mapped.as_ptr().is_aligned());
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(LineArray::zeroed(usize::MAX / 64).is_err());
        assert!(LineArray::zeroed(usize::MAX).is_err());
        assert!(heap::LineArray::zeroed(usize::MAX).is_err());
    }
}
